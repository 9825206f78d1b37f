// SPDX-License-Identifier: MIT
/* presentstat record */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/cmd/commands.h"
#include "cli/cmd/recorder.h"
#include "cli/event/display.h"
#include "cli/live/activity.h"
#include "cli/util/duration.h"
#include "cli/util/text.h"
#include "cli/view/lack.h"

#define REMARK(id, format, ...)                                                          \
	message("card %" PRId64 ", CRTC %" PRId64 ": " format, (id)->card, (id)->number, \
		__VA_ARGS__)

struct remarked_display {
	struct subject_id id;
	bool was_active, had_records, is_supported;
	int64_t period_ns;
	/* The age of the oldest open commit in the latest counters. */
	int64_t waited_ns;
	/* Of presents, and then of frame reports. */
	int64_t withheld[2], overrun[2];
};

/* What the user is told that a recording lacks, as its events go by. */
struct remarks {
	/* Of the whole recording so far. */
	int64_t frames, overrun, overrun_of_windows;
	struct lacks lacks;
	int64_t from_ns, start_ns;
	struct remarked_display *displays;
	size_t count, capacity;
};

struct record {
	struct selection selection;
	struct recorder recorder;
	struct remarks remarks;
};

enum {
	OPTION_DURATION = OPTION_OWN,
	OPTION_SINCE
};

static const struct option options[] = {
	SELECTION_OPTIONS,
	PROCESS_OPTION,
	{ "output", required_argument, NULL, 'o' },
	{ "force", no_argument, NULL, 'f' },
	{ "duration", required_argument, NULL, OPTION_DURATION },
	{ "since", required_argument, NULL, OPTION_SINCE },
	{ "help", no_argument, NULL, 'h' },
	{},
};

static const char help[] =
	"Usage: presentstat record -o FILE [OPTIONS] [-- COMMAND...]\n"
	"Record displays and windows, until Ctrl-C, the duration or the command's exit.\n\n"
	"  -o, --output FILE  write JSON Lines to FILE; - is standard output. A name\n"
	"                     that ends in .gz, .zst or .xz is compressed\n"
	"  -f, --force        overwrite FILE if it exists\n" SELECTION_HELP PROCESS_HELP
	"  --duration T       stop after T, and stop the command too\n"
	"  --since T          begin T ago, from the history that is kept; without\n"
	"                     --duration or a command, save that and exit\n" HELP_HELP "\n"
	"T is a time such as 500ms, 30s, 1m30s or 1h; a bare number is seconds.\n";

static void parse(int argc, char **argv, struct recorder *recorder, struct selection *selection)
{
	bool separated;
	int option;

	while ((option = option_next(argc, argv, "+:o:fh", options)) != -1) {
		if (option == 'o') {
			recorder->path = optarg;
		} else if (option == 'f') {
			recorder->force = true;
		} else if (option == OPTION_DURATION) {
			recorder->duration_ns = option_duration(argv[0], "--duration");
		} else if (option == OPTION_SINCE) {
			recorder->since_ns = option_duration(argv[0], "--since");
		} else if (option == 'h') {
			fputs(help, stdout);
			exit(EXIT_SUCCESS);
		} else {
			option_select(argv[0], option, selection);
		}
	}
	/* Without the separator, a stray word such as a file's name would be run. */
	separated = !strcmp(argv[optind - 1], "--");
	if (optind < argc && !separated)
		exit_usage(argv[0], "unexpected argument '%s'; a command goes after --",
			   argv[optind]);
	if (optind == argc && separated)
		exit_usage(argv[0], "no command after --");
	if (!recorder->path || !recorder->path[0])
		exit_usage(argv[0], "record needs a file to write: -o FILE");
	if (separated)
		recorder->command = argv + optind;
}

static struct remarked_display *find(struct remarks *remarks, const struct subject_id *id)
{
	for (size_t i = 0; i < remarks->count; i++) {
		if (same_subject(&remarks->displays[i].id, id))
			return &remarks->displays[i];
	}
	remarks->displays = array_grow(remarks->displays, remarks->count, &remarks->capacity,
				       sizeof(*remarks->displays));
	remarks->displays[remarks->count] = (struct remarked_display){ .id = *id };
	return &remarks->displays[remarks->count++];
}

