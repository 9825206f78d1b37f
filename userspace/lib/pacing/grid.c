// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "pacing/grid.h"

/* Over fewer refreshes, the jitter of timestamps is worse than the mode's own error. */
#define LEAST_MEASURED 16
/* No crystal is this far off; such a result is a count that jumped. */
#define MOST_ERROR 0.01

static double distance(double a, double b)
{
	return a > b ? a - b : b - a;
}

void ps_grid_init(struct ps_grid *grid, const struct presentstat_display *display, int64_t now_ns)
{
	bool vblanks = display->clock == PRESENTSTAT_CLOCK_VBLANK;
	double period_ns = 1e9 * display->rate_den / display->rate_num;

	*grid = (struct ps_grid){
		.kind = vblanks ? PRESENTSTAT_GRID_VBLANK : PRESENTSTAT_GRID_TIMER,
		.mode_period_ns = period_ns,
		.mode_blank_ns = display->blank_ns,
		.period_ns = period_ns,
		.blank_ns = vblanks ? display->blank_ns : 0,
		.anchor_ns = now_ns,
	};
}

void ps_grid_guess(struct ps_grid *grid, int64_t period_ns, int64_t now_ns)
{
	const struct presentstat_display display = { .clock = PRESENTSTAT_CLOCK_VBLANK,
						     .rate_num = 1000000000,
						     .rate_den = period_ns };

	ps_grid_init(grid, &display, now_ns);
	grid->guessed = grid->rate_guessed = true;
}

void ps_grid_set_estimated(struct ps_grid *grid)
{
	if (grid->kind != PRESENTSTAT_GRID_TIMER)
		return;
	grid->kind = PRESENTSTAT_GRID_VBLANK;
	grid->estimated = true;
	/* Nothing says where in the blanking a flip is latched, so commits keep clear of it all. */
	grid->blank_ns = grid->mode_blank_ns;
}

void ps_grid_set_variable(struct ps_grid *grid, bool variable)
{
	enum presentstat_grid kind = variable ? PRESENTSTAT_GRID_VARIABLE : PRESENTSTAT_GRID_VBLANK;

	if (grid->kind == PRESENTSTAT_GRID_TIMER || grid->kind == kind)
		return;
	grid->kind = kind;
	grid->period_ns = grid->mode_period_ns;
	grid->seen = false;
}

void ps_grid_observe(struct ps_grid *grid, uint64_t refresh, int64_t time_ns)
{
	bool on_grid;

	if (grid->kind != PRESENTSTAT_GRID_VBLANK || (grid->seen && time_ns <= grid->anchor_ns))
		return;

	/* A timer that stands in for vblanks starts at a new phase after it was off. */
	on_grid = grid->seen && refresh > grid->base_refresh &&
		  distance(ps_grid_snap(grid, time_ns), time_ns) < grid->period_ns / 16;
	if (on_grid && refresh - grid->base_refresh >= LEAST_MEASURED) {
		double period_ns =
			(double)(time_ns - grid->base_ns) / (refresh - grid->base_refresh);

		on_grid = distance(period_ns, grid->mode_period_ns) < MOST_ERROR * period_ns;
		if (on_grid)
			grid->period_ns = period_ns;
	}
	if (!on_grid) {
		grid->base_refresh = refresh;
		grid->base_ns = time_ns;
	}
	grid->anchor_ns = time_ns;
	grid->seen = true;
}

void ps_grid_estimate(struct ps_grid *grid, int64_t time_ns)
{
	if (grid->kind != PRESENTSTAT_GRID_VBLANK)
		return;
	grid->anchor_ns = time_ns;
	grid->seen = true;
}

int64_t ps_grid_snap(const struct ps_grid *grid, int64_t time_ns)
{
	int64_t refreshes = ps_nearest((time_ns - grid->anchor_ns) / grid->period_ns);

	if (grid->kind == PRESENTSTAT_GRID_VARIABLE)
		return time_ns;
	return grid->anchor_ns + ps_nearest(refreshes * grid->period_ns);
}

int64_t ps_grid_ceil(const struct ps_grid *grid, int64_t time_ns)
{
	int64_t snapped_ns = ps_grid_snap(grid, time_ns);

	if (snapped_ns >= time_ns)
		return snapped_ns;
	return ps_grid_snap(grid, snapped_ns + (int64_t)grid->period_ns);
}

int64_t ps_grid_commit_time(const struct ps_grid *grid, int64_t due_ns, int64_t queued_ns)
{
	int64_t before_ns = ps_grid_snap(grid, due_ns - (int64_t)grid->period_ns);

	if (grid->kind == PRESENTSTAT_GRID_TIMER)
		return MAX(ps_grid_snap(grid, due_ns), ps_grid_ceil(grid, queued_ns));
	/* A variable display ends its blanking as soon as it can after the commit. */
	if (grid->kind == PRESENTSTAT_GRID_VARIABLE)
		return due_ns - grid->blank_ns;
	if (before_ns <= grid->anchor_ns)
		return queued_ns;
	/* Clear of a vblank that is only predicted, or the frame might be shown at that one. */
	return before_ns + (int64_t)(grid->period_ns / 8);
}

int64_t ps_grid_slot(const struct ps_grid *grid, int64_t commit_ns, int64_t display_ns)
{
	/* A flip can be reported most of a period after its vblank. */
	if (grid->estimated && grid->kind == PRESENTSTAT_GRID_VBLANK)
		return ps_grid_snap(grid, display_ns - (int64_t)(grid->period_ns * 7 / 16));
	if (grid->kind != PRESENTSTAT_GRID_TIMER)
		return ps_grid_snap(grid, display_ns);
	/* The tick before it was done; copying a frame out can take most of a period. */
	return MAX(ps_grid_snap(grid, commit_ns),
		   ps_grid_snap(grid, display_ns - (int64_t)(grid->period_ns / 2)));
}
