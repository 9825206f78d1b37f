/* SPDX-License-Identifier: MIT */
/* Finds programs that were told to connect to the relay, and so still may. */
#ifndef RELAY_HEIRS_H
#define RELAY_HEIRS_H

#include <sys/types.h>

/*
 * Notes what a command left running, which has come to @starter. Environments do not tell of all:
 * Chromium overwrites its own, and a set-uid program's cannot be read.
 */
void note_orphans(pid_t starter);
/*
 * Returns a pidfd of one of those, of a process whose environment leads to @path, or of a later
 * orphan whose environment does not tell; or -1.
 */
int find_heir(const char *path);

#endif
