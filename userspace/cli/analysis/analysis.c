// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "cli/analysis/analysis.h"
#include "cli/analysis/summary.h"
#include "cli/event/keys.h"
#include "cli/util/buffer.h"

#define MAX_DISPLAYS 1024
/* As many as 256 full journals have. */
#define MAX_OPEN_WINDOWS 65536
/* Past this many windows, those that close after a few frames are forgotten, as menus do. */
#define MANY_WINDOWS 64
#define MAX_CARDS 256

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

void analysis_init(struct analysis *analysis, const struct scope *scope,
		   const struct listener *listener)
{
	*analysis = (struct analysis){
		.timeline = { .scope = *scope,
			      .header = { .start_ns = UNKNOWN, .start_unix_ns = UNKNOWN },
			      .origin_ns = UNKNOWN,
			      .from_ns = scope->from_ns ? EVENT_MAX_VALUE : UNKNOWN,
			      .to_ns = INT64_MAX,
			      .truncated = true },
		.listener = listener ? *listener : (struct listener){},
		.end_ns = UNKNOWN,
	};
}

void analysis_free(struct analysis *analysis)
{
	for (size_t i = 0; i < analysis->total; i++)
		subject_free(analysis->subjects[i]);
	free(analysis->subjects);
	free(analysis->cards);
	store_free(&analysis->store);
	*analysis = (struct analysis){};
}

static void set_origin(struct timeline *timeline, int64_t origin_ns)
{
	if (is_known(timeline->origin_ns) || !is_known(origin_ns))
		return;
	timeline->origin_ns = origin_ns;
	if (timeline->scope.from_ns)
		timeline->from_ns = origin_ns + timeline->scope.from_ns;
	if (timeline->scope.to_ns)
		timeline->to_ns = origin_ns + timeline->scope.to_ns;
}

static struct event *find_card(struct analysis *analysis, int64_t card)
{
	for (size_t i = 0; i < analysis->card_count; i++) {
		if (analysis->cards[i].subject.card == card)
			return &analysis->cards[i];
	}
	return NULL;
}

static void add_unmeasured(struct analysis *analysis, struct unmeasured unmeasured,
			   int64_t until_ns)
{
	const struct timeline *timeline = &analysis->timeline;
	const struct selection *selection = &timeline->scope.selection;
	int64_t end_ns = is_known(until_ns) ? until_ns : INT64_MAX;

	if (end_ns < timeline->from_ns || unmeasured.from_ns > timeline->to_ns ||
	    (unmeasured.reason != UNMEASURED_CARD && unmeasured.reason != UNMEASURED_SIZE &&
	     !selection_takes_windows(selection)))
		return;
	/* How many of them were in the time asked for is not known. */
	if (unmeasured.from_ns < timeline->from_ns || end_ns > timeline->to_ns)
		unmeasured.frames = unmeasured.windows = UNKNOWN;
	lacks_add(&analysis->lacks, &unmeasured, until_ns);
}

/* A window's frames lose only their exact times while a card cannot be read. */
static void end_card_gap(struct analysis *analysis, const struct event *removal, int64_t until_ns)
{
	const struct timeline *timeline = &analysis->timeline;
	const struct selection *selection = &timeline->scope.selection;

	if (removal->kind == EVENT_CARD_REMOVED && selection_takes_displays(selection) &&
	    (!selection->one_card || selection->card == removal->subject.card) &&
	    (!timeline->header.command[0] || !analysis->windows ||
	     selection_names_displays(selection)))
		add_unmeasured(
			analysis,
			(struct unmeasured){ UNMEASURED_CARD, UNKNOWN, UNKNOWN, removal->time_ns },
			until_ns);
}

