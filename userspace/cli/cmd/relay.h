/* SPDX-License-Identifier: MIT */
/* The relay that run starts for its program, and what run does if that is killed. */
#ifndef CLI_CMD_RELAY_H
#define CLI_CMD_RELAY_H

#include "helpers/journal/journal.h"
#include "helpers/start.h"

struct own_relay {
	bool has_compositor, was_killed;
	/* It is -1 if there is no relay. */
	int lifeline;

	struct started_relay started;
	const struct journal *journal;
	/* When it was last seen running. */
	int64_t alive_ns;
};

/* Returns NULL if there is none, after a message unless there is no compositor either. */
const struct started_relay *own_relay_start(struct own_relay *relay);
/* To be called about once a second. */
void own_relay_check(struct own_relay *relay);
/* Returns whether the relay goes on, for something that the program left running. */
bool own_relay_let_go(struct own_relay *relay);

#endif
