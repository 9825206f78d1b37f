// SPDX-License-Identifier: MIT
/* CLOCK_MONOTONIC, and its conversion to QPC ticks and to other clocks. */
#include <errno.h>
#include <presentstat.h>

#include "common/clock.h"

#define NS_PER_TICK (NS_PER_S / PRESENTSTAT_QPC_FREQUENCY)
#define OFFSET_TRIES 3

static int64_t read_clock(clockid_t clock_id)
{
	struct timespec now;

	clock_gettime(clock_id, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

int64_t presentstat_now_ns(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

int64_t ps_deadline(int64_t now_ns, int64_t timeout_ns)
{
	return timeout_ns > PRESENTSTAT_FOREVER - now_ns ? PRESENTSTAT_FOREVER :
							   now_ns + timeout_ns;
}

void ps_sleep_until(int64_t time_ns)
{
	const struct timespec until = timespec_of(time_ns);

	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
		;
}

int64_t presentstat_ns_to_qpc(int64_t ns)
{
	return ns / NS_PER_TICK - (ns % NS_PER_TICK < 0);
}

int64_t presentstat_qpc_to_ns(int64_t ticks)
{
	int64_t ns;

	if (__builtin_mul_overflow(ticks, NS_PER_TICK, &ns))
		return ticks < 0 ? INT64_MIN : INT64_MAX;
	return ns;
}

/* Reads the other clock between two readings of ours. The narrowest try was not preempted. */
static int64_t measure_offset(clockid_t clock_id)
{
	int64_t narrowest = INT64_MAX, offset = 0;

	for (int i = 0; i < OFFSET_TRIES; i++) {
		int64_t before = presentstat_now_ns();
		int64_t other = read_clock(clock_id);
		int64_t width = presentstat_now_ns() - before;

		if (width < narrowest) {
			narrowest = width;
			offset = other - (before + width / 2);
		}
	}
	return offset;
}

int presentstat_clock_offset(int clock_id, int64_t *offset_ns)
{
	switch (clock_id) {
	case CLOCK_MONOTONIC:
		*offset_ns = 0;
		return 0;
	case CLOCK_MONOTONIC_RAW:
	case CLOCK_BOOTTIME:
		*offset_ns = measure_offset(clock_id);
		return 0;
	default:
		return -EINVAL;
	}
}
