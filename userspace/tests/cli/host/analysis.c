// SPDX-License-Identifier: MIT
/* The rules of the judge and the blame, one at a time, on a display of 100 Hz. */
#include "scene.h"

#define PERIOD_NS (10 * NS_PER_MS)
#define BLANK 0.04
#define MARGIN 0.1

static void start_with(struct scope scope, int64_t clock)
{
	scene_open(NULL, NULL, scope, PERIOD_NS);
	scene_epoch(clock, true);
}

/* Plays two seconds of steady motion. */
static void start(double target_fps)
{
	start_with((struct scope){ .target_fps = target_fps }, PRESENTSTAT_CLOCK_VBLANK);
	scene_play(200, "1");
}

/* Plays two more. */
static enum health finish(void)
{
	scene_play(200, "1");
	return scene_judge(0);
}

#define assert_missed(submit, gpu, driver)                                     \
	do {                                                                   \
		assert_int_equal(scene.summary.missed[LINK_SUBMIT], (submit)); \
		assert_int_equal(scene.summary.missed[LINK_GPU], (gpu));       \
		assert_int_equal(scene.summary.missed[LINK_DRIVER], (driver)); \
	} while (0)

static void catching_up_behind_queued_frames_is_no_skip(UNUSED void **state)
{
	for (int queued = 0; queued <= LAG_REFRESHES; queued++) {
		struct event dropped;

		start(0);
		scene_late(9, 8.5, 0);
		for (int i = 0; i < queued; i++)
			scene_late(1, 8.5, 0);
		dropped = scene_frame(0);
		dropped.present.outcome = PRESENTSTAT_OUTCOME_SUPERSEDED;
		dropped.present.display_ns = dropped.present.refresh = UNKNOWN;
		scene_add(dropped);
		finish();
		assert_int_equal(scene.summary.skips, queued == LAG_REFRESHES);
	}
}

static void the_driver_is_blamed_only_with_room_to_spare(UNUSED void **state)
{
	start(0);
	scene_late(2, 1 + BLANK + MARGIN - 0.001, 0);
	finish();
	assert_missed(1, 0, 0);
	start(0);
	scene_late(2, 1 + BLANK + MARGIN + 0.001, 0);
	finish();
	assert_missed(0, 0, 1);
	assert_says("The display driver");
}

static void each_refresh_goes_to_the_first_link_that_was_not_ready(UNUSED void **state)
{
	start(0);
	scene_late(8, 5.5, 2.5);
	finish();
	assert_missed(2, 3, 2);
	assert_says("The GPU finished the frame late, which cost 3 of the 7 missed refreshes");
}

static void a_fence_from_before_the_submit_blames_no_gpu(UNUSED void **state)
{
	start(0);
	scene_late(4, 1.5, 3);
	finish();
	assert_missed(2, 0, 1);
}

static void waiting_for_a_fence_is_only_latency_at_a_steady_rate(UNUSED void **state)
{
	start_with((struct scope){}, PRESENTSTAT_CLOCK_VBLANK);
	for (int i = 0; i < 100; i++)
		scene_late(2, 1.9, 0.5);
	assert_int_equal(scene_judge(0), HEALTH_SMOOTH);
	assert_missed(0, 0, 0);
	assert_says("an even 50 fps, which is half of the display's 100 Hz. The GPU set that pace");
}

static void waiting_behind_another_commit_is_not_the_drivers_fault(UNUSED void **state)
{
	struct event cursor;

	start(0);
	cursor = scene_frame(PERIOD_NS);
	cursor.present.changes = PRESENTSTAT_CHANGE_CURSOR;
	cursor.present.id = 0;
	scene.id--;
	scene_add(cursor);
	scene_late(1, 1.9, 0);
	finish();
	assert_missed(1, 0, 0);
}

static void hidden_fences_are_owned_up_to(UNUSED void **state)
{
	start(0);
	strcpy(scene.analysis.subjects[0]->driver, "i915");
	scene_late(3, 2.5, 0);
	finish();
	assert_int_equal(scene.summary.missed_maybe_gpu, 2);
	assert_says("The GPU or the display driver");
}

static void leaving_self_refresh_and_frame_rate_compensation_are_no_fault(UNUSED void **state)
{
	start(0);
	scene_late(12, 4.5, 0);
	finish();
	assert_missed(10, 0, 1);
	start(0);
	scene.flags = PRESENTSTAT_PRESENT_VRR;
	scene_late(4, 1.5, 0);
	finish();
	assert_missed(3, 0, 0);
}

static void a_target_excuses_only_the_repeats_that_the_rates_force(UNUSED void **state)
{
	start_with((struct scope){ .target_fps = 40 }, PRESENTSTAT_CLOCK_VBLANK);
	scene_play(30, "2332");
	scene_play(1, "4");
	scene_play(30, "23");
	scene_judge(0);
	assert_missed(1, 0, 0);

	start(99.9);
	scene_play(5, "2111111111");
	finish();
	assert_missed(4, 0, 0);
}

