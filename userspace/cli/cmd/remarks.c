// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "cli/cmd/remarks.h"
#include "cli/event/display.h"
#include "cli/live/activity.h"
#include "cli/util/buffer.h"
#include "cli/util/duration.h"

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
	if (ending->kind == EVENT_END)
		free(remarks->displays);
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

void remarks_add(struct remarks *remarks, const struct event *event)
{
	if (event->subject.kind == SUBJECT_DISPLAY) {
		add_to_display(remarks, event);
	} else if (event->subject.kind == SUBJECT_WINDOW) {
		remarks->frames += event->kind == EVENT_WINDOW_FRAME;
		remarks->overrun += event->kind == EVENT_WINDOW_LOST ? event->lost.count : 0;
	} else if (event->kind == EVENT_HEADER) {
		remarks->start_ns = event->header.start_ns;
		remarks->from_ns = MAX(remarks->start_ns - MAX(event->header.since_ns, 0), 0);
	} else if (event->kind != EVENT_CARD) {
		end_displays(remarks, event);
	} else if (!event->card.supported) {
		message("card %" PRId64 ": the module cannot observe the commits of %s",
			event->subject.card, event->card.driver);
	}
}
