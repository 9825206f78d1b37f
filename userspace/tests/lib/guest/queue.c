// SPDX-License-Identifier: MIT
/* The present queue: order, flags, fences and statistics. */
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/queue.h"

static _Atomic int failed_closes;

/* Stands in for libc's, also in the library, to catch a fence that is closed twice. */
int close(int fd)
{
	int result = syscall(SYS_close, fd);

	failed_closes += result < 0 && fd >= 0;
	return result;
}

static void p5(struct stage *stage, uint32_t third_flags, uint32_t fourth_flags)
{
	start_queue(stage, 4);
	present_held(stage, 1);
	present(stage, 2, 0);
	present(stage, 3, third_flags);
	present(stage, 4, fourth_flags);
	let_go(stage);
	wait_idle(stage);
	shown(stage, 1);
	shown(stage, 2);
	shown(stage, 4);
	node_assert_drained(&stage->rig->node);
}

static void immediate_gives_way(void **state)
{
	p5(*state, PRESENTSTAT_FRAME_IMMEDIATE, 0);
	released(*state, 1, PRESENTSTAT_OUTCOME_SHOWN);
	assert_int_equal(released(*state, 3, PRESENTSTAT_OUTCOME_SUPERSEDED).flags, 0);
	released(*state, 2, PRESENTSTAT_OUTCOME_SHOWN);
}

static void replace_takes_the_slot(void **state)
{
	p5(*state, 0, PRESENTSTAT_FRAME_REPLACE);
	released(*state, 3, PRESENTSTAT_OUTCOME_SUPERSEDED);
	released(*state, 1, PRESENTSTAT_OUTCOME_SHOWN);
	released(*state, 2, PRESENTSTAT_OUTCOME_SHOWN);
}

static void p6(struct stage *stage, uint32_t flag, uint64_t id_at_8)
{
	const uint64_t ids[] = { 1, 2, 3, 4, id_at_8, 9 };
	struct kms_event start;

	need_exact_time();
	start_queue(stage, 5);
	assert_ok(kms_wait_vblank(stage->kms, 1, &start));
	present_held(stage, 1);
	for (uint64_t id = 2; id <= 5; id++)
		present(stage, id, 0);
	guest_sleep_until(start.time_us * 1000 + 7 * REFRESH_NS / 2);
	let_go(stage);
	for (uint64_t id = 6; id <= 9; id++)
		present(stage, id, id < 9 ? flag : 0);
	wait_idle(stage);
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++)
		assert_int_equal((uint32_t)shown(stage, ids[i]).refresh - start.sequence, 4 + i);
}

static void immediate_catches_up(void **state)
{
	p6(*state, PRESENTSTAT_FRAME_IMMEDIATE, 5);
}

static void replace_catches_up(void **state)
{
	p6(*state, PRESENTSTAT_FRAME_REPLACE, 8);
}

static void frames_stay_for_their_sync_intervals(void **state)
{
	static const uint32_t intervals[] = { 1, 2, 3, 4, 1, 1, 4, 2, 1 };
	struct stage *stage = *state;
	uint64_t due = 0;

	need_exact_time();
	start_queue(stage, 0);
	for (size_t i = 0; i < ARRAY_SIZE(intervals); i++) {
		struct presentstat_frame frame = frame_of(stage, i + 1);

		frame.sync_interval = intervals[i];
		assert_ok(presentstat_queue_present(stage->queue, &frame, FOREVER));
	}
	wait_idle(stage);
	for (size_t i = 0; i < ARRAY_SIZE(intervals); i++) {
		uint64_t refresh = shown(stage, i + 1).refresh;

		assert_int_equal(refresh, due ?: refresh);
		due = refresh + intervals[i];
	}
}

