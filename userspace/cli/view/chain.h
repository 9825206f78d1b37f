/* SPDX-License-Identifier: MIT */
/* A frame's way to the screen, as far as it was observed. */
#ifndef CLI_VIEW_CHAIN_H
#define CLI_VIEW_CHAIN_H

#include "cli/analysis/frame.h"

#define MAX_LEGS 7

struct leg {
	/* Our own words, which need no escapes. */
	const char *name, *span;
	/* LINK_COUNT if it is no one link's time. */
	enum link link;
	int64_t from_ns, to_ns;
};

/* Its legs are in order, and do not overlap. */
struct chain {
	int count;
	struct leg legs[MAX_LEGS];
};

/* For a frame that has a frame time. It is empty if no frame is known to have ended that. */
struct chain chain_of(const struct frame *frame);

#endif
