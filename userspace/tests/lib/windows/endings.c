// SPDX-License-Identifier: MIT
/* Every wait ends, and says why. The last test ends the compositor. */
#include <signal.h>

#include "windows/obstacle.h"
#include "xdg-shell-client.h"

static void a_hidden_window_ends_a_wait(void **state)
{
	struct desk *desk = start_paced(state);
	struct presentstat_window_frame frame;
	int64_t since_ns;

	desk_start_neighbour(desk);
	if (desk_is_sway())
		tell_sway("[title=desk] move scratchpad");
	else
		xdg_toplevel_set_minimized(desk->window.toplevel);
	assert_refused(run_until_error(desk), ENOMEDIUM);
	since_ns = guest_now_ns();
	assert_refused(run_until_error(desk), ENOMEDIUM);
	assert_in_range(guest_now_ns() - since_ns, GUEST_SECOND / 2, GUEST_SECOND);
	assert_refused(presentstat_window_wait_for_present(desk->statistics, desk->last_id, FOREVER,
							   &frame),
		       ENOMEDIUM);
	/* Only its user can bring a window back on weston. */
	if (desk_is_sway()) {
		tell_sway("[title=desk] scratchpad show");
		expect_to_resume(desk);
	}
}

/* Returns the last token's flags. The program keeps its rate whatever becomes of its frames. */
static uint32_t tick(struct desk *desk, int64_t frames)
{
	int64_t start_ns = guest_now_ns();
	struct presentstat_token token = { 0 };

	for (int64_t i = 0; i < frames; i++) {
		int64_t before_ns = guest_now_ns();

		assert_ok(presentstat_pacer_wait_origin(desk->pacer, FOREVER, &token));
		assert_ok(presentstat_window_present(desk->statistics, desk->last_id + 1));
		wl_surface_attach(desk->window.surface, desk->window.buffers->buffer, 0, 0);
		wl_surface_damage(desk->window.surface, 0, 0, 1, 1);
		desk_commit(desk, desk->last_id + 1);
		assert_in_range(guest_now_ns() - before_ns, 0, GUEST_SECOND / 8);
	}
	assert_near(guest_now_ns() - start_ns, frames * GUEST_SECOND / 30, GUEST_SECOND / 6);
	return token.flags & (PRESENTSTAT_TOKEN_UNSYNCED | PRESENTSTAT_TOKEN_HIDDEN);
}

static void a_program_can_keep_ticking_while_frozen_out_or_hidden(void **state)
{
	struct desk *desk = start_paced(state);

	assert_refused(presentstat_window_set_flags(desk->statistics, 4), EINVAL);
	assert_ok(presentstat_window_set_flags(desk->statistics, PRESENTSTAT_WINDOW_KEEP_TICKING));
	assert_int_equal(tick(desk, 10), 0);
	assert_ok(kill(desk_compositor(), SIGSTOP));
	assert_int_equal(tick(desk, 45), PRESENTSTAT_TOKEN_UNSYNCED);
	assert_ok(kill(desk_compositor(), SIGCONT));
	assert_int_equal(tick(desk, 10), 0);
	if (desk_is_sway())
		tell_sway("[title=desk] move scratchpad");
	else
		xdg_toplevel_set_minimized(desk->window.toplevel);
	assert_int_equal(tick(desk, 90), PRESENTSTAT_TOKEN_UNSYNCED | PRESENTSTAT_TOKEN_HIDDEN);
	if (desk_is_sway()) {
		tell_sway("[title=desk] scratchpad show");
		assert_int_equal(tick(desk, 10), 0);
		expect_to_resume(desk);
	}
}

static void a_frozen_compositor_is_not_a_hidden_window(void **state)
{
	struct desk *desk = start_paced(state);
	struct presentstat_window_frame frame;

	desk_record(desk, desk->last_id);
	assert_ok(kill(desk_compositor(), SIGSTOP));
	desk_render(desk, GUEST_MS);
	assert_refused(presentstat_window_wait_for_present(desk->statistics, desk->last_id,
							   3 * GUEST_SECOND, &frame),
		       ETIMEDOUT);
	assert_ok(kill(desk_compositor(), SIGCONT));
	assert_ok(run_until_error(desk));
}

static void a_token_that_is_never_presented_ends_a_wait(void **state)
{
	struct desk *desk = start_paced(state);
	struct presentstat_token token;

	assert_ok(presentstat_pacer_wait_origin(desk->pacer, FOREVER, &token));
	assert_refused(presentstat_pacer_wait_origin(desk->pacer, FOREVER, &token), EDEADLK);
}

static void a_closed_compositor_ends_every_wait(void **state)
{
	struct desk *desk = start_paced(state);
	struct presentstat_window_frame frame;
	struct presentstat_vblank vblank;
	struct presentstat_sample sample;

	desk_record(desk, desk->last_id);
	assert_ok(kill(desk_compositor(), SIGSTOP));
	desk_render(desk, GUEST_MS);
	assert_ok(kill(desk_compositor(), SIGKILL));
	assert_refused(presentstat_window_wait_for_present(desk->statistics, desk->last_id, FOREVER,
							   &frame),
		       EPIPE);
	assert_refused(run_until_error(desk), EPIPE);
	assert_refused(presentstat_window_wait_for_vblank(desk->statistics, FOREVER, &vblank),
		       EPIPE);
	assert_refused(presentstat_window_get_sample(desk->statistics, &sample), EPIPE);
	assert_true(is_readable(presentstat_pacer_get_fd(desk->pacer), -1));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DESK_TEST(a_hidden_window_ends_a_wait),
		DESK_TEST(a_program_can_keep_ticking_while_frozen_out_or_hidden),
		DESK_TEST(a_frozen_compositor_is_not_a_hidden_window),
		DESK_TEST(a_token_that_is_never_presented_ends_a_wait),
		DESK_TEST(a_closed_compositor_ends_every_wait),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
