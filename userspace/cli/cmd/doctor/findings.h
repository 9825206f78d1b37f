/* SPDX-License-Identifier: MIT */
/* Prints and counts what the doctor finds. Each call prints one line, made safe for a terminal. */
#ifndef CLI_CMD_DOCTOR_FINDINGS_H
#define CLI_CMD_DOCTOR_FINDINGS_H

#include <stdbool.h>

#include "cli/util/message.h"

struct findings {
	unsigned int problems;
	unsigned int unknowns;
};

PRINTF_LIKE(1) void found_ok(const char *format, ...);
PRINTF_LIKE(2) void found_problem(struct findings *findings, const char *format, ...);
/* For what works, and could work better. */
PRINTF_LIKE(1) void found_hint(const char *format, ...);
/* For what matters but could not be looked at. */
PRINTF_LIKE(2) void found_unknown(struct findings *findings, const char *format, ...);

/* Says what to do about the finding before it. */
PRINTF_LIKE(1) void advise(const char *format, ...);

/* Prints the verdict, and returns whether all is well. */
bool conclude(const struct findings *findings);

#endif
