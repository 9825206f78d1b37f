/* SPDX-License-Identifier: MIT */
/* The display that a window is on, and its refreshes, from the frames that were shown there. */
#ifndef WAYLAND_PLACE_H
#define WAYLAND_PLACE_H

#include "wayland/state.h"
#include "window/join.h"

void ps_open_cards(struct presentstat_window *window);
void ps_close_cards(struct presentstat_window *window);
/* Returns 0, or once what has happened to the display. @stats is zeroed if there are none. */
int ps_check_display(struct presentstat_window *window, struct presentstat_stats *stats);

/* Looks for the record of a frame that the compositor says was shown. Fills in the rest if exact.
 */
enum ps_match ps_join(struct presentstat_window *window, struct ps_frame *frame,
		      struct ps_place *place, struct ps_passage *passage);
/* Moves the window, its grid and its count of refreshes to a frame that was shown at @place. */
void ps_arrive(struct presentstat_window *window, struct ps_frame *frame,
	       const struct ps_place *place);

#endif
