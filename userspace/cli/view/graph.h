/* SPDX-License-Identifier: MIT */
/* Draws the newest frame times in text: a column for each 125 ms, as high as its longest. */
#ifndef CLI_VIEW_GRAPH_H
#define CLI_VIEW_GRAPH_H

#include "cli/view/page.h"
#include "cli/view/series.h"

#define GRAPH_ROWS 3
#define GRAPH_LEGEND "s:submit g:GPU d:driver c:CPU h:hitch p:pause m:mode ?:unseen o:compositor"

/*
 * Adds GRAPH_ROWS lines of bars to @tall and one to @low, and to each a line of marks. The pages
 * have one width. @period_ns is 0 if unknown.
 */
void graph_draw(struct page *tall, struct page *low, const struct series *series,
		int64_t period_ns);

#endif
