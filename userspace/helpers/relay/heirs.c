// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/process.h"
#include "helpers/journal/greeting.h"
#include "helpers/relay/fence.h"
#include "helpers/relay/heirs.h"
#include "helpers/start.h"

#define MOST_HEIRS 64

enum lead {
	LEADS_ELSEWHERE,
	LEADS_HERE,
	LEAD_IS_OVERWRITTEN,
	LEAD_IS_SECRET
};

static int heirs[MOST_HEIRS], heir_count;
/* Whether anything of the command's may have outlived the starter's care. */
static bool has_strays;

/* Copies the value if @variable begins with @start. */
static void take_value(const char *variable, const char *start, char value[PATH_MAX])
{
	if (!strncmp(variable, start, strlen(start)))
		snprintf(value, PATH_MAX, "%s", variable + strlen(start));
}

static bool leads_to(const char *directory, const char *display, const char *socket_path)
{
	struct sockaddr_un address;

	return socket_address(&address, directory, display) &&
	       !strcmp(address.sun_path, socket_path);
}

static enum lead read_lead(long pid, const char *socket_path)
{
	char display[PATH_MAX] = "", gamescope[PATH_MAX] = "", directory[PATH_MAX] = "";
	char path[32], *variable = NULL;
	bool overwritten = false;
	size_t size = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%ld/environ", pid);
	file = fopen(path, "re");
	if (!file)
		return errno == EACCES ? LEAD_IS_SECRET : LEADS_ELSEWHERE;
	while (getdelim(&variable, &size, '\0', file) > 0) {
		overwritten |= !strchr(variable, '=');
		take_value(variable, "WAYLAND_DISPLAY=", display);
		take_value(variable, GAMESCOPE_VARIABLE "=", gamescope);
		take_value(variable, "XDG_RUNTIME_DIR=", directory);
	}
	free(variable);
	fclose(file);
	if (leads_to(directory, display, socket_path) ||
	    leads_to(directory, gamescope, socket_path))
		return LEADS_HERE;
	return overwritten ? LEAD_IS_OVERWRITTEN : LEADS_ELSEWHERE;
}

static void read_cgroups(long pid, char text[PATH_MAX])
{
	char path[32];
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%ld/cgroup", pid);
	file = fopen(path, "re");
	text[file ? fread(text, 1, PATH_MAX - 1, file) : 0] = '\0';
	if (file)
		fclose(file);
}

static bool shares_our_cgroups(long pid)
{
	char ours[PATH_MAX], theirs[PATH_MAX];

	read_cgroups(getpid(), ours);
	read_cgroups(pid, theirs);
	return !strcmp(ours, theirs);
}

/* The starter's other children are its X11 helper, and any that it had before it started us. */
static bool is_orphan(long pid, const void *oldest)
{
	const struct process_entry *bound = oldest, process = process_entry_of(pid);

	return process.parent == bound->parent && !process_is_x11_helper(&process) &&
	       process_is_older(bound, &process);
}

/*
 * Once the starter has gone, orphans go to whoever adopted us, and nothing says whose they were.
 * So any that does not show its environment counts, but for the system's services.
 */
static bool may_connect(long pid, const void *socket_path)
{
	enum lead lead = read_lead(pid, socket_path);
	struct process_entry oldest;

	if (lead == LEADS_HERE || lead == LEADS_ELSEWHERE || !has_strays)
		return lead == LEADS_HERE;
	oldest = process_entry_of(getpid());
	return is_orphan(pid, &oldest) && (lead == LEAD_IS_OVERWRITTEN || shares_our_cgroups(pid));
}

/* Returns -1 if it has ended, even if it has not been waited for. */
static int open_process(long pid)
{
	int pidfd = (int)syscall(SYS_pidfd_open, pid, 0);

	if (pidfd >= 0 && poll(&(struct pollfd){ pidfd, POLLIN, 0 }, 1, 0) > 0)
		file_drop(&pidfd);
	return pidfd;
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
		int pidfd = pid && test(pid, data) ? open_process(pid) : -1;

		if (pidfd >= 0)
			heirs[heir_count++] = pidfd;
	}
	closedir(processes);
}

void note_orphans(pid_t starter)
{
	struct process_entry oldest = process_entry_of(getpid());
	int pidfd;

	oldest.parent = starter;
	search(is_orphan, &oldest, MOST_HEIRS);
	/* A starter that was killed has lost its children already. */
	pidfd = open_process(starter);
	has_strays = heir_count || pidfd < 0;
	file_drop(&pidfd);
}

int find_heir(const char *path)
{
	if (!heir_count)
		search(may_connect, path, 1);
	return heir_count ? heirs[--heir_count] : -1;
}
