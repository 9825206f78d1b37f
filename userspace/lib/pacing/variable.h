/* SPDX-License-Identifier: MIT */
/*
 * Tells variable refresh from a window's times alone, since compositors give such a display a
 * period like any other. It shows each frame equally long after its commit, and off the grid.
 */
#ifndef PACING_VARIABLE_H
#define PACING_VARIABLE_H

#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it takes the rate to be fixed. */
struct ps_variable {
	bool is_on;
	/* Of the last frame; and the delay of the last that was prompt and far off the grid. */
	int64_t display_ns, delay_ns, far_ns;
	/* Frames in a row that followed their commits off the grid. */
	unsigned int followers;
	/* Frames in a row that were on the grid, and the range of their delays. */
	unsigned int on_grid;
	int64_t least_ns, most_ns;
};

/* Takes each frame that was shown, and returns whether refresh is variable. */
bool ps_variable_add(struct ps_variable *variable, int64_t commit_ns, int64_t display_ns,
		     int64_t period_ns);

#endif
