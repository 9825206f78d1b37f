// SPDX-License-Identifier: MIT
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <presentstat.h>

#include "../common/program.h"
#include "options.h"
#include "wire.h"

static const char usage[] =
	"usage: presentstat-sender [OPTION...] SOCKET\n"
	"Sends a display to the presentstat-receiver at SOCKET, and reports each frame.\n"
	"\n"
	"  --card N             grab /dev/dri/cardN (0)\n"
	"  --crtc ID            grab this CRTC (the card's first)\n"
	"  --evdi WxH[@HZ]      be an evdi card's monitor, with this mode (60 Hz)\n"
	"  --slices N           slices a frame, 1 to 256 (4)\n"
	"  --still-ms N         resend in full colour once still so long; 0 never (100)\n"
	"  --frames N           end after sending so many; 0 never (0)\n"
	"  --encode-delay-us N  make each frame's encoding take so much longer (0)\n"
	"  --stall-ms N         stall so long before acquiring a frame (0)\n"
	"  --stall-every N      but only before every Nth (1)\n"
	"  --help               print this\n";

static const struct option known[] = {
	{ "card", required_argument, NULL, 'c' },
	{ "crtc", required_argument, NULL, 'r' },
	{ "evdi", required_argument, NULL, 'e' },
	{ "slices", required_argument, NULL, 's' },
	{ "still-ms", required_argument, NULL, 'i' },
	{ "frames", required_argument, NULL, 'f' },
	{ "encode-delay-us", required_argument, NULL, 'd' },
	{ "stall-ms", required_argument, NULL, 't' },
	{ "stall-every", required_argument, NULL, 'v' },
	{ "help", no_argument, NULL, 'h' },
	{ NULL, 0, NULL, 0 },
};

static void parse_monitor(const char *text, uint8_t *edid)
{
	unsigned long width, height = 0;
	double hz = 60;
	char *end;

	width = strtoul(text, &end, 10);
	if (*end == 'x')
		height = strtoul(end + 1, &end, 10);
	if (*end == '@')
		hz = strtod(end + 1, &end);
	if (*end || !edid_build(edid, width, height, hz))
		errx(EXIT_USAGE, "--evdi takes WxH or WxH@HZ, with %s, not '%s'", EDID_LIMITS,
		     text);
}

static void take_option(struct options *options, int letter, const char *name)
{
	switch (letter) {
	case 'c':
		options->card = parse_number(name, optarg, 0, INT32_MAX);
		break;
	case 'r':
		options->crtc_id = parse_number(name, optarg, 1, UINT32_MAX);
		break;
	case 'e':
		parse_monitor(optarg, options->edid);
		options->evdi = true;
		break;
	case 's':
		options->slices = parse_number(name, optarg, 1, PRESENTSTAT_MAX_SLICES);
		break;
	case 'i':
		options->still_ms = parse_number(name, optarg, 0, UINT32_MAX);
		break;
	case 'f':
		options->frames = parse_number(name, optarg, 0, UINT32_MAX);
		break;
	case 'd':
		options->encode_delay_us = parse_number(name, optarg, 0, 1000000);
		break;
	case 't':
		/* DRM gives up on a flip after ten seconds. */
		options->stall_ms = parse_number(name, optarg, 0, 5000);
		break;
	case 'v':
		options->stall_every = parse_number(name, optarg, 1, UINT32_MAX);
		break;
	case 'h':
		fputs(usage, stdout);
		exit(EXIT_SUCCESS);
	default:
		errx(EXIT_USAGE, "see --help");
	}
}

void parse_options(int argc, char **argv, struct options *options)
{
	int letter, index = 0;

	memset(options, 0, sizeof(*options));
	options->slices = 4;
	options->still_ms = 100;
	options->stall_every = 1;
	while ((letter = getopt_long(argc, argv, "", known, &index)) != -1)
		take_option(options, letter, known[index].name);
	if (optind != argc - 1)
		errx(EXIT_USAGE, "give the path of one socket; see --help");
	options->receiver = wire_address(argv[optind]);
}
