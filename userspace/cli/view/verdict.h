/* SPDX-License-Identifier: MIT */
/* Puts a summary into words, for somebody who has never heard of a CRTC. */
#ifndef CLI_VIEW_VERDICT_H
#define CLI_VIEW_VERDICT_H

#include "cli/analysis/analysis.h"
#include "cli/view/sentence.h"

#define VERDICT_MAX_NOTES 20

/* Any but @seen may be empty. */
struct verdict {
	struct sentence seen, cause, advice;
	/* On frame reports: the slowest stages, and the frames that the sender skipped. */
	struct sentence stages, skips;
	struct sentence notes[VERDICT_MAX_NOTES];
	int note_count;
};

void verdict_of(const struct summary *summary, struct verdict *verdict);
/* What was seen, the cause and the advice. */
struct sentence verdict_in_one(const struct verdict *verdict);

/* Why a recording of a program has no window of it. Empty for any other. */
struct sentence about_unseen(const struct analysis *analysis);
/* On the windows that a report leaves out. Empty if there are none. */
struct sentence about_minor_windows(const struct analysis *analysis);

#endif