static const char *add_card(struct analysis *analysis, const struct event *event)
{
	struct event *place = find_card(analysis, event->subject.card);

	if (!place && analysis->card_count == MAX_CARDS)
		return "more than 256 cards at once";
	if (place) {
		end_card_gap(analysis, place, event->time_ns);
	} else {
		analysis->cards = array_grow(analysis->cards, analysis->card_count,
					     &analysis->card_capacity, sizeof(*place));
		place = &analysis->cards[analysis->card_count++];
	}
	memcpy(place, event, event_types[EVENT_CARD].size);
	return NULL;
}

/* Where the subject is linked, or would be. */
static struct subject **link_of(struct analysis *analysis, const struct subject_id *id)
{
	struct subject **link =
		&analysis->current[(id->number + id->card * 64) % COUNT_OF(analysis->current)];

	while (*link && !same_subject(&(*link)->id, id))
		link = &(*link)->next;
	return link;
}

static void remove_subject(struct analysis *analysis, struct subject *subject, int64_t time_ns)
{
	*link_of(analysis, &subject->id) = subject->next;
	subject->removed = true;
	analysis->open_windows -= subject_is_window(subject);
	analysis->displays -= !subject_is_window(subject);
	subject_finish(subject, time_ns);
}

static void remove_card(struct analysis *analysis, const struct event *event)
{
	struct event *stated = find_card(analysis, event->subject.card);
	bool unreadable = event->end.reason == END_ERROR;

	if (stated)
		end_card_gap(analysis, stated, event->time_ns);
	if (stated && unreadable)
		memcpy(stated, event, event_types[EVENT_CARD_REMOVED].size);
	else if (stated)
		*stated = analysis->cards[--analysis->card_count];
	for (size_t i = 0; i < COUNT_OF(analysis->current) && analysis->displays; i++) {
		for (struct subject *each = analysis->current[i], *next; each; each = next) {
			next = each->next;
			if (subject_is_window(each) || each->id.card != event->subject.card)
				continue;
			/* Its last records were never read, so it is not known to have paused. */
			if (unreadable)
				stream_add_loss(&each->stream, UNKNOWN);
			remove_subject(analysis, each, event->time_ns);
		}
	}
}

/* What is worth a verdict, or lost frames, is kept however little it drew. */
static bool is_brief(struct subject *subject)
{
	struct summary summary;

	if (!subject->removed || subject_frame_count(subject) >= MOTION_FRAMES || subject->lost)
		return false;
	summarise(subject, &summary);
	return summary.health_at_worst <= HEALTH_SMOOTH;
}

static void forget_brief_windows(struct analysis *analysis)
{
	size_t kept = 0, windows = 0;

	for (size_t i = 0; i < analysis->total; i++) {
		struct subject *subject = analysis->subjects[i];

		if (!subject_is_window(subject) || ++windows <= MANY_WINDOWS ||
		    !is_brief(subject)) {
			analysis->subjects[kept++] = subject;
			continue;
		}
		analysis->forgotten_windows += subject->ever_selected;
		analysis->forgotten_frames += subject_frame_count(subject);
		subject_free(subject);
	}
	analysis->swept = analysis->total = kept;
}

/* Returns NULL if there are too many. */
static struct subject *new_subject(struct analysis *analysis, const struct subject_id *id)
{
	bool is_window = id->kind == SUBJECT_WINDOW;
	const struct event *card = is_window ? NULL : find_card(analysis, id->card);
	struct subject *subject;

	if (is_window ? analysis->open_windows == MAX_OPEN_WINDOWS :
			analysis->displays == MAX_DISPLAYS)
		return NULL;
	/* Only when their number has doubled, so that the cost stays in proportion. */
	if (analysis->total > 2 * analysis->swept)
		forget_brief_windows(analysis);
	analysis->windows += is_window;
	analysis->open_windows += is_window;
	analysis->displays += !is_window;
	subject = subject_new(id, &analysis->timeline, &analysis->listener, &analysis->store);
	*link_of(analysis, id) = subject;
	if (card && card->kind == EVENT_CARD) {
		memcpy(subject->driver, card->card.driver, sizeof(subject->driver));
		subject->unsupported = !card->card.supported;
	}
	analysis->subjects = array_grow(analysis->subjects, analysis->total, &analysis->capacity,
					sizeof(void *));
	return analysis->subjects[analysis->total++] = subject;
}

