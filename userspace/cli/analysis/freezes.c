// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "cli/analysis/blame.h"
#include "cli/analysis/explain.h"
#include "cli/analysis/freezes.h"
#include "cli/util/message.h"

/* The motion must outlast any other pauses that are in the way, too. */
static bool outlasts(int64_t moved_ns, int64_t still_ns)
{
	return still_ns <= FREEZE_LONGEST_NS && moved_ns >= AMID_MOTION * still_ns;
}

static bool follows_motion(const struct freezes *freezes, int64_t usual_ns)
{
	for (uint64_t ago = 0; ago < MIN(freezes->pauses + 1, PAUSES_KEPT); ago++) {
		const struct pause_mark *mark =
			&freezes->marks[(freezes->pauses - ago) % PAUSES_KEPT];

		if (outlasts(freezes->moved_ns + usual_ns - mark->moved_ns,
			     freezes->still_ns - mark->still_after_ns))
			return true;
	}
	return false;
}

/*
 * A hidden window waits for the compositor too, but nobody looks away again and again so briefly,
 * or each time for as long.
 */
static void find_repeated_waits(struct freezes *freezes, const struct frame *last)
{
	uint32_t like_it = 0;

	for (int i = 0; i < PAUSES_KEPT; i++) {
		const struct frame *other = &freezes->held[i].frame;

		if ((freezes->kept_waiting & 1 << i) &&
		    last->present.display_ns - other->present.display_ns <= STUTTERING_NS &&
		    (MAX(other->interval_ns, last->interval_ns) <= FREEZE_LONGEST_NS ||
		     are_alike(other->interval_ns, last->interval_ns)))
			like_it |= 1 << i;
	}
	if (__builtin_popcount(like_it) >= AGAIN_AND_AGAIN)
		freezes->found |= like_it;
}

/* Returns the new mark's bit, which is clear in every set. */
static uint32_t add_mark(struct freezes *freezes, int64_t still_before_ns)
{
	unsigned int place = ++freezes->pauses % PAUSES_KEPT;
	uint32_t bit = 1 << place;

	freezes->marks[place] =
		(struct pause_mark){ freezes->moved_ns, still_before_ns, freezes->still_ns };
	freezes->open &= ~bit;
	freezes->kept_waiting &= ~bit;
	freezes->found &= ~bit;
	freezes->given &= ~bit;
	return bit;
}

/* A thread that draws is not at rest while it works or is kept from it. A helper may be. */
static bool was_owed(const struct frame *pause, enum link link)
{
	struct finding finding = finding_of_link(pause, link);

	return link == LINK_CPU ||
	       (finding.cause && finding.cause != CAUSE_SLEEP && finding.doubt != DOUBT_HELPER &&
		!(finding.flags & FINDING_OF_LINK));
}

static void add_pause(struct freezes *freezes, const struct frame *frame, ptrdiff_t fault)
{
	const struct frame_time *time = &frame->time;
	/* The time that its frame would have taken anyway is motion, for either side. */
	int64_t before_ns = freezes->still_ns, usual_ns = MIN(time->usual_ns, PAUSE_NS);
	enum link link;
	bool follows;
	uint32_t bit;

	freezes->still_ns += MIN(MAX(time->seen_ns - time->usual_ns, 0), FREEZE_LONGEST_NS + 1);
	follows = follows_motion(freezes, usual_ns);
	bit = add_mark(freezes, before_ns);
	freezes->moved_ns += usual_ns;
	if (fault < 0 || !time->usual_ns || time->lost_ns || time->seen_ns <= time->usual_ns)
		return;
	freezes->held = freezes->held ?: must(malloc(PAUSES_KEPT * sizeof(*freezes->held)));
	freezes->held[freezes->pauses % PAUSES_KEPT] = (struct held_pause){ *frame, fault };
	freezes->open |= follows ? bit : 0;
	link = link_of_pause(frame);
	freezes->found |= was_owed(frame, link) ? bit : 0;
	if (link == LINK_COMPOSITOR) {
		freezes->kept_waiting |= bit;
		find_repeated_waits(freezes, frame);
	}
}

void freezes_add(struct freezes *freezes, const struct frame *frame, ptrdiff_t fault)
{
	const struct frame_time *time = &frame->time;

	if (time->kind == TIME_PAUSED || (time->kind == TIME_IDLE && time->seen_ns >= PAUSE_NS)) {
		add_pause(freezes, frame, fault);
	} else if (time->kind == TIME_AT_REST || time->seen_ns >= PAUSE_NS) {
		/* These come only before a stretch's motion, so they lengthen the last pause. */
		freezes->still_ns += MIN(time->seen_ns, FREEZE_LONGEST_NS + 1);
		freezes->marks[freezes->pauses % PAUSES_KEPT].still_after_ns = freezes->still_ns;
	} else {
		freezes->moved_ns += time->seen_ns;
	}
	for (uint32_t left = freezes->open; left; left &= left - 1) {
		const struct pause_mark *mark = &freezes->marks[__builtin_ctz(left)];
		int64_t still_ns = freezes->still_ns - mark->still_before_ns;
		uint32_t bit = left & -left;

		freezes->found |= outlasts(freezes->moved_ns - mark->moved_ns, still_ns) ? bit : 0;
		freezes->open &=
			(freezes->found & bit) || still_ns > FREEZE_LONGEST_NS ? ~bit : ~0U;
	}
}

const struct held_pause *freezes_next(struct freezes *freezes)
{
	uint32_t left = freezes->found & ~freezes->given;
	struct held_pause *held;

	if (!left)
		return NULL;
	freezes->given |= left & -left;
	held = &freezes->held[__builtin_ctz(left)];
	held->frame.time.lost_ns = held->frame.time.seen_ns - held->frame.time.usual_ns;
	blame(&held->frame, NULL);
	return held;
}

/* No motion reaches across it. */
void freezes_end_stream(struct freezes *freezes)
{
	freezes->still_ns += FREEZE_LONGEST_NS + 1;
	freezes->open = 0;
	add_mark(freezes, freezes->still_ns);
}