static void fence_holds_its_frame_after_the_caller_closed_it(void **state)
{
	struct stage *stage = *state;
	struct fence *late = &stage->rig->fences[1];
	struct presentstat_present record;
	struct presentstat_frame frame;
	int64_t signalled_ns;

	start_queue(stage, 2);
	present_held(stage, 1);
	assert_ok(fence_create(late));
	frame = frame_of(stage, 2);
	frame.in_fence_fd = dup(late->sync_file);
	assert_ok(presentstat_queue_present(stage->queue, &frame, 0));
	assert_ok(close(frame.in_fence_fd));
	let_go(stage);
	shown(stage, 1);
	assert_refused(presentstat_queue_wait_idle(stage->queue, 5 * REFRESH_NS), ETIMEDOUT);

	signalled_ns = guest_now_ns();
	assert_ok(fence_signal(late));
	wait_idle(stage);
	record = shown(stage, 2);
	assert_bits_set(record.flags, PRESENTSTAT_PRESENT_FENCED);
	assert_true(record.ready_ns >= signalled_ns);
}

/* Committed, replaced and acquired, replaced and left, waiting at the end, and refused. */
static void every_fence_is_closed_once(void **state)
{
	struct stage *stage = *state;

	failed_closes = 0;
	start_queue(stage, 2);
	present_held(stage, 1);
	for (uint64_t id = 2; id <= 5; id++) {
		struct presentstat_frame frame = frame_of(stage, id);

		frame.in_fence_fd = stage->rig->fences[0].sync_file;
		frame.flags = id < 5 ? PRESENTSTAT_FRAME_REPLACE : 0;
		assert_int_equal(presentstat_queue_present(stage->queue, &frame, 0),
				 id < 5 ? 0 : -EAGAIN);
	}
	released(stage, 2, PRESENTSTAT_OUTCOME_SUPERSEDED);
	stage_teardown(state);
	assert_int_equal(failed_closes, 0);
}

static void full_queue_takes_no_id(void **state)
{
	struct stage *stage = *state;
	struct presentstat_sample sample;
	struct presentstat_frame frame;

	start_queue(stage, 2);
	present_held(stage, 1);
	present(stage, 2, 0);
	frame = frame_of(stage, 3);
	assert_refused(presentstat_queue_present(stage->queue, &frame, 0), EAGAIN);
	assert_refused(presentstat_queue_present(stage->queue, &frame, REFRESH_NS), ETIMEDOUT);
	assert_ok(presentstat_queue_get_sample(stage->queue, &sample));
	assert_int_equal(sample.stats.submitted_id, 2);
	assert_int_equal(sample.stats.present_id, 0);
	let_go(stage);
	present(stage, 3, 0);
	wait_idle(stage);
	for (uint64_t id = 1; id <= 3; id++)
		shown(stage, id);
}

/* The last two ids share a framebuffer, so the module gives the last no id of its own. */
static void statistics_use_the_callers_ids(void **state)
{
	static const uint64_t ids[] = { 1, 2, 7, 1000, 1000 + STAGE_BUFFERS };
	struct stage *stage = *state;
	struct presentstat_present before = { 0 };

	start_queue(stage, 0);
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		struct presentstat_present record;
		struct presentstat_sample sample;

		present(stage, ids[i], 0);
		wait_idle(stage);
		record = shown(stage, ids[i]);
		assert_ok(presentstat_queue_get_sample(stage->queue, &sample));
		assert_int_equal(sample.flags, i ? 0 : PRESENTSTAT_SAMPLE_DISJOINT);
		assert_int_equal(sample.stats.present_id, ids[i]);
		assert_int_equal(sample.stats.present_refresh, record.refresh);
		assert_int_equal(sample.stats.present_ns, record.display_ns);
		if (i)
			assert_int_equal(
				released(stage, ids[i - 1], PRESENTSTAT_OUTCOME_SHOWN).display_ns,
				before.display_ns);
		before = record;
	}
	assert_int_equal(before.id, 0);
}

static void count_record(const struct presentstat_record *record, void *count)
{
	*(int *)count += record->type == PRESENTSTAT_RECORD_PRESENT;
}

static void caller_keeps_its_records_and_gets_no_events(void **state)
{
	struct stage *stage = *state;
	int count = 0;

	start_queue(stage, 0);
	for (uint64_t id = 1; id <= 3; id++)
		present(stage, id, 0);
	wait_idle(stage);
	assert_false(is_readable(stage->kms->fd, 0));
	presentstat_dispatch(stage->handle, count_record, &count);
	assert_int_equal(count, 3);
}