static void a_source_that_drifts_past_the_display_is_nobodys_fault(UNUSED void **state)
{
	start_with((struct scope){}, PRESENTSTAT_CLOCK_VBLANK);
	for (int i = 0; i < 400; i++) {
		struct event event = scene_frame(i == 200 ? 2 * PERIOD_NS : PERIOD_NS);

		event.present.submit_ns =
			SCENE_START_NS + (i + 1) * PERIOD_NS - SCENE_BLANK_NS + (i - 200) * 1000;
		scene_add(event);
	}
	assert_int_equal(scene_judge(0), HEALTH_SMOOTH);
	assert_missed(0, 0, 0);
	assert_says("but for 1 hitch of 10 ms");
}

static void a_pause_is_charged_only_against_a_target_and_a_stall_always(UNUSED void **state)
{
	start(0);
	scene_late(101, 0.5, 0);
	assert_int_equal(finish(), HEALTH_UNEVEN);
	assert_missed(0, 0, 0);
	assert_float_equal(scene.summary.low_1_fps, 100, 1e-3);
	start(100);
	scene_late(101, 0.5, 0);
	assert_int_equal(finish(), HEALTH_STUTTERING);
	assert_missed(100, 0, 0);
	start(0);
	scene_late(300, 199.5, 0.5);
	assert_int_equal(finish(), HEALTH_STUTTERING);
	assert_missed(0, 199, 0);
	assert_says("a frame stalled for 2.0 s");
}

static void a_commit_that_is_still_open_is_a_stall_unless_it_closed_after_all(UNUSED void **state)
{
	for (int closed = 0; closed < 2; closed++) {
		struct event counters = scene_event(EVENT_COUNTERS);

		start(0);
		counters.counters.oldest_open_ns = scene.now_ns + PERIOD_NS / 2;
		counters.time_ns = counters.counters.oldest_open_ns + NS_PER_S / 2;
		scene_add(counters);
		if (closed)
			scene_late(70, 69.5, 0);
		assert_int_equal(scene_judge(closed ? 0 : NS_PER_S / 2), HEALTH_STUTTERING);
		assert_int_equal(scene.summary.stalls, 1);
		assert_int_equal(scene.subject->stalled_ns, closed ? 0 : NS_PER_S / 2);
	}
}

static void a_slow_modeset_is_neither_a_stall_nor_a_pause(UNUSED void **state)
{
	struct event modeset;
	int64_t submit_ns;

	start(100);
	submit_ns = scene.now_ns + PERIOD_NS;
	scene.now_ns += 2 * NS_PER_S;
	scene_epoch(PRESENTSTAT_CLOCK_VBLANK, true);
	modeset = scene_frame(0);
	modeset.present.changes |= PRESENTSTAT_CHANGE_MODESET;
	modeset.present.submit_ns = submit_ns;
	scene_add(modeset);
	assert_int_equal(finish(), HEALTH_SMOOTH);
	assert_int_equal(scene.summary.display_changes, 1);
}

static void a_hang_counts_though_the_display_then_goes_off(UNUSED void **state)
{
	start(0);
	scene.now_ns += 5 * NS_PER_S;
	scene_epoch(PRESENTSTAT_CLOCK_VBLANK, false);
	assert_int_equal(scene_judge(60 * NS_PER_S), HEALTH_UNEVEN);
	assert_says("stood still once, for 5.0 s");
}

static void a_loss_hides_only_itself_and_a_handover_is_not_charged(UNUSED void **state)
{
	struct event other;

	start(100);
	scene_lose(3);
	scene_play(1, "9");
	scene_play(9, "1");
	other = scene_frame(9 * PERIOD_NS);
	other.present.process.pid = 5;
	scene_add(other);
	assert_int_equal(finish(), HEALTH_UNEVEN);
	assert_int_equal(scene.summary.hitches, 1);
	assert_missed(0, 0, 0);

	start(0);
	for (int i = 0; i < 10; i++) {
		scene_play(1, "9");
		scene_lose(1);
		scene_play(1, "19");
		scene_play(50, "1");
	}
	assert_int_equal(finish(), HEALTH_STUTTERING);
	assert_int_equal(scene.summary.hitches, 20);
	start(0);
	scene_lose(100);
	assert_int_equal(finish(), HEALTH_UNKNOWN);
	assert_says("too much of the recording is missing");
}

