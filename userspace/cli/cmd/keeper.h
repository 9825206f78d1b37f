/* SPDX-License-Identifier: MIT */
/*
 * Hands run's events to the process that writes its kept recording. Not even a thread of run's
 * could do that: one that waits for a stalled file system keeps its process from ending.
 */
#ifndef CLI_CMD_KEEPER_H
#define CLI_CMD_KEEPER_H

#include "cli/event/event.h"
#include "cli/util/buffer.h"

/* Zeroed, it keeps nothing and says nothing. */
struct keeper {
	bool is_started;
	/* It takes no more, or was so far behind that we gave up. */
	bool has_ended, was_left_behind;
	int socket;
	/* Events since the last flush. Without any, it is left asleep. */
	bool has_news;
	/* It has taken the first @sent bytes of this. */
	struct buffer backlog;
	size_t sent;
};

/* Before the relay and the command, so that neither takes it for one of the command's. */
void keeper_start(struct keeper *keeper);
void keeper_add(struct keeper *keeper, const struct event *event);
/* Has all events so far written. Before the first call, no file is made. */
void keeper_flush(struct keeper *keeper, bool program_drew);
/* Waits a moment for it, and says where the recording is or what went wrong. */
void keeper_finish(struct keeper *keeper);

#endif
