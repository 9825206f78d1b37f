// SPDX-License-Identifier: MIT
/* The drivers' ways to program and complete a commit. */
#include "support/habit.h"
#include "support/truth.h"

/* Slow, so that a flip's steps lie far apart even on the debug kernel. */
#define HZ 20
#define CURSOR_MOVES 10
#define ASYNC_FLIPS 20

static struct presentstat_present flip(struct rig *rig)
{
	struct presentstat_present present;
	struct kms_event event;

	assert_ok(kms_flip(&rig->kms, &event));
	present = node_next_present(&rig->node);
	assert_matches_event(&present, &event);
	return present;
}

static void programmed_time_is_known_unless_hw_done_is_late(void **state)
{
	static const struct {
		const char *habit;
		bool known, armed;
	} drivers[] = {
		{ "i915", true, true },	 { "nv04", true, true },     { "amdgpu", true, false },
		{ "vc4", true, false },	 { "udl", true, false },     { "nouveau", false, false },
		{ "msm", false, false }, { "nvidia", false, false }, { "radeon", false, false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(drivers); i++) {
		struct presentstat_present present;

		habit_start(*state, drivers[i].habit, HZ);
		present = flip(*state);
		assert_int_equal(!!(present.valid & PRESENTSTAT_VALID_PROGRAMMED),
				 drivers[i].known);
		assert_int_equal(!!(present.flags & PRESENTSTAT_PRESENT_ARMED), drivers[i].armed);
		if (drivers[i].known)
			assert_in_range(present.programmed_ns, present.submit_ns,
					present.completed_ns);
	}
}

static void amdgpu_leftover_event_has_software_time_and_no_count(void **state)
{
	struct kms_commit blank = { KMS_FLIP, .hide = 1 << KMS_PRIMARY };
	struct presentstat_present present;
	struct rig *rig = *state;
	struct kms_event event;

	habit_start(rig, "amdgpu", HZ);
	assert_ok(kms_commit(&rig->kms, &blank));
	assert_ok(kms_read_event(&rig->kms, &event));
	assert_int_equal(event.sequence, 0);
	assert_int_equal(event.time_us, 0);

	present = node_next_present(&rig->node);
	assert_int_equal(present.id, rig->first_id);
	assert_software_time(&present);
	assert_bits_clear(present.valid, PRESENTSTAT_VALID_REFRESH);
	assert_int_equal(flip(rig).id, rig->first_id + 1);
}

/* Only an update in place can overtake a flip that waits for its fence. */
static void amdgpu_async_cursor_is_counted_and_leaves_the_flip_alone(void **state)
{
	struct presentstat_present present;
	struct rig *rig = *state;
	struct kms_buffer cursor;
	struct kms_event event;

	habit_start(rig, "amdgpu", HZ);
	assert_ok(kms_cursor_create(&rig->kms, &cursor));
	rig_commit(rig, (struct kms_commit){ .cursor = &cursor });
	rig_hold(rig);
	for (int i = 1; i <= CURSOR_MOVES; i++)
		assert_ok(kms_legacy_move_cursor(&rig->kms, i, i));
	assert_int_equal(rig_stats(rig).cursor_moves, CURSOR_MOVES);
	assert_int_equal(rig_stats(rig).open_commits, 1);
	node_assert_drained(&rig->node);

	event = rig_release(rig);
	present = node_next_present(&rig->node);
	assert_matches_event(&present, &event);
	assert_int_equal(present.id, rig->first_id);
	kms_buffer_destroy(&rig->kms, &cursor);
}

static void nvidia_flip_outlives_its_state_and_keeps_its_fence(void **state)
{
	struct presentstat_present present;
	struct rig *rig = *state;
	struct kms_event event;
	int64_t signalled_ns;

	habit_start(rig, "nvidia", HZ);
	assert_int_equal(rig_stats(rig).clock, PRESENTSTAT_CLOCK_IMMEDIATE);
	rig_hold(rig);
	assert_int_equal(rig_stats(rig).open_commits, 1);
	node_assert_drained(&rig->node);

	signalled_ns = guest_now_ns();
	event = rig_release(rig);
	present = node_next_present(&rig->node);
	assert_matches_event(&present, &event);
	assert_bits_clear(present.valid, PRESENTSTAT_VALID_REFRESH);
	assert_bits_set(present.flags, PRESENTSTAT_PRESENT_FENCED);
	assert_bits_set(present.valid, PRESENTSTAT_VALID_READY);
	assert_in_range(present.ready_ns, signalled_ns, present.display_ns);
}

static void nvidia_implicit_fence_is_unknown(void **state)
{
	struct presentstat_present present;
	struct rig *rig = *state;
	struct kms *kms = &rig->kms;
	struct kms_event event;

	habit_start(rig, "nvidia", HZ);
	assert_ok(fence_attach(&rig->fences[0], kms, kms_back(kms)));
	assert_ok(kms_commit(kms, &(struct kms_commit){ KMS_FLIP, .primary = kms_back(kms) }));
	assert_refused(node_try_wait(&rig->node, kms->crtc_id, rig->first_id,
				     guest_now_ns() + 3 * GUEST_SECOND / HZ, NULL),
		       ETIMEDOUT);

	event = rig_release(rig);
	present = node_next_present(&rig->node);
	assert_matches_event(&present, &event);
	assert_bits_clear(present.flags, PRESENTSTAT_PRESENT_FENCED);
	assert_bits_clear(present.valid, PRESENTSTAT_VALID_READY);
}

static struct presentstat_present flip_async(struct rig *rig, struct kms_event *event)
{
	struct presentstat_present present;

	assert_ok(kms_legacy_flip(&rig->kms, kms_back(&rig->kms),
				  DRM_MODE_PAGE_FLIP_EVENT | DRM_MODE_PAGE_FLIP_ASYNC));
	assert_ok(kms_read_event(&rig->kms, event));
	present = node_next_present(&rig->node);
	assert_bits_set(present.flags, PRESENTSTAT_PRESENT_ASYNC);
	assert_int_equal(present.fb_id, event->fb_id);
	return present;
}

/* Returns how many were shown in the same refresh as the one before. */
static unsigned int tear(struct rig *rig, unsigned int flips)
{
	struct kms_event event, previous = { 0 };
	unsigned int shared = 0;

	while (flips--) {
		struct presentstat_present present = flip_async(rig, &event);

		assert_software_time(&present);
		assert_bits_set(present.valid, PRESENTSTAT_VALID_REFRESH);
		assert_int_equal(present.refresh, event.sequence);
		shared += event.sequence == previous.sequence;
		previous = event;
	}
	assert_true(shared > 0);
	return shared;
}

static void async_flips_share_a_refresh(void **state)
{
	struct rig *rig = *state;
	unsigned int shared;

	habit_start(rig, "amdgpu", HZ);
	tear(rig, ASYNC_FLIPS);
	habit_start(rig, "radeon", HZ);
	shared = tear(rig, ASYNC_FLIPS);
	/* The debug kernel does hold up a flip now and then, which is rightly the driver's. */
	habit_assert_report(
		rig->kms.card,
		"[.frames, .async_frames, .dropped, .gaps[\"0\"]] == [%d, %d, 0, %u] and"
		" (.missed.driver == 0 or .latency_ms.max > 2)",
		ASYNC_FLIPS, ASYNC_FLIPS, shared);
}

static void i915_first_async_flip_has_the_time_of_its_vblank(void **state)
{
	struct presentstat_present present;
	struct rig *rig = *state;
	struct kms_event event;

	habit_start(rig, "i915", HZ);
	present = flip_async(rig, &event);
	assert_matches_event(&present, &event);
	tear(rig, ASYNC_FLIPS);
}

static void nvidia_async_flip_has_the_time_of_its_event(void **state)
{
	struct presentstat_present present;
	struct kms_event event;

	habit_start(*state, "nvidia", HZ);
	present = flip_async(*state, &event);
	assert_matches_event(&present, &event);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		RIG_TEST_CLOSED(programmed_time_is_known_unless_hw_done_is_late),
		RIG_TEST_CLOSED(amdgpu_leftover_event_has_software_time_and_no_count),
		RIG_TEST_CLOSED(amdgpu_async_cursor_is_counted_and_leaves_the_flip_alone),
		RIG_TEST_CLOSED(nvidia_flip_outlives_its_state_and_keeps_its_fence),
		RIG_TEST_CLOSED(nvidia_implicit_fence_is_unknown),
		RIG_TEST_CLOSED(async_flips_share_a_refresh),
		RIG_TEST_CLOSED(i915_first_async_flip_has_the_time_of_its_vblank),
		RIG_TEST_CLOSED(nvidia_async_flip_has_the_time_of_its_event),
	};

	return habit_run_tests(tests);
}
