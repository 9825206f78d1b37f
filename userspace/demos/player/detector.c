// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "detector.h"

void detector_add_id(struct detector *detector, uint64_t id)
{
	if (detector->id_count == PRESENTSTAT_QUEUE_MAX_BUFFERS)
		memmove(detector->ids, detector->ids + 1, --detector->id_count * sizeof(id));
	detector->ids[detector->id_count++] = id;
}

void detector_add_sample(struct detector *detector, const struct presentstat_sample *sample)
{
	struct presentstat_schedule schedule = { .sync_interval = detector->sync_interval,
						 .ids = detector->ids,
						 .id_count = detector->id_count };
	struct presentstat_comparison change;

	/* Until two samples each have a frame on screen, there is nothing to compare. */
	if (!presentstat_compare(&detector->earlier, sample, &schedule, &change) && change.net) {
		printf("frames %" PRIu64 " to %" PRIu64 ": %" PRIu64 " repeated, %" PRIu64
		       " dropped\n",
		       (uint64_t)detector->earlier.stats.present_id,
		       (uint64_t)sample->stats.present_id, change.repeated, change.dropped);
		detector->repeated += change.repeated;
		detector->dropped += change.dropped;
	}
	detector->earlier = *sample;
}
