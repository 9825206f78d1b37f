/* SPDX-License-Identifier: MIT */
/* Keeps the module's records, to find the commit that put a window's frame on the screen. No I/O.
 */
#ifndef CLI_LIVE_JOIN_H
#define CLI_LIVE_JOIN_H

#include "cli/event/event.h"

/* The recent commits of each display. Zeroed, it has none. */
struct flips {
	struct flip_list *lists;
	size_t count, capacity;
};

/* It takes any event. */
void flips_add(struct flips *flips, const struct event *event);
void flips_forget(struct flips *flips, int64_t before_ns);
void flips_free(struct flips *flips);

/* Makes a shown frame exact, if a commit has its time and was submitted after it. */
bool join_frame(const struct flips *flips, struct present *frame);
/* For an exact frame that was recorded without the times of its commit's threads: adds those. */
void join_again(const struct flips *flips, struct present *frame);

#endif
