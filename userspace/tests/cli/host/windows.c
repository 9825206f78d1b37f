// SPDX-License-Identifier: MIT
/* Blame for a window, against a model of a client, its GPU, a compositor and a driver. */
#include "cli/analysis/blame.h"
#include "cli/live/join.h"
#include "scene.h"
#include "sim/random.h"

#define PERIOD_NS INT64_C(16666667)
#define FAULT_EVERY 50
#define FAULTS 10

enum mishap {
	HEALTHY,
	APP_STALLS,
	GPU_IS_LATE,
	COMPOSITOR_HOLDS_FRAME,
	COMPOSITOR_HOLDS_CALLBACK,
	DRIVER_IS_LATE
};

/* How long before a refresh it takes frames, and how long it then renders. */
static const struct model {
	int64_t latch_ns, render_ns;
} models[] = {
	{ 7 * NS_PER_MS, 1500 * NS_PER_US },
	{ PERIOD_NS, 500 * NS_PER_US },
	{ 4 * NS_PER_MS, 200 * NS_PER_US },
};

static struct event window_event(enum event_kind kind)
{
	struct event event = scene_event(kind);

	event.subject.number = 1;
	return event;
}

static void open_window(void)
{
	struct event event = window_event(EVENT_WINDOW);

	scene_open(NULL, NULL, (struct scope){}, PERIOD_NS);
	event.window.process = (struct process){ 91, "game" };
	event.window.protocol = PROTOCOL_WAYLAND;
	scene_add(event);
}

static int64_t next_refresh_ns(int64_t time_ns)
{
	return (time_ns / PERIOD_NS + 1) * PERIOD_NS;
}

/* A client that draws at each frame callback. Returns the refreshes that were lost. */
static int64_t play(const struct model *model, enum mishap fault, int64_t fault_ns, bool exact,
		    uint64_t seed)
{
	int64_t work_ns = sim_between(&seed, 200, 11000) * NS_PER_US, lost = 0;
	int64_t callback_ns = next_refresh_ns(scene.now_ns) - model->latch_ns, asked_ns = UNKNOWN;

	for (int id = 1; id < (FAULTS + 1) * FAULT_EVERY; id++) {
		int64_t delays[DRIVER_IS_LATE + 1] = {}, refresh_ns;
		struct event event = window_event(EVENT_WINDOW_FRAME);
		struct present *frame = &event.present;

		if (!(id % FAULT_EVERY))
			delays[fault] = fault_ns + sim_between(&seed, 0, PERIOD_NS);
		frame->id = id;
		frame->outcome = PRESENTSTAT_OUTCOME_SHOWN;
		frame->flags = PRESENTSTAT_PRESENT_FENCED;
		frame->period_ns = PERIOD_NS;
		frame->route.exact = exact;
		frame->route.asked_ns = asked_ns;
		frame->route.callback_ns = callback_ns + delays[COMPOSITOR_HOLDS_CALLBACK];
		frame->submit_ns = frame->route.callback_ns + work_ns + delays[APP_STALLS] +
				   sim_between(&seed, 0, 500 * NS_PER_US);
		frame->ready_ns = frame->submit_ns + NS_PER_MS + delays[GPU_IS_LATE];
		refresh_ns = next_refresh_ns(frame->ready_ns + delays[COMPOSITOR_HOLDS_FRAME] +
					     model->latch_ns);
		callback_ns = refresh_ns - model->latch_ns + model->render_ns;
		frame->route.submit_ns = exact ? callback_ns : UNKNOWN;
		frame->display_ns = refresh_ns + delays[DRIVER_IS_LATE] / PERIOD_NS * PERIOD_NS;
		frame->refresh = exact ? frame->display_ns / PERIOD_NS : UNKNOWN;
		/* A compositor goes on only once its commit is done. */
		callback_ns += frame->display_ns - refresh_ns;
		lost += id > 1 ? (frame->display_ns - scene.now_ns) / PERIOD_NS - 1 : 0;
		asked_ns = frame->submit_ns;
		scene.now_ns = frame->display_ns;
		scene_add(event);
	}
	return lost;
}

