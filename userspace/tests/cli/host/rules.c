// SPDX-License-Identifier: MIT
/* Each rule that names a cause or finds a rest, and each guard, on one set of evidence. */
#include "sample.h"

#define MAIN "game (main thread): "
#define CPU "waited for a CPU"

/* It loses 105 ms, and is seen for 100. */
static struct thread_evidence *late(void)
{
	return sample_late(115);
}

static void wake_sampler_late(double ms)
{
	sample.head.overdue_ns -= MS(ms);
}

static void a_lock_has_no_name(UNUSED void **state)
{
	late();
	paced_thread("render", 1);
	sway_thread();
	assert_named("unknown");
}

static void a_sleep_is_known_by_its_function_and_state(UNUSED void **state)
{
	static const struct {
		char state;
		const char *wchan, *words;
	} cases[] = {
		{ 'S', "hrtimer_nanosleep", MAIN "slept" },
		{ 'D', "folio_wait_bit_common", MAIN "waited for the disk" },
		{ 'D', "jbd2_log_wait_commit", MAIN "waited for the disk" },
		{ 'S', "folio_wait_bit_common", "unknown" },
		{ 'D', "drm_modeset_lock", "unknown" },
		{ 'S', "dma_fence_default_wait", MAIN "waited for the GPU" },
		{ 'S', "drm_syncobj_array_wait_timeout", MAIN "waited for the GPU" },
		{ 'S', "pipe_read", "unknown" },
		{ 'S', "", "unknown" },
		{ 'T', "", "game: stopped" },
		{ 't', "", "game: stopped" },
		{ 'S', "get_signal", "game: stopped" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		seen(late(), cases[i].state, cases[i].wchan);
		assert_named(cases[i].words);
	}
}

/* The first four looks stand for 44 ms. */
static void a_state_must_fill_half_of_the_time_seen(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		seen_from(seen(sample_late(over ? 102 : 104), 'D', "io_schedule"), 4, 'S', "");
		assert_named_if(over, MAIN "waited for the disk");
		seen_from(seen(sample_late(over ? 102 : 104), 'T', ""), 4, 'S', "");
		assert_named_if(over, "game: stopped");
		seen_from(runs(sample_late(over ? 102 : 104), 80), 4, 'S', "");
		assert_named_if(over, MAIN "busy");
	}
}

static void a_look_between_two_reads_counts_only_if_the_thread_ran_that_long(UNUSED void **state)
{
	for (int ran = 0; ran < 2; ran++) {
		seen_from(seen(sample_late(104), 'D', "io_schedule"), 4, 'R', "");
		add_from(sample.main->ran_ns, MOMENT_CAME, MS(ran ? 46 : 1));
		assert_named_if(!ran, MAIN "waited for the disk");
	}
}

static void faults_tell_paging_from_reading_and_from_work(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		add_from(seen(late(), 'D', "io_schedule")->slices, MOMENT_CAME, 39);
		sample.main->major_faults = 9 + over;
		assert_named(over ? MAIN "paging" : MAIN "waited for the disk");
		runs(late(), 100)->major_faults = 99 + over;
		assert_named_if(!over, MAIN "busy");
	}
}

static void many_short_sleeps_and_a_limiters_sleep_are_not_named(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		seen_from(seen(late(), 'S', "do_nanosleep"), 3 + over, 'S', "do_nanosleep");
		assert_named_if(over, MAIN "slept");
		seen(sample_late(over ? 24 : 22), 'S', "do_nanosleep");
		assert_named_if(over, MAIN "slept");
		late();
		seen_from(seen(paced_thread("render", 1), 'S', "do_nanosleep"), 3 + over, 'S',
			  "do_nanosleep");
		assert_named_if(over, "render: slept");
	}
	late();
	seen(idle_thread("timer"), 'S', "do_nanosleep");
	assert_named("unknown");
}

static void a_helper_is_idle_before_and_after(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		late();
		add_from(runs(idle_thread("shader"), 90)->ran_ns, MOMENT_DUE,
			 MS(16.9 + over * 0.2));
		assert_named_if(!over, "shader: busy");
		late();
		add_from(runs(idle_thread("shader"), 90)->slices, MOMENT_DUE, 8 + over);
		assert_named_if(!over, "shader: busy");
		late();
		runs(idle_thread("shader"), 90)->ran_ns[MOMENT_AFTER] += MS(1.9 + over * 0.2);
		assert_named_if(!over, "shader: busy");
		late();
		runs(idle_thread("shader"), 90)->slices[MOMENT_AFTER] += 3 + over;
		assert_named_if(!over, "shader: busy");
	}
}

