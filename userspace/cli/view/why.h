/* SPDX-License-Identifier: MIT */
/* The sentences of a verdict after the first: who was late, and what to try. */
#ifndef CLI_VIEW_WHY_H
#define CLI_VIEW_WHY_H

#include "cli/view/sentence.h"

/* Either may stay empty. */
void say_why(const struct summary *summary, struct sentence *cause, struct sentence *advice);

#endif
