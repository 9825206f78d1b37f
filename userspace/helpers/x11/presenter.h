/* SPDX-License-Identifier: MIT */
/* Writes the frames of the windows that use Present. */
#ifndef X11_PRESENTER_H
#define X11_PRESENTER_H

#include "helpers/beat.h"
#include "helpers/x11/server.h"
#include "helpers/x11/tree.h"

#define PRESENTERS_TICK_MS 100

/* The caller sets @tree and starts @server and @beats, and zeroes the rest. */
struct presenters {
	struct tree *tree;
	struct server server;
	struct beats beats;
	struct presenter *first;
	/* When any window last moved. */
	int64_t moved_ns;
	/* When presenters_tick() is due, or 0. */
	int64_t tick_ns;
};

/* It takes every event, before the tree does. */
void presenters_handle(struct presenters *presenters, const xcb_generic_event_t *event);
/* Looks after those that have gone quiet, or out of sight. */
void presenters_tick(struct presenters *presenters, int64_t now_ns);
void presenters_note_hidden(struct presenters *presenters);

#endif
