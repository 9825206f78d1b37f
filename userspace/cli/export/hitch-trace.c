// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdlib.h>

#include "cli/export/hitch-trace.h"
#include "cli/view/cause.h"
#include "cli/view/chain.h"

static void add_chain(struct trace_track lane, const struct frame *frame)
{
	struct chain chain = chain_of(frame);

	if (!chain.count || !trace_find_free(&lane, TRACE_LANES, chain.legs[0].from_ns))
		return;
	for (const struct leg *leg = chain.legs; leg < chain.legs + chain.count; leg++) {
		trace_slice(lane, leg->name, leg->from_ns, leg->to_ns);
		trace_int(lane, "id", frame->present.id ?: UNKNOWN);
		trace_text(lane, "span", leg->span);
	}
}

void trace_hitch(struct export_job *job, struct subject *subject, const struct frame *frame)
{
	struct trace_track lane = trace_track(job, subject, TRACK_CHAIN);
	struct trace_process *process = lane.process;

	add_chain(lane, frame);
	if (process->hitch_count == process->hitch_capacity) {
		size_t capacity = process->hitch_capacity = 2 * process->hitch_count + 16;

		process =
			must(realloc(process, sizeof(*process) + capacity * sizeof(struct hitch)));
		subject->user_data = process;
	}
	process->hitches[process->hitch_count++] = hitch_of(subject, frame);
}

/* The first threads to appear have a track each, and any more share lanes. */
static bool find_track(struct trace_track *track, const struct thread_evidence *thread,
		       int64_t start_ns)
{
	struct trace_process *process = track->process;
	struct sentence title = {};
	int place = 0;

	while (place < process->thread_count && process->tids[place] != thread->tid)
		place++;
	track->index = place < TRACE_THREADS ? TRACK_THREADS + place : TRACK_OTHER_THREADS;
	if (place == TRACE_THREADS)
		return trace_find_free(track, TRACE_LANES, start_ns);
	if (place == process->thread_count) {
		process->tids[process->thread_count++] = thread->tid;
		say(&title, "Thread %" PRId64 " of %" PRId64 ": %s", thread->tid, thread->pid,
		    thread->name);
		trace_name_track(*track, title.text);
	}
	return trace_find_free(track, 1, start_ns);
}

/* A state is drawn from the look that found it until one found another. */
static void add_looks(struct trace_track track, const struct thread_evidence *thread,
		      int64_t from_ns, int64_t to_ns)
{
	const struct look *end = thread->looks + thread->look_count, *next;

	for (const struct look *look = thread->looks; look < end; look = next) {
		int64_t start_ns = MAX(look->time_ns, from_ns), end_ns;

		next = look + 1;
		while (next < end && looks_are_alike(look, next))
			next++;
		end_ns = next < end ? MIN(next->time_ns, to_ns) : to_ns;
		if (end_ns <= start_ns)
			continue;
		trace_slice(track, look_in_words(look).text, start_ns, end_ns);
		trace_text(track, "state", look->state);
		trace_text(track, "wchan", look->wchan);
		from_ns = end_ns;
	}
}

static void add_gain(struct trace_track track, const char *key, const int64_t *values_ns)
{
	buffer_add_fixed(trace_key(track, key),
			 MAX(values_ns[MOMENT_CAME] - values_ns[MOMENT_DUE], 0), 6);
}

static void add_evidence(struct trace_track track, const struct evidence_set *set)
{
	int64_t from_ns = set->head.times_ns[MOMENT_DUE], to_ns = set->head.times_ns[MOMENT_CAME];

	for (const struct thread_evidence *thread = set->threads;
	     from_ns <= to_ns && thread < set->threads + set->head.threads; thread++) {
		if (!find_track(&track, thread, from_ns))
			continue;
		trace_slice(track, "sampled", from_ns, to_ns);
		trace_text(track, "thread", thread->name);
		trace_int(track, "tid", thread->tid);
		add_gain(track, "ran_ms", thread->ran_ns);
		add_gain(track, "waited_ms", thread->waited_ns);
		add_looks(track, thread, from_ns, to_ns);
	}
}

/* Evidence has no subject. Going by the frames leaves out the programs that were not chosen. */
void trace_threads(struct export_job *job, struct subject *subject, const struct frame *frame)
{
	struct trace_track track = trace_track(job, subject, TRACK_THREADS);
	int64_t done_ns = track.process->evidence_ns;
	int64_t until_ns = MAX(frame->findings[PARTY_PROGRAM].evidence_ns,
			       frame->findings[PARTY_COMPOSITOR].evidence_ns);

	if (until_ns <= done_ns)
		return;
	for (uint64_t age = EVIDENCE_KEPT; age--;) {
		const struct evidence_set *set = store_set(subject->stream.store, age);

		if (set && set->head.pid == frame->present.process.pid &&
		    set->head.from_ns > done_ns && set->head.from_ns <= until_ns &&
		    timeline_overlap_ns(subject->timeline, set->head.from_ns,
					evidence_end_ns(&set->head)))
			add_evidence(track, set);
	}
	track.process->evidence_ns = until_ns;
}

static int earliest_first(const void *one, const void *other)
{
	const struct hitch *a = one, *b = other;

	return (a->from_ns > b->from_ns) - (a->from_ns < b->from_ns);
}

static void describe(struct trace_track track, const struct hitch *hitch,
		     const struct cause_row *row)
{
	trace_int(track, "id", hitch->id);
	buffer_add_fixed(trace_key(track, "ms"), hitch->lost_ns, 6);
	trace_text(track, "link", links[row->link].key);
	trace_text(track, "cause", cause_words[row->finding.cause].key);
	trace_text(track, "who", who_of(&row->finding).text);
}

void trace_causes(struct export_job *job, struct subject *subject, const struct summary *summary)
{
	struct trace_track events = trace_track(job, subject, TRACK_EVENTS);
	struct trace_track track = trace_track(job, subject, TRACK_HITCHES);
	struct hitch *hitches = track.process->hitches;
	size_t count = track.process->hitch_count;

	/* A freeze is known to be one only after later hitches. */
	qsort(hitches, count, sizeof(*hitches), earliest_first);
	for (const struct hitch *hitch = hitches; hitch < hitches + count; hitch++) {
		struct cause_row row = hitch_cause(subject, hitch);
		struct sentence name = {};

		trace_instant(events, "hitch", hitch->to_ns);
		describe(events, hitch, &row);
		if (!trace_find_free(&track, 1, hitch->from_ns))
			continue;
		say(&name, "%s: %s", hitch_is_judder(subject, hitch) ? "judder" : "hitch",
		    row.finding.cause ? cause_in_brief(row.finding).text : "cause unknown");
		trace_slice(track, name.text, hitch->from_ns, hitch->to_ns);
		describe(track, hitch, &row);
		trace_text(track, "why", hitch_in_words(summary, hitch).text);
	}
}