static void check_fault(enum mishap fault, enum link link, bool exact)
{
	for (uint64_t seed = 0; seed < 60; seed++) {
		const double *missed = scene.summary.missed;
		int64_t lost;

		open_window();
		lost = play(&models[seed % COUNT_OF(models)], fault,
			    (seed % 2 ? 120 : 34) * NS_PER_MS, exact, seed);
		scene_judge(0);
		assert_int_equal(scene.summary.hitches, FAULTS);
		if (missed[link] != lost)
			fail_msg("seed %d: %.0f of %d", (int)seed, missed[link], (int)lost);
	}
}

static void each_link_is_charged_for_its_own_delays(UNUSED void **state)
{
	check_fault(APP_STALLS, LINK_APP, true);
	assert_says("game itself drew the frames late");
	check_fault(GPU_IS_LATE, LINK_GPU, true);
	assert_says("The GPU finished");
	check_fault(COMPOSITOR_HOLDS_FRAME, LINK_COMPOSITOR, true);
	check_fault(COMPOSITOR_HOLDS_CALLBACK, LINK_COMPOSITOR, true);
	assert_says("The compositor delayed");
	check_fault(DRIVER_IS_LATE, LINK_DRIVER, true);
	assert_says("The display driver");
}

static void without_the_module_the_driver_is_not_told_from_the_compositor(UNUSED void **state)
{
	check_fault(APP_STALLS, LINK_APP, false);
	check_fault(GPU_IS_LATE, LINK_GPU, false);
	check_fault(COMPOSITOR_HOLDS_CALLBACK, LINK_COMPOSITOR, false);
	check_fault(DRIVER_IS_LATE, LINK_COMPOSITOR, false);
	assert_says("The compositor, or the display under it,");
	assert_true(isnan(scene.summary.missed[LINK_DRIVER]));
}

static void a_frozen_program_and_a_frozen_compositor_get_different_sentences(UNUSED void **state)
{
	open_window();
	play(models, APP_STALLS, NS_PER_S, true, 0);
	assert_int_equal(scene_judge(0), HEALTH_UNEVEN);
	assert_says("game drew nothing in the longest pause");
	open_window();
	play(models, COMPOSITOR_HOLDS_CALLBACK, NS_PER_S, true, 0);
	assert_int_equal(scene_judge(0), HEALTH_STUTTERING);
	assert_says("The compositor delayed the frames");
}

static void add_state(enum window_state_name name, int64_t after_ns, int64_t waiting_since_ns)
{
	struct event event = window_event(EVENT_WINDOW_STATE);

	event.time_ns = scene.now_ns + after_ns;
	event.state = (struct window_state){ name, waiting_since_ns };
	scene_add(event);
}

static void a_window_is_judged_only_while_it_is_there(UNUSED void **state)
{
	for (enum window_state_name name = WINDOW_HIDDEN; name <= WINDOW_CLOSED; name++) {
		open_window();
		assert_int_equal(play(models, HEALTHY, 0, true, 0), 0);
		add_state(name, 10 * NS_PER_MS, UNKNOWN);
		assert_int_equal(scene_judge(60 * NS_PER_S), HEALTH_SMOOTH);
		assert_int_equal(scene.summary.late_frames, 0);
	}
}

static void a_freeze_that_lasts_to_the_end_has_its_cause(UNUSED void **state)
{
	open_window();
	play(models, HEALTHY, 0, true, 0);
	assert_int_equal(scene_judge(5 * NS_PER_S), HEALTH_UNEVEN);
	assert_says("game drew nothing");
	open_window();
	play(models, HEALTHY, 0, true, 0);
	add_state(WINDOW_CLOSED, 5 * NS_PER_S, scene.now_ns);
	assert_int_equal(scene_judge(6 * NS_PER_S), HEALTH_UNEVEN);
	assert_says("for the last 5");
	assert_says("The GPU or the compositor kept it waiting");
}

