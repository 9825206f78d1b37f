// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "pacing/chain.h"

void ps_chain_init(struct ps_chain *chain, const struct presentstat_display *display,
		   unsigned int length, int64_t now_ns)
{
	memset(&chain->queue, 0, sizeof(chain->queue));
	chain->queue.length = length;
	chain->error = 0;
	ps_grid_init(&chain->grid, display, now_ns);
	ps_chain_reset_pacer(chain);
}

void ps_chain_reset_pacer(struct ps_chain *chain)
{
	ps_pacer_init(&chain->pacer, &chain->grid, !chain->queue.length);
	ps_queue_forget_tokens(&chain->queue);
}

int ps_present(struct ps_queue *queue, struct ps_pacer *pacer,
	       const struct presentstat_frame *frame, uint64_t token_id, bool in_vain,
	       int64_t now_ns)
{
	struct ps_queued queued = { .frame = *frame, .token_id = token_id, .queued_ns = now_ns };
	bool surplus = token_id && ps_pacer_is_surplus(pacer, token_id);
	int err = ps_queue_check(queue, frame, token_id);

	if (token_id && !surplus && token_id != ps_pacer_next_token(pacer))
		return -EINVAL;
	if (err && !(err == -EAGAIN && (surplus || in_vain)))
		return err;

	if (surplus || in_vain)
		ps_queue_skip(queue, frame);
	else
		ps_queue_add(queue, &queued);
	if (token_id && !surplus)
		ps_pacer_presented(pacer, token_id, frame->flags, now_ns);
	return 0;
}

bool ps_take_turn(struct ps_queue *queue, struct ps_pacer *pacer, int64_t now_ns, bool overtaken,
		  struct presentstat_frame *frame)
{
	uint64_t token_id = ps_queue_next(queue)->token_id;

	if (ps_queue_take_turn(queue, now_ns, overtaken, frame))
		return true;
	ps_pacer_dropped(pacer, token_id);
	return false;
}

int ps_chain_present(struct ps_chain *chain, const struct presentstat_frame *frame,
		     uint64_t token_id, int64_t now_ns)
{
	if (chain->error)
		return chain->error;
	if (!chain->queue.length)
		return -EOPNOTSUPP;
	return ps_present(&chain->queue, &chain->pacer, frame, token_id, false, now_ns);
}

static bool is_timed(const struct ps_queued *queued)
{
	return queued->frame.flags & PRESENTSTAT_FRAME_TIMED;
}

int64_t ps_chain_commit_time(const struct ps_chain *chain)
{
	const struct ps_queue *queue = &chain->queue;
	const struct ps_queued *next = ps_queue_next(queue);
	int64_t due_ns;

	if (!next || queue->committed)
		return PS_NEVER;
	if ((next->frame.flags & PRESENTSTAT_FRAME_UNSYNCED) && queue->free_at_once)
		return next->queued_ns;
	due_ns = is_timed(next) ? ps_grid_snap(&chain->grid, next->frame.time_ns) :
				  ps_pacer_hold_time(&chain->pacer, next->token_id);
	/* A display with vblanks keeps one refresh between two frames by itself. */
	if (!queue->free_at_once || chain->grid.kind == PRESENTSTAT_GRID_TIMER)
		due_ns = MAX(due_ns, queue->free_ns);
	return due_ns ? ps_grid_commit_time(&chain->grid, due_ns, next->queued_ns) :
			next->queued_ns;
}

/* Whether the frame after the next could be committed by now as well. */
static bool is_overtaken(const struct ps_chain *chain, int64_t now_ns)
{
	const struct ps_queued *after = ps_queue_rival(&chain->queue);

	return after &&
	       ps_grid_commit_time(&chain->grid, ps_grid_snap(&chain->grid, after->frame.time_ns),
				   after->queued_ns) <= now_ns;
}

bool ps_chain_take_commit(struct ps_chain *chain, int64_t now_ns, struct presentstat_frame *frame)
{
	while (ps_chain_commit_time(chain) <= now_ns) {
		if (ps_take_turn(&chain->queue, &chain->pacer, now_ns, is_overtaken(chain, now_ns),
				 frame))
			return true;
	}
	return false;
}

void ps_chain_flipped(struct ps_chain *chain, const struct ps_flip *flip)
{
	const struct ps_queued *queued = chain->queue.waiting;
	int64_t slot_ns = 0;

	if (!chain->queue.committed)
		return;
	if (flip->outcome == PRESENTSTAT_OUTCOME_SHOWN) {
		if (flip->has_refresh && !flip->software_time)
			ps_grid_observe(&chain->grid, flip->refresh, flip->display_ns);
		slot_ns = ps_grid_slot(&chain->grid, queued->commit_ns, flip->display_ns);
	}
	ps_pacer_flipped(&chain->pacer, queued, flip, slot_ns);
	ps_queue_flipped(&chain->queue, flip, slot_ns, chain->grid.period_ns);
}

void ps_chain_fail(struct ps_chain *chain, int error, bool refused)
{
	if (chain->error)
		return;
	chain->error = error;
	ps_queue_flush(&chain->queue, refused);
	ps_pacer_flush(&chain->pacer);
}

void ps_chain_get_stats(const struct ps_chain *chain, struct presentstat_stats *stats)
{
	const struct ps_queue *queue = &chain->queue;
	const struct ps_flip *flip = &queue->last_flip;

	stats->present_id = queue->shown_id;
	stats->present_refresh = flip->refresh;
	stats->present_ns = flip->display_ns;
	stats->submitted_id = queue->submitted_id;
	stats->frames_shown = queue->frames_shown;
	stats->open_commits = queue->waiting_count;
	stats->oldest_open_ns = queue->waiting_count ? queue->waiting->queued_ns : 0;
	stats->valid = (stats->valid & PRESENTSTAT_STATS_PERIOD) |
		       (flip->has_refresh ? PRESENTSTAT_STATS_PRESENT_REFRESH : 0) |
		       (queue->shown_id ? PRESENTSTAT_STATS_PRESENT_TIME : 0) |
		       (queue->waiting_count ? PRESENTSTAT_STATS_OLDEST_OPEN : 0);
	stats->flags = (stats->flags & ~PRESENTSTAT_STATS_SOFTWARE_TIME) |
		       (flip->software_time ? PRESENTSTAT_STATS_SOFTWARE_TIME : 0);
}
