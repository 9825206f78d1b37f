// SPDX-License-Identifier: MIT
/* A trace of each frame from submit through ready to display, and of its time on the screen. */
#include <sys/param.h>

#include "cli/event/display.h"
#include "cli/event/names.h"
#include "cli/export/hitch-trace.h"
#include "cli/export/sent-trace.h"
#include "cli/view/verdict.h"

static void name_frame(struct trace_track track, const struct subject *subject,
		       const struct present *present)
{
	trace_int(track, "id", present->id ?: UNKNOWN);
	trace_text(track, "outcome",
		   name_of(subject_is_window(subject) ? window_outcome_names : outcome_names,
			   present->outcome ?: PRESENTSTAT_OUTCOME_UNOBSERVED));
	trace_text(track, "process", present->process.comm);
	trace_int(track, "pid", present->process.pid ?: UNKNOWN);
	trace_int(track, "refresh", present->refresh);
	if (subject_is_window(subject) && present_is_shown(present))
		trace_text(track, "time",
			   present->route.exact > 0 ? "exact" :
			   present->route.inferred  ? "inferred" :
						      "reported");
}

static void add_stages(struct trace_track lane, const struct present *present)
{
	int64_t ready_ns = MAX(MIN(present->ready_ns, present->display_ns), present->submit_ns);
	int64_t flip_ns = MAX(MIN(present->route.submit_ns, present->display_ns), ready_ns);
	bool joined = present_is_joined(present) && is_known(present->route.submit_ns);

	if (ready_ns > present->submit_ns)
		trace_slice(lane, "waiting for the GPU", present->submit_ns, ready_ns);
	if (joined && ready_ns < flip_ns)
		trace_slice(lane, "in the compositor", ready_ns, flip_ns);
	if (joined && flip_ns < present->display_ns)
		trace_slice(lane, "submitted to the display", flip_ns, present->display_ns);
	if (!joined && is_known(present->ready_ns) && ready_ns < present->display_ns)
		trace_slice(lane, "ready", ready_ns, present->display_ns);
}

/* Where to put an event that has no time of its own. */
static int64_t latest_ns(const struct subject *subject)
{
	return MAX(is_known(subject->latest_ns) ? subject->latest_ns : subject->timeline->origin_ns,
		   0);
}

/* A frame that has no two times in order, or that finds no lane, is an instant. */
static void add_pending(struct export_job *job, struct subject *subject, const struct frame *frame)
{
	const struct present *present = &frame->present;
	struct trace_track lane = trace_track(job, subject, TRACK_PENDING);
	int64_t time_ns = present_is_shown(present) ? present->display_ns : present->submit_ns;
	const char *name = main_link(frame->missed) == LINK_COUNT ? "frame" : "late frame";

	if (present_is_shown(present) && is_known(present->submit_ns) &&
	    present->submit_ns <= time_ns &&
	    trace_find_free(&lane, TRACE_LANES, present->submit_ns)) {
		trace_slice(lane, name, present->submit_ns, time_ns);
		name_frame(lane, subject, present);
		add_stages(lane, present);
		return;
	}
	trace_instant(trace_track(job, subject, TRACK_EVENTS),
		      present_is_dropped(present) ? "dropped frame" : name,
		      is_known(time_ns) ? time_ns : latest_ns(subject));
	name_frame(lane, subject, present);
}

static void add_drawing(struct trace_track track, const struct present *present)
{
	int64_t callback_ns = present->route.callback_ns;

	if (callback_ns <= 0 || callback_ns > present->submit_ns ||
	    !trace_find_free(&track, 1, callback_ns))
		return;
	trace_slice(track, "callback to commit", callback_ns, present->submit_ns);
	trace_int(track, "id", present->id ?: UNKNOWN);
}

/* One that has a frame time waits until it is judged. */
static void add_frame(void *job, struct subject *subject, const struct frame *frame)
{
	add_drawing(trace_track(job, subject, TRACK_DRAWING), &frame->present);
	if (!is_known(frame->interval_ns))
		add_pending(job, subject, frame);
}

