/* SPDX-License-Identifier: MIT */
/* Who may connect to a socket, so that the relay's can let in whom the compositor's does. */
#ifndef RELAY_PERMISSIONS_H
#define RELAY_PERMISSIONS_H

#include <sys/types.h>

/* Unused bytes are 0, so that two can be compared. */
struct permissions {
	uid_t owner;
	gid_t group;
	mode_t mode;
	int acl_size;
	char acl[1024];
};

/*
 * Those by which a socket in @directory lets in nobody whom the one at @path would not. If that
 * cannot be told, they are for this user alone.
 */
struct permissions permissions_like(const char *path, const char *directory);

/* @node is an O_PATH file of a socket. The first leaves it to this user, and must come first. */
void permissions_withdraw(int node);
void permissions_grant(int node, const struct permissions *permissions);

#endif
