// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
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
#define LOCK_MARK "presentstat\n"
#define PASSING_PREFIX ".presentstat"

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
	return !listen(listener->fd, BACKLOG);
}

bool socket_is_dead(const struct sockaddr_un *address)
{
	/* A live one refuses this type with another error, and its owner notices nothing. */
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	bool dead = connect(fd, (const void *)address, sizeof(*address)) &&
		    (errno == ECONNREFUSED || errno == ENOENT);

	close(fd);
	return dead;
}

/* Not a compositor's, which may be about to restart under that name. Returns it locked, or -1. */
static int take_abandoned_lock(const char *path)
{
	int lock = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	char mark[sizeof(LOCK_MARK)] = "";
	struct stat status;

	/* With no links, it is of a relay that has just ended, and the name may be another's. */
	if (read(lock, mark, strlen(LOCK_MARK)) > 0 && !strcmp(mark, LOCK_MARK) &&
	    !flock(lock, LOCK_EX | LOCK_NB) && !fstat(lock, &status) && status.st_nlink &&
	    status.st_uid == geteuid())
		return lock;
	close(lock);
	errno = EEXIST;
	return -1;
}

static void name_files(struct listener *listener, const struct sockaddr_un *address)
{
	snprintf(listener->lock_path, sizeof(listener->lock_path), "%s.lock", address->sun_path);
	snprintf(listener->aside_path, sizeof(listener->aside_path), "%s.aside", address->sun_path);
}

static void forget_files(struct listener *listener)
{
	listener->address.sun_path[0] = listener->lock_path[0] = listener->aside_path[0] = '\0';
}

int listener_take_back(struct listener *listener, const struct sockaddr_un *address)
{
	int lock;

	name_files(listener, address);
	lock = take_abandoned_lock(listener->lock_path);
	if (lock < 0) {
		forget_files(listener);
		return -1;
	}
	listener->address = *address;
	unlink(address->sun_path);
	unlink(listener->aside_path);
	return lock;
}

/* A compositor replaces any socket whose lock it can get, so the lock is held until we end. */
static bool lock_and_listen_at(struct listener *listener, const struct sockaddr_un *address)
{
	int lock = listener_take_back(listener, address), error;

	if (lock < 0) {
		name_files(listener, address);
		lock = open(listener->lock_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, OWNER_ONLY);
		if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB))
			forget_files(listener);
	}
	if (listener->lock_path[0] && listen_at(listener, address)) {
		/* If this fails, the name is only never taken back. */
		dprintf(lock, LOCK_MARK);
		return true;
	}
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

void remove_dead_readers(const char *directory)
{
	DIR *names = opendir(directory);
	const struct dirent *name;
	struct sockaddr_un address;
	struct stat status;

	while (names && (name = readdir(names))) {
		/* One that is still being made has another mode. */
		if (!strncmp(name->d_name, READER_SOCKET_PREFIX, strlen(READER_SOCKET_PREFIX)) &&
		    socket_address(&address, directory, name->d_name) &&
		    !lstat(address.sun_path, &status) &&
		    status.st_mode == (S_IFSOCK | OWNER_ONLY) && socket_is_dead(&address))
			unlink(address.sun_path);
	}
	if (names)
		closedir(names);
}

bool listen_for_readers(struct listener *listener, const char *directory)
{
	struct sockaddr_un address;

	remove_dead_readers(directory);
	listener->fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	for (int i = 0; listener->fd >= 0 && i < NAME_TRIES; i++) {
		/* The change of mode is what tells a reader that it can now connect. */
		if (name_address(&address, directory, READER_SOCKET_PREFIX, getpid() + i) &&
		    listen_at(listener, &address))
			return !chmod(address.sun_path, OWNER_ONLY);
		if (!name_was_taken())
			break;
	}
	return false;
}

/* Not an abstract name, which anybody could connect to. It listens only once its name is gone. */
int listen_without_name(const char *directory, int *node)
{
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct sockaddr_un address;

	for (int i = 0; fd >= 0 && i < NAME_TRIES; i++) {
		if (name_address(&address, directory, PASSING_PREFIX, getpid() + i) &&
		    !bind(fd, (const void *)&address, sizeof(address))) {
			*node = open(address.sun_path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
			if (!unlink(address.sun_path) && *node >= 0 && !listen(fd, SOMAXCONN))
				return fd;
			break;
		}
		if (!name_was_taken())
			break;
	}
	close(fd);
	return -1;
}

struct sockaddr_un address_of_node(int node)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d", node);
	return address;
}

pid_t peer_pid(int socket)
{
	struct ucred peer = {};

	getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) });
	return peer.pid;
}

void listener_remove(struct listener *listener)
{
	unlink(listener->address.sun_path);
	unlink(listener->aside_path);
	unlink(listener->lock_path);
	forget_files(listener);
}
