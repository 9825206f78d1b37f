// SPDX-License-Identifier: MIT
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/program.h"
#include "options.h"

static const char usage[] =
	"usage: presentstat-pace [OPTION...]\n"
	"Paces a moving picture, and prints its input-to-display latency and misses.\n"
	"\n"
	"  --window         in a Wayland window, and not on a display of its own\n"
	"  --card N         drive /dev/dri/cardN (0)\n"
	"  --mode WxH[@HZ]  one of the display's modes (the current or preferred one)\n"
	"  --length-us N    the frame interval (one refresh)\n"
	"  --period N       intervals from a frame's origin to its deadline, 1 to 4 (1)\n"
	"  --offset-us N    how far into its interval a frame begins (0)\n"
	"  --auto           let the pacer choose the offset, and the period up to --period (4)\n"
	"  --60fps-plus     the length is a ceiling, and frames may come faster\n"
	"  --render-us N    how long a frame takes to render (3000)\n"
	"  --frames N       how many frames; 0 runs until interrupted (600)\n"
	"  --thread         commit from the library's thread\n"
	"  --help           print this\n";

static const struct option known[] = {
	{ "window", no_argument, NULL, 'w' },
	{ "60fps-plus", no_argument, NULL, '+' },
	{ "card", required_argument, NULL, 'c' },
	{ "mode", required_argument, NULL, 'm' },
	{ "length-us", required_argument, NULL, 'l' },
	{ "period", required_argument, NULL, 'p' },
	{ "offset-us", required_argument, NULL, 'o' },
	{ "auto", no_argument, NULL, 'a' },
	{ "render-us", required_argument, NULL, 'r' },
	{ "frames", required_argument, NULL, 'f' },
	{ "thread", no_argument, NULL, 't' },
	{ "help", no_argument, NULL, 'h' },
	{ NULL, 0, NULL, 0 },
};

static void take_option(struct options *options, int letter, const char *name)
{
	switch (letter) {
	case 'w':
		options->in_window = true;
		break;
	case '+':
		options->flags = PRESENTSTAT_INTERVAL_60FPS_PLUS;
		break;
	case 'c':
		options->screen.card = parse_number(name, optarg, 0, UINT32_MAX);
		break;
	case 'm':
		options->screen.mode = parse_mode(optarg);
		break;
	case 'l':
		options->length_us = parse_number(name, optarg, 1, PRESENTSTAT_MAX_LENGTH_US);
		break;
	case 'p':
		options->period = parse_number(name, optarg, 1, PRESENTSTAT_MAX_PERIOD);
		break;
	case 'o':
		options->offset_us = parse_number(name, optarg, 0, PRESENTSTAT_MAX_LENGTH_US - 1);
		break;
	case 'a':
		options->automatic = true;
		break;
	case 'r':
		options->render_us = parse_number(name, optarg, 0, UINT32_MAX);
		break;
	case 'f':
		options->frames = parse_number(name, optarg, 0, UINT32_MAX);
		break;
	case 't':
		options->screen.queue_flags = PRESENTSTAT_QUEUE_THREAD;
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
	const char *of_display = NULL;
	int letter, index = 0;

	memset(options, 0, sizeof(*options));
	options->render_us = 3000;
	options->frames = 600;
	while ((letter = getopt_long(argc, argv, "", known, &index)) != -1) {
		take_option(options, letter, known[index].name);
		of_display = strchr("cmt", letter) ? known[index].name : of_display;
	}
	if (options->in_window && of_display)
		errx(EXIT_USAGE, "the compositor drives a window's display; leave out --%s",
		     of_display);
	if (optind < argc)
		errx(EXIT_USAGE, "unexpected argument '%s'; see --help", argv[optind]);
	if (options->automatic && options->offset_us)
		errx(EXIT_USAGE, "--auto chooses the offset; leave out --offset-us");

	if (!options->period)
		options->period = options->automatic ? PRESENTSTAT_MAX_PERIOD : 1;
	options->screen.queue_length = options->period;
}
