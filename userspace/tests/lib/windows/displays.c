// SPDX-License-Identifier: MIT
/* A window on sway, which drives the test driver's two displays. The last test removes the card. */
#include "support/habit.h"
#include "windows/obstacle.h"

#define DISJOINT PRESENTSTAT_SAMPLE_DISJOINT

/* Returns the CRTC on which the window now is. */
static uint32_t expect_one_disjoint_sample(struct desk *desk)
{
	struct presentstat_sample sample = desk_sample(desk);
	struct presentstat_present record = desk_record(desk, sample.stats.present_id);

	assert_bits_set(sample.flags, DISJOINT);
	assert_int_equal(sample.stats.crtc_id, record.header.crtc_id);
	assert_int_equal(sample.stats.present_refresh, record.refresh);
	desk_render(desk, GUEST_MS);
	assert_bits_clear(desk_sample(desk).flags, DISJOINT);
	return sample.stats.crtc_id;
}

static void a_window_is_followed_to_another_display(void **state)
{
	struct desk *desk = start_paced(state);
	uint32_t first = expect_one_disjoint_sample(desk);

	tell_sway("[title=desk] move container to output right");
	expect_to_resume(desk);
	assert_int_not_equal(expect_one_disjoint_sample(desk), first);
}

static void a_new_mode_ends_a_wait(void **state)
{
	struct desk *desk = start_paced(state);
	struct presentstat_pacing pacing;

	expect_one_disjoint_sample(desk);
	tell_sway("output * mode --custom 640x480@120Hz");
	assert_refused(run_until_error(desk), ESTALE);
	expect_to_resume(desk);
	expect_one_disjoint_sample(desk);
	assert_ok(presentstat_pacer_get_pacing(desk->pacer, &pacing));
	assert_int_equal(pacing.refreshes, 4);
	for (uint32_t refreshes = 3; refreshes <= 5; refreshes += 2) {
		assert_ok(presentstat_pacer_set_interval(desk->pacer,
							 refreshes == 3 ? 25000 : 41667, 1, 0));
		for (int i = 0; i < 4; i++)
			desk_render(desk, GUEST_MS);
		assert_int_equal(desk_record(desk, desk->last_id).refresh,
				 desk_record(desk, desk->last_id - 1).refresh + refreshes);
	}
}

static void a_display_that_is_switched_off_ends_a_wait(void **state)
{
	struct desk *desk = start_paced(state);

	tell_sway("output * dpms off");
	assert_refused(run_until_error(desk), ENOLINK);
	tell_sway("output * dpms on");
	expect_to_resume(desk);
}

static void an_unplugged_display_ends_a_wait(void **state)
{
	struct desk *desk = start_paced(state);

	assert_ok(guest_write(HABIT_UNBIND, "fakegpu"));
	assert_refused(run_until_error(desk), ENODEV);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DESK_TEST(a_window_is_followed_to_another_display),
		DESK_TEST(a_new_mode_ends_a_wait),
		DESK_TEST(a_display_that_is_switched_off_ends_a_wait),
		DESK_TEST(an_unplugged_display_ends_a_wait),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
