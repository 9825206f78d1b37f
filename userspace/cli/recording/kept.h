/* SPDX-License-Identifier: MIT */
/*
 * The recording that run keeps unasked: it has no titles, and loses its older half whenever it
 * reaches its limit. It is one file, and a valid recording at every moment.
 */
#ifndef CLI_RECORDING_KEPT_H
#define CLI_RECORDING_KEPT_H

#include <sys/types.h>

#include "cli/recording/opening.h"
#include "cli/recording/runs.h"

#define KEPT_MOST_BYTES 100000000

struct kept {
	struct run_file file;
	struct output output;
	off_t most_bytes;
	const char *header_line;
	struct opening opening;
	/* Where the newer half begins, or 0; and the lines that are to replace all before that. */
	off_t middle;
	struct buffer lines_for_middle;
	bool was_written, was_cut, failed;
};

/* Neither @kept nor @header_line may move. Returns false after a message. */
bool kept_open(struct kept *kept, const char *header_line, off_t most_bytes);
/* Removes from @event what is not to be kept. */
void kept_add(struct kept *kept, struct event *event);
/* Returns false once it has failed, which it says. What the file then holds is still valid. */
bool kept_flush(struct kept *kept, bool program_drew);
/* Does not flush. Says where the recording is, and returns whether there is one. */
bool kept_close(struct kept *kept);

#endif
