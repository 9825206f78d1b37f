/* SPDX-License-Identifier: MIT */
/* The terminal: shows a page and takes keys. */
#ifndef CLI_CMD_TOP_SCREEN_H
#define CLI_CMD_TOP_SCREEN_H

#include <stdbool.h>

#include "cli/view/page.h"

/* The later of two includes the earlier. */
enum request {
	REQUEST_NONE,
	REQUEST_REDRAW,
	REQUEST_RESET,
	REQUEST_QUIT
};

/* Whether standard input and output are both a terminal. */
bool screen_is_available(void);

/* Returns false after a message. The terminal is restored when the program exits. */
bool screen_open(void);
int screen_width(void);
/* The rows that a page should fit into, or 0 if the user would rather scroll through all of it. */
int screen_rows(void);

/* Writes only what differs from the screen. A page that lacks nothing @is_whole. */
void screen_show(const struct page *page, bool is_whole);

/*
 * Call it after each wait, with what poll() said of standard input. A signal to stop, or the
 * terminal's loss, is a request to quit.
 */
enum request screen_request(short input_events);

#endif
