// SPDX-License-Identifier: MIT
/* presentstat run. Once the program has started, no failure of ours may touch it. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "cli/cmd/commands.h"
#include "cli/cmd/gate.h"
#include "cli/cmd/recorder.h"
#include "cli/cmd/relay.h"
#include "cli/view/text.h"

enum {
	OPTION_DURATION = OPTION_OWN,
	OPTION_FAIL_ON
};

struct run {
	struct scope scope;
	/* HEALTH_UNKNOWN if there is no gate. */
	enum health fail_on;
	struct recorder recorder;
	struct own_relay relay;
	struct analysis analysis;
	bool refused;
};

static const struct option options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "force", no_argument, NULL, 'f' },
	{ "fps", required_argument, NULL, OPTION_FPS },
	{ "duration", required_argument, NULL, OPTION_DURATION },
	{ "fail-on", required_argument, NULL, OPTION_FAIL_ON },
	{ "help", no_argument, NULL, 'h' },
	{},
};

static const char help[] =
	"Usage: presentstat run [OPTIONS] -- COMMAND...\n"
	"Run a program, and then say on standard error whether its windows stuttered, and\n"
	"whose fault that was. The exit status is the program's.\n\n"
	"  -o, --output FILE  also keep a recording in FILE; - is standard output\n"
	"  -f, --force        overwrite FILE if it exists\n" FPS_HELP
	"  --duration T       measure for T, such as 30s, and then stop the program with\n"
	"                     SIGTERM, which is no failure\n"
	"  --fail-on HEALTH   unless the program failed, exit with 3 if it was uneven, or\n"
	"                     stuttering, or worse, or if nothing could be judged\n" HELP_HELP;

static void parse(int argc, char **argv, struct run *run)
{
	int option;

	while ((option = option_next(argc, argv, "+:o:fh", options)) != -1) {
		if (option == 'o') {
			run->recorder.path = optarg;
		} else if (option == 'f') {
			run->recorder.force = true;
		} else if (option == OPTION_DURATION) {
			run->recorder.duration_ns = option_duration(argv[0], "--duration");
		} else if (option == OPTION_FAIL_ON) {
			run->fail_on = option_health(argv[0], "uneven or stuttering");
		} else if (option == 'h') {
			fputs(help, stdout);
			exit(EXIT_SUCCESS);
		} else {
			option_scope(argv[0], option, &run->scope);
		}
	}
	if (optind == argc)
		exit_usage(argv[0], "run needs a program: presentstat run -- COMMAND");
	run->recorder.command = argv + optind;
}

static void take_event(void *data, const struct event *event)
{
	struct run *run = data;
	const char *refusal = analysis_add(&run->analysis, event);

	if (refusal && !run->refused)
		message("the report will lack some frames: %s", refusal);
	run->refused |= !!refusal;
}

static void tick(void *data, int64_t elapsed_ns)
{
	(void)elapsed_ns;
	own_relay_check(&((struct run *)data)->relay);
}

/* Returns 0, or the exit status if the program cannot be started. */
static int start(struct run *run)
{
	struct window_wish wish = { .of_command = true, .all_titles = true };
	int status;

	child_hold_signals();
	wish.relay = own_relay_start(&run->relay);
	/* So that a program that leaves its parent, as Wine's do, is still known for the command's.
	 */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	recorder_watch(&run->recorder, &run->scope.selection, &wish);
	/* Stopped, we could not keep to a duration. */
	run->recorder.child.shares_stops = !run->recorder.duration_ns;
	status = recorder_start(&run->recorder);
	if (wish.relay && wish.relay->taken_fd >= 0)
		close(wish.relay->taken_fd);
	return status;
}

static enum unseen why_unseen(const struct run *run, const struct windows *windows)
{
	if (run->analysis.windows)
		return 0;
	if (run->analysis.lacks.of[UNMEASURED_COMPOSITOR_AWAY].any ||
	    run->analysis.lacks.of[UNMEASURED_FILES].any)
		return UNSEEN_BYPASSED;
	if (windows->x_windows)
		return UNSEEN_NO_PRESENT;
	if (windows->connections)
		return UNSEEN_NO_BUFFER;
	if (run->relay.has_compositor)
		return run->relay.lifeline >= 0 ? UNSEEN_NO_CONNECTION : UNSEEN_NO_RELAY;
	return windows_have_source(windows) ? UNSEEN_NO_CONNECTION : UNSEEN_NO_SERVER;
}

static void finish(struct run *run, enum end_reason reason)
{
	struct recorder *recorder = &run->recorder;
	struct ending ending = { .reason = reason, .status = recorder->child.status };
	struct page page = { .out = stderr };
	bool relay_stays = false;

	if (reason != END_DURATION)
		relay_stays = own_relay_let_go(&run->relay);
	else
		own_relay_check(&run->relay);
	recorder_drain(recorder);
	ending.relay_killed = run->relay.was_killed;
	ending.unseen = why_unseen(run, watch_windows(recorder->watch));
	recorder_close(recorder, ending);
	/* Only now, so that the way out is not measured. */
	if (reason == END_DURATION) {
		child_dismiss(&recorder->child, recorder->command[0]);
		relay_stays = own_relay_let_go(&run->relay);
	}

	analysis_finish(&run->analysis);
	text_report(&page, &run->analysis);
	page_free(&page);
	if (relay_stays)
		message("%s left a program running; 'presentstat top' shows its windows",
			run->analysis.timeline.header.command);
}

static int run_program(int argc, char **argv)
{
	struct run run = {
		.recorder = { .stands_in = true, .take = take_event, .tick = tick, .data = &run }
	};
	struct recorder *recorder = &run.recorder;
	int status;

	parse(argc, argv, &run);
	if (!recorder_open(recorder))
		return EXIT_FAILURE;
	analysis_init(&run.analysis, &run.scope, NULL);
	status = start(&run);
	if (!status) {
		finish(&run, recorder_follow(recorder));
		status = recorder->child.status;
		if (!status && run.fail_on)
			status = pass_gate(&run.analysis, run.fail_on);
	}
	analysis_free(&run.analysis);
	child_die_likewise(&recorder->child, recorder->command[0]);
	return status;
}

const struct command run_command = { "run", "run a program, and say whether its windows stutter",
				     run_program };
