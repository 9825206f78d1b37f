/* SPDX-License-Identifier: MIT */
/* The X server's clock is ours, cut to milliseconds that wrap. */
#ifndef X11_STAMP_H
#define X11_STAMP_H

#include <presentstat.h>

#include "common/units.h"

#define STAMP_MIDDLE_NS (NS_PER_MS / 2)

static inline int64_t time_of_stamp(uint32_t stamp)
{
	int64_t now_ms = presentstat_now_ns() / NS_PER_MS;

	return (now_ms - (int32_t)((uint32_t)now_ms - stamp)) * NS_PER_MS;
}

#endif
