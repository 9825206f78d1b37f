/* SPDX-License-Identifier: MIT */
/* Matches a frame with the evidence and the probes of its time, and picks its cause. */
#ifndef CLI_ANALYSIS_EXPLAIN_H
#define CLI_ANALYSIS_EXPLAIN_H

#include "cli/analysis/frame.h"
#include "cli/analysis/store.h"

/* What the stream knows of the frames before. */
struct lead_up {
	/* The last one's commit; and when they last came at the display's full rate. */
	int64_t commit_ns, full_rate_ns;
	/* Its card, or UNKNOWN. */
	int64_t card;
};

/* Sets @frame->findings and its idleness, before it is judged. */
void explain(struct store *store, struct frame *frame, const struct lead_up *lead_up);
/* For a frame that has been judged, and was mostly kept by @link. That may be LINK_COUNT. */
struct finding finding_of_link(const struct frame *frame, enum link link);

#endif
