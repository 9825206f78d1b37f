/* SPDX-License-Identifier: MIT */
/* Turns one journal into the events of windows. Another process writes it, so nothing is trusted.
 */
#ifndef CLI_LIVE_SOURCE_H
#define CLI_LIVE_SOURCE_H

#include <limits.h>
#include <sys/types.h>

#include "cli/live/infer.h"
#include "cli/live/unmeasured.h"
#include "cli/sampler/sampler.h"
#include "common/process.h"

enum interest {
	INTEREST_UNDECIDED,
	INTEREST_FOLLOWED,
	/* It may be wanted, but another window has overwritten its name. */
	INTEREST_NAMELESS,
	/* For as long as a run goes on, whose journal of the same X server has more of it. */
	INTEREST_LEFT_TO_RUN,
	INTEREST_NONE
};

/* The window that last had a slot. */
struct followed {
	struct description description;
	enum interest interest;
	/* In our events, once it is followed. */
	int64_t number, from_ns;
	/* How far it had got at the last that we know of it. The first may be UNKNOWN. */
	int64_t last_id, marks;
	int64_t given_wait_ns;
	struct trail trail;
	/* For a surface of Xwayland's: the X window that it shows. Its number is 0 if unknown. */
	struct description x_window;
	/* As last given. */
	struct window_facts facts;
};

/* Frames that were overwritten unread, and that no window has yet been found to lack. */
struct missed {
	struct frame_count count;
	int64_t from_ns, until_ns;
	/* By this position, every window that can still claim some has done so. */
	uint64_t horizon;
};

struct source {
	struct source *next;
	/* Until it greets, and for as long as a helper of ours is to stay. Each is -1 if closed. */
	int socket, lifeline;
	/* Of the socket that it was found by; or empty and 0. */
	char name[NAME_MAX + 1];
	ino_t inode;
	/* NULL until it greets. */
	const struct journal *journal;
	int64_t greeted_ns;
	/* It was started for the command that is being run. */
	bool is_own;
	struct process_entry compositor;
	uint64_t position;
	/* The journal's totals at that position, and the time of the entry before it. */
	struct frame_count passed;
	int64_t passed_ns;
	/* The time of the last entry that we looked at, which may have had to wait. */
	int64_t next_ns;
	/* What is overwritten from here on was within the recording. */
	bool has_begun;
	/* If history does not reach back to the recording's start: how far it does. */
	int64_t reach_ns;
	/* Windows up to this number may have drawn before the first entry that we read. */
	uint32_t old_window;
	/* The rest of the recording was overwritten, and more. */
	bool is_spent;
	struct missed missed;
	struct limits_told limits;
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
	/* What was written before this is history. */
	int64_t opened_ns;
	int64_t last_number;
	struct source *sources;
	/* NULL unless it is of a command. */
	struct sampler *sampler;
};

/* Returns whether it had anything. */
bool source_read(struct source *source, struct reading *reading);
bool source_is_drained(const struct source *source);
/* For one whose writer has gone. */
void source_close_windows(struct source *source, struct reading *reading);

#endif
