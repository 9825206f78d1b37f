// SPDX-License-Identifier: MIT
/* The library's estimate of vblanks that DRM does not count, judged by the fake hardware. */
#include <sys/param.h>

#include "support/queue.h"

/* Enough flips for one of their events to have come promptly. */
#define SETTLING 32
#define FRAMES 80
#define PHASES 8
#define MOST_ERROR_NS (GUEST_MS / 2)
#define MOST_LATENCY_NS (7 * GUEST_MS / 2)

static struct presentstat_pacing start_auto(struct stage *stage, uint32_t length_us)
{
	struct presentstat_pacing pacing;

	make_queue(stage, PRESENTSTAT_MAX_PERIOD);
	assert_ok(presentstat_pacer_create(stage->queue, &stage->pacer));
	assert_int_equal(presentstat_pacer_set_interval(stage->pacer, length_us, 1, 0),
			 PRESENTSTAT_PENDING);
	assert_ok(presentstat_pacer_schedule_auto(stage->pacer, 0.01, 1));
	assert_ok(presentstat_pacer_get_pacing(stage->pacer, &pacing));
	return pacing;
}

static struct presentstat_d3d_sample sample_d3d(struct stage *stage)
{
	struct presentstat_d3d_sample d3d;
	struct presentstat_sample sample;

	if (stage->queue)
		assert_ok(presentstat_queue_get_sample(stage->queue, &sample));
	else
		assert_ok(presentstat_get_sample(stage->handle, stage->kms->crtc_id, &sample));
	presentstat_sample_to_d3d(&sample, 0, &d3d);
	/* An estimate never passes for what DRM saw. */
	assert_bits_clear(sample.stats.valid, PRESENTSTAT_STATS_PRESENT_REFRESH);
	assert_int_equal(sample.stats.sync, PRESENTSTAT_SYNC_NONE);
	assert_bits_clear(d3d.flags,
			  PRESENTSTAT_D3D_PRESENT_REFRESH_VALID | PRESENTSTAT_D3D_SYNC_VALID);
	return d3d;
}

static int wait_for_vblank(struct stage *stage, int64_t timeout_ns,
			   struct presentstat_vblank *vblank)
{
	return presentstat_wait_for_vblank(stage->handle, stage->kms->crtc_id, timeout_ns, vblank);
}

/* The frame counter of the hardware's vblank at about that time. */
static int64_t frame_at(int64_t time_ns)
{
	struct habit_latch latch = habit_last_latch();
	int64_t refreshes = (time_ns - latch.time_ns + REFRESH_NS / 2) / REFRESH_NS;

	assert_near(time_ns, latch.time_ns + refreshes * REFRESH_NS, MOST_ERROR_NS);
	return latch.frame + refreshes;
}

static void windows_form_counts_as_the_hardware_does(void **state)
{
	const struct presentstat_schedule schedule = { .sync_interval = 1 };
	struct presentstat_comparison comparison;
	struct presentstat_d3d_sample first, d3d;
	struct stage *stage = *state;
	int64_t first_frame, offset;

	need_exact_time();
	start_habit(stage, "nvidia-late");
	assert_bits_clear(sample_d3d(stage).flags, PRESENTSTAT_D3D_ESTIMATED);
	rig_flip_unread(stage->rig, SETTLING);
	first = sample_d3d(stage);
	first_frame = habit_last_latch().frame;
	offset = first_frame - first.stats.PresentRefreshCount;
	for (int i = 0; i < FRAMES; i++) {
		rig_flip_unread(stage->rig, 1);
		guest_sleep_until(guest_now_ns() + i % 4 * REFRESH_NS);
		d3d = sample_d3d(stage);
		assert_bits_set(d3d.flags, PRESENTSTAT_D3D_ESTIMATED);
		assert_int_equal(d3d.stats.PresentRefreshCount + offset, habit_last_latch().frame);
		assert_int_equal(d3d.stats.SyncRefreshCount + offset,
				 frame_at(presentstat_qpc_to_ns(d3d.stats.SyncQPCTime)));
		assert_int_equal(d3d.stats.SyncRefreshCount - d3d.stats.PresentRefreshCount, i % 4);
	}
	assert_ok(presentstat_d3d_compare(&first, &d3d, &schedule, &comparison));
	assert_int_equal(comparison.repeated, habit_last_latch().frame - first_frame - FRAMES);
}

