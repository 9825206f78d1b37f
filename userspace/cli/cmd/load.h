/* SPDX-License-Identifier: MIT */
/* Reads a recording into an analysis, for report and export. */
#ifndef CLI_CMD_LOAD_H
#define CLI_CMD_LOAD_H

#include "cli/analysis/analysis.h"
#include "cli/recording/runs.h"

/* Initialises and finishes @analysis. Returns false after a message. Free it either way. */
bool load(struct analysis *analysis, const char *path, const struct scope *scope,
	  const struct listener *listener);
/* For a command that was given no file. Returns false after a message. */
bool find_last_run(struct last_run *last);
/* Says which run that is, once @analysis has been loaded from it. */
void introduce_last_run(const struct last_run *last, const struct analysis *analysis);
/* As a remedy, gives the options that select @subject. */
void offer(const struct subject *subject);

#endif
