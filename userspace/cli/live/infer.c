// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/live/infer.h"
#include "cli/live/join.h"
#include "common/units.h"

/* For a compositor's first commit, and for one that is stuck. Its windows' entries wait as long. */
#define FIRST_PATIENCE_NS (100 * NS_PER_MS)
#define PATIENCE_NS (2 * NS_PER_S)
/* A running compositor calls back within so many refreshes of its submit. */
#define NEAR_PERIODS 2
/* One that calls back just after it submits takes no longer. */
#define CALLBACK_DELAY_NS (NS_PER_MS / 2)
/* Nor does one that tears take longer to submit. */
#define TEARING_DELAY_NS (2 * NS_PER_MS)
/* Xwayland makes its modes up, so their periods are a little off. */
#define ALIKE_PARTS 50
#define SETTLING_FRAMES 20
/* One picture waits for the display, and another behind it. */
#define MOST_OWED_FLIPS 2

static bool is_flipper(const struct flip_evidence *evidence, int64_t pid)
{
	for (int i = 0; i < FLIPPER_COUNT && pid; i++) {
		if (evidence->flippers[i] == pid)
			return true;
	}
	return false;
}

bool manager_is_no_compositor(const struct flip_evidence *evidence)
{
	for (size_t i = 0; i < evidence->flips->count; i++) {
		int64_t pid = evidence->flips->lists[i].framer;

		if (is_flipper(evidence, pid) && evidence->flippers[FLIPPER_MANAGER] &&
		    pid != evidence->flippers[FLIPPER_MANAGER])
			return true;
	}
	return false;
}

/* The compositor's first picture that was displayed and submitted after these times, or NULL. */
static const struct flip *first_after(const struct flip_evidence *evidence,
				      const struct flip_list *list, int64_t display_ns,
				      int64_t submit_ns)
{
	for (size_t place = flips_first_from(list, display_ns + 1); place < list->count; place++) {
		const struct flip *flip = &list->flips[place];

		if (is_flipper(evidence, flip->framer) && flip->submit_ns >= submit_ns)
			return flip;
	}
	return NULL;
}

/*
 * Some compositors call back before they submit, and some after, but all before it is done. With
 * tearing or variable refresh, or a submit at the last moment, the nearest submit has to tell.
 */
static const struct flip *flip_of_clue(const struct flip_evidence *evidence,
				       const struct flip_list *list, const struct entry *entry)
{
	int64_t clue_ns = entry->clue_ns;
	const struct flip *after, *before;
	size_t place;

	if (!(entry->flags & ENTRY_CALLED_BACK))
		return first_after(evidence, list, clue_ns, clue_ns);
	place = flips_first_from(list, clue_ns + 1);
	while (place < list->count && list->flips[place].done_ns <= clue_ns)
		place++;
	after = first_after(evidence, list, place ? list->flips[place - 1].display_ns : 0,
			    entry->commit_ns - X11_STAMP_ERROR_NS);
	if (!place)
		return after;
	before = &list->flips[place - 1];
	if (is_flipper(evidence, before->framer) &&
	    (before->flags & (PRESENTSTAT_PRESENT_ASYNC | PRESENTSTAT_PRESENT_VRR) ||
	     clue_ns - before->submit_ns < CALLBACK_DELAY_NS) &&
	    before->submit_ns > entry->commit_ns - X11_STAMP_ERROR_NS &&
	    clue_ns - before->submit_ns < (after ? after->submit_ns - clue_ns : before->period_ns))
		return before;
	return after;
}

static bool is_near(const struct flip *flip, int64_t time_ns)
{
	return flip && llabs(flip->submit_ns - time_ns) < NEAR_PERIODS * flip->period_ns;
}

/* Xwayland passes what was drawn on to the compositor only while no callback is due. */
static void pass_other(const struct flip_evidence *evidence, const struct flip_list *list,
		       const struct entry *entry, int64_t drawn_ns, struct passage *last)
{
	int64_t passed_ns = MAX(drawn_ns, last->callback_ns);
	const struct flip *flip;

	if (drawn_ns <= last->passed_ns || passed_ns >= entry->copied_ns)
		return;
	flip = first_after(evidence, list,
			   MAX(passed_ns, last->was_called_back ? 0 : last->display_ns), passed_ns);
	if (is_near(flip, passed_ns))
		*last = (struct passage){ passed_ns, flip->submit_ns, flip->display_ns, false, 0 };
}

