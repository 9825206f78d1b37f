/* SPDX-License-Identifier: MIT */
/* The times at which a display can show a frame. Like all of pacing/, it reads no clock. */
#ifndef PACING_GRID_H
#define PACING_GRID_H

#include <presentstat.h>
#include <stdbool.h>

#define PS_NEVER INT64_MAX
/* Far enough from it that sums of times cannot overflow. */
#define PS_LATEST_NS (INT64_MAX / 4)
#define PS_USUAL_PERIOD_NS 16666667

struct ps_grid {
	enum presentstat_grid kind;
	/* Its vblanks are worked out from flips that are reported late. */
	bool estimated;
	/* It is a window's, whose display is not known yet; or whose rate nobody has told. */
	bool guessed, rate_guessed;
	double mode_period_ns;
	int64_t mode_blank_ns;
	/* As measured. */
	double period_ns;
	int64_t blank_ns;
	/* A time on the grid: the latest vblank, or when the timer began. */
	int64_t anchor_ns;
	/* Whether a vblank has been seen; and the one that the period is measured from. */
	bool seen;
	uint64_t base_refresh;
	int64_t base_ns;
};

/* The library does without libm. */
static inline int64_t ps_nearest(double value)
{
	return (int64_t)(value < 0 ? value - 0.5 : value + 0.5);
}

/* @display must have a mode. Until it sees a vblank, the grid runs from @now_ns. */
void ps_grid_init(struct ps_grid *grid, const struct presentstat_display *display, int64_t now_ns);
/* A grid for a display that is not known. Its phase is of no account. */
void ps_grid_guess(struct ps_grid *grid, int64_t period_ns, int64_t now_ns);
/* Turns a timer's grid, before it is used, into one of vblanks that DRM does not count. */
void ps_grid_set_estimated(struct ps_grid *grid);
void ps_grid_set_variable(struct ps_grid *grid, bool variable);
/* Takes a true vblank pair, in any order and as often as one likes. */
void ps_grid_observe(struct ps_grid *grid, uint64_t refresh, int64_t time_ns);
/* Takes the estimated time of the latest flip's vblank. */
void ps_grid_estimate(struct ps_grid *grid, int64_t time_ns);

/* The nearest time on the grid, and the first that is not before @time_ns. */
int64_t ps_grid_snap(const struct ps_grid *grid, int64_t time_ns);
int64_t ps_grid_ceil(const struct ps_grid *grid, int64_t time_ns);

/* From when a frame that was queued at @queued_ns can be committed to show no sooner than @due_ns.
 */
int64_t ps_grid_commit_time(const struct ps_grid *grid, int64_t due_ns, int64_t queued_ns);

/* The time on the grid that a frame belongs to, which was committed and shown at those times. */
int64_t ps_grid_slot(const struct ps_grid *grid, int64_t commit_ns, int64_t display_ns);

#endif
