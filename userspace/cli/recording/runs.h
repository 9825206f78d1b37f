/* SPDX-License-Identifier: MIT */
/* The directory in which run keeps its recordings. The last to start or end has the top number. */
#ifndef CLI_RECORDING_RUNS_H
#define CLI_RECORDING_RUNS_H

#include <limits.h>

#include "cli/util/output.h"

#define RUNS_KEPT 5

enum run_kind {
	RUN_WITH_FRAMES,
	/* Every run begins as this. Only the latest is kept, and it displaces no other kind. */
	RUN_WITHOUT_FRAMES,
	/* The file that is about to take a run's place. */
	RUN_DRAFT,
	RUN_KIND_COUNT
};

struct run_file {
	unsigned long long number;
	enum run_kind kind;
	char path[PATH_MAX];
};

struct last_run {
	/* The path of the second is empty if no run saw a frame. */
	struct run_file file, with_frames;
	bool goes_on;
};

/*
 * These open @output on a new file, which no other run removes while it is open. @file must last
 * as long. They return false after a message.
 */
bool runs_create(struct run_file *file, struct output *output);
bool runs_create_draft(struct run_file *draft, const struct run_file *of, struct output *output);

/* Replaces any file of that run and @kind. Returns false with errno set. */
bool runs_rename(struct run_file *file, enum run_kind kind);
/* For a run that ends, if others have begun since it did. */
void runs_make_last(struct run_file *file);
/* Removes the runs that are no longer among the last. */
void runs_prune(void);

/* Returns false after a message. */
bool runs_find_last(struct last_run *last);

#endif