static void remark_on_history(const struct remarks *remarks, const struct event *event)
{
	const struct history_reach *reach = &event->history;

	if (reach->reports_from_ns > reach->from_ns && reach->reports_from_ns < remarks->start_ns)
		REMARK(&event->subject, "frame reports reach back only %s",
		       duration_format(remarks->start_ns - reach->reports_from_ns).text);
	if (reach->from_ns > remarks->from_ns && reach->from_ns < remarks->start_ns)
		REMARK(&event->subject, "history reaches back only %s, to %s",
		       duration_format(remarks->start_ns - reach->from_ns).text,
		       reach->overwritten ? "the oldest record that the module keeps" :
					    "when the module met the card");
}

static void sum_up(const struct remarked_display *display, bool still_there)
{
	for (int reports = 0; reports < 2; reports++) {
		const char *what = reports ? "frame reports" : "records";

		if (display->withheld[reports]) {
			REMARK(&display->id,
			       "%" PRId64 " %s of another user's history were withheld",
			       display->withheld[reports], what);
			remedy("Run this with sudo to get them.");
		}
		if (display->overrun[reports])
			REMARK(&display->id, "%" PRId64 " %s were lost: the recorder fell behind",
			       display->overrun[reports], what);
	}
	if (still_there && activity_is_stall(display->waited_ns, display->period_ns))
		REMARK(&display->id, "stalled: a commit has been waiting for %s",
		       duration_format(display->waited_ns).text);
	else if (display->is_supported && display->was_active && !display->had_records)
		REMARK(&display->id, "no commits seen: %s", NO_COMMITS_REASONS);
}

/* @ending is of a card, or of everything. */
static void end_displays(struct remarks *remarks, const struct event *ending)
{
	size_t kept = 0;

	for (size_t i = 0; i < remarks->count; i++) {
		if (ending->kind == EVENT_END ||
		    remarks->displays[i].id.card == ending->subject.card)
			sum_up(&remarks->displays[i], ending->kind == EVENT_END);
		else
			remarks->displays[kept++] = remarks->displays[i];
	}
	remarks->count = kept;
}

static void add_loss(struct remarks *remarks, struct remarked_display *display,
		     const struct loss *loss)
{
	bool reports = lost_only_reports(loss->types);
	bool withheld = loss->reason == PRESENTSTAT_LOST_WITHHELD;

	(withheld ? display->withheld : display->overrun)[reports] += loss->count;
	display->had_records |= !reports;
	if (!reports && !withheld)
		remarks->overrun += loss->count;
}

static void add_to_display(struct remarks *remarks, const struct event *event)
{
	struct remarked_display *display = find(remarks, &event->subject);

	if (event->kind == EVENT_PRESENT) {
		display->had_records = true;
		remarks->frames += present_is_frame(&event->present);
	} else if (event->kind == EVENT_EPOCH) {
		display->was_active |= event->epoch.display.active > 0;
		display->period_ns = event->epoch.display.period_ns;
	} else if (event->kind == EVENT_COUNTERS) {
		/* Only a card that can be observed has counters. */
		display->is_supported = true;
		display->waited_ns = is_known(event->counters.oldest_open_ns) ?
					     event->time_ns - event->counters.oldest_open_ns :
					     0;
	} else if (event->kind == EVENT_LOST) {
		add_loss(remarks, display, &event->lost);
	} else if (event->kind == EVENT_HISTORY) {
		remark_on_history(remarks, event);
	}
}

static void sum_up_windows(const struct remarks *remarks)
{
	if (remarks->overrun_of_windows)
		message("%" PRId64
			" frames of recorded windows were lost: the recorder fell behind",
			remarks->overrun_of_windows);
	for (int reason = 0; reason < UNMEASURED_REASON_COUNT; reason++) {
		if (remarks->lacks.of[reason].any)
			message("%s", about_lack(&remarks->lacks, reason, remarks->from_ns).text);
	}
}

