// SPDX-License-Identifier: MIT
/* presentstat doctor */
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "cli/cmd/commands.h"
#include "cli/cmd/doctor/checks.h"
#include "cli/util/options.h"

static bool wants_help(int argc, char **argv)
{
	static const struct option options[] = {
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	bool help = false;

	while (option_next(argc, argv, ":h", options) != -1)
		help = true;
	if (optind < argc)
		exit_usage(argv[0], "unexpected argument '%s'", argv[optind]);
	return help;
}

/* What it takes to build or load the module matters only while that is still to be done. */
static void examine(struct findings *findings, const char *release)
{
	struct module_state module = module_inspect();

	check_module(findings, &module, release);
	if (!module_is_ours(&module.loaded)) {
		if (!module_is_ours(&module.installed)) {
			check_headers(findings, release);
			check_kernel_options(findings, release);
		}
		check_signing(findings, &module);
		check_sysctls(findings);
	}
	if (module.loaded.present)
		check_cards(findings);
	check_nvidia(findings);
	check_windows(findings);
	check_settings();
}

static int run_doctor(int argc, char **argv)
{
	struct findings findings = {};
	struct utsname system;

	if (wants_help(argc, argv)) {
		fputs("Usage: presentstat doctor\n"
		      "Find what keeps presentstat from working for you, and say how to mend it.\n"
		      "It changes nothing and needs no root. The status is 0 if all is well.\n\n",
		      stdout);
		fputs(HELP_HELP, stdout);
		return EXIT_SUCCESS;
	}
	uname(&system);
	examine(&findings, system.release);
	return conclude(&findings) ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command doctor_command = { "doctor", "find why presentstat does not work here",
					run_doctor };