static void a_helper_may_go_on_into_the_next_delay(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		late();
		runs(idle_thread("shader"), 90)->ran_ns[MOMENT_AFTER] += MS(20);
		sample.head.frames[MOMENT_AFTER] -= over ? 3 : 2;
		assert_named_if(over, "shader: busy");
	}
}

static void a_helper_that_has_ended_is_judged_until_its_last_look(UNUSED void **state)
{
	for (int ended = 0; ended < 2; ended++) {
		late();
		runs(idle_thread("shader"), 60)->last_state[0] = ended ? 'X' : 'S';
		assert_named_if(ended, "shader: busy");
	}
}

static void a_paced_threads_work_must_keep_to_the_delay(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		late();
		runs(paced_thread("render", 1), 90)->ran_ns[MOMENT_AFTER] += MS(6.9 + over * 0.2);
		assert_named_if(!over, "render: busy");
		late();
		add_from(runs(paced_thread("render", 1), 90)->ran_ns, MOMENT_DUE,
			 MS(116 + 2 * over));
		assert_named_if(!over, "render: busy");
	}
}

static void a_thread_that_reads_on_is_a_bystander(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		struct thread_evidence *thread;

		late();
		seen(idle_thread("loader"), 'D', "io_schedule")->last_state[0] = over ? 'D' : 'S';
		assert_named_if(!over, "loader: waited for the disk");
		late();
		thread = seen(paced_thread("loader", 1), 'D', "io_schedule");
		add_from(thread->slices, MOMENT_CAME, over ? 18 : 20);
		assert_named_if(!over, "loader: waited for the disk");
	}
}

static void two_candidates_are_none_unless_they_are_a_pool(UNUSED void **state)
{
	for (int is_pool = 0; is_pool < 2; is_pool++) {
		late();
		runs(idle_thread("job-1"), 90);
		runs(idle_thread(is_pool ? "job-12" : "jobs"), 90);
		assert_named_if(is_pool, "job-*: busy");
	}
	late();
	runs(idle_thread("job-1"), 90);
	seen(idle_thread("job-2"), 'D', "io_schedule");
	assert_named("unknown");
	runs(late(), 90);
	runs(idle_thread("shader"), 90);
	assert_named("unknown");
}

static void a_thread_with_a_part_in_it_is_a_second_candidate(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		runs(late(), 90);
		runs(idle_thread("shader"), 24.5 + over);
		assert_named_if(!over, MAIN "busy");
	}
	runs(late(), 90);
	seen_from(idle_thread("loader"), 1, 'D', "down_read");
	assert_named("unknown");
}

static void a_blocked_main_thread_waits_for_no_paced_one(UNUSED void **state)
{
	seen(late(), 'D', "io_schedule");
	runs(paced_thread("render", 1), 90);
	assert_named(MAIN "waited for the disk");
	runs(late(), 90);
	runs(paced_thread("render", 1), 90);
	assert_named("unknown");
	runs(late(), 90);
	seen(paced_thread("render", 1), 'S', "do_nanosleep");
	assert_named(MAIN "busy");
}

static void a_main_thread_that_always_spins_may_wait_for_another(UNUSED void **state)
{
	for (int has_other = 0; has_other < 2; has_other++) {
		add_from(runs(late(), 100)->ran_ns, MOMENT_DUE, MS(790));
		if (has_other)
			paced_thread("render", 1);
		assert_named_if(!has_other, MAIN "busy");
	}
}

static void only_the_late_partys_threads_count(UNUSED void **state)
{
	late();
	runs(sway_thread(), 90);
	assert_named("unknown");
	assert_string_equal(named_of(false), "sway (main thread): busy");
	runs(late(), 90);
	sway_thread();
	assert_string_equal(named_of(false), "unknown");
}

static void doubtful_evidence_names_no_thread(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		runs(late(), 90);
		wake_sampler_late(26 + over);
		assert_named_if(!over, MAIN "busy");
		runs(late(), 90);
		sample.head.times_ns[MOMENT_BASE] = sample.head.from_ns + MS(10) + over;
		assert_named_if(!over, MAIN "busy");
		runs(sample_late(over ? 18 : 17.9), 2.9);
		assert_named_if(over, MAIN "busy");
	}
	runs(late(), 90);
	sample.head.lacks_threads = true;
	assert_named("unknown");
}

