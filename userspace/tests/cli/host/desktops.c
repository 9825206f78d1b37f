// SPDX-License-Identifier: MIT
/* A window among the habits of real compositors and clients. */
#include "scene.h"
#include "sim/random.h"

#define PERIOD_NS INT64_C(16666667)
#define PROBE_NS (100 * NS_PER_MS)

static int64_t last_id, last_commit_ns;

static struct event window_event(enum event_kind kind)
{
	struct event event = scene_event(kind);

	event.subject.number = 1;
	return event;
}

static void open_window(void)
{
	scene_open(NULL, NULL, (struct scope){}, PERIOD_NS);
	last_id = 0;
}

static struct event frame_of(enum presentstat_outcome outcome, int64_t commit_ns, int64_t answer_ns)
{
	struct event event = window_event(EVENT_WINDOW_FRAME);

	event.present.id = ++last_id;
	event.present.outcome = outcome;
	event.present.submit_ns = last_commit_ns = commit_ns;
	event.present.route.answer_ns = answer_ns;
	return event;
}

/* It is shown so many refreshes after the last. */
static struct event shown_after(int64_t refreshes, int64_t commit_ns)
{
	struct event event;

	scene.now_ns += refreshes * PERIOD_NS;
	event = frame_of(PRESENTSTAT_OUTCOME_SHOWN, commit_ns, scene.now_ns + 100 * NS_PER_US);
	event.present.display_ns = scene.now_ns;
	event.present.period_ns = PERIOD_NS;
	return event;
}

/* As a client that draws when it hears that its last frame was shown. */
static void move(int frames)
{
	while (frames--)
		scene_add(shown_after(1, scene.now_ns + NS_PER_MS));
}

static void add_state(enum window_state_name name, int64_t after_ns)
{
	struct event event = window_event(EVENT_WINDOW_STATE);

	event.time_ns = scene.now_ns + after_ns;
	event.state = (struct window_state){ name, scene.now_ns + NS_PER_MS };
	scene_add(event);
}

enum way {
	BY_PROBES,
	BY_DISCARDS,
	WAYS
};

/* The compositor answers from @from refreshes after the last frame until @to. */
static void answer(enum way way, int64_t from, int64_t to)
{
	for (int64_t ns = from * PERIOD_NS + PROBE_NS; way == BY_PROBES && ns < to * PERIOD_NS;
	     ns += PROBE_NS)
		add_state(WINDOW_HELD_BACK, ns);
	for (int64_t i = from; way == BY_DISCARDS && i < to - 1; i++)
		scene_add(frame_of(PRESENTSTAT_OUTCOME_SUPERSEDED,
				   scene.now_ns + (i > from ? i * PERIOD_NS : 0) + NS_PER_MS,
				   scene.now_ns + (i + 1) * PERIOD_NS));
}

static struct event end_wait(enum way way, int64_t refreshes)
{
	return shown_after(refreshes, scene.now_ns +
					      (way == BY_DISCARDS ? refreshes - 1 : 0) * PERIOD_NS +
					      NS_PER_MS);
}

static void a_window_that_is_covered_is_nobodys_fault(UNUSED void **state)
{
	for (int round = 0; round < 4 * WAYS; round++) {
		int64_t refreshes = round & 2 ? 300 : 60;

		open_window();
		for (int i = 0; i < 4; i++) {
			move(100);
			answer(round & 1, 0, refreshes);
			if (round & 4)
				add_state(WINDOW_HIDDEN, (refreshes - 1) * PERIOD_NS);
			scene_add(end_wait(round & 1, refreshes));
		}
		move(100);
		assert_int_equal(scene_judge(0), HEALTH_SMOOTH);
		assert_true(!scene.summary.pauses && !scene.summary.late_frames);
		assert_true(fabs(scene.summary.hidden_s - 4 * refreshes / 60.0) < 0.15);
		assert_true(scene.summary.latency.max < 20);
	}
}

/* The frames that end the freeze are of unknown fate, so its length is no whole refreshes. */
static void a_freeze_with_a_bounded_end_is_not_the_programs(UNUSED void **state)
{
	for (int64_t part_ns = 0; part_ns < PERIOD_NS; part_ns += NS_PER_MS) {
		open_window();
		move(200);
		scene_add(frame_of(PRESENTSTAT_OUTCOME_SUPERSEDED, scene.now_ns + NS_PER_MS,
				   scene.now_ns + 16 * PERIOD_NS + part_ns));
		scene_add(frame_of(PRESENTSTAT_OUTCOME_UNOBSERVED, scene.now_ns + 2 * PERIOD_NS,
				   UNKNOWN));
		scene.now_ns += 18 * PERIOD_NS;
		move(200);
		scene_judge(0);
		assert_true(scene.summary.missed[LINK_COMPOSITOR] >= 15);
		assert_true(!scene.summary.missed[LINK_APP]);
	}
}

