/* SPDX-License-Identifier: MIT */
/* Reads every process's CPU time, to find who had the CPUs while a program waited for one. */
#ifndef CLI_SAMPLER_SCAN_H
#define CLI_SAMPLER_SCAN_H

#include "cli/event/event.h"

/* Zeroed, it is empty. One that would have too many processes is left so. */
struct scan {
	struct scanned *at;
	size_t count, capacity;
};

void scan_take(struct scan *scan);
void scan_free(struct scan *scan);

/*
 * Fills in those that ran for @least_ns or more beyond their usual, with the processes of one name
 * added up, and returns how many there are. @scans and @evidence must be of the same moments.
 */
int scan_find_rivals(const struct scan scans[MOMENT_COUNT], const struct evidence *evidence,
		     double least_ns, struct process_evidence rivals[MAX_RIVALS]);

#endif