/* They come at any time, and so must not move the grid. */
static void tearing_flips_get_the_count_of_the_refresh_that_they_tore(void **state)
{
	const struct presentstat_schedule schedule = { .sync_interval = 1 };
	struct presentstat_comparison comparison;
	struct presentstat_sample first, last;
	struct stage *stage = *state;
	struct habit_latch latch;

	need_exact_time();
	start_habit(stage, "nvidia-late");
	rig_flip_unread(stage->rig, SETTLING);
	latch = habit_last_latch();
	assert_ok(presentstat_get_sample(stage->handle, stage->kms->crtc_id, &first));
	for (int i = 0; i < SETTLING; i++) {
		guest_sleep_until(latch.time_ns + i * REFRESH_NS + 3 * REFRESH_NS / 4);
		assert_ok(kms_legacy_flip(stage->kms, kms_back(stage->kms),
					  DRM_MODE_PAGE_FLIP_EVENT | DRM_MODE_PAGE_FLIP_ASYNC));
		assert_ok(kms_read_event(stage->kms, NULL));
		assert_ok(presentstat_get_sample(stage->handle, stage->kms->crtc_id, &last));
		assert_ok(presentstat_compare(&first, &last, &schedule, &comparison));
		assert_int_equal(comparison.refreshes, i);
		assert_int_equal(frame_at(last.stats.sync_ns), latch.frame + i);
	}
}

static void wait_gives_each_vblank_once(void **state)
{
	struct presentstat_vblank vblank;
	struct stage *stage = *state;
	int64_t frame = 0;

	need_exact_time();
	start_habit(stage, "nvidia-late");
	rig_flip_unread(stage->rig, SETTLING);
	for (int i = 0; i < FRAMES; i++) {
		assert_ok(wait_for_vblank(stage, FOREVER, &vblank));
		assert_in_range(guest_now_ns() - vblank.time_ns, 0, MOST_ERROR_NS);
		frame = frame ? frame + 1 : habit_last_latch().frame + 1;
		assert_int_equal(frame_at(vblank.time_ns), frame);
	}
	assert_refused(wait_for_vblank(stage, GUEST_MS, &vblank), ETIMEDOUT);
}

static void estimate_needs_a_flip_of_this_epoch_at_a_fixed_rate(void **state)
{
	struct presentstat_vblank vblank;
	struct stage *stage = *state;

	start_habit(stage, "nvidia");
	for (int epochs = 0; epochs < 2; epochs++) {
		int64_t began_ns = guest_now_ns();

		/* Not at once, or a caller that tries again would spin. */
		assert_refused(wait_for_vblank(stage, FOREVER, &vblank), ENODATA);
		assert_true(guest_now_ns() - began_ns > 2 * REFRESH_NS);
		rig_flip_unread(stage->rig, 1);
		assert_ok(wait_for_vblank(stage, FOREVER, &vblank));
		assert_int_equal(vblank.flags, PRESENTSTAT_VBLANK_PREDICTED);
		assert_ok(kms_set_active(stage->kms, false));
		assert_refused(wait_for_vblank(stage, FOREVER, &vblank), ENOLINK);
		assert_ok(kms_set_active(stage->kms, true));
	}
	for (int vrr = 0; vrr < 3; vrr++) {
		assert_ok(kms_set_vrr(stage->kms, vrr == 1));
		rig_flip_unread(stage->rig, 1);
		assert_int_equal(!(sample_d3d(stage).flags & PRESENTSTAT_D3D_ESTIMATED), vrr == 1);
		assert_refused(wait_for_vblank(stage, FOREVER, &vblank), vrr == 1 ? EOPNOTSUPP : 0);
	}
}

/* The pacer's timer puts these flips on a grid too, but it is not the display's. */
static void unpaced_display_gets_no_estimate(void **state)
{
	struct presentstat_token tokens[SETTLING];
	struct presentstat_vblank vblank;
	struct stage *stage = *state;

	start_habit(stage, "udl");
	assert_int_equal(start_auto(stage, 16667).grid, PRESENTSTAT_GRID_TIMER);
	run_frames(stage, tokens, SETTLING, 0);
	wait_idle(stage);
	assert_bits_clear(sample_d3d(stage).flags, PRESENTSTAT_D3D_ESTIMATED);
	assert_int_equal(sample_d3d(stage).stats.PresentRefreshCount, 0);
	assert_refused(wait_for_vblank(stage, FOREVER, &vblank), EOPNOTSUPP);
}

