// SPDX-License-Identifier: MIT
/* A window's pacer and its timed frames, beside a window that animates. */
#include <sys/param.h>

#include "windows/desk.h"

#define MISSED PRESENTSTAT_TOKEN_MISSED
/* The first frames find out how early the compositor needs one. */
#define SETTLING 12
#define FILM_FRAME_NS (GUEST_SECOND * 1001 / 24000)

static struct desk *start(void **state, uint32_t length_us, uint32_t period)
{
	struct desk *desk = *state;

	desk_start_neighbour(desk);
	desk_warm_up(desk);
	desk_record(desk, desk->last_id);
	assert_ok(presentstat_pacer_create_window(desk->statistics, &desk->pacer));
	assert_int_equal(presentstat_pacer_set_interval(desk->pacer, length_us, period, 0),
			 PRESENTSTAT_PENDING);
	return desk;
}

static struct presentstat_pacing pacing_of(struct desk *desk)
{
	struct presentstat_pacing pacing;

	assert_ok(presentstat_pacer_get_pacing(desk->pacer, &pacing));
	return pacing;
}

static void settle(struct desk *desk, unsigned int frames, int64_t render_ns)
{
	while (frames--)
		desk_render(desk, render_ns);
}

/* Each frame is shown at its deadline, @refreshes after the last and @latency after its origin. */
static void expect_even(struct desk *desk, int64_t render_ns, unsigned int refreshes,
			unsigned int latency)
{
	struct presentstat_token tokens[40];
	uint64_t first_id = desk->last_id + 1;

	for (size_t i = 0; i < ARRAY_SIZE(tokens); i++)
		tokens[i] = desk_render(desk, render_ns);
	for (size_t i = 0; i < ARRAY_SIZE(tokens); i++) {
		struct presentstat_present record = desk_record(desk, first_id + i);

		assert_int_equal(record.refresh,
				 desk_record(desk, first_id).refresh + i * refreshes);
		assert_near(record.display_ns, tokens[i].deadline_ns, 2000);
		assert_near(record.display_ns - tokens[i].origin_ns, latency * desk_period_ns(desk),
			    2000);
	}
}

static void lengths_snap_to_the_windows_display(void **state)
{
	struct desk *desk = start(state, 33333, 1);
	struct presentstat_pacer *second;

	assert_ok(presentstat_pacer_schedule_origin(desk->pacer, 16666));
	assert_refused(presentstat_pacer_set_interval(desk->pacer, 25000, 1, 0), EINVAL);
	assert_refused(presentstat_pacer_set_interval(desk->pacer, 33333, 5, 0), EINVAL);
	assert_refused(presentstat_pacer_schedule_origin(desk->pacer, 33333), EINVAL);
	assert_refused(presentstat_pacer_create_window(desk->statistics, &second), EBUSY);
	assert_int_equal(pacing_of(desk).refreshes, 2);
	assert_near(pacing_of(desk).interval_ns, 2 * desk_period_ns(desk), 2000);
	assert_near(pacing_of(desk).offset_ns, desk_period_ns(desk), 2000);
}

static void early_frames_are_held_for_their_deadlines(void **state)
{
	struct desk *desk = start(state, 16667, 2);

	assert_ok(presentstat_pacer_schedule_origin(desk->pacer, 0));
	settle(desk, SETTLING, GUEST_MS);
	expect_even(desk, GUEST_MS, 1, 2);
}

static void slow_frames_keep_an_even_30_fps(void **state)
{
	struct desk *desk = start(state, 33333, 2);

	assert_ok(presentstat_pacer_schedule_origin(desk->pacer, 0));
	settle(desk, SETTLING, 30 * GUEST_MS);
	expect_even(desk, 30 * GUEST_MS, 2, 4);
}

static void no_origin_comes_until_a_late_frame_is_shown(void **state)
{
	struct desk *desk = start(state, 33333, 1);
	struct presentstat_token late, next;
	struct presentstat_present record;

	assert_ok(presentstat_pacer_schedule_origin(desk->pacer, 0));
	settle(desk, SETTLING, GUEST_MS);
	expect_even(desk, GUEST_MS, 2, 2);
	late = desk_render(desk, 40 * GUEST_MS);
	next = desk_render(desk, GUEST_MS);
	record = desk_record(desk, desk->last_id - 1);
	assert_ok(presentstat_pacer_get_token(desk->pacer, late.id, &late));
	assert_bits_set(late.flags, MISSED);
	assert_int_equal(late.display_ns, record.display_ns);
	assert_near(next.origin_ns, record.display_ns, 2000);
	expect_even(desk, GUEST_MS, 2, 2);
}

