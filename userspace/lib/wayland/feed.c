// SPDX-License-Identifier: MIT
#include <errno.h>
#include <sys/param.h>

#include "commit-timing-client.h"
#include "fifo-client.h"
#include "wayland/feed.h"
#include "wayland/frames.h"

/* A commit cannot be taken back, as for a seek, so none is made further ahead than this. */
#define MOST_AHEAD_NS (NS_PER_S / 4)

int64_t ps_target_time(const struct presentstat_window *window, int64_t due_ns)
{
	const struct ps_grid *grid = &window->grid;

	if (grid->kind == PRESENTSTAT_GRID_VARIABLE)
		return due_ns;
	return (grid->guessed ? due_ns : ps_grid_snap(grid, due_ns)) - (int64_t)grid->period_ns / 2;
}

/*
 * Whether the last commit must stay for several refreshes. Only its flip tells when those end:
 * mutter lets a commit with no buffer pass a barrier at once, so barriers cannot count them.
 */
static bool last_is_long(const struct ps_queue *frames)
{
	return ps_queued_refreshes(&frames->waiting[frames->committed - 1]) > 1;
}

/* Whether it takes the place of the last commit. The oldest is as good as latched. */
static bool overrides(const struct ps_window_queue *queue, const struct ps_queued *next)
{
	return (next->frame.flags & PRESENTSTAT_FRAME_UNSYNCED) ||
	       (queue->fifo && (next->frame.flags & PRESENTSTAT_FRAME_REPLACE) &&
		queue->frames.committed > 1);
}

/* The time before which the frame must not be shown, or 0. */
static int64_t due_time(struct presentstat_window *window, const struct ps_queued *next)
{
	const struct ps_queue *frames = &window->queue->frames;
	int64_t due_ns =
		next->frame.time_ns ?: ps_pacer_hold_time(&window->pacer.machine, next->token_id);

	return frames->committed || frames->free_at_once ? due_ns : MAX(due_ns, frames->free_ns);
}

/*
 * An idle mutter allows itself as long to draw a timed frame as there was from its commit to the
 * next refresh. Only a thread can wait for a better moment without being away when that comes.
 */
static int64_t good_phase_time(const struct presentstat_window *window, int64_t due_ns)
{
	const struct ps_grid *grid = &window->grid;
	int64_t refresh_ns = ps_grid_ceil(grid, window->now_ns),
		half_ns = (int64_t)grid->period_ns / 2;

	if (!window->queue->threaded || grid->guessed || grid->kind != PRESENTSTAT_GRID_VBLANK ||
	    refresh_ns - window->now_ns > half_ns ||
	    due_ns - refresh_ns < window->latch.cutoff_ns + half_ns / 2)
		return 0;
	return refresh_ns + half_ns / 8;
}

static int64_t commit_time(struct presentstat_window *window, const struct ps_queued *next)
{
	int64_t due_ns = due_time(window, next);

	if (window->queue->timer)
		return MAX(due_ns - MOST_AHEAD_NS, good_phase_time(window, due_ns));
	return due_ns ? ps_latch_commit_time(&window->latch, &window->grid, due_ns) : 0;
}

int64_t ps_feed_time(struct presentstat_window *window)
{
	const struct ps_window_queue *queue = window->queue;
	const struct ps_queued *next = queue ? ps_queue_next(&queue->frames) : NULL;

	if (!next || window->fault)
		return PS_NEVER;
	if (queue->frames.committed && !overrides(queue, next) &&
	    (queue->barrier || last_is_long(&queue->frames)))
		return PS_NEVER;
	return commit_time(window, next);
}

static void lift_barrier(void *queue, struct wl_callback *barrier, uint32_t time)
{
	(void)time;
	wl_callback_destroy(barrier);
	((struct ps_window_queue *)queue)->barrier = NULL;
}

static void ask_for_callback(struct ps_window_queue *queue)
{
	static const struct wl_callback_listener listener = { lift_barrier };

	if (queue->barrier)
		wl_callback_destroy(queue->barrier);
	queue->barrier = wl_surface_frame(queue->surface);
	if (queue->barrier)
		wl_callback_add_listener(queue->barrier, &listener, queue);
}

/* A frame that sets no barrier is dropped if a newer one is ready by its turn. */
static void use_barriers(struct ps_window_queue *queue, uint32_t flags, bool waits)
{
	if (waits)
		wp_fifo_v1_wait_barrier(queue->fifo);
	if (!(flags & (PRESENTSTAT_FRAME_IMMEDIATE | PRESENTSTAT_FRAME_UNSYNCED)))
		wp_fifo_v1_set_barrier(queue->fifo);
}

/* Then it overtakes the last commit, if both are due at one refresh. */
static bool goes_by_time_alone(const struct ps_window_queue *queue, const struct ps_queued *next)
{
	return queue->timer && queue->frames.committed &&
	       (next[0].frame.flags & next[-1].frame.flags & PRESENTSTAT_FRAME_TIMED);
}

static void set_target(struct presentstat_window *window, int64_t due_ns)
{
	int64_t offset_ns, time_ns;

	if (presentstat_clock_offset(window->clock, &offset_ns))
		return;
	time_ns = MAX(ps_target_time(window, due_ns) + offset_ns, 0);
	wp_commit_timer_v1_set_timestamp(window->queue->timer, time_ns / NS_PER_S >> 32,
					 time_ns / NS_PER_S, time_ns % NS_PER_S);
}

static int commit(struct ps_window_queue *queue, const struct presentstat_frame *frame)
{
	if (queue->config.commit)
		return queue->config.commit(frame, &(int32_t){ -1 }, queue->config.data);
	wl_surface_attach(queue->surface, frame->data, 0, 0);
	wl_surface_damage(queue->surface, 0, 0, INT32_MAX, INT32_MAX);
	wl_surface_commit(queue->surface);
	return 0;
}

static int take_turn(struct presentstat_window *window, struct ps_window_queue *queue)
{
	const struct ps_queued next = *ps_queue_next(&queue->frames);
	const struct ps_queued *rival = ps_queue_rival(&queue->frames);
	int64_t due_ns = due_time(window, &next);
	bool waits = !overrides(queue, &next) &&
		     !goes_by_time_alone(queue, ps_queue_next(&queue->frames));
	struct presentstat_frame frame;
	struct ps_frame *asked;
	int err;

	if (!ps_take_turn(&queue->frames, &window->pacer.machine, window->now_ns,
			  rival && !queue->timer && commit_time(window, rival) <= window->now_ns,
			  &frame))
		return 0;
	if (queue->fifo)
		use_barriers(queue, frame.flags, waits);
	else
		ask_for_callback(queue);
	if (queue->timer && due_ns)
		set_target(window, due_ns);
	err = ps_ask(window, frame.id, next.token_id, due_ns);
	if (err)
		return err;
	asked = ps_frame_at(window, window->presented - 1);
	asked->queued = true;
	err = commit(queue, &frame);
	asked->committed_ns = presentstat_now_ns();
	wl_display_flush(window->display);
	return MIN(err, 0);
}

void ps_feed(struct presentstat_window *window)
{
	while (ps_feed_time(window) <= window->now_ns)
		window->fault = take_turn(window, window->queue);
}

void ps_feed_give_up(struct presentstat_window *window)
{
	struct ps_queue *frames = window->queue ? &window->queue->frames : NULL;
	struct presentstat_frame unused;

	while (frames && ps_queue_next(frames) && ps_queue_next(frames)->token_id)
		ps_take_turn(frames, &window->pacer.machine, window->now_ns, true, &unused);
}