static void a_regular_mix_is_judder_and_an_irregular_one_is_hitches(UNUSED void **state)
{
	static const char *const regular[] = { "12", "11112", "122", "112111212" };

	for (size_t i = 0; i < COUNT_OF(regular); i++) {
		start_with((struct scope){}, PRESENTSTAT_CLOCK_VBLANK);
		scene_play(300, regular[i]);
		assert_int_equal(scene_judge(0), i == 2 ? HEALTH_UNEVEN : HEALTH_STUTTERING);
		assert_in_range(scene.summary.hitches, 0, 1);
		assert_says("of judder");
	}
	start(0);
	scene_play(20, "121111111211122111111111111112");
	assert_int_equal(finish(), HEALTH_STUTTERING);
	assert_int_equal(scene.summary.hitches, 100);
}

static void a_rate_a_little_over_half_is_uneven_but_a_split_frame_is_not(UNUSED void **state)
{
	start_with((struct scope){}, PRESENTSTAT_CLOCK_VBLANK);
	scene_play(50, "22122222222222222122212");
	assert_int_equal(scene_judge(0), HEALTH_UNEVEN);
	start_with((struct scope){}, PRESENTSTAT_CLOCK_VBLANK);
	scene_play(50, "221122222222222211222");
	assert_int_equal(scene_judge(0), HEALTH_SMOOTH);
}

static void frames_that_wait_for_the_gpu_are_no_typing_however_slow(UNUSED void **state)
{
	for (int gap = 14; gap < 40; gap += 8) {
		start_with((struct scope){}, PRESENTSTAT_CLOCK_VBLANK);
		for (int i = 0; i < 10; i++)
			scene_late(gap, gap - 0.5, 0.5);
		assert_in_range(scene_judge(0), HEALTH_UNEVEN, HEALTH_STUTTERING);
		assert_says("The GPU");
		assert_says("It averaged");
	}
}

static void a_fall_in_rate_is_uneven_however_deep_or_short(UNUSED void **state)
{
	static const char *const gaps[] = { "2", "3", "9" };

	for (size_t i = 0; i < COUNT_OF(gaps); i++) {
		for (int frames = 10; frames < 2000; frames += 1 + frames / 16) {
			start(0);
			scene_play(frames, gaps[i]);
			assert_in_range(finish(), HEALTH_UNEVEN, HEALTH_STUTTERING);
		}
	}
	assert_says("it slowed to 11.1 fps for");

	start_with((struct scope){}, PRESENTSTAT_CLOCK_VBLANK);
	scene_play(400, "9");
	assert_int_equal(finish(), HEALTH_UNEVEN);
}

static void a_target_is_not_met_by_a_recording_that_mostly_waits(UNUSED void **state)
{
	for (int off = 0; off < 2; off++) {
		start_with((struct scope){ .target_fps = 100 }, PRESENTSTAT_CLOCK_VBLANK);
		scene_epoch(PRESENTSTAT_CLOCK_VBLANK, !off);
		scene.now_ns += 20 * NS_PER_S;
		scene_epoch(PRESENTSTAT_CLOCK_VBLANK, true);
		assert_int_equal(finish(), off ? HEALTH_SMOOTH : HEALTH_UNEVEN);
	}
}

static void freezes_do_not_make_a_stuttering_stream_any_better(UNUSED void **state)
{
	start(0);
	for (int i = 0; i < 6; i++) {
		scene_late(30, 0.5, 0);
		scene_play(12, "1111111111111115");
	}
	assert_int_equal(finish(), HEALTH_STUTTERING);
}

static void a_bad_spell_is_not_diluted_by_a_long_recording(UNUSED void **state)
{
	start(0);
	scene_play(30, "211111111111111111111111111111");
	scene_play(100000, "1");
	assert_int_equal(finish(), HEALTH_UNEVEN);
	assert_true(scene.summary.hitch_ms_per_s < 1);
}

static void an_event_that_comes_late_is_no_hitch(UNUSED void **state)
{
	start_with((struct scope){}, PRESENTSTAT_CLOCK_IMMEDIATE);
	for (int i = 0; i < 20; i++) {
		scene_play(20, "1");
		scene_add(scene_frame(17 * NS_PER_MS));
		scene_add(scene_frame(3 * NS_PER_MS));
	}
	assert_int_equal(finish(), HEALTH_SMOOTH);
	assert_int_equal(scene.summary.hitches, 0);
}

static void variable_refresh_is_judged_by_time(UNUSED void **state)
{
	start_with((struct scope){ .target_fps = 80 }, PRESENTSTAT_CLOCK_VBLANK);
	scene.flags = PRESENTSTAT_PRESENT_VRR;
	for (int i = 0; i < 200; i++)
		scene_add(scene_frame(i == 100 ? 32500000 : 12500000));
	scene_judge(0);
	assert_missed(2, 0, 0);

	start_with((struct scope){ .target_fps = 80 }, PRESENTSTAT_CLOCK_VBLANK);
	scene.flags = PRESENTSTAT_PRESENT_VRR;
	for (int i = 0; i < 200; i++)
		scene_add(scene_frame(16 * NS_PER_MS));
	assert_int_equal(scene_judge(0), HEALTH_UNEVEN);
	assert_says("it slowed to 62.5 fps");
}

