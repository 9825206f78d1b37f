/* SPDX-License-Identifier: MIT */
/*
 * Nothing in a signal says whether it was sent to us alone or to our whole process group. So an
 * idle process stays in the group, and is asked whether it got the signal too.
 */
#ifndef CLI_CMD_WITNESS_H
#define CLI_CMD_WITNESS_H

#include <stdbool.h>
#include <sys/types.h>

/* If it cannot be started, it sees nothing, and there is a message. */
void witness_start(void);
void witness_stop(void);

/* A "no" takes 20 ms. A handler may call this, if no other that does can interrupt it. */
bool witness_saw(int number, pid_t sender);

#endif
