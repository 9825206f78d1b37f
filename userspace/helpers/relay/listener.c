// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "helpers/journal/greeting.h"
#include "helpers/relay/listener.h"

#define BACKLOG 128
#define NAME_TRIES 1000
/* Those below are left to the compositors. */
#define LOWEST_DIGIT 2
#define OWNER_ONLY (S_IRUSR | S_IWUSR)

static bool name_address(struct sockaddr_un *address, const char *directory, const char *prefix,
			 int number)
{
	char name[32];

	snprintf(name, sizeof(name), "%s%d", prefix, number);
	errno = ENAMETOOLONG;
	return socket_address(address, directory, name);
}

static bool listen_at(struct listener *listener, const struct sockaddr_un *address)
{
	if (bind(listener->fd, (const void *)address, sizeof(*address)))
		return false;
	listener->address = *address;
	/* The change of mode is what tells a reader that it can now connect. */
	return !listen(listener->fd, BACKLOG) && !chmod(address->sun_path, OWNER_ONLY);
}

/* A compositor replaces any socket whose lock it can get, so the lock is held until we end. */
static bool lock_and_listen_at(struct listener *listener, const struct sockaddr_un *address)
{
	int lock, error;

	snprintf(listener->lock_path, sizeof(listener->lock_path), "%s.lock", address->sun_path);
	lock = open(listener->lock_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, OWNER_ONLY);
	if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB))
		listener->lock_path[0] = '\0';
	else if (listen_at(listener, address))
		return true;
	error = errno;
	listener_remove(listener);
	close(lock);
	errno = error;
	return false;
}

static bool name_was_taken(void)
{
	return errno == EADDRINUSE || errno == EEXIST || errno == EWOULDBLOCK;
}

/*
 * Sandboxes let in only a socket that is named like a compositor's: for Firejail, "wayland-" and
 * one character. Compositors count up from 0, so the numbers go down from 9, and then up from 10.
 */
bool listen_for_clients(struct listener *listener, const char *directory)
{
	struct sockaddr_un address;

	listener->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	for (int i = LOWEST_DIGIT; listener->fd >= 0 && i < NAME_TRIES; i++) {
		if (name_address(&address, directory, "wayland-",
				 i > 9 ? i : 9 + LOWEST_DIGIT - i) &&
		    lock_and_listen_at(listener, &address))
			return true;
		if (!name_was_taken())
			break;
	}
	return false;
}

bool listen_for_readers(struct listener *listener, const char *directory)
{
	struct sockaddr_un address;

	listener->fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	for (int i = 0; listener->fd >= 0 && i < NAME_TRIES; i++) {
		if (name_address(&address, directory, READER_SOCKET_PREFIX, getpid() + i) &&
		    listen_at(listener, &address))
			return true;
		if (!name_was_taken())
			break;
	}
	return false;
}

void listener_remove(struct listener *listener)
{
	unlink(listener->address.sun_path);
	unlink(listener->lock_path);
	listener->address.sun_path[0] = listener->lock_path[0] = '\0';
}
