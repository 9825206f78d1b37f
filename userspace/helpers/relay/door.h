/* SPDX-License-Identifier: MIT */
/*
 * The socket by which programs reach the relay. It lets in whom the compositor's does. While that
 * is down, a link to it takes our socket's place, so that a program fails or waits as it would.
 * So it does while we are short of files, so that a program works, though unmeasured.
 */
#ifndef RELAY_DOOR_H
#define RELAY_DOOR_H

#include <limits.h>
#include <stdint.h>

#include "helpers/journal/journal.h"
#include "helpers/relay/listener.h"
#include "helpers/relay/permissions.h"

struct door {
	struct listener listener;
	/* When one of these two can be read, door_notice() is due. Either may be -1. */
	int changes, timer;

	struct journal *journal;
	struct sockaddr_un compositor;
	char compositor_name[NAME_MAX + 1];
	const char *directory;
	/* Our socket's file, by whichever name. */
	int node;
	struct permissions permissions;
	/* Some who wait to be accepted came in by earlier permissions. */
	bool has_stale_queue;
	bool is_bypassed;
	int64_t delay_ns;
};

/* Returns false with errno set. */
bool door_open(struct door *door, struct journal *journal, const char *directory,
	       const char *compositor);
void door_notice(struct door *door);
/* For a sign that the compositor has gone, before a program hears of it and tries again. */
void door_check(struct door *door);
/* After each connection, whether or not it could be accepted. */
void door_check_files(struct door *door);
/* Returns a connection to the compositor for @client, which was just accepted; or -1. */
int door_admit(struct door *door, int client);

#endif
