/* SPDX-License-Identifier: MIT */
/* The two protocols that the library speaks. Ubuntu 22.04's wayland-protocols lacks the second. */
#ifndef WAYLAND_PROTOCOLS_H
#define WAYLAND_PROTOCOLS_H

#include <wayland-client.h>

extern const struct wl_interface ps_presentation, ps_feedback, ps_tearing_manager, ps_tearing;

enum {
	PS_PRESENTATION_DESTROY = 0,
	PS_PRESENTATION_FEEDBACK,
	PS_FEEDBACK_SYNC_OUTPUT = 0,
	PS_FEEDBACK_PRESENTED,
	PS_FEEDBACK_DISCARDED,
	PS_TEARING_MANAGER_DESTROY = 0,
	PS_TEARING_MANAGER_GET,
	PS_TEARING_SET_HINT = 0,
	PS_TEARING_DESTROY
};

#define PS_FEEDBACK_VSYNC 0x1
#define PS_FEEDBACK_ZERO_COPY 0x8

#endif
