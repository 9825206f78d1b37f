// SPDX-License-Identifier: MIT
/* Each threshold of docs/reference/verdict.md, from both sides. The numbers are that page's. */
#include "cli/analysis/better.h"
#include "sample.h"

static void start_at(double period_ms, int64_t flags)
{
	scene_open(NULL, NULL, (struct scope){}, llround(period_ms * NS_PER_MS));
	scene_epoch(PRESENTSTAT_CLOCK_VBLANK, true);
	scene.flags = flags;
}

static void frames(int count, double ms)
{
	while (count--)
		scene_add(scene_frame(llround(ms * NS_PER_MS)));
}

/* Under variable refresh, so that frame times are taken as they are; and past the start-up. */
static void start(void)
{
	start_at(2, PRESENTSTAT_PRESENT_VRR);
	frames(3, 10);
}

static void move(double seconds)
{
	frames((int)lround(100 * seconds), 10);
}

/* They take that many seconds in all, and come at no regular times. */
static void hitches(int count, double lost_ms, double seconds)
{
	double gap_s = (seconds - count * (10 + lost_ms) / 1000) / count;

	for (int i = 0; i < count; i++) {
		move(gap_s * (i % 2 ? 1.5 : 0.5) * (count % 2 && i == count - 1 ? 2 : 1));
		frames(1, 10 + lost_ms);
	}
}

/* With a last frame time, which is not judged. */
static enum health judge(void)
{
	frames(1, 10);
	return scene_judge(0);
}

static void start_up_is_two_frame_times(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start_at(2, PRESENTSTAT_PRESENT_VRR);
		frames(2 + over, 10);
		frames(1, 100);
		move(2);
		judge();
		assert_int_equal(scene.summary.hitches, over);
	}
}

static void motion_is_twelve_frames_and_smooth_is_a_second_of_it(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start();
		frames(11 + over, 10);
		judge();
		assert_int_equal(scene.summary.moving_s > 0, over);
		start();
		move(over ? 1.01 : 0.99);
		assert_int_equal(judge(), over ? HEALTH_SMOOTH : HEALTH_UNKNOWN);
	}
}

static void slow_motion_is_two_steady_seconds_at_8_to_19_fps(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start();
		frames(100, over ? 55.5 : 54.5);
		assert_int_equal(judge(), over ? HEALTH_UNEVEN : HEALTH_SMOOTH);
		start();
		frames(100, over ? 138 : 137);
		assert_int_equal(judge(), over ? HEALTH_UNKNOWN : HEALTH_UNEVEN);
		start();
		frames(20 + over, 100);
		assert_int_equal(judge(), over ? HEALTH_UNEVEN : HEALTH_UNKNOWN);
		start();
		for (int i = 0; i < 60; i++)
			frames(1, i % 2 ? 80 : over ? 108 : 105);
		assert_int_equal(judge(), over ? HEALTH_UNKNOWN : HEALTH_UNEVEN);
	}
}

static void a_pause_is_250_ms_and_at_the_end_a_second(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start();
		move(1);
		frames(1, over ? 250 : 249);
		move(1);
		scene_judge((over ? 1001 : 999) * NS_PER_MS);
		assert_int_equal(scene.summary.pauses, 2 * over);
	}
}

static void a_stall_is_250_ms_and_for_a_modeset_5_s(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		struct event modeset;

		start();
		scene_late(200, over ? 125 : 124.5, 0);
		modeset = scene_frame(6 * NS_PER_S);
		modeset.present.changes |= PRESENTSTAT_CHANGE_MODESET;
		modeset.present.submit_ns = scene.now_ns - (over ? 5001 : 4999) * NS_PER_MS;
		scene_add(modeset);
		judge();
		assert_int_equal(scene.summary.stalls, 2 * over);
	}
}

/* Returns the hitches. */
static double judge_one(double usual_ms, int count, double ms)
{
	start();
	frames((int)(20000 / usual_ms), usual_ms);
	frames(count, ms);
	frames(100, usual_ms);
	judge();
	return scene.summary.hitches;
}

