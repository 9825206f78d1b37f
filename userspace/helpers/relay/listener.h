/* SPDX-License-Identifier: MIT */
/* The relay's two sockets in the runtime directory, and their names. */
#ifndef RELAY_LISTENER_H
#define RELAY_LISTENER_H

#include <stdbool.h>
#include <sys/un.h>

struct listener {
	int fd;
	/* These paths are empty unless the files are ours. */
	struct sockaddr_un address;
	char lock_path[sizeof(struct sockaddr_un) + sizeof(".lock")];
};

/* These two return false with errno set. */
bool listen_for_clients(struct listener *listener, const char *directory);
bool listen_for_readers(struct listener *listener, const char *directory);
void listener_remove(struct listener *listener);

#endif
