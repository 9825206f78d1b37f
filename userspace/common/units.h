/* SPDX-License-Identifier: MIT */
/* Units of time, and array sizes. */
#ifndef COMMON_UNITS_H
#define COMMON_UNITS_H

#include <stdint.h>
#include <time.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline struct timespec timespec_of(int64_t ns)
{
	return (struct timespec){ ns / NS_PER_S, ns % NS_PER_S };
}

#endif