static void a_change_of_interval_waits_for_a_frame(void **state)
{
	struct desk *desk = start(state, 33333, 1);

	assert_ok(presentstat_pacer_schedule_origin(desk->pacer, 0));
	settle(desk, SETTLING, GUEST_MS);
	assert_ok(presentstat_pacer_set_interval(desk->pacer, 50000, 1, 0));
	assert_int_equal(pacing_of(desk).refreshes, 2);
	assert_true(pacing_of(desk).pending);
	settle(desk, 2, GUEST_MS);
	assert_false(pacing_of(desk).pending);
	expect_even(desk, GUEST_MS, 3, 3);
}

static void auto_shows_every_refresh_a_frame(void **state)
{
	struct desk *desk = start(state, 16667, 1);
	uint64_t first_id;

	assert_ok(presentstat_pacer_schedule_auto(desk->pacer, 0.01, PRESENTSTAT_MAX_PERIOD));
	settle(desk, 240, 2 * GUEST_MS);
	first_id = desk->last_id;
	settle(desk, 300, 2 * GUEST_MS);
	assert_in_range(desk_record(desk, desk->last_id).refresh -
				desk_record(desk, first_id).refresh,
			300, 303);
}

/* Probes of the latch are still costing a few misses by then. */
static void auto_settles_on_30_fps_when_frames_take_20_ms(void **state)
{
	struct desk *desk = start(state, 16667, 1);
	uint64_t first_id;

	assert_ok(presentstat_pacer_schedule_auto(desk->pacer, 0.01, PRESENTSTAT_MAX_PERIOD));
	settle(desk, 150, 20 * GUEST_MS);
	first_id = desk->last_id;
	settle(desk, 100, 20 * GUEST_MS);
	assert_int_equal(pacing_of(desk).refreshes, 2);
	assert_in_range(desk_record(desk, desk->last_id).refresh -
				desk_record(desk, first_id).refresh,
			200, 205);
}

/* sway needs each frame before the last has flipped, which once made the slow one stay too. */
static void a_slow_frame_costs_auto_mode_one_hitch(void **state)
{
	struct desk *desk = start(state, 16667, 1);

	assert_ok(presentstat_pacer_schedule_auto(desk->pacer, PRESENTSTAT_DEFAULT_MISS_RATE, 2));
	settle(desk, 60, 2 * GUEST_MS);
	for (int64_t slow_ms = 28; slow_ms <= 70; slow_ms += 7) {
		struct presentstat_token slow = desk_render(desk, slow_ms * GUEST_MS);
		uint64_t slow_id = desk->last_id;

		settle(desk, 55, 2 * GUEST_MS);
		assert_ok(presentstat_pacer_get_token(desk->pacer, slow.id, &slow));
		assert_bits_set(slow.flags, MISSED);
		assert_int_equal(desk_record(desk, slow_id + 50).refresh,
				 desk_record(desk, slow_id).refresh + 50);
	}
}

static void an_event_loop_gets_every_origin(void **state)
{
	struct desk *desk = start(state, 33333, 1);
	int fd = presentstat_pacer_get_fd(desk->pacer), wakes = 0;
	uint64_t first_id = desk->last_id + SETTLING;
	struct presentstat_token token;

	assert_ok(presentstat_pacer_schedule_origin(desk->pacer, 0));
	while (desk->last_id < first_id + 60 && is_readable(fd, -1)) {
		wakes++;
		if (!presentstat_pacer_wait_origin(desk->pacer, 0, &token))
			desk_present(desk, desk->last_id + 1);
	}
	assert_int_equal(desk_record(desk, desk->last_id).refresh,
			 desk_record(desk, first_id).refresh + 120);
	assert_in_range(wakes, 72, 72 * 4);
}

