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

static void a_toolkits_handles_on_x11_are_refused(void **state)
{
	(void)state;
	assert_true(start("weston"));
	assert_refused(presentstat_window_create(NULL, NULL, &window.statistics), EPROTOTYPE);
	assert_refused(presentstat_window_create(window.display, NULL, &window.statistics),
		       EPROTOTYPE);
}

static struct presentstat_frame frame_in_window(uint64_t id)
{
	return (struct presentstat_frame){ .id = id,
					   .fb_id = 1,
					   .in_fence_fd = -1,
					   .sync_interval = 1,
					   .data = window.buffers[id % WINDOW_BUFFERS].buffer };
}

static void barriers_show_queued_frames_while_the_caller_sleeps(void **state)
{
	struct presentstat_queue *queue;
	struct presentstat_frame frame;

	(void)state;
	assert_true(start("kwin"));
	assert_ok(presentstat_queue_create_window(
		window.statistics, &(struct presentstat_queue_config){ .length = 5 }, &queue));
	assert_refused(presentstat_window_present(window.statistics, 1), EBUSY);
	for (uint64_t id = 1; id <= 5; id++) {
		frame = frame_in_window(id);
		assert_ok(presentstat_queue_present(queue, &frame, 0));
	}
	guest_sleep_until(guest_now_ns() + GUEST_SECOND / 2);
	for (uint64_t id = 2; id <= 5; id++)
		assert_int_equal(wait_for(id).refresh, wait_for(1).refresh + id - 1);
	presentstat_queue_destroy(queue);
	assert_int_equal(show(6).stats.frames_shown, 6);
}

/* It has one buffer for each frame that the period allows, one on screen, and one more. */
static void a_covered_window_with_a_queue_keeps_ticking_and_its_buffers(void **state)
{
	struct presentstat_release release;
	struct presentstat_queue *queue;
	struct presentstat_pacer *pacer;
	struct presentstat_token token;
	int held = 0;

	assert_true(start(*state));
	assert_ok(presentstat_window_set_flags(window.statistics, PRESENTSTAT_WINDOW_KEEP_TICKING));
	assert_ok(presentstat_queue_create_window(window.statistics,
						  &(struct presentstat_queue_config){ 0 }, &queue));
	assert_ok(presentstat_pacer_create(queue, &pacer));
	assert_true(presentstat_pacer_set_interval(pacer, 16667, 2, 0) >= 0);
	assert_ok(presentstat_pacer_schedule_origin(pacer, 0));
	for (uint64_t id = 1; id <= 140; id++) {
		struct presentstat_frame frame = frame_in_window(id);

		if (id == 20 || id == 120)
			kill(compositor, SIGUSR1);
		assert_ok(presentstat_pacer_wait_origin(pacer, GUEST_SECOND / 5, &token));
		while (!presentstat_queue_acquire(queue, 0, &release))
			held--;
		assert_in_range(++held, 1, 4);
		assert_ok(presentstat_pacer_present(pacer, token.id, &frame, 0));
		if (id == 19 || id == 119 || id == 140)
			assert_int_equal(!!(token.flags & PRESENTSTAT_TOKEN_HIDDEN), id == 119);
	}
	assert_near(wait_for(140).display_ns, token.deadline_ns, GUEST_MS);
	presentstat_pacer_destroy(pacer);
	presentstat_queue_destroy(queue);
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
		cmocka_unit_test_teardown(a_toolkits_handles_on_x11_are_refused, stop),
		cmocka_unit_test_teardown(barriers_show_queued_frames_while_the_caller_sleeps,
					  stop),
		cmocka_unit_test_prestate_setup_teardown(
			a_covered_window_with_a_queue_keeps_ticking_and_its_buffers, NULL, stop,
			"weston"),
		cmocka_unit_test_prestate_setup_teardown(
			a_covered_window_with_a_queue_keeps_ticking_and_its_buffers, NULL, stop,
			"mutter"),
		cmocka_unit_test_teardown(of_two_frames_that_are_both_called_shown_one_was, stop),
		cmocka_unit_test_teardown(a_predicted_time_is_only_reported, stop),
		cmocka_unit_test_teardown(a_time_in_the_future_is_refused, stop),
		cmocka_unit_test_teardown(a_frame_outlives_an_empty_commit_if_it_is_named_again,
					  stop),
		cmocka_unit_test_teardown(frames_that_tear_do_not_pass_for_vblanks, stop),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
