/* SPDX-License-Identifier: MIT */
/*
 * Whether frames land on a grid of refreshes, from their times. A compositor's period does not say:
 * some give one under variable refresh, and some give none at a fixed rate.
 */
#ifndef WINDOW_CADENCE_H
#define WINDOW_CADENCE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "common/units.h"

#define PS_CADENCE_KEPT 16
#define PS_CADENCE_JUDGED 32
/* Over a longer time, a small error in the period adds up. */
#define PS_CADENCE_LONGEST_NS (NS_PER_S / 4)
#define PS_CADENCE_SHORTEST_PERIOD_NS (1900 * NS_PER_US)
#define PS_CADENCE_MOST_REFRESHES 8
#define PS_CADENCE_ERROR_NS (100 * NS_PER_US)
/* Equal frame times fit any period, and so can one that differs. */
#define PS_CADENCE_LEAST_CHANGES 3

/* Zeroed, it knows nothing. */
struct ps_cadence {
	/* A bit for each recent frame time that was no whole number of periods, and how many. */
	uint32_t off_grid, measured;
	/* Where no period is given: the recent frame times, and the period that they showed. */
	int32_t times_ns[PS_CADENCE_KEPT], found_ns;
	uint64_t count;
};

static inline int64_t ps_cadence_refreshes(int64_t ns, int64_t period_ns)
{
	return (ns + period_ns / 2) / period_ns;
}

static inline bool ps_cadence_fits(int64_t ns, int64_t period_ns)
{
	return llabs(ns - ps_cadence_refreshes(ns, period_ns) * period_ns) <= PS_CADENCE_ERROR_NS;
}

/* Returns a period near @rough_ns that the first @count frame times prove, or 0. */
static inline int64_t ps_cadence_try(const int32_t *times_ns, int count, int64_t rough_ns)
{
	int64_t sum_ns = 0, refreshes = 0;
	int changes = 0;

	for (int i = 0; i < count; i++) {
		sum_ns += times_ns[i];
		refreshes += ps_cadence_refreshes(times_ns[i], rough_ns);
		changes += i && llabs(times_ns[i] - times_ns[i - 1]) > rough_ns / 2;
	}
	for (int i = 0; i < count; i++) {
		if (!ps_cadence_fits(times_ns[i], sum_ns / refreshes))
			return 0;
	}
	return changes >= PS_CADENCE_LEAST_CHANGES ? sum_ns / refreshes : 0;
}

static inline int64_t ps_cadence_search(const struct ps_cadence *cadence)
{
	int count = cadence->count < PS_CADENCE_KEPT ? (int)cadence->count : PS_CADENCE_KEPT;
	int64_t shortest_ns = PS_CADENCE_LONGEST_NS, found_ns = 0;

	for (int i = 0; i < count; i++)
		shortest_ns =
			cadence->times_ns[i] < shortest_ns ? cadence->times_ns[i] : shortest_ns;
	for (int parts = 1; !found_ns && parts <= PS_CADENCE_MOST_REFRESHES &&
			    shortest_ns / parts >= PS_CADENCE_SHORTEST_PERIOD_NS;
	     parts++)
		found_ns = ps_cadence_try(cadence->times_ns, count, shortest_ns / parts);
	return found_ns;
}

/* Takes a frame time, and the period if one was given. Returns the grid's period, or 0. */
static inline int64_t ps_cadence_add(struct ps_cadence *cadence, int64_t ns, int64_t period_ns)
{
	if (period_ns && ns < PS_CADENCE_LONGEST_NS) {
		bool off = (ns + period_ns / 4) % period_ns > period_ns / 2 || ns < period_ns / 2;

		cadence->off_grid = cadence->off_grid << 1 | off;
		cadence->measured += cadence->measured < PS_CADENCE_JUDGED;
	}
	if (period_ns)
		return 4U * __builtin_popcount(cadence->off_grid) <= cadence->measured ? period_ns :
											 0;
	if (ns > 0 && ns < PS_CADENCE_LONGEST_NS) {
		cadence->times_ns[cadence->count++ % PS_CADENCE_KEPT] = (int32_t)ns;
		if (!cadence->found_ns || !ps_cadence_fits(ns, cadence->found_ns))
			cadence->found_ns = (int32_t)ps_cadence_search(cadence);
	}
	return cadence->found_ns;
}

#endif
