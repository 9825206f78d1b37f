/* SPDX-License-Identifier: MIT */
/* Gives a window's frame the times of the commit that put it on the screen. No I/O. */
#ifndef CLI_LIVE_JOIN_H
#define CLI_LIVE_JOIN_H

#include "cli/live/flips.h"

void join_to(struct present *frame, const struct flip_list *list, const struct flip *flip);
/* Makes a shown frame exact, if a commit has its time and was submitted after it. */
bool join_frame(const struct flips *flips, struct present *frame);
/* For an exact frame that was recorded without the times of its commit's threads: adds those. */
void join_again(const struct flips *flips, struct present *frame);

#endif
