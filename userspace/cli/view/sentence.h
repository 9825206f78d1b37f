/* SPDX-License-Identifier: MIT */
/* What every view's words are made of. */
#ifndef CLI_VIEW_SENTENCE_H
#define CLI_VIEW_SENTENCE_H

#include "cli/analysis/summary.h"
#include "cli/util/message.h"

/* Free of control characters, but it can hold a process's name. */
struct sentence {
	char text[1024];
};

struct link_words {
	const char *key, *word;
	/* In a plot, with SVG path data that starts from the centre; and in top. */
	const char *style, *legend, *shape;
	char mark;
	/* Then the process's name stands for @name, if it is known. */
	bool is_program;
	/* @did has a %s for the frames. @stopped, if given, is for a pause that no frame ended. */
	const char *name, *did, *stopped, *advice;
};

/* The last is for a hitch that nobody is charged for. */
extern const struct link_words links[LINK_COUNT + 1];

PRINTF_LIKE(2) void say(struct sentence *sentence, const char *format, ...);
/* "card 0 (vkms), CRTC 38, Virtual-1, 1024x768 60.000 Hz" */
struct sentence subject_title(const struct subject *subject);
/* "mpv (153)", or as much of it as is known. */
struct sentence process_title(const struct process *process);

#endif
