/* SPDX-License-Identifier: MIT */
/*
 * Notes when a window manager draws around a program's window, or moves it. Xwayland commits that
 * too, and a copied frame then has to wait for the next refresh.
 */
#ifndef X11_DECORATION_H
#define X11_DECORATION_H

#include <xcb/xcb.h>

#include "helpers/journal/journal.h"

/* Zeroed, it is not watched. */
struct decoration {
	xcb_window_t content;
	xcb_rectangle_t place;
	/* The last few times, in order. */
	int64_t drawn_ns[JOURNAL_OTHERS];
};

void decoration_note(struct decoration *decoration, int64_t drawn_ns);
void decoration_move(struct decoration *decoration, const xcb_configure_notify_event_t *event);
/* For as long as @outer exists. */
void decoration_watch(struct decoration *decoration, xcb_connection_t *x, xcb_window_t outer,
		      xcb_window_t content);
/* The outer window that @event tells of, if it is for decoration_handle(); or XCB_NONE. */
xcb_window_t decoration_of(xcb_connection_t *x, const xcb_generic_event_t *event);
void decoration_handle(struct decoration *decoration, xcb_connection_t *x,
		       const xcb_generic_event_t *event);

#endif
