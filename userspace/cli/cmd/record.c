// SPDX-License-Identifier: MIT
/* presentstat record */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/cmd/commands.h"
#include "cli/cmd/recorder.h"
#include "cli/cmd/remarks.h"
#include "cli/util/duration.h"
#include "cli/util/text.h"

struct record {
	struct selection selection;
	struct recorder recorder;
	struct remarks remarks;
};

enum {
	OPTION_DURATION = OPTION_OWN,
	OPTION_SINCE
};

static const struct option options[] = {
	SELECTION_OPTIONS,
	PROCESS_OPTION,
	{ "output", required_argument, NULL, 'o' },
	{ "force", no_argument, NULL, 'f' },
	{ "duration", required_argument, NULL, OPTION_DURATION },
	{ "since", required_argument, NULL, OPTION_SINCE },
	{ "help", no_argument, NULL, 'h' },
	{},
};

static const char help[] =
	"Usage: presentstat record -o FILE [OPTIONS] [-- COMMAND...]\n"
	"Record displays and windows, until Ctrl-C, the duration or the command's exit.\n\n"
	"  -o, --output FILE  write JSON Lines to FILE; - is standard output. A name\n"
	"                     that ends in .gz, .zst or .xz is compressed\n"
	"  -f, --force        overwrite FILE if it exists\n" SELECTION_HELP PROCESS_HELP
	"  --duration T       stop after T, and stop the command too\n"
	"  --since T          begin T ago, from the history that is kept; without\n"
	"                     --duration or a command, save that and exit\n" HELP_HELP "\n"
	"T is a time such as 500ms, 30s, 1m30s or 1h; a bare number is seconds.\n";

static void parse(int argc, char **argv, struct recorder *recorder, struct selection *selection)
{
	bool separated;
	int option;

	while ((option = option_next(argc, argv, "+:o:fh", options)) != -1) {
		if (option == 'o') {
			recorder->path = optarg;
		} else if (option == 'f') {
			recorder->force = true;
		} else if (option == OPTION_DURATION) {
			recorder->duration_ns = option_duration(argv[0], "--duration");
		} else if (option == OPTION_SINCE) {
			recorder->since_ns = option_duration(argv[0], "--since");
		} else if (option == 'h') {
			fputs(help, stdout);
			exit(EXIT_SUCCESS);
		} else {
			option_select(argv[0], option, selection);
		}
	}
	/* Without the separator, a stray word such as a file's name would be run. */
	separated = !strcmp(argv[optind - 1], "--");
	if (optind < argc && !separated)
		exit_usage(argv[0], "unexpected argument '%s'; a command goes after --",
			   argv[optind]);
	if (optind == argc && separated)
		exit_usage(argv[0], "no command after --");
	if (!recorder->path || !recorder->path[0])
		exit_usage(argv[0], "record needs a file to write: -o FILE");
	if (separated)
		recorder->command = argv + optind;
}

static void take_event(void *data, const struct event *event)
{
	remarks_add(&((struct record *)data)->remarks, event);
}

static void show_progress(void *data, int64_t elapsed_ns)
{
	const struct record *record = data;

	if (!isatty(record->recorder.output.fd))
		progress("recording: %" PRId64 " s, %" PRId64 " frames, %" PRId64
			 " lost (Ctrl-C to stop)",
			 elapsed_ns / NS_PER_S, record->remarks.frames, record->remarks.overrun);
}

static void summarise(const struct recorder *recorder, int64_t frames)
{
	const char *name = recorder->output.name;

	if (recorder->since_ns)
		message("wrote %" PRId64 " frame%s to %s", frames, plural(frames), name);
	else
		message("wrote %" PRId64 " frame%s in %s to %s", frames, plural(frames),
			duration_format(recorder->feed.end_ns - recorder->start_ns).text, name);
}

static int finish(struct record *record, enum end_reason reason)
{
	struct recorder *recorder = &record->recorder;
	struct child *child = &recorder->child;
	int command_status = child->stop_signal ? -1 : child->status;
	bool written;

	recorder_drain(recorder);
	written = recorder_close(recorder, (struct ending){ reason, command_status, 0 });
	if (written)
		summarise(recorder, record->remarks.frames);
	/* Our failure is none of the command's, which ends when it would have ended anyway. */
	if (reason == END_ERROR && child->pid) {
		message("the recording has ended, but the command (pid %d) goes on", child->pid);
		child_wait(child, recorder->deadline_ns);
	}
	child_stop(child);
	if (!written || recorder->feed.failed)
		return EXIT_FAILURE;
	return command_status >= 0 ? command_status : EXIT_SUCCESS;
}

static int run_record(int argc, char **argv)
{
	struct record record = {
		.recorder = { .take = take_event, .tick = show_progress, .data = &record }
	};
	struct recorder *recorder = &record.recorder;
	int status;

	parse(argc, argv, recorder, &record.selection);
	if (!recorder_watch(recorder, &record.selection, &(struct window_wish){}) ||
	    !recorder_open(recorder))
		return EXIT_FAILURE;
	status = recorder_start(recorder);
	if (!status)
		return finish(&record, recorder_follow(recorder));
	free(record.remarks.displays);
	return status;
}

const struct command record_command = { "record", "record displays and windows to a file",
					run_record };
