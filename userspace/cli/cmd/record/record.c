// SPDX-License-Identifier: MIT
/* presentstat record */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cmd/commands.h"
#include "cli/cmd/record/run.h"
#include "cli/util/message.h"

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

static void take_option(const char *name, int option, struct recording_request *request)
{
	if (option == 'o')
		request->path = optarg;
	else if (option == 'f')
		request->force = true;
	else if (option == OPTION_DURATION)
		request->duration_ns = option_duration(name, "--duration");
	else if (option == OPTION_SINCE)
		request->since_ns = option_duration(name, "--since");
	else
		option_select(name, option, &request->selection);
}

static int run_record(int argc, char **argv)
{
	struct recording_request request = {};
	bool separated;
	int option;

	while ((option = option_next(argc, argv, "+:o:fh", options)) != -1) {
		if (option == 'h') {
			fputs(help, stdout);
			return EXIT_SUCCESS;
		}
		take_option(argv[0], option, &request);
	}
	/* Without the separator, a stray word such as a file's name would be run. */
	separated = !strcmp(argv[optind - 1], "--");
	if (optind < argc && !separated)
		exit_usage(argv[0], "unexpected argument '%s'; a command goes after --",
			   argv[optind]);
	if (optind == argc && separated)
		exit_usage(argv[0], "no command after --");
	if (!request.path || !request.path[0])
		exit_usage(argv[0], "record needs a file to write: -o FILE");
	if (separated)
		request.command = argv + optind;
	return recording_run(&request);
}

const struct command record_command = { "record", "record displays and windows to a file",
					run_record };
