/* SPDX-License-Identifier: MIT */
/* Puts a relay between the compositor and the programs that this process goes on to start. */
#ifndef RELAY_START_H
#define RELAY_START_H

#include "helpers/journal/greeting.h"

/* Where gamescope's Vulkan layer sends the frames of X11 windows, past the X server. */
#define GAMESCOPE_VARIABLE "GAMESCOPE_WAYLAND_DISPLAY"

struct started_relay {
	struct greeting greeting;
	/* The relay stays at least until this is closed. */
	int socket;
	/* What WAYLAND_SOCKET names, which only the program should keep; or -1. */
	int taken_fd;
	/* Where programs connect to it, and where that leads. Both are empty if they cannot. */
	struct sockaddr_un door, compositor;
};

/* Whether the environment names a compositor that is running. */
bool compositor_is_there(void);
/* It connects to find out. Returns 0 if it cannot. */
pid_t compositor_pid(void);

/*
 * Starts a relay, and changes the variables that name the compositor to lead through it.
 * @x_display is NULL unless the program is Xwayland. Returns NULL, or why nothing was changed.
 */
const char *relay_start(struct started_relay *relay, const char *x_display);

#endif
