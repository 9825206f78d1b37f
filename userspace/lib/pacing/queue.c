// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>

#include "pacing/queue.h"

static bool replaces(const struct ps_queue *queue, const struct presentstat_frame *frame)
{
	return (frame->flags & (PRESENTSTAT_FRAME_REPLACE | PRESENTSTAT_FRAME_UNSYNCED)) &&
	       queue->waiting_count > queue->committed &&
	       !queue->waiting[queue->waiting_count - 1].token_id;
}

static bool is_valid(const struct presentstat_frame *frame, bool paced)
{
	if (!frame->fb_id || frame->in_fence_fd < -1 || frame->padding ||
	    (frame->time_ns && frame->flags != PRESENTSTAT_FRAME_TIMED))
		return false;
	if (paced)
		return !frame->flags;
	if (frame->flags == PRESENTSTAT_FRAME_TIMED)
		return frame->time_ns > 0 && frame->time_ns <= PS_LATEST_NS;
	if (frame->flags == PRESENTSTAT_FRAME_UNSYNCED)
		return true;
	return frame->sync_interval >= 1 && frame->sync_interval <= PRESENTSTAT_MAX_SYNC_INTERVAL &&
	       (!frame->flags || frame->flags == PRESENTSTAT_FRAME_IMMEDIATE ||
		frame->flags == PRESENTSTAT_FRAME_REPLACE);
}

int ps_queue_check(const struct ps_queue *queue, const struct presentstat_frame *frame, bool paced)
{
	if (!is_valid(frame, paced) || frame->id <= queue->submitted_id)
		return -EINVAL;
	if (queue->released_count + queue->waiting_count + !!queue->on_screen.id ==
	    PRESENTSTAT_QUEUE_MAX_BUFFERS)
		return -ENOBUFS;
	return queue->waiting_count < queue->length || replaces(queue, frame) ? 0 : -EAGAIN;
}

static struct presentstat_release release_of(const struct presentstat_frame *frame,
					     enum presentstat_outcome outcome)
{
	return (struct presentstat_release){
		.id = frame->id,
		.fb_id = frame->fb_id,
		.outcome = outcome,
		.data = frame->data,
	};
}

static void hand_back(struct ps_queue *queue, struct presentstat_release release, int fence_fd)
{
	unsigned int place = queue->released_first + queue->released_count++;

	queue->released[place % PRESENTSTAT_QUEUE_MAX_BUFFERS] =
		(struct ps_released){ release, fence_fd };
}

static void drop(struct ps_queue *queue, const struct ps_queued *queued,
		 enum presentstat_outcome outcome)
{
	hand_back(queue, release_of(&queued->frame, outcome), queued->frame.in_fence_fd);
}

static void remove_first(struct ps_queue *queue)
{
	memmove(queue->waiting, queue->waiting + 1,
		--queue->waiting_count * sizeof(*queue->waiting));
	queue->committed = false;
}

void ps_queue_add(struct ps_queue *queue, const struct ps_queued *queued)
{
	if (replaces(queue, &queued->frame))
		drop(queue, &queue->waiting[--queue->waiting_count],
		     PRESENTSTAT_OUTCOME_SUPERSEDED);
	queue->waiting[queue->waiting_count++] = *queued;
	queue->submitted_id = queued->frame.id;
}

const struct ps_queued *ps_queue_next(const struct ps_queue *queue)
{
	return queue->waiting_count && !queue->committed ? queue->waiting : NULL;
}

bool ps_queue_take_turn(struct ps_queue *queue, int64_t now_ns, bool overtaken,
			struct presentstat_frame *frame)
{
	struct ps_queued *first = queue->waiting;

	if (overtaken ||
	    ((first->frame.flags & PRESENTSTAT_FRAME_IMMEDIATE) && queue->waiting_count > 1)) {
		drop(queue, first, PRESENTSTAT_OUTCOME_SUPERSEDED);
		remove_first(queue);
		return false;
	}
	*frame = first->frame;
	first->frame.in_fence_fd = -1;
	first->commit_ns = now_ns;
	queue->committed = true;
	return true;
}

static void leave_screen(struct ps_queue *queue)
{
	if (queue->on_screen.id)
		hand_back(queue, queue->on_screen, -1);
	queue->on_screen.id = 0;
}

void ps_queue_flipped(struct ps_queue *queue, const struct ps_flip *flip, int64_t slot_ns,
		      double period_ns)
{
	const struct ps_queued *first = queue->waiting;
	bool claims_none = first->token_id || (first->frame.flags & ~PRESENTSTAT_FRAME_REPLACE);
	uint32_t refreshes = claims_none ? 1 : first->frame.sync_interval;

	/* DRM has taken the buffer for scanout, whatever was seen of that. */
	leave_screen(queue);
	queue->on_screen = release_of(&first->frame, flip->outcome);
	if (flip->outcome == PRESENTSTAT_OUTCOME_SHOWN) {
		queue->on_screen.display_ns = flip->display_ns;
		queue->on_screen.refresh = flip->refresh;
		queue->on_screen.flags =
			PRESENTSTAT_RELEASE_DISPLAY_VALID |
			(flip->has_refresh ? PRESENTSTAT_RELEASE_REFRESH_VALID : 0);
		queue->last_flip = *flip;
		queue->shown_id = first->frame.id;
		queue->frames_shown++;
		queue->free_ns = slot_ns + (int64_t)(refreshes * period_ns);
		queue->free_at_once = refreshes == 1;
	}
	remove_first(queue);
}

void ps_queue_flush(struct ps_queue *queue, bool refused)
{
	leave_screen(queue);
	while (queue->waiting_count) {
		drop(queue, queue->waiting,
		     queue->committed && !refused ? PRESENTSTAT_OUTCOME_UNOBSERVED :
						    PRESENTSTAT_OUTCOME_FLUSHED);
		remove_first(queue);
	}
}

bool ps_queue_take_released(struct ps_queue *queue, struct ps_released *released)
{
	if (!queue->released_count)
		return false;
	*released = queue->released[queue->released_first];
	queue->released_first = (queue->released_first + 1) % PRESENTSTAT_QUEUE_MAX_BUFFERS;
	queue->released_count--;
	return true;
}
