/* SPDX-License-Identifier: MIT */
#ifndef SENDER_OPTIONS_H
#define SENDER_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/un.h>

#include "edid.h"

struct options {
	struct sockaddr_un receiver;
	uint32_t card;
	uint32_t crtc_id; /* 0 for the card's first */
	bool evdi;
	uint8_t edid[EDID_SIZE];
	uint32_t slices;
	uint32_t still_ms;
	uint32_t frames;
	uint32_t encode_delay_us;
	uint32_t stall_ms;
	uint32_t stall_every;
};

/* Exits on --help and on bad usage. */
void parse_options(int argc, char **argv, struct options *options);

#endif
