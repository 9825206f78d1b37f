/* SPDX-License-Identifier: MIT */
/* The first sentence of a verdict: what the viewer saw, and how bad it was. */
#ifndef CLI_VIEW_SEEN_H
#define CLI_VIEW_SEEN_H

#include "cli/view/sentence.h"

#define NO_ID_REASON \
	"presentstat could not ask the compositor: that takes a Wayland object id that the program has freed, and it had freed too few"

void say_what_was_seen(const struct summary *summary, struct sentence *seen);

#endif
