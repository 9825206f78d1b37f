/* SPDX-License-Identifier: MIT */
/* What the game loop does alike on a display and in a window. */
#ifndef PACE_GAME_H
#define PACE_GAME_H

#include "options.h"

struct game {
	struct presentstat_pacer *pacer;
	void *data;
	/* These return 0 or an error of the library. The second waits for the last frame. */
	int (*run_frame)(void *data, struct presentstat_pacer *pacer, int64_t render_ns);
	int (*drain)(void *data);
};

/* Returns as presentstat_pacer_wait_origin(), or -ETIMEDOUT if it is interrupted. */
int game_wait_origin(struct presentstat_pacer *pacer, struct presentstat_token *token);
/* These return an exit status. */
int game_run(const struct game *game, const struct options *options);
int run_in_window(const struct options *options);

#endif
