/* SPDX-License-Identifier: MIT */
/* A CSV file holds the frames of one subject, and which one is known only at the end. */
#ifndef CLI_EXPORT_CSV_H
#define CLI_EXPORT_CSV_H

#include "cli/export/export.h"

/* Returns where to write the row, which is one line. */
struct buffer *csv_begin_row(struct export_job *job, const struct subject *subject);
void csv_end_row(struct export_job *job, const struct subject *subject);

/* The subjects that the file could be of. Windows are kept aside until one is chosen. */
bool csv_is_candidate(const struct analysis *analysis, const struct subject *subject);
/* Returns false after a message. */
bool csv_choose(struct export_job *job, const struct subject *subject);
void csv_free(struct export_job *job);

#endif
