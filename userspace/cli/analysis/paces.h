/* SPDX-License-Identifier: MIT */
/* Sorts a stream's frames by their pace, to find those that were slow. Zeroed, it is empty. */
#ifndef CLI_ANALYSIS_PACES_H
#define CLI_ANALYSIS_PACES_H

#include "cli/analysis/blame.h"
#include "cli/analysis/causes.h"

/* Some frame times, added up. Doubles cannot overflow, whatever a recording claims. */
struct tally {
	double frames, ns, lost_ns, gpu_waits;
	/* When the first began. */
	int64_t from_ns;
};

struct paces {
	/* Of the streams that have ended. Slow motion is what is under 20 fps, and no slowdown. */
	struct tally slowdown, slow_motion;
	/* Of the time lost to slowdowns, that in frames which were no motion. */
	double crawled_ns;
	/* Of the slowdowns. */
	struct causes causes;

	/* Of the stream under way, the quickest first. */
	struct pace_bin *bins;
	size_t count, capacity, latest;
	uint64_t frames;
	int64_t earlier_ns[2], quickest_ns;
	/* The usual frame time has jumped, and not only drifted. */
	bool stepped;
	/* The frames since the last pause that were no motion. */
	struct tally crawl;
};

static inline struct tally tally_of(const struct frame *frame)
{
	return (struct tally){ 1, frame->interval_ns, frame->time.lost_ns, frame->time.gpu_bound,
			       frame->present.display_ns - frame->interval_ns };
}

static inline void tally_add(struct tally *sum, struct tally part)
{
	if (!sum->frames || (part.frames && part.from_ns < sum->from_ns))
		sum->from_ns = part.from_ns;
	sum->frames += part.frames;
	sum->ns += part.ns;
	sum->lost_ns += part.lost_ns;
	sum->gpu_waits += part.gpu_waits;
}

/* It takes every judged frame. These two add a slowdown's blame to @charges. */
void paces_add(struct paces *paces, const struct frame *frame, bool judders,
	       struct charges *charges);
void paces_end_stream(struct paces *paces, struct charges *charges);

#endif
