/* SPDX-License-Identifier: MIT */
/* Reading the connection as one reader among others, and waiting so that every wait ends. */
#ifndef WAYLAND_WAIT_H
#define WAYLAND_WAIT_H

#include "wayland/state.h"

/* These two take and drop the lock. */
void ps_enter(struct presentstat_window *window);
int ps_leave(struct presentstat_window *window, int result);
/* Takes in what has come, and never blocks. Returns the fault. */
int ps_advance(struct presentstat_window *window);
/* The same, but it leaves the connection alone if no frame awaits an answer. */
int ps_catch_up(struct presentstat_window *window);
/* As ps_advance(), but it first sleeps until something comes, a commit is due, or @until_ns. */
int ps_sleep(struct presentstat_window *window, int64_t until_ns);
/* The descriptor for the caller's event loop, or an error. */
int ps_loop_fd(struct presentstat_window *window);
/* The caller's loop has heard of what the queue has, so its descriptor can rest. */
void ps_acknowledge(struct presentstat_window *window);
/* Whether the compositor runs, and has long had a frame that it has owed since @since_ns. */
bool ps_is_hidden(struct presentstat_window *window, int64_t since_ns);
/* Returns what has happened to the display or the connection, and gives up presented tokens. */
int ps_take_news(struct presentstat_window *window);
/* Sets *@again_ns to when to try again, if it does not only wait for the compositor. */
typedef int ps_attempt(struct presentstat_window *window, void *data, int64_t *again_ns);
/* Repeats @attempt while it gives -EAGAIN. Returns its result, or an error of any wait. */
int ps_wait(struct presentstat_window *window, int64_t timeout_ns, ps_attempt *attempt, void *data);
/* For an attempt that only the program's own next call can end. @since_ns is 0 with a timeout. */
int ps_need_present(struct presentstat_window *window, int64_t since_ns);
/* Waits until a commit will be shown when that token or time is due. Returns the fault. */
int ps_hold(struct presentstat_window *window, uint64_t token_id, int64_t due_ns);

#endif