/* Where a frame goes, unless the next replaces it. */
struct way {
	/* The commit of its clue, and the one that shows it. Either may be NULL. */
	const struct flip *own, *flip;
	/* Just before the frame, and with it. */
	struct passage before, after;
};

static struct way way_of(const struct flip_evidence *evidence, const struct flip_list *list,
			 const struct entry *entry, const struct passage *last)
{
	const struct flip *own = flip_of_clue(evidence, list, entry), *flip = own;
	bool called_back = entry->flags & ENTRY_CALLED_BACK, is_taken, is_held;
	struct passage before = *last;
	int64_t callback_ns;

	for (int i = 0; i < last->owed_flips; i++) {
		const struct flip *owed = first_after(evidence, list, before.display_ns, 0);

		if (owed)
			before = (struct passage){ .display_ns = owed->display_ns };
	}
	for (int i = 0; i < JOURNAL_OTHERS && entry->copied_ns; i++)
		pass_other(evidence, list, entry, entry->others_ns[i], &before);
	if (own && (entry->flags & ENTRY_WAS_HELD))
		before = (struct passage){ .display_ns = MAX(own->display_ns, before.display_ns) };
	is_taken = own && own->display_ns <= before.display_ns;
	is_held = entry->copied_ns &&
		  (before.was_called_back ? before.callback_ns > entry->copied_ns : is_taken);
	/* No queue is longer than one, and a mistake must not grow. */
	if (is_held || (is_taken && own->display_ns == before.display_ns &&
			(entry->flags & ENTRY_TAKES_TURNS)))
		flip = first_after(evidence, list, before.display_ns, 0);
	if (!own || !flip)
		return (struct way){};
	callback_ns = called_back ? entry->clue_ns : own->submit_ns + CALLBACK_DELAY_NS / 2;
	return (struct way){ own,
			     flip,
			     before,
			     { is_held		? callback_ns :
			       entry->copied_ns ?:
						  entry->commit_ns,
			       is_held ? flip->submit_ns : callback_ns, flip->display_ns,
			       called_back && !is_held, 0 } };
}

/* X servers, and mutter, call the kernel's HDMI-A-1 HDMI-1. */
static bool is_named(const struct flip_list *list, const struct entry *entry)
{
	const char *output = entry->output, *connector = list->connector;

	if (!strncmp(connector, "HDMI-A", strlen("HDMI-A")) &&
	    strncmp(output, "HDMI-A", strlen("HDMI-A")) != 0)
		return !strncmp(output, "HDMI", strlen("HDMI")) &&
		       !strncmp(output + strlen("HDMI"), connector + strlen("HDMI-A"),
				sizeof(entry->output) - strlen("HDMI"));
	return connector[0] && !strncmp(output, connector, sizeof(entry->output));
}

/* The higher, the likelier that the window is on that display. 0 if it cannot be. */
static int rank_of(const struct flip_evidence *evidence, const struct flip_list *list,
		   const struct entry *entry, const struct trail *trail)
{
	bool has_moved = memcmp(trail->settled.output, entry->output, sizeof(entry->output)) != 0;

	if (!is_flipper(evidence, list->framer))
		return 0;
	if (is_named(list, entry))
		return 16;
	return 1 + 8 * (llabs(list->period_ns - entry->period_ns) < list->period_ns / ALIKE_PARTS) +
	       4 * is_near(flip_of_clue(evidence, list, entry), entry->clue_ns) +
	       2 * (same_subject(&list->id, &trail->settled.display) != has_moved);
}

/* Returns NULL if there is none, or if two are as likely. */
static const struct flip_list *choose_display(const struct flip_evidence *evidence,
					      const struct entry *entry, const struct trail *trail)
{
	const struct flip_list *best = NULL;
	int highest = 0;

	for (size_t i = 0; i < evidence->flips->count; i++) {
		int rank = rank_of(evidence, &evidence->flips->lists[i], entry, trail);

		if (rank >= highest)
			best = rank > highest ? &evidence->flips->lists[i] : NULL;
		highest = rank > highest ? rank : highest;
	}
	return best;
}

/* Had it waited its turn, the compositor would have gone on without the program's next frame. */
static bool turn_never_came(const struct way *way, const struct entry *next)
{
	int64_t chance_ns = way->flip->flags & PRESENTSTAT_PRESENT_ASYNC ? TEARING_DELAY_NS :
									   way->flip->period_ns;

	return way->flip != way->own && next &&
	       next->commit_ns - X11_STAMP_ERROR_NS > way->before.display_ns + chance_ns &&
	       way->flip->submit_ns > next->commit_ns - X11_STAMP_ERROR_NS &&
	       is_near(way->flip, next->commit_ns);
}

