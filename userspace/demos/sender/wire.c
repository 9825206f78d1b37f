// SPDX-License-Identifier: MIT
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "../common/program.h"
#include "wire.h"

struct sockaddr_un wire_address(const char *path)
{
	struct sockaddr_un address;
	size_t length = strlen(path);

	if (!length || length >= sizeof(address.sun_path))
		errx(EXIT_USAGE, "a socket's path must be 1 to %zu bytes long",
		     sizeof(address.sun_path) - 1);
	memset(&address, 0, sizeof(address));
	address.sun_family = AF_UNIX;
	memcpy(address.sun_path, path, length);
	return address;
}

int wire_wait(int fd, short events)
{
	struct pollfd peer = { fd, events, 0 };

	for (;;) {
		int ready = poll(&peer, 1, WAIT_SLICE_NS / 1000000);

		if (ready > 0)
			return 0;
		if (ready < 0 && errno != EINTR)
			return -1;
		/* A signal leaves the peer a moment to finish the frame under way. */
		if (!ready && interrupted()) {
			errno = EINTR;
			return -1;
		}
	}
}

/* Adds the @result of send() or recv() to @done, and says whether to go on. */
static bool advance(int fd, short events, ssize_t result, size_t *done)
{
	if (result > 0) {
		*done += (size_t)result;
		return true;
	}
	if (!result || errno == ECONNRESET)
		errno = EPIPE;
	return errno == EAGAIN && !wire_wait(fd, events);
}

size_t wire_write(int fd, const void *data, size_t size)
{
	const char *bytes = (const char *)data;
	size_t done = 0;

	while (done < size) {
		ssize_t sent = send(fd, bytes + done, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);

		if (!advance(fd, POLLOUT, sent, &done))
			break;
	}
	return done;
}

size_t wire_read(int fd, void *data, size_t size)
{
	char *bytes = (char *)data;
	size_t done = 0;

	while (done < size) {
		ssize_t got = recv(fd, bytes + done, size - done, MSG_DONTWAIT);

		if (!advance(fd, POLLIN, got, &done))
			break;
	}
	return done;
}

void *resize(void *memory, size_t size)
{
	void *resized = realloc(memory, size);

	if (!resized)
		err(EXIT_FAILURE, "cannot allocate %zu bytes", size);
	return resized;
}
