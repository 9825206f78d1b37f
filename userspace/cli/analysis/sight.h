/* SPDX-License-Identifier: MIT */
/*
 * Tells a window that is out of sight from one whose compositor is frozen. Few compositors say that
 * a window is covered, or they say it late; but one that goes on answering is not frozen.
 */
#ifndef CLI_ANALYSIS_SIGHT_H
#define CLI_ANALYSIS_SIGHT_H

#include "cli/event/event.h"

/* Zeroed, it has heard nothing. */
struct sight {
	/* Since the last shown frame: the latest stretch in which the compositor kept answering. */
	int64_t from_ns, heard_ns;
	int64_t last_shown_ns;
	/* The recording says when answers came, so silence in it means something. */
	bool has_answers;
};

/* An answer at @time_ns that showed nothing, while the window had waited since @owed_ns. */
void sight_hear(struct sight *sight, int64_t owed_ns, int64_t time_ns);
void sight_add_frame(struct sight *sight, const struct present *frame);
/* For where frames may have been shown unseen. */
void sight_forget(struct sight *sight);

/* Since when it seems to have been out of sight, or UNKNOWN. @shown ends that, and may be NULL. */
int64_t sight_presumed_ns(const struct sight *sight, const struct present *shown);
/* The same for one that was called hidden at @said_ns, and had waited since @owed_ns if known. */
int64_t sight_hidden_ns(const struct sight *sight, int64_t owed_ns, int64_t said_ns);

#endif