static void a_hitch_is_55_percent_and_4_ms_over_the_median_of_31(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		assert_int_equal(judge_one(10, 1, over ? 15.6 : 15.4), over);
		assert_int_equal(judge_one(4, 1, over ? 8 : 7.9), over);
		assert_int_equal(judge_one(10, 15 + over, 20), over ? 0 : 15);
	}
}

static void out_of_step_is_a_fifth_off(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		judge_one(20, 1, over ? 24.3 : 24);
		assert_int_equal(scene.summary.out_of_step, over);
		start();
		for (int i = 0; i < 200; i++)
			frames(1, 20 + (i % 2 ? 1 : -1) * (over ? 3.1 : 2.9));
		assert_int_equal(judge(), over ? HEALTH_UNEVEN : HEALTH_SMOOTH);
	}
}

static void one_hitch_is_plain_if_it_loses_45_ms_or_takes_77(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		judge_one(10, 1, over ? 55 : 54.5);
		assert_int_equal(scene.summary.health, over ? HEALTH_UNEVEN : HEALTH_SMOOTH);
		judge_one(40, 1, over ? 77 : 76.5);
		assert_int_equal(scene.summary.health, over ? HEALTH_UNEVEN : HEALTH_SMOOTH);
	}
}

static void judder_is_16_cycles_of_up_to_12_frames(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start_at(10, 0);
		scene_play(100, "1");
		scene_play(16 + over, "2111");
		judge();
		assert_int_equal(scene.summary.judder_s > 0, over);
		start_at(10, 0);
		scene_play(40, over ? "1111111111112" : "111111111112");
		judge();
		assert_int_equal(scene.summary.judder_s > 0, !over);
	}
}

static double judge_pause(double before_s, double lost_ms, double after_s)
{
	start_at(2, PRESENTSTAT_PRESENT_VRR);
	move(before_s + 0.01);
	frames(1, 10 + lost_ms);
	move(after_s);
	scene_judge(0);
	return scene.summary.hitches;
}

static void a_freeze_is_up_to_2_s_with_four_times_the_motion_on_each_side(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		assert_int_equal(judge_pause(20, over ? 2051 : 2050, 20), !over);
		assert_int_equal(judge_pause(over ? 2 : 1.97, 500, 20), over);
		assert_int_equal(judge_pause(20, 500, over ? 2 : 1.97), over);
	}
}

/* The frame is committed at once, and shown only after @ms. */
static void keep_waiting(double ms)
{
	struct event frame = scene_frame(llround(ms * NS_PER_MS));

	frame = scene_in_window(&frame);
	frame.present.submit_ns = scene.now_ns - llround((ms - 1) * NS_PER_MS);
	scene_add(frame);
}

static double judge_waits(int count, double ms, double more_ms, double between_s)
{
	scene_open(NULL, NULL, (struct scope){}, 10 * NS_PER_MS);
	scene.of_window = true;
	move(1);
	for (int i = 0; i < count; i++) {
		keep_waiting(ms + i * more_ms);
		move(i + 1 < count ? between_s : 1);
	}
	judge();
	return scene.summary.hitches;
}

static void a_compositor_keeps_a_window_waiting_three_times_in_a_minute(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		assert_int_equal(judge_waits(2 + over, 1000, 400, 1), 3 * over);
		assert_int_equal(judge_waits(3, 5000, over ? 300 : 200, 1), 3 * !over);
		assert_int_equal(judge_waits(3, 5000, 0, over ? 25.1 : 24.9), 3 * !over);
	}
}

static void hiding_is_half_a_second_of_answers(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		struct event held = scene_event(EVENT_WINDOW_STATE);

		scene_open(NULL, NULL, (struct scope){}, 10 * NS_PER_MS);
		scene.of_window = true;
		move(1);
		held.state = (struct window_state){ WINDOW_HELD_BACK, scene.now_ns };
		for (int i = 1; i <= 3; i++) {
			held.time_ns = scene.now_ns + 100 * NS_PER_MS * i;
			scene_add(held);
		}
		keep_waiting(over ? 500 : 490);
		move(1);
		assert_int_equal(judge(), over ? HEALTH_SMOOTH : HEALTH_UNEVEN);
	}
}

