// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/sampler/proc.h"
#include "cli/sampler/quota.h"
#include "common/units.h"

#define CGROUPS "/sys/fs/cgroup"
#define UNIFIED "0::"
#define THROTTLED "throttled_usec "

void quota_find(struct quota *quota, pid_t pid)
{
	const char *line = strstr(proc_read_once(proc_open("/proc/%d/cgroup", pid)), UNIFIED "/");
	char group[1024], *slash;

	quota_free(quota);
	if (!line)
		return;
	line += strlen(UNIFIED);
	snprintf(group, sizeof(group), "%.*s/", (int)strcspn(line, "\n"), line);
	/* The root is among them, since a container's has the container's limit. */
	while (quota->count < MAX_LIMITS && (slash = strrchr(group, '/'))) {
		*slash = '\0';
		if ((slash == group || slash[-1] != '/') &&
		    strtoll(proc_read_once(proc_open(CGROUPS "%s/cpu.max", group)), NULL, 10) > 0)
			quota->stats[quota->count++] = proc_open(CGROUPS "%s/cpu.stat", group);
	}
}

int64_t quota_throttled_ns(const struct quota *quota)
{
	int64_t ns = 0;

	for (int i = 0; i < quota->count; i++) {
		const char *key = strstr(proc_read(quota->stats[i]), THROTTLED);

		ns += key ? strtoll(key + strlen(THROTTLED), NULL, 10) * NS_PER_US : 0;
	}
	return ns;
}

void quota_free(struct quota *quota)
{
	while (quota->count)
		proc_close(&quota->stats[--quota->count]);
}
