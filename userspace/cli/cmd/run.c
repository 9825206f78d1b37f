// SPDX-License-Identifier: MIT
/* presentstat run. Once the program has started, no failure of ours may touch it. */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "cli/cmd/child.h"
#include "cli/cmd/commands.h"
#include "cli/live/watch.h"
#include "cli/recording/write.h"
#include "cli/util/output.h"
#include "cli/view/text.h"

#define TICK_NS NS_PER_S
/* For the last answers; and at most, for the relay to see that it is no longer needed. */
#define LINGER_MS 50
#define RELAY_PATIENCE_MS 500

struct run {
	struct scope scope;
	const char *path;
	bool force;
	char **command;

	/* Its socket is -1 if there is none. */
	struct started_relay relay;
	int lifeline;
	bool has_compositor;
	struct feed feed;
	struct watch *watch;
	struct child child;
	struct output output;
	struct analysis analysis;
	bool refused;
};

static const struct option options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "force", no_argument, NULL, 'f' },
	{ "fps", required_argument, NULL, OPTION_FPS },
	{ "help", no_argument, NULL, 'h' },
	{},
};

static const char help[] =
	"Usage: presentstat run [OPTIONS] -- COMMAND...\n"
	"Run a program, and then say on standard error whether its windows stuttered, and\n"
	"whose fault that was. The exit status is the program's.\n\n"
	"  -o, --output FILE  also keep a recording in FILE; - is standard output\n"
	"  -f, --force        overwrite FILE if it exists\n" FPS_HELP HELP_HELP;

static void parse(int argc, char **argv, struct run *run)
{
	int option;

	while ((option = option_next(argc, argv, "+:o:fh", options)) != -1) {
		if (option == 'o') {
			run->path = optarg;
		} else if (option == 'f') {
			run->force = true;
		} else if (option == 'h') {
			fputs(help, stdout);
			exit(EXIT_SUCCESS);
		} else {
			option_scope(argv[0], option, &run->scope);
		}
	}
	if (optind == argc)
		exit_usage(argv[0], "run needs a program: presentstat run -- COMMAND");
	run->command = argv + optind;
}

static const char *take_event(void *data, const struct event *event)
{
	struct run *run = data;
	const char *refusal = analysis_add(&run->analysis, event);

	if (refusal && !run->refused)
		message("the report will lack some frames: %s", refusal);
	run->refused |= !!refusal;
	if (run->path)
		write_line(&run->output.text, event);
	return NULL;
}

static void start_relay(struct run *run)
{
	const char *failure = "";

	run->has_compositor = compositor_is_there();
	if (run->has_compositor)
		failure = relay_start(&run->relay, NULL);
	if (failure)
		run->relay = (struct started_relay){ .socket = -1, .taken_fd = -1 };
	run->lifeline = failure ? -1 : fcntl(run->relay.greeting.lifeline_fd, F_DUPFD_CLOEXEC, 0);
	if (failure && failure[0])
		message("Wayland windows will not be seen: %s", failure);
}

/* Returns 0, or the exit status if the program cannot be started. */
static int start(struct run *run)
{
	struct window_wish wish = { .of_command = true, .all_titles = true };
	int status;

	if (!child_init(&run->child))
		return EXIT_FAILURE;
	start_relay(run);
	wish.relay = run->relay.socket >= 0 ? &run->relay : NULL;
	/* So that a program that leaves its parent, as Wine's do, is still known for the command's.
	 */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	run->feed = (struct feed){ .sink = take_event, .data = run, .end_ns = INT64_MAX };
	run->watch = watch_open(&run->scope.selection, &wish, &run->feed);
	run->feed.from_ns = presentstat_now_ns();
	feed_header(&run->feed, watch_cards(run->watch), run->feed.from_ns, 0,
		    basename(run->command[0]));
	watch_dispatch(run->watch);
	status =
		child_start(&run->child, run->command, run->path && output_is_stdout(&run->output));
	if (!status)
		child_stand_in(&run->child);
	if (run->relay.taken_fd >= 0)
		close(run->relay.taken_fd);
	return status;
}

static void follow(struct run *run)
{
	int64_t tick_ns = 0;

	while (run->child.pid) {
		int64_t now_ns = presentstat_now_ns();
		bool due = now_ns >= tick_ns;

		if (due) {
			feed_sample(watch_cards(run->watch));
			tick_ns = now_ns + TICK_NS;
		}
		if (run->path && (due || !run->output.compression))
			output_flush(&run->output);
		if (watch_wait(run->watch, run->child.signal_fd, tick_ns))
			child_poll(&run->child);
		watch_dispatch(run->watch);
	}
}

/* Returns whether the relay goes on, for something that the program left running. */
static bool let_relay_go(struct run *run)
{
	struct pollfd relay = { .fd = run->lifeline };

	if (run->relay.socket >= 0)
		close(run->relay.socket);
	poll(NULL, 0, LINGER_MS);
	return relay.fd >= 0 && !poll(&relay, 1, RELAY_PATIENCE_MS);
}

static enum unseen why_unseen(const struct run *run, const struct windows *windows)
{
	if (run->analysis.windows)
		return 0;
	if (windows->x_windows)
		return UNSEEN_NO_PRESENT;
	if (windows->connections)
		return UNSEEN_NO_BUFFER;
	if (run->has_compositor)
		return run->lifeline >= 0 ? UNSEEN_NO_CONNECTION : UNSEEN_NO_RELAY;
	return windows_have_source(windows) ? UNSEEN_NO_CONNECTION : UNSEEN_NO_SERVER;
}

static void finish(struct run *run)
{
	bool relay_stays = let_relay_go(run);
	struct page page = { .out = stderr };
	struct event end;

	event_init(&end, EVENT_END);
	end.time_ns = run->feed.end_ns = presentstat_now_ns();
	watch_dispatch(run->watch);
	windows_finish(watch_windows(run->watch));
	end.end = (struct ending){ END_COMMAND, run->child.status,
				   why_unseen(run, watch_windows(run->watch)) };
	watch_close(run->watch);
	take_event(run, &end);
	if (run->path)
		output_close(&run->output);

	analysis_finish(&run->analysis);
	text_report(&page, &run->analysis);
	page_free(&page);
	if (relay_stays)
		message("%s left a program running; 'presentstat top' shows its windows",
			run->analysis.timeline.header.command);
}

static int run_program(int argc, char **argv)
{
	struct run run = {};
	int status;

	parse(argc, argv, &run);
	if (run.path && !output_open(&run.output, run.path, run.force))
		return EXIT_FAILURE;
	analysis_init(&run.analysis, &run.scope, NULL);
	status = start(&run);
	if (!status) {
		follow(&run);
		finish(&run);
		status = run.child.status;
	} else {
		if (run.watch)
			watch_close(run.watch);
		if (run.path)
			output_abandon(&run.output);
	}
	analysis_free(&run.analysis);
	child_die_likewise(&run.child, run.command[0]);
	return status;
}

const struct command run_command = { "run", "run a program, and say whether its windows stutter",
				     run_program };