static void a_compositor_is_not_blamed_for_a_commit_that_was_stuck(UNUSED void **state)
{
	struct frame frame = { .present = window_event(EVENT_WINDOW_FRAME).present,
			       .submitter = LINK_COMPOSITOR,
			       .shower = LINK_DRIVER,
			       .done_ns = { UNKNOWN, 100 * PERIOD_NS, UNKNOWN,
					    107 * PERIOD_NS + PERIOD_NS / 2 },
			       .waiting_since_ns = 100 * PERIOD_NS,
			       .asked_ns = UNKNOWN,
			       .latch_ns = PERIOD_NS / 2,
			       .time = { .grid_ns = PERIOD_NS, .lost_ns = 6 * PERIOD_NS } };
	struct route *route = &frame.present.route;

	frame.present.period_ns = PERIOD_NS;
	frame.present.display_ns = 108 * PERIOD_NS;
	route->submit_ns = 107 * PERIOD_NS + PERIOD_NS / 2;
	route->prior_submit_ns = 100 * PERIOD_NS + PERIOD_NS / 2;
	route->prior_ready_ns = 106 * PERIOD_NS;
	route->prior_display_ns = frame.previous_commit_ns = 107 * PERIOD_NS;
	blame(&frame, NULL);
	assert_int_equal(frame.missed[LINK_GPU], 6);
	assert_int_equal(frame.missed[LINK_COMPOSITOR], 0);
}

static void a_frame_joins_by_the_microsecond_and_only_a_later_commit(UNUSED void **state)
{
	struct present frame = window_event(EVENT_WINDOW_FRAME).present;
	struct flips flips = {};
	struct event flip;

	scene_open(NULL, NULL, (struct scope){}, PERIOD_NS);
	scene.clock = PRESENTSTAT_CLOCK_VBLANK;
	for (int i = 0; i < 1000; i++) {
		flip = scene_frame(PERIOD_NS);
		flip.subject.number = 38 + i % 2;
		flip.present.changes = PRESENTSTAT_CHANGE_CURSOR;
		flips_add(&flips, &flip);
		flips_forget(&flips, scene.now_ns - NS_PER_S);
	}
	assert_true(flips.count == 2);
	frame.submit_ns = flip.present.submit_ns;
	frame.display_ns = flip.present.display_ns / 1000 * 1000;
	assert_false(join_frame(&flips, &frame));
	frame.submit_ns--;
	frame.display_ns--;
	assert_false(join_frame(&flips, &frame));
	frame.display_ns++;
	assert_true(join_frame(&flips, &frame));
	assert_int_equal(frame.display_ns, flip.present.display_ns);
	assert_int_equal(frame.refresh, flip.present.refresh);
	assert_int_equal(frame.route.crtc, 39);
	flips_free(&flips);
}

/* Frames that are committed at once, and that the compositor submits @gap refreshes apart. */
static void add_exact(int count, int gap, int64_t flags, int64_t waited_ns)
{
	while (count--) {
		int64_t last_ns = scene.now_ns;
		struct event frame = scene_frame(gap * PERIOD_NS);

		frame = scene_in_window(&frame);
		frame.subject.number = 1;
		frame.present.flags = flags;
		frame.present.submit_ns = last_ns + PERIOD_NS / 4;
		frame.present.cpu_since_ns = last_ns - PERIOD_NS / 2;
		frame.present.waited_ns = waited_ns;
		scene_add(frame);
	}
}

static void a_compositor_that_waited_for_a_cpu_is_not_at_fault_however_long(UNUSED void **state)
{
	open_window();
	add_exact(30, 1, 0, 0);
	add_exact(1, 300, 0, 299 * PERIOD_NS);
	add_exact(30, 1, 0, 0);
	scene_judge(0);
	assert_int_equal(scene.summary.hitches, 1);
	assert_int_equal(scene.summary.missed[LINK_CPU], 299);
	assert_says("Waiting for a CPU");
	assert_lacks("out of sight");
}

static void a_short_wait_for_a_cpu_takes_no_share_of_a_long_delay(UNUSED void **state)
{
	open_window();
	add_exact(30, 1, 0, 0);
	add_exact(1, 9, 0, PERIOD_NS - 1);
	add_exact(30, 1, 0, 0);
	scene_judge(0);
	assert_int_equal(scene.summary.missed[LINK_COMPOSITOR], 8);
}

static void a_window_that_slows_down_as_it_loses_direct_scanout_is_told_so(UNUSED void **state)
{
	for (int direct = 0; direct < 2; direct++) {
		open_window();
		add_exact(300, 1, direct ? FRAME_DIRECT : 0, 0);
		add_exact(100, 2, 0, 0);
		scene_judge(0);
		assert_in_range(scene.summary.missed[LINK_COMPOSITOR], 98, 100);
		assert_int_equal(!!strstr(scene.verdict.text, "lost direct scanout"), direct);
	}
}

