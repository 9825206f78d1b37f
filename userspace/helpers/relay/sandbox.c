// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "helpers/relay/fence.h"
#include "helpers/relay/listener.h"
#include "helpers/relay/sandbox.h"

static int socket_option(int fd, int name)
{
	int value = 0;

	getsockopt(fd, SOL_SOCKET, name, &value, &(socklen_t){ sizeof(value) });
	return value;
}

static ino_t inode_of(int fd)
{
	struct stat status;

	return fstat(fd, &status) ? 0 : status.st_ino;
}

static bool is_sandboxs_listener(const struct sandboxes *sandboxes, int fd)
{
	ino_t inode = inode_of(fd);

	for (const struct sandbox *each = sandboxes->first; each; each = each->next) {
		if (each->substitute == inode)
			return false;
	}
	return socket_option(fd, SO_ACCEPTCONN) && socket_option(fd, SO_DOMAIN) == AF_UNIX &&
	       socket_option(fd, SO_TYPE) == SOCK_STREAM;
}

static bool watch(const struct sandboxes *sandboxes, struct sandbox *sandbox, int fd,
		  uint32_t events)
{
	return !epoll_ctl(sandboxes->epoll, EPOLL_CTL_ADD, fd,
			  &(struct epoll_event){ events, { .ptr = sandbox } });
}

static void end_sandbox(struct sandboxes *sandboxes, struct sandbox *sandbox)
{
	struct sandbox **link = &sandboxes->first;

	while (*link != sandbox)
		link = &(*link)->next;
	*link = sandbox->next;
	/* Closing is not enough, since others have the same files. */
	epoll_ctl(sandboxes->epoll, EPOLL_CTL_DEL, sandbox->listener, NULL);
	epoll_ctl(sandboxes->epoll, EPOLL_CTL_DEL, sandbox->end, NULL);
	file_drop(&sandbox->listener);
	file_drop(&sandbox->end);
	file_drop(&sandbox->node);
	free(sandbox);
}

static bool substitute_is_open(const struct sandbox *sandbox)
{
	const struct sockaddr_un address = address_of_node(sandbox->node);

	return !socket_is_dead(&address);
}

/* Returns the substitute, or -1. */
static int add_sandbox(struct sandboxes *sandboxes, int listener, int end)
{
	struct sandbox *sandbox = malloc(sizeof(*sandbox));
	int substitute;

	if (!sandbox)
		return -1;
	*sandbox = (struct sandbox){ sandboxes->first, file_keep(listener), file_keep(end), -1, 0 };
	sandboxes->first = sandbox;
	substitute = listen_without_name(sandboxes->directory, &sandbox->node);
	sandbox->substitute = inode_of(substitute);
	/* Flatpak's listener blocks, and a client that has gone again must not hold us up. */
	if (substitute >= 0 && substitute_is_open(sandbox) &&
	    watch(sandboxes, sandbox, sandbox->end, 0) &&
	    watch(sandboxes, sandbox, sandbox->listener, EPOLLIN | EPOLLRDHUP) &&
	    !fcntl(listener, F_SETFL, O_NONBLOCK))
		return substitute;
	file_drop(&substitute);
	end_sandbox(sandboxes, sandbox);
	return -1;
}

/* No other request carries a listener, and the file after it is the one that hangs up. */
bool sandboxes_adopt(struct sandboxes *sandboxes, struct channel *requests)
{
	for (int *fd = requests->fds; fd + 1 < requests->fds + requests->fd_count; fd++) {
		int substitute;

		if (!is_sandboxs_listener(sandboxes, *fd))
			continue;
		substitute = add_sandbox(sandboxes, fd[0], fd[1]);
		if (substitute < 0)
			return false;
		close(*fd);
		*fd = substitute;
		return true;
	}
	return false;
}

struct sandbox *sandboxes_notice(struct sandboxes *sandboxes)
{
	struct epoll_event event;

	if (epoll_wait(sandboxes->epoll, &event, 1, 0) <= 0)
		return NULL;
	if (event.events == EPOLLIN)
		return event.data.ptr;
	end_sandbox(sandboxes, event.data.ptr);
	return NULL;
}

void sandboxes_check(struct sandboxes *sandboxes)
{
	for (struct sandbox *each = sandboxes->first, *next; each; each = next) {
		next = each->next;
		if (!substitute_is_open(each))
			end_sandbox(sandboxes, each);
	}
}

int sandbox_connect(const struct sandbox *sandbox)
{
	const struct sockaddr_un address = address_of_node(sandbox->node);
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	/* The peer is whoever called listen(). Any other socket would let the client out. */
	if (connect(fd, (const void *)&address, sizeof(address)) || peer_pid(fd) != getpid())
		file_drop(&fd);
	return fd;
}
