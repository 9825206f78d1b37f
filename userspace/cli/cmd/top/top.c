// SPDX-License-Identifier: MIT
/* presentstat top */
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/cmd/commands.h"
#include "cli/cmd/top/board.h"
#include "cli/cmd/top/notices.h"
#include "cli/cmd/top/screen.h"
#include "cli/live/watch.h"
#include "cli/view/graph.h"

/* Each redraw judges the recent past afresh, and on a desktop is itself a frame. */
#define TICK_NS (500 * NS_PER_MS)
/* A commit that stalls leaves no record to wake us, so even an idle display must be sampled. */
#define IDLE_TICK_NS NS_PER_S

static const struct option options[] = {
	SELECTION_OPTIONS,
	PROCESS_OPTION,
	{ "fps", required_argument, NULL, OPTION_FPS },
	{ "help", no_argument, NULL, 'h' },
	{},
};

static const char help[] =
	"Usage: presentstat top [OPTIONS]\n"
	"Say, live, whether the last ten seconds of each display and window\nstuttered, and why.\n\n" SELECTION_HELP
		PROCESS_HELP FPS_HELP HELP_HELP "\n"
	"Keys: q quits, r forgets the past; Up, Down, PgUp and PgDn scroll.\n";

static void draw(const struct watch *watch, struct board *board)
{
	const char *notice = notices_current(presentstat_now_ns());
	struct page page = { .width = screen_width() };

	if (notice)
		page_add(&page, TONE_WARNING, "%s", notice);
	if (watch_lost_access(watch) && !board->count)
		page_add(&page, TONE_WARNING,
			 "Access to the cards was lost. Waiting for it to return.");
	else
		board_draw(board, &page, presentstat_now_ns());
	page_add(&page, TONE_FOOTER, "%-*s", MIN(page.width, PAGE_LINE_SIZE - 1),
		 "q quit  r reset | " GRAPH_LEGEND);
	screen_show(&page);
	page_free(&page);
}

static void show_until_quit(struct watch *watch, struct board *board)
{
	enum request request = REQUEST_REDRAW;
	int64_t drawn_ns = 0;

	while (request != REQUEST_QUIT) {
		int64_t now_ns = presentstat_now_ns();
		bool idle = false;

		watch_dispatch(watch);
		if (request != REQUEST_NONE || now_ns >= drawn_ns + TICK_NS) {
			feed_sample(watch_cards(watch));
			if (request == REQUEST_RESET)
				board_reset(board);
			idle = board_is_settled(board);
			draw(watch, board);
			drawn_ns = now_ns;
		}
		request = screen_request(watch_wait(watch, STDIN_FILENO,
						    drawn_ns + (idle ? IDLE_TICK_NS : TICK_NS)));
	}
}

static int show(const struct scope *scope)
{
	struct board board = { .target_fps = scope->target_fps };
	int64_t now_ns = presentstat_now_ns();
	struct feed feed = { .sink = board_add,
			     .data = &board,
			     .from_ns = MAX(now_ns - MONITOR_RECENT_NS, 0),
			     .end_ns = INT64_MAX };
	struct watch *watch =
		notices_hold() ? watch_open(&scope->selection,
					    &(struct window_wish){ .all_titles = true }, &feed) :
				 NULL;
	bool opened;

	if (!watch)
		return EXIT_FAILURE;
	feed_header(&feed, NULL, now_ns, 0, "");
	opened = screen_open();
	if (opened)
		show_until_quit(watch, &board);
	watch_close(watch);
	board_free(&board);
	return opened ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_top(int argc, char **argv)
{
	struct scope scope = {};
	int option;

	while ((option = option_next(argc, argv, ":h", options)) != -1) {
		if (option == 'h') {
			fputs(help, stdout);
			return EXIT_SUCCESS;
		}
		option_scope(argv[0], option, &scope);
	}
	if (optind < argc)
		exit_usage(argv[0], "unexpected argument '%s'", argv[optind]);
	if (!screen_is_available())
		exit_usage(argv[0], "top needs a terminal; in a script, use stats or record");
	return show(&scope);
}

const struct command top_command = { "top", "watch for stutter, live", run_top };
