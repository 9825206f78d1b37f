// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "pacing/variable.h"

#define FOLLOWED_FRAMES 3
#define ON_GRID_FRAMES 8
/* Over more refreshes than this, a small error in the period adds up. */
#define MOST_REFRESHES 16

/* Frames that were aimed at the grid are on it either way, unless they had to wait for it. */
static void add_on_grid(struct ps_variable *variable, int64_t delay_ns, int64_t period_ns)
{
	variable->least_ns = variable->on_grid ? MIN(variable->least_ns, delay_ns) : delay_ns;
	variable->most_ns = variable->on_grid ? MAX(variable->most_ns, delay_ns) : delay_ns;
	variable->on_grid = MIN(variable->on_grid + 1, ON_GRID_FRAMES);
	variable->followers = 0;
	if (variable->on_grid == ON_GRID_FRAMES &&
	    variable->most_ns - variable->least_ns > period_ns / 4)
		variable->is_on = false;
}

/*
 * At its top rate a variable display is on the grid, so frames off it may be few. One that is shown
 * promptly must then do, if the times have been clean, or if it is far off like another before it.
 */
static void add_off_grid(struct ps_variable *variable, int64_t delay_ns, int64_t off_ns,
			 int64_t period_ns)
{
	int64_t alike_ns = period_ns / 32;
	bool follows = llabs(delay_ns - variable->delay_ns) < alike_ns;
	bool prompt = delay_ns<period_ns / 4, far = off_ns> period_ns / 8;
	bool clean =
		variable->on_grid == ON_GRID_FRAMES && delay_ns < variable->least_ns + alike_ns;

	variable->followers = follows ? MIN(variable->followers + 1, FOLLOWED_FRAMES) : 0;
	variable->is_on |=
		variable->followers == FOLLOWED_FRAMES ||
		(prompt && (clean || (far && llabs(delay_ns - variable->far_ns) < alike_ns)));
	if (prompt && far)
		variable->far_ns = delay_ns;
	variable->on_grid = 0;
}

bool ps_variable_add(struct ps_variable *variable, int64_t commit_ns, int64_t display_ns,
		     int64_t period_ns)
{
	int64_t gap_ns = display_ns - variable->display_ns, delay_ns = display_ns - commit_ns;
	int64_t refreshes = (gap_ns + period_ns / 2) / period_ns;
	int64_t off_ns = llabs(gap_ns - refreshes * period_ns);

	if (refreshes <= MOST_REFRESHES && off_ns < period_ns / 32)
		add_on_grid(variable, delay_ns, period_ns);
	else if (refreshes <= MOST_REFRESHES)
		add_off_grid(variable, delay_ns, off_ns, period_ns);
	variable->display_ns = display_ns;
	variable->delay_ns = delay_ns;
	return variable->is_on;
}