/* Tiny hitches, with so many seconds before each. The list ends with 0. */
static enum health judge_ticks(const double *gaps_s)
{
	start();
	for (; *gaps_s; gaps_s++) {
		move(*gaps_s);
		frames(1, 16);
	}
	move(2);
	return judge();
}

static void clockwork_is_five_hitches_and_most_of_their_spacings_alike(UNUSED void **state)
{
	assert_int_equal(judge_ticks((double[]){ 2, 2, 2, 2, 0 }), HEALTH_SMOOTH);
	assert_int_equal(judge_ticks((double[]){ 2, 2, 2, 2, 2.19, 0 }), HEALTH_UNEVEN);
	assert_says("periodic, one every 2.1 s");
	assert_int_equal(judge_ticks((double[]){ 2, 2, 2, 2, 2.22, 0 }), HEALTH_SMOOTH);
	assert_int_equal(judge_ticks((double[]){ 2, 2, 1, 2, 2, 3, 2, 4, 2, 5, 0 }), HEALTH_SMOOTH);
	assert_int_equal(judge_ticks((double[]){ 2, 2, 1, 2, 2, 3, 2, 4, 2, 2, 5, 0 }),
			 HEALTH_UNEVEN);
}

static void repeats_under_4_ms_are_at_worst_uneven(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start_at(over ? 4 : 3.9, 0);
		scene_play(100, "111111111111111111111111111112");
		assert_int_equal(judge(), over ? HEALTH_STUTTERING : HEALTH_UNEVEN);
	}
}

static void a_rate_that_drifts_is_a_slowdown_only_past_30_ms(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start();
		move(20);
		for (int i = 0; i <= 200; i++)
			frames(i < 200 ? 1 : 100, 10 + (over ? 22 : 19) * i / 200.0);
		assert_int_equal(judge(), over ? HEALTH_UNEVEN : HEALTH_SMOOTH);
	}
}

static void dips_of_under_3_s_weigh_as_their_first_15_frames(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start();
		for (int i = 0; i < 2; i++) {
			move(5);
			frames(over ? 152 : 148, 20);
		}
		move(5);
		assert_int_equal(judge(), over ? HEALTH_UNEVEN : HEALTH_STUTTERING);
	}
}

static void stuttering_is_10_ms_a_second_in_3_s_of_motion_or_for_a_minute(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start();
		hitches(10, over ? 20.5 : 19.5, 20);
		assert_int_equal(judge(), over ? HEALTH_STUTTERING : HEALTH_UNEVEN);
		start();
		hitches(4, 50, over ? 3.05 : 2.95);
		assert_int_equal(judge(), over ? HEALTH_STUTTERING : HEALTH_UNEVEN);
		start();
		move(100);
		hitches(20, over ? 30.1 : 29.9, 30);
		assert_int_equal(judge(), over ? HEALTH_STUTTERING : HEALTH_UNEVEN);
	}
}

static void uneven_is_5_ms_a_second_or_a_spell_of_100_ms(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start();
		hitches(2, over ? 25.5 : 24.5, 10);
		assert_int_equal(judge(), over ? HEALTH_UNEVEN : HEALTH_SMOOTH);
		start();
		move(60);
		hitches(4, over ? 25 : 24.5, 8);
		assert_int_equal(judge(), over ? HEALTH_UNEVEN : HEALTH_SMOOTH);
	}
}

static void a_tenth_may_be_missing(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start_at(10, 0);
		scene_lose(over ? 101 : 99);
		scene_play(900, "1");
		assert_int_equal(scene_judge(0), over ? HEALTH_UNKNOWN : HEALTH_SMOOTH);
	}
}

static void lag_is_over_three_refreshes(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		start_at(10, 0);
		for (int i = 0; i < 200; i++)
			scene_late(1, over ? 3.02 : 2.98, 0);
		scene_judge(0);
		assert_int_equal(!!strstr(scene.verdict.text, "latency was 30 ms"), over);
	}
}

static double driver_misses(int gap, double submit_before)
{
	start_at(10, 0);
	scene.analysis.subjects[0]->display.blank_ns = UNKNOWN;
	scene_play(100, "1");
	scene_late(gap, submit_before, 0);
	scene_play(100, "1");
	scene_judge(0);
	return scene.summary.missed[LINK_DRIVER];
}

