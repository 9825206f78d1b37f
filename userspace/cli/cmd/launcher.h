/* SPDX-License-Identifier: MIT */
/* Decides whether run goes on after its command has ended, for a program that this left behind. */
#ifndef CLI_CMD_LAUNCHER_H
#define CLI_CMD_LAUNCHER_H

#include "cli/event/event.h"

/* Zeroed, the command has just started. */
struct launcher {
	/* Windows are numbered from 1, so the second is also the newest one's number. */
	int64_t frames, windows, open_windows;
	/* When enough frames had been drawn to judge, when the last was, and when the command
	 * ended. Each is 0 until then. */
	int64_t drawn_ns, last_frame_ns, ended_ns;
	/* Until when it waits for a window, once it has said so; else 0. */
	int64_t until_ns;
	/* Of the newest window; and whether the user has been told that such a one is measured. */
	struct process owner;
	bool has_found;
	/* The command's X11 windows so far, whether or not they drew. */
	uint32_t x_windows;
};

/* How things stand, once the command has ended. */
struct aftermath {
	const char *command;
	int64_t now_ns;
	/* When the newest process that it left was started, or UNKNOWN if there is none. */
	int64_t orphan_ns;
	uint32_t x_windows;
};

void launcher_note(struct launcher *launcher, const struct event *event);
/* While this holds, run goes on whatever processes there are. */
bool launcher_has_window(const struct launcher *launcher);
/* To be asked at least once a second. It says what it is waiting for. */
bool launcher_goes_on(struct launcher *launcher, const struct aftermath *now);

#endif
