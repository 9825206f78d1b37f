/* SPDX-License-Identifier: MIT */
/* A subject's frame times, kept for a plot or a graph. */
#ifndef CLI_VIEW_SERIES_H
#define CLI_VIEW_SERIES_H

#include "cli/analysis/subject.h"

/* The first are the links. */
enum mark {
	/* A hitch or a skip that nobody is charged for. */
	MARK_HITCH = LINK_COUNT,
	MARK_COUNT
};

enum interruption {
	INTERRUPTED_NOT,
	INTERRUPTED_BY_DISPLAY_CHANGE,
	/* As by a loss, or by another program taking over. */
	INTERRUPTED_OTHERWISE
};

struct point {
	int64_t time_ns;
	/* So that an hour of them stays small. */
	float interval_ns;
	/* A bit for each enum mark, and the gravest of them. */
	uint8_t marks, main_mark;
	/* What came between the last point and this one's start. */
	uint8_t interruption;
	/* In a rest, the program had nothing to draw. It is no pause, however long. */
	bool pause : 1, rest : 1;
};

struct hitches;

struct series {
	/* NULL, unless another listener keeps them. They are not freed with it. */
	struct hitches *hitches;
	int64_t epoch;
	size_t count, capacity;
	struct point points[];
};

/* It keeps a series as each subject's user_data. */
extern const struct listener series_listener;

#endif
