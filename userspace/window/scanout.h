/* SPDX-License-Identifier: MIT */
/* Whether a compositor's zero-copy flag can be believed. Its own protocols give it away. */
#ifndef WINDOW_SCANOUT_H
#define WINDOW_SCANOUT_H

#include <string.h>

enum ps_scanout {
	PS_SCANOUT_TOLD,
	/* KWin. */
	PS_SCANOUT_NEVER_FLAGGED,
	/* gamescope. */
	PS_SCANOUT_ALWAYS_FLAGGED
};

/* What is known once the compositor has offered @interface too. */
static inline enum ps_scanout ps_scanout_after(enum ps_scanout before, const char *interface)
{
	if (!strncmp(interface, "gamescope_", strlen("gamescope_")))
		return PS_SCANOUT_ALWAYS_FLAGGED;
	return strcmp(interface, "org_kde_plasma_shell") ? before : PS_SCANOUT_NEVER_FLAGGED;
}

#endif
