/* SPDX-License-Identifier: MIT */
/* Questions to the X server, and to /proc, about a window. */
#ifndef RELAY_X11_ASK_H
#define RELAY_X11_ASK_H

#include <xcb/xcb.h>

#include "helpers/journal/journal.h"

/* 0 if unknown. */
uint32_t ask_pid(xcb_connection_t *x, xcb_window_t window);
/* Returns false if it has none. */
bool ask_title(xcb_connection_t *x, xcb_window_t window, char title[JOURNAL_TITLE_SIZE]);
/* Of the display that has the window's centre; 0 if unknown. */
uint32_t ask_period_ns(xcb_connection_t *x, xcb_window_t window);
/* With its border, as Xwayland's surface has it. */
void ask_size(xcb_connection_t *x, xcb_window_t window, struct description *description);
bool descends_from(uint32_t pid, uint32_t ancestor);

#endif
