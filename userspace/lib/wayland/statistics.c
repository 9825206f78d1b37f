// SPDX-License-Identifier: MIT
/* A window's samples, and the waits for its frames and vblanks. */
#include <errno.h>
#include <sys/param.h>

#include "wayland/place.h"
#include "wayland/wait.h"

#define NEAR_VBLANK_NS (2 * NS_PER_MS)

/* Of the display's own statistics, only its state and its latest vblank stay. */
static void describe_frames(struct presentstat_window *window, struct presentstat_stats *stats)
{
	const struct ps_queue *queue = window->queue ? &window->queue->frames : NULL;

	stats->epoch = window->place.epoch + 1;
	stats->now_ns = MAX(stats->now_ns, window->now_ns);
	stats->present_id = window->shown.id;
	stats->present_ns = window->shown.display_ns;
	stats->present_refresh = window->place.refresh;
	stats->submitted_id = ps_last_id(window);
	stats->frames_shown = window->frames_shown;
	stats->cursor_moves = 0;
	stats->open_commits = window->presented - window->settled;
	stats->oldest_open_ns =
		stats->open_commits ? ps_frame_at(window, window->settled)->facts.present_ns : 0;
	if (queue && queue->waiting_count) {
		stats->open_commits += queue->waiting_count - queue->committed;
		stats->oldest_open_ns = queue->waiting->queued_ns;
	}
	stats->flags &= ~PRESENTSTAT_STATS_SOFTWARE_TIME;
	stats->valid = (stats->valid & PRESENTSTAT_STATS_PERIOD) |
		       (window->place.counted ? PRESENTSTAT_STATS_PRESENT_REFRESH : 0) |
		       (window->shown.id ? PRESENTSTAT_STATS_PRESENT_TIME : 0) |
		       (stats->open_commits ? PRESENTSTAT_STATS_OLDEST_OPEN : 0);
}

/* Without DRM's counts, the last frame shown is also the latest vblank that is known of. */
static uint32_t estimate_counts(const struct presentstat_window *window,
				struct presentstat_stats *stats)
{
	if (window->place.counted || window->grid.guessed ||
	    window->grid.kind != PRESENTSTAT_GRID_VBLANK)
		return 0;
	stats->sync = PRESENTSTAT_SYNC_NONE;
	stats->sync_refresh = window->place.refresh;
	stats->sync_ns = window->place.time_ns;
	stats->period_ns = ps_nearest(window->grid.mode_period_ns);
	stats->valid |= PRESENTSTAT_STATS_PERIOD;
	/* The compositor has a quarter of a period to tell of the next one. */
	return PRESENTSTAT_SAMPLE_ESTIMATED |
	       (stats->now_ns - stats->sync_ns > window->grid.period_ns * 5 / 4 ?
			PRESENTSTAT_SAMPLE_STALE :
			0);
}

int presentstat_window_get_sample(struct presentstat_window *window,
				  struct presentstat_sample *sample)
{
	struct presentstat_stats stats;
	uint32_t flags;

	ps_enter(window);
	if (ps_advance(window))
		return ps_leave(window, window->fault);
	window->display_news = ps_check_display(window, &stats) ?: window->display_news;
	describe_frames(window, &stats);
	flags = estimate_counts(window, &stats);
	if (window->shown.id && !(window->shown.flags & PRESENTSTAT_WINDOW_FRAME_EXACT))
		flags |= PRESENTSTAT_SAMPLE_REPORTED;
	if (window->series_epoch != stats.epoch) {
		window->series_epoch = stats.epoch;
		window->series_ns = stats.now_ns;
		flags |= PRESENTSTAT_SAMPLE_DISJOINT;
	}
	*sample = (struct presentstat_sample){ stats, window->series_ns, flags, { 0 } };
	return ps_leave(window, 0);
}

struct present_wait {
	uint64_t id;
	struct presentstat_window_frame *frame;
};