static void take_event(void *data, const struct event *event)
{
	struct remarks *remarks = &((struct record *)data)->remarks;

	if (event->subject.kind == SUBJECT_DISPLAY) {
		add_to_display(remarks, event);
	} else if (event->subject.kind == SUBJECT_WINDOW) {
		remarks->frames += event->kind == EVENT_WINDOW_FRAME;
		remarks->overrun_of_windows +=
			event->kind == EVENT_WINDOW_LOST ? event->lost.count : 0;
	} else if (event->kind == EVENT_UNMEASURED) {
		lacks_add(&remarks->lacks, &event->unmeasured, event->time_ns);
	} else if (event->kind == EVENT_HEADER) {
		remarks->start_ns = event->header.start_ns;
		remarks->from_ns = MAX(remarks->start_ns - MAX(event->header.since_ns, 0), 0);
	} else if (event->kind == EVENT_CARD_REMOVED || event->kind == EVENT_END) {
		end_displays(remarks, event);
	} else if (event->kind == EVENT_CARD && !event->card.supported) {
		message("card %" PRId64 ": the module cannot observe the commits of %s",
			event->subject.card, event->card.driver);
	}
}

static void show_progress(void *data, int64_t elapsed_ns)
{
	const struct record *record = data;
	int64_t lost = record->remarks.overrun + record->remarks.overrun_of_windows;

	for (int reason = 0; reason < UNMEASURED_REASON_COUNT; reason++)
		lost = MIN(lost + record->remarks.lacks.of[reason].frames, EVENT_MAX_VALUE);
	if (!isatty(record->recorder.output.fd))
		progress("recording: %" PRId64 " s, %" PRId64 " frames, %" PRId64
			 " lost (Ctrl-C to stop)",
			 elapsed_ns / NS_PER_S, record->remarks.frames, lost);
}

static void say_what_was_written(const struct recorder *recorder, int64_t frames)
{
	const char *name = recorder->output.name;

	if (recorder->since_ns)
		message("wrote %" PRId64 " frame%s to %s", frames, plural(frames), name);
	else
		message("wrote %" PRId64 " frame%s in %s to %s", frames, plural(frames),
			duration_format(recorder->feed.end_ns - recorder->start_ns).text, name);
}

static int finish(struct record *record, enum end_reason reason)
{
	struct recorder *recorder = &record->recorder;
	struct child *child = &recorder->child;
	int command_status = child->stop_signal ? -1 : child->status;
	bool written, denied;

	recorder_drain(recorder);
	denied = watch_lost_access(recorder->watch);
	written = recorder_close(recorder,
				 (struct ending){ .reason = reason, .status = command_status });
	sum_up_windows(&record->remarks);
	if (written)
		say_what_was_written(recorder, record->remarks.frames);
	/* Our failure is none of the command's, which ends when it would have ended anyway. */
	if (reason == END_ERROR && child->pid) {
		message("the recording has ended, but the command (pid %d) goes on", child->pid);
		child_wait(child, recorder->deadline_ns);
	}
	child_stop(child);
	if (!written || denied || recorder->feed.failed)
		return EXIT_FAILURE;
	return command_status >= 0 ? command_status : EXIT_SUCCESS;
}

static int run_record(int argc, char **argv)
{
	struct record record = {
		.recorder = { .take = take_event, .tick = show_progress, .data = &record }
	};
	struct recorder *recorder = &record.recorder;
	int status;

	parse(argc, argv, recorder, &record.selection);
	if (!recorder_watch(recorder, &record.selection, &(struct window_wish){}) ||
	    !recorder_open(recorder))
		return EXIT_FAILURE;
	status = recorder_start(recorder);
	if (!status)
		status = finish(&record, recorder_follow(recorder));
	free(record.remarks.displays);
	return status;
}

const struct command record_command = { "record", "record displays and windows to a file",
					run_record };
