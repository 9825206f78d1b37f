// SPDX-License-Identifier: MIT
/*
 * copier COMMAND...: what a relay costs that measures nothing. It waits and is scheduled as ours
 * is, and copies the bytes and files of COMMAND's Wayland connection without looking at them.
 */
#include <err.h>
#include <linux/sched/types.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wayland-client.h>

#define MOST_FDS 28
#define SLICE_NS 100000

/* Returns whether there may be more. The files stay open, since a benchmark's client has few. */
static bool copy(int from, int to)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(MOST_FDS * sizeof(int))];
	char bytes[4096];
	struct iovec room = { bytes, sizeof(bytes) };
	struct msghdr message = { .msg_iov = &room,
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = sizeof(control) };
	ssize_t size = recvmsg(from, &message, MSG_DONTWAIT);

	if (size <= 0)
		return false;
	room.iov_len = size;
	if (size != (message.msg_controllen ? sendmsg(to, &message, 0) : send(to, bytes, size, 0)))
		err(2, "cannot send");
	return message.msg_controllen || size == sizeof(bytes);
}

static void start(char **command, int connection)
{
	char number[16];

	if (fork())
		return;
	snprintf(number, sizeof(number), "%d", dup(connection));
	setenv("WAYLAND_SOCKET", number, true);
	execvp(command[0], command);
	err(2, "cannot run %s", command[0]);
}

int main(int argc, char **argv)
{
	struct wl_display *display = wl_display_connect(NULL);
	int epoll = epoll_create1(EPOLL_CLOEXEC), ends[2], status;
	struct epoll_event event;

	if (argc < 2 || !display || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		errx(2, "it needs a command and a compositor");
	start(argv + 1, ends[1]);
	close(ends[1]);
	ends[1] = wl_display_get_fd(display);
	syscall(SYS_sched_setattr, 0, &(struct sched_attr){ .sched_runtime = SLICE_NS }, 0);
	for (int i = 0; i < 2; i++)
		epoll_ctl(epoll, EPOLL_CTL_ADD, ends[i],
			  &(struct epoll_event){ EPOLLIN | EPOLLET, { .fd = i } });
	while (epoll_wait(epoll, &event, 1, -1) > 0 && !(event.events & EPOLLHUP)) {
		while (copy(ends[event.data.fd], ends[!event.data.fd]))
			continue;
	}
	return wait(&status) < 0 || status;
}
