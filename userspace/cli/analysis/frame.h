/* SPDX-License-Identifier: MIT */
/* A frame, with all that the analysis finds out about it. */
#ifndef CLI_ANALYSIS_FRAME_H
#define CLI_ANALYSIS_FRAME_H

#include <sys/param.h>

#include "cli/analysis/finding.h"
#include "cli/analysis/judge.h"
#include "cli/event/event.h"

enum link {
#define LINK(name, ...) LINK_##name,
#include "cli/links.def"
	LINK_COUNT
};

/* A frame's chain, in order. A display's begins at the submit. */
enum phase {
	PHASE_CALLBACK,
	PHASE_DRAW,
	PHASE_RENDER,
	PHASE_SUBMIT,
	PHASE_FLIP_RENDER,
	PHASE_COUNT
};

/* Whose threads evidence is of. A display's submitter counts as its compositor. */
enum party {
	PARTY_PROGRAM,
	PARTY_COMPOSITOR,
	PARTY_COUNT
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
	/* Since the frame before was submitted, and that frame's step_of_each_ns(). */
	int64_t submit_step_ns, previous_step_ns;
	/* How long frames of unknown fate may have been shown for, just before its frame time. */
	int64_t unknown_ns;
	/* The submit of the first frame that has waited for the screen since the last was shown. */
	int64_t waiting_since_ns;
	/* When its callback was asked for, and each phase was done. Any may be UNKNOWN. */
	int64_t asked_ns, done_ns[PHASE_COUNT];
	/* By how much PHASE_CALLBACK may have been done sooner than the relay could see. */
	int64_t relay_waited_ns;
	/* Who does PHASE_SUBMIT, and who shows the frame after the last phase. */
	enum link submitter, shower;
	/* How long before a refresh a compositor must have it, and the display's blanking. */
	int64_t latch_ns, blank_ns;
	/* The grabber's part of the frame time, and whether that was long. */
	int64_t grab_wait_ns;
	bool held;
	/* It is one of the first since its window came back into sight. */
	bool resumed;
	/* A commit was stalled during its frame time. */
	bool stalled;
	/* It may have waited for a fence that was not timed. */
	bool hidden_fence;
	/* Its window's latencies vary, and it would have been as quick as the quickest of them. */
	bool near_latch;
	/* Its window has been scanned out directly, but it was not. */
	bool lost_direct;
	/* It was a hitch only because frames come evenly, a little slower than refreshes. */
	bool drifted;
	/* What would explain it, if that party turns out to be the late one. */
	struct finding findings[PARTY_COUNT];

	struct frame_time time;
	/* The time that it is blamed for, and that in refreshes. Most frames are on time, and then
	 * nothing in @missed needs to be looked at. */
	int64_t late_ns, missed[LINK_COUNT];
};

/* From one submit to the next, where frames were dropped in between too. */
static inline int64_t step_of_each_ns(const struct frame *frame)
{
	return frame->submit_step_ns / MAX(frame->present.id - frame->previous_id, 1);
}

/* Its program draws on demand, and nothing shows that it could not have drawn sooner. */
static inline bool keeps_no_pace(const struct frame *frame)
{
	return frame->time.on_demand && frame->time.idleness != IDLENESS_HELD;
}

/* Only tearing can show frames faster than the display refreshes. */
static inline int64_t shortest_frame_ns(const struct present *present)
{
	return present->flags & PRESENTSTAT_PRESENT_ASYNC ? 0 : present->period_ns;
}

#endif
