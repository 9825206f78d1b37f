/* SPDX-License-Identifier: MIT */
/* Decides whose fault each refresh was that a late frame missed. */
#ifndef CLI_ANALYSIS_BLAME_H
#define CLI_ANALYSIS_BLAME_H

#include "cli/analysis/frame.h"

#define RECENT_KEPT 31

/* Learns when a compositor takes a window's frames. Zeroed, it knows nothing. */
struct latch {
	/* To the display: from being rendered; the same of frames at the display's full rate;
	 * from the compositor's submit; and from the callback that it sent on taking the frame. */
	struct recent {
		int64_t ns[RECENT_KEPT];
		uint64_t count;
	} latencies, at_full_rate, leads, callback_leads;
};

/* What else is known of a late frame. */
enum clue {
	/* Nobody was late: two rates forced it. */
	CLUE_DRIFT,
	/* Other commits were shown during its frame time, at a fixed refresh rate or a variable
	 * one. */
	CLUE_OTHER_COMMITS,
	CLUE_FORCED_REFRESHES,
	CLUE_LOST_DIRECT,
	CLUE_COUNT
};

/* Late frames, added up. Zeroed, it has none. */
struct charges {
	double frames, refreshes[LINK_COUNT], maybe_gpu;
	/* The time that was lost, by which links are weighed. */
	double ns[LINK_COUNT], clue_ns[CLUE_COUNT];
	/* The frame that was charged most to each. */
	struct frame worst[LINK_COUNT];
};

void charges_add(struct charges *charges, const struct frame *frame);
/* Adds that @share of @part. */
void charges_merge(struct charges *charges, const struct charges *part, double share);

void latch_learn(struct latch *latch, const struct frame *shown, int64_t last_display_ns);
/* Sets @frame->latch_ns and @frame->near_latch. */
void latch_estimate(const struct latch *latch, struct frame *frame);

/* The link with the most, or LINK_COUNT if none has any. */
enum link main_link(const int64_t missed[LINK_COUNT]);
/* Sets @frame->missed and @frame->drifted, once it is judged. @next may be NULL. */
void blame(struct frame *frame, const struct frame *next);
/* The same for a frame that is slow, but no hitch. */
void blame_for(struct frame *frame, int64_t late_ns);
/* What a pause mostly waited for, charged or not; or LINK_COUNT. */
enum link link_of_pause(const struct frame *pause);
/* For a frame whose interval is the time that it was stalled for. */
enum link link_of_stall(const struct frame *stall);
/* Whether the frame would have been shown sooner but for its fence. */
bool waited_for_gpu(const struct frame *frame);

#endif
