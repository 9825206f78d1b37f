/* SPDX-License-Identifier: MIT */
/* Where an export goes. It is written as a draft, and appears whole or not at all. */
#ifndef CLI_UTIL_DESTINATION_H
#define CLI_UTIL_DESTINATION_H

#include <stdbool.h>
#include <stdio.h>

#include "cli/util/compress.h"

struct destination {
	/* The caller adds to this, and calls destination_spill() now and then. */
	struct buffer text;
	const struct compression *compression;
	FILE *draft;
	/* The errno of the first write to the draft that failed. */
	int error;
	const char *name;
	/* The file that the draft becomes; NULL if it is to be copied to a stream. */
	char *path;
	bool force;
};

/*
 * Any name may be "-". Refuses @inputs, which end with NULL, and without @force any file that
 * exists. Only one destination can be open at a time. Both return false after a message.
 */
bool destination_open(struct destination *destination, const char *name, char *const *inputs,
		      bool force);
bool destination_publish(struct destination *destination);
/* Moves the text to the draft, once there is enough of it. */
void destination_spill(struct destination *destination);
/* Forgets all that has been written. */
void destination_restart(struct destination *destination);

/* Discards the draft, unless it was published. */
void destination_close(struct destination *destination);

#endif
