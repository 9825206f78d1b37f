/* SPDX-License-Identifier: MIT */
/* Remembers what still holds of a recording's lines, so that it can begin again at any one. */
#ifndef CLI_RECORDING_OPENING_H
#define CLI_RECORDING_OPENING_H

#include "cli/event/event.h"
#include "cli/util/buffer.h"

/* Zeroed, it knows nothing. */
struct opening {
	/* In the order in which they were first stated. */
	struct event *facts;
	size_t count, capacity;
	/* Of the earliest and the latest frame so far, or 0. */
	int64_t first_ns, last_ns;
};

void opening_note(struct opening *opening, const struct event *event);
/* The lines that follow the header, in place of all events so far. They tell of the cut. */
void opening_write(const struct opening *opening, struct buffer *out);
void opening_free(struct opening *opening);

#endif
