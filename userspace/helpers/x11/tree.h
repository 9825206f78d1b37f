/* SPDX-License-Identifier: MIT */
/* Follows every window of an X server: where it is in the tree, and whose it is. */
#ifndef X11_TREE_H
#define X11_TREE_H

#include <xcb/xcb.h>

#include "helpers/x11/decoration.h"
#include "helpers/x11/requests.h"

#define TREE_BUCKETS 1024

enum owner {
	OWNER_UNKNOWN,
	OWNER_OTHER,
	OWNER_COMMAND
};

struct window {
	xcb_window_t id, parent;
	struct window *next;
	/* An id that is reused quickly can be selected on twice. Only this one's events count. */
	uint32_t selection;
	bool is_root, is_new, mapped;
	/* Whether the command's, and as which of our processes; that is 0 for none. */
	enum owner owner;
	uint32_t pid;
	/* Its client's requests to present are heard; and so, perhaps, are this other client's. */
	bool is_recorded;
	uint32_t other_client;
	/* In the journal, as what Xwayland has a surface for; or -1. */
	int surface_slot;
	struct decoration decoration;
	/* NULL until it uses Present. */
	struct presenter *presenter;
};

/* The caller sets the first three, and zeroes the rest. */
struct tree {
	xcb_connection_t *x;
	struct journal *journal;
	/* The process whose descendants are the command's, or 0. */
	uint32_t ancestor;

	uint8_t present_opcode;
	/* The server is in another pid namespace. */
	bool has_foreign_pids;
	struct requests requests;
	unsigned int count;
	struct window *windows[TREE_BUCKETS];
};

/* Returns false if the server has no Present. */
bool tree_start(struct tree *tree);
void tree_handle(struct tree *tree, const xcb_generic_event_t *event);

struct window *tree_find(struct tree *tree, xcb_window_t id);
bool tree_is_viewable(struct tree *tree, struct window *window);
/* That of the outermost window around it. */
const struct decoration *tree_decoration_of(struct tree *tree, struct window *window);
/* Fills in its title and its process, and settles whose it is if that can be known. */
void tree_describe(struct tree *tree, struct window *window, struct description *description);
/* Hears the client that owns @resource too, if it is the command's. @window may be NULL. */
void tree_meet_client(struct tree *tree, struct window *window, uint32_t resource);

#endif
