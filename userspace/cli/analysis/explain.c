// SPDX-License-Identifier: MIT
#include <math.h>

#include "cli/analysis/blame.h"
#include "cli/analysis/explain.h"
#include "cli/analysis/rules.h"

#define USUAL_PERIOD_NS (NS_PER_S / 60)
/* The sampler looks at slow frames about twice as often. */
#define STEADY_LIFE_NS (7 * NS_PER_S)
#define QUOTA_LIFE_NS (60 * NS_PER_S)

/* The time in which one party had the frame. */
struct span {
	int64_t from_ns, until_ns;
};

static int64_t overlap_ns(struct span span, int64_t from_ns, int64_t until_ns)
{
	return MIN(span.until_ns, until_ns) - MAX(span.from_ns, from_ns);
}

static int64_t period_of(const struct frame *frame)
{
	return frame->present.period_ns ?: USUAL_PERIOD_NS;
}

/* The evidence whose overdue time lies most in @span. It must be most of what the span lost. */
static const struct evidence_set *evidence_for(const struct store *store, int64_t pid,
					       struct span span)
{
	const struct evidence_set *set, *best = NULL;
	int64_t most_ns = 0;

	for (uint64_t age = 0;
	     (set = store_set(store, age)) && set->head.times_ns[MOMENT_AFTER] > span.from_ns;
	     age++) {
		const struct evidence *head = &set->head;
		int64_t ns = overlap_ns(span, head->overdue_ns, evidence_end_ns(head));

		if (head->pid == pid && !head->is_slow && ns > most_ns &&
		    2 * overlap_ns(span, head->from_ns, evidence_end_ns(head)) + head->usual_ns >
			    span.until_ns - span.from_ns) {
			most_ns = ns;
			best = set;
		}
	}
	return best;
}

static bool is_as_slow(int64_t ns, int64_t usual_ns)
{
	return !stands_out(MAX(ns, usual_ns), MIN(ns, usual_ns));
}

static const struct evidence_set *
steady_evidence_for(const struct store *store, const struct frame *frame, int64_t full_rate_ns)
{
	int64_t shown_ns = frame->present.display_ns;
	const struct evidence_set *set, *best = NULL;

	for (uint64_t age = 0;
	     (set = store_set(store, age)) &&
	     set->head.times_ns[MOMENT_AFTER] > MAX(shown_ns - STEADY_LIFE_NS, full_rate_ns);
	     age++) {
		const struct evidence *head = &set->head;

		if (head->pid != frame->present.process.pid || !head->is_slow ||
		    head->from_ns - shown_ns > MOTION_FRAMES * (double)head->usual_ns ||
		    !(is_as_slow(frame->interval_ns, head->usual_ns) ||
		      is_as_slow(step_of_each_ns(frame), head->usual_ns)))
			continue;
		best = set;
		if (head->from_ns < shown_ns)
			break;
	}
	return best;
}

/* The longer of its two waits: for the callback, and from the commit on. */
static struct span compositors_span(const struct frame *frame)
{
	struct span call = { frame->asked_ns, frame->done_ns[PHASE_CALLBACK] };
	struct span show = { MAX(frame->waiting_since_ns, frame->done_ns[PHASE_RENDER]),
			     frame->done_ns[PHASE_SUBMIT] };

	return is_known(call.from_ns) &&
			       call.until_ns - call.from_ns > show.until_ns - show.from_ns ?
		       call :
		       show;
}

static enum idleness idleness_of(const struct inquiry *inquiry, const struct frame *frame)
{
	return frame->findings[PARTY_PROGRAM].cause ? IDLENESS_HELD :
						      rules_find_rest(inquiry, period_of(frame));
}

