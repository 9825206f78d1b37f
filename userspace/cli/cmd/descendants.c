// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <presentstat.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "cli/cmd/descendants.h"
#include "cli/util/buffer.h"
#include "common/units.h"

static struct process_entry *list_processes(size_t *count)
{
	struct process_entry *entries = NULL;
	DIR *directory = opendir("/proc");
	const struct dirent *name;
	size_t capacity = 0;

	while (directory && (name = readdir(directory))) {
		pid_t pid = strtol(name->d_name, NULL, 10);

		if (pid <= 0)
			continue;
		entries = array_grow(entries, *count, &capacity, sizeof(*entries));
		entries[(*count)++] = process_entry_of(pid);
	}
	if (directory)
		closedir(directory);
	return entries;
}

/* Moves the children of @parent to the end of the first @found, and returns the new number. */
static size_t gather(struct process_entry *entries, size_t count, size_t found, pid_t parent)
{
	for (size_t i = found; i < count; i++) {
		struct process_entry entry = entries[i];

		if (entry.parent == parent) {
			entries[i] = entries[found];
			entries[found++] = entry;
		}
	}
	return found;
}

pid_t descendants_signal(const struct process_entry *command, pid_t spared, int number)
{
	pid_t self = getpid(), first = 0;
	struct process_entry *entries;
	size_t count = 0, found;

	/* /proc is missing, or has the pids of another namespace. */
	if (command->parent != self)
		return kill(command->pid, number) ? 0 : command->pid;
	entries = list_processes(&count);
	found = gather(entries, count, 0, self);
	for (size_t i = 0; i < found; i++) {
		const struct process_entry entry = entries[i];

		/* A shell that became us by exec may have left us children, even the compositor. */
		if (entry.parent == self &&
		    (entry.pid == spared || process_is_older(&entry, command)))
			continue;
		kill(entry.pid, number);
		first = first ?: entry.pid;
		found = gather(entries, count, found, entry.pid);
	}
	free(entries);
	return first;
}

/* /proc counts the time in which the machine was suspended, and our clock does not. */
static int64_t start_ns_of(const struct process_entry *process)
{
	struct timespec uptime;

	clock_gettime(CLOCK_BOOTTIME, &uptime);
	return process->start_ticks * (NS_PER_S / sysconf(_SC_CLK_TCK)) -
	       (uptime.tv_sec * NS_PER_S + uptime.tv_nsec - presentstat_now_ns());
}

int64_t newest_orphan_ns(const struct process_entry *command, struct process_entry *newest)
{
	struct process_entry *entries;
	size_t count = 0;

	*newest = (struct process_entry){};
	if (command->parent != getpid())
		return -1;
	entries = list_processes(&count);
	for (const struct process_entry *entry = entries; entry < entries + count; entry++) {
		if (entry->parent == command->parent && !process_is_x11_helper(entry) &&
		    process_is_older(command, entry) && process_is_older(newest, entry))
			*newest = *entry;
	}
	free(entries);
	return newest->pid ? MAX(start_ns_of(newest), 0) : -1;
}

bool is_descendant(pid_t pid)
{
	while (pid > 0) {
		pid = process_entry_of(pid).parent;
		if (pid == getpid())
			return true;
	}
	return false;
}
