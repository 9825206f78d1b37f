/* SPDX-License-Identifier: MIT */
/* --fail-on, for report and run. */
#ifndef CLI_CMD_GATE_H
#define CLI_CMD_GATE_H

#include "cli/analysis/summary.h"

#define EXIT_GATE_FAILED 3

/* Takes the value of the option that option_next() just returned. Bad usage exits. */
enum health option_health(const char *command);
/* For a finished analysis. Returns 0; or EXIT_GATE_FAILED, after one line that says why. */
int pass_gate(struct analysis *analysis, enum health fail_on);

#endif
