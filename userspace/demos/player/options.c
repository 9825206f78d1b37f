// SPDX-License-Identifier: MIT
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/program.h"
#include "options.h"

static const char usage[] =
	"usage: presentstat-player [OPTION...]\n"
	"Plays a moving picture, detects repeated and dropped frames, and catches up.\n"
	"\n"
	"  --card N           drive /dev/dri/cardN (0)\n"
	"  --mode WxH[@HZ]    one of the display's modes (the current or preferred one)\n"
	"  --frames N         the clip's length; 0 plays until interrupted (600)\n"
	"  --sync-interval N  refreshes a frame, 1 to 4 (1)\n"
	"  --queue N          frames that may wait for the screen, 1 to 16 (5)\n"
	"  --glitch-at N      stall the decoder before frame N (never)\n"
	"  --glitch-ms N      for so long; the queue hides a short stall (125)\n"
	"  --recover HOW      immediate, skip or none (immediate)\n"
	"  --help             print this\n";

static const struct option known[] = {
	{ "card", required_argument, NULL, 'c' },
	{ "mode", required_argument, NULL, 'm' },
	{ "frames", required_argument, NULL, 'f' },
	{ "sync-interval", required_argument, NULL, 's' },
	{ "queue", required_argument, NULL, 'q' },
	{ "glitch-at", required_argument, NULL, 'g' },
	{ "glitch-ms", required_argument, NULL, 'd' },
	{ "recover", required_argument, NULL, 'r' },
	{ "help", no_argument, NULL, 'h' },
	{ NULL, 0, NULL, 0 },
};

static enum remedy parse_remedy(const char *text)
{
	if (!strcmp(text, "immediate"))
		return REMEDY_IMMEDIATE;
	if (!strcmp(text, "skip"))
		return REMEDY_SKIP;
	if (!strcmp(text, "none"))
		return REMEDY_NONE;
	errx(EXIT_USAGE, "--recover takes immediate, skip or none, not '%s'", text);
}

static void take_option(struct options *options, int letter, const char *name)
{
	switch (letter) {
	case 'c':
		options->screen.card = parse_number(name, optarg, 0, UINT32_MAX);
		break;
	case 'm':
		options->screen.mode = parse_mode(optarg);
		break;
	case 'f':
		options->frames = parse_number(name, optarg, 0, UINT32_MAX);
		break;
	case 's':
		options->sync_interval =
			parse_number(name, optarg, 1, PRESENTSTAT_MAX_SYNC_INTERVAL);
		break;
	case 'q':
		options->screen.queue_length =
			parse_number(name, optarg, 1, PRESENTSTAT_QUEUE_MAX_LENGTH);
		break;
	case 'g':
		options->glitch_at = parse_number(name, optarg, 1, UINT32_MAX);
		break;
	case 'd':
		options->glitch_ms = parse_number(name, optarg, 0, UINT32_MAX);
		break;
	case 'r':
		options->remedy = parse_remedy(optarg);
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
	options->screen.queue_length = 5;
	/* Queued frames go on to the screen while the decoder stalls. */
	options->screen.queue_flags = PRESENTSTAT_QUEUE_THREAD;
	options->frames = 600;
	options->sync_interval = 1;
	options->glitch_ms = 125;
	options->remedy = REMEDY_IMMEDIATE;
	while ((letter = getopt_long(argc, argv, "", known, &index)) != -1)
		take_option(options, letter, known[index].name);
	if (optind < argc)
		errx(EXIT_USAGE, "unexpected argument '%s'; see --help", argv[optind]);
}
