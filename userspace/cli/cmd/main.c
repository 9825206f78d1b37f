// SPDX-License-Identifier: MIT
/* Picks the subcommand. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "cli/cmd/commands.h"
#include "cli/cmd/top/screen.h"
#include "cli/util/message.h"
#include "common/units.h"
#include "helpers/front/hidden.h"

static const struct command *const commands[] = {
	&run_command, &list_command,   &stats_command,	&record_command,
	&top_command, &report_command, &export_command, &doctor_command,
};

static void print_help(FILE *out)
{
	fputs("Usage: presentstat COMMAND [OPTIONS]\n"
	      "Show what reached the screen, and when. On a terminal, COMMAND defaults to top.\n\n",
	      out);
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		fprintf(out, "  %-12s%s\n", commands[i]->name, commands[i]->summary);
	fputs("\n"
	      "  -h, --help  show this help; after a command, its options\n"
	      "  --version   show the version\n",
	      out);
}

static int run(int argc, char **argv)
{
	if (argc < 2 && screen_is_available())
		return top_command.run(1, (char *[]){ "top", NULL });
	if (argc < 2) {
		print_help(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
		print_help(stdout);
		return EXIT_SUCCESS;
	}
	if (!strcmp(argv[1], "--version")) {
		puts("presentstat " PRESENTSTAT_VERSION);
		return EXIT_SUCCESS;
	}
	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		if (!strcmp(argv[1], commands[i]->name))
			return commands[i]->run(argc - 1, argv + 1);
	}
	exit_usage(NULL, "unknown %s '%s'", argv[1][0] == '-' ? "option" : "command", argv[1]);
}

/* Else a file that we open would take a closed one's number, and get what was meant for that. */
static void occupy_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		/* Opened the wrong way round, it still fails as a closed one does. */
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
	}
}

int main(int argc, char **argv)
{
	int status;

	reveal_variables(environ);
	prctl(PR_SET_NAME, "presentstat");
	occupy_closed_streams();
	status = run(argc, argv);
	if (fflush(stdout) || ferror(stdout)) {
		message("cannot write to standard output: %s", strerror(errno));
		return EXIT_FAILURE;
	}
	return status;
}
