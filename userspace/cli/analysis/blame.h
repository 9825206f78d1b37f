/* SPDX-License-Identifier: MIT */
/* Decides whose fault each refresh of a hitch or a stall was. */
#ifndef CLI_ANALYSIS_BLAME_H
#define CLI_ANALYSIS_BLAME_H

#include "cli/analysis/frame.h"

#define RECENT_KEPT 31

/* Learns when a compositor takes a window's frames. Zeroed, it knows nothing. */
struct latch {
	/* To the display: from being rendered, and from the compositor's submit. */
	struct recent {
		int64_t ns[RECENT_KEPT];
		uint64_t count;
	} latencies, leads;
};

void latch_learn(struct latch *latch, const struct present *shown);
int64_t latch_estimate_ns(const struct latch *latch, const struct present *present);

/* The link with the most, or LINK_COUNT if none has any. */
enum link main_link(const int64_t missed[LINK_COUNT]);
/* Sets @frame->missed and @frame->drifted, once it is judged. @next may be NULL. */
void blame(struct frame *frame, const struct frame *next);
/* What a window's pause mostly waited for, charged or not; or LINK_COUNT. */
enum link link_of_pause(const struct frame *pause);
/* Whether the frame would have been shown sooner but for its fence. */
bool waited_for_gpu(const struct frame *frame);

#endif
