/* SPDX-License-Identifier: MIT */
/* The one analysis behind every view: events go in, judged frames and totals come out. No I/O. */
#ifndef CLI_ANALYSIS_ANALYSIS_H
#define CLI_ANALYSIS_ANALYSIS_H

#include "cli/analysis/subject.h"

struct analysis {
	struct timeline timeline;
	struct listener listener;
	/* What views call it. The caller sets it. */
	const char *name;
	int64_t end_ns;
	/* 0, or an enum unseen. */
	int64_t unseen;

	/* Once finished, the first @count are the selected ones, and those with frames lead.
	 * Windows come before displays. */
	struct subject **subjects;
	size_t count, total, capacity;
	size_t windows;
	/* Those that are not removed, in lists by a hash of their ids. */
	struct subject *current[4096];
	struct event *cards;
	size_t card_count, card_capacity;
};

/* The analysis must not move. @listener may be NULL. */
void analysis_init(struct analysis *analysis, const struct scope *scope,
		   const struct listener *listener);
event_sink analysis_add;
/* After the last event. */
void analysis_finish(struct analysis *analysis);
void analysis_free(struct analysis *analysis);

/* Whether the recording is of one program, so that its displays are only the background. */
bool analysis_is_about_windows(const struct analysis *analysis);

#endif