static void note_period(struct timeline *timeline, int64_t period_ns)
{
	for (int64_t *kept = timeline->periods_ns; kept < timeline->periods_ns + PERIODS_KEPT;
	     kept++) {
		*kept = *kept ?: period_ns;
		if (*kept == period_ns)
			return;
	}
}

static void pass_line(const struct analysis *analysis, struct subject *subject,
		      const struct event *event, const char *refusal)
{
	if (analysis->listener.line && !refusal)
		analysis->listener.line(analysis->listener.data, subject, event);
}

static const char *add_to_subject(struct analysis *analysis, const struct event *event)
{
	struct subject *subject =
		*link_of(analysis, &event->subject) ?: new_subject(analysis, &event->subject);
	const char *refusal;

	if (!subject)
		return event->subject.kind == SUBJECT_WINDOW ? "more than 65536 windows at once" :
							       "more than 1024 CRTCs at once";
	refusal = subject_add(subject, event);
	pass_line(analysis, subject, event, refusal);
	if (event->kind == EVENT_WINDOW_STATE && event->state.state == WINDOW_CLOSED) {
		subject->seen_to_close = is_known(event->time_ns);
		remove_subject(analysis, subject, event->time_ns);
	}
	return refusal;
}

static void add_evidence(struct analysis *analysis, const struct event *event)
{
	const struct evidence_set *set = store_add(&analysis->store, event);

	if (set && analysis->listener.evidence &&
	    timeline_overlap_ns(&analysis->timeline, set->head.from_ns,
				evidence_end_ns(&set->head)))
		analysis->listener.evidence(analysis->listener.data, set);
}

static const char *add_event(struct analysis *analysis, const struct event *event)
{
	switch (event->kind) {
	case EVENT_HEADER:
		analysis->timeline.header = event->header;
		if (is_known(event->header.start_ns))
			set_origin(&analysis->timeline,
				   MAX(event->header.start_ns - MAX(event->header.since_ns, 0), 0));
		return NULL;
	case EVENT_END:
		analysis->timeline.truncated = false;
		analysis->end_ns = event->time_ns;
		analysis->unseen = event->end.unseen;
		memcpy(analysis->unseen_program, event->end.program, NAME_SIZE);
		memcpy(analysis->left_running, event->end.left_running, NAME_SIZE);
		analysis->timeline.relay_killed = event->end.relay_killed > 0;
		return NULL;
	case EVENT_STOPPED:
		analysis->timeline.stopped_from_ns = event->stopped_from_ns;
		analysis->timeline.stopped_to_ns = event->time_ns;
		analysis->timeline.stopped_ns += timeline_overlap_ns(
			&analysis->timeline, event->stopped_from_ns, event->time_ns);
		return NULL;
	case EVENT_UNMEASURED:
		add_unmeasured(analysis, event->unmeasured, event->time_ns);
		return NULL;
	case EVENT_EPOCH:
		note_period(&analysis->timeline, event->epoch.display.period_ns);
		return add_to_subject(analysis, event);
	case EVENT_EVIDENCE_THREAD:
	case EVENT_EVIDENCE_PROCESS:
	case EVENT_EVIDENCE:
	case EVENT_PROBE:
		add_evidence(analysis, event);
		return NULL;
	case EVENT_CARD:
		return add_card(analysis, event);
	case EVENT_CARD_REMOVED:
		remove_card(analysis, event);
		return NULL;
	case EVENT_PRESENT:
	case EVENT_WINDOW_FRAME:
		note_period(&analysis->timeline, event->present.period_ns);
		set_origin(&analysis->timeline, event->present.submit_ns);
		set_origin(&analysis->timeline, event->present.display_ns);
		set_origin(&analysis->timeline, event->time_ns);
		/* fallthrough */
	default:
		return add_to_subject(analysis, event);
	}
}

