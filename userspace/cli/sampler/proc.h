/* SPDX-License-Identifier: MIT */
/* Reads the small files of /proc and of cgroups, and counts the work that this takes. */
#ifndef CLI_SAMPLER_PROC_H
#define CLI_SAMPLER_PROC_H

#include <stdint.h>
#include <sys/types.h>

#include "cli/util/message.h"

/* In files read, or their worth. */
extern int64_t proc_work;

/* Returns -1 if it cannot. */
PRINTF_LIKE(1) int proc_open(const char *format, ...);
/* The file's start, until the next call. It is empty if it cannot be read. */
const char *proc_read(int fd);
/* The same, and it closes @fd. */
const char *proc_read_once(int fd);
void proc_close(int *fd);
/* Of all its threads, living or not; or -1. Anybody may read it, far more cheaply than a file. */
int64_t process_ran_ns(pid_t pid);

#endif
