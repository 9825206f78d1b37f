// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/sampler/proc.h"
#include "common/units.h"

/* As clock_getcpuclockid() makes it, which would spend a system call on checking it. */
#define PROCESS_CLOCK(pid) ((clockid_t)(~(unsigned int)(pid) << 3 | 2))

int64_t proc_work;

int proc_open(const char *format, ...)
{
	char path[PATH_MAX];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	proc_work += 2;
	return open(path, O_RDONLY | O_CLOEXEC);
}

const char *proc_read(int fd)
{
	static char text[1024];
	ssize_t length = fd < 0 ? 0 : pread(fd, text, sizeof(text) - 1, 0);

	proc_work++;
	text[MAX(length, 0)] = '\0';
	return text;
}

const char *proc_read_once(int fd)
{
	const char *text = proc_read(fd);

	proc_close(&fd);
	return text;
}

void proc_close(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

int64_t process_ran_ns(pid_t pid)
{
	struct timespec time;

	return clock_gettime(PROCESS_CLOCK(pid), &time) ? -1 :
							  time.tv_sec * NS_PER_S + time.tv_nsec;
}
