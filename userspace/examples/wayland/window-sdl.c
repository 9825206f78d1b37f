// SPDX-License-Identifier: MIT
/*
 * Paces an SDL 2 game that draws with OpenGL, and counts its repeats and drops. The same loop
 * runs while the window is hidden, and on X11, where it follows a timer.
 *
 *	cc window-sdl.c $(pkg-config --cflags --libs presentstat-wayland sdl2)
 */
#include <SDL.h>
#include <SDL_syswm.h>
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <presentstat-wayland.h>

#define SIZE 128
#define FRAMES 300

static void check(int result)
{
	if (result < 0)
		errx(1, "%s", presentstat_strerror(result));
}

/* Leaves @window NULL if SDL has no Wayland window, or the compositor tells nothing of frames. */
static SDL_Renderer *open_window(struct presentstat_window **window)
{
	SDL_Renderer *renderer;
	SDL_Window *sdl_window;
	SDL_SysWMinfo system;

	SDL_SetHint(SDL_HINT_VIDEODRIVER, "wayland,x11");
	SDL_VERSION(&system.version);
	/* Without SDL_RENDERER_PRESENTVSYNC, since it is the pacer that waits. */
	if (SDL_Init(SDL_INIT_VIDEO) ||
	    SDL_CreateWindowAndRenderer(SIZE, SIZE, 0, &sdl_window, &renderer))
		errx(1, "cannot open a window: %s", SDL_GetError());
	if (!SDL_GetWindowWMInfo(sdl_window, &system) || system.subsystem != SDL_SYSWM_WAYLAND ||
	    presentstat_window_create(system.info.wl.display, system.info.wl.surface, window))
		puts("pacing by a timer, without statistics");
	else
		check(presentstat_window_set_flags(*window, PRESENTSTAT_WINDOW_KEEP_TICKING));
	return renderer;
}

static void run_frame(struct presentstat_pacer *pacer, SDL_Renderer *renderer, int has_window)
{
	struct presentstat_token token;

	check(presentstat_pacer_wait_origin(pacer, PRESENTSTAT_FOREVER, &token));

	/* Read the input now, and draw the world as it will be at the deadline. */
	SDL_PumpEvents();
	/* Nobody sees the window just now, and a few frames are enough to learn when that changes.
	 */
	if (has_window && (token.flags & PRESENTSTAT_TOKEN_UNSYNCED) && token.id % 30 != 1) {
		check(presentstat_pacer_discard(pacer, token.id));
		return;
	}
	SDL_SetRenderDrawColor(renderer, 0, (Uint8)(token.deadline_ns >> 24), 0, 255);
	SDL_RenderClear(renderer);
	SDL_RenderFlush(renderer);

	check(presentstat_pacer_present(pacer, token.id, NULL, 0));
	SDL_RenderPresent(renderer);
}

int main(void)
{
	const struct presentstat_schedule schedule = { .sync_interval = 1 };
	struct presentstat_sample earlier = { 0 }, later;
	struct presentstat_comparison result;
	struct presentstat_window *window = NULL;
	SDL_Renderer *renderer = open_window(&window);
	struct presentstat_pacer *pacer;

	check(window ? presentstat_pacer_create_window(window, &pacer) :
		       presentstat_pacer_create_timer(&pacer));
	/* The display's own rate, whatever that turns out to be; or 60 fps on a timer. */
	check(presentstat_pacer_set_interval(pacer, 16667, 1, PRESENTSTAT_INTERVAL_60FPS_PLUS));
	check(presentstat_pacer_schedule_auto(pacer, PRESENTSTAT_DEFAULT_MISS_RATE, 2));

	for (int frame = 1; frame <= FRAMES && !SDL_QuitRequested(); frame++) {
		run_frame(pacer, renderer, !!window);
		if (frame % 60 || !window)
			continue;
		check(presentstat_window_get_sample(window, &later));
		if (!presentstat_compare(&earlier, &later, &schedule, &result))
			printf("%" PRIu64 " frames: %" PRIu64 " repeated, %" PRIu64 " dropped\n",
			       result.presents, result.repeated, result.dropped);
		earlier = later;
	}
	presentstat_pacer_destroy(pacer);
	presentstat_window_destroy(window);
	SDL_Quit();
	return 0;
}
