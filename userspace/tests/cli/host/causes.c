// SPDX-License-Identifier: MIT
/* From evidence and probes to what a report says: causes, their sums, and rests. */
#include "cli/analysis/better.h"
#include "sample.h"
#include "sim/random.h"

#define BUSY_MAIN "game (main thread): busy"

static void a_main_thread_is_named_at_once(UNUSED void **state)
{
	game_start(200);
	runs(sample_late(110), 95);
	game_stumble(200);
	scene_judge(0);
	assert_says("the main thread of game was busy for at least 95 ms. What was seen: ");
	assert_says("That cause explains the hitch. Profile that thread");
}

static void the_costliest_cause_leads_and_the_next_follows(UNUSED void **state)
{
	game_start(200);
	game_hitches(2, "job-1");
	game_hitches(1, "job-2");
	seen(sample_late(60), 'D', "io_schedule");
	game_stumble(200);
	scene_judge(0);
	assert_says("Stuttering: a thread job-* of game was busy for up to 95 ms");
	assert_says(
		"explains 3 of the 4 hitches. In 1 of the 4 hitches, the main thread of game waited for the disk.");
}

static void evidence_must_be_whole_and_of_that_program_and_time(UNUSED void **state)
{
	for (int flaw = 0; flaw < 5; flaw++) {
		struct event stray = scene_event(EVENT_EVIDENCE_THREAD);

		game_start(200);
		runs(sample_late(110), 95);
		stray.time_ns = sample.head.from_ns;
		if (flaw == 1)
			sample.head.pid = sample.main->pid = sample.main->tid = 7;
		if (flaw == 2)
			scene_add(stray);
		sample_give(scene.sink, scene.data);
		game_move(flaw == 3 ? 20 : 0);
		scene_add(scene_frame(MS(flaw == 4 ? 230 : flaw ? 110 : 220)));
		game_move(200);
		scene_judge(0);
		assert_int_equal(hitches_of(BUSY_MAIN), !flaw);
	}
}

static void a_paced_thread_must_explain_half_of_the_rest(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		game_start(200);
		for (int i = 0; i < 3; i++) {
			sample_late(110);
			runs(paced_thread("render", 1), 95);
			game_stumble(40);
		}
		game_hitches(3 + over, NULL);
		scene_judge(0);
		assert_int_equal(hitches_of("render: busy"), 3 * !over);
	}
}

static void a_rival_must_recur_but_the_wait_need_not(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		game_start(200);
		for (int i = 0; i <= over; i++) {
			waits(sample_late(110), 90);
			rival("make", 90, 0);
			game_stumble(40);
		}
		scene_judge(0);
		assert_says("game waited for a CPU for at least 90 ms");
		assert_int_equal(!!strstr(scene.verdict.text, "while make had the CPUs"), over);
	}
}

static void a_wait_for_a_cpu_beside_some_throttling_may_be_either(UNUSED void **state)
{
	for (int throttled = 0; throttled < 2; throttled++) {
		game_start(200);
		waits(sample_late(110), 90);
		add_from(sample.head.throttled_ns, MOMENT_CAME, MS(10 * throttled));
		game_stumble(40);
		scene_judge(0);
		assert_int_equal(hitches_of("unknown"), throttled);
	}
}

static void one_set_of_evidence_does_not_recur(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		struct cause_row row = { .finding = { .who = "render",
						      .evidence_ns = 1,
						      .cause = CAUSE_BUSY,
						      .doubt = DOUBT_PACED },
					 .link = LINK_APP,
					 .lost_ns = 1 };
		struct causes bin = {}, found = {}, said = {};

		causes_add(&bin, &row);
		causes_add(&bin, &row);
		causes_merge(&found, &bin, 1);
		causes_merge(&found, &bin, 1);
		row.link = LINK_COUNT;
		row.finding.evidence_ns += over;
		causes_add(&found, &row);
		causes_settle(&found, &said);
		assert_int_equal(said.at->finding.cause, over ? CAUSE_BUSY : CAUSE_UNKNOWN);
		causes_free(&bin);
		causes_free(&found);
		causes_free(&said);
	}
}

static void a_pause_in_which_the_main_thread_works_is_a_freeze(UNUSED void **state)
{
	for (int works = 0; works < 2; works++) {
		game_start(100);
		if (works)
			runs(sample_late(3000), 2985);
		else
			seen(sample_late(3000), 'S', "do_nanosleep");
		game_stumble(100);
		scene_judge(0);
		assert_int_equal(scene.summary.hitches, works);
	}
}

static void a_loading_screen_is_not_the_worst_hitch(UNUSED void **state)
{
	game_start(200);
	sample_late(3000);
	runs(idle_thread("shader"), 2985);
	game_stumble(200);
	game_hitches(3, "shader");
	scene_judge(0);
	assert_says("was busy for up to 95 ms");
}

