/* SPDX-License-Identifier: MIT */
/* The one table of figures, which every view renders. */
#ifndef CLI_VIEW_FIGURES_H
#define CLI_VIEW_FIGURES_H

#include "cli/analysis/summary.h"

enum figure_flag {
	/* People see it only if it is known; or only if it is above 0. */
	FIGURE_IF_KNOWN = 1 << 0,
	FIGURE_IF_ANY = 1 << 1,
	/* A comparison divides it by the minutes of each recording. */
	FIGURE_PER_MINUTE = 1 << 2,
	/* Only a comparison has it. */
	FIGURE_ONLY_COMPARED = 1 << 3,
	/* top has room for it. */
	FIGURE_LIVE = 1 << 4,
	/* Only that kind of subject has it. */
	FIGURE_OF_DISPLAY = 1 << 5,
	FIGURE_OF_WINDOW = 1 << 6
};

struct unit {
	const char *name;
	int decimals;
};

/* The table ends with a zeroed one. */
struct figure {
	/* In a struct summary. */
	size_t offset;
	const struct unit *unit;
	/* Its path in a report's JSON, and its key among a comparison's changes. Either may be
	 * NULL. */
	const char *key, *change_key;
	/* Its name where it stands alone; NULL if only programs get it. */
	const char *label;
	/* The line of text that it shares with its neighbours, and its place there, with a %s. */
	const char *row, *phrase;
	unsigned int flags;
	/* Why it may be unknown, or NULL. */
	const char *excuse;
};

struct figure_text {
	char text[96];
};

extern const struct figure figures[];

bool figure_applies(const struct figure *figure, const struct summary *summary);
/* NAN if unknown. */
double figure_value(const struct figure *figure, const struct summary *summary);
/* The value as a comparison has it. */
double figure_compared(const struct figure *figure, const struct summary *summary);
bool figure_is_shown(const struct figure *figure, const struct summary *summary);
/* "59.94 fps", or "unknown". */
struct figure_text figure_format(const struct figure *figure, double value);

#endif
