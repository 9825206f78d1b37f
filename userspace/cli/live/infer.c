// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "cli/live/infer.h"
#include "cli/live/join.h"
#include "common/units.h"

/* For a compositor's first commit, and for one that is stuck. Its windows' entries wait as long. */
#define FIRST_PATIENCE_NS (100 * NS_PER_MS)
#define PATIENCE_NS (2 * NS_PER_S)
/* A running compositor calls back within so many refreshes of its submit. */
#define NEAR_PERIODS 2
/* Xwayland makes its modes up, so their periods are a little off. */
#define ALIKE_PARTS 50

static bool is_flipper(const struct evidence *evidence, int64_t pid)
{
	for (int i = 0; i < FLIPPER_COUNT && pid; i++) {
		if (evidence->flippers[i] == pid)
			return true;
	}
	return false;
}

bool manager_is_no_compositor(const struct evidence *evidence)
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
static const struct flip *first_after(const struct evidence *evidence, const struct flip_list *list,
				      int64_t display_ns, int64_t submit_ns)
{
	for (size_t place = flips_first_from(list, display_ns + 1); place < list->count; place++) {
		const struct flip *flip = &list->flips[place];

		if (is_flipper(evidence, flip->framer) && flip->submit_ns >= submit_ns)
			return flip;
	}
	return NULL;
}

/*
 * Some compositors call back before they submit, and some after, but all before the refresh. With
 * tearing or variable refresh there is no wait for that, so the nearest submit has to tell.
 */
static const struct flip *flip_of_clue(const struct evidence *evidence,
				       const struct flip_list *list, const struct entry *entry)
{
	int64_t clue_ns = entry->clue_ns;
	const struct flip *after, *before;
	size_t place;

	if (!(entry->flags & ENTRY_CALLED_BACK))
		return first_after(evidence, list, clue_ns, clue_ns);
	after = first_after(evidence, list, clue_ns, 0);
	place = flips_first_from(list, clue_ns + 1);
	before = place ? &list->flips[place - 1] : NULL;
	if (before && (before->flags & (PRESENTSTAT_PRESENT_ASYNC | PRESENTSTAT_PRESENT_VRR)) &&
	    is_flipper(evidence, before->framer) &&
	    before->submit_ns > entry->commit_ns - X11_STAMP_ERROR_NS &&
	    clue_ns - before->submit_ns < (after ? after->submit_ns - clue_ns : before->period_ns))
		return before;
	return after;
}

static const struct flip *flip_of(const struct evidence *evidence, const struct flip_list *list,
				  const struct entry *entry, int64_t taken_ns)
{
	const struct flip *flip = flip_of_clue(evidence, list, entry);

	if (flip && flip->display_ns <= taken_ns && (entry->flags & ENTRY_TAKES_TURNS))
		return first_after(evidence, list, taken_ns, 0);
	return flip;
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
static int rank_of(const struct evidence *evidence, const struct flip_list *list,
		   const struct entry *entry, const struct trail *trail)
{
	const struct flip *flip;

	if (!is_flipper(evidence, list->framer))
		return 0;
	if (is_named(list, entry))
		return 16;
	flip = flip_of_clue(evidence, list, entry);
	return 1 + 8 * (llabs(list->period_ns - entry->period_ns) < list->period_ns / ALIKE_PARTS) +
	       4 * (flip &&
		    llabs(flip->submit_ns - entry->clue_ns) < NEAR_PERIODS * flip->period_ns) +
	       2 * same_subject(&list->id, &trail->display);
}

/* Returns NULL if there is none, or if two are as likely. */
static const struct flip_list *choose_display(const struct evidence *evidence,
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

/* A frame that waited its turn would not have had to wait for the program's next, long after. */
static bool turn_never_came(const struct flip *flip, const struct entry *next, int64_t taken_ns)
{
	return next && next->commit_ns > taken_ns + NEAR_PERIODS * flip->period_ns &&
	       flip->submit_ns > next->commit_ns;
}

static enum inference settle(struct present *frame, enum presentstat_outcome outcome)
{
	frame->outcome = outcome;
	return INFERRED;
}

/* Xorg shows a full-screen window's copies with no commit at all. */
static enum inference settle_without_flip(const struct evidence *evidence,
					  const struct entry *entry, const struct trail *trail,
					  struct present *frame)
{
	if (!trail->display_ns || !(entry->flags & (ENTRY_CALLED_BACK | ENTRY_TAKES_TURNS)) ||
	    entry->kind != ENTRY_SHOWN)
		return NOT_INFERRED;
	if (evidence->next && evidence->until_ns != INT64_MAX)
		return settle(frame, PRESENTSTAT_OUTCOME_SUPERSEDED);
	return settle(frame, PRESENTSTAT_OUTCOME_UNOBSERVED);
}

enum inference infer_frame(const struct evidence *evidence, const struct entry *entry,
			   struct trail *trail, struct present *frame)
{
	const struct flip_list *list = choose_display(evidence, entry, trail);
	int64_t waited_ns = evidence->until_ns - entry->clue_ns;
	const struct entry *next = evidence->next;
	const struct flip *flip;

	/* Another display's commit may yet be the nearer. */
	if (waited_ns < FIRST_PATIENCE_NS && (!list || evidence->flips->count > 1))
		return NOT_YET_INFERRED;
	if (!list)
		return NOT_INFERRED;
	flip = flip_of(evidence, list, entry, trail->display_ns);
	if (waited_ns < PATIENCE_NS && (!flip || flip->display_ns > evidence->until_ns ||
					(entry->kind == ENTRY_DISCARDED && !next)))
		return NOT_YET_INFERRED;
	if (!flip || flip->submit_ns - entry->clue_ns > PATIENCE_NS)
		return settle_without_flip(evidence, entry, trail, frame);
	if (next && flip_of(evidence, list, next, flip->display_ns) == flip)
		return settle(frame, PRESENTSTAT_OUTCOME_SUPERSEDED);
	if (flip->display_ns <= trail->display_ns ||
	    (flip != flip_of_clue(evidence, list, entry) &&
	     turn_never_came(flip, next, trail->display_ns)))
		return settle(frame, PRESENTSTAT_OUTCOME_UNOBSERVED);
	join_to(frame, list, flip);
	frame->route.inferred = true;
	trail->display = list->id;
	trail->display_ns = flip->display_ns;
	return settle(frame, PRESENTSTAT_OUTCOME_SHOWN);
}
