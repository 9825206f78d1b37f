// SPDX-License-Identifier: MIT
/* A file of its own, since the kernel's header clashes with the C library's <sched.h>. */
#include <linux/sched/types.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "helpers/journal/greeting.h"

#define SHORTEST_SLICE_NS 100000

void helper_ask_for_short_slices(void)
{
	struct sched_attr attributes = {};

	if (!syscall(SYS_sched_getattr, 0, &attributes, sizeof(attributes), 0)) {
		attributes.sched_runtime = SHORTEST_SLICE_NS;
		syscall(SYS_sched_setattr, 0, &attributes, 0);
	}
}
