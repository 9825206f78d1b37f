/* SPDX-License-Identifier: MIT */
/* Finds programs that were told to connect to the relay, and so still may. */
#ifndef RELAY_HEIRS_H
#define RELAY_HEIRS_H

/* Returns a pidfd of one process whose environment leads to the socket at @path, or -1. */
int find_heir(const char *path);

#endif
