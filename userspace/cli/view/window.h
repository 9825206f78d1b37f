/* SPDX-License-Identifier: MIT */
/* The words that only a window's verdict has. */
#ifndef CLI_VIEW_WINDOW_H
#define CLI_VIEW_WINDOW_H

#include "cli/view/verdict.h"

/* "exact", "reported" or "mixed"; NULL if no frame was shown. */
const char *window_times(const struct subject *subject);
/* The program's name, or words that stand for it. */
const char *window_program(const struct subject *subject);

/* Returns false, and says nothing, for a cause that has the same words as on a display. */
bool say_window_cause(const struct subject *subject, enum cause cause, const struct frame *example,
		      const char *them, struct verdict *verdict);
void say_cause_of_pause(const struct subject *subject, struct sentence *out);
void say_why_window_has_no_frames(const struct subject *subject, struct sentence *out);
/* How far its times can be trusted, and what would make them better. Empty if they are exact. */
struct sentence window_caveat(const struct subject *subject);

/* Why a recording of a program has no window of it. Empty for any other. */
struct sentence why_unseen(const struct analysis *analysis);
/* On the windows that a report leaves out. Empty if there are none. */
struct sentence about_minor_windows(const struct analysis *analysis);

#endif
