// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "helpers/relay/cpu_wait.h"

static int64_t last_ns;

int64_t cpu_wait_read_ns(void)
{
	/* Not at the start, since the process that serves is a child of the first. */
	static int schedstat;
	char text[64] = "";

	schedstat = schedstat ?: open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC);
	if (schedstat >= 0 && pread(schedstat, text, sizeof(text) - 1, 0) > 0)
		last_ns = strtoll(text + strcspn(text, " "), NULL, 10);
	return last_ns;
}

int64_t cpu_wait_last_ns(void)
{
	return last_ns;
}
