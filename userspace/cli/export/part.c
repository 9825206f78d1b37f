// SPDX-License-Identifier: MIT
/* A recording of a part of another, as if only that had been recorded. It has no titles. */
#include <string.h>

#include "cli/event/keys.h"
#include "cli/export/export.h"
#include "cli/recording/write.h"

/* What has to be stated before a subject's first frame, in this order. */
enum fact {
	FACT_ITSELF,
	FACT_HISTORY,
	FACT_HIDDEN,
	FACT_COUNT
};

/* Subjects' lines are not in order among each other, so each is cut by itself. */
struct part {
	enum {
		PART_AHEAD,
		PART_UNDER_WAY,
		PART_PAST
	} phase;
	unsigned int held;
	struct event facts[FACT_COUNT];
};

static void put(struct export_job *job, struct event *event)
{
	int64_t from_ns = job->analyses->timeline.from_ns;

	if (event->kind == EVENT_WINDOW) {
		event->window.title[0] = '\0';
		event->window.from_ns = MAX(event->window.from_ns, from_ns);
	} else if (event->kind == EVENT_HISTORY) {
		event->history.from_ns = MAX(event->history.from_ns, from_ns);
		if (is_known(event->history.reports_from_ns))
			event->history.reports_from_ns =
				MAX(event->history.reports_from_ns, from_ns);
	} else if (event->kind == EVENT_COUNTERS &&
		   (is_known(from_ns) || job->analyses->timeline.scope.to_ns)) {
		event->counters.cursor_moves = UNKNOWN;
	}
	write_line(job->out, event);
	export_count_entry(job);
}

static void begin_part(struct export_job *job, struct part *part)
{
	for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
		if (part->held & 1 << fact)
			put(job, &part->facts[fact]);
	}
	part->phase = PART_UNDER_WAY;
}

static void hold(struct part *part, const struct event *event)
{
	bool is_state = event->kind == EVENT_WINDOW_STATE;
	enum fact fact = FACT_COUNT;

	if (event->kind == EVENT_EPOCH || event->kind == EVENT_WINDOW)
		fact = FACT_ITSELF;
	else if (event->kind == EVENT_HISTORY)
		fact = FACT_HISTORY;
	else if (is_state && event->state.state == WINDOW_HIDDEN)
		fact = FACT_HIDDEN;
	else if (is_state && event->state.state == WINDOW_CLOSED)
		part->phase = PART_PAST;
	else if (event_has_present(event) && present_is_shown(&event->present))
		part->held &= ~(1 << FACT_HIDDEN);
	if (fact == FACT_COUNT)
		return;
	part->facts[fact] = *event;
	part->held |= 1 << fact;
}

static int64_t time_of(const struct event *event)
{
	const struct present *present = &event->present;

	if (event_has_present(event))
		return is_known(present->display_ns) ?
			       present->display_ns :
			       MAX(MAX(present->completed_ns, event->time_ns), present->submit_ns);
	if (event->kind == EVENT_WINDOW)
		return event->window.from_ns;
	return event->time_ns;
}

/* A recording tells in its counters of a commit that is stuck at its end. Returns whether one is.
 */
static bool make_open_commit(struct event *event, int64_t end_ns)
{
	const struct subject_id display = event->subject;
	int64_t submit_ns = event->kind == EVENT_COUNTERS ? event->counters.oldest_open_ns :
							    event->present.submit_ns;

	if (!is_known(submit_ns) || end_ns - submit_ns < PAUSE_NS)
		return false;
	event_init(event, EVENT_COUNTERS);
	event->subject = display;
	event->time_ns = end_ns;
	event->counters.oldest_open_ns = submit_ns;
	return true;
}

