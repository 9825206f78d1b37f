// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/process.h"
#include "helpers/journal/greeting.h"
#include "helpers/relay/heirs.h"

#define MOST_HEIRS 64

static int heirs[MOST_HEIRS], heir_count;

/* Copies the value if @variable begins with @start. */
static void take_value(const char *variable, const char *start, char value[PATH_MAX])
{
	if (!strncmp(variable, start, strlen(start)))
		snprintf(value, PATH_MAX, "%s", variable + strlen(start));
}

static bool is_led_to(long pid, const void *socket_path)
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

/* The starter's other children are its X11 helper, and any that it had before it started us. */
static bool is_orphan(long pid, const void *oldest)
{
	const struct process_entry *bound = oldest, process = process_entry_of(pid);

	return process.parent == bound->parent && !process.is_x11_helper &&
	       process_is_older(bound, &process);
}

/* Adds processes that pass @test to the heirs, until there are @most. */
static void search(bool (*test)(long pid, const void *data), const void *data, int most)
{
	DIR *processes = opendir("/proc");
	const struct dirent *process;

	if (!processes)
		return;
	while (heir_count < most && (process = readdir(processes))) {
		long pid = strtol(process->d_name, NULL, 10);
		int pidfd = pid && test(pid, data) ? (int)syscall(SYS_pidfd_open, pid, 0) : -1;

		if (pidfd >= 0)
			heirs[heir_count++] = pidfd;
	}
	closedir(processes);
}

void note_orphans(pid_t starter)
{
	struct process_entry oldest = process_entry_of(getpid());

	oldest.parent = starter;
	search(is_orphan, &oldest, MOST_HEIRS);
}

int find_heir(const char *path)
{
	if (!heir_count)
		search(is_led_to, path, 1);
	return heir_count ? heirs[--heir_count] : -1;
}