static void bad_frames_leave_the_queue_running(void **state)
{
	struct stage *stage = *state;
	struct presentstat_frame frame;

	start_queue(stage, 0);
	present(stage, 2, 0);
	frame = frame_of(stage, 2);
	assert_refused(presentstat_queue_present(stage->queue, &frame, 0), EINVAL);
	frame = frame_of(stage, 3);
	assert_refused(presentstat_queue_present(stage->queue, &frame, -1), EINVAL);
	frame.padding = 1;
	assert_refused(presentstat_queue_present(stage->queue, &frame, 0), EINVAL);
	frame = frame_of(stage, 3);
	frame.in_fence_fd = 999;
	assert_refused(presentstat_queue_present(stage->queue, &frame, 0), EBADF);
	frame.in_fence_fd = 0;
	assert_refused(presentstat_queue_present(stage->queue, &frame, 0), EBADF);
	assert_non_null(strstr(presentstat_strerror(-EBADF), "in_fence_fd"));
	frame.in_fence_fd = stage->rig->node.fd;
	assert_refused(presentstat_queue_present(stage->queue, &frame, 0), EBADF);
	present(stage, 3, 0);
	wait_idle(stage);
	shown(stage, 2);
	shown(stage, 3);
}

#define assert_no_queue(handle, error, ...)                                                        \
	assert_refused(presentstat_queue_create(                                                   \
			       handle, &(struct presentstat_queue_config){ __VA_ARGS__ }, &queue), \
		       error)

static void create_says_what_is_wrong(void **state)
{
	struct stage *stage = *state;
	struct presentstat_queue *queue = NULL;
	struct kms *kms = stage->kms;
	struct presentstat *no_drm;
	uint32_t crtc;

	start_display(stage, "vkms", 60);
	crtc = kms->crtc_id;
	assert_no_queue(stage->handle, EINVAL, .crtc_id = 0);
	assert_no_queue(stage->handle, ENOENT, .crtc_id = kms->connector_id);
	assert_no_queue(stage->handle, EINVAL, .crtc_id = crtc, .flags = 2);
	assert_no_queue(stage->handle, EINVAL, .crtc_id = crtc, .padding[3] = 1);
	assert_no_queue(stage->handle, EINVAL, .crtc_id = crtc, .length = 17);
	assert_no_queue(stage->handle, EINVAL, .crtc_id = crtc, .plane_id = crtc);
	assert_ok(presentstat_open_card(kms->card, &no_drm));
	assert_no_queue(no_drm, EBADF, .crtc_id = crtc);
	presentstat_close(no_drm);

	assert_ok(drmDropMaster(kms->fd));
	assert_no_queue(stage->handle, EBADF, .crtc_id = crtc);
	assert_ok(drmSetMaster(kms->fd));
	assert_ok(drmSetClientCap(kms->fd, DRM_CLIENT_CAP_ATOMIC, 0));
	assert_no_queue(stage->handle, EOPNOTSUPP, .crtc_id = crtc);
	assert_non_null(strstr(presentstat_strerror(-EOPNOTSUPP), "DRM_CLIENT_CAP_ATOMIC"));
	assert_ok(drmSetClientCap(kms->fd, DRM_CLIENT_CAP_ATOMIC, 1));
	assert_ok(kms_set_active(kms, false));
	assert_no_queue(stage->handle, ENOLINK, .crtc_id = crtc);
	assert_null(queue);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		STAGE_TESTS(immediate_gives_way),
		STAGE_TESTS(replace_takes_the_slot),
		STAGE_TESTS(immediate_catches_up),
		STAGE_TESTS(replace_catches_up),
		STAGE_TESTS(frames_stay_for_their_sync_intervals),
		STAGE_TESTS(fence_holds_its_frame_after_the_caller_closed_it),
		STAGE_TEST(every_fence_is_closed_once),
		STAGE_TEST(full_queue_takes_no_id),
		STAGE_TESTS(statistics_use_the_callers_ids),
		STAGE_TEST(caller_keeps_its_records_and_gets_no_events),
		STAGE_TEST(bad_frames_leave_the_queue_running),
		STAGE_TEST(create_says_what_is_wrong),
	};

	guest_pin();
	return cmocka_run_group_tests(tests, rig_load_vgem, rig_unload_drivers);
}
