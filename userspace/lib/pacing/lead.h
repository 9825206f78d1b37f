/* SPDX-License-Identifier: MIT */
/* Auto mode: learns how long before its deadline a frame must begin. */
#ifndef PACING_LEAD_H
#define PACING_LEAD_H

#include <stdbool.h>
#include <stdint.h>

#define PS_LEAD_LEAST_MISS_RATE 0.001
#define PS_LEAD_MOST_MISS_RATE 0.5
#define PS_LEAD_MAX_WINDOW 4000

struct ps_lead {
	double miss_rate;
	/* The latest frames' work, in order of time (a ring) and of size. */
	int32_t history[PS_LEAD_MAX_WINDOW];
	int32_t sorted[PS_LEAD_MAX_WINDOW];
	unsigned int window;
	uint64_t seen;
	/* The work to allow for, and the work that the next frame is likely to have. */
	int64_t work_ns, usual_ns;
	/* How long before the deadline work must end: as the mode says, and as misses have shown.
	 */
	int64_t least_cutoff_ns;
	double cutoff_ns;
};

void ps_lead_init(struct ps_lead *lead, double miss_rate, int64_t blank_ns);

/* @work_ns runs from a frame's origin until the driver had programmed it. */
void ps_lead_add_work(struct ps_lead *lead, int64_t work_ns);
/* A frame whose work ended @slack_ns before a refresh did not make that refresh. */
void ps_lead_add_miss(struct ps_lead *lead, int64_t slack_ns);

/* Whether there have been frames enough to tell. */
bool ps_lead_is_known(const struct ps_lead *lead);

#endif