static void a_slowdown_is_named_from_evidence_of_slow_frames(UNUSED void **state)
{
	for (int is_alike = 0; is_alike < 2; is_alike++) {
		game_start(1000);
		sample_slow(is_alike ? 30 : 60, is_alike ? 25 : 55);
		sample_give(scene.sink, scene.data);
		scene_play(200, "3");
		game_move(300);
		scene_judge(0);
		assert_int_equal(!!strstr(scene.verdict.text, "game was busy in every frame"),
				 is_alike);
	}
}

static void slow_frames_say_nothing_of_a_hitch_after_the_full_rate_is_back(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		game_start(200);
		sample_slow(30, 25);
		sample_give(scene.sink, scene.data);
		scene_play(8, "3");
		game_move(11 + over);
		scene_play(1, "3");
		game_move(200);
		scene_judge(0);
		assert_int_equal(hitches_of(BUSY_MAIN), 9 - over);
	}
}

static void judder_from_one_frame_in_four_is_not_of_every_frame(UNUSED void **state)
{
	game_start(100);
	for (int i = 0; i < 100; i++) {
		runs(sample_late(20), 5);
		sample.head.times_ns[MOMENT_AFTER] -= MS(20);
		game_stumble(3);
	}
	scene_judge(0);
	assert_says("judder");
	assert_says("the main thread of game was busy");
	assert_lacks("every frame");
}

static void the_causes_add_up_to_the_hitches(UNUSED void **state)
{
	for (uint64_t round = 1; round <= 30; round++) {
		uint64_t seed = round;
		const struct causes *causes;
		double hitches = 0, lost_ns = 0;

		game_start(100);
		for (int i = 0; i < (round > 1 ? 20 : 1500); i++) {
			int ms = 10 * (int)sim_between(&seed, 3, i % 5 ? 12 : 60);
			char name[16];

			sample_late(ms);
			snprintf(name, sizeof(name), "%dx",
				 (int)sim_between(&seed, 0, 2 + i * (round == 1)));
			switch (sim_between(&seed, 0, 6)) {
			case 0:
				runs(sample.main, ms - 15);
				break;
			case 1:
				waits(sample.main, ms - 15);
				rival(name, ms, 0);
				break;
			case 2:
				polls(sample.main);
				break;
			case 3:
				break;
			default:
				runs(idle_thread(name), ms - 10);
			}
			game_stumble((int)sim_between(&seed, 20, 100));
		}
		scene_judge(0);
		causes = &scene.subject->motion.causes;
		for (size_t i = 0; i < causes->count; i++) {
			hitches += causes->at[i].hitches;
			lost_ns += causes->at[i].lost_ns;
			assert_true(!i || causes->at[i].lost_ns <= causes->at[i - 1].lost_ns);
		}
		assert_in_range(causes->count, 1, 150);
		assert_int_equal(hitches, scene.summary.hitches);
		assert_true(fabs(lost_ns - scene.summary.all_hitches.lost_ns) < NS_PER_MS);
	}
}

/* A display's frame takes 100 ms, and a probe of @ms ends 6 ms before it is shown. */
static bool names_probe(double ms, int64_t card, bool held_up, bool by_submitter)
{
	struct event probe = scene_event(EVENT_PROBE);

	scene_open(NULL, NULL, (struct scope){}, MS(10));
	scene_epoch(PRESENTSTAT_CLOCK_VBLANK, true);
	game_move(200);
	probe.subject.card = card;
	probe.time_ns = scene.now_ns + MS(94);
	probe.probe = (struct probe){
		probe.time_ns - MS(ms), "DP-1", { 7, "kworker" }, held_up, by_submitter
	};
	scene_add(probe);
	scene_add(scene_frame(MS(100)));
	game_move(20);
	scene_add(scene_frame(MS(50)));
	game_move(200);
	scene_judge(0);
	assert_int_equal(scene.summary.hitches, 2);
	assert_in_range(hitches_of("probe of DP-1"), 0, 1);
	return hitches_of("probe of DP-1");
}

static void a_probe_must_hold_a_commit_up_for_half_of_the_loss(UNUSED void **state)
{
	assert_true(names_probe(90, 0, true, false));
	assert_says("the kernel probed DP-1 for 90 ms, and held up game");
	assert_true(names_probe(90, 0, false, true));
	assert_false(names_probe(90, 0, false, false));
	assert_false(names_probe(90, 1, true, false));
	assert_true(names_probe(40, 0, true, false));
	assert_false(names_probe(39, 0, true, false));
}

