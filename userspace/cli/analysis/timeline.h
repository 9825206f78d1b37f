/* SPDX-License-Identifier: MIT */
/* What holds for a whole recording, and the part of it that was asked for. Stages only read it. */
#ifndef CLI_ANALYSIS_TIMELINE_H
#define CLI_ANALYSIS_TIMELINE_H

#include <sys/param.h>

#include "cli/event/event.h"
#include "cli/util/options.h"

struct timeline {
	struct scope scope;
	struct header header;
	/* What views call 0: the start less the history asked for, or the first present. */
	int64_t origin_ns;
	/* The time asked for, on the events' clock. */
	int64_t from_ns, to_ns;
	/* It has no end event. */
	bool truncated;
	/* The end is only the present moment, so that a pause there is still going on. */
	bool is_live;
};

static inline bool timeline_covers(const struct timeline *timeline, int64_t time_ns)
{
	return time_ns >= timeline->from_ns && time_ns <= timeline->to_ns;
}

static inline int64_t timeline_overlap_ns(const struct timeline *timeline, int64_t start_ns,
					  int64_t end_ns)
{
	return MAX(MIN(end_ns, timeline->to_ns) - MAX(start_ns, timeline->from_ns), 0);
}

/* By the wall clock; UNKNOWN if the recording does not tell. */
static inline int64_t timeline_unix_ns(const struct timeline *timeline, int64_t time_ns)
{
	const struct header *header = &timeline->header;

	if (!is_known(header->start_unix_ns) || !is_known(header->start_ns))
		return UNKNOWN;
	return MAX(header->start_unix_ns + (time_ns - header->start_ns), UNKNOWN);
}

#endif