static void a_driver_has_its_margin_and_time_to_wake(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		assert_int_equal(driver_misses(2, over ? 1.147 : 1.145), over);
		assert_int_equal(driver_misses(10 + over, 4.5), over ? 1 : 4);
	}
}

static void a_grabber_may_take_three_periods(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		scene_open(NULL, NULL, (struct scope){}, 10 * NS_PER_MS);
		scene_epoch(PRESENTSTAT_CLOCK_CONSUMER, true);
		scene_play(10, "1");
		scene_late(4, over ? 3.01 : 2.99, 0);
		scene_judge(0);
		assert_int_equal(scene.summary.held, over);
	}
}

static bool is_worse_than_kept(void)
{
	judge();
	return contest_of(scene_keep(1)).b_is_worse;
}

static void keep_flawless(double seconds)
{
	start();
	move(seconds);
	judge();
	scene_keep(0);
}

static void a_difference_is_5_percent_in_pace_or_1_ms_a_second(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		keep_flawless(600);
		start();
		frames(1000, over ? 10.51 : 10.49);
		assert_int_equal(is_worse_than_kept(), over);
		start();
		hitches(60, over ? 10.2 : 9.8, 600);
		assert_int_equal(is_worse_than_kept(), over);
	}
}

static void paces_differ_only_by_half_as_much_again_as_they_wander(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		keep_flawless(20);
		start();
		frames(2000, (over ? 11.6 : 11.4) * 0.9);
		frames(2000, (over ? 11.6 : 11.4) * 1.1);
		assert_int_equal(is_worse_than_kept(), over);
	}
}

static void a_freeze_is_noise_up_to_four_times_the_others_longest(UNUSED void **state)
{
	const struct summary *sides;

	for (int over = 0; over < 2; over++) {
		for (int side = 0; side < 2; side++) {
			start();
			move(50.5);
			frames(1, 10 + (!side ? 100 : over ? 1200 : 1050));
			move(50);
			judge();
			sides = scene_keep(side);
		}
		assert_int_equal(contest_of(sides).b_is_worse, over);
	}
}

static void a_difference_must_be_clear_of_the_noise(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		keep_flawless(200);
		start();
		hitches(5 + 2 * over, 90, 200);
		assert_int_equal(is_worse_than_kept(), over);

		/* Two long hitches in each make the time lost too noisy to go by. */
		start();
		hitches(2, 230, 100);
		judge();
		scene_keep(0);
		start();
		hitches(2, 230, 50);
		hitches(over ? 10 : 8, 20, 50);
		assert_int_equal(is_worse_than_kept(), over);
	}
}

static void a_paced_thread_is_in_70_percent_of_frames_and_rests_7_percent(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		sample_late(115);
		add_from(runs(paced_thread("render", 1), 90)->slices, MOMENT_DUE, over - 31);
		assert_named_if(over, "render: busy");
		sample_late(115);
		runs(paced_thread("render", over ? 9.35 : 9.25), 90);
		assert_named_if(!over, "render: busy");
	}
}

static void busy_is_70_percent_of_the_time_and_a_quarter_more_than_usual(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		runs(sample_late(115), 69.5 + over);
		assert_named_if(over, "game (main thread): busy");
		runs(sample_late(27), over ? 10.1 : 9.9)->ran_ns[MOMENT_AFTER] += MS(30);
		assert_named_if(over, "game (main thread): busy");
	}
}

static void starved_is_60_percent_and_paging_10_faults_a_millisecond(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		waits(sample_late(115), 59.5 + over);
		assert_named_if(over, "waited for a CPU");
		runs(sample_late(115), 100)->major_faults = 999 + over;
		assert_named_if(over, "game (main thread): paging");
	}
}

static void a_helper_comes_up_twice_and_in_a_quarter_of_the_unexplained(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		game_start(100);
		game_hitches(1 + over, "shader");
		scene_judge(0);
		assert_int_equal(hitches_of("shader: busy"), 2 * over);
		game_start(100);
		game_hitches(4, "shader");
		game_hitches(12 + over, NULL);
		scene_judge(0);
		assert_int_equal(hitches_of("shader: busy"), 4 * !over);
	}
}

