// SPDX-License-Identifier: MIT
/* presentstat-xwayland: becomes Xwayland, behind a relay. Whatever fails, Xwayland still starts. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "helpers/start.h"

#define SYSTEM_PATH "/usr/local/bin:/usr/bin"
#define STATUS_NOT_FOUND 127

/* A link called Xwayland may be how the compositor found us. */
static bool is_this_program(const char *path)
{
	struct stat ours, other;

	return !stat("/proc/self/exe", &ours) && !stat(path, &other) &&
	       ours.st_dev == other.st_dev && ours.st_ino == other.st_ino;
}

static void exec_from(const char *directories, char **argv)
{
	char path[PATH_MAX];

	while (*directories) {
		int length = strcspn(directories, ":");

		snprintf(path, sizeof(path), "%.*s/Xwayland", length, directories);
		argv[0] = path;
		if (directories[0] == '/' && !is_this_program(path))
			execv(path, argv);
		directories += length + !!directories[length];
	}
	argv[0] = "Xwayland";
}

int main(int argc, char **argv)
{
	const char *display = ":", *failure = NULL;
	struct started_relay relay;

	for (int i = 1; i < argc; i++)
		display = argv[i][0] == ':' ? argv[i] : display;
	/* Without it, a compositor is only asking for the version. */
	if (getenv("WAYLAND_SOCKET"))
		failure = relay_start(&relay, display);
	if (failure)
		fprintf(stderr, "presentstat-xwayland: Xwayland is not measured: %s\n", failure);
	exec_from(getenv("PATH") ?: "", argv);
	exec_from(SYSTEM_PATH, argv);
	fputs("presentstat-xwayland: Xwayland is not in PATH\n", stderr);
	return STATUS_NOT_FOUND;
}
