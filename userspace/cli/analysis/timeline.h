/* SPDX-License-Identifier: MIT */
/* What holds for a whole recording, and the part of it that was asked for. Stages only read it. */
#ifndef CLI_ANALYSIS_TIMELINE_H
#define CLI_ANALYSIS_TIMELINE_H

#include <sys/param.h>

#include "cli/event/event.h"
#include "cli/util/options.h"

#define PERIODS_KEPT 8

struct timeline {
	struct scope scope;
	struct header header;
	/* What views call 0: the start less the history asked for, or the first present. */
	int64_t origin_ns;
	/* The time asked for, on the events' clock. */
	int64_t from_ns, to_ns;
	/* When the user last had the program stopped, and for how long in all. */
	int64_t stopped_from_ns, stopped_to_ns;
	double stopped_ns;
	/* The refresh periods of its first few displays, selected or not. The rest are 0. */
	int64_t periods_ns[PERIODS_KEPT];
	/* It has no end event. */
	bool truncated;
	bool relay_killed;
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

/* A program that goes on drawing then, having ignored the signal, has no frame time so long. */
static inline bool timeline_was_stopped(const struct timeline *timeline, int64_t start_ns,
					int64_t end_ns)
{
	int64_t from_ns = timeline->stopped_from_ns, to_ns = timeline->stopped_to_ns;

	return to_ns && MIN(end_ns, to_ns) - MAX(start_ns, from_ns) > (to_ns - from_ns) / 2;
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