static void evidence_that_cannot_be_true_is_refused(UNUSED void **state)
{
	int64_t *const numbers[] = {
		&sample.head.times_ns[MOMENT_BASE],	&sample.head.looks_ns[1],
		&sample.head.frames[MOMENT_DUE],	&sample.threads->ran_ns[MOMENT_DUE],
		&sample.threads->waited_ns[MOMENT_DUE], &sample.threads->slices[MOMENT_CAME],
	};

	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		runs(late(), 90);
		*numbers[i] = EVENT_MAX_VALUE;
		assert_named("refused");
	}
	/* The word that its frame had come was lost, so healthy frames are counted in. */
	runs(late(), 90);
	sample.head.frames[MOMENT_CAME]++;
	assert_named("refused");
}

static void a_quota_must_be_half_of_the_loss_and_have_held_the_leader(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		late();
		add_from(sample.head.throttled_ns, MOMENT_CAME, MS(52 + over));
		assert_named_if(over, "CPU quota");
		runs(late(), over ? 76 : 75);
		add_from(sample.head.throttled_ns, MOMENT_CAME, MS(80));
		assert_named(over ? MAIN "busy" : "CPU quota");
		late();
		add_from(sample.head.throttled_ns, MOMENT_DUE, MS(80));
		wake_sampler_late(80 * over);
		assert_named_if(over, "CPU quota");
	}
}

static void a_starved_thread_did_little_work_of_its_own(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		runs(waits(late(), 62), 5.9 + over * 0.2);
		assert_named_if(!over, CPU);
		/* A sampler that was starved too goes by what is beyond the usual. */
		add_from(late()->waited_ns, MOMENT_DUE, MS(100));
		sample.main->waited_ns[MOMENT_AFTER] += MS(1 + over);
		wake_sampler_late(80);
		assert_named_if(!over, CPU);
	}
	waits(late(), 90)->name[0] = '\0';
	assert_named("unknown");
	waits(late(), 90);
	runs(idle_thread("shader"), 90);
	assert_named("unknown");
}

static void a_thread_with_a_clock_of_its_own_is_not_starved_of_frames(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		late();
		add_from(waits(paced_thread("audio", 0.1), 90)->slices, MOMENT_DUE, 200 + over);
		seen(&sample.threads[1], 'S', "");
		assert_named_if(!over, CPU);
	}
}

static void one_rival_must_have_filled_the_cpus(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		waits(late(), 100);
		sample.head.cpus = 4;
		rival("make", 239 + 2 * over, 0);
		assert_named(over ? CPU ", which make had" : CPU);
		waits(late(), 100);
		rival("make", 100, 0);
		rival("cc1", 59 + 2 * over, 0);
		assert_named(over ? CPU : CPU ", which make had");
		waits(late(), 100);
		rival("browser", 300, 12 + over);
		assert_named(over ? CPU : CPU ", which browser had");
		waits(late(), 100);
		rival("browser", 300, 0);
		sample.head.times_ns[MOMENT_AFTER] = sample.head.to_ns + MS(4.9 + 0.2 * over);
		assert_named(over ? CPU ", which browser had" : CPU);
	}
}

static void slow_frames_need_work_that_would_cost_that_pace(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		sample_slow(30, 18.9 + 0.2 * over);
		assert_named_if(over, MAIN "busy");
		sample_slow(25, 19.9 + 0.2 * over);
		assert_named_if(over, MAIN "busy");
		sample_slow(30, 2);
		add_from(sample.head.throttled_ns, MOMENT_CAME, MS(75 + 2 * over));
		assert_named_if(over, "CPU quota");
		waits(sample_slow(30, 14), 8 * (6.9 + 0.2 * over));
		assert_named_if(over, CPU);
		seen_from(seen(sample_slow(30, 2), 'D', "io_schedule"), 5 + over, 'S', "");
		assert_named_if(over, MAIN "waited for the disk");
	}
	seen(sample_slow(30, 2), 'S', "dma_fence_wait");
	assert_named(MAIN "waited for the GPU");
	seen(sample_slow(30, 2), 'S', "do_nanosleep");
	assert_named(MAIN "slept");
	sample.head.looks_ns[3] = 0;
	assert_named("unknown");
	sample_slow(30, 2);
	paced_thread("render", 25);
	assert_named("render: busy");
	paced_thread("physics", 25);
	assert_named("unknown");
	sample_slow(30, 2);
	paced_thread("spinner", 30);
	assert_named("unknown");
}

