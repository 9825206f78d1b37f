// SPDX-License-Identifier: MIT
/* A window's statistics, beside a window that animates. */
#include <pthread.h>
#include <signal.h>

#include "support/user.h"
#include "windows/desk.h"

static struct desk *start(void **state)
{
	desk_start_neighbour(*state);
	desk_warm_up(*state);
	return *state;
}

static struct presentstat_window_frame wait_for(struct desk *desk, uint64_t id)
{
	struct presentstat_window_frame frame;

	assert_ok(presentstat_window_wait_for_present(desk->statistics, id, FOREVER, &frame));
	assert_int_equal(frame.id, id);
	return frame;
}

/* The sample names a frame of ours, with the module's own refresh and time for it. */
static struct presentstat_sample true_sample(struct desk *desk)
{
	struct presentstat_sample sample = desk_sample(desk);
	struct presentstat_present record = desk_record(desk, sample.stats.present_id);

	assert_bits_set(sample.stats.valid, PRESENTSTAT_STATS_PRESENT_REFRESH);
	assert_bits_clear(sample.flags, PRESENTSTAT_SAMPLE_REPORTED | PRESENTSTAT_SAMPLE_ESTIMATED);
	assert_int_equal(sample.stats.present_refresh, record.refresh);
	assert_int_equal(sample.stats.present_ns, record.display_ns);
	assert_int_equal(sample.stats.crtc_id, record.header.crtc_id);
	assert_int_equal(sample.stats.submitted_id, desk->last_id);
	return sample;
}

static void play(struct desk *desk, unsigned int frames, unsigned int refreshes)
{
	while (frames--)
		desk_present_after(desk, desk->last_id + 1, refreshes);
}

static struct presentstat_comparison compare(const struct presentstat_sample *earlier,
					     const struct presentstat_sample *later,
					     struct presentstat_schedule schedule)
{
	struct presentstat_comparison result;

	assert_ok(presentstat_compare(earlier, later, &schedule, &result));
	return result;
}

static void nothing_is_claimed_before_the_first_frame(void **state)
{
	struct presentstat_window_frame frame;
	struct presentstat_d3d_sample d3d;
	struct presentstat_vblank vblank;
	struct presentstat_sample sample;
	struct desk *desk = *state;

	desk_start_neighbour(desk);
	guest_sleep_until(guest_now_ns() + GUEST_SECOND);
	sample = desk_sample(desk);
	presentstat_sample_to_d3d(&sample, 0, &d3d);
	assert_int_equal(d3d.stats.PresentCount, 0);
	assert_int_equal(d3d.flags, PRESENTSTAT_D3D_DISJOINT);
	assert_bits_clear(desk_sample(desk).flags, PRESENTSTAT_SAMPLE_DISJOINT);
	assert_refused(presentstat_window_wait_for_vblank(desk->statistics, 0, &vblank), ENODATA);
	assert_refused(presentstat_window_wait_for_present(desk->statistics, 1, 0, &frame), ESRCH);
	assert_refused(presentstat_window_present(desk->statistics, 0), EINVAL);
}

static void a_perfect_30_fps_has_none_dropped(void **state)
{
	struct desk *desk = start(state);
	struct presentstat_comparison result;
	struct presentstat_sample earlier, later;

	play(desk, 4, 2);
	earlier = true_sample(desk);
	play(desk, 90, 2);
	later = true_sample(desk);
	result = compare(&earlier, &later, (struct presentstat_schedule){ .sync_interval = 2 });
	assert_int_equal(result.presents, 90);
	assert_int_equal(result.dropped, 0);
	assert_int_equal(result.repeated, 0);
	/* Against a target of 60, half of the refreshes repeat. */
	result = compare(&earlier, &later, (struct presentstat_schedule){ .sync_interval = 1 });
	assert_int_equal(result.refreshes, 180);
	assert_int_equal(result.repeated, 90);
}

static void four_stalls_give_their_exact_repeats(void **state)
{
	static const unsigned int stalls[] = { 1, 2, 5, 12 };
	const struct presentstat_schedule schedule = { .sync_interval = 1 };
	struct desk *desk = start(state);

	for (size_t i = 0; i < ARRAY_SIZE(stalls); i++) {
		struct presentstat_sample earlier = true_sample(desk), later;
		struct presentstat_d3d_sample first, second;
		struct presentstat_comparison result;

		play(desk, 10, 1);
		play(desk, 1, 1 + stalls[i]);
		play(desk, 10, 1);
		later = true_sample(desk);
		assert_int_equal(compare(&earlier, &later, schedule).repeated, stalls[i]);
		presentstat_sample_to_d3d(&earlier, 0, &first);
		presentstat_sample_to_d3d(&later, 0, &second);
		assert_ok(presentstat_d3d_compare(&first, &second, &schedule, &result));
		assert_int_equal(result.net, stalls[i]);
	}
}

