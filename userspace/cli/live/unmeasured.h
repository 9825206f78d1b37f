/* SPDX-License-Identifier: MIT */
/* Tells of the frames that no window's own events account for. */
#ifndef CLI_LIVE_UNMEASURED_H
#define CLI_LIVE_UNMEASURED_H

#include "cli/live/feed.h"
#include "helpers/journal/journal.h"

#define UNCOUNTED ((struct frame_count){ UNKNOWN, UNKNOWN })

/* How much has been told of what a journal's limits left out. Zeroed, it has told nothing. */
struct limits_told {
	struct frame_count counts[LIMIT_COUNT];
	bool bypasses[BYPASS_COUNT];
	int64_t until_ns;
};

void give_unmeasured(const struct feed *feed, enum unmeasured_reason reason,
		     struct frame_count count, int64_t from_ns, int64_t until_ns);
/* Gives what the journal has left out since the last call. */
void give_left_out(const struct feed *feed, const struct journal *journal, struct limits_told *told,
		   int64_t now_ns);

#endif