/* A frame's time on the screen is known once the next one is shown. */
static void add_screen_time(struct trace_track track, const struct frame *next)
{
	int64_t end_ns = next->present.display_ns, start_ns = end_ns - next->interval_ns;
	bool pause = next->time.kind == TIME_PAUSED, rest = next->time.kind == TIME_IDLE;

	if (!trace_find_free(&track, 1, start_ns))
		return;
	trace_slice(track, rest ? "rest" : pause ? "pause" : "on screen", start_ns, end_ns);
	trace_int(track, "id", next->previous_id ?: UNKNOWN);
	/* A pause would flatten the graph, and a rest would look like a hitch in it. */
	if (rest || next->interval_ns >= PAUSE_NS)
		return;
	trace_counter(track, "Frame time", start_ns);
	buffer_add_fixed(trace_key(track, "ms"), next->interval_ns, 6);
}

static void mark(struct trace_track events, const struct frame *frame, const char *name,
		 const char *key, int64_t value, int decimals)
{
	if (!value)
		return;
	trace_instant(events, name, frame->present.display_ns);
	trace_int(events, "id", frame->present.id ?: UNKNOWN);
	buffer_add_fixed(trace_key(events, key), value, decimals);
}

static void add_faults(void *job, struct subject *subject, const struct frame *frame)
{
	static const char *const missed[] = {
#define LINK(name, key, ...) "missed: " key,
#include "cli/links.def"
	};
	struct trace_track events = trace_track(job, subject, TRACK_EVENTS);

	mark(events, frame, "skip", "ms", frame->time.skipped_ns, 6);
	for (enum link link = 0; frame->late_ns && link < LINK_COUNT; link++)
		mark(events, frame, missed[link], "refreshes", frame->missed[link], 0);
	if (frame->time.lost_ns)
		trace_hitch(job, subject, frame);
}

static void add_judged(void *job, struct subject *subject, const struct frame *frame)
{
	if (!frame->time.unfinished)
		add_pending(job, subject, frame);
	add_screen_time(trace_track(job, subject, TRACK_SCREEN), frame);
	mark(trace_track(job, subject, TRACK_EVENTS), frame, "held by the grabber", "ms",
	     frame->held ? frame->grab_wait_ns : 0, 6);
	add_faults(job, subject, frame);
	trace_threads(job, subject, frame);
}

static void add_event(void *job, struct subject *subject, const struct event *event)
{
	struct trace_track events = trace_track(job, subject, TRACK_EVENTS);

	if (event->kind == EVENT_FRAME_REPORT) {
		trace_report(events, &event->report, latest_ns(subject));
	} else if (event->kind == EVENT_WINDOW_STATE) {
		if (event->state.state && is_known(event->time_ns))
			trace_instant(events, name_of(window_state_names, event->state.state),
				      event->time_ns);
	} else if (event_is_loss(event)) {
		bool reports = lost_only_reports(event->lost.types);

		trace_instant(events, reports ? "lost frame reports" : "lost records",
			      reports && subject->sent.last_ns ? subject->sent.last_ns :
								 latest_ns(subject));
		trace_int(events, "count", event->lost.count);
	} else if (is_known(event->time_ns) && event->time_ns >= subject->timeline->origin_ns) {
		/* The epoch that a recording opens in may be days older, and would stretch the
		 * trace. */
		trace_instant(events, "epoch", event->time_ns);
		trace_text(events, "reason", name_of(epoch_reason_names, event->epoch.reason));
		trace_text(events, "connector", subject->display.connector);
		trace_text(events, "mode", display_mode(&subject->display).text);
	}
}

static void add_sent(void *job, struct subject *subject, const struct sent_frame *frame)
{
	trace_sent_frame(trace_track(job, subject, TRACK_EVENTS), &subject->sent, frame);
}

static void finish(struct export_job *job)
{
	for (size_t i = 0; i < job->analyses->count; i++) {
		struct subject *subject = job->analyses->subjects[i];
		struct summary summary;
		struct verdict verdict;

		summarise(subject, &summary);
		verdict_of(&summary, &verdict);
		trace_causes(job, subject, &summary);
		trace_name(trace_track(job, subject, 0), subject_title(subject).text,
			   verdict_in_one(&verdict).text);
	}
	trace_end(job);
}

const struct export_format perfetto_format = {
	.name = "perfetto",
	.begin = trace_begin,
	.listener = &(const struct listener){ .frame = add_frame,
					      .judged = add_judged,
					      .froze = add_faults,
					      .event = add_event,
					      .sent = add_sent },
	.finish = finish,
};