/* By the next: in Xwayland, before that passed it on, or in the compositor. */
static bool is_replaced(const struct flip_evidence *evidence, const struct flip_list *list,
			const struct way *way)
{
	const struct entry *next = evidence->next;
	const struct flip *flip = next ? way_of(evidence, list, next, &way->after).flip : NULL;

	return (flip && flip <= way->flip) ||
	       (next && next->copied_ns && next->copied_ns <= way->after.passed_ns);
}

static bool falls_in_gap(const struct flip_list *list, int64_t time_ns)
{
	size_t place = flips_first_from(list, time_ns);

	return place < list->count && list->flips[place].follows_gap;
}

static enum inference settle(struct present *frame, enum presentstat_outcome outcome)
{
	frame->outcome = outcome;
	return INFERRED;
}

/* Xorg shows a full-screen window's copies with no commit at all. */
static enum inference settle_without_flip(const struct flip_evidence *evidence,
					  const struct entry *entry, struct trail *trail,
					  struct present *frame)
{
	if (!trail->last.display_ns || entry->kind != ENTRY_SHOWN ||
	    !(entry->copied_ns || (entry->flags & (ENTRY_CALLED_BACK | ENTRY_TAKES_TURNS))))
		return NOT_INFERRED;
	if ((entry->flags & ENTRY_TAKES_TURNS) && trail->last.owed_flips < MOST_OWED_FLIPS)
		trail->last.owed_flips++;
	if (evidence->next && evidence->until_ns != INT64_MAX)
		return settle(frame, PRESENTSTAT_OUTCOME_SUPERSEDED);
	/* With no flip, it cannot have been on the screen meanwhile. */
	frame->flags |= FRAME_UNANSWERED;
	return settle(frame, PRESENTSTAT_OUTCOME_UNOBSERVED);
}

/* The X server learns of a move a little before or after the flips show it. */
static void note_display(struct trail *trail, const struct flip_list *list,
			 const struct entry *entry)
{
	struct placing now = { .display = list->id };

	memcpy(now.output, entry->output, sizeof(now.output));
	if (!same_subject(&now.display, &trail->latest.display) ||
	    memcmp(now.output, trail->latest.output, sizeof(now.output)) != 0)
		trail->frames_placed = 0;
	trail->latest = now;
	if (++trail->frames_placed == SETTLING_FRAMES || !trail->settled.display.kind)
		trail->settled = now;
}

enum inference infer_frame(const struct flip_evidence *evidence, const struct entry *entry,
			   struct trail *trail, struct present *frame)
{
	const struct flip_list *list = choose_display(evidence, entry, trail);
	int64_t waited_ns = evidence->until_ns - entry->clue_ns;
	const struct entry *next = evidence->next;
	struct passage last;
	struct way way;

	/* Another display's commit may yet be the nearer. */
	if (waited_ns < FIRST_PATIENCE_NS && (!list || evidence->flips->count > 1))
		return NOT_YET_INFERRED;
	if (!list || falls_in_gap(list, entry->clue_ns))
		return NOT_INFERRED;
	last = trail->last;
	/* Nothing waits for another display's flip. */
	if (trail->frames_placed && !same_subject(&list->id, &trail->latest.display))
		last = (struct passage){ entry->copied_ns, 0, last.display_ns, true, 0 };
	way = way_of(evidence, list, entry, &last);
	if (waited_ns < PATIENCE_NS && (!way.flip || way.flip->display_ns > evidence->until_ns ||
					(entry->kind == ENTRY_DISCARDED && !next)))
		return NOT_YET_INFERRED;
	if (!way.flip || way.flip->submit_ns - entry->clue_ns > PATIENCE_NS)
		return settle_without_flip(evidence, entry, trail, frame);
	if (is_replaced(evidence, list, &way) ||
	    (entry->kind == ENTRY_DISCARDED && way.flip->display_ns < way.before.display_ns)) {
		trail->last = way.before;
		return settle(frame, PRESENTSTAT_OUTCOME_SUPERSEDED);
	}
	if (way.flip->display_ns <= way.before.display_ns || turn_never_came(&way, next))
		return settle(frame, PRESENTSTAT_OUTCOME_UNOBSERVED);
	join_to(frame, list, way.flip);
	frame->route.inferred = true;
	trail->last = way.after;
	note_display(trail, list, entry);
	return settle(frame, PRESENTSTAT_OUTCOME_SHOWN);
}