/* As KWin does with a frame that it has drawn, and then replaces with another picture. */
static void a_discard_does_not_excuse_a_program_that_then_stops(UNUSED void **state)
{
	struct event late;

	open_window();
	move(200);
	scene_add(frame_of(PRESENTSTAT_OUTCOME_SUPERSEDED, scene.now_ns + NS_PER_MS,
			   scene.now_ns + PERIOD_NS));
	late = shown_after(8, scene.now_ns + 7 * PERIOD_NS + NS_PER_MS);
	late.present.route.asked_ns = scene.now_ns - 8 * PERIOD_NS + NS_PER_MS;
	late.present.route.callback_ns = scene.now_ns - 7 * PERIOD_NS;
	scene_add(late);
	move(200);
	scene_judge(0);
	assert_true(scene.summary.missed[LINK_APP] >= 5);
	assert_true(scene.summary.missed[LINK_COMPOSITOR] <= 2);
}

static void it_may_stay_covered_to_the_end(UNUSED void **state)
{
	open_window();
	move(100);
	answer(BY_PROBES, 0, 50);
	assert_int_equal(scene_judge(60 * NS_PER_S), HEALTH_SMOOTH);
}

static void three_slow_frames_on_its_return_are_start_up(UNUSED void **state)
{
	for (int slow = 3; slow <= 4; slow++) {
		open_window();
		move(100);
		answer(BY_PROBES, 0, 60);
		scene_add(end_wait(BY_PROBES, 60));
		for (int i = 0; i < slow; i++)
			scene_add(end_wait(BY_PROBES, 7));
		move(100);
		scene_judge(0);
		assert_int_equal(scene.summary.hitches, slow - 3);
	}
}

static void a_program_that_hangs_on_its_return_is_at_fault(UNUSED void **state)
{
	for (int goes_on = 0; goes_on < 2; goes_on++) {
		open_window();
		move(100);
		answer(BY_PROBES, 0, 60);
		scene_add(end_wait(BY_PROBES, 60));
		if (goes_on) {
			scene_add(end_wait(BY_DISCARDS, 180));
			move(100);
		}
		assert_int_equal(scene_judge(goes_on ? 0 : 3 * NS_PER_S), HEALTH_UNEVEN);
		assert_says("drew nothing");
		assert_true(fabs(scene.summary.hidden_s - 1) < 0.05);
	}
}

static void a_freeze_before_it_is_covered_is_still_a_freeze(UNUSED void **state)
{
	for (enum way way = 0; way < WAYS; way++) {
		open_window();
		move(100);
		answer(way, 120, 240);
		scene_add(end_wait(way, 240));
		move(100);
		assert_int_equal(scene_judge(0), HEALTH_UNEVEN);
		assert_true(fabs(scene.summary.paused_s - 2.05) < 0.1);
		assert_says("kept it waiting in the pause");
	}
}

static void a_stuck_commit_is_not_taken_for_a_cover(UNUSED void **state)
{
	for (enum way way = 0; way < WAYS; way++) {
		struct event frame;

		open_window();
		move(100);
		answer(way, 0, 60);
		frame = end_wait(way, 60);
		frame.present.route.exact = true;
		frame.present.route.submit_ns = scene.now_ns - PERIOD_NS / 2;
		frame.present.route.prior_submit_ns = scene.now_ns - 59 * PERIOD_NS;
		frame.present.route.prior_display_ns = scene.now_ns - PERIOD_NS;
		scene_add(frame);
		move(100);
		assert_true(scene_judge(0) > HEALTH_SMOOTH && !scene.summary.hidden_s);
	}
}

static void discards_among_frames_of_unknown_fate_are_no_cover(UNUSED void **state)
{
	open_window();
	move(100);
	for (int64_t i = 0; i < 60; i++) {
		int64_t commit_ns = scene.now_ns + i * PERIOD_NS + NS_PER_MS;

		scene_add(
			frame_of(PRESENTSTAT_OUTCOME_SUPERSEDED, commit_ns, commit_ns + NS_PER_MS));
		scene_add(frame_of(PRESENTSTAT_OUTCOME_UNOBSERVED, commit_ns + NS_PER_MS, UNKNOWN));
	}
	scene_add(end_wait(BY_DISCARDS, 61));
	move(100);
	assert_int_equal(scene_judge(0), HEALTH_UNKNOWN);
	assert_true(!scene.summary.hidden_s);
}

