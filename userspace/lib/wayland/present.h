/* SPDX-License-Identifier: MIT */
/* Takes a frame from the caller: for its own commit, or into the window's queue. */
#ifndef WAYLAND_PRESENT_H
#define WAYLAND_PRESENT_H

#include "wayland/state.h"

/* As presentstat_pacer_present(), or with a @token_id of 0 as presentstat_queue_present(). */
int ps_present_frame(struct presentstat_window *window, const struct presentstat_frame *frame,
		     uint64_t token_id, int64_t timeout_ns);

#endif
