/* SPDX-License-Identifier: MIT */
/* Timers and threads, as every kind of queue and pacer uses them. */
#ifndef LIB_OS_H
#define LIB_OS_H

#include <pthread.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/timerfd.h>

#include "common/units.h"
#include "pacing/grid.h"

/* PS_NEVER stops it. Either way it no longer polls readable for an earlier time. */
static inline void ps_set_timer(int fd, int64_t time_ns)
{
	struct itimerspec timer = { .it_value = timespec_of(
					    time_ns == PS_NEVER ? 0 : MAX(time_ns, 1)) };

	timerfd_settime(fd, TFD_TIMER_ABSTIME, &timer, NULL);
}

/* It inherits the mask, so none of the caller's signals can ever land on it. */
static inline int ps_start_thread(pthread_t *thread, void *(*run)(void *), void *data)
{
	sigset_t all, before;
	int err;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	err = pthread_create(thread, NULL, run, data);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return -err;
}

#endif
