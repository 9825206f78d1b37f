/* SPDX-License-Identifier: MIT */
/* A pacer's settings, and what they come to on a grid. */
#ifndef PACING_INTERVAL_H
#define PACING_INTERVAL_H

#include "pacing/grid.h"

struct ps_settings {
	/* 0 until an interval is set. */
	uint32_t length_us;
	uint32_t period;
	uint32_t flags;
	uint32_t offset_us;
	/* Auto mode if these are not 0; it ignores the period and the offset. */
	double miss_rate;
	uint32_t max_period;
};

bool ps_settings_are_valid(const struct ps_settings *settings);
bool ps_length_is_valid(const struct ps_grid *grid, uint32_t length_us);

/* Fills in all but pending, and in auto mode an interval of at least @stretch_ns. */
void ps_settings_resolve(const struct ps_settings *settings, const struct ps_grid *grid,
			 int64_t stretch_ns, struct presentstat_pacing *pacing);
/* For auto mode: sets those two so that a frame begins @lead_ns before it is due, if it may. */
void ps_pacing_set_lead(struct presentstat_pacing *pacing, int64_t lead_ns, uint32_t max_period);

int ps_list_lengths(const struct ps_grid *grid, uint32_t *lengths_us, size_t capacity);

#endif
