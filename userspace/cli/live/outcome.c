// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "cli/event/keys.h"
#include "cli/live/join.h"
#include "cli/live/outcome.h"
#include "window/join.h"

#define LOOK_AHEAD 256

static void init_frame(struct event *event, const struct entry *entry)
{
	static const int outcomes[] = { [ENTRY_SHOWN] = PRESENTSTAT_OUTCOME_SHOWN,
					[ENTRY_DISCARDED] = PRESENTSTAT_OUTCOME_SUPERSEDED,
					[ENTRY_UNOBSERVED] = PRESENTSTAT_OUTCOME_UNOBSERVED };
	struct present *frame = &event->present;

	event_init(event, EVENT_WINDOW_FRAME);
	frame->id = entry->id;
	frame->outcome = outcomes[entry->kind];
	frame->flags = (entry->flags & ENTRY_FENCED ? PRESENTSTAT_PRESENT_FENCED : 0) |
		       (entry->flags & ENTRY_UNANSWERED ? FRAME_UNANSWERED : 0) |
		       (entry->flags & ENTRY_UNASKED ? FRAME_UNASKED : 0);
	frame->route.exact = false;
	frame->route.asked_ns = known_time(entry->asked_ns);
	frame->route.callback_ns = known_time(entry->callback_ns);
	frame->route.answer_ns = known_time(entry->answer_ns);
	frame->route.relay_waited_ns = known_time(entry->relay_waited_ns);
	frame->route.deferred = entry->deferred;
	frame->submit_ns = known_time(entry->commit_ns);
	frame->ready_ns = known_time(entry->ready_ns);
}

static enum ps_match show(struct present *frame, const struct entry *entry,
			  const struct journal_place *place)
{
	bool is_presents = place->journal->source == SOURCE_X11, exact;
	int64_t commit_ns = frame->submit_ns;

	frame->display_ns = known_time(entry->display_ns);
	frame->period_ns = entry->period_ns;
	/* Present's frame joins only if the X server flipped to it, which it may within a stamp. */
	frame->submit_ns = is_presents ? UNKNOWN : commit_ns;
	exact = !(entry->flags & ENTRY_NO_FLIP) && join_frame(place->flips, frame);
	frame->submit_ns = commit_ns;
	if ((entry->flags & ENTRY_DIRECT) || (exact && is_presents))
		frame->flags |= FRAME_DIRECT;
	return exact ? PS_EXACT : PS_REPORTED;
}

/* The window's next shown frame, if the compositor gave it the same flip, and that can be. */
static enum ps_match find_rival(const struct journal_place *place, const struct entry *entry)
{
	struct entry next;

	for (uint64_t ahead = 1;
	     ahead <= LOOK_AHEAD && journal_read(place->journal, place->position + ahead, &next) &&
	     next.time_ns < entry->time_ns + SETTLE_NS;
	     ahead++) {
		if (next.window != entry->window || next.kind != ENTRY_SHOWN ||
		    next.display_ns <= next.commit_ns)
			continue;
		if (!ps_same_flip(next.display_ns, entry->display_ns))
			break;
		return show(&(struct present){ .submit_ns = known_time(next.commit_ns) }, &next,
			    place);
	}
	return PS_NO_FRAME;
}

static void settle_as_told(const struct journal_place *place, const struct entry *entry,
			   struct trail *trail, struct present *frame)
{
	struct present shown = *frame;
	enum ps_match own = show(&shown, entry, place);

	frame->outcome = ps_outcome(frame->submit_ns, shown.display_ns, trail->told_ns, own,
				    find_rival(place, entry));
	if (frame->outcome != PRESENTSTAT_OUTCOME_SHOWN)
		return;
	trail->told_ns = entry->display_ns;
	*frame = shown;
}

static struct flip_evidence evidence_at(const struct journal_place *place)
{
	struct flip_evidence evidence = { .flips = place->flips, .until_ns = place->until_ns };

	for (int i = 0; i < FLIPPER_COUNT; i++)
		evidence.flippers[i] = place->journal->flippers[i];
	return evidence;
}

static bool has_clue(const struct entry *entry)
{
	return is_known(known_time(entry->clue_ns)) && entry->commit_ns >= 0 &&
	       entry->commit_ns <= EVENT_MAX_VALUE;
}

static enum inference infer(const struct journal_place *place, const struct entry *entry,
			    struct trail *trail, struct present *frame)
{
	struct flip_evidence evidence = evidence_at(place);
	struct entry next;

	for (uint64_t ahead = 1; ahead <= LOOK_AHEAD && !evidence.next &&
				 journal_read(place->journal, place->position + ahead, &next);
	     ahead++) {
		if (next.window == entry->window && has_clue(&next))
			evidence.next = &next;
	}
	return infer_frame(&evidence, entry, trail, frame);
}

bool frame_of_entry(const struct journal_place *place, const struct entry *entry,
		    struct trail *trail, struct event *event)
{
	struct present *frame = &event->present;
	enum inference inference = NOT_INFERRED;

	init_frame(event, entry);
	if (has_clue(entry) && place->flips->count)
		inference = infer(place, entry, trail, frame);
	if (inference == NOT_INFERRED && entry->kind == ENTRY_SHOWN)
		settle_as_told(place, entry, trail, frame);
	/* An X server's stamp is rounded, and no frame is presented after its commit. */
	if (place->journal->source == SOURCE_X11 && is_known(frame->route.submit_ns))
		frame->submit_ns = MIN(frame->submit_ns, frame->route.submit_ns);
	return inference != NOT_YET_INFERRED;
}

bool answer_was_compositors(const struct journal_place *place)
{
	const struct flip_evidence evidence = evidence_at(place);

	return !manager_is_no_compositor(&evidence);
}
