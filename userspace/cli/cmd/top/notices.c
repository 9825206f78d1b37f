// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/cmd/top/notices.h"
#include "cli/util/message.h"
#include "common/units.h"

#define SHOWN_NS (10 * NS_PER_S)

static int real_fd, held_fd;

static void release(void)
{
	char text[4096];
	ssize_t length;

	dup2(real_fd, STDERR_FILENO);
	lseek(held_fd, 0, SEEK_SET);
	while ((length = read(held_fd, text, sizeof(text))) > 0)
		fwrite(text, 1, length, stderr);
}

bool notices_hold(void)
{
	real_fd = dup(STDERR_FILENO);
	held_fd = memfd_create("notices", 0);
	if (real_fd >= 0 && held_fd >= 0 && !atexit(release) && dup2(held_fd, STDERR_FILENO) >= 0)
		return true;
	message("cannot redirect standard error: %s", strerror(errno));
	return false;
}

const char *notices_current(int64_t now_ns)
{
	static char latest[1024];
	static int64_t until_ns;
	static off_t seen;
	ssize_t length = pread(held_fd, latest, sizeof(latest) - 1, seen);

	if (length > 0) {
		seen = lseek(held_fd, 0, SEEK_END);
		latest[length] = '\0';
		latest[strcspn(latest, "\n")] = '\0';
		until_ns = now_ns + SHOWN_NS;
	}
	return now_ns < until_ns ? latest : NULL;
}

void notices_mute(bool muted)
{
	static int unmuted_fd = -1;
	int fd = muted ? open("/dev/null", O_WRONLY | O_CLOEXEC) : unmuted_fd;

	unmuted_fd = muted ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0) : -1;
	if (fd < 0)
		return;
	if (!muted || unmuted_fd >= 0)
		dup2(fd, STDERR_FILENO);
	close(fd);
}
