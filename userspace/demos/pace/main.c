// SPDX-License-Identifier: MIT
/* A game loop on the pacer: wait for the origin, read input, render, present. */
#include <err.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "../common/program.h"
#include "game.h"

static int run_frame(void *screen, struct presentstat_pacer *pacer, int64_t render_ns)
{
	struct presentstat_frame frame;
	struct presentstat_token token;
	int result = screen_acquire((struct screen *)screen, &frame);

	if (!result)
		result = game_wait_origin(pacer, &token);
	if (result)
		return result;

	/* A game reads its input here, and draws the world as it will be when the frame is seen. */
	canvas_draw((struct canvas *)frame.data, token.deadline_ns);
	sleep_until(token.begin_ns + render_ns);

	/* The queue is as long as the period, so it has room for every token. */
	frame.id = token.id;
	return presentstat_pacer_present(pacer, token.id, &frame, 0);
}

static int drain(void *screen)
{
	return screen_drain((struct screen *)screen);
}

static int run_on_display(const struct options *options)
{
	struct screen screen;
	struct game game = { NULL, &screen, run_frame, drain };
	int status = EXIT_FAILURE;

	if (screen_open(&screen, &options->screen) &&
	    !explain(presentstat_pacer_create(screen.queue, &game.pacer)))
		status = game_run(&game, options);
	presentstat_pacer_destroy(game.pacer);
	screen_close(&screen);
	return status;
}

int main(int argc, char **argv)
{
	struct options options;

	parse_options(argc, argv, &options);
	catch_signals();
	/* The sleep that stands for rendering would else last up to 50 us too long. */
	prctl(PR_SET_TIMERSLACK, 1UL);
	if (!options.in_window)
		return run_on_display(&options);
#ifdef WITH_WINDOW
	return run_in_window(&options);
#else
	errx(EXIT_FAILURE, "this copy was built without libpresentstat-wayland");
#endif
}