/* One thread keeps its finished frames, begins more, and commits each when it was told to. */
static void a_present_that_does_not_hold_lets_frames_queue(void **state)
{
	struct desk *desk = start(state, 33333, 3);
	struct presentstat_window_timing timings[41];
	struct presentstat_token tokens[41];
	uint64_t base = desk->last_id, begun = 0, committed = 0, most_kept = 0;

	assert_ok(presentstat_window_set_flags(desk->statistics, PRESENTSTAT_WINDOW_NO_HOLD));
	assert_ok(presentstat_pacer_schedule_origin(desk->pacer, 0));
	while (committed < 38) {
		int64_t left_ns =
			begun > committed ? timings[committed].commit_ns - guest_now_ns() : FOREVER;

		if (left_ns <= 0) {
			desk_present(desk, base + ++committed);
		} else if (!presentstat_pacer_wait_origin(desk->pacer, left_ns, &tokens[begun])) {
			assert_ok(presentstat_window_time_token(desk->statistics, tokens[begun].id,
								&timings[begun]));
			begun++;
		}
		most_kept = MAX(most_kept, begun - committed);
	}
	assert_int_equal(most_kept, 3);
	for (uint64_t i = SETTLING; i < committed; i++) {
		assert_near(desk_record(desk, base + i + 1).display_ns, tokens[i].deadline_ns,
			    2000);
		assert_near(timings[i].target_ns, tokens[i].deadline_ns - REFRESH_NS / 2,
			    GUEST_MS / 10);
	}
}

static void no_present_waits_without_a_hold_or_for_an_immediate_frame(void **state)
{
	struct desk *desk = start(state, 500500, 1);
	struct presentstat_frame frame = { .flags = PRESENTSTAT_FRAME_IMMEDIATE };
	struct presentstat_token token;

	assert_ok(presentstat_pacer_schedule_origin(desk->pacer, 0));
	for (int i = 0; i < 2; i++) {
		assert_ok(presentstat_pacer_wait_origin(desk->pacer, FOREVER, &token));
		frame.id = desk->last_id + 1;
		assert_ok(window_draw(&desk->window, token.deadline_ns));
		assert_ok(presentstat_pacer_present(desk->pacer, token.id, &frame, 0));
		assert_true(guest_now_ns() < token.deadline_ns - GUEST_SECOND / 5);
		desk_commit(desk, frame.id);
		frame.flags = 0;
		assert_ok(
			presentstat_window_set_flags(desk->statistics, PRESENTSTAT_WINDOW_NO_HOLD));
	}
}

static void a_film_keeps_every_frame_within_a_refresh_of_its_time(void **state)
{
	struct desk *desk = start(state, 16667, 1);
	int64_t start_ns = guest_now_ns() + GUEST_SECOND / 10;
	uint64_t first_id = desk->last_id + 1;

	for (int64_t i = 0; i < 1000; i++) {
		assert_ok(window_draw(&desk->window, guest_now_ns()));
		assert_ok(presentstat_window_present_at(desk->statistics, first_id + i,
							start_ns + i * FILM_FRAME_NS));
		desk_commit(desk, first_id + i);
		if (i % 100 == 99)
			desk_record(desk, first_id + i - 1);
	}
	for (int64_t i = SETTLING; i < 1000; i++)
		assert_near(desk_record(desk, first_id + i).display_ns,
			    start_ns + i * FILM_FRAME_NS, desk_period_ns(desk) / 2 + 2000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DESK_TEST(lengths_snap_to_the_windows_display),
		DESK_TEST(early_frames_are_held_for_their_deadlines),
		DESK_TEST(slow_frames_keep_an_even_30_fps),
		DESK_TEST(no_origin_comes_until_a_late_frame_is_shown),
		DESK_TEST(a_change_of_interval_waits_for_a_frame),
		DESK_TEST(auto_shows_every_refresh_a_frame),
		DESK_TEST(auto_settles_on_30_fps_when_frames_take_20_ms),
		DESK_TEST(a_slow_frame_costs_auto_mode_one_hitch),
		DESK_TEST(an_event_loop_gets_every_origin),
		DESK_TEST(a_present_that_does_not_hold_lets_frames_queue),
		DESK_TEST(no_present_waits_without_a_hold_or_for_an_immediate_frame),
		DESK_TEST(a_film_keeps_every_frame_within_a_refresh_of_its_time),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
