// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "cli/recording/opening.h"
#include "cli/recording/write.h"

static struct event *find(const struct opening *opening, enum event_kind kind,
			  const struct subject_id *subject)
{
	for (struct event *fact = opening->facts; fact < opening->facts + opening->count; fact++) {
		if (fact->kind == kind && same_subject(&fact->subject, subject))
			return fact;
	}
	return NULL;
}

/* In the place of @old, which may be NULL. */
static void remember(struct opening *opening, struct event *old, const struct event *event)
{
	if (!old) {
		opening->facts = array_grow(opening->facts, opening->count, &opening->capacity,
					    sizeof(*event));
		old = &opening->facts[opening->count++];
	}
	memcpy(old, event, event_types[event->kind].size);
}

static void forget(struct opening *opening, struct event *fact)
{
	if (fact)
		memmove(fact, fact + 1, (opening->facts + --opening->count - fact) * sizeof(*fact));
}

/* Of a card, that is also all about its displays. */
static void forget_all_about(struct opening *opening, const struct subject_id *subject)
{
	for (size_t i = opening->count; i--;) {
		const struct subject_id *about = &opening->facts[i].subject;

		if (same_subject(about, subject) ||
		    (subject->kind == SUBJECT_CARD && about->kind == SUBJECT_DISPLAY &&
		     about->card == subject->card))
			forget(opening, &opening->facts[i]);
	}
}

/* A subject's lines are complete from its last frame that is left out. */
static void note_frame(struct opening *opening, const struct event *event)
{
	const struct present *frame = &event->present;
	int64_t time_ns = MAX(frame->display_ns, frame->submit_ns);
	struct event *fact;

	if (!is_known(time_ns))
		return;
	opening->first_ns = MIN(opening->first_ns ?: time_ns, time_ns);
	opening->last_ns = MAX(opening->last_ns, time_ns);
	if ((fact = find(opening, EVENT_HISTORY, &event->subject))) {
		fact->history.from_ns = MAX(fact->history.from_ns, time_ns);
		if (is_known(fact->history.reports_from_ns))
			fact->history.reports_from_ns = MAX(fact->history.reports_from_ns, time_ns);
	} else if ((fact = find(opening, EVENT_WINDOW, &event->subject))) {
		fact->window.from_ns = MAX(fact->window.from_ns, time_ns);
		fact = find(opening, EVENT_WINDOW_STATE, &event->subject);
		if (fact && present_is_shown(frame) &&
		    (!is_known(frame->submit_ns) || frame->submit_ns > fact->time_ns))
			forget(opening, fact);
	}
}

static void note_window(struct opening *opening, const struct event *event)
{
	struct event *old = find(opening, EVENT_WINDOW, &event->subject);
	int64_t from_ns = old ? old->window.from_ns : UNKNOWN;

	remember(opening, old, event);
	if (old)
		old->window.from_ns = from_ns;
}

void opening_note(struct opening *opening, const struct event *event)
{
	switch (event->kind) {
	case EVENT_PRESENT:
	case EVENT_WINDOW_FRAME:
		return note_frame(opening, event);
	case EVENT_WINDOW:
		return note_window(opening, event);
	case EVENT_EPOCH:
	case EVENT_HISTORY:
		return remember(opening, find(opening, event->kind, &event->subject), event);
	case EVENT_CARD:
		forget_all_about(opening, &event->subject);
		return remember(opening, NULL, event);
	case EVENT_CARD_REMOVED:
		/* One that cannot be read stays a gap in the recording until it is back. */
		if (event->end.reason == END_ERROR)
			return remember(opening, NULL, event);
		return forget_all_about(opening, &event->subject);
	case EVENT_WINDOW_STATE:
		if (event->state.state == WINDOW_CLOSED)
			forget_all_about(opening, &event->subject);
		else if (event->state.state == WINDOW_HIDDEN)
			remember(opening, find(opening, event->kind, &event->subject), event);
		return;
	case EVENT_UNMEASURED:
		/* It lasts to the end. */
		if (!is_known(event->time_ns))
			remember(opening, NULL, event);
		return;
	default:
		return;
	}
}

void opening_write(const struct opening *opening, struct buffer *out)
{
	struct event cut;

	event_init(&cut, EVENT_UNMEASURED);
	cut.unmeasured.reason = UNMEASURED_SIZE;
	cut.unmeasured.from_ns = opening->first_ns;
	cut.time_ns = opening->last_ns;
	write_line(out, &cut);
	for (size_t i = 0; i < opening->count; i++)
		write_line(out, &opening->facts[i]);
}

void opening_free(struct opening *opening)
{
	free(opening->facts);
}
