/* SPDX-License-Identifier: MIT */
/* Tells from /proc whether a process is the command's. */
#ifndef X11_OWNER_H
#define X11_OWNER_H

#include <stdbool.h>
#include <sys/types.h>

/* It descends from @ancestor, or is of a Flatpak application that such a process is of. */
bool is_of_command(pid_t pid, pid_t ancestor);

#endif
