// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cmd/load.h"
#include "cli/event/keys.h"
#include "cli/live/join.h"
#include "cli/recording/reader.h"
#include "cli/util/duration.h"
#include "cli/util/text.h"
#include "cli/view/verdict.h"

/* A recorder writes a window's frame within a few seconds of its commit's line. */
#define FLIPS_KEPT_NS (20 * NS_PER_S)

struct loader {
	struct analysis *analysis;
	struct flips flips;
};

/* A kept recording has the scheduler's times only in the display's own lines, as 0.1.0 did. */
static const char *take_event(void *data, const struct event *event)
{
	struct loader *loader = data;
	struct analysis *analysis = loader->analysis;
	const char *refusal;
	struct event joined;

	if (event->kind == EVENT_WINDOW_FRAME && event->present.route.exact > 0 &&
	    !is_known(event->present.programmed_ns) && loader->flips.count) {
		event = memcpy(&joined, event, event_types[event->kind].size);
		join_again(&loader->flips, &joined.present);
	}
	refusal = analysis_add(analysis, event);
	if (!refusal && event->kind == EVENT_PRESENT &&
	    (analysis->windows || analysis->timeline.header.command[0])) {
		flips_add(&loader->flips, event);
		if (!(event->present.id % 256))
			flips_forget(&loader->flips, event->present.display_ns - FLIPS_KEPT_NS);
	}
	return refusal;
}

void offer(const struct subject *subject)
{
	if (subject_is_window(subject))
		remedy("--window %" PRId64 " is %s", subject->id.number,
		       subject_title(subject).text);
	else
		remedy("--card %" PRId64 " --crtc %" PRId64 " is %s", subject->id.card,
		       subject->id.number, subject_title(subject).text);
}

bool load(struct analysis *analysis, const char *path, const struct scope *scope,
	  const struct listener *listener)
{
	struct loader loader = { .analysis = analysis };
	bool was_read;

	analysis_init(analysis, scope, listener);
	analysis->name = path;
	was_read = recording_read(path, take_event, &loader);
	flips_free(&loader.flips);
	if (!was_read)
		return false;
	analysis_finish(analysis);
	if (!analysis->count && (selection_names_displays(&scope->selection) ||
				 selection_names_windows(&scope->selection))) {
		message("%s has no such %s", path,
			selection_names_windows(&scope->selection) ? "window" : "CRTC");
		for (size_t i = 0; i < analysis->total; i++)
			offer(analysis->subjects[i]);
		return false;
	}
	if (scope->from_ns && is_known(analysis->timeline.origin_ns) &&
	    analysis->timeline.from_ns >= analysis->end_ns) {
		message("%s ends after %s, which is before --from", path,
			duration_format(analysis->end_ns - analysis->timeline.origin_ns).text);
		return false;
	}
	return true;
}

/* Whoever feeds us a recording, and forgets the -, must not take another's report for its own. */
static void mention_standard_input(void)
{
	struct stat status;

	if (!fstat(STDIN_FILENO, &status) && (S_ISFIFO(status.st_mode) || S_ISREG(status.st_mode)))
		remedy("Standard input was not read; for that, give - as the file.");
}

bool find_last_run(struct last_run *last)
{
	if (runs_find_last(last))
		return true;
	remedy("Name a recording, or make one with 'presentstat run -- COMMAND'.");
	mention_standard_input();
	return false;
}

void introduce_last_run(const struct last_run *last, const struct analysis *analysis)
{
	int64_t unix_ns = analysis->timeline.header.start_unix_ns;
	char name[3 * NAME_SIZE], started[64] = "";

	if (is_known(unix_ns))
		snprintf(started, sizeof(started), ", started %s", date_format(unix_ns).text);
	text_printable(name, sizeof(name), analysis_program(analysis));
	message("this is the last run, of %s%s%s: %s", name[0] ? name : "a program", started,
		last->goes_on ? " and still running" : "", last->file.path);
	if (last->file.kind == RUN_WITHOUT_FRAMES && last->with_frames.path[0])
		remedy("It has no frame of the program. The last run that has is %s",
		       last->with_frames.path);
	mention_standard_input();
}