static enum idleness idleness(void)
{
	struct inquiry inquiry;

	assert_true(sample_inquire(&inquiry));
	return rules_find_rest(&inquiry, MS(10));
}

#define assert_rests_if(condition) \
	assert_int_equal(idleness(), (condition) ? IDLENESS_AT_EASE : IDLENESS_HELD)

static void a_rest_is_spent_in_the_event_loop(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		seen_from(polls(late()), 3 + over, 'S', "futex_wait");
		assert_rests_if(over);
		polls(late())->slices[MOMENT_CAME] -= over;
		assert_rests_if(!over);
		polls(late());
		paced_thread("render", 2.9 + 0.2 * over);
		assert_int_equal(idleness(), over ? IDLENESS_IDLE : IDLENESS_AT_EASE);
		sample_late(18.9 + 0.2 * over);
		assert_int_equal(idleness(), over ? IDLENESS_HELD : IDLENESS_UNKNOWN);
		add_from(polls(late())->waited_ns, MOMENT_DUE, MS(51 + over));
		wake_sampler_late(80);
		assert_rests_if(!over);
	}
	polls(late());
	sample.head.lacks_threads = true;
	assert_int_equal(idleness(), IDLENESS_UNKNOWN);
	polls(late());
	strcpy(sample.head.exe, "wine64-preloader");
	assert_rests_if(false);
}

static void nothing_is_at_work_in_a_rest(UNUSED void **state)
{
	for (int over = 0; over < 2; over++) {
		polls(late());
		runs(idle_thread("decoder"), 24.5 + over);
		runs(idle_thread("scaler"), 24.5 + over);
		assert_rests_if(!over);
		polls(late());
		waits(idle_thread("decoder"), 49.5 + over);
		assert_rests_if(!over);
		polls(late());
		runs(sway_thread(), 69.5 + over);
		assert_rests_if(!over);
		/* A compositor that is always busy has other windows to draw. */
		polls(late());
		add_from(runs(sway_thread(), 80)->ran_ns, MOMENT_DUE, MS(over ? 310 : 290));
		assert_rests_if(over);
	}
	polls(late());
	seen(idle_thread("loader"), 'D', "io_schedule");
	assert_rests_if(false);
	polls(late());
	seen(sway_thread(), 'T', "");
	assert_rests_if(false);
	polls(late());
	seen(paced_thread("render", 1), 'S', "do_nanosleep");
	assert_rests_if(false);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_lock_has_no_name),
		cmocka_unit_test(a_sleep_is_known_by_its_function_and_state),
		cmocka_unit_test(a_state_must_fill_half_of_the_time_seen),
		cmocka_unit_test(a_look_between_two_reads_counts_only_if_the_thread_ran_that_long),
		cmocka_unit_test(faults_tell_paging_from_reading_and_from_work),
		cmocka_unit_test(many_short_sleeps_and_a_limiters_sleep_are_not_named),
		cmocka_unit_test(a_helper_is_idle_before_and_after),
		cmocka_unit_test(a_helper_may_go_on_into_the_next_delay),
		cmocka_unit_test(a_helper_that_has_ended_is_judged_until_its_last_look),
		cmocka_unit_test(a_paced_threads_work_must_keep_to_the_delay),
		cmocka_unit_test(a_thread_that_reads_on_is_a_bystander),
		cmocka_unit_test(two_candidates_are_none_unless_they_are_a_pool),
		cmocka_unit_test(a_thread_with_a_part_in_it_is_a_second_candidate),
		cmocka_unit_test(a_blocked_main_thread_waits_for_no_paced_one),
		cmocka_unit_test(a_main_thread_that_always_spins_may_wait_for_another),
		cmocka_unit_test(only_the_late_partys_threads_count),
		cmocka_unit_test(doubtful_evidence_names_no_thread),
		cmocka_unit_test(evidence_that_cannot_be_true_is_refused),
		cmocka_unit_test(a_quota_must_be_half_of_the_loss_and_have_held_the_leader),
		cmocka_unit_test(a_starved_thread_did_little_work_of_its_own),
		cmocka_unit_test(a_thread_with_a_clock_of_its_own_is_not_starved_of_frames),
		cmocka_unit_test(one_rival_must_have_filled_the_cpus),
		cmocka_unit_test(slow_frames_need_work_that_would_cost_that_pace),
		cmocka_unit_test(a_rest_is_spent_in_the_event_loop),
		cmocka_unit_test(nothing_is_at_work_in_a_rest),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
