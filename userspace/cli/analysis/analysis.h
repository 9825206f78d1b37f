/* SPDX-License-Identifier: MIT */
/* The one analysis behind every view: events go in, judged frames and totals come out. No I/O. */
#ifndef CLI_ANALYSIS_ANALYSIS_H
#define CLI_ANALYSIS_ANALYSIS_H

#include "cli/analysis/subject.h"
#include "cli/util/options.h"

/* It hears only of what is selected, and in the time asked for. Any function may be NULL. */
struct listener {
	/* Each frame at once, measured but not judged. */
	void (*frame)(void *data, struct subject *subject, const struct frame *frame);
	/* Later, each of them that has a frame time; and the pause that ends a stream. */
	void (*judged)(void *data, struct subject *subject, const struct frame *frame);
	/* Epochs, losses and frame reports, at once. */
	void (*event)(void *data, struct subject *subject, const struct event *event);
	/* A frame that was sent, once its slices and its present are in. */
	void (*sent)(void *data, struct subject *subject, const struct sent_frame *frame);
	void *data;
};

struct analysis {
	struct scope scope;
	struct listener listener;
	/* What views call it. The caller sets it. */
	const char *name;
	/* The end is only the present moment, so that a pause there is still going on. */
	bool is_live;

	struct header header;
	/* The time that views call 0: the start less the history asked for, or the first present.
	 */
	int64_t origin_ns;
	/* The time asked for, on the events' clock. */
	int64_t from_ns, to_ns;
	int64_t end_ns;
	/* It has no end event. */
	bool truncated;
	/* 0, or an enum unseen. */
	int64_t unseen;

	/* Once finished, the first @count are the selected ones, and those with frames lead.
	 * Windows come before displays. */
	struct subject **subjects;
	size_t count, total, capacity;
	size_t windows;
	/* By a hash of their ids, the subjects that were last looked for. */
	struct subject *recent[256];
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
/* Whether people are shown it: not a minor window, nor a display behind the program of a run. */
bool subject_is_listed(const struct subject *subject);

/* These tell what lies in the time asked for. */
bool analysis_covers(const struct analysis *analysis, int64_t time_ns);
int64_t analysis_overlap_ns(const struct analysis *analysis, int64_t start_ns, int64_t end_ns);
/* By the wall clock; UNKNOWN if the recording does not tell. */
int64_t analysis_unix_ns(const struct analysis *analysis, int64_t time_ns);

#endif
