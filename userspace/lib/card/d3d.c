// SPDX-License-Identifier: MIT
/* The Windows form of a sample. */
#include <string.h>

#include "presentstat.h"

/* d3d9types.h packs to 4 bytes on 32-bit x86 alone, and so does Linux's ABI. */
#ifdef __i386__
#define QPC_TIME_OFFSET 12
#else
#define QPC_TIME_OFFSET 16
#endif

_Static_assert(offsetof(struct presentstat_d3dpresentstats, SyncQPCTime) == QPC_TIME_OFFSET &&
		       sizeof(struct presentstat_d3dpresentstats) == QPC_TIME_OFFSET + 16,
	       "not the layout of D3DPRESENTSTATS");

void presentstat_sample_to_d3d(const struct presentstat_sample *sample, int64_t clock_offset_ns,
			       struct presentstat_d3d_sample *d3d)
{
	const struct presentstat_stats *stats = &sample->stats;

	/* The padding too: callers copy these bytes to another program. */
	memset(d3d, 0, sizeof(*d3d));
	d3d->series_ns = sample->series_ns;
	d3d->crtc_id = stats->crtc_id;
	d3d->stats.PresentCount = (uint32_t)stats->present_id;

	if (sample->flags & PRESENTSTAT_SAMPLE_DISJOINT)
		d3d->flags |= PRESENTSTAT_D3D_DISJOINT;
	if (sample->flags & PRESENTSTAT_SAMPLE_ESTIMATED)
		d3d->flags |= PRESENTSTAT_D3D_ESTIMATED;
	if (sample->flags & PRESENTSTAT_SAMPLE_REPORTED)
		d3d->flags |= PRESENTSTAT_D3D_REPORTED;
	if (stats->valid & PRESENTSTAT_STATS_PRESENT_REFRESH)
		d3d->flags |= PRESENTSTAT_D3D_PRESENT_REFRESH_VALID;
	if (stats->sync != PRESENTSTAT_SYNC_NONE)
		d3d->flags |= PRESENTSTAT_D3D_SYNC_VALID;
	if (stats->sync == PRESENTSTAT_SYNC_STALE || (sample->flags & PRESENTSTAT_SAMPLE_STALE))
		d3d->flags |= PRESENTSTAT_D3D_SYNC_STALE;

	if (d3d->flags & (PRESENTSTAT_D3D_PRESENT_REFRESH_VALID | PRESENTSTAT_D3D_ESTIMATED))
		d3d->stats.PresentRefreshCount = (uint32_t)stats->present_refresh;
	if (d3d->flags & (PRESENTSTAT_D3D_SYNC_VALID | PRESENTSTAT_D3D_ESTIMATED)) {
		d3d->stats.SyncRefreshCount = (uint32_t)stats->sync_refresh;
		d3d->stats.SyncQPCTime = presentstat_ns_to_qpc(stats->sync_ns + clock_offset_ns);
	}
}

int32_t presentstat_d3d_lateness(uint32_t expected, uint32_t actual)
{
	return (int32_t)(actual - expected);
}
