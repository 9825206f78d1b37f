/* SPDX-License-Identifier: MIT */
/* Auto mode: finds the time that each frame needs, when frames do not fit their interval. */
#ifndef PACING_LOAD_H
#define PACING_LOAD_H

#include <stdbool.h>
#include <stdint.h>

#define PS_LOAD_FRAMES 64

/* Zeroed, it asks for nothing. */
struct ps_load {
	/* The least interval that will do. */
	int64_t stretch_ns;
	/* What the latest frames needed, and a bit for each that failed for that, newest lowest. */
	int64_t needs_ns[PS_LOAD_FRAMES];
	uint64_t count;
	uint32_t failures;
};

/* @failed: the frame came late, or a whole interval after it should have begun. */
void ps_load_add(struct ps_load *load, int64_t need_ns, int64_t interval_ns, bool failed);

#endif
