// SPDX-License-Identifier: MIT
/* The same game loop in a window: the pacer holds a frame that is early, and then we commit it. */
#include <errno.h>
#include <stdlib.h>

#include "../../common/program.h"
#include "../game.h"
#include "toplevel.h"

/* The window is hidden or its display has changed, which the game outlives. */
static bool is_passing(int result)
{
	return result == -ENOMEDIUM || result == -ESTALE || result == -ENOLINK || result == -ENODEV;
}

static int run_frame(void *data, struct presentstat_pacer *pacer, int64_t render_ns)
{
	struct window *window = data;
	struct presentstat_token token;
	int result = game_wait_origin(pacer, &token);

	if (is_passing(result))
		return 0;
	if (!result)
		result = window->closed ? -ECANCELED : window_draw(window, token.deadline_ns);
	if (result)
		return result;
	sleep_until(token.begin_ns + render_ns);
	result = presentstat_pacer_present(pacer, token.id, NULL, 0);
	window_commit(window);
	return result;
}

static int drain(void *data)
{
	struct presentstat_window *window = ((struct window *)data)->statistics;
	struct presentstat_window_frame last;
	struct presentstat_sample sample;
	int result = presentstat_window_get_sample(window, &sample);

	if (result || !sample.stats.submitted_id)
		return result;
	do
		result = presentstat_window_wait_for_present(window, sample.stats.submitted_id,
							     WAIT_SLICE_NS, &last);
	while (keep_waiting(result));
	return is_passing(result) ? 0 : result;
}

int run_in_window(const struct options *options)
{
	struct window window;
	struct game game = { NULL, &window, run_frame, drain };
	int status = EXIT_FAILURE;

	if (window_open(&window, "presentstat-pace") &&
	    !explain(presentstat_pacer_create_window(window.statistics, &game.pacer)))
		status = game_run(&game, options);
	presentstat_pacer_destroy(game.pacer);
	window_close(&window);
	return status;
}
