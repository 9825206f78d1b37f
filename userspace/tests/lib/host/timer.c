// SPDX-License-Identifier: MIT
/* The pacer on a timer. A busy machine makes it skip intervals, but never leave its grid. */
#include <poll.h>
#include <presentstat.h>

#include "support/check.h"

#define FRAME_NS 4000000

static struct presentstat_pacer *pacer;

static int create(void **state)
{
	(void)state;
	return presentstat_pacer_create_timer(&pacer);
}

static int destroy(void **state)
{
	(void)state;
	presentstat_pacer_destroy(pacer);
	return 0;
}

static void origins_keep_their_grid_and_say_that_they_are_unsynced(void **state)
{
	struct presentstat_token token, last = { 0 };
	struct presentstat_pacing pacing;

	(void)state;
	assert_int_equal(presentstat_pacer_set_rate(pacer, 1e9 / FRAME_NS, 1), PRESENTSTAT_PENDING);
	assert_refused(presentstat_pacer_wait_origin(pacer, 0, &token), EINVAL);
	assert_ok(presentstat_pacer_schedule_auto(pacer, PRESENTSTAT_DEFAULT_MISS_RATE, 2));
	for (int i = 0; i < 50; i++) {
		int64_t gap_ns;

		assert_ok(presentstat_pacer_wait_origin(pacer, PRESENTSTAT_FOREVER, &token));
		assert_true(token.origin_ns <= presentstat_now_ns());
		assert_ok(presentstat_pacer_present(pacer, token.id, NULL, 0));
		assert_ok(presentstat_pacer_get_token(pacer, token.id, &token));
		gap_ns = i ? token.deadline_ns - last.deadline_ns : FRAME_NS;
		assert_int_equal(gap_ns % FRAME_NS, 0);
		assert_int_equal(token.flags,
				 PRESENTSTAT_TOKEN_SUBMITTED | PRESENTSTAT_TOKEN_UNSYNCED |
					 (gap_ns > FRAME_NS ? PRESENTSTAT_TOKEN_AFTER_GAP : 0));
		last = token;
	}
	assert_ok(presentstat_pacer_get_pacing(pacer, &pacing));
	assert_int_equal(pacing.grid, PRESENTSTAT_GRID_TIMER);
	assert_int_equal(pacing.interval_ns, FRAME_NS);
}

static void it_serves_an_event_loop_and_takes_a_change(void **state)
{
	struct pollfd ready = { presentstat_pacer_get_fd(pacer), POLLIN, 0 };
	struct presentstat_pacing pacing;
	struct presentstat_token token;

	(void)state;
	assert_true(presentstat_pacer_set_interval(pacer, 5000, 1, 0) >= 0);
	assert_ok(presentstat_pacer_schedule_origin(pacer, 1000));
	do
		assert_int_equal(poll(&ready, 1, -1), 1);
	while (presentstat_pacer_wait_origin(pacer, 0, &token));
	assert_int_equal(token.deadline_ns - token.origin_ns, 4000000);
	assert_int_equal(poll(&ready, 1, 20), 0);
	assert_refused(presentstat_pacer_wait_origin(pacer, PRESENTSTAT_FOREVER, &token), EDEADLK);
	assert_ok(presentstat_pacer_set_interval(pacer, 7000, 1, 0));
	assert_refused(presentstat_pacer_present(pacer, token.id + 1, NULL, 0), EINVAL);
	assert_ok(presentstat_pacer_present(pacer, token.id, NULL, 0));
	assert_ok(presentstat_pacer_get_pacing(pacer, &pacing));
	assert_int_equal(pacing.interval_ns, 7000000);
	assert_int_equal(poll(&ready, 1, -1), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(
			origins_keep_their_grid_and_say_that_they_are_unsynced, create, destroy),
		cmocka_unit_test_setup_teardown(it_serves_an_event_loop_and_takes_a_change, create,
						destroy),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