static void with_no_answers_on_record_hiding_is_dated_from_the_last_frame(UNUSED void **state)
{
	for (int has_answers = 0; has_answers < 2; has_answers++) {
		open_window();
		for (int i = 0; i < 100; i++) {
			struct event frame = shown_after(1, scene.now_ns + NS_PER_MS);

			frame.present.route.answer_ns = has_answers ? scene.now_ns : UNKNOWN;
			scene_add(frame);
		}
		add_state(WINDOW_HIDDEN, 3 * NS_PER_S);
		assert_int_equal(scene_judge(5 * NS_PER_S),
				 has_answers ? HEALTH_UNEVEN : HEALTH_SMOOTH);
	}
}

static void a_late_answer_does_not_end_hiding(UNUSED void **state)
{
	open_window();
	move(100);
	add_state(WINDOW_HIDDEN, PERIOD_NS / 2);
	move(1);
	scene_add(end_wait(BY_DISCARDS, 300));
	move(100);
	assert_int_equal(scene_judge(0), HEALTH_SMOOTH);
	assert_int_equal(scene.summary.pauses, 0);
}

static void a_late_answer_is_the_fault_of_whoever_made_it_late(UNUSED void **state)
{
	for (enum link link = 0; link < LINK_COUNT; link++) {
		struct event frame;

		if (link != LINK_APP && link != LINK_COMPOSITOR && link != LINK_CPU)
			continue;
		open_window();
		move(100);
		frame = shown_after(1, scene.now_ns + NS_PER_MS);
		frame.present.route.answer_ns += link == LINK_APP ? 0 : 6 * PERIOD_NS;
		scene_add(frame);
		frame = shown_after(7, scene.now_ns + 6 * PERIOD_NS + NS_PER_MS);
		frame.present.route.relay_waited_ns = link == LINK_CPU ? 6 * PERIOD_NS : NS_PER_MS;
		scene_add(frame);
		move(100);
		scene_judge(0);
		assert_int_equal(scene.summary.missed[link], 6);
	}
}

static void the_relays_wait_is_no_cause_if_the_program_was_late_too(UNUSED void **state)
{
	for (int64_t slower = 0; slower <= 2; slower += 2) {
		struct event frame;

		open_window();
		move(100);
		frame = shown_after(1, scene.now_ns + NS_PER_MS);
		frame.present.route.answer_ns += 6 * PERIOD_NS;
		scene_add(frame);
		frame = shown_after(7 + slower,
				    scene.now_ns + (6 + slower) * PERIOD_NS + NS_PER_MS);
		frame.present.route.relay_waited_ns = 6 * PERIOD_NS;
		scene_add(frame);
		move(100);
		scene_judge(0);
		assert_true(scene.summary.missed[LINK_CPU] >= 6);
		assert_int_equal(scene.subject->motion.causes.at[0].finding.cause,
				 slower ? CAUSE_UNKNOWN : CAUSE_CPU);
	}
}

/* The relay has one id, so it can ask only about the first frame that the freeze holds up. */
static void a_freeze_is_seen_through_frames_that_could_not_be_asked_about(UNUSED void **state)
{
	for (int64_t refreshes = 6; refreshes < 100; refreshes *= 2) {
		open_window();
		move(400);
		scene_add(frame_of(PRESENTSTAT_OUTCOME_SUPERSEDED, scene.now_ns + NS_PER_MS,
				   scene.now_ns + refreshes * PERIOD_NS));
		for (int64_t i = 1; i <= refreshes; i++) {
			struct event frame = frame_of(PRESENTSTAT_OUTCOME_UNOBSERVED,
						      last_commit_ns + PERIOD_NS, UNKNOWN);

			frame.present.flags = FRAME_UNASKED;
			scene_add(frame);
		}
		scene_add(shown_after(refreshes + 2, last_commit_ns + PERIOD_NS));
		move(500);
		assert_true(scene_judge(0) > HEALTH_SMOOTH);
		assert_in_range(scene.summary.missed[LINK_COMPOSITOR], refreshes - 1, refreshes);
		assert_int_equal(scene.summary.missed[LINK_APP], 0);
		assert_true(scene.summary.unknown_s < 0.04);
	}
}