static struct presentstat_present show_frame(struct stage *stage, int64_t render_ns)
{
	struct presentstat_token token;

	run_frames(stage, &token, 1, render_ns);
	wait_idle(stage);
	return shown(stage, token.id);
}

static void assert_finds_the_phase(struct stage *stage, int64_t render_ns)
{
	int64_t most_to_latch_ns = 0, most_to_event_ns = 0;

	need_exact_time();
	for (int phase = 0; phase < PHASES; phase++) {
		struct habit_latch before, latch;

		start_habit(stage, "nvidia-late");
		guest_sleep_until(guest_now_ns() + phase * REFRESH_NS / PHASES);
		start_auto(stage, 16667);
		for (int i = 0; i < SETTLING; i++)
			show_frame(stage, render_ns);
		before = habit_last_latch();
		for (int i = 1; i <= FRAMES; i++) {
			struct presentstat_present present = show_frame(stage, render_ns);

			latch = habit_last_latch();
			assert_int_equal(latch.frame, before.frame + i);
			most_to_latch_ns = MAX(most_to_latch_ns, latch.time_ns - present.submit_ns);
			most_to_event_ns =
				MAX(most_to_event_ns, present.display_ns - present.submit_ns);
		}
	}
	print_message("# at most %.2f ms from submit to latch, and %.2f ms to the event\n",
		      most_to_latch_ns / 1e6, most_to_event_ns / 1e6);
	assert_in_range(most_to_event_ns, most_to_latch_ns, MOST_LATENCY_NS);
	assert_bits_set(sample_d3d(stage).flags, PRESENTSTAT_D3D_ESTIMATED);
}

static void auto_pacing_finds_the_phase(void **state)
{
	assert_finds_the_phase(*state, 2 * GUEST_MS);
}

/* The first of these frames can miss a refresh only because its deadline was a guess. */
static void auto_pacing_learns_nothing_from_a_wrong_phase(void **state)
{
	assert_finds_the_phase(*state, 13 * GUEST_MS);
}

static void observer_gives_origins_on_the_vblanks(void **state)
{
	struct stage *stage = *state;

	need_exact_time();
	start_habit(stage, "nvidia-late");
	assert_ok(presentstat_pacer_create_observer(stage->handle, 0, &stage->pacer));
	pace(stage, 16667, 1, 0);
	rig_flip_unread(stage->rig, SETTLING);
	origin(stage);
	for (int i = 1; i < FRAMES; i++) {
		int64_t frame = frame_at(origin(stage).origin_ns);

		assert_int_equal(frame - habit_last_latch().frame, i);
	}
}

static void variable_refresh_takes_any_length(void **state)
{
	const uint32_t length_us = 21000;
	struct stage *stage = *state;
	int64_t before_ns;

	start_habit(stage, "nvidia-late");
	assert_ok(kms_set_vrr(stage->kms, true));
	node_next_present(&stage->rig->node);
	assert_int_equal(start_auto(stage, length_us).grid, PRESENTSTAT_GRID_VARIABLE);
	need_exact_time();
	for (int i = 0; i < SETTLING; i++)
		show_frame(stage, GUEST_MS);
	for (int i = 0; i < FRAMES; i++) {
		before_ns = habit_last_latch().time_ns;
		show_frame(stage, GUEST_MS);
		assert_near(habit_last_latch().time_ns - before_ns, length_us * 1000,
			    MOST_ERROR_NS);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		STAGE_TEST(windows_form_counts_as_the_hardware_does),
		STAGE_TEST(tearing_flips_get_the_count_of_the_refresh_that_they_tore),
		STAGE_TEST(wait_gives_each_vblank_once),
		STAGE_TEST(estimate_needs_a_flip_of_this_epoch_at_a_fixed_rate),
		STAGE_TEST(unpaced_display_gets_no_estimate),
		STAGE_TESTS(auto_pacing_finds_the_phase),
		STAGE_TEST(auto_pacing_learns_nothing_from_a_wrong_phase),
		STAGE_TEST(observer_gives_origins_on_the_vblanks),
		STAGE_TEST(variable_refresh_takes_any_length),
	};

	return habit_run_tests(tests);
}
