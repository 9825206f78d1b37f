// SPDX-License-Identifier: MIT
/* presentstat report */
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "cli/cmd/commands.h"
#include "cli/cmd/gate.h"
#include "cli/cmd/load.h"
#include "cli/view/json.h"
#include "cli/view/text.h"

enum {
	OPTION_JSON = OPTION_OWN,
	OPTION_FAIL_ON
};

struct request {
	struct scope scope;
	bool json;
	/* HEALTH_UNKNOWN if there is no gate. */
	enum health fail_on;
	bool fail_on_worse;
};

static const char help[] =
	"Usage: presentstat report [OPTIONS] [FILE [OTHER_FILE]]\n"
	"Say whether a recording stutters and why, or which of two is better.\n"
	"With no FILE, take the one that the last 'presentstat run' kept.\n\n" SCOPE_HELP
	"  --fail-on HEALTH   exit with 3 if the last FILE is uneven, or stuttering,\n"
	"                     or worse, or if nothing in it can be judged.\n"
	"                     The value worse fails if OTHER_FILE is worse than FILE\n"
	"  --json             print JSON\n" HELP_HELP;

static void parse(int argc, char **argv, struct request *request)
{
	static const struct option options[] = {
		SCOPE_OPTIONS,
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "fail-on", required_argument, NULL, OPTION_FAIL_ON },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	int option;

	while ((option = option_next(argc, argv, ":h", options)) != -1) {
		if (option == OPTION_JSON) {
			request->json = true;
		} else if (option == OPTION_FAIL_ON && !strcasecmp(optarg, "worse")) {
			request->fail_on_worse = true;
		} else if (option == OPTION_FAIL_ON) {
			request->fail_on = option_health(argv[0], "uneven, stuttering or worse");
		} else if (option == 'h') {
			fputs(help, stdout);
			exit(EXIT_SUCCESS);
		} else {
			option_scope(argv[0], option, &request->scope);
		}
	}
	if (argc - optind > 2)
		exit_usage(argv[0], "give one recording, or two to compare");
	if (request->fail_on_worse && argc - optind != 2)
		exit_usage(argv[0],
			   "--fail-on worse needs two recordings: the old one, and the new");
	/* A run that kept nothing would leave a gate to judge an older one. */
	if (request->fail_on && optind == argc)
		exit_usage(argv[0], "--fail-on needs a recording to be named");
}

static void print_text(struct analysis *analyses, int count)
{
	struct page page = { .out = stdout };

	(count == 2 ? text_comparison : text_report)(&page, analyses);
	page_free(&page);
}

static bool load_all(struct analysis *analyses, char **paths, const struct scope *scope)
{
	/* The analysis is named by its path. */
	static struct last_run last;

	if (paths[0])
		return load(&analyses[0], paths[0], scope, NULL) &&
		       (!paths[1] || load(&analyses[1], paths[1], scope, NULL));
	if (!find_last_run(&last) || !load(&analyses[0], last.file.path, scope, NULL))
		return false;
	introduce_last_run(&last, &analyses[0]);
	return true;
}

static int run_report(int argc, char **argv)
{
	struct analysis analyses[2] = {};
	int count, status = EXIT_FAILURE;
	struct request request = {};

	parse(argc, argv, &request);
	count = MAX(argc - optind, 1);
	if (load_all(analyses, argv + optind, &request.scope)) {
		if (request.json)
			print_json(count == 2 ? json_comparison(analyses) : json_report(analyses));
		else
			print_text(analyses, count);
		status = request.fail_on ? pass_gate(&analyses[count - 1], request.fail_on) :
					   EXIT_SUCCESS;
		if (!status && request.fail_on_worse)
			status = pass_gate_against(analyses);
	}
	analysis_free(&analyses[0]);
	analysis_free(&analyses[1]);
	return status;
}

const struct command report_command = { "report", "say whether a recording stutters, and why",
					run_report };