static bool awaits_commit(const struct ps_window_queue *queue, uint64_t id)
{
	for (unsigned int i = queue->frames.committed; i < queue->frames.waiting_count; i++) {
		if (queue->frames.waiting[i].frame.id == id)
			return true;
	}
	return false;
}

static int try_present(struct presentstat_window *window, void *data, int64_t *again_ns)
{
	uint64_t kept = MIN(window->presented, PRESENTSTAT_WINDOW_HISTORY);
	const struct present_wait *wait = data;

	(void)again_ns;
	if (window->queue && awaits_commit(window->queue, wait->id))
		return -EAGAIN;
	for (uint64_t ago = 1; ago <= kept; ago++) {
		const struct presentstat_window_frame *facts =
			&ps_frame_at(window, window->presented - ago)->facts;

		if (facts->id < wait->id)
			return -ESRCH;
		if (facts->id != wait->id)
			continue;
		if (facts->outcome)
			*wait->frame = *facts;
		return facts->outcome ? 0 : -EAGAIN;
	}
	return kept < window->presented ? -ENODATA : -ESRCH;
}

int presentstat_window_wait_for_present(struct presentstat_window *window, uint64_t id,
					int64_t timeout_ns, struct presentstat_window_frame *frame)
{
	ps_enter(window);
	return ps_leave(window, ps_wait(window, timeout_ns, try_present,
					&(struct present_wait){ id, frame }));
}

static int try_predicted(struct presentstat_window *window, void *data, int64_t *again_ns)
{
	const struct presentstat_vblank *vblank = data;

	*again_ns = vblank->time_ns;
	return window->now_ns >= vblank->time_ns ? 0 : -EAGAIN;
}

static int wait_for_predicted(struct presentstat_window *window, int64_t timeout_ns,
			      struct presentstat_vblank *vblank)
{
	const struct ps_place *place = &window->place;
	int64_t time_ns = ps_grid_ceil(&window->grid, window->now_ns + 1);

	if (window->grid.kind != PRESENTSTAT_GRID_VBLANK)
		return -EOPNOTSUPP;
	*vblank = (struct presentstat_vblank){
		.refresh = place->refresh +
			   ps_nearest((time_ns - place->time_ns) / window->grid.period_ns),
		.time_ns = time_ns,
		.flags = PRESENTSTAT_VBLANK_PREDICTED,
	};
	return ps_wait(window, timeout_ns, try_predicted, vblank);
}

static int wait_on_card(struct presentstat_window *window, int64_t timeout_ns,
			struct presentstat_vblank *vblank)
{
	int64_t end_ns = window->now_ns + MIN(timeout_ns, PS_LATEST_NS);
	int64_t near_ns = ps_grid_ceil(&window->grid, window->now_ns) - NEAR_VBLANK_NS;
	const struct ps_place place = window->place;
	int err;

	/* Nothing commits for a queue during the wait on the card, so that is kept short. */
	while (window->queue && !window->fault && window->now_ns < MIN(near_ns, end_ns)) {
		ps_sleep(window, MIN(near_ns, end_ns));
		timeout_ns = MAX(end_ns - window->now_ns, 0);
	}
	wl_display_flush(window->display);
	pthread_mutex_unlock(&window->lock);
	err = presentstat_wait_for_vblank(place.card, place.crtc_id, timeout_ns, vblank);
	ps_enter(window);
	return ps_take_news(window) ?: err;
}

int presentstat_window_wait_for_vblank(struct presentstat_window *window, int64_t timeout_ns,
				       struct presentstat_vblank *vblank)
{
	struct presentstat_vblank next;
	int err;

	ps_enter(window);
	ps_advance(window);
	err = ps_take_news(window);
	if (!err && window->grid.guessed)
		err = -ENODATA;
	if (!err)
		err = (window->place.counted ? wait_on_card :
					       wait_for_predicted)(window, timeout_ns, &next);
	if (!err) {
		*vblank = next;
		vblank->epoch = window->place.epoch + 1;
	}
	return ps_leave(window, err);
}
