// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>

#include "pacing/queue.h"

#define DEFAULT_LENGTH 3

int ps_queue_length(const struct presentstat_queue_config *config)
{
	if (config->length > PRESENTSTAT_QUEUE_MAX_LENGTH ||
	    (config->flags & ~PRESENTSTAT_QUEUE_THREAD) || config->padding[0] ||
	    config->padding[1] || config->padding[2] || config->padding[3])
		return -EINVAL;
	return config->length ?: DEFAULT_LENGTH;
}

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
		return !(frame->flags & ~PRESENTSTAT_FRAME_IMMEDIATE);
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

static void take_out(struct ps_queue *queue, unsigned int place)
{
	memmove(queue->waiting + place, queue->waiting + place + 1,
		(--queue->waiting_count - place) * sizeof(*queue->waiting));
	queue->committed -= place < queue->committed;
}

void ps_queue_skip(struct ps_queue *queue, const struct presentstat_frame *frame)
{
	drop(queue, &(struct ps_queued){ .frame = *frame }, PRESENTSTAT_OUTCOME_SUPERSEDED);
	queue->submitted_id = frame->id;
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
	return queue->waiting_count > queue->committed ? queue->waiting + queue->committed : NULL;
}

const struct ps_queued *ps_queue_rival(const struct ps_queue *queue)
{
	const struct ps_queued *next = queue->waiting + queue->committed;

	return queue->waiting_count > queue->committed + 1 &&
			       (next[0].frame.flags & next[1].frame.flags &
				PRESENTSTAT_FRAME_TIMED) ?
		       next + 1 :
		       NULL;
}

bool ps_queue_take_turn(struct ps_queue *queue, int64_t now_ns, bool overtaken,
			struct presentstat_frame *frame)
{
	struct ps_queued *next = queue->waiting + queue->committed;

	if (overtaken || ((next->frame.flags & PRESENTSTAT_FRAME_IMMEDIATE) &&
			  queue->waiting_count > queue->committed + 1)) {
		drop(queue, next, PRESENTSTAT_OUTCOME_SUPERSEDED);
		take_out(queue, queue->committed);
		return false;
	}
	*frame = next->frame;
	next->frame.in_fence_fd = -1;
	next->commit_ns = now_ns;
	queue->committed++;
	return true;
}

void ps_queue_discarded(struct ps_queue *queue)
{
	drop(queue, queue->waiting, PRESENTSTAT_OUTCOME_SUPERSEDED);
	take_out(queue, 0);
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
	uint32_t refreshes = ps_queued_refreshes(first);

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
	take_out(queue, 0);
}

void ps_queue_forget_tokens(struct ps_queue *queue)
{
	for (unsigned int i = 0; i < queue->waiting_count; i++) {
		if (queue->waiting[i].token_id)
			queue->waiting[i].frame.sync_interval = 1;
		queue->waiting[i].token_id = 0;
	}
}

void ps_queue_flush(struct ps_queue *queue, bool refused)
{
	leave_screen(queue);
	while (queue->waiting_count) {
		drop(queue, queue->waiting,
		     queue->committed && !refused ? PRESENTSTAT_OUTCOME_UNOBSERVED :
						    PRESENTSTAT_OUTCOME_FLUSHED);
		take_out(queue, 0);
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
