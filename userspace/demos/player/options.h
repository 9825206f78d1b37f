/* SPDX-License-Identifier: MIT */
#ifndef PLAYER_OPTIONS_H
#define PLAYER_OPTIONS_H

#include "../common/screen.h"

enum remedy {
	REMEDY_IMMEDIATE,
	REMEDY_SKIP,
	REMEDY_NONE
};

struct options {
	struct screen_options screen;
	/* 0 for no end. */
	uint32_t frames;
	uint32_t sync_interval;
	/* 0 for no glitch. */
	uint32_t glitch_at;
	uint32_t glitch_ms;
	enum remedy remedy;
};

/* Exits after --help or bad usage. */
void parse_options(int argc, char **argv, struct options *options);

#endif
