// SPDX-License-Identifier: MIT
#include "cli/live/activity.h"
#include "common/units.h"

/* A punctual commit closes within two refreshes; one that is merely late is no stall yet. */
#define STALL_PERIODS 3
#define STALL_LEAST_NS (100 * NS_PER_MS)
#define IDLE_NS NS_PER_S

const struct name activity_names[] = {
	{ ACTIVITY_UNSUPPORTED, "unsupported" },
	{ ACTIVITY_UNKNOWN, "unknown" },
	{ ACTIVITY_OFF, "off" },
	{ ACTIVITY_STALLED, "stalled" },
	{ ACTIVITY_NO_COMMITS, "no_commits" },
	{ ACTIVITY_NONE_SHOWN, "none_shown" },
	{ ACTIVITY_IDLE, "idle" },
	{ ACTIVITY_PRESENTING, "presenting" },
	{},
};

bool activity_is_stall(int64_t waited_ns, int64_t period_ns)
{
	return waited_ns > STALL_LEAST_NS && waited_ns / STALL_PERIODS > period_ns;
}

static bool is_stalled(const struct presentstat_stats *stats)
{
	int64_t period_ns = stats->valid & PRESENTSTAT_STATS_PERIOD ? stats->period_ns : 0;

	return (stats->valid & PRESENTSTAT_STATS_OLDEST_OPEN) &&
	       activity_is_stall(stats->now_ns - stats->oldest_open_ns, period_ns);
}

enum activity activity_of(bool supported, const struct presentstat_stats *stats)
{
	if (!supported)
		return ACTIVITY_UNSUPPORTED;
	if (!stats->epoch)
		return ACTIVITY_UNKNOWN;
	/* The commit that is stalled may be the one that switches the display on. */
	if (is_stalled(stats))
		return ACTIVITY_STALLED;
	if (!(stats->flags & PRESENTSTAT_STATS_ACTIVE))
		return ACTIVITY_OFF;
	if (!stats->submitted_id)
		return ACTIVITY_NO_COMMITS;
	if (!stats->present_id)
		return ACTIVITY_NONE_SHOWN;
	if (!(stats->valid & PRESENTSTAT_STATS_PRESENT_TIME) ||
	    stats->now_ns - stats->present_ns > IDLE_NS)
		return ACTIVITY_IDLE;
	return ACTIVITY_PRESENTING;
}
