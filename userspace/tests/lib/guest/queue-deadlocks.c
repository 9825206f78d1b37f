// SPDX-License-Identifier: MIT
/* Waits that only the program itself can end. */
#include <pthread.h>
#include <unistd.h>

#include "support/queue.h"

/* The library's, as docs/libraries/pacing.md gives it. */
#define PATIENCE_NS (10 * GUEST_SECOND)

static void assert_no_origin(struct stage *stage)
{
	struct presentstat_token token;

	assert_refused(presentstat_pacer_wait_origin(stage->pacer, FOREVER, &token), EDEADLK);
}

static int present_token(struct stage *stage, uint64_t id, int fence_fd)
{
	struct presentstat_frame frame = frame_of(stage, id);

	frame.in_fence_fd = fence_fd;
	return presentstat_pacer_present(stage->pacer, id, &frame, FOREVER);
}

static void start(struct stage *stage, uint32_t period)
{
	start_pacer(stage, "vkms", 60);
	pace(stage, 16667, period, 0);
}

static void loop_that_acquires_nothing_ends(void **state)
{
	struct stage *stage = *state;
	struct presentstat_token token;

	start(stage, 1);
	for (int i = 0; i < PRESENTSTAT_QUEUE_MAX_BUFFERS; i++)
		assert_ok(present_token(stage, origin(stage).id, -1));
	token = origin(stage);
	assert_refused(present_token(stage, token.id, -1), ENOBUFS);
	assert_no_origin(stage);

	released(stage, 1, PRESENTSTAT_OUTCOME_SHOWN);
	assert_ok(present_token(stage, token.id, -1));
	assert_int_equal(origin(stage).id, token.id + 1);
}

static void unused_origin_ends_the_wait_at_any_period(void **state)
{
	struct stage *stage = *state;
	struct presentstat_token token;

	for (uint32_t period = 1; period <= PRESENTSTAT_MAX_PERIOD; period++) {
		uint64_t taken = 0;
		int err;

		start(stage, period);
		while (!(err = presentstat_pacer_wait_origin(stage->pacer, FOREVER, &token)))
			taken++;
		assert_refused(err, EDEADLK);
		assert_in_range(taken, 1, period);
		assert_refused(presentstat_pacer_wait_origin(stage->pacer, 0, &token), ETIMEDOUT);
		for (uint64_t id = 1; id <= taken; id++)
			assert_ok(presentstat_pacer_discard(stage->pacer, id));
		assert_int_equal(origin(stage).id, taken + 1);
		stage_stop(stage);
	}
}

static void acquire_ends_when_no_buffer_can_come_back(void **state)
{
	struct stage *stage = *state;
	struct presentstat_release release;

	start_queue(stage, 0);
	assert_refused(presentstat_queue_acquire(stage->queue, FOREVER, &release), EDEADLK);
	present(stage, 1, 0);
	assert_refused(presentstat_queue_acquire(stage->queue, FOREVER, &release), EDEADLK);
	present(stage, 2, 0);
	assert_ok(presentstat_queue_acquire(stage->queue, FOREVER, &release));
	assert_int_equal(release.id, 1);
}

/* A second thread. It presents so many tokens, each after a delay, and then stays or ends. */
struct helper {
	struct stage *stage;
	int64_t delays_ns[2];
	uint64_t count;
	int fence_fd;
	bool stays;
	int result;
	pthread_t thread;
};

static void *help(void *data)
{
	struct helper *helper = data;

	for (uint64_t id = 1; id <= helper->count; id++) {
		struct presentstat_token token;

		while (presentstat_pacer_get_token(helper->stage->pacer, id, &token))
			guest_sleep_until(guest_now_ns() + REFRESH_NS);
		guest_sleep_until(guest_now_ns() + helper->delays_ns[id - 1]);
		helper->result = present_token(helper->stage, id, helper->fence_fd);
	}
	if (helper->stays)
		pause();
	return NULL;
}

static void start_helper(struct helper *helper)
{
	start(helper->stage, 1);
	assert_ok(pthread_create(&helper->thread, NULL, help, helper));
}

static void stop_helper(struct helper *helper)
{
	if (helper->stays)
		assert_ok(pthread_cancel(helper->thread));
	assert_ok(pthread_join(helper->thread, NULL));
}

/* Before its first present, nothing tells a render thread from a bystander. */
static void slow_render_thread_is_waited_for(void **state)
{
	struct helper helper = { .stage = *state,
				 .delays_ns = { GUEST_SECOND, 2 * PATIENCE_NS },
				 .count = 2,
				 .fence_fd = -1 };

	need_exact_time();
	start_helper(&helper);
	for (uint64_t id = 1; id <= 3; id++)
		assert_int_equal(origin(*state).id, id);
	stop_helper(&helper);
	assert_ok(helper.result);
}

static void bystander_thread_only_delays_the_end(void **state)
{
	struct helper helper = { .stage = *state, .stays = true };
	int64_t begin_ns;

	start_helper(&helper);
	begin_ns = origin(*state).begin_ns;
	assert_no_origin(*state);
	assert_true(guest_now_ns() - begin_ns >= PATIENCE_NS);
	stop_helper(&helper);
}

static void token_that_a_render_thread_was_refused_ends_the_wait(void **state)
{
	struct helper helper = { .stage = *state, .count = 1, .fence_fd = 0, .stays = true };

	start_helper(&helper);
	origin(*state);
	assert_no_origin(*state);
	stop_helper(&helper);
	assert_refused(helper.result, EBADF);
}

static void end_of_the_render_thread_ends_the_wait(void **state)
{
	struct helper helper = { .stage = *state, .count = 1, .fence_fd = -1 };

	start_helper(&helper);
	origin(*state);
	origin(*state);
	assert_no_origin(*state);
	stop_helper(&helper);
	assert_ok(helper.result);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		STAGE_TESTS(loop_that_acquires_nothing_ends),
		STAGE_TESTS(unused_origin_ends_the_wait_at_any_period),
		STAGE_TESTS(acquire_ends_when_no_buffer_can_come_back),
		STAGE_TESTS(slow_render_thread_is_waited_for),
		STAGE_TEST(bystander_thread_only_delays_the_end),
		STAGE_TEST(token_that_a_render_thread_was_refused_ends_the_wait),
		STAGE_TESTS(end_of_the_render_thread_ends_the_wait),
	};

	guest_pin();
	return cmocka_run_group_tests(tests, NULL, rig_unload_drivers);
}