static void examine(struct store *store, struct frame *frame, enum party party, struct span span,
		    const struct evidence_set *steady)
{
	const struct evidence_set *set =
		is_known(span.from_ns) ? evidence_for(store, frame->present.process.pid, span) :
					 NULL;
	struct finding *finding = &frame->findings[party];
	struct inquiry inquiry;

	if (set) {
		inquiry_start(&inquiry, set, span.from_ns, span.until_ns);
		*finding = rules_find(&inquiry, party == PARTY_PROGRAM, store);
		if (party == PARTY_PROGRAM)
			frame->time.idleness = idleness_of(&inquiry, frame);
	} else if ((set = steady)) {
		inquiry_start(&inquiry, set, set->head.from_ns, evidence_end_ns(&set->head));
		*finding = rules_find_steady(&inquiry, party == PARTY_PROGRAM, period_of(frame),
					     store);
		finding->flags |= FINDING_STEADY;
		if (party == PARTY_PROGRAM && finding->cause && finding->cause != CAUSE_SLEEP)
			frame->time.idleness = IDLENESS_HELD;
	}
	/* Commits may lie further apart than their frames, whose times are the ones given. */
	finding->length_ns = fminf(finding->length_ns, (float)frame->interval_ns);
	finding->evidence_ns = set ? set->head.from_ns : 0;
	if (!store->throttled_ns || frame->present.display_ns - store->throttled_ns > QUOTA_LIFE_NS)
		return;
	finding->flags |= FINDING_MAY_BE_QUOTA;
	if (finding->cause == CAUSE_CPU && party == PARTY_PROGRAM && set &&
	    set->head.throttled_ns[MOMENT_CAME])
		*finding = (struct finding){ .evidence_ns = finding->evidence_ns,
					     .flags = finding->flags };
}

/* A compositor may take a few refreshes to wake. A longer wait must not pass for part of a rest. */
static bool was_late_by_program(const struct frame *frame)
{
	struct frame copy = *frame;
	int64_t others = 0;

	copy.time.seen_ns = frame->interval_ns;
	blame_for(&copy, frame->interval_ns - period_of(frame));
	for (enum link link = 0; link < LINK_COUNT; link++)
		others = link == LINK_APP ? others : MAX(others, copy.missed[link]);
	return copy.missed[LINK_APP] && others <= 2 * copy.missed[LINK_APP] &&
	       (others <= LAG_REFRESHES || others * period_of(frame) <= QUICK_NS);
}

/* It waits for a callback in its event loop too. If it then draws at once, it had wanted to. */
static bool answered_late_callback(const struct frame *frame, struct span drawing)
{
	int64_t called_ns = frame->done_ns[PHASE_CALLBACK];

	return called_ns > drawing.from_ns && called_ns < drawing.until_ns &&
	       2 * (drawing.until_ns - called_ns) < period_of(frame);
}

static void explain_window(struct store *store, struct frame *frame, const struct lead_up *lead_up)
{
	const struct evidence_set *steady =
		steady_evidence_for(store, frame, lead_up->full_rate_ns);
	struct span drawing = { lead_up->commit_ns, frame->waiting_since_ns };
	struct frame_time *time = &frame->time;

	examine(store, frame, PARTY_PROGRAM, drawing, steady);
	examine(store, frame, PARTY_COMPOSITOR, compositors_span(frame), steady);
	if (time->target_ns || !was_late_by_program(frame) ||
	    answered_late_callback(frame, drawing))
		time->idleness = IDLENESS_HELD;
}

/* Probes that merely overlap a frame are not in the store: a commit must have waited for it. */
static void find_probe(struct store *store, struct frame *frame, int64_t card)
{
	struct span span = { frame->present.display_ns - frame->interval_ns - period_of(frame),
			     frame->present.display_ns };
	const struct kept_probe *each, *longest = NULL;
	int64_t all_ns = 0, most_ns = 0;

	for (uint64_t age = 0; (each = store_probe(store, age)); age++) {
		int64_t ns = overlap_ns(span, each->probe.from_ns, each->to_ns);

		if (ns <= 0 || each->to_ns > span.until_ns ||
		    (is_known(card) && each->card != card) ||
		    each->to_ns <= span.until_ns - frame->interval_ns)
			continue;
		all_ns = MIN(all_ns + ns, EVENT_MAX_VALUE);
		longest = ns > most_ns ? each : longest;
		most_ns = MAX(most_ns, ns);
	}
	/* One that is shorter than a refresh can make a commit miss one. */
	if (!longest || 2 * all_ns < frame->interval_ns - 2 * period_of(frame) ||
	    all_ns < HITCH_LEAST_NS)
		return;
	frame->findings[PARTY_COMPOSITOR] = (struct finding){
		.who = store_name(store, longest->probe.connector),
		.process = frame->submitter == LINK_SUBMIT ?
				   store_name(store, frame->present.process.comm) :
				   NULL,
		.length_ns = (float)(longest->to_ns - longest->probe.from_ns),
		.cause = CAUSE_PROBE,
		/* Of another user's, only the part that was waited for is told. */
		.flags = longest->probe.process.pid ? FINDING_WHOLE_LENGTH : 0,
	};
}