static void the_sync_count_shows_a_frame_that_is_a_refresh_late(void **state)
{
	struct desk *desk = start(state);
	uint32_t last = 0, steps[3] = { 0 };

	for (int i = 0; i < 10; i++) {
		struct presentstat_d3d_sample d3d;
		struct presentstat_sample sample;

		play(desk, 1, i == 5 ? 2 : 1);
		wait_for(desk, desk->last_id - 1);
		sample = true_sample(desk);
		presentstat_sample_to_d3d(&sample, 0, &d3d);
		if (i && d3d.stats.SyncRefreshCount - last < ARRAY_SIZE(steps))
			steps[d3d.stats.SyncRefreshCount - last]++;
		last = d3d.stats.SyncRefreshCount;
	}
	assert_int_equal(steps[1], 8);
	assert_int_equal(steps[2], 1);
}

/* Five frames with ids 1, 2, 3, 7 and 8 above the last. The third may be replaced at once. */
static int64_t net_with_gaps(struct desk *desk, bool replaces, unsigned int refreshes)
{
	uint64_t base = desk->last_id, ids[] = { base + 1, base + 2, base + 3, base + 7, base + 8 };
	struct presentstat_sample earlier, later;

	desk_present_after(desk, ids[0], 1);
	desk_present_after(desk, ids[1], 1);
	wait_for(desk, ids[0]);
	earlier = true_sample(desk);
	desk_present_after(desk, ids[2], refreshes);
	if (replaces)
		desk_present(desk, ids[3]);
	else
		desk_present_after(desk, ids[3], 1);
	desk_present_after(desk, ids[4], 1);
	assert_int_equal(wait_for(desk, ids[2]).outcome,
			 replaces ? PRESENTSTAT_OUTCOME_SUPERSEDED : PRESENTSTAT_OUTCOME_SHOWN);
	assert_int_equal(!desk_record(desk, ids[2]).outcome, replaces);
	wait_for(desk, ids[3]);
	later = true_sample(desk);
	return compare(&earlier, &later, (struct presentstat_schedule){ 1, ids, 5, { 0 } }).net;
}

static void ids_with_gaps_show_drops_and_repeats(void **state)
{
	struct desk *desk = start(state);

	assert_int_equal(net_with_gaps(desk, false, 1), 0);
	assert_int_equal(net_with_gaps(desk, true, 1), -1);
	assert_int_equal(net_with_gaps(desk, false, 2), 1);
}

static void waits_give_the_modules_frames_and_vblanks(void **state)
{
	struct desk *desk = start(state);
	struct presentstat_window_frame frame;
	struct presentstat_present record;
	struct presentstat_vblank vblank;

	play(desk, PRESENTSTAT_WINDOW_HISTORY, 1);
	assert_refused(
		presentstat_window_wait_for_present(desk->statistics, desk->last_id, 0, &frame),
		ETIMEDOUT);
	assert_refused(presentstat_window_wait_for_present(desk->statistics, 1, 0, &frame),
		       ENODATA);
	for (uint64_t id = desk->last_id - 200; id <= desk->last_id; id++) {
		frame = wait_for(desk, id);
		record = desk_record(desk, id);
		assert_int_equal(frame.display_ns, record.display_ns);
		assert_int_equal(frame.refresh, record.refresh);
		assert_bits_set(frame.flags, PRESENTSTAT_WINDOW_FRAME_EXACT);
	}
	record = desk_record(desk, desk->last_id);
	for (int64_t i = 1; i <= 3; i++) {
		assert_ok(presentstat_window_wait_for_vblank(desk->statistics, FOREVER, &vblank));
		assert_int_equal(vblank.refresh, record.refresh + i);
		assert_near(vblank.time_ns, record.display_ns + i * desk_period_ns(desk), 1000);
		assert_int_equal(desk_sample(desk).stats.sync_refresh, vblank.refresh);
	}
}

static void recovery_advises_by_a_windows_lateness(void **state)
{
	struct presentstat_recovery recovery = { .queue_length = 5, .sync_interval = 1 };
	struct desk *desk = start(state);
	struct presentstat_sample sample = true_sample(desk);
	uint64_t offset = sample.stats.present_refresh - sample.stats.present_id;
	unsigned int advised = 0;

	for (int i = 0; i < 10; i++) {
		play(desk, 1, i == 4 ? 4 : 1);
		sample = true_sample(desk);
		if (presentstat_recovery_check(&recovery, &sample,
					       sample.stats.present_id + offset)) {
			assert_int_equal(recovery.frames, 3);
			advised++;
		}
	}
	assert_int_equal(advised, 1);
}