static void animate(struct scope scope, int frames, const char *exe)
{
	game_open(scope);
	game_move(frames);
	for (int i = 0; i < 10; i++) {
		polls(sample_late(110));
		snprintf(sample.head.exe, sizeof(sample.head.exe), "%s", exe);
		game_stumble(frames);
	}
}

static void short_animations_are_smooth_and_a_long_stream_is_uneven(UNUSED void **state)
{
	animate((struct scope){}, 40, "qml");
	assert_int_equal(scene_judge(0), HEALTH_SMOOTH);
	assert_says("rested 10 times in its event loop, for 1.1 s in all");
	assert_says("If it was meant to move all the time, those were freezes: add --fps 100.");
	assert_int_equal(scene.summary.missed[LINK_APP], 0);
	animate((struct scope){}, 200, "mpv");
	assert_int_equal(scene_judge(0), HEALTH_UNEVEN);
	assert_says("nothing to draw 10 times");
	assert_lacks("itself");
}

static void a_target_and_wine_leave_no_rests(UNUSED void **state)
{
	animate((struct scope){ .target_fps = 100 }, 40, "qml");
	assert_int_equal(scene_judge(0), HEALTH_STUTTERING);
	assert_int_equal(scene.summary.rests, 0);
	animate((struct scope){}, 40, "wine-preloader");
	assert_int_equal(scene_judge(0), HEALTH_STUTTERING);
	assert_int_equal(scene.summary.rests, 0);
}

static void a_rest_excuses_only_neighbours_that_were_not_seen_held(UNUSED void **state)
{
	game_start(50);
	game_rest(110, 20);
	game_hitches(1, NULL);
	scene_play(1, "9");
	game_move(50);
	scene_judge(0);
	assert_int_equal(scene.summary.hitches, 1);
	assert_int_equal(scene.summary.rests, 2);
}

static void a_rest_excuses_no_unsampled_pause_after_quick_motion(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		game_start(80);
		game_rest(110, 24 + over);
		scene_add(scene_frame(MS(2000)));
		game_move(80);
		assert_int_equal(scene_judge(0), over ? HEALTH_UNEVEN : HEALTH_SMOOTH);
	}
}

static void a_rest_excuses_no_frames_that_are_slow_with_work(UNUSED void **state)
{
	for (int works = 0; works < 2; works++) {
		game_start(80);
		game_rest(110, 20);
		sample_slow(50, works ? 45 : 2);
		sample_give(scene.sink, scene.data);
		scene_play(8, "5");
		game_move(80);
		scene_judge(0);
		assert_int_equal(scene.summary.hitches, 8 * works);
	}
}

static void a_rest_hides_no_long_wait_for_the_compositor(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		struct event frame;

		game_start(80);
		polls(sample_late(1000));
		sample_give(scene.sink, scene.data);
		frame = scene_frame(MS(over ? 1150 : 1060));
		frame.present.submit_ns = sample.head.to_ns;
		scene_add(frame);
		game_move(80);
		assert_int_equal(scene_judge(0), over ? HEALTH_UNEVEN : HEALTH_SMOOTH);
	}
}

static void a_wait_for_a_late_callback_is_no_rest(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		struct event frame;

		game_start(80);
		polls(sample_late(30));
		sample_give(scene.sink, scene.data);
		frame = scene_frame(MS(30));
		frame.present.route.callback_ns = frame.present.submit_ns - MS(over ? 6 : 4);
		scene_add(frame);
		game_move(80);
		scene_judge(0);
		assert_int_equal(scene.summary.rests, over);
	}
}

static void a_pause_in_which_a_paced_thread_works_is_a_freeze(UNUSED void **state)
{
	for (int paced = 0; paced < 2; paced++) {
		game_start(80);
		sample_late(1000);
		runs(paced ? paced_thread("render", 1) : idle_thread("job"), 980);
		game_stumble(80);
		scene_judge(0);
		assert_int_equal(scene.summary.hitches, paced);
	}
}

static void a_rest_counts_only_within_the_time_asked_for(UNUSED void **state)
{
	const struct scope scopes[] = { { .from_ns = MS(8800) }, { .to_ns = MS(2800) } };

	for (size_t i = 0; i < COUNT_OF(scopes); i++) {
		game_open(scopes[i]);
		game_move(80);
		game_rest(10000, 80);
		scene_judge(0);
		assert_int_equal(lround(100 * scene.summary.rested_s), 200);
		assert_false(scene.summary.mostly_waiting);
	}
}