/* The module tells for how long the submitting thread ran since its last commit. */
static void find_busy_submitter(struct store *store, struct frame *frame)
{
	const struct present *present = &frame->present;
	int64_t span_ns = present->submit_ns - present->cpu_since_ns;

	if (!present->cpu_since_ns || present->ran_ns <= period_of(frame) ||
	    (double)present->ran_ns < BUSY_SHARE * (double)(span_ns - period_of(frame)))
		return;
	frame->findings[PARTY_COMPOSITOR] = (struct finding){
		.who = store_name(store, present->process.comm),
		.length_ns = (float)MIN(present->ran_ns, span_ns),
		.cause = CAUSE_BUSY,
		.flags = FINDING_OF_LINK,
	};
}

void explain(struct store *store, struct frame *frame, const struct lead_up *lead_up)
{
	if (4 * frame->interval_ns <= 5 * frame->present.period_ns)
		return;
	if (frame->submitter == LINK_SUBMIT)
		find_busy_submitter(store, frame);
	else if (store->set_count)
		explain_window(store, frame, lead_up);
	if (store->probe_count)
		find_probe(store, frame, lead_up->card);
}

static struct finding finding_of_cpu_link(const struct frame *frame)
{
	const struct finding *own = &frame->findings[PARTY_PROGRAM];
	const struct finding *other = &frame->findings[PARTY_COMPOSITOR];
	const struct present *present = &frame->present;
	/* A program that was still late afterwards may have been held up all along. */
	int64_t relay_waited_ns = frame->missed[LINK_APP] ? 0 : frame->relay_waited_ns;
	int64_t waited_ns = MAX(MAX(present->waited_ns, present->worker_waited_ns),
				MAX(present->route.prior_worker_waited_ns, relay_waited_ns));

	if (own->cause == CAUSE_QUOTA || other->cause == CAUSE_QUOTA)
		return own->cause == CAUSE_QUOTA ? *own : *other;
	if (own->cause == CAUSE_CPU && own->doubt <= DOUBT_NAME && (own->who || !other->who))
		return *own;
	if (other->cause == CAUSE_CPU && other->doubt <= DOUBT_NAME)
		return *other;
	/* A brief wait may tip a frame over that was on the edge for other reasons. */
	if ((own->flags & FINDING_MAY_BE_QUOTA) || waited_ns < HITCH_LEAST_NS)
		return (struct finding){};
	return (struct finding){ .cause = CAUSE_CPU, .flags = FINDING_OF_LINK };
}

struct finding finding_of_link(const struct frame *frame, enum link link)
{
	const struct finding *compositors = &frame->findings[PARTY_COMPOSITOR];

	switch (link) {
	case LINK_APP:
		return frame->findings[PARTY_PROGRAM];
	case LINK_GPU:
		return (struct finding){ .cause = CAUSE_GPU_WAIT, .flags = FINDING_OF_LINK };
	case LINK_CPU:
		return finding_of_cpu_link(frame);
	case LINK_COMPOSITOR:
		return *compositors;
	case LINK_SUBMIT:
		/* Work that is no longer than a usual frame does not make one late. */
		if (compositors->cause == CAUSE_BUSY && frame->time.lost_ns &&
		    !frame->time.target_ns && compositors->length_ns <= (float)frame->time.usual_ns)
			return (struct finding){};
		return *compositors;
	case LINK_DRIVER:
		return compositors->cause == CAUSE_PROBE ? *compositors : (struct finding){};
	default:
		return (struct finding){};
	}
}
