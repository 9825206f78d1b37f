/* SPDX-License-Identifier: MIT */
/* One subject in a few words, for where there is room for no more. */
#ifndef CLI_VIEW_GLANCE_H
#define CLI_VIEW_GLANCE_H

#include "cli/view/sentence.h"

/*
 * "stuttering 48.8 fps, longest 100 ms, GPU late (game)". It has no title, and nothing that a
 * status bar could take for markup. @still_since_ns is UNKNOWN while frames keep coming.
 */
struct sentence glance_line(const struct summary *summary, int64_t still_since_ns);
/* The figures that matter most, in place of their table. Empty if none is known. */
struct sentence glance_figures(const struct summary *summary);

#endif
