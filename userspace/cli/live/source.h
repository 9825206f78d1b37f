/* SPDX-License-Identifier: MIT */
/* Turns one journal into the events of windows. Another process writes it, so nothing is trusted.
 */
#ifndef CLI_LIVE_SOURCE_H
#define CLI_LIVE_SOURCE_H

#include <sys/types.h>

#include "cli/live/feed.h"
#include "helpers/journal/journal.h"

enum interest {
	INTEREST_UNDECIDED,
	INTEREST_FOLLOWED,
	INTEREST_NONE
};

/* The window that last had a slot. */
struct followed {
	struct description description;
	enum interest interest;
	/* In our events, once it is followed. */
	int64_t number, from_ns;
	int64_t last_id, last_display_ns, given_wait_ns;
	/* For a surface of Xwayland's: the X window that it shows. Its number is 0 if unknown. */
	struct description x_window;
	/* As last given. */
	struct window_facts facts;
};

struct source {
	struct source *next;
	/* Until it greets, and for as long as a helper of ours is to stay. Each is -1 if closed. */
	int socket, lifeline;
	/* Of the socket that it was found by, or 0. */
	ino_t inode;
	/* NULL until it greets. */
	const struct journal *journal;
	int64_t greeted_ns;
	/* It was started for the command that is being run. */
	bool is_own;
	uint64_t position;
	struct followed windows[JOURNAL_WINDOWS];
};

/* What all sources share. */
struct reading {
	struct feed *feed;
	const struct selection *selection;
	bool of_command, all_titles, has_module;
	/* The last chance to read, so that nothing is held back. */
	bool is_final;
	/* The cards have been read up to this. */
	int64_t now_ns;
	int64_t last_number;
	struct source *sources;
};

/* Returns whether it had anything. */
bool source_read(struct source *source, struct reading *reading);
bool source_is_drained(const struct source *source);
/* For one whose writer has gone. */
void source_close_windows(struct source *source, struct reading *reading);

#endif
