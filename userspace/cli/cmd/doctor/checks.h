/* SPDX-License-Identifier: MIT */
/* The doctor's checks. @release is the running kernel's. */
#ifndef CLI_CMD_DOCTOR_CHECKS_H
#define CLI_CMD_DOCTOR_CHECKS_H

#include "cli/cmd/doctor/findings.h"
#include "cli/cmd/doctor/module.h"

void check_module(struct findings *findings, const struct module_state *module,
		  const char *release);

/* Whether the module can be built. */
void check_headers(struct findings *findings, const char *release);
void check_kernel_options(struct findings *findings, const char *release);

/* Whether it can be loaded. */
void check_signing(struct findings *findings, const struct module_state *module);
void check_sysctls(struct findings *findings);

/* Whether it sees the displays, and this user may read it. */
void check_cards(struct findings *findings);
void check_nvidia(struct findings *findings);
/* Whether programs in a window can be seen, if there is a compositor. */
void check_windows(struct findings *findings);

/* Whether the machine is set up so that programs stutter. */
void check_settings(void);

#endif
