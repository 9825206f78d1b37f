// SPDX-License-Identifier: MIT
/* Frames with a time, and frames that wait for no refresh, on the test driver. */
#include "support/queue.h"

#define FILM_FRAME_NS (GUEST_SECOND * 1001 / 24000)
#define FAST_FRAME_NS (4 * GUEST_MS)

static void start(struct stage *stage, const char *habit)
{
	start_habit(stage, habit);
	make_queue(stage, 2);
}

static void take_buffers_back(struct stage *stage)
{
	struct presentstat_release release;

	while (!presentstat_queue_acquire(stage->queue, 0, &release))
		;
}

static void a_film_keeps_its_time_and_is_called_smooth(void **state)
{
	struct stage *stage = *state;
	int64_t start_ns;

	need_exact_time();
	start(stage, "amdgpu");
	start_ns = guest_now_ns();
	for (int64_t id = 1; id <= 1000; id++) {
		struct presentstat_frame frame = frame_of(stage, id);

		frame.flags = PRESENTSTAT_FRAME_TIMED;
		frame.time_ns = start_ns + id * FILM_FRAME_NS;
		assert_ok(presentstat_queue_present(stage->queue, &frame, FOREVER));
		take_buffers_back(stage);
	}
	wait_idle(stage);
	for (int64_t id = 1; id <= 1000; id++)
		assert_near(shown(stage, id).display_ns, start_ns + id * FILM_FRAME_NS,
			    REFRESH_NS / 2 + GUEST_MS / 10);
	habit_end_motion(stage->rig);
	habit_assert_report(stage->kms->card, ".health == \"smooth\" and .frames >= 1000");
}

/* 100 frames at 250 fps, none of which waits. Returns how many were shown, and how many tore. */
static unsigned int run_unsynced(struct stage *stage, unsigned int *torn)
{
	union node_record record, last = { 0 };
	unsigned int count = 0;

	for (uint64_t id = 1; id <= 100; id++) {
		struct presentstat_frame frame = frame_of(stage, id);

		frame.flags = PRESENTSTAT_FRAME_UNSYNCED;
		assert_ok(presentstat_queue_present(stage->queue, &frame, 0));
		guest_sleep_until(guest_now_ns() + FAST_FRAME_NS);
		take_buffers_back(stage);
	}
	wait_idle(stage);
	for (*torn = 0; !node_try_next(&stage->rig->node, &record, 0); last = record) {
		count += record.present.outcome == PRESENTSTAT_OUTCOME_SHOWN;
		*torn += !!(record.present.flags & PRESENTSTAT_PRESENT_ASYNC);
	}
	assert_int_equal(last.present.fb_id, frame_of(stage, 100).fb_id);
	return count;
}

static void unsynced_frames_tear_where_the_driver_can(void **state)
{
	static const char *const habits[] = { "amdgpu", "i915" };
	unsigned int torn;

	need_exact_time();
	for (size_t i = 0; i < ARRAY_SIZE(habits); i++) {
		start(*state, habits[i]);
		assert_in_range(run_unsynced(*state, &torn), 94, 100);
		assert_in_range(torn, 94, 100);
	}
}

static void elsewhere_each_refresh_gets_the_newest(void **state)
{
	unsigned int torn;

	need_exact_time();
	start(*state, "helper");
	assert_in_range(run_unsynced(*state, &torn), 24, 27);
	assert_int_equal(torn, 0);
}

static void a_frame_tears_only_once_it_is_rendered(void **state)
{
	struct stage *stage = *state;
	struct presentstat_frame frame;

	start(stage, "amdgpu");
	frame = frame_of(stage, 1);
	assert_ok(fence_create(&stage->rig->fences[0]));
	frame.in_fence_fd = stage->rig->fences[0].sync_file;
	frame.flags = PRESENTSTAT_FRAME_UNSYNCED;
	assert_ok(presentstat_queue_present(stage->queue, &frame, 0));
	assert_refused(presentstat_queue_wait_idle(stage->queue, 3 * REFRESH_NS), ETIMEDOUT);
	node_assert_drained(&stage->rig->node);
	let_go(stage);
	wait_idle(stage);
	assert_bits_set(shown(stage, 1).flags, PRESENTSTAT_PRESENT_ASYNC);
}

static int commit_unseen(const struct presentstat_frame *frame, int32_t *out_fence_fd, void *data)
{
	(void)frame;
	(void)data;
	*out_fence_fd = -1;
	return 0;
}

static void a_tear_that_the_module_does_not_see_does_not_stop_the_queue(void **state)
{
	struct stage *stage = *state;

	stage->config.commit = commit_unseen;
	start(stage, "amdgpu");
	for (uint64_t id = 1; id <= 2; id++) {
		present(stage, id, PRESENTSTAT_FRAME_UNSYNCED);
		wait_idle(stage);
	}
	released(stage, 1, PRESENTSTAT_OUTCOME_UNOBSERVED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		STAGE_TEST(a_film_keeps_its_time_and_is_called_smooth),
		STAGE_TESTS(unsynced_frames_tear_where_the_driver_can),
		STAGE_TESTS(elsewhere_each_refresh_gets_the_newest),
		STAGE_TESTS(a_frame_tears_only_once_it_is_rendered),
		STAGE_TESTS(a_tear_that_the_module_does_not_see_does_not_stop_the_queue),
	};

	return habit_run_tests(tests);
}
