/* SPDX-License-Identifier: MIT */
/*
 * A subject's frame times, for the page's script to zoom into. They are runs of frames, with spaces
 * between. A run is LENGTH[,FLAGS[,GAP BEFORE[,FRAMES,SHORTEST,LONGEST]]], in microseconds.
 */
#ifndef CLI_VIEW_ZOOM_H
#define CLI_VIEW_ZOOM_H

#include "cli/util/buffer.h"
#include "cli/view/series.h"

/* The script has these numbers too. Above them is a bit for each enum mark. */
enum run_flag {
	RUN_PAUSE = 1,
	RUN_REST = 2,
	RUN_RESTART = 4,
	RUN_FIRST_MARK = 8
};

/* Writes at most @most runs, and says what that cost. The subject has a series. */
void zoom_write(struct buffer *out, const struct subject *subject, size_t most);

#endif
