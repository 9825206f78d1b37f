/* SPDX-License-Identifier: MIT */
/* How a helper process is started, and how it hands its journal to a reader. */
#ifndef RELAY_GREETING_H
#define RELAY_GREETING_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>
#include <sys/un.h>

/* A relay's readers connect to this, and a number, in the runtime directory. */
#define READER_SOCKET_PREFIX "presentstat-"

/* What a helper is started with. The last two are a connection for a relay to take over. */
enum {
	STARTER_FD = 3,
	CLIENT_FD,
	SERVER_FD
};

struct greeting {
	/* The WAYLAND_DISPLAY that leads through the relay, or empty. */
	char display[64];
	int journal_fd;
	/* It hangs up when the helper ends. A relay writes a byte first, unless it was killed. */
	int lifeline_fd;
};

/* These never block. The second returns 0 or an errno, which is EAGAIN if it may yet come. */
bool greeting_send(int socket, const struct greeting *greeting);
int greeting_receive(int socket, struct greeting *greeting);

/* Returns false if the path is too long. */
bool socket_address(struct sockaddr_un *address, const char *directory, const char *name);
bool peer_is_this_user(int socket);
/* If it is this user's. It closes @reader. */
void greet_reader(int reader, const struct greeting *greeting);

/* Finds that helper. Returns false with errno set, and in @path where it should be. */
bool helper_path(char path[PATH_MAX], const char *name);
/*
 * Starts the program @argv[0] with @environment and no files but those of
 * @connection, which may be NULL. Returns its pid, and in @socket where it will greet; or -errno.
 */
pid_t helper_start(char *const *argv, char *const *environment, const int connection[2],
		   int *socket);
/* In a helper: leaves the process group, blocks signals, and closes the files above @last_fd. */
void helper_detach(int last_fd);
/* Raises its soft limits to the hard ones. */
void helper_lift_limits(void);
void helper_lift_file_limit(void);
/* Since Linux 6.12, a short slice lets a task that wakes go ahead of busy ones. */
void helper_ask_for_short_slices(void);

#endif
