/* SPDX-License-Identifier: MIT */
/* Holds back standard error, which would tear the screen, and gives its latest message. */
#ifndef CLI_CMD_TOP_NOTICES_H
#define CLI_CMD_TOP_NOTICES_H

#include <stdbool.h>
#include <stdint.h>

/* Returns false after a message. What was held back is written when the program exits. */
bool notices_hold(void);

/* The first line of the latest message, for some seconds; else NULL. */
const char *notices_current(int64_t now_ns);

/* Discards all messages, or stops doing so. */
void notices_mute(bool muted);

#endif
