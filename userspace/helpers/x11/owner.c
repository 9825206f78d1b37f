// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include "common/process.h"
#include "helpers/x11/owner.h"

#define MOST_GENERATIONS 256
#define APPLICATION_SIZE 256

static bool descends_from(pid_t pid, pid_t ancestor)
{
	for (int left = MOST_GENERATIONS; pid > 0 && pid != ancestor && left; left--)
		pid = process_entry_of(pid).parent;
	return pid == ancestor;
}

/* Flatpak puts this file in each sandbox, and begins it so. Returns false outside one. */
static bool application_of(pid_t pid, char name[APPLICATION_SIZE])
{
	char path[64], text[2 * APPLICATION_SIZE] = "";
	ssize_t length;
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/root/.flatpak-info", pid);
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY);
	if (fd < 0)
		return false;
	length = read(fd, text, sizeof(text) - 1);
	close(fd);
	return length > 0 && sscanf(text, "[Application] name=%255[^\n]", name) == 1;
}

/* What an application has its portal start, as Steam does its games, is the portal's child. */
static bool was_started_by_portal(pid_t pid, pid_t ancestor)
{
	const struct process_entry process = process_entry_of(pid);
	char application[APPLICATION_SIZE], other[APPLICATION_SIZE];
	DIR *processes = application_of(pid, application) ? opendir("/proc") : NULL;
	const struct dirent *name;
	bool found = false;

	while (processes && !found && (name = readdir(processes))) {
		struct process_entry starter = { .pid = strtol(name->d_name, NULL, 10) };

		if (starter.pid <= 0 || !application_of(starter.pid, other) ||
		    strcmp(application, other) != 0)
			continue;
		starter = process_entry_of(starter.pid);
		found = process_is_older(&starter, &process) &&
			descends_from(starter.pid, ancestor);
	}
	if (processes)
		closedir(processes);
	return found;
}

bool is_of_command(pid_t pid, pid_t ancestor)
{
	return ancestor && pid > 0 && pid != ancestor &&
	       (descends_from(pid, ancestor) || was_started_by_portal(pid, ancestor));
}
