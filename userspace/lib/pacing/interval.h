/* SPDX-License-Identifier: MIT */
/* A pacer's settings, and what they come to on a grid. */
#ifndef PACING_INTERVAL_H
#define PACING_INTERVAL_H

#include "pacing/grid.h"

/* A flag from presentstat_pacer_set_rate(): the length is in nanoseconds, and is never snapped. */
#define PS_INTERVAL_ANY_RATE (1U << 31)

struct ps_settings {
	/* 0 until an interval is set. */
	int64_t length_ns;
	uint32_t period;
	uint32_t flags;
	uint32_t offset_us;
	/* Auto mode if these are not 0; it ignores the period and the offset. */
	double miss_rate;
	uint32_t max_period;
};

bool ps_settings_are_valid(const struct ps_settings *settings);
bool ps_length_is_valid(const struct ps_grid *grid, const struct ps_settings *settings);

/* Fills in all but pending, and in auto mode an interval of at least @stretch_ns. */
void ps_settings_resolve(const struct ps_settings *settings, const struct ps_grid *grid,
			 int64_t stretch_ns, struct presentstat_pacing *pacing);
/* Whether @pacing comes to another rate than was asked for. */
bool ps_is_other_rate(const struct ps_settings *settings, const struct presentstat_pacing *pacing);
/* The least time from one frame that is shown to the next. */
int64_t ps_pacing_shortest_ns(const struct presentstat_pacing *pacing, const struct ps_grid *grid);
/* For auto mode: sets offset and period so that a frame begins @lead_ns before it is due. */
void ps_pacing_set_lead(struct presentstat_pacing *pacing, const struct ps_grid *grid,
			int64_t lead_ns, uint32_t max_period);

int ps_list_lengths(const struct ps_grid *grid, uint32_t *lengths_us, size_t capacity);

#endif
