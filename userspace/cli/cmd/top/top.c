// SPDX-License-Identifier: MIT
/* presentstat top */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/cmd/commands.h"
#include "cli/cmd/top/board.h"
#include "cli/cmd/top/notices.h"
#include "cli/cmd/top/screen.h"
#include "cli/live/watch.h"
#include "cli/util/sleep.h"

/* Each redraw judges the recent past afresh, and on a desktop is itself a frame. */
#define TICK_NS (500 * NS_PER_MS)
/* A commit that stalls leaves no record to wake us, so even an idle display must be sampled. */
#define IDLE_TICK_NS NS_PER_S

enum {
	OPTION_JSON = OPTION_OWN
};

static const struct option options[] = {
	SELECTION_OPTIONS,
	PROCESS_OPTION,
	{ "fps", required_argument, NULL, OPTION_FPS },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "help", no_argument, NULL, 'h' },
	{},
};

static const char help[] =
	"Usage: presentstat top [OPTIONS]\n"
	"Say, live, whether the last ten seconds of each display and window\n"
	"stuttered, and why. Without a terminal, print one short line at each update,\n"
	"for a status bar or an overlay.\n\n" SELECTION_HELP PROCESS_HELP FPS_HELP
	"  --json             print a line of JSON at each update\n" HELP_HELP "\n"
	"Keys: q quits, r forgets the past, a shows all that did not fit;\n"
	"Up, Down, PgUp and PgDn scroll.\n";

static void draw(const struct watch *watch, struct board *board)
{
	const char *notice = notices_current(presentstat_now_ns());
	struct page page = { .width = screen_width() };
	bool is_whole = true;

	if (notice) {
		page_add(&page, TONE_WARNING, "%s", notice);
		page_fold(&page, 2);
	}
	board->rows = screen_rows();
	if (watch_lost_access(watch) && !board->count)
		page_add(&page, TONE_WARNING,
			 "Access to the cards was lost. Waiting for it to return.");
	else
		is_whole = board_draw(board, &page, presentstat_now_ns());
	screen_show(&page, is_whole);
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

static struct watch *open_watch(const struct selection *selection, struct feed *feed,
				bool all_titles)
{
	feed->from_ns = MAX(presentstat_now_ns() - MONITOR_RECENT_NS, 0);
	return watch_open(selection, &(struct window_wish){ .all_titles = all_titles }, feed);
}

static int show(const struct selection *selection, struct feed *feed, struct board *board)
{
	struct watch *watch = notices_hold() ? open_watch(selection, feed, true) : NULL;
	bool opened;

	if (!watch)
		return EXIT_FAILURE;
	feed_header(feed, NULL, presentstat_now_ns(), 0, "");
	opened = screen_open();
	if (opened)
		show_until_quit(watch, board);
	watch_close(watch);
	return opened ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Returns 0, or an errno. It goes past stdout's buffer, where a line would wait. */
static int print_line(struct feed *feed, struct board *board, bool json)
{
	int64_t now_ns = presentstat_now_ns();
	json_object *report = NULL;
	struct sentence line;
	const char *text;
	int error;

	/* A bar runs for days, and each suspend moves the wall clock against the frames'. */
	feed_header(feed, NULL, now_ns, 0, "");
	if (json) {
		report = board_json(board, now_ns);
		text = must((char *)json_object_to_json_string_ext(report, PUT_FORMAT));
	} else {
		line = board_line(board, now_ns);
		text = line.text;
	}
	error = dprintf(STDOUT_FILENO, "%s\n", text) < 0 ? errno : 0;
	json_object_put(report);
	return error;
}

/* Also when nothing has changed, so that a reader can tell that the figures are live. */
static int print_until_error(struct watch *watch, struct feed *feed, struct board *board, bool json)
{
	int64_t due_ns = 0;
	int error = 0;

	while (!error) {
		int64_t now_ns;

		watch_wait(watch, -1, due_ns);
		watch_dispatch(watch);
		now_ns = presentstat_now_ns();
		if (now_ns < due_ns)
			continue;
		feed_sample(watch_cards(watch));
		due_ns = now_ns + (board_is_settled(board) ? IDLE_TICK_NS : TICK_NS);
		error = print_line(feed, board, json);
	}
	return error;
}

static int print(const struct selection *selection, struct feed *feed, struct board *board,
		 bool json)
{
	/* What is printed may be kept, so it has only the titles that a recording would. */
	struct watch *watch = open_watch(selection, feed, false);
	int error = 0;

	if (!watch && selection_names_displays(selection))
		return EXIT_FAILURE;
	signal(SIGPIPE, SIG_IGN);
	/* A bar starts before any game does. The reason has been given, and once is enough. */
	if (!watch)
		message("waiting for a card or a window to measure");
	while (!watch && !(error = print_line(feed, board, json))) {
		poll_until(NULL, 0, presentstat_now_ns() + IDLE_TICK_NS);
		notices_mute(true);
		watch = open_watch(selection, feed, false);
		notices_mute(false);
	}
	if (watch) {
		error = print_until_error(watch, feed, board, json);
		watch_close(watch);
	}
	if (error == EPIPE || error == ECONNRESET)
		return EXIT_SUCCESS;
	message("cannot write to standard output: %s", strerror(error));
	return EXIT_FAILURE;
}

static int run_top(int argc, char **argv)
{
	struct scope scope = {};
	struct board board = {};
	struct feed feed = { .sink = board_add, .data = &board, .end_ns = INT64_MAX };
	bool json = false;
	int option, status;

	while ((option = option_next(argc, argv, ":h", options)) != -1) {
		if (option == 'h') {
			fputs(help, stdout);
			return EXIT_SUCCESS;
		}
		if (option == OPTION_JSON)
			json = true;
		else
			option_scope(argv[0], option, &scope);
	}
	if (optind < argc)
		exit_usage(argv[0], "unexpected argument '%s'", argv[optind]);
	board.target_fps = scope.target_fps;
	status = !json && screen_is_available() ? show(&scope.selection, &feed, &board) :
						  print(&scope.selection, &feed, &board, json);
	board_free(&board);
	return status;
}

const struct command top_command = { "top", "watch for stutter, live", run_top };
