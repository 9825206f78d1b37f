/* SPDX-License-Identifier: MIT */
/*
 * Learns how long before a refresh a compositor must have a frame. No protocol tells that, and it
 * moves, so it goes by which frames made it. A frame's slack is from its commit to its deadline.
 */
#ifndef PACING_LATCH_H
#define PACING_LATCH_H

#include <stdbool.h>
#include <stdint.h>

enum ps_arrival {
	PS_EARLY = -1,
	PS_ON_TIME,
	PS_LATE
};

struct ps_latch {
	/* The least slack that auto mode dares. */
	int64_t cutoff_ns;
	/* The slack with which a frame that is ready early is let go: neither too soon nor late. */
	int64_t hold_ns;
	/* The most slack that has missed since the last probe began, or 0. */
	int64_t missed_ns;
	/* Frames on time since the last miss, and how many it takes before the next probe. */
	uint64_t hits, patience;
	/* Misses in quick succession. */
	unsigned int streak;
};

/* @submit_lead_ns is how long before a refresh the compositor has been submitting, or 0. */
void ps_latch_init(struct ps_latch *latch, int64_t period_ns, int64_t submit_lead_ns);
/* @miss_rate is 0 unless in auto mode, which alone probes. */
void ps_latch_add(struct ps_latch *latch, enum ps_arrival arrival, int64_t slack_ns,
		  int64_t period_ns, double miss_rate);

#endif
