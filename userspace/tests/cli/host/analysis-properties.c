// SPDX-License-Identifier: MIT
/* What must hold of every verdict, on seeded displays from 24 to 500 Hz. */
#include <stdlib.h>
#include <sys/param.h>

#include "cli/util/duration.h"
#include "source.h"

#define ROUNDS 1500

static void a_steady_source_is_smooth(UNUSED void **state)
{
	for (int round = 0; round < 2 * ROUNDS; round++) {
		start(round, round >= ROUNDS);
		move(between(1.5, 6));
		check(scene_judge(llround(between(0, 0.9 * NS_PER_S))) == HEALTH_SMOOTH &&
			      !scene.summary.hitches &&
			      fabs(scene.summary.fps / source.fps - 1) < 0.02,
		      round);
	}
}

static void a_freeze_amid_motion_is_never_smooth_and_the_longest_is_named(UNUSED void **state)
{
	for (int round = 0; round < 2 * ROUNDS; round++) {
		int64_t longest_ns = 0;

		start(round, round >= ROUNDS);
		move(between(1, 8));
		for (int freezes = round % 4 ? 1 : 3; freezes; freezes--) {
			int64_t freeze_ns =
				show(100.0 * NS_PER_MS * (round % 5 ? pow(600, drand48()) : 1));

			longest_ns = MAX(longest_ns, freeze_ns);
			move(between(1, 8));
		}
		check(scene_judge(0) >= HEALTH_UNEVEN &&
			      strstr(scene.verdict.text, duration_format(longest_ns).text),
		      round);
	}
}

static void a_freeze_at_the_end_is_never_smooth_and_is_named(UNUSED void **state)
{
	for (int round = 0; round < 2 * ROUNDS; round++) {
		int64_t freeze_ns;
		bool last_frame_comes = round % 4 == 0;

		start(round, round >= ROUNDS);
		move(between(1, 4));
		freeze_ns = llround(1.05 * NS_PER_S * pow(60, drand48()));
		if (last_frame_comes)
			freeze_ns = show(freeze_ns);
		check(scene_judge(last_frame_comes ? 0 : freeze_ns) >= HEALTH_UNEVEN &&
			      strstr(scene.verdict.text, duration_format(freeze_ns).text),
		      round);
	}
}

static int compare_ns(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

static void percentiles_are_those_of_a_sorted_list(UNUSED void **state)
{
	srand48(1);
	for (size_t count = 1; count < 3000; count += 1 + count / 8) {
		struct samples samples = {};
		struct spread spread;
		double longest_ms = 0;

		for (size_t i = 0; i < count; i++)
			samples_add(&samples, lrand48() % (count % 2 ? 5 : 100000) * NS_PER_MS);
		spread = samples_spread(&samples);
		qsort(samples.values, count, sizeof(int64_t), compare_ns);
		assert_int_equal(spread.p50 * NS_PER_MS,
				 samples.values[(size_t)ceil(count / 2.0) - 1]);
		assert_int_equal(spread.p95 * NS_PER_MS,
				 samples.values[(size_t)ceil(count * 95 / 100.0) - 1]);
		assert_int_equal(spread.max * NS_PER_MS, samples.values[count - 1]);
		for (size_t i = 1; i <= count / 100; i++)
			longest_ms += (double)samples.values[count - i] / NS_PER_MS /
				      floor(count / 100.0);
		assert_true(count < 100 ? isnan(spread.longest_1) :
					  fabs(spread.longest_1 - longest_ms) < 1e-6);
		samples_free(&samples);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_steady_source_is_smooth),
		cmocka_unit_test(a_freeze_amid_motion_is_never_smooth_and_the_longest_is_named),
		cmocka_unit_test(a_freeze_at_the_end_is_never_smooth_and_is_named),
		cmocka_unit_test(percentiles_are_those_of_a_sorted_list),
	};

	return cmocka_run_group_tests(tests, NULL, scene_free);
}
