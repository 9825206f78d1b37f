/* SPDX-License-Identifier: MIT */
/*
 * Commits the frames of a window's queue. With fifo-v1 and commit-timing-v1 the compositor holds
 * them, so each goes at once. What it lacks of those, we do by frame callbacks and by the clock.
 */
#ifndef WAYLAND_FEED_H
#define WAYLAND_FEED_H

#include "wayland/state.h"

/* When the next commit is due, which may have passed; PS_NEVER if none is, or can be told. */
int64_t ps_feed_time(struct presentstat_window *window);
/* Makes the commits that are due. */
void ps_feed(struct presentstat_window *window);
/* Hands back the paced frames that are not committed yet. */
void ps_feed_give_up(struct presentstat_window *window);

/* For commit-timing-v1 or a Vulkan driver: a frame for @due_ns must not be shown before this. */
int64_t ps_target_time(const struct presentstat_window *window, int64_t due_ns);

#endif
