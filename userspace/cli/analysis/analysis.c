// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "cli/analysis/analysis.h"
#include "cli/event/keys.h"
#include "cli/util/buffer.h"

#define MAX_DISPLAYS 1024
#define MAX_WINDOWS 4096
/* Past this many windows, those that close after a few frames are forgotten, as menus do. */
#define MANY_WINDOWS 64
#define MAX_CARDS 256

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

static const char *add_card(struct analysis *analysis, const struct event *event)
{
	struct event *place = find_card(analysis, event->subject.card);

	if (!place && analysis->card_count == MAX_CARDS)
		return "more than 256 cards at once";
	if (!place) {
		analysis->cards = array_grow(analysis->cards, analysis->card_count,
					     &analysis->card_capacity, sizeof(*place));
		place = &analysis->cards[analysis->card_count++];
	}
	memcpy(place, event, event_types[EVENT_CARD].size);
	return NULL;
}

static void remove_card(struct analysis *analysis, const struct event *event)
{
	struct event *stated = find_card(analysis, event->subject.card);

	if (stated)
		*stated = analysis->cards[--analysis->card_count];
	for (size_t i = 0; i < analysis->total; i++) {
		struct subject *subject = analysis->subjects[i];

		if (subject->id.kind == SUBJECT_DISPLAY &&
		    subject->id.card == event->subject.card && !subject->removed) {
			subject->removed = true;
			subject_finish(subject, event->time_ns);
		}
	}
}

static struct subject **recent_place(struct analysis *analysis, const struct subject_id *id)
{
	return &analysis->recent[(id->number * 2 + id->card * 32 + id->kind) %
				 COUNT_OF(analysis->recent)];
}

/* Returns NULL if there are too many. */
static struct subject *new_subject(struct analysis *analysis, const struct subject_id *id)
{
	bool is_window = id->kind == SUBJECT_WINDOW;
	const struct event *card = is_window ? NULL : find_card(analysis, id->card);
	struct subject *subject;

	if (is_window ? analysis->windows == MAX_WINDOWS :
			analysis->total - analysis->windows == MAX_DISPLAYS)
		return NULL;
	analysis->windows += is_window;
	subject = subject_new(id, &analysis->timeline, &analysis->listener);
	if (card) {
		memcpy(subject->driver, card->card.driver, sizeof(subject->driver));
		subject->unsupported = !card->card.supported;
	}
	analysis->subjects = array_grow(analysis->subjects, analysis->total, &analysis->capacity,
					sizeof(void *));
	return analysis->subjects[analysis->total++] = subject;
}

static bool is_still(const struct subject *subject, const struct subject_id *id)
{
	return subject && same_subject(&subject->id, id) && !subject->removed;
}

static struct subject *find_subject(struct analysis *analysis, const struct subject_id *id)
{
	struct subject **recent = recent_place(analysis, id);

	for (size_t i = analysis->total; i && !is_still(*recent, id); i--) {
		if (is_still(analysis->subjects[i - 1], id))
			*recent = analysis->subjects[i - 1];
	}
	if (!is_still(*recent, id))
		*recent = new_subject(analysis, id);
	return *recent;
}

static void close_window(struct analysis *analysis, struct subject *subject, int64_t time_ns)
{
	size_t place = analysis->total - 1;

	subject->removed = true;
	subject_finish(subject, time_ns);
	if (analysis->windows <= MANY_WINDOWS || subject_frame_count(subject) >= MOTION_FRAMES)
		return;
	while (analysis->subjects[place] != subject)
		place--;
	memmove(analysis->subjects + place, analysis->subjects + place + 1,
		(--analysis->total - place) * sizeof(void *));
	analysis->windows--;
	*recent_place(analysis, &subject->id) = NULL;
	subject_free(subject);
}

static const char *add_to_subject(struct analysis *analysis, const struct event *event)
{
	struct subject *subject = find_subject(analysis, &event->subject);
	const char *refusal;

	if (!subject)
		return event->subject.kind == SUBJECT_WINDOW ? "more than 4096 windows" :
							       "more than 1024 CRTCs";
	refusal = subject_add(subject, event);
	if (event->kind == EVENT_WINDOW_STATE && event->state.state == WINDOW_CLOSED)
		close_window(analysis, subject, event->time_ns);
	return refusal;
}

const char *analysis_add(void *data, const struct event *event)
{
	struct analysis *analysis = data;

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
		return NULL;
	case EVENT_CARD:
		return add_card(analysis, event);
	case EVENT_CARD_REMOVED:
		remove_card(analysis, event);
		return NULL;
	case EVENT_PRESENT:
	case EVENT_WINDOW_FRAME:
		set_origin(&analysis->timeline, event->present.submit_ns);
		set_origin(&analysis->timeline, event->present.display_ns);
		set_origin(&analysis->timeline, event->time_ns);
		/* fallthrough */
	default:
		return add_to_subject(analysis, event);
	}
}

/* Most of a card's CRTCs are usually off, and those that matter should be read first. */
static int rank_of(const struct subject *subject)
{
	return subject->ever_selected ?
		       2 * !subject_has_frames(subject) + !subject_is_window(subject) :
		       4;
}

bool analysis_is_about_windows(const struct analysis *analysis)
{
	return analysis->timeline.header.command[0] && analysis->count &&
	       subject_is_window(analysis->subjects[0]) &&
	       !selection_names_displays(&analysis->timeline.scope.selection);
}

static bool is_listed(const struct analysis *analysis, const struct subject *subject)
{
	if (subject_is_window(subject)) {
		for (size_t i = 0; i < analysis->count; i++) {
			if (gives_way(subject_rank(subject), subject_rank(analysis->subjects[i])))
				return false;
		}
		return true;
	}
	return !analysis_is_about_windows(analysis) &&
	       (subject_has_frames(subject) || !analysis->timeline.header.command[0] ||
		selection_names_displays(&analysis->timeline.scope.selection));
}

void analysis_finish(struct analysis *analysis)
{
	struct subject **subjects = analysis->subjects;
	int64_t end_ns = analysis->end_ns;

	for (size_t i = 0; i < analysis->total; i++) {
		struct subject *subject = subjects[i];
		size_t place = i;

		if (!subject->removed)
			subject_finish(subject, end_ns);
		if (!is_known(end_ns))
			analysis->end_ns = MAX(analysis->end_ns, subject->end_ns);
		analysis->count += subject->ever_selected;
		for (; place && rank_of(subjects[place - 1]) > rank_of(subject); place--)
			subjects[place] = subjects[place - 1];
		subjects[place] = subject;
	}
	for (size_t i = 0; i < analysis->count; i++)
		subjects[i]->listed = is_listed(analysis, subjects[i]);
}
