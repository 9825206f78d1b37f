/* SPDX-License-Identifier: MIT */
/* Questions to the X server. Each waits for its answer. */
#ifndef X11_ASK_H
#define X11_ASK_H

#include <xcb/xcb.h>

#include "helpers/journal/journal.h"

enum atom {
	ATOM_TITLE,
	ATOM_OLD_TITLE,
	ATOM_PID,
	ATOM_MANAGER,
	ATOM_MUTTER,
	ATOM_COMPOSITOR,
	ATOM_COUNT
};

/* The display that has a window's centre. Zeroed, it is unknown. */
struct place {
	uint32_t period_ns;
	char output[JOURNAL_OUTPUT_SIZE];
};

/* A request to an extension that is not there would close the connection. */
bool ask_extension(xcb_connection_t *x, xcb_extension_t *extension);
/* So that the server sends what it has kept back. */
void ask_anything(xcb_connection_t *x);
bool ask_is_xwayland(xcb_connection_t *x, xcb_window_t root);
bool ask_is_owned(xcb_connection_t *x, enum atom selection);
/* Whether the pids that the server tells are those of our namespace. */
bool ask_shares_our_pids(xcb_connection_t *x);
/* Of the client that owns @resource; 0 if unknown. */
uint32_t ask_pid(xcb_connection_t *x, uint32_t resource);
/* These return false, or 0, if the window has no such property. */
bool ask_text(xcb_connection_t *x, xcb_window_t window, enum atom name,
	      char text[JOURNAL_TITLE_SIZE]);
uint32_t ask_number(xcb_connection_t *x, xcb_window_t window, enum atom name);
/* Leaves @place as it is if the window is on no display. */
void ask_place(xcb_connection_t *x, xcb_window_t window, struct place *place);
/* With its border, as Xwayland's surface has it. */
void ask_size(xcb_connection_t *x, xcb_window_t window, struct description *description);

#endif
