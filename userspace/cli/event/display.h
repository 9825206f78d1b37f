/* SPDX-License-Identifier: MIT */
/* Describes what a CRTC drives. */
#ifndef CLI_EVENT_DISPLAY_H
#define CLI_EVENT_DISPLAY_H

#include "cli/event/event.h"

/* Why a running display can have no commits. */
#define NO_COMMITS_REASONS "nothing has changed, or a program draws straight into the front buffer"

struct mode_text {
	char text[64];
};

/* NAN if unknown. */
double display_refresh_hz(const struct display *display);
/* "1920x1080 59.940 Hz", or "-". */
struct mode_text display_mode(const struct display *display);
/* Whether the commit may have waited for a fence that was not timed. */
bool may_hide_fence(const char *driver, const struct present *present);

#endif
