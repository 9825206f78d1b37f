/* SPDX-License-Identifier: MIT */
/* Options that several commands share. Bad usage exits. */
#ifndef CLI_UTIL_OPTIONS_H
#define CLI_UTIL_OPTIONS_H

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

/* The CRTCs and windows that a command is about. Zeroed, it selects all. */
struct selection {
	bool one_card;
	unsigned int card;
	/* At most one of these is given. */
	uint32_t crtc_id;
	const char *connector;
	/* A pid or a name. */
	const char *process;
	uint32_t window;
};

/* What to judge, and by what. Zeroed, it is everything, with no target. */
struct scope {
	struct selection selection;
	double target_fps;
	/* From the start of the recording. */
	int64_t from_ns, to_ns;
};

enum {
	OPTION_CARD = 0x100,
	OPTION_CRTC,
	OPTION_PROCESS,
	OPTION_WINDOW,
	OPTION_FPS,
	OPTION_FROM,
	OPTION_TO,
	/* A command numbers its own long options from here. */
	OPTION_OWN
};

/* clang-format off */
#define SELECTION_OPTIONS \
	{ "card", required_argument, NULL, OPTION_CARD }, \
	{ "crtc", required_argument, NULL, OPTION_CRTC }
#define PROCESS_OPTION { "process", required_argument, NULL, OPTION_PROCESS }
#define SCOPE_OPTIONS SELECTION_OPTIONS, PROCESS_OPTION, \
	{ "window", required_argument, NULL, OPTION_WINDOW }, \
	{ "fps", required_argument, NULL, OPTION_FPS }, \
	{ "from", required_argument, NULL, OPTION_FROM }, \
	{ "to", required_argument, NULL, OPTION_TO }
/* clang-format on */

#define SELECTION_HELP                                                    \
	"  --card N           only /dev/dri/cardN (default: all cards)\n" \
	"  --crtc ID          only this CRTC, or the one that drives a connector: DP-1\n"
#define PROCESS_HELP "  --process NAME     only the windows of the process with that name or pid\n"
#define FPS_HELP "  --fps RATE         the picture should move at this rate all the time\n"
#define SCOPE_HELP                                                                               \
	SELECTION_HELP PROCESS_HELP                                                              \
		"  --window N         only the window with that number in the report\n" FPS_HELP \
		"  --from T           leave out the recording's first T, such as 10s or 1m30s\n" \
		"  --to T             leave out what comes after its first T\n"
#define HELP_HELP "  -h, --help         show this help\n"

/* getopt_long() with our messages. @letters must start with ":" or "+:". */
int option_next(int argc, char **argv, const char *letters, const struct option *options);

/* These take the value of the option that option_next() just returned. */
void option_select(const char *command, int option, struct selection *selection);
void option_scope(const char *command, int option, struct scope *scope);
int64_t option_duration(const char *command, const char *name);

bool selection_names_displays(const struct selection *selection);
bool selection_names_windows(const struct selection *selection);
/* Naming only displays leaves out the windows, and the other way round. */
bool selection_takes_displays(const struct selection *selection);
bool selection_takes_windows(const struct selection *selection);
bool selection_has_window(const struct selection *selection, int64_t number, int64_t pid,
			  const char *comm);
/* @connector is empty if the CRTC drives none. */
bool selection_has(const struct selection *selection, unsigned int card, uint32_t crtc_id,
		   const char *connector);

#endif