static void without_the_module_times_are_marked_as_reported(void **state)
{
	struct presentstat_sample earlier, later;
	struct presentstat_window_frame frame;
	struct presentstat_d3d_sample d3d;
	struct presentstat_vblank vblank;
	struct desk *desk = *state;

	presentstat_window_destroy(desk->statistics);
	become(ALICE);
	assert_ok(presentstat_window_create(desk->window.display, desk->window.surface,
					    &desk->statistics));
	become(ROOT);
	desk->window.statistics = desk->statistics;
	start(state);
	earlier = desk_sample(desk);
	play(desk, 1, 4);
	play(desk, 10, 1);
	later = desk_sample(desk);
	assert_int_equal(later.flags, PRESENTSTAT_SAMPLE_REPORTED | PRESENTSTAT_SAMPLE_ESTIMATED);
	assert_bits_clear(later.stats.valid, PRESENTSTAT_STATS_PRESENT_REFRESH);
	assert_int_equal(later.stats.crtc_id, 0);
	assert_int_equal(
		compare(&earlier, &later, (struct presentstat_schedule){ .sync_interval = 1 }).net,
		3);
	assert_int_equal(
		presentstat_recovery_check(&(struct presentstat_recovery){ .queue_length = 2 },
					   &later, later.stats.present_refresh - 3),
		PRESENTSTAT_ADVICE_CATCH_UP);
	frame = wait_for(desk, desk->last_id);
	assert_bits_clear(frame.flags, PRESENTSTAT_WINDOW_FRAME_EXACT);
	assert_near(frame.display_ns, desk_record(desk, frame.id).display_ns, 1000);
	assert_ok(presentstat_window_wait_for_vblank(desk->statistics, FOREVER, &vblank));
	assert_int_equal(vblank.flags, PRESENTSTAT_VBLANK_PREDICTED);
	assert_near(vblank.time_ns, frame.display_ns + desk_period_ns(desk), 10000);
	guest_sleep_until(vblank.time_ns + REFRESH_NS);
	later = desk_sample(desk);
	presentstat_sample_to_d3d(&later, 0, &d3d);
	assert_int_equal(later.stats.sync_ns, frame.display_ns);
	assert_bits_set(d3d.flags, PRESENTSTAT_D3D_SYNC_STALE);
}

struct watcher {
	struct presentstat_window *window;
	uint64_t id, last_id;
	unsigned int shown;
};

static void *watch(void *data)
{
	struct presentstat_window_frame frame;
	struct watcher *watcher = data;

	while (watcher->id <= watcher->last_id) {
		int err = presentstat_window_wait_for_present(watcher->window, watcher->id, FOREVER,
							      &frame);

		if (err == -ESRCH) {
			guest_sleep_until(guest_now_ns() + GUEST_MS);
			continue;
		}
		watcher->shown += !err && frame.outcome == PRESENTSTAT_OUTCOME_SHOWN;
		watcher->id++;
	}
	return NULL;
}

static void threads_wait_while_the_program_reads_its_own_events(void **state)
{
	struct desk *desk = start(state);
	uint64_t first_id = desk->last_id + 1, last_id = first_id + 119;
	struct watcher watchers[2];
	pthread_t threads[2];

	for (int i = 0; i < 2; i++) {
		watchers[i] = (struct watcher){ desk->statistics, first_id, last_id, 0 };
		assert_ok(pthread_create(&threads[i], NULL, watch, &watchers[i]));
	}
	play(desk, 120, 1);
	for (int i = 0; i < 2; i++) {
		assert_ok(pthread_join(threads[i], NULL));
		assert_int_equal(watchers[i].shown, 120);
	}
	assert_int_equal(desk_record(desk, last_id).refresh - desk_record(desk, first_id).refresh,
			 119);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DESK_TEST(nothing_is_claimed_before_the_first_frame),
		DESK_TEST(a_perfect_30_fps_has_none_dropped),
		DESK_TEST(four_stalls_give_their_exact_repeats),
		DESK_TEST(the_sync_count_shows_a_frame_that_is_a_refresh_late),
		DESK_TEST(ids_with_gaps_show_drops_and_repeats),
		DESK_TEST(waits_give_the_modules_frames_and_vblanks),
		DESK_TEST(recovery_advises_by_a_windows_lateness),
		DESK_TEST(without_the_module_times_are_marked_as_reported),
		DESK_TEST(threads_wait_while_the_program_reads_its_own_events),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
