/* SPDX-License-Identifier: MIT */
#ifndef PACE_OPTIONS_H
#define PACE_OPTIONS_H

#include "../common/screen.h"

struct options {
	struct screen_options screen;
	/* 0 for one refresh. */
	uint32_t length_us;
	uint32_t period;
	uint32_t offset_us;
	uint32_t render_us;
	/* 0 for no end. */
	uint32_t frames;
	uint32_t flags;
	bool automatic, in_window;
};

/* Exits after --help or bad usage. */
void parse_options(int argc, char **argv, struct options *options);

#endif
