/* SPDX-License-Identifier: MIT */
/*
 * A sandbox such as Flatpak hands the compositor a listener of its own, and the compositor limits
 * what comes in by that. The relay keeps that listener, and hands over a substitute which only it
 * can reach. So the sandbox's programs come through the relay, and are limited all the same.
 */
#ifndef RELAY_SANDBOX_H
#define RELAY_SANDBOX_H

#include "helpers/relay/channel.h"

struct sandbox {
	struct sandbox *next;
	/* The sandbox's own listener, and the file that hangs up when it ends. */
	int listener, end;
	/* The substitute's file, which has no name; and its socket. */
	int node;
	ino_t substitute;
};

/* The caller sets the first two. */
struct sandboxes {
	/* It is for these alone. When it can be read, sandboxes_notice() is due. */
	int epoll;
	const char *directory;
	struct sandbox *first;
};

/* For a create_listener whose files wait in @requests. Returns false if it left them alone. */
bool sandboxes_adopt(struct sandboxes *sandboxes, struct channel *requests);
/* Returns a sandbox at whose listener a client waits, or NULL. */
struct sandbox *sandboxes_notice(struct sandboxes *sandboxes);
/* Ends those whose substitute the compositor has closed, so that they refuse as they would. */
void sandboxes_check(struct sandboxes *sandboxes);
/* Returns a connection to the compositor, within that sandbox's limits; or -1. */
int sandbox_connect(const struct sandbox *sandbox);

#endif
