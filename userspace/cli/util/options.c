// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/util/duration.h"
#include "cli/util/message.h"
#include "cli/util/options.h"

#define MOST_FPS 10000
/* The kernel keeps no more of a process's name. */
#define COMM_LENGTH 15

int option_next(int argc, char **argv, const char *letters, const struct option *options)
{
	int before = optind;
	int option = getopt_long(argc, argv, letters, options, NULL);

	if (option == ':')
		exit_usage(argv[0], "option '%s' needs a value", argv[optind - 1]);
	if (option != '?')
		return option;
	/* Inside a group of short options, optind has not moved on. */
	if (optind == before || strncmp(argv[optind - 1], "--", 2) != 0)
		exit_usage(argv[0], "unknown option '-%c'", optopt);
	if (optopt)
		exit_usage(argv[0], "option '%s' takes no value", argv[optind - 1]);
	exit_usage(argv[0], "unknown or ambiguous option '%s'", argv[optind - 1]);
}

static const char *skip_prefix(const char *text, const char *prefix)
{
	return strncasecmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix);
}

/* Gives -1 unless @text is digits up to @stop. */
static int64_t parse_id(const char *text, char stop)
{
	char *end;
	unsigned long long value = strtoull(text, &end, 10);

	return isdigit((unsigned char)*text) && *end == stop && value <= INT32_MAX ?
		       (int64_t)value :
		       -1;
}

static void select_card(const char *command, int64_t card, struct selection *selection)
{
	if (card < 0)
		exit_usage(command, "--card takes a number that 'presentstat list' shows, not '%s'",
			   optarg);
	if (selection->one_card && selection->card != card)
		exit_usage(command, "--card can be given only once");
	selection->one_card = true;
	selection->card = card;
}

static void select_crtc(const char *command, struct selection *selection)
{
	const char *after_card = skip_prefix(optarg, "card");

	if (selection->crtc_id || selection->connector)
		exit_usage(command, "--crtc can be given only once");
	/* As sysfs names a connector: card0-DP-1. */
	if (after_card != optarg && parse_id(after_card, '-') >= 0) {
		select_card(command, parse_id(after_card, '-'), selection);
		selection->connector = strchr(optarg, '-') + 1;
	} else if (isalpha((unsigned char)*optarg)) {
		selection->connector = optarg;
	} else if (parse_id(optarg, '\0') > 0) {
		selection->crtc_id = parse_id(optarg, '\0');
	} else {
		exit_usage(
			command,
			"--crtc takes a CRTC or connector that 'presentstat list' shows, not '%s'",
			optarg);
	}
}

static void select_window(const char *command, int option, struct selection *selection)
{
	if (selection_names_windows(selection))
		exit_usage(command, "give only one --process or --window");
	if (option == OPTION_PROCESS && !optarg[0])
		exit_usage(command, "--process takes a name or a pid");
	if (option == OPTION_PROCESS)
		selection->process = optarg;
	else if (parse_id(optarg, '\0') > 0)
		selection->window = parse_id(optarg, '\0');
	else
		exit_usage(command, "--window takes a number that the report shows, not '%s'",
			   optarg);
}

void option_select(const char *command, int option, struct selection *selection)
{
	const char *number = skip_prefix(skip_prefix(optarg, "/dev/dri/"), "card");

	if (option == OPTION_PROCESS || option == OPTION_WINDOW)
		select_window(command, option, selection);
	/* A connector's name is unmistakable, whichever option brings it. */
	else if (option == OPTION_CRTC || (isalpha((unsigned char)*optarg) && strchr(optarg, '-')))
		select_crtc(command, selection);
	else
		select_card(command, parse_id(number, '\0'), selection);
}

static int64_t option_time(const char *command, const char *name, int64_t least_ns)
{
	int64_t ns;

	if (!duration_parse(optarg, &ns) || ns < least_ns)
		exit_usage(command, "%s takes a time%s, like 500ms, 1.5s, 1m30s or 1h, not '%s'",
			   name, least_ns ? " above zero" : "", optarg);
	return ns;
}

int64_t option_duration(const char *command, const char *name)
{
	return option_time(command, name, 1);
}

static double option_fps(const char *command)
{
	const char *text = optarg;
	double fps = number_parse(&text, MOST_FPS);

	if (*text == '/') {
		text++;
		fps /= number_parse(&text, MOST_FPS);
	}
	if ((*skip_prefix(text, "fps") && *skip_prefix(text, "hz")) ||
	    !(fps >= 1 && fps <= MOST_FPS))
		exit_usage(
			command,
			"--fps takes a rate from 1 to %d, like 60, 59.94 or 24000/1001, not '%s'",
			MOST_FPS, optarg);
	return fps;
}

void option_scope(const char *command, int option, struct scope *scope)
{
	if (option == OPTION_FPS)
		scope->target_fps = option_fps(command);
	else if (option == OPTION_FROM)
		scope->from_ns = option_time(command, "--from", 0);
	else if (option == OPTION_TO)
		scope->to_ns = option_duration(command, "--to");
	else
		option_select(command, option, &scope->selection);
	if (scope->to_ns && scope->to_ns <= scope->from_ns)
		exit_usage(command, "--to must be later than --from");
}

bool selection_names_displays(const struct selection *selection)
{
	return selection->one_card || selection->crtc_id || selection->connector;
}

bool selection_names_windows(const struct selection *selection)
{
	return selection->process || selection->window;
}

bool selection_takes_displays(const struct selection *selection)
{
	return selection_names_displays(selection) || !selection_names_windows(selection);
}

bool selection_takes_windows(const struct selection *selection)
{
	return selection_names_windows(selection) || !selection_names_displays(selection);
}

bool selection_has_window(const struct selection *selection, int64_t number, int64_t pid,
			  const char *comm)
{
	const char *process = selection->process;

	if (!process)
		return selection_takes_windows(selection) &&
		       (!selection->window || selection->window == number);
	return (pid && parse_id(process, '\0') == pid) ||
	       (comm[0] && !strncasecmp(basename(process), comm, COMM_LENGTH)) ||
	       !strcasecmp(process, comm);
}

bool selection_has(const struct selection *selection, unsigned int card, uint32_t crtc_id,
		   const char *connector)
{
	return (!selection->one_card || selection->card == card) &&
	       (!selection->crtc_id || selection->crtc_id == crtc_id) &&
	       (!selection->connector || !strcasecmp(selection->connector, connector));
}
