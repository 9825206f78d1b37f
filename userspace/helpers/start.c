// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "helpers/relay/listener.h"
#include "helpers/start.h"

static const char *runtime_directory(void)
{
	const char *directory = getenv("XDG_RUNTIME_DIR");

	return directory && directory[0] == '/' ? directory : NULL;
}

static const char *value_of(const char *variable)
{
	return getenv(variable) ?: "";
}

/* In Steam's container, any WAYLAND_DISPLAY switches gamescope's layer off, so it stays unset. */
static const char *display_variable(void)
{
	bool only_gamescope = !value_of("WAYLAND_DISPLAY")[0] && value_of(GAMESCOPE_VARIABLE)[0];

	return only_gamescope ? GAMESCOPE_VARIABLE : "WAYLAND_DISPLAY";
}

static bool find_compositor(struct sockaddr_un *address)
{
	const char *name = getenv(display_variable());
	struct stat status;

	/* Setting it would turn some programs from X11 to Wayland. */
	if (!name && getenv("DISPLAY"))
		return false;
	return socket_address(address, runtime_directory() ?: "", name ?: "wayland-0") &&
	       !stat(address->sun_path, &status) && S_ISSOCK(status.st_mode);
}

static int inherited_connection(void)
{
	const char *text = getenv("WAYLAND_SOCKET");
	char *end = NULL;
	long fd = text ? strtol(text, &end, 10) : -1;
	struct stat status;

	return fd >= 0 && end != text && !*end && !fstat(fd, &status) && S_ISSOCK(status.st_mode) ?
		       (int)fd :
		       -1;
}

bool compositor_is_there(void)
{
	struct sockaddr_un address;

	return inherited_connection() >= 0 || find_compositor(&address);
}

pid_t compositor_pid(void)
{
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	struct sockaddr_un address;
	pid_t pid = 0;

	if (find_compositor(&address) && !connect(fd, (void *)&address, sizeof(address)))
		pid = peer_pid(fd);
	close(fd);
	return pid;
}

/* The first process ends once the relay has greeted, so that nobody has the relay for a child. */
static const char *start_and_hear(struct started_relay *relay, char **argv, const int *connection)
{
	static char why[128];
	/* The kernel would update the C library's restartable sequences at every wake-up. */
	char *environment[] = { "GLIBC_TUNABLES=glibc.pthread.rseq=0", NULL };
	pid_t pid = helper_start(argv, environment, connection, &relay->socket);
	int status = 0;

	if (pid < 0) {
		snprintf(why, sizeof(why), "cannot start %s: %s", argv[0], strerror(-pid));
		return why;
	}
	while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
		continue;
	if (WIFEXITED(status) && !WEXITSTATUS(status) &&
	    !greeting_receive(relay->socket, &relay->greeting))
		return NULL;
	close(relay->socket);
	snprintf(why, sizeof(why), "the relay cannot listen in XDG_RUNTIME_DIR: %s",
		 WIFEXITED(status) ? strerror(WEXITSTATUS(status)) : strsignal(WTERMSIG(status)));
	return why;
}

/* A socket that is shared with other users may be where they can reach it, and not ours. */
static const char *door_directory(const struct sockaddr_un *compositor)
{
	static struct sockaddr_un beside;
	struct sockaddr_un longest;
	struct stat status;

	beside = *compositor;
	dirname(beside.sun_path);
	if (value_of(display_variable())[0] == '/' && !stat(compositor->sun_path, &status) &&
	    (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH))) &&
	    !access(beside.sun_path, W_OK) &&
	    socket_address(&longest, beside.sun_path, "wayland-999"))
		return beside.sun_path;
	return runtime_directory();
}

static void lead_through(const struct started_relay *relay)
{
	const char *variable = display_variable(), *old = value_of(variable);
	/* A program that was given a whole path may not keep XDG_RUNTIME_DIR. */
	const char *display = old[0] == '/' ? relay->door.sun_path : relay->greeting.display;

	/* gamescope's Vulkan layer switches itself off if the two differ. */
	if (old[0] && !strcmp(value_of(GAMESCOPE_VARIABLE), old))
		setenv(GAMESCOPE_VARIABLE, display, true);
	setenv(variable, display, true);
}

const char *relay_start(struct started_relay *relay, const char *x_display)
{
	struct sockaddr_un address;
	bool listens = !x_display && find_compositor(&address);
	int pair[2] = { -1, -1 }, taken_fd = inherited_connection();
	char *argv[] = { "presentstat-relay",
			 (char *)runtime_directory(),
			 listens ? address.sun_path : "",
			 taken_fd < 0 ? "" : "take",
			 (char *)(x_display ?: ""),
			 listens ? (char *)door_directory(&address) : "",
			 NULL };
	const char *failure;

	if (!argv[1])
		return "XDG_RUNTIME_DIR is not set";
	if (!listens && taken_fd < 0)
		return "no Wayland compositor is running";
	/* Only its first message can tell which process uses such a connection. */
	if (taken_fd >= 0 &&
	    (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) ||
	     setsockopt(pair[1], SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof(int))))
		return strerror(errno);
	failure = start_and_hear(relay, argv, taken_fd < 0 ? NULL : (int[]){ pair[1], taken_fd });
	if (taken_fd >= 0) {
		if (!failure)
			dup2(pair[0], taken_fd);
		close(pair[0]);
		close(pair[1]);
	}
	relay->door = relay->compositor = (struct sockaddr_un){};
	if (!failure && listens) {
		relay->compositor = address;
		socket_address(&relay->door, argv[5], relay->greeting.display);
		lead_through(relay);
	}
	relay->taken_fd = taken_fd;
	return failure;
}
