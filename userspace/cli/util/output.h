/* SPDX-License-Identifier: MIT */
/*
 * Writes a private file or standard output, compressed if the name asks. A recording goes there in
 * whole lines as it is made. An export goes to a draft first, and so appears whole or not at all.
 */
#ifndef CLI_UTIL_OUTPUT_H
#define CLI_UTIL_OUTPUT_H

#include <stdbool.h>

#include "cli/util/buffer.h"

struct compression {
	const char *ending;
	int filter;
	const char *level;
};

struct output {
	/* The caller adds whole lines to this, and the next flush writes them. */
	struct buffer text;
	/* @name is for messages. */
	const char *path, *name;
	const struct compression *compression;
	int fd;
	/* The errno of the first write that failed. */
	int error;
	bool force, created, holds_old_content, begun, is_draft;
	/* The file that a draft becomes; NULL if it is to be copied to a stream. */
	char *target;
};

/* For an output whose name ends in .zst, where time matters more than size. */
extern const struct compression quickest_zstd;

/* Returns NULL if @path is that of a plain file. */
const struct compression *compression_of(const char *path);

/*
 * @path "-" is standard output. An existing file is refused without @force, and with it stays as
 * it is until the first flush. Returns false after a message.
 */
bool output_open(struct output *output, const char *path, bool force);
/* Likewise, but until the close. Refuses @inputs, which end with NULL. There can be only one. */
bool output_open_draft(struct output *output, const char *path, bool force, char *const *inputs);

/* Returns false once a write has failed. A recording says so at once, and a draft at its close. */
bool output_flush(struct output *output);
/* Flushes, once there is enough text. */
void output_spill(struct output *output);
/* Forgets all that a draft holds. */
void output_restart(struct output *output);

/* Flushes, and publishes a draft. Returns whether everything was written. */
bool output_close(struct output *output);
/* For a draft, or an output that was never flushed: leaves things as they were found. */
void output_abandon(struct output *output);

bool output_is_stdout(const struct output *output);

#endif