static void take_subjects_line(struct export_job *job, struct subject *subject, struct event *event)
{
	const struct timeline *timeline = subject->timeline;
	struct part *part = export_state(subject, sizeof(*part));
	bool is_late = time_of(event) > timeline->to_ns,
	     ends = is_late && event->kind != EVENT_COUNTERS;

	job->was_cut_short |= is_late;
	if (is_late && (event->kind == EVENT_COUNTERS || event->kind == EVENT_PRESENT)) {
		if (make_open_commit(event, timeline->to_ns))
			is_late = false;
		else if (event->kind == EVENT_COUNTERS)
			return;
	}
	if (part->phase == PART_AHEAD && subject->selected && time_of(event) >= timeline->from_ns)
		begin_part(job, part);
	if (part->phase == PART_AHEAD)
		hold(part, event);
	/* A loss bears the time at which it was noticed, and may have begun within the part. */
	else if (part->phase == PART_UNDER_WAY && subject->selected &&
		 (!is_late || event_is_loss(event)))
		put(job, event);
	if (ends)
		part->phase = PART_PAST;
}

static void take_header(const struct timeline *timeline, struct header *header)
{
	if (!timeline->scope.from_ns || !is_known(header->start_ns))
		return;
	header->start_unix_ns = timeline_unix_ns(timeline, timeline->from_ns);
	header->start_ns = timeline->from_ns;
	header->since_ns = UNKNOWN;
}

/* Returns false if it lies outside the part. Its counts cannot be split. */
static bool cut_unmeasured(const struct timeline *timeline, struct event *event)
{
	struct unmeasured *lack = &event->unmeasured;
	int64_t until_ns = is_known(event->time_ns) ? event->time_ns : INT64_MAX;

	if (until_ns < timeline->from_ns || lack->from_ns > timeline->to_ns)
		return false;
	if (lack->from_ns < timeline->from_ns || until_ns > timeline->to_ns)
		lack->frames = lack->windows = UNKNOWN;
	lack->from_ns = MAX(lack->from_ns, timeline->from_ns);
	event->time_ns = MIN(event->time_ns, timeline->to_ns);
	return true;
}

static bool is_wanted(const struct timeline *timeline, struct event *event)
{
	if (event->kind == EVENT_UNMEASURED)
		return cut_unmeasured(timeline, event);
	if (event->kind == EVENT_STOPPED)
		return timeline_overlap_ns(timeline, event->stopped_from_ns, event->time_ns);
	if (event_is_evidence(event))
		return timeline_covers(timeline, event->time_ns) &&
		       selection_takes_windows(&timeline->scope.selection);
	if (event->kind == EVENT_PROBE)
		return timeline_overlap_ns(timeline, event->probe.from_ns, event->time_ns);
	return event->time_ns <= timeline->to_ns &&
	       selection_takes_displays(&timeline->scope.selection);
}

static void take_line(void *data, struct subject *subject, const struct event *line)
{
	struct export_job *job = data;
	const struct timeline *timeline = &job->analyses->timeline;
	struct event event;

	memcpy(&event, line, event_types[line->kind].size);
	if (subject) {
		take_subjects_line(job, subject, &event);
	} else if (event.kind == EVENT_END) {
		job->end = event;
	} else if (event.kind == EVENT_HEADER) {
		take_header(timeline, &event.header);
		put(job, &event);
	} else if (is_wanted(timeline, &event)) {
		put(job, &event);
	}
}

/* One that had no line within the part was there all the same. */
static void finish(struct export_job *job)
{
	const struct analysis *analysis = job->analyses;
	int64_t to_ns = analysis->timeline.to_ns;

	for (size_t i = 0; i < analysis->count; i++) {
		struct part *part = export_state(analysis->subjects[i], sizeof(*part));

		if (part->phase == PART_AHEAD && !analysis->subjects[i]->removed)
			begin_part(job, part);
	}
	if (job->was_cut_short || job->end.time_ns > to_ns) {
		event_init(&job->end, EVENT_END);
		job->end.time_ns = to_ns;
	}
	if (job->end.kind == EVENT_END)
		put(job, &job->end);
}

const struct export_format recording_format = {
	.name = "recording",
	.listener = &(const struct listener){ .line = take_line },
	.finish = finish,
};
