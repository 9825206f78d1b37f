/* SPDX-License-Identifier: MIT */
/*
 * How long the relay has waited for a CPU in all, by the scheduler's count; 0 if there is none. A
 * relay that is starved, or shares its program's quota, reads late what the compositor sent in
 * time.
 */
#ifndef RELAY_CPU_WAIT_H
#define RELAY_CPU_WAIT_H

#include <stdint.h>

int64_t cpu_wait_read_ns(void);
/* What was last read, with no system call. */
int64_t cpu_wait_last_ns(void);

#endif
