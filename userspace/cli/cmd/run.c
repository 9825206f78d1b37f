// SPDX-License-Identifier: MIT
/* presentstat run. Once the program has started, no failure of ours may touch it. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include "cli/cmd/commands.h"
#include "cli/cmd/descendants.h"
#include "cli/cmd/gate.h"
#include "cli/cmd/keeper.h"
#include "cli/cmd/launcher.h"
#include "cli/cmd/recorder.h"
#include "cli/cmd/relay.h"
#include "cli/util/text.h"
#include "cli/view/text.h"

enum {
	OPTION_DURATION = OPTION_OWN,
	OPTION_FAIL_ON
};

struct run {
	struct scope scope;
	/* HEALTH_UNKNOWN if there is no gate. */
	enum health fail_on;
	/* The words of the form NAME=VALUE, which lead up to the command. */
	char **assignments;
	bool keeps;
	struct recorder recorder;
	struct keeper keeper;
	struct launcher launcher;
	struct own_relay relay;
	struct analysis analysis;
	bool refused;
	/* Whether the program has drawn; and the last process whose flips were not its. */
	bool drew;
	int64_t stranger;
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
	"Usage: presentstat run [OPTIONS] -- [NAME=VALUE...] COMMAND...\n"
	"Run a program, and then say on standard error whether its windows stuttered, and\n"
	"whose fault that was. The exit status is the program's. The recording is kept,\n"
	"for 'presentstat report' and 'presentstat export'.\n\n"
	"  -o, --output FILE  write the recording to FILE instead, with the windows'\n"
	"                     titles; - is standard output, and /dev/null keeps none\n"
	"  -f, --force        overwrite FILE if it exists\n" FPS_HELP
	"  --duration T       measure for T, such as 30s, and then stop the program with\n"
	"                     SIGTERM, which is no failure\n"
	"  --fail-on HEALTH   unless the program failed, exit with 3 if it was uneven, or\n"
	"                     stuttering, or worse, or if nothing could be judged\n" HELP_HELP;

static bool is_assignment(const char *word)
{
	const char *end = word;

	while (isalnum((unsigned char)*end) || *end == '_')
		end++;
	return *end == '=' && end > word && !isdigit((unsigned char)word[0]);
}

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
	run->assignments = argv + optind;
	while (optind < argc && is_assignment(argv[optind]))
		optind++;
	if (optind == argc)
		exit_usage(argv[0], "run needs a program: presentstat run -- COMMAND");
	run->recorder.command = argv + optind;
	run->keeps = !run->recorder.path;
	if (run->recorder.path && !strcmp(run->recorder.path, "/dev/null"))
		run->recorder.path = NULL;
}

/* A program with no compositor draws by flips of its own. */
static bool is_frame_of_program(struct run *run, const struct event *event)
{
	int64_t pid;

	if (event->kind != EVENT_PRESENT)
		return event->kind == EVENT_WINDOW_FRAME;
	pid = event->present.process.pid;
	if (pid == run->stranger || !present_is_frame(&event->present))
		return false;
	run->stranger = pid;
	return pid == run->recorder.child.entry.pid || is_descendant((pid_t)pid);
}

static void take_event(void *data, const struct event *event)
{
	struct run *run = data;
	const char *refusal = analysis_add(&run->analysis, event);

	if (refusal && !run->refused)
		message("the report will lack some frames: %s", refusal);
	run->refused |= !!refusal;
	run->drew = run->drew || is_frame_of_program(run, event);
	launcher_note(&run->launcher, event);
	keeper_add(&run->keeper, event);
}

static void tick(void *data, int64_t elapsed_ns)
{
	struct run *run = data;

	(void)elapsed_ns;
	own_relay_check(&run->relay);
	keeper_flush(&run->keeper, run->drew);
}

static bool goes_on(void *data, int64_t now_ns)
{
	struct run *run = data;
	const struct windows *windows = watch_windows(run->recorder.watch);
	struct aftermath now = { .command = run->analysis.timeline.header.command,
				 .now_ns = now_ns,
				 .orphan_ns = UNKNOWN,
				 .x_windows = windows->x_windows };

	if (child_is_told_to_end() || (run->relay.lifeline < 0 && windows->x_display < 0))
		return false;
	/* Reading all of /proc is too dear beside a game. */
	if (!launcher_has_window(&run->launcher))
		now.orphan_ns =
			newest_orphan_ns(&run->recorder.child.entry, &(struct process_entry){});
	return launcher_goes_on(&run->launcher, &now);
}

/* Into our own environment, since the relay and the X11 helper must go where the program does. */
static void assign_variables(const struct run *run)
{
	/* The report's times of day stay ours. */
	tzset();
	for (char **word = run->assignments; word < run->recorder.command; word++)
		putenv(*word);
}

/* Returns 0, or the exit status if the program cannot be started. */
static int start(struct run *run)
{
	struct window_wish wish = { .of_command = true, .all_titles = true };
	int status;

	child_hold_signals();
	if (run->keeps)
		keeper_start(&run->keeper);
	assign_variables(run);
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

/* It may be the program, still loading. One that was measured until the duration ended is not. */
static void note_what_is_left(const struct run *run, enum end_reason reason, struct ending *ending)
{
	struct process_entry left;

	if (run->launcher.ended_ns &&
	    !(reason == END_DURATION && launcher_has_window(&run->launcher)) &&
	    is_known(newest_orphan_ns(&run->recorder.child.entry, &left)))
		text_copy(ending->left_running, sizeof(ending->left_running), left.name);
}

static void finish(struct run *run, enum end_reason reason)
{
	struct recorder *recorder = &run->recorder;
	struct ending ending = { .reason = reason, .status = recorder->child.status };
	struct page page = { .out = stderr };
	bool relay_stays = false;

	windows_stop_sampling(watch_windows(recorder->watch));
	if (reason != END_DURATION)
		relay_stays = own_relay_let_go(&run->relay);
	else
		own_relay_check(&run->relay);
	recorder_drain(recorder);
	note_what_is_left(run, reason, &ending);
	ending.relay_killed = run->relay.was_killed;
	ending.unseen = why_unseen(run, watch_windows(recorder->watch));
	if (ending.unseen == UNSEEN_NO_PRESENT)
		memcpy(ending.program, watch_windows(recorder->watch)->x_program, NAME_SIZE);
	recorder_close(recorder, ending);
	keeper_flush(&run->keeper, run->drew);
	/* Only now, so that the way out is not measured. */
	if (reason == END_DURATION) {
		if (launcher_has_window(&run->launcher))
			child_end_descendants(&recorder->child);
		else
			child_dismiss(&recorder->child, recorder->command[0]);
		relay_stays = own_relay_let_go(&run->relay);
	}

	analysis_finish(&run->analysis);
	text_report(&page, &run->analysis);
	page_free(&page);
	if (reason == END_DURATION && ending.unseen >= UNSEEN_NO_CONNECTION && !run->drew)
		message("--duration counts from the program's start, so it may not have drawn yet");
	if (relay_stays)
		message("%s left a program running; 'presentstat top' shows its windows",
			run->analysis.timeline.header.command);
	keeper_finish(&run->keeper);
}

static int run_program(int argc, char **argv)
{
	struct run run = { .recorder = { .stands_in = true,
					 .take = take_event,
					 .tick = tick,
					 .goes_on = goes_on,
					 .data = &run } };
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
