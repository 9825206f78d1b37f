// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "relay/wayland/heirs.h"

static bool has_variable(long pid, const char *wanted)
{
	char path[32], *variable = NULL;
	bool found = false;
	size_t size = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%ld/environ", pid);
	file = fopen(path, "re");
	if (!file)
		return false;
	while (!found && getdelim(&variable, &size, '\0', file) > 0)
		found = !strcmp(variable, wanted);
	free(variable);
	fclose(file);
	return found;
}

int find_heir(const char *display)
{
	DIR *processes = opendir("/proc");
	const struct dirent *process;
	char wanted[128];
	int pidfd = -1;

	if (!processes)
		return -1;
	snprintf(wanted, sizeof(wanted), "WAYLAND_DISPLAY=%s", display);
	while (pidfd < 0 && (process = readdir(processes))) {
		long pid = strtol(process->d_name, NULL, 10);

		if (pid && has_variable(pid, wanted))
			pidfd = syscall(SYS_pidfd_open, pid, 0);
	}
	closedir(processes);
	return pidfd;
}
