/* SPDX-License-Identifier: MIT */
/* The sentences of a verdict after the first: who was late, and what to try. */
#ifndef CLI_VIEW_WHY_H
#define CLI_VIEW_WHY_H

#include "cli/view/sentence.h"

/* Either may stay empty. */
void say_why(const struct summary *summary, struct sentence *cause, struct sentence *advice);
/* If in that frame the link may stand for another, words for both; or else NULL. */
const char *either_of_link(enum link link, const struct frame *frame);

#endif
