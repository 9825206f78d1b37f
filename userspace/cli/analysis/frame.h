/* SPDX-License-Identifier: MIT */
/* A frame, with all that the analysis finds out about it. */
#ifndef CLI_ANALYSIS_FRAME_H
#define CLI_ANALYSIS_FRAME_H

#include "cli/analysis/judge.h"
#include "cli/event/event.h"

/* What can keep a frame from the screen. */
enum cause {
	/* For a window, this is its program. */
	CAUSE_SUBMIT,
	CAUSE_GPU,
	CAUSE_DRIVER,
	/* The submitter, or the driver's worker, would have been in time had it got one. */
	CAUSE_CPU,
	/* It takes the driver's place on a consumer's clock. */
	CAUSE_GRABBER,
	CAUSE_COMPOSITOR,
	CAUSE_COUNT
};

/* An unfinished frame time has one too: the last frame, with the stream's end as its display. */
struct frame {
	struct present present;
	/* Since the frame before was shown. It can be 0. */
	int64_t interval_ns;
	/* The same in refreshes; where they are not counted, in whole periods. */
	int64_t gap;
	/* The id of the frame before. */
	int64_t previous_id;
	/* When the commit before it was shown, frame or not. */
	int64_t previous_commit_ns;
	/* Since the frame before was submitted. */
	int64_t submit_step_ns;
	/* The submit of the first frame that has waited for the screen since the last was shown. */
	int64_t waiting_since_ns;
	int64_t blank_ns;
	/* A commit was stalled during its frame time. */
	bool stalled;
	/* It may have waited for a fence that was not timed. */
	bool hidden_fence;
	bool for_grabber;
	/* The grabber's part of the frame time, and whether that was long. */
	int64_t grab_wait_ns;
	bool held;
	bool of_window;
	/* For a window: when the first frame that waited was rendered, and the callback before it.
	 */
	int64_t rendered_ns, asked_ns, callback_ns;
	/* How long before a refresh its compositor must have a frame. */
	int64_t latch_ns;

	struct frame_time time;
	/* Refreshes lost to a hitch or a stall. */
	int64_t missed[CAUSE_COUNT];
	/* It was a hitch only because frames come evenly, a little slower than refreshes. */
	bool drifted;
};

/* Most frames are on time, and then nothing in their @missed needs to be looked at. */
static inline bool frame_may_have_missed(const struct frame *frame)
{
	return frame->time.lost_ns || frame->stalled;
}

/* The cause with the most, or CAUSE_COUNT if none has any. */
enum cause main_cause(const int64_t missed[CAUSE_COUNT]);

#endif
