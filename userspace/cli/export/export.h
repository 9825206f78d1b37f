/* SPDX-License-Identifier: MIT */
/* What a format is, and what it is given. */
#ifndef CLI_EXPORT_EXPORT_H
#define CLI_EXPORT_EXPORT_H

#include <stdio.h>

#include "cli/analysis/analysis.h"
#include "cli/util/output.h"

struct export_job {
	const struct export_format *format;
	struct output output;
	/* The output's text. */
	struct buffer *out;
	struct analysis analyses[2];
	int count;
	/* The format counts the rows or events that it has written. */
	int64_t entries;
	/* For a trace: how many it has, and whether its last event has arguments. */
	int processes;
	bool in_arguments;
	/* For a CSV: the row of a window that is being written, all such rows, and an errno. */
	struct buffer row;
	FILE *window_rows;
	int window_error;
	/* For a recording: the end of the whole, and whether any of it lay beyond the part. */
	struct event end;
	bool was_cut_short;
};

/* Any function may be NULL. */
struct export_format {
	const char *name;
	/* Only a CSV has this. It holds one subject, and has no place to mark a loss. */
	void (*write_head)(struct buffer *out, const struct subject *subject);
	bool can_compare;
	void (*begin)(struct export_job *job);
	/* Its data becomes the job. */
	const struct listener *listener;
	/* Called only if every recording was read whole. */
	void (*finish)(struct export_job *job);
};

extern const struct export_format html_format, mangohud_format, perfetto_format, presentmon_format,
	recording_format;

/* The subject's user_data, which starts zeroed. */
void *export_state(struct subject *subject, size_t size);
/* Call it after each row or event. */
void export_count_entry(struct export_job *job);

#endif
