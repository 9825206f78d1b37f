/* SPDX-License-Identifier: MIT */
/* Finds repeats and drops by comparing each sample of the statistics with the one before. */
#ifndef PLAYER_DETECTOR_H
#define PLAYER_DETECTOR_H

#include <presentstat.h>

/* Zero it, and set the sync interval. */
struct detector {
	uint32_t sync_interval;
	struct presentstat_sample earlier;
	/* The latest ids submitted. A skipped frame leaves a gap, and is no drop. */
	uint64_t ids[PRESENTSTAT_QUEUE_MAX_BUFFERS];
	size_t id_count;
	uint64_t repeated, dropped;
};

void detector_add_id(struct detector *detector, uint64_t id);
/* Prints a line if frames were repeated or dropped since the last sample. */
void detector_add_sample(struct detector *detector, const struct presentstat_sample *sample);

#endif