/* KWin takes its frames up to two refreshes ahead, and submits just before blanking. */
static void a_latch_far_before_the_submit_does_not_move_the_blame(UNUSED void **state)
{
	for (int64_t latch_ns = 3 * NS_PER_MS; latch_ns < 2 * PERIOD_NS;
	     latch_ns += 3 * NS_PER_MS) {
		int64_t asked_ns = UNKNOWN;

		open_window();
		for (int64_t i = 1; i <= 2050; i++) {
			int64_t callback_ns = scene.now_ns - latch_ns + 300 * NS_PER_US;
			int64_t work_ns = i % 100 ? PERIOD_NS / 3 :
						    PERIOD_NS + (i / 100 - 1) * PERIOD_NS / 21;
			struct event frame = shown_after(i % 100 ? 1 : 2, callback_ns + work_ns);

			frame.present.route.asked_ns = asked_ns;
			frame.present.route.callback_ns = callback_ns;
			frame.present.route.exact = true;
			frame.present.route.submit_ns = scene.now_ns - 1500 * NS_PER_US;
			asked_ns = frame.present.submit_ns;
			scene_add(frame);
		}
		scene_judge(0);
		assert_int_equal(scene.summary.missed[LINK_APP], 20);
	}
}

/* With @hz 0, frames are shown when they come, give or take @jitter_us. */
static enum health judge_video(double fps, double hz, int64_t jitter_us, int64_t period_ns)
{
	uint64_t seed = 1;

	open_window();
	for (int i = 0; i < 1000; i++) {
		double due_s = hz ? ceil((i / fps + 0.004) * hz) / hz : i / fps + 0.004;
		struct event frame = shown_after(0, SCENE_START_NS + llround(i * NS_PER_S / fps));

		frame.present.period_ns = period_ns;
		frame.present.route.answer_ns = UNKNOWN;
		frame.present.display_ns = scene.now_ns =
			SCENE_START_NS + llround(due_s * NS_PER_S) +
			sim_between(&seed, 0, 2 * jitter_us) * NS_PER_US;
		scene_add(frame);
	}
	return scene_judge(0);
}

static void the_times_show_whether_there_is_a_grid(UNUSED void **state)
{
	static const double rates[][2] = {
		{ 24, 60 }, { 25, 60 }, { 30, 75 }, { 60, 144 }, { 24, 100 }
	};

	for (size_t i = 0; i < COUNT_OF(rates); i++) {
		assert_int_equal(judge_video(rates[i][0], rates[i][1], 20, 0), HEALTH_SMOOTH);
		assert_true(isnan(scene.summary.refresh_hz));
	}
	assert_int_equal(judge_video(50, 60, 20, 0), HEALTH_STUTTERING);
	assert_int_equal(judge_video(96, 0, 500, NS_PER_S / 144), HEALTH_SMOOTH);
	assert_lacks("refreshes a frame");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_window_that_is_covered_is_nobodys_fault),
		cmocka_unit_test(a_freeze_with_a_bounded_end_is_not_the_programs),
		cmocka_unit_test(a_discard_does_not_excuse_a_program_that_then_stops),
		cmocka_unit_test(it_may_stay_covered_to_the_end),
		cmocka_unit_test(three_slow_frames_on_its_return_are_start_up),
		cmocka_unit_test(a_program_that_hangs_on_its_return_is_at_fault),
		cmocka_unit_test(a_freeze_before_it_is_covered_is_still_a_freeze),
		cmocka_unit_test(a_stuck_commit_is_not_taken_for_a_cover),
		cmocka_unit_test(discards_among_frames_of_unknown_fate_are_no_cover),
		cmocka_unit_test(with_no_answers_on_record_hiding_is_dated_from_the_last_frame),
		cmocka_unit_test(a_late_answer_does_not_end_hiding),
		cmocka_unit_test(a_late_answer_is_the_fault_of_whoever_made_it_late),
		cmocka_unit_test(the_relays_wait_is_no_cause_if_the_program_was_late_too),
		cmocka_unit_test(a_freeze_is_seen_through_frames_that_could_not_be_asked_about),
		cmocka_unit_test(a_latch_far_before_the_submit_does_not_move_the_blame),
		cmocka_unit_test(the_times_show_whether_there_is_a_grid),
	};

	return cmocka_run_group_tests(tests, NULL, scene_free);
}
