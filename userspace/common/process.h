/* SPDX-License-Identifier: MIT */
/* What /proc/PID/stat says of a process, for the command and the relay. */
#ifndef COMMON_PROCESS_H
#define COMMON_PROCESS_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

struct process_entry {
	/* @parent is 0 if /proc does not have the process. */
	pid_t pid, parent;
	long long start_ticks;
	char name[16];
};

static inline struct process_entry process_entry_of(pid_t pid)
{
	enum {
		FIELD_NAME = 2,
		FIELD_PARENT = 4,
		FIELD_START = 22
	};
	struct process_entry entry = { .pid = pid };
	char path[32], line[512] = "";
	const char *field;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	file = fopen(path, "re");
	if (!file)
		return entry;
	field = fread(line, 1, sizeof(line) - 1, file) ? strrchr(line, ')') : NULL;
	fclose(file);
	if (field)
		snprintf(entry.name, sizeof(entry.name), "%.*s",
			 (int)(field - line - strcspn(line, "(") - 1),
			 line + strcspn(line, "(") + 1);
	for (int number = FIELD_NAME + 1; field && (field = strchr(field + 1, ' ')); number++) {
		if (number == FIELD_PARENT)
			entry.parent = strtol(field, NULL, 10);
		if (number == FIELD_START)
			entry.start_ticks = strtoll(field, NULL, 10);
	}
	return entry;
}

/* It descends from run, as the command's orphans do. */
static inline bool process_is_x11_helper(const struct process_entry *process)
{
	return !strcmp(process->name, "presentstat-x11");
}

static inline bool process_is_older(const struct process_entry *one,
				    const struct process_entry *other)
{
	return one->start_ticks == other->start_ticks ? one->pid < other->pid :
							one->start_ticks < other->start_ticks;
}

#endif
