/* SPDX-License-Identifier: MIT */
/* Reading the connection as one reader among others, and waiting so that every wait ends. */
#ifndef WAYLAND_WAIT_H
#define WAYLAND_WAIT_H

#include "wayland/frames.h"

/* These two take and drop the lock. */
void ps_enter(struct presentstat_window *window);
int ps_leave(struct presentstat_window *window, int result);
/* Takes in what has come, and never blocks. Returns the fault. */
int ps_advance(struct presentstat_window *window);
/* Returns what has happened to the display or the connection, and gives up presented tokens. */
int ps_take_news(struct presentstat_window *window);
/* Sets *@again_ns to when to try again, if it does not only wait for the compositor. */
typedef int ps_attempt(struct presentstat_window *window, void *data, int64_t *again_ns);
/* Repeats @attempt while it gives -EAGAIN. Returns its result, or an error of any wait. */
int ps_wait(struct presentstat_window *window, int64_t timeout_ns, ps_attempt *attempt, void *data);
/* Waits until a commit will be shown no sooner than @due_ns. Returns the fault. */
int ps_hold(struct presentstat_window *window, int64_t due_ns);

#endif
