/* SPDX-License-Identifier: MIT */
/* The relay's sockets in the runtime directory, and their names. */
#ifndef RELAY_LISTENER_H
#define RELAY_LISTENER_H

#include <stdbool.h>
#include <sys/types.h>
#include <sys/un.h>

struct listener {
	int fd;
	/* These paths are empty unless the files are ours. */
	struct sockaddr_un address;
	char lock_path[sizeof(struct sockaddr_un) + sizeof(".lock")];
	/* Where the socket waits while something else has its name. */
	char aside_path[sizeof(struct sockaddr_un) + sizeof(".aside")];
};

/* These two return false with errno set. */
bool listen_for_clients(struct listener *listener, const char *directory);
bool listen_for_readers(struct listener *listener, const char *directory);
void listener_remove(struct listener *listener);
/* Returns a listener that only @node leads to, or -1. The caller closes @node in either case. */
int listen_without_name(const char *directory, int *node);
/* For an O_PATH file of a socket, whatever has become of its name. */
struct sockaddr_un address_of_node(int node);
/* Returns 0 if it is unknown. */
pid_t peer_pid(int socket);

/* If a killed relay left that name, frees it for @listener, and returns its lock; else -1. */
int listener_take_back(struct listener *listener, const struct sockaddr_un *address);
/* Removes the readers' sockets of relays that were killed. */
void remove_dead_readers(const char *directory);
/* Whether it is missing, or no process has it. */
bool socket_is_dead(const struct sockaddr_un *address);

#endif
