/* SPDX-License-Identifier: MIT */
/* The one analysis behind every view: events go in, judged frames and totals come out. No I/O. */
#ifndef CLI_ANALYSIS_ANALYSIS_H
#define CLI_ANALYSIS_ANALYSIS_H

#include "cli/analysis/lacks.h"
#include "cli/analysis/subject.h"

struct analysis {
	struct timeline timeline;
	struct listener listener;
	/* What views call it. The caller sets it. */
	const char *name;
	int64_t end_ns;
	/* 0, or an enum unseen. */
	int64_t unseen;
	/* The process that opened a window and was not seen to draw, if that is known. */
	char unseen_program[NAME_SIZE], left_running[NAME_SIZE];
	struct lacks lacks;
	struct store store;
	/* Selected windows that closed with too few frames to judge, and were not kept. */
	int64_t forgotten_windows, forgotten_frames;

	/* Once finished, the first @count are the selected ones, and those with frames lead.
	 * Windows come before displays. */
	struct subject **subjects;
	size_t count, total, capacity;
	/* All the windows that it has met; and those of each kind that are not removed. */
	size_t windows, open_windows, displays;
	/* The @total when brief windows were last forgotten. */
	size_t swept;
	/* Those that are not removed, in lists by a hash of their ids. */
	struct subject *current[4096];
	/* Each is a card event, or the removal of one that could no longer be read. */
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
/* Once finished: the process of the busiest window, else the best name there is; or "". */
const char *analysis_program(const struct analysis *analysis);

#endif
