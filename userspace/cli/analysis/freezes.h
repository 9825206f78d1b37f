/* SPDX-License-Identifier: MIT */
/*
 * Finds the pauses that are hitches by what lies around them, which can take seconds to tell.
 * Zeroed, it has had no frame.
 */
#ifndef CLI_ANALYSIS_FREEZES_H
#define CLI_ANALYSIS_FREEZES_H

#include "cli/analysis/frame.h"

/* More than can lie within the motion that makes the longest freeze one. */
#define PAUSES_KEPT 16

struct held_pause {
	struct frame frame;
	/* Among the subject's faults. */
	size_t fault;
};

struct freezes {
	/* Two clocks, of which one runs while the picture moves and the other while it does not. */
	int64_t moved_ns, still_ns;
	/* Their readings at the latest pauses. The first is the start's. */
	struct pause_mark {
		int64_t moved_ns, still_before_ns, still_after_ns;
	} marks[PAUSES_KEPT];
	uint64_t pauses;
	/* A bit for each of those: it follows enough motion; the compositor kept it waiting; it is
	 * a freeze; and freezes_next() has given it. */
	uint32_t open, kept_waiting, found, given;
	/* Likewise; NULL until one is needed. */
	struct held_pause *held;
};

/* It takes every judged frame. A pause can be a freeze only if it has a @fault, which is else -1.
 */
void freezes_add(struct freezes *freezes, const struct frame *frame, ptrdiff_t fault);
/* Call it until it returns NULL after each frame. It gives them with their blame. */
const struct held_pause *freezes_next(struct freezes *freezes);
void freezes_end_stream(struct freezes *freezes);

#endif
