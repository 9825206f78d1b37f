// SPDX-License-Identifier: MIT
/* What the module says of the display: its records, its vblanks and its end. */
#include <errno.h>
#include <sys/param.h>

#include "kms/engine.h"

/* The grid predicts this many refreshes ahead before it asks for another vblank. */
#define FRESH_REFRESHES 4

static void leave_epoch(struct ps_engine *engine, bool active)
{
	ps_engine_fail(engine, active ? -ESTALE : -ENOLINK);
}

int ps_engine_read_stats(struct ps_engine *engine, struct presentstat_stats *stats)
{
	struct ps_grid *grid = &engine->chain.grid;
	struct ps_estimate estimate;
	int err = ps_read_stats(engine->card, engine->crtc_id, stats);

	if (err)
		ps_engine_fail(engine, err);
	else if (stats->epoch != engine->epoch)
		leave_epoch(engine, stats->flags & PRESENTSTAT_STATS_ACTIVE);
	if (engine->chain.error)
		return engine->chain.error;

	if (ps_has_uncounted_vblanks(engine->card, stats))
		ps_grid_set_estimated(grid);
	ps_grid_set_variable(grid, stats->flags & PRESENTSTAT_STATS_VRR);
	if (stats->sync != PRESENTSTAT_SYNC_NONE)
		ps_grid_observe(grid, stats->sync_refresh, stats->sync_ns);
	else if (!ps_estimate_vblanks(engine->card, stats, &estimate))
		ps_grid_estimate(grid, estimate.fit.time_ns);
	return 0;
}

void ps_engine_sync(struct ps_engine *engine)
{
	struct ps_grid *grid = &engine->chain.grid;
	int64_t fresh_ns = grid->seen ? MAX(grid->anchor_ns, engine->synced_ns) : engine->synced_ns;
	struct presentstat_stats stats;

	if (engine->chain.error || grid->kind == PRESENTSTAT_GRID_TIMER)
		return;
	/* The first time, even a recent pair may be a modeset's, with the interrupt still off. */
	if (engine->synced_ns &&
	    engine->now_ns - fresh_ns < (grid->seen ? FRESH_REFRESHES : 1) * grid->period_ns)
		return;
	engine->synced_ns = engine->now_ns;
	if (ps_engine_read_stats(engine, &stats) || stats.sync == PRESENTSTAT_SYNC_LIVE ||
	    grid->kind != PRESENTSTAT_GRID_VBLANK || grid->estimated)
		return;
	/* Without a DRM fd, the stale pair is the best there is. */
	if (ps_enable_vblanks(engine->card, engine->crtc_id))
		return;
	/* That may have restarted a vblank timer, so the period is not measured across it. */
	grid->seen = false;
	ps_engine_read_stats(engine, &stats);
}

static void take_present(struct ps_engine *engine, const struct presentstat_present *present)
{
	struct ps_grid *grid = &engine->chain.grid;
	struct ps_estimate estimate;

	if (present->epoch != engine->epoch)
		return;
	/* The same fact as PRESENTSTAT_STATS_VRR, for no system call. */
	ps_grid_set_variable(grid, present->flags & PRESENTSTAT_PRESENT_VRR);
	if (grid->estimated) {
		ps_estimate_add(engine->card, present, &estimate);
		if (estimate.fit.known)
			ps_grid_estimate(grid, estimate.fit.time_ns);
	}
	ps_engine_take_record(engine, present);
}

static void take_record(const struct presentstat_record *record, void *data)
{
	const struct presentstat_epoch *epoch = (const void *)record;
	struct ps_engine *engine = data;
	struct presentstat_stats stats;

	if (record->type == PRESENTSTAT_RECORD_PRESENT)
		take_present(engine, (const void *)record);
	else if (record->type == PRESENTSTAT_RECORD_EPOCH && epoch->epoch > engine->epoch)
		leave_epoch(engine, epoch->display.flags & PRESENTSTAT_DISPLAY_ACTIVE);
	else if (record->type == PRESENTSTAT_RECORD_LOST && !ps_engine_read_stats(engine, &stats) &&
		 engine->pending.out_fence_fd < 0)
		ps_engine_land(engine);
}

void ps_engine_read_records(struct ps_engine *engine)
{
	int count;

	do {
		count = presentstat_dispatch(engine->card, take_record, engine);
	} while (count > 0);
	if (count < 0)
		ps_engine_fail(engine, count);
}