static double judge_limiter(double fps)
{
	int64_t commit_ns;

	scene_open(NULL, NULL, (struct scope){}, PERIOD_NS);
	scene.of_window = true;
	scene.clock = PRESENTSTAT_CLOCK_VBLANK;
	for (int i = 0; i < 10 * fps; i++) {
		struct event frame = scene_frame(0);

		commit_ns = SCENE_START_NS + llround(i * NS_PER_S / fps);
		frame.present.submit_ns = commit_ns;
		frame.present.display_ns = scene.now_ns = next_refresh_ns(commit_ns) + PERIOD_NS;
		frame.present.refresh = scene.now_ns / PERIOD_NS;
		if (next_refresh_ns(commit_ns) ==
		    next_refresh_ns(commit_ns + llround(NS_PER_S / fps)))
			frame.present.outcome = PRESENTSTAT_OUTCOME_SUPERSEDED;
		scene_add(frame);
	}
	return scene_judge(0);
}

static void only_a_rate_a_little_over_the_displays_skips(UNUSED void **state)
{
	assert_int_equal(judge_limiter(120), HEALTH_SMOOTH);
	assert_int_equal(judge_limiter(307), HEALTH_SMOOTH);
	assert_int_equal(judge_limiter(62), HEALTH_STUTTERING);
	assert_in_range(scene.summary.skips, 19, 20);
	assert_int_equal(judge_limiter(72), HEALTH_STUTTERING);
	assert_says(
		"judder, since 72 fps does not match the display's 60 Hz and frames are left out");
}

static void time_in_which_the_user_had_stopped_it_is_left_out(UNUSED void **state)
{
	for (int obeys = 0; obeys < 2; obeys++) {
		struct event stop = scene_event(EVENT_STOPPED);

		open_window();
		stop.stopped_from_ns = scene.now_ns + 2 * NS_PER_S;
		stop.time_ns = stop.stopped_from_ns + 3 * NS_PER_S;
		scene_add(stop);
		add_exact(120, 1, 0, 0);
		add_exact(1, obeys ? 181 : 10, 0, 0);
		add_exact(300, 1, 0, 0);
		assert_int_equal(scene_judge(0), obeys ? HEALTH_SMOOTH : HEALTH_UNEVEN);
	}
}

static void brief_windows_do_not_use_up_a_long_recording(UNUSED void **state)
{
	open_window();
	for (int number = 2; number < 20000; number++) {
		struct event frame = window_event(EVENT_WINDOW_FRAME),
			     closed = window_event(EVENT_WINDOW_STATE);

		frame.subject.number = closed.subject.number = number;
		closed.state.state = WINDOW_CLOSED;
		scene_add(frame);
		scene_add(closed);
	}
	play(models, HEALTHY, 0, true, 0);
	assert_int_equal(scene_judge(0), HEALTH_SMOOTH);
	assert_in_range(scene.analysis.total, 2, 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_link_is_charged_for_its_own_delays),
		cmocka_unit_test(without_the_module_the_driver_is_not_told_from_the_compositor),
		cmocka_unit_test(a_frozen_program_and_a_frozen_compositor_get_different_sentences),
		cmocka_unit_test(a_window_is_judged_only_while_it_is_there),
		cmocka_unit_test(a_freeze_that_lasts_to_the_end_has_its_cause),
		cmocka_unit_test(a_compositor_is_not_blamed_for_a_commit_that_was_stuck),
		cmocka_unit_test(a_frame_joins_by_the_microsecond_and_only_a_later_commit),
		cmocka_unit_test(a_compositor_that_waited_for_a_cpu_is_not_at_fault_however_long),
		cmocka_unit_test(a_short_wait_for_a_cpu_takes_no_share_of_a_long_delay),
		cmocka_unit_test(a_window_that_slows_down_as_it_loses_direct_scanout_is_told_so),
		cmocka_unit_test(only_a_rate_a_little_over_the_displays_skips),
		cmocka_unit_test(time_in_which_the_user_had_stopped_it_is_left_out),
		cmocka_unit_test(brief_windows_do_not_use_up_a_long_recording),
	};

	return cmocka_run_group_tests(tests, NULL, scene_free);
}