static void having_less_to_draw_is_not_worse_but_starving_is(UNUSED void **state)
{
	animate((struct scope){}, 40, "foot");
	scene_judge(0);
	scene_keep(0);
	game_start(0);
	for (int i = 0; i < 10; i++) {
		scene_play(40, "2");
		game_rest(110, 0);
	}
	assert_int_equal(scene_judge(0), HEALTH_SMOOTH);
	assert_int_equal(contest_of(scene_keep(1)).better, BETTER_NEITHER);
	animate((struct scope){}, 200, "mpv");
	scene_judge(0);
	assert_int_equal(contest_of(scene_keep(1)).better, BETTER_A);
}

/* Any number that a recording may hold, in any place, and names that mean something to printf. */
static void hostile_evidence_is_survived(UNUSED void **state)
{
	static const int64_t values[] = { 0, 1, 3, NS_PER_S, EVENT_MAX_VALUE - 1, EVENT_MAX_VALUE };
	struct evidence *head = &sample.head;
	int64_t *const arrays[] = { head->times_ns,	      head->frames,
				    head->throttled_ns,	      head->looks_ns,
				    sample.threads[0].ran_ns, sample.threads[0].waited_ns,
				    sample.threads[0].slices, sample.threads[1].ran_ns,
				    sample.threads[1].slices };
	int64_t *const numbers[] = { &head->usual_ns,
				     &head->overdue_ns,
				     &head->to_ns,
				     &head->from_ns,
				     &sample.threads[1].major_faults,
				     &sample.rivals[0].ran_ns };
	uint64_t seed = 1;

	for (int round = 0; round < 300; round++) {
		game_start(30);
		for (int i = 0; i < 6; i++) {
			int64_t value = values[sim_between(&seed, 0, COUNT_OF(values) - 1)];
			int64_t *array = arrays[sim_between(&seed, 0, COUNT_OF(arrays) - 1)];

			if (i % 3)
				polls(sample_late(110));
			else
				sample_slow(110, 100);
			if (round % 3 == 0)
				waits(sample.main, 90);
			runs(idle_thread(round % 2 ? "%n%s\033" : "7"), 95 * (round % 5 > 1));
			rival("%s", 90, 0);
			for (int at = (int)sim_between(&seed, 1, MOMENT_COUNT); at < MOMENT_COUNT;
			     at++)
				array[at] = value;
			if (i % 2)
				*numbers[sim_between(&seed, 0, COUNT_OF(numbers) - 1)] = value;
			sample_give(scene.sink, scene.data);
			scene_add(scene_frame(MS(110)));
			game_move(20);
		}
		scene_judge(0);
		assert_lacks("nan");
		assert_lacks("\033");
		assert_lacks("for -");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_main_thread_is_named_at_once),
		cmocka_unit_test(the_costliest_cause_leads_and_the_next_follows),
		cmocka_unit_test(evidence_must_be_whole_and_of_that_program_and_time),
		cmocka_unit_test(a_paced_thread_must_explain_half_of_the_rest),
		cmocka_unit_test(a_rival_must_recur_but_the_wait_need_not),
		cmocka_unit_test(a_wait_for_a_cpu_beside_some_throttling_may_be_either),
		cmocka_unit_test(one_set_of_evidence_does_not_recur),
		cmocka_unit_test(a_pause_in_which_the_main_thread_works_is_a_freeze),
		cmocka_unit_test(a_loading_screen_is_not_the_worst_hitch),
		cmocka_unit_test(a_slowdown_is_named_from_evidence_of_slow_frames),
		cmocka_unit_test(slow_frames_say_nothing_of_a_hitch_after_the_full_rate_is_back),
		cmocka_unit_test(judder_from_one_frame_in_four_is_not_of_every_frame),
		cmocka_unit_test(the_causes_add_up_to_the_hitches),
		cmocka_unit_test(a_probe_must_hold_a_commit_up_for_half_of_the_loss),
		cmocka_unit_test(short_animations_are_smooth_and_a_long_stream_is_uneven),
		cmocka_unit_test(a_target_and_wine_leave_no_rests),
		cmocka_unit_test(a_rest_excuses_only_neighbours_that_were_not_seen_held),
		cmocka_unit_test(a_rest_excuses_no_unsampled_pause_after_quick_motion),
		cmocka_unit_test(a_rest_excuses_no_frames_that_are_slow_with_work),
		cmocka_unit_test(a_rest_hides_no_long_wait_for_the_compositor),
		cmocka_unit_test(a_wait_for_a_late_callback_is_no_rest),
		cmocka_unit_test(a_pause_in_which_a_paced_thread_works_is_a_freeze),
		cmocka_unit_test(a_rest_counts_only_within_the_time_asked_for),
		cmocka_unit_test(having_less_to_draw_is_not_worse_but_starving_is),
		cmocka_unit_test(hostile_evidence_is_survived),
	};

	return cmocka_run_group_tests(tests, NULL, scene_free);
}
