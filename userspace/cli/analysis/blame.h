/* SPDX-License-Identifier: MIT */
/* Decides whose fault each refresh of a hitch or a stall was. */
#ifndef CLI_ANALYSIS_BLAME_H
#define CLI_ANALYSIS_BLAME_H

#include "cli/analysis/frame.h"

/* Sets @frame->missed and @frame->drifted, once it is judged. @next may be NULL. */
void blame(struct frame *frame, const struct frame *next);
/* What a window's pause mostly waited for, charged or not; or CAUSE_COUNT. */
enum cause cause_of_pause(const struct frame *pause);
/* Whether the frame would have been shown sooner but for its fence. */
bool waited_for_gpu(const struct frame *frame);

#endif
