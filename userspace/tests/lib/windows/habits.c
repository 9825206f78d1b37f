// SPDX-License-Identifier: MIT
/* A window on the scripted compositor, in what the real ones in a guest do not do. */
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "windows/desk.h"

#define SOCKET "/tmp/scripted"

static struct window window;
static pid_t compositor;
/* With NULL, the compositor keeps time by itself. */
static char *display = "kms";

static bool start(const char *habit)
{
	char *const arguments[] = { "/run/build/tests/fixtures/windows/compositor", "scripted",
				    (char *)habit, display, NULL };
	posix_spawn_file_actions_t quiet;

	setenv("XDG_RUNTIME_DIR", "/tmp", 1);
	setenv("WAYLAND_DISPLAY", SOCKET, 1);
	posix_spawn_file_actions_init(&quiet);
	posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	assert_ok(posix_spawn(&compositor, *arguments, &quiet, NULL, arguments, environ));
	posix_spawn_file_actions_destroy(&quiet);
	while (access(SOCKET, F_OK))
		guest_sleep_until(guest_now_ns() + 10 * GUEST_MS);
	return window_open(&window, habit);
}

static int stop(void **state)
{
	(void)state;
	display = "kms";
	window_close(&window);
	kill(compositor, SIGKILL);
	waitpid(compositor, NULL, 0);
	return unlink(SOCKET);
}

/* The scripted compositor releases no buffer, so it is always the same one. */
static void commit(uint64_t id)
{
	wl_surface_attach(window.surface, window.buffers->buffer, 0, 0);
	assert_ok(presentstat_window_present(window.statistics, id));
	window_commit(&window);
}

static struct presentstat_window_frame wait_for(uint64_t id)
{
	struct presentstat_window_frame frame;

	assert_ok(presentstat_window_wait_for_present(window.statistics, id, FOREVER, &frame));
	return frame;
}

static struct presentstat_sample show(uint64_t id)
{
	struct presentstat_sample sample;

	commit(id);
	assert_int_equal(wait_for(id).outcome, PRESENTSTAT_OUTCOME_SHOWN);
	assert_ok(presentstat_window_get_sample(window.statistics, &sample));
	return sample;
}

static void a_compositor_with_no_feedback_is_refused(void **state)
{
	(void)state;
	assert_false(start("none"));
	assert_refused(
		presentstat_window_create(window.display, window.surface, &window.statistics),
		EPROTONOSUPPORT);
}

static void of_two_frames_that_are_both_called_shown_one_was(void **state)
{
	(void)state;
	assert_true(start("hyprland"));
	show(1);
	commit(2);
	commit(3);
	assert_int_equal(wait_for(2).outcome, PRESENTSTAT_OUTCOME_SUPERSEDED);
	assert_bits_set(wait_for(3).flags, PRESENTSTAT_WINDOW_FRAME_EXACT);
}

static void a_predicted_time_is_only_reported(void **state)
{
	(void)state;
	assert_true(start("gamescope"));
	assert_bits_set(show(1).flags, PRESENTSTAT_SAMPLE_REPORTED);
	/* It calls every frame zero-copy. */
	assert_bits_clear(wait_for(1).flags, PRESENTSTAT_WINDOW_FRAME_DIRECT);
}

static void a_fixed_rate_is_not_taken_for_a_variable_one(void **state)
{
	struct presentstat_vblank vblank;

	(void)state;
	display = NULL;
	assert_true(start("mutter"));
	assert_bits_set(show(1).flags, PRESENTSTAT_SAMPLE_REPORTED);
	assert_ok(presentstat_window_wait_for_vblank(window.statistics, FOREVER, &vblank));
}

static void a_time_in_the_future_is_refused(void **state)
{
	(void)state;
	assert_true(start("wrong-clock"));
	commit(1);
	assert_int_equal(wait_for(1).outcome, PRESENTSTAT_OUTCOME_UNOBSERVED);
}

static void a_frame_outlives_an_empty_commit_if_it_is_named_again(void **state)
{
	(void)state;
	assert_true(start("wlroots"));
	show(1);
	commit(2);
	assert_ok(presentstat_window_present(window.statistics, 2));
	window_commit(&window);
	assert_int_equal(wait_for(2).flags, PRESENTSTAT_WINDOW_FRAME_EXACT |
						    PRESENTSTAT_WINDOW_FRAME_REFRESH_VALID |
						    PRESENTSTAT_WINDOW_FRAME_DIRECT);
}

static void frames_that_tear_do_not_pass_for_vblanks(void **state)
{
	struct presentstat_sample first, last;

	(void)state;
	assert_true(start("wlroots"));
	first = show(1);
	assert_ok(presentstat_window_set_tearing(window.statistics, 1));
	for (uint64_t id = 2; id < 100; id++) {
		guest_sleep_until(first.stats.present_ns + (int64_t)id * REFRESH_NS / 5);
		show(id);
	}
	last = show(100);
	assert_int_equal(last.stats.frames_shown, 100);
	assert_int_equal(last.stats.present_refresh - first.stats.present_refresh, 20);
	assert_near(last.stats.sync_ns, first.stats.present_ns + 20 * REFRESH_NS, 10000);
	assert_ok(presentstat_window_set_tearing(window.statistics, 0));
	assert_bits_clear(show(101).flags, PRESENTSTAT_SAMPLE_REPORTED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(a_compositor_with_no_feedback_is_refused, stop),
		cmocka_unit_test_teardown(a_fixed_rate_is_not_taken_for_a_variable_one, stop),
		cmocka_unit_test_teardown(of_two_frames_that_are_both_called_shown_one_was, stop),
		cmocka_unit_test_teardown(a_predicted_time_is_only_reported, stop),
		cmocka_unit_test_teardown(a_time_in_the_future_is_refused, stop),
		cmocka_unit_test_teardown(a_frame_outlives_an_empty_commit_if_it_is_named_again,
					  stop),
		cmocka_unit_test_teardown(frames_that_tear_do_not_pass_for_vblanks, stop),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
