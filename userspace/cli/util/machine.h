/* SPDX-License-Identifier: MIT */
/* What this machine's kernel says of its CPU and its clock. */
#ifndef CLI_UTIL_MACHINE_H
#define CLI_UTIL_MACHINE_H

#include "cli/util/files.h"

/* Each is empty if it is unknown. */
struct value machine_cpu(void);
struct value machine_clock_source(void);
bool machine_cpu_has(const char *flag);

#endif
