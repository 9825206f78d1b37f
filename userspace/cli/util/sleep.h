/* SPDX-License-Identifier: MIT */
/* Waits for files, with a deadline in place of a timeout. */
#ifndef CLI_UTIL_SLEEP_H
#define CLI_UTIL_SLEEP_H

#include <poll.h>
#include <presentstat.h>

#include "common/units.h"

/* A handled signal ends it early. It returns what poll() does. */
static inline int poll_until(struct pollfd *fds, nfds_t count, int64_t until_ns)
{
	int64_t now_ns = presentstat_now_ns();
	int64_t left_ns = until_ns > now_ns ? until_ns - now_ns : 0;

	return ppoll(fds, count, (struct timespec[]){ timespec_of(left_ns) }, NULL);
}

#endif
