/* SPDX-License-Identifier: MIT */
/* --fail-on, for report and run. */
#ifndef CLI_CMD_GATE_H
#define CLI_CMD_GATE_H

#include "cli/analysis/analysis.h"
#include "cli/analysis/summary.h"

#define EXIT_GATE_FAILED 3

/* Takes the value of the option that option_next() just returned. Bad usage exits. */
enum health option_health(const char *command, const char *choices);
/* For finished analyses. They return 0; or EXIT_GATE_FAILED, after one line that says why. */
int pass_gate(struct analysis *analysis, enum health fail_on);
int pass_gate_against(struct analysis analyses[2]);

#endif
