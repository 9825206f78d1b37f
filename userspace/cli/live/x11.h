/* SPDX-License-Identifier: MIT */
/* Finds the X server, and tells which of its windows each of Xwayland's surfaces shows. */
#ifndef CLI_LIVE_X11_H
#define CLI_LIVE_X11_H

#include "cli/live/source.h"

/* The number in DISPLAY; -1 if there is none, or if the server has another machine's clock. */
int x11_display_number(void);
bool x11_has_clients(int number);
/* It changes when the server does. It is 0 while there is no socket. */
int64_t x11_server_stamp(int number);
/* Whether any window was on the screen before the server was watched. */
bool x11_had_windows(const struct source *x);

/* Whether it is the X server as another presentstat's run hears it, with the times of presents. */
bool x11_is_of_a_run(const struct source *source);
/* Whether such a one has that process, on the same server as @x. */
bool x11_a_run_has(const struct source *x, const struct source *sources, uint32_t pid);

/* For Xwayland's relay, the journal of its X server, and the other way round; or NULL. */
const struct source *x11_twin_of(const struct source *source, const struct source *sources);
/* Sets @surface->x_window, if only one fits. */
bool x11_name_surface(struct followed *surface, const struct source *relay, const struct source *x);
bool x11_is_named_in(const struct source *relay, uint32_t x_window);
/* Copies the name of the process that opened the command's newest window, if any is known. */
void x11_name_program(const struct source *x, char name[NAME_SIZE]);

#endif
