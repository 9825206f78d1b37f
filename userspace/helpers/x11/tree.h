/* SPDX-License-Identifier: MIT */
/* Follows every window of an X server, and writes what Present says of their frames. */
#ifndef RELAY_X11_TREE_H
#define RELAY_X11_TREE_H

#include <xcb/xcb.h>

#include "helpers/journal/journal.h"

#define TREE_BUCKETS 1024

/* The caller sets the first three, and zeroes the rest. */
struct tree {
	xcb_connection_t *x;
	struct journal *journal;
	/* The process whose descendants are the command's, or 0. */
	uint32_t ancestor;

	uint8_t present_opcode;
	unsigned int count;
	struct window *windows[TREE_BUCKETS];
};

/* Returns false if the server has no Present. */
bool tree_start(struct tree *tree);
void tree_handle(struct tree *tree, const xcb_generic_event_t *event);

#endif
