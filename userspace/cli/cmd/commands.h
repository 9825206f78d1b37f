/* SPDX-License-Identifier: MIT */
/* The subcommands. */
#ifndef CLI_CMD_COMMANDS_H
#define CLI_CMD_COMMANDS_H

struct command {
	const char *name;
	const char *summary;
	/* argv[0] is the command's name. Returns the exit status. */
	int (*run)(int argc, char **argv);
};

extern const struct command run_command;
extern const struct command list_command;
extern const struct command stats_command;
extern const struct command record_command;
extern const struct command top_command;
extern const struct command report_command;
extern const struct command export_command;
extern const struct command doctor_command;

#endif