const char *analysis_add(void *data, const struct event *event)
{
	const char *refusal = add_event(data, event);

	if (event->subject.kind < SUBJECT_DISPLAY)
		pass_line(data, NULL, event, refusal);
	return refusal;
}

/* Most of a card's CRTCs are usually off, and those that matter should be read first. */
static int place_of(const struct subject *subject)
{
	bool drew = subject_has_frames(subject) || (subject_is_window(subject) && subject->lost);

	return subject->ever_selected ? 2 * !drew + !subject_is_window(subject) : 4;
}

bool analysis_is_about_windows(const struct analysis *analysis)
{
	return analysis->timeline.header.command[0] && analysis->count &&
	       subject_is_window(analysis->subjects[0]) &&
	       !selection_names_displays(&analysis->timeline.scope.selection);
}

const char *analysis_program(const struct analysis *analysis)
{
	const char *name = analysis->unseen_program[0] ? analysis->unseen_program :
							 analysis->timeline.header.command;
	int64_t most = 0;

	for (size_t i = 0; i < analysis->count; i++) {
		const struct subject *subject = analysis->subjects[i];

		if (subject->facts.process.comm[0] && subject_frame_count(subject) > most) {
			most = subject_frame_count(subject);
			name = subject->facts.process.comm;
		}
	}
	return name;
}

static int busiest_of_each_process_first(const void *one, const void *other)
{
	struct rank a = subject_rank(*(struct subject *const *)one);
	struct rank b = subject_rank(*(struct subject *const *)other);

	return COMPARE(a.id.kind, b.id.kind)	   ?:
		       COMPARE(a.pid, b.pid)	   ?:
		       COMPARE(b.frames, a.frames) ?:
						     COMPARE(a.id.number, b.id.number);
}

/* It reorders @subjects, which are the selected ones. */
static void mark_listed(const struct analysis *analysis, struct subject **subjects)
{
	const struct timeline *timeline = &analysis->timeline;
	bool any_display = !timeline->header.command[0] ||
			   selection_names_displays(&timeline->scope.selection);

	qsort(subjects, analysis->count, sizeof(void *), busiest_of_each_process_first);
	for (size_t i = 0; i < analysis->count; i++) {
		struct subject *subject = subjects[i];

		subject->listed = subject_is_window(subject) ?
					  !i || subject->lost ||
						  !gives_way(subject_rank(subject),
							     subject_rank(subjects[i - 1])) :
					  !analysis_is_about_windows(analysis) &&
						  (any_display || subject_has_frames(subject));
	}
}

void analysis_finish(struct analysis *analysis)
{
	struct subject **copy = must(calloc(analysis->total + 1, sizeof(void *)));
	int64_t end_ns = analysis->end_ns;
	size_t placed = 0;

	forget_brief_windows(analysis);
	for (size_t i = 0; i < analysis->total; i++) {
		struct subject *subject = copy[i] = analysis->subjects[i];

		if (!subject->removed)
			subject_finish(subject, end_ns);
		if (!is_known(end_ns))
			analysis->end_ns = MAX(analysis->end_ns, subject->end_ns);
		analysis->count += subject->ever_selected;
	}
	for (size_t i = 0; i < analysis->card_count; i++)
		end_card_gap(analysis, &analysis->cards[i], analysis->end_ns);
	for (int place = 0; placed < analysis->total; place++) {
		for (size_t i = 0; i < analysis->total; i++) {
			if (place_of(copy[i]) == place)
				analysis->subjects[placed++] = copy[i];
		}
	}
	for (size_t i = 0; i < analysis->count; i++)
		copy[i] = analysis->subjects[i];
	mark_listed(analysis, copy);
	free(copy);
}
