// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "relay/journal/greeting.h"
#include "relay/wayland/heirs.h"

/* Copies the value if @variable begins with @start. */
static void take_value(const char *variable, const char *start, char value[PATH_MAX])
{
	if (!strncmp(variable, start, strlen(start)))
		snprintf(value, PATH_MAX, "%s", variable + strlen(start));
}

static bool is_led_to(long pid, const char *socket_path)
{
	char path[32], display[PATH_MAX] = "", directory[PATH_MAX] = "", *variable = NULL;
	struct sockaddr_un address;
	size_t size = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%ld/environ", pid);
	file = fopen(path, "re");
	if (!file)
		return false;
	while (getdelim(&variable, &size, '\0', file) > 0) {
		take_value(variable, "WAYLAND_DISPLAY=", display);
		take_value(variable, "XDG_RUNTIME_DIR=", directory);
	}
	free(variable);
	fclose(file);
	return socket_address(&address, directory, display) &&
	       !strcmp(address.sun_path, socket_path);
}

int find_heir(const char *path)
{
	DIR *processes = opendir("/proc");
	const struct dirent *process;
	int pidfd = -1;

	if (!processes)
		return -1;
	while (pidfd < 0 && (process = readdir(processes))) {
		long pid = strtol(process->d_name, NULL, 10);

		if (pid && is_led_to(pid, path))
			pidfd = syscall(SYS_pidfd_open, pid, 0);
	}
	closedir(processes);
	return pidfd;
}
