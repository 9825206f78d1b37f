// SPDX-License-Identifier: MIT
/* A queue beside a forked child, and beside others that commit to its CRTC. */
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/queue.h"

/* The library's, as docs/libraries/pacing.md gives it. */
#define MOST_OVERTAKEN 30
#define FRAMES 100

static bool just_destroy(struct stage *stage)
{
	presentstat_pacer_destroy(stage->pacer);
	presentstat_queue_destroy(stage->queue);
	return true;
}

static bool use_and_destroy(struct stage *stage)
{
	struct presentstat_frame frame = frame_of(stage, FRAMES);

	return presentstat_queue_get_fd(stage->queue) == -ECHILD &&
	       presentstat_queue_wait_idle(stage->queue, FOREVER) == -ECHILD &&
	       presentstat_queue_present(stage->queue, &frame, FOREVER) == -ECHILD &&
	       presentstat_queue_dispatch(stage->queue) == -ECHILD && just_destroy(stage);
}

static void run_child(struct stage *stage, bool (*child)(struct stage *stage))
{
	pid_t pid = fork();
	int status;

	if (!pid)
		_exit(!child(stage));
	assert_int_equal(waitpid(pid, &status, 0), pid);
	assert_ok(status);
}

static void outlive(struct stage *stage, bool (*child)(struct stage *stage))
{
	start_pacer(stage, "vkms", 60);
	present_held(stage, 1);
	present(stage, 2, 0);
	run_child(stage, child);
	let_go(stage);
	wait_idle(stage);
	released(stage, 1, PRESENTSTAT_OUTCOME_SHOWN);
	shown(stage, 1);
	shown(stage, 2);

	/* The parent still hears of its display. */
	assert_ok(kms_set_active(stage->kms, false));
	assert_refused(presentstat_queue_dispatch(stage->queue), ENOLINK);
}

static void child_that_destroys_its_copy_leaves_the_parent_alone(void **state)
{
	outlive(*state, just_destroy);
}

static void child_that_uses_its_copy_is_refused(void **state)
{
	outlive(*state, use_and_destroy);
}

static sem_t entered, forked;

static int commit_after_the_fork(const struct presentstat_frame *frame, int32_t *out_fence_fd,
				 void *kms)
{
	sem_post(&entered);
	sem_wait(&forked);
	return kms_commit(kms, &(struct kms_commit){ .flags = DRM_MODE_ATOMIC_NONBLOCK,
						     .primary = frame->data,
						     .out_fence = out_fence_fd });
}

static void *present_first(void *stage)
{
	present(stage, 1, 0);
	return NULL;
}

static void child_does_not_wait_for_a_lock_that_the_parent_held(void **state)
{
	struct stage *stage = *state;
	pthread_t thread;

	assert_ok(sem_init(&entered, 0, 0));
	assert_ok(sem_init(&forked, 0, 0));
	stage->config.commit = commit_after_the_fork;
	stage->config.data = stage->kms;
	start_pacer(stage, "vkms", 60);
	assert_ok(pthread_create(&thread, NULL, present_first, stage));
	assert_ok(sem_wait(&entered));
	run_child(stage, use_and_destroy);
	assert_ok(sem_post(&forked));
	assert_ok(pthread_join(thread, NULL));
	wait_idle(stage);
	shown(stage, 1);
}

static int rival_flips;

/* A rival wins so many turns. */
static int commit_behind_a_rival(const struct presentstat_frame *frame, int32_t *out_fence_fd,
				 void *kms)
{
	if (rival_flips-- > 0)
		return kms_flip(kms, NULL) ?: -EBUSY;
	return kms_commit(
		kms, &(struct kms_commit){ .primary = frame->data, .out_fence = out_fence_fd });
}

static void frame_that_is_always_overtaken_stops_its_queue(void **state)
{
	struct stage *stage = *state;

	stage->config.commit = commit_behind_a_rival;
	stage->config.data = stage->kms;
	start_queue(stage, 0);
	for (uint64_t id = 1; id <= 2; id++) {
		rival_flips = MOST_OVERTAKEN - 1;
		present(stage, id, 0);
		wait_idle(stage);
	}
	rival_flips = FRAMES;
	present(stage, 3, 0);
	assert_refused(presentstat_queue_wait_idle(stage->queue, FOREVER), EUSERS);
}

/* Which of them wins is the scheduler's choice. */
static void second_queue_gets_its_turn_or_one_is_told(void **state)
{
	struct stage *stage = *state;
	struct presentstat_queue *second;
	int first_err = 0, second_err;

	stage->config.flags = PRESENTSTAT_QUEUE_THREAD;
	start_queue(stage, 0);
	assert_ok(presentstat_queue_create(stage->handle, &stage->config, &second));
	for (uint64_t id = 1; id < PRESENTSTAT_QUEUE_MAX_BUFFERS && !first_err; id++) {
		struct presentstat_frame frame = frame_of(stage, id);

		first_err = presentstat_queue_present(stage->queue, &frame, FOREVER);
		if (id == 5)
			assert_ok(presentstat_queue_present(second, &frame, 0));
	}
	second_err = presentstat_queue_wait_idle(second, 0);
	presentstat_queue_destroy(second);
	assert_true(!first_err || first_err == -EUSERS);
	assert_true(!second_err || second_err == -EUSERS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		STAGE_TESTS(child_that_destroys_its_copy_leaves_the_parent_alone),
		STAGE_TESTS(child_that_uses_its_copy_is_refused),
		STAGE_TEST(child_does_not_wait_for_a_lock_that_the_parent_held),
		STAGE_TEST(frame_that_is_always_overtaken_stops_its_queue),
		STAGE_TEST(second_queue_gets_its_turn_or_one_is_told),
	};

	guest_pin();
	return cmocka_run_group_tests(tests, rig_load_vgem, rig_unload_drivers);
}
