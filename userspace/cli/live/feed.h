/* SPDX-License-Identifier: MIT */
/* Turns open cards into events: their history, their records and their counters. */
#ifndef CLI_LIVE_FEED_H
#define CLI_LIVE_FEED_H

#include "cli/event/event.h"
#include "cli/live/cards.h"
#include "cli/live/join.h"

struct feed {
	/* It cannot refuse. */
	event_sink *sink;
	void *data;
	/* Records from outside this time are left out. */
	int64_t from_ns, end_ns;
	/* No time passes, so there is nothing to count cursor moves over. */
	bool history_only;
	/* Set if records are missing because a card could not be read, though we had access. */
	bool failed;
	/* By their numbers: cards that we have fed and then could not read. */
	bool interrupted[CARDS_MAX];
	/* The cards are read only for their probes, and for commits that windows' frames join. */
	bool windows_only;
	struct flips flips;
};

/* @since_ns is how much history was asked for, or 0. @command is empty unless it is run's. */
void feed_header(struct feed *feed, const struct card *cards, int64_t start_ns, int64_t since_ns,
		 const char *command);

void feed_add_card(struct feed *feed, struct card *card);
/* Delivers the records that are waiting. Returns as card_read() does. */
int feed_read_card(struct card *card);
/* Gives the counters of each CRTC whose cursor has moved, or which has a commit open for long. */
void feed_sample(struct card *cards);
/* @error is -ENODEV for an unplug, 0 at the end, or why reading failed. */
void feed_remove_card(struct card *card, int error);

#endif
