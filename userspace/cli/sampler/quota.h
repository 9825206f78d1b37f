/* SPDX-License-Identifier: MIT */
/* Reads for how long the cgroups above a process have run out of their CPU quota. */
#ifndef CLI_SAMPLER_QUOTA_H
#define CLI_SAMPLER_QUOTA_H

#include <stdint.h>
#include <sys/types.h>

#define MAX_LIMITS 8

/* Zeroed, it has no limit. */
struct quota {
	int count, stats[MAX_LIMITS];
};

/* Finds them anew, after which the totals start elsewhere. */
void quota_find(struct quota *quota, pid_t pid);
int64_t quota_throttled_ns(const struct quota *quota);
void quota_free(struct quota *quota);

#endif