static void percentiles_and_lows_follow_their_definitions(UNUSED void **state)
{
	/* The first two frame times and the last are left out, and 200 remain. */
	start_with((struct scope){}, PRESENTSTAT_CLOCK_VBLANK);
	scene_play(1, "199");
	scene_play(198, "1");
	scene_play(1, "489");
	scene_judge(0);
	assert_float_equal(scene.summary.frame_time.p99, 10, 1e-6);
	assert_float_equal(scene.summary.frame_time.max, 80, 1e-6);
	assert_float_equal(scene.summary.latency.p50, 5, 1e-6);
	assert_float_equal(scene.summary.low_1_fps, 1000 / 60.0, 1e-3);
	assert_true(isnan(scene.summary.low_01_fps));
}

static void a_range_inside_a_freeze_is_that_much_of_it(UNUSED void **state)
{
	start_with((struct scope){ .from_ns = 3 * NS_PER_S, .to_ns = 7 * NS_PER_S },
		   PRESENTSTAT_CLOCK_VBLANK);
	scene_play(200, "1");
	scene_late(1000, 0.5, 0);
	assert_int_equal(finish(), HEALTH_UNEVEN);
	assert_int_equal(scene.summary.frames, 0);
	assert_float_equal(scene.summary.paused_s, 4, 1e-6);
	assert_says("Uneven: the picture stood still for the last 4.0 s");
}

static void a_frame_may_close_before_an_older_one_unless_it_is_shown(UNUSED void **state)
{
	struct event older, newer;

	start(0);
	older = scene_frame(PERIOD_NS);
	newer = scene_frame(0);
	newer.present.outcome = PRESENTSTAT_OUTCOME_FLUSHED;
	scene_add(newer);
	assert_non_null(analysis_add(&scene.analysis, &newer));
	scene_add(older);
	assert_non_null(analysis_add(&scene.analysis, &older));
	assert_int_equal(finish(), HEALTH_SMOOTH);
	assert_int_equal(scene.summary.lost, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_driver_is_blamed_only_with_room_to_spare),
		cmocka_unit_test(each_refresh_goes_to_the_first_link_that_was_not_ready),
		cmocka_unit_test(a_fence_from_before_the_submit_blames_no_gpu),
		cmocka_unit_test(waiting_for_a_fence_is_only_latency_at_a_steady_rate),
		cmocka_unit_test(waiting_behind_another_commit_is_not_the_drivers_fault),
		cmocka_unit_test(hidden_fences_are_owned_up_to),
		cmocka_unit_test(leaving_self_refresh_and_frame_rate_compensation_are_no_fault),
		cmocka_unit_test(a_target_excuses_only_the_repeats_that_the_rates_force),
		cmocka_unit_test(a_source_that_drifts_past_the_display_is_nobodys_fault),
		cmocka_unit_test(a_pause_is_charged_only_against_a_target_and_a_stall_always),
		cmocka_unit_test(a_commit_that_is_still_open_is_a_stall_unless_it_closed_after_all),
		cmocka_unit_test(a_slow_modeset_is_neither_a_stall_nor_a_pause),
		cmocka_unit_test(a_hang_counts_though_the_display_then_goes_off),
		cmocka_unit_test(a_loss_hides_only_itself_and_a_handover_is_not_charged),
		cmocka_unit_test(a_regular_mix_is_judder_and_an_irregular_one_is_hitches),
		cmocka_unit_test(a_rate_a_little_over_half_is_uneven_but_a_split_frame_is_not),
		cmocka_unit_test(frames_that_wait_for_the_gpu_are_no_typing_however_slow),
		cmocka_unit_test(a_fall_in_rate_is_uneven_however_deep_or_short),
		cmocka_unit_test(a_target_is_not_met_by_a_recording_that_mostly_waits),
		cmocka_unit_test(freezes_do_not_make_a_stuttering_stream_any_better),
		cmocka_unit_test(a_bad_spell_is_not_diluted_by_a_long_recording),
		cmocka_unit_test(an_event_that_comes_late_is_no_hitch),
		cmocka_unit_test(catching_up_behind_queued_frames_is_no_skip),
		cmocka_unit_test(variable_refresh_is_judged_by_time),
		cmocka_unit_test(percentiles_and_lows_follow_their_definitions),
		cmocka_unit_test(a_range_inside_a_freeze_is_that_much_of_it),
		cmocka_unit_test(a_frame_may_close_before_an_older_one_unless_it_is_shown),
	};

	return cmocka_run_group_tests(tests, NULL, scene_free);
}
