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
	"Usage: presentstat report [OPTIONS] FILE [OTHER_FILE]\n"
	"Say whether a recording stutters and why, or which of two is better.\n\n" SCOPE_HELP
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
	if (argc - optind < 1 || argc - optind > 2)
		exit_usage(argv[0], "give one recording, or two to compare");
	if (request->fail_on_worse && argc - optind != 2)
		exit_usage(argv[0],
			   "--fail-on worse needs two recordings: the old one, and the new");
}

static void print_text(struct analysis *analyses, int count)
{
	struct page page = { .out = stdout };

	(count == 2 ? text_comparison : text_report)(&page, analyses);
	page_free(&page);
}

static int run_report(int argc, char **argv)
{
	struct analysis analyses[2] = {};
	int count, status = EXIT_FAILURE;
	struct request request = {};

	parse(argc, argv, &request);
	count = argc - optind;
	if (load(&analyses[0], argv[optind], &request.scope, NULL) &&
	    (count == 1 || load(&analyses[1], argv[optind + 1], &request.scope, NULL))) {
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
