// SPDX-License-Identifier: MIT
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "cli/export/csv.h"

struct buffer *csv_begin_row(struct export_job *job, const struct subject *subject)
{
	if (subject_is_window(subject)) {
		job->row.length = 0;
		buffer_add_int(&job->row, subject->id.number);
		buffer_add(&job->row, " ");
		return &job->row;
	}
	if (!job->entries)
		job->format->write_head(job->out, subject);
	return job->out;
}

void csv_end_row(struct export_job *job, const struct subject *subject)
{
	if (!subject_is_window(subject)) {
		export_count_entry(job);
		return;
	}
	if (!job->window_rows && !job->window_error)
		job->window_rows = tmpfile();
	if (!job->window_error &&
	    (!job->window_rows || !fwrite(job->row.data, job->row.length, 1, job->window_rows)))
		job->window_error = errno;
}

bool csv_is_candidate(const struct analysis *analysis, const struct subject *subject)
{
	bool of_windows = true;

	for (size_t i = 0; i < analysis->count && !analysis_is_about_windows(analysis); i++)
		of_windows &= subject_is_window(analysis->subjects[i]) ||
			      !subject_has_frames(analysis->subjects[i]);
	return subject_has_frames(subject) && (subject->listed || !of_windows) &&
	       subject_is_window(subject) == of_windows;
}

static void copy_rows(struct export_job *job, const struct subject *subject)
{
	char *line = NULL, *row;
	size_t size = 0;

	while (getline(&line, &size, job->window_rows) > 0) {
		if (strtoll(line, &row, 10) != subject->id.number)
			continue;
		if (!job->entries)
			job->format->write_head(job->out, subject);
		buffer_add(job->out, row + 1);
		export_count_entry(job);
	}
	free(line);
}

bool csv_choose(struct export_job *job, const struct subject *subject)
{
	if (!subject_is_window(subject))
		return true;
	output_restart(&job->output);
	job->entries = 0;
	if (job->window_rows && !job->window_error) {
		if (!fseek(job->window_rows, 0, SEEK_SET))
			copy_rows(job, subject);
		job->window_error = feof(job->window_rows) ? 0 : errno;
	}
	if (job->window_error)
		message("cannot use a temporary file: %s", strerror(job->window_error));
	return !job->window_error;
}

void csv_free(struct export_job *job)
{
	if (job->window_rows)
		fclose(job->window_rows);
	buffer_free(&job->row);
}
