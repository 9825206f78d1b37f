/* SPDX-License-Identifier: MIT */
/* Adds up the causes of late frames, and drops the names that may be chance. */
#ifndef CLI_ANALYSIS_CAUSES_H
#define CLI_ANALYSIS_CAUSES_H

#include "cli/analysis/frame.h"

struct cause_row {
	/* That of the frame in which it was seen for longest. */
	struct finding finding;
	/* LINK_COUNT if nobody was late. */
	enum link link;
	/* The second counts each set of evidence once. */
	double hitches, sightings;
	/* The second is the part of it that was lost in slowdowns. */
	double lost_ns, steady_ns;
	/* The part that is put down to evidence of slow frames. causes_add() sets it. */
	double even_ns;
	/* It has recurred enough, if it had to. */
	bool holds;
};

/* Zeroed, it has none. */
struct causes {
	struct cause_row *at;
	size_t count, capacity;
};

/* For a frame that has been blamed, and lost that much. */
struct cause_row cause_of_frame(const struct frame *frame, int64_t lost_ns);
void causes_add(struct causes *causes, const struct cause_row *row);
/* Adds that @share of @part. */
void causes_merge(struct causes *causes, const struct causes *part, double share);
/* Decides which of @found hold, and fills @said with what can be said, the costliest first. */
void causes_settle(struct causes *found, struct causes *said);
/* What can be said of one frame's, once @found is settled. */
struct finding causes_confirm(const struct causes *found, const struct cause_row *row);
void causes_free(struct causes *causes);

#endif
