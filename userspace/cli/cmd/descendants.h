/* SPDX-License-Identifier: MIT */
/* Finds the processes that a command has started. As a subreaper, we are an ancestor of each. */
#ifndef CLI_CMD_DESCENDANTS_H
#define CLI_CMD_DESCENDANTS_H

#include <stdint.h>

#include "common/process.h"

/*
 * Sends signal @number, which may be 0, to @command and all that came of it, parents first. @spared
 * is a child of ours that did not. Returns the first of them that is still there, or 0.
 */
pid_t descendants_signal(const struct process_entry *command, pid_t spared, int number);

/*
 * When the newest was started, of the processes that came to us from @command, which has ended.
 * Returns -1 if there is none.
 */
int64_t newest_orphan_ns(const struct process_entry *command, struct process_entry *newest);

bool is_descendant(pid_t pid);

#endif
