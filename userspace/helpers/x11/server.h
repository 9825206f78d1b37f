/* SPDX-License-Identifier: MIT */
/* Finds out what puts an X server's windows on the screen, and whether that still runs. */
#ifndef X11_SERVER_H
#define X11_SERVER_H

#include <xcb/xcb.h>

#include "helpers/x11/presents.h"

/* The caller sets the first two, and zeroes the rest. */
struct server {
	xcb_connection_t *x;
	struct journal *journal;

	struct habits habits;
	bool is_known, has_manager;
	/* Its own, or 0. */
	uint32_t pid;
	/* A window that is never shown, and when the manager was asked to resize it; or 0. */
	xcb_window_t probe;
	uint32_t probe_width;
	int64_t probed_ns;
};

/* Call it again now and then, since window managers come and go. */
void server_look(struct server *server);
/*
 * Under Xwayland the window manager is the compositor, so its answer shows that it runs. That
 * answer is a ConfigureNotify for @server->probe.
 */
void server_probe(struct server *server, int64_t now_ns);

#endif
