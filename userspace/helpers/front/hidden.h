/* SPDX-License-Identifier: MIT */
/* How the front hides a variable from the command's loader, and the command gets it back. */
#ifndef HELPERS_FRONT_HIDDEN_H
#define HELPERS_FRONT_HIDDEN_H

#include <stdbool.h>
#include <string.h>

#define HIDDEN_PREFIX "PRESENTSTAT_HIDDEN_"

static inline bool variable_begins(const char *variable, const char *prefix)
{
	return !strncmp(variable, prefix, strlen(prefix));
}

/* In place, so that a program gets even the order that we were given. */
static inline void reveal_variables(char **variables)
{
	for (; *variables; variables++) {
		if (variable_begins(*variables, HIDDEN_PREFIX))
			*variables += strlen(HIDDEN_PREFIX);
	}
}

#endif