static void a_rest_after_1100_ms_of_motion_is_starvation(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		game_start(80);
		game_rest(110, 109 + over);
		game_rest(110, 80);
		assert_int_equal(scene_judge(0), over ? HEALTH_UNEVEN : HEALTH_SMOOTH);
	}
}

static void animations_that_lose_a_tenth_are_sustained(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		game_start(40);
		for (int i = 0; i < 20; i++) {
			game_rest(400, over ? 40 : 54);
			game_hitches(1, NULL);
		}
		assert_int_equal(scene_judge(0), over ? HEALTH_STUTTERING : HEALTH_UNEVEN);
	}
}

static void a_rest_excuses_30_frames_before_it_and_90_after(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		game_start(50);
		scene_play(1, "5");
		game_move(29 + over);
		game_rest(110, 50);
		scene_judge(0);
		assert_int_equal(scene.summary.hitches, over);
		game_start(50);
		game_rest(110, 89 + over);
		scene_play(1, "5");
		game_move(50);
		scene_judge(0);
		assert_int_equal(scene.summary.hitches, over);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(start_up_is_two_frame_times),
		cmocka_unit_test(motion_is_twelve_frames_and_smooth_is_a_second_of_it),
		cmocka_unit_test(slow_motion_is_two_steady_seconds_at_8_to_19_fps),
		cmocka_unit_test(a_pause_is_250_ms_and_at_the_end_a_second),
		cmocka_unit_test(a_stall_is_250_ms_and_for_a_modeset_5_s),
		cmocka_unit_test(a_hitch_is_55_percent_and_4_ms_over_the_median_of_31),
		cmocka_unit_test(out_of_step_is_a_fifth_off),
		cmocka_unit_test(one_hitch_is_plain_if_it_loses_45_ms_or_takes_77),
		cmocka_unit_test(judder_is_16_cycles_of_up_to_12_frames),
		cmocka_unit_test(a_freeze_is_up_to_2_s_with_four_times_the_motion_on_each_side),
		cmocka_unit_test(a_compositor_keeps_a_window_waiting_three_times_in_a_minute),
		cmocka_unit_test(hiding_is_half_a_second_of_answers),
		cmocka_unit_test(clockwork_is_five_hitches_and_most_of_their_spacings_alike),
		cmocka_unit_test(repeats_under_4_ms_are_at_worst_uneven),
		cmocka_unit_test(a_rate_that_drifts_is_a_slowdown_only_past_30_ms),
		cmocka_unit_test(dips_of_under_3_s_weigh_as_their_first_15_frames),
		cmocka_unit_test(stuttering_is_10_ms_a_second_in_3_s_of_motion_or_for_a_minute),
		cmocka_unit_test(uneven_is_5_ms_a_second_or_a_spell_of_100_ms),
		cmocka_unit_test(a_tenth_may_be_missing),
		cmocka_unit_test(lag_is_over_three_refreshes),
		cmocka_unit_test(a_driver_has_its_margin_and_time_to_wake),
		cmocka_unit_test(a_grabber_may_take_three_periods),
		cmocka_unit_test(a_difference_is_5_percent_in_pace_or_1_ms_a_second),
		cmocka_unit_test(paces_differ_only_by_half_as_much_again_as_they_wander),
		cmocka_unit_test(a_freeze_is_noise_up_to_four_times_the_others_longest),
		cmocka_unit_test(a_difference_must_be_clear_of_the_noise),
		cmocka_unit_test(a_paced_thread_is_in_70_percent_of_frames_and_rests_7_percent),
		cmocka_unit_test(busy_is_70_percent_of_the_time_and_a_quarter_more_than_usual),
		cmocka_unit_test(starved_is_60_percent_and_paging_10_faults_a_millisecond),
		cmocka_unit_test(a_helper_comes_up_twice_and_in_a_quarter_of_the_unexplained),
		cmocka_unit_test(a_rest_after_1100_ms_of_motion_is_starvation),
		cmocka_unit_test(animations_that_lose_a_tenth_are_sustained),
		cmocka_unit_test(a_rest_excuses_30_frames_before_it_and_90_after),
	};

	return cmocka_run_group_tests(tests, NULL, scene_free);
}
