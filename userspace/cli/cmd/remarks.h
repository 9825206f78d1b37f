/* SPDX-License-Identifier: MIT */
/* Tells the user what a recording lacks, as its events go by. Zeroed, it is ready. */
#ifndef CLI_CMD_REMARKS_H
#define CLI_CMD_REMARKS_H

#include "cli/event/event.h"

struct remarks {
	/* Of the whole recording so far. */
	int64_t frames, overrun;

	int64_t from_ns, start_ns;
	/* Freed at the end event. */
	struct remarked_display *displays;
	size_t count, capacity;
};

void remarks_add(struct remarks *remarks, const struct event *event);

#endif
