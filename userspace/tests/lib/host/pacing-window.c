// SPDX-License-Identifier: MIT
/* What a window learns of its compositor and its display, on models of them. */
#include <sys/param.h>

#include "pacing.h"
#include "pacing/variable.h"
#include "sim/random.h"

#define PERIOD AT_60(1)
#define PAINT (500 * US)

struct compositor {
	/* How long before a refresh it takes frames, and submits; 0 without the module. */
	int64_t latch_ns, submit_ns;
};

/* Returns how many of that many frames miss. Each is committed at the cutoff. */
static unsigned int feed(struct ps_latch *latch, struct compositor compositor, double miss_rate,
			 unsigned int frames)
{
	unsigned int misses = 0;

	while (frames--) {
		int64_t slack_ns = latch->cutoff_ns, display_ns = 10 * SECOND;
		bool late = slack_ns < compositor.latch_ns;
		int64_t commit_ns = display_ns - slack_ns - late * PERIOD;
		const struct ps_passage passage = { .present_ns = commit_ns,
						    .committed_ns = commit_ns,
						    .submit_ns = display_ns - compositor.submit_ns,
						    .programmed_ns =
							    display_ns - compositor.submit_ns,
						    .completed_ns = display_ns,
						    .display_ns = display_ns,
						    .paint_ns = PAINT };

		if (compositor.submit_ns)
			ps_latch_observe(latch, &passage, PERIOD);
		ps_latch_add(latch, late * PERIOD, slack_ns, PERIOD, miss_rate);
		misses += late;
	}
	return misses;
}

static void the_records_show_the_latch_for_a_miss_at_most(void **state)
{
	uint64_t random = 1;

	(void)state;
	for (int run = 0; run < 50; run++) {
		struct ps_latch latch;

		ps_latch_init(&latch, PERIOD, 0);
		for (int move = 0; move < 9; move++) {
			int64_t latch_ns = sim_between(&random, 4 * MS, PERIOD);
			unsigned int most = latch_ns + MS > latch.cutoff_ns;

			assert_in_range(feed(&latch,
					     (struct compositor){ latch_ns, latch_ns - PAINT },
					     PRESENTSTAT_DEFAULT_MISS_RATE, 100),
					0, most);
			assert_in_range(latch.cutoff_ns, latch_ns, latch_ns + 2 * MS);
		}
	}
}

/* With no module, or as KWin does, with a submit that says nothing. */
static void else_probes_find_it_within_the_miss_rate(void **state)
{
	uint64_t random = 1;

	(void)state;
	for (int i = 0; i < 200; i++) {
		struct compositor compositor = { sim_between(&random, 2 * MS, AT_60(2)),
						 i % 2 * MS };
		double rate = i % 4 < 2 ? 0.01 : 0.001;
		struct ps_latch latch;

		ps_latch_init(&latch, PERIOD, 0);
		assert_in_range(feed(&latch, compositor, rate, 30), 0, 4);
		assert_int_equal(feed(&latch, compositor, rate, (unsigned int)(0.7 / rate)), 0);
		assert_in_range(feed(&latch, compositor, rate, (unsigned int)(20 / rate)), 1, 5);
		assert_in_range(latch.cutoff_ns, compositor.latch_ns - MS / 2,
				compositor.latch_ns + 2 * MS);
	}
}

static void frames_that_take_no_time_are_not_skipped_for_a_late_wake_up(void **state)
{
	struct ps_latch latch;

	(void)state;
	sim_init(&sim, &sim_monitor, 2, 1);
	ps_latch_init(&latch, PERIOD, 0);
	pacer->latch = &latch;
	assert_int_equal(ps_pacer_set_interval(pacer, 16667, 1, 0), PRESENTSTAT_PENDING);
	assert_ok(ps_pacer_schedule_auto(pacer, PRESENTSTAT_DEFAULT_MISS_RATE, 2));
	for (int i = 0; i < 600; i++) {
		sim_wait_idle(&sim);
		if (i % 100 == 99)
			sim.now_ns = ps_pacer_origin_time(pacer, sim.now_ns) + MS;
		assert_bits_clear(render(0).flags, PRESENTSTAT_TOKEN_AFTER_GAP);
	}
}

/* Returns for how many of 600 frames refresh seemed variable. */
static int count_variable(struct ps_variable *variable, bool follows, int64_t frame_ns,
			  int64_t jitter_ns, uint64_t *random)
{
	int64_t start_ns = (variable->display_ns / PERIOD + 1) * PERIOD;
	int count = 0;

	for (int64_t i = 0; i < 600; i++) {
		int64_t commit_ns = start_ns + i * frame_ns + sim_between(random, 0, 50 * US);
		int64_t display_ns = follows ? commit_ns + MS :
					       ((commit_ns + MS) / PERIOD + 1) * PERIOD +
						       sim_between(random, 0, jitter_ns);

		count += ps_variable_add(variable, commit_ns, display_ns, PERIOD);
	}
	return count;
}

static void variable_refresh_shows_in_the_times_and_so_does_its_end(void **state)
{
	uint64_t random = 1;

	(void)state;
	for (int64_t frame_ns = 18 * MS; frame_ns < 32 * MS; frame_ns += MS / 3) {
		struct ps_variable variable = { 0 };

		assert_int_equal(count_variable(&variable, false, frame_ns, 20 * US, &random), 0);
		assert_in_range(count_variable(&variable, true, frame_ns, 0, &random), 595, 600);
		assert_in_range(count_variable(&variable, false, frame_ns, 20 * US, &random), 0,
				10);
	}
}

static void late_timestamps_do_not_pass_for_it(void **state)
{
	uint64_t random = 1;

	(void)state;
	for (int64_t frame_ns = 18 * MS; frame_ns < 32 * MS; frame_ns += MS / 3)
		assert_in_range(count_variable(&(struct ps_variable){ 0 }, false, frame_ns, 2 * MS,
					       &random),
				0, 6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_records_show_the_latch_for_a_miss_at_most),
		cmocka_unit_test(else_probes_find_it_within_the_miss_rate),
		cmocka_unit_test(frames_that_take_no_time_are_not_skipped_for_a_late_wake_up),
		cmocka_unit_test(variable_refresh_shows_in_the_times_and_so_does_its_end),
		cmocka_unit_test(late_timestamps_do_not_pass_for_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
