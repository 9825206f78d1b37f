/* SPDX-License-Identifier: MIT */
/* Asks the compositor about each frame, and takes its answers in the order of the frames. */
#ifndef WAYLAND_FRAMES_H
#define WAYLAND_FRAMES_H

#include "wayland/state.h"

/* For the next commit, which is meant to be shown at @time_ns unless that is 0. */
int ps_ask(struct presentstat_window *window, uint64_t id, uint64_t token_id, int64_t time_ns);
void ps_settle(struct presentstat_window *window);
void ps_forget_frames(struct presentstat_window *window);

#endif
