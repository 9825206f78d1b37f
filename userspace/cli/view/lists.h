/* SPDX-License-Identifier: MIT */
/* The tables under a subject's figures. Each is left empty if there is nothing to list. */
#ifndef CLI_VIEW_LISTS_H
#define CLI_VIEW_LISTS_H

#include "cli/analysis/analysis.h"
#include "cli/analysis/summary.h"
#include "cli/view/table.h"

typedef void list_fn(const struct summary *summary, struct table *table);

list_fn list_stages;
/* All of them, in order, and then NULL. */
extern list_fn *const lists[];
/* A row for each window, the worst first, if there are several. */
void list_windows(const struct analysis *analysis, struct table *table);
/* "0" to "8", and "9+". */
extern const char *const gap_names[GAP_BINS];

/* Whether it tells the time of day. */
bool is_dated(const struct timeline *timeline);
/* From the recording's start; NAN if that is unknown. */
double seconds_into(const struct timeline *timeline, int64_t time_ns);

#endif
