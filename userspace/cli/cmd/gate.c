// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "cli/cmd/gate.h"
#include "cli/view/compare.h"
#include "cli/view/lack.h"

#define FAILED "the gate failed: "

enum health option_health(const char *command, const char *choices)
{
	for (enum health health = HEALTH_UNEVEN; health <= HEALTH_STUTTERING; health++) {
		if (!strcasecmp(optarg, name_of(health_names, health)))
			return health;
	}
	exit_usage(command, "--fail-on takes %s, not '%s'", choices, optarg);
}

/* A compositor's health says nothing of a program that was not seen. */
static bool was_seen(const struct analysis *analysis)
{
	/* In a log that takes both streams, the reason should follow the report. */
	fflush(stdout);
	if (!analysis->unseen || analysis->unseen == UNSEEN_NO_SERVER ||
	    selection_names_displays(&analysis->timeline.scope.selection))
		return true;
	message(FAILED "no frame was seen in a window of the program");
	return false;
}

/* Too little may be left of such a subject for its verdict to doubt anything. */
static bool lost_too_much(struct subject *subject)
{
	struct summary summary;

	if (!subject->listed || subject->lost == subject->withheld)
		return false;
	summarise(subject, &summary);
	return summary.health == HEALTH_UNKNOWN;
}

/* What was not measured may have been anything. */
static bool is_whole(const struct analysis *analysis)
{
	for (int reason = 0; reason < UNMEASURED_REASON_COUNT; reason++) {
		if (!analysis->lacks.of[reason].any)
			continue;
		message(FAILED "not everything was measured. %s",
			about_lack(&analysis->lacks, reason, analysis->timeline.origin_ns).text);
		return false;
	}
	for (size_t i = 0; i < analysis->count; i++) {
		if (!lost_too_much(analysis->subjects[i]))
			continue;
		message(FAILED "%s lost records, and could not be judged",
			subject_title(analysis->subjects[i]).text);
		return false;
	}
	return true;
}

int pass_gate(struct analysis *analysis, enum health fail_on)
{
	bool judged = false;

	if (!was_seen(analysis))
		return EXIT_GATE_FAILED;
	for (size_t i = 0; i < analysis->count; i++) {
		struct subject *subject = analysis->subjects[i];
		struct summary summary;

		if (!subject->listed)
			continue;
		summarise(subject, &summary);
		judged |= summary.health != HEALTH_UNKNOWN;
		if (summary.health >= fail_on)
			message(FAILED "%s is %s", subject_title(subject).text,
				name_of(health_names, summary.health));
		else if (summary.health_at_worst >= fail_on)
			message(FAILED "%s may be %s where it could not be judged",
				subject_title(subject).text, name_of(health_names, fail_on));
		else
			continue;
		return EXIT_GATE_FAILED;
	}
	if (!judged)
		message(FAILED "nothing could be judged");
	return judged && is_whole(analysis) ? EXIT_SUCCESS : EXIT_GATE_FAILED;
}

/* Returns NULL if it passes. */
static const char *complaint_of(const struct pair *pair)
{
	const struct summary *a = &pair->sides[0], *b = &pair->sides[1];

	if (!a->health)
		return b->health == HEALTH_STUTTERING ? "stutters in B, and was not judged in A" :
							NULL;
	if (!b->health)
		return "was judged in A, but not in B";
	if (!pair->contest.b_is_worse)
		return NULL;
	if (pair->contest.trade_off)
		return pair->contest.b_is_quicker ? "is less steady in B" : "is slower in B";
	return pair->contest.better == BETTER_UNKNOWN ?
		       "may be worse in B, where it could not be judged" :
		       "is worse in B";
}

int pass_gate_against(struct analysis analyses[2])
{
	const char *complaint = NULL;
	bool compared = false;
	struct pair *pairs;
	size_t count;

	if (!was_seen(&analyses[0]) || !was_seen(&analyses[1]))
		return EXIT_GATE_FAILED;
	pairs = compare(analyses, &count);
	for (const struct pair *pair = pairs; !complaint && pair < pairs + count; pair++) {
		compared |= pair->sides[0].health && pair->sides[1].health;
		complaint = complaint_of(pair);
		if (complaint)
			message(FAILED "%s %s",
				subject_title(pair->sides[1].subject ?: pair->sides[0].subject)
					.text,
				complaint);
	}
	free(pairs);
	if (!complaint && !compared)
		message(FAILED "nothing was judged in both recordings");
	return complaint || !compared || !is_whole(&analyses[0]) || !is_whole(&analyses[1]) ?
		       EXIT_GATE_FAILED :
		       EXIT_SUCCESS;
}
