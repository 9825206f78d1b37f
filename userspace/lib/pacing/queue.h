/* SPDX-License-Identifier: MIT */
/* The order of a swap chain's frames: waiting, committed, on screen, released. */
#ifndef PACING_QUEUE_H
#define PACING_QUEUE_H

#include "pacing/grid.h"

struct ps_queued {
	struct presentstat_frame frame;
	/* 0 if it is not paced. */
	uint64_t token_id;
	int64_t queued_ns;
	int64_t commit_ns;
};

/* For how many refreshes the frame claims the screen. */
static inline uint32_t ps_queued_refreshes(const struct ps_queued *queued)
{
	bool claims_none = queued->token_id || (queued->frame.flags & ~PRESENTSTAT_FRAME_REPLACE);

	return claims_none ? 1 : queued->frame.sync_interval;
}

/* What became of a commit. A time that is not known is 0. */
struct ps_flip {
	enum presentstat_outcome outcome;
	int64_t display_ns;
	int64_t ready_ns;
	int64_t programmed_ns;
	uint64_t refresh;
	bool has_refresh;
	/* display_ns is not the time of a vblank. */
	bool software_time;
};

struct ps_released {
	struct presentstat_release release;
	/* That of a frame that was never committed, which is still to be closed; else -1. */
	int fence_fd;
};

struct ps_queue {
	unsigned int length;
	/* Oldest first. So many are committed: one at most on a CRTC, and more in a window. */
	struct ps_queued waiting[PRESENTSTAT_QUEUE_MAX_LENGTH];
	unsigned int waiting_count;
	unsigned int committed;

	/* The frame that DRM scans out, if its id is not 0. */
	struct presentstat_release on_screen;
	/* The last frame seen to be shown, and how. */
	uint64_t shown_id;
	struct ps_flip last_flip;
	uint64_t frames_shown;
	uint64_t submitted_id;
	/* When the frame on screen has had its sync interval, and whether that was only one. */
	int64_t free_ns;
	bool free_at_once;

	struct ps_released released[PRESENTSTAT_QUEUE_MAX_BUFFERS];
	unsigned int released_first;
	unsigned int released_count;
};

/* Returns the length that @config asks for, or -EINVAL if what all queues share of it is bad. */
int ps_queue_length(const struct presentstat_queue_config *config);

/* Returns 0, -EINVAL, -EAGAIN or -ENOBUFS, and changes nothing. */
int ps_queue_check(const struct ps_queue *queue, const struct presentstat_frame *frame, bool paced);
void ps_queue_add(struct ps_queue *queue, const struct ps_queued *queued);
/* Accepts a frame and hands it back at once. It needs no room, so ignore -EAGAIN for it. */
void ps_queue_skip(struct ps_queue *queue, const struct presentstat_frame *frame);

/* The frame whose turn comes next, or NULL. */
const struct ps_queued *ps_queue_next(const struct ps_queue *queue);
/* At that frame's turn: commits it into @frame and returns true, or drops it as immediate or
 * as @overtaken by the next. */
bool ps_queue_take_turn(struct ps_queue *queue, int64_t now_ns, bool overtaken,
			struct presentstat_frame *frame);
/* The frame after the next if both are timed, since it overtakes that when it is due; or NULL. */
const struct ps_queued *ps_queue_rival(const struct ps_queue *queue);
/* Ends the first committed frame, which a compositor has discarded. */
void ps_queue_discarded(struct ps_queue *queue);
/* Ends the first committed frame, which then holds the screen from @slot_ns if it was shown. */
void ps_queue_flipped(struct ps_queue *queue, const struct ps_flip *flip, int64_t slot_ns,
		      double period_ns);
/* Paced frames stay, as ordinary ones. */
void ps_queue_forget_tokens(struct ps_queue *queue);
/* Releases every frame. @refused says that the committed one never got to DRM. */
void ps_queue_flush(struct ps_queue *queue, bool refused);

bool ps_queue_take_released(struct ps_queue *queue, struct ps_released *released);

#endif
