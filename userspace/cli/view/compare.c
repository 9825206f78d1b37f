// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/view/compare.h"

/* Runs of one program differ by themselves, so a figure must differ by both of these to count. */
struct criterion {
	double (*value)(const struct summary *summary);
	const char *words;
	bool more_is_better;
	double least, least_share;
};

/* Of hitches, slowdowns and pauses together, in milliseconds a second. */
static double time_lost(const struct summary *summary)
{
	const struct motion *motion = &summary->subject->motion;
	/* Against a target, the pauses are among the hitches already. */
	double paused_ns = summary->subject->timeline->scope.target_fps ? 0 : motion->paused_ns;

	return 1000 * (motion->all.lost_ns + motion->slowdown.lost_ns + paused_ns) /
	       (motion->all.ns + paused_ns);
}

static double fps(const struct summary *summary)
{
	return summary->fps;
}

static double low_1_fps(const struct summary *summary)
{
	return summary->low_1_fps;
}

static double latency(const struct summary *summary)
{
	return summary->latency.p50;
}

/* The first WEIGHTY each have a vote beside the health. The others decide only if none is cast. */
#define WEIGHTY 2
static const struct criterion criteria[] = {
	{ time_lost, "lost %.1f ms in each second, against %.1f", false, 1, 0.2 },
	{ fps, "showed %.1f fps, against %.1f", true, 1, 0.25 },
	{ fps, "showed %.1f fps, against %.1f", true, 1, 0.05 },
	{ low_1_fps, "had a 1%% low of %.1f fps, against %.1f", true, 1, 0.1 },
	{ latency, "had a median latency of %.1f ms, against %.1f", false, 1, 0.2 },
};

/* What speaks for A, and for B. */
struct ballot {
	int votes[2];
	struct sentence reasons[2];
};

static struct sentence *vote(struct ballot *ballot, bool for_b, int weight)
{
	say(&ballot->reasons[for_b], "%s", ballot->votes[for_b] ? ", and " : "");
	ballot->votes[for_b] += weight;
	return &ballot->reasons[for_b];
}

static void count_votes(const struct summary sides[2], struct ballot *ballot)
{
	enum health a = sides[0].health, b = sides[1].health;

	if (a != b)
		say(vote(ballot, b < a, abs((int)a - (int)b)), "was %s, not %s",
		    name_of(health_names, b < a ? b : a), name_of(health_names, b < a ? a : b));
	for (size_t i = 0;
	     i < COUNT_OF(criteria) && (i < WEIGHTY || !(ballot->votes[0] + ballot->votes[1]));
	     i++) {
		const struct criterion *criterion = &criteria[i];
		double values[2] = { criterion->value(&sides[0]), criterion->value(&sides[1]) };
		bool for_b = (values[1] > values[0]) == criterion->more_is_better;

		if (fabs(values[0] - values[1]) >=
		    fmax(criterion->least, criterion->least_share * fmax(values[0], values[1])))
			say(vote(ballot, for_b, 1), criterion->words, values[for_b],
			    values[!for_b]);
	}
}

static void decide(struct pair *pair)
{
	enum health a = pair->sides[0].health, b = pair->sides[1].health;
	struct ballot ballot = {};
	bool for_b;

	if (!a || !b) {
		say(&pair->verdict, "Neither can be called better, since %s judged.",
		    a ? "B was not" :
		    b ? "A was not" :
			"neither was");
		return;
	}
	count_votes(pair->sides, &ballot);
	for_b = ballot.votes[1] > ballot.votes[0];
	pair->better = ballot.votes[0] == ballot.votes[1] ? BETTER_NEITHER :
		       for_b				  ? BETTER_B :
							    BETTER_A;
	if (pair->better != BETTER_NEITHER)
		say(&pair->verdict, "%s is better: it %s.", for_b ? "B" : "A",
		    ballot.reasons[for_b].text);
	else if (ballot.votes[0])
		say(&pair->verdict, "Neither is clearly better. A %s.", ballot.reasons[0].text);
	else
		say(&pair->verdict, "Neither is clearly better: both are %s.",
		    name_of(health_names, a));
	if (ballot.votes[!for_b])
		say(&pair->verdict, " But %s %s.", for_b ? "A" : "B", ballot.reasons[!for_b].text);
}

/* How surely two subjects are the same; 0 if they are not. Ids change from boot to boot. */
static int likeness(const struct subject *a, const struct subject *b)
{
	const struct window_facts *facts[] = { &a->facts, &b->facts };
	const char *connector = a->main_display.connector;
	/* Else an idle namesake would take the place of the one with frames. */
	int both_have_frames = a->frames && b->frames ? 3 : 0;

	if (a->id.kind != b->id.kind || !a->listed || !b->listed)
		return 0;
	if (subject_is_window(a))
		return both_have_frames + (strcmp(facts[0]->process.comm, facts[1]->process.comm) ?
						   0 :
					   strcmp(facts[0]->title, facts[1]->title) ? 1 :
										      2);
	if (a->id.card == b->id.card && connector[0] &&
	    !strcmp(connector, b->main_display.connector))
		return both_have_frames + 2;
	return both_have_frames + same_subject(&a->id, &b->id);
}

static void find_partners(struct analysis analyses[2])
{
	for (int wanted = 5; wanted; wanted--) {
		for (size_t i = 0; i < analyses[0].count * analyses[1].count; i++) {
			struct subject *a = analyses[0].subjects[i / analyses[1].count];
			struct subject *b = analyses[1].subjects[i % analyses[1].count];

			if (!a->partner && !b->partner && likeness(a, b) == wanted) {
				a->partner = b;
				b->partner = a;
			}
		}
	}
}

struct pair *compare(struct analysis analyses[2], size_t *count)
{
	struct pair *pairs =
		must(calloc(analyses[0].count + analyses[1].count + 1, sizeof(*pairs)));
	struct pair *pair = pairs;

	find_partners(analyses);
	for (size_t i = 0; i < analyses[0].count; i++) {
		struct subject *subject = analyses[0].subjects[i];

		if (!subject->partner)
			continue;
		summarise(subject, &pair->sides[0]);
		summarise(subject->partner, &pair->sides[1]);
		decide(pair++);
	}
	for (int side = 0; side < 2; side++) {
		for (size_t i = 0; i < analyses[side].count; i++) {
			if (analyses[side].subjects[i]->partner ||
			    !analyses[side].subjects[i]->listed)
				continue;
			summarise(analyses[side].subjects[i], &pair->sides[side]);
			say(&pair++->verdict, "Only %s has this one.", side ? "B" : "A");
		}
	}
	*count = pair - pairs;
	return pairs;
}

bool pair_is_whole(const struct pair *pair)
{
	return pair->sides[0].subject && pair->sides[1].subject;
}

bool pair_has_figure(const struct pair *pair, const struct figure *figure)
{
	double a = figure_value(figure, &pair->sides[0]), b = figure_value(figure, &pair->sides[1]);

	if (!figure_applies(figure, &pair->sides[0]))
		return false;
	if (figure->flags & FIGURE_IF_ANY)
		return figure->change_key && (a > 0 || b > 0);
	return figure->change_key && !((figure->flags & FIGURE_IF_KNOWN) && isnan(a) && isnan(b));
}

void pair_list(const struct pair *pair, struct table *table)
{
	table_add_column(table, "", COLUMN_WORDS);
	table_add_column(table, "A", COLUMN_NUMBERS);
	table_add_column(table, "B", COLUMN_NUMBERS);
	table_add_column(table, "B - A", COLUMN_NUMBERS);
	if (!subject_has_frames(pair->sides[0].subject) &&
	    !subject_has_frames(pair->sides[1].subject))
		return;
	for (const struct figure *figure = figures; figure->unit; figure++) {
		double a = figure_compared(figure, &pair->sides[0]),
		       b = figure_compared(figure, &pair->sides[1]);
		bool per_minute = figure->flags & FIGURE_PER_MINUTE;
		struct figure brief = { .unit = per_minute ? &(struct unit){ "", 1 } :
							     figure->unit };

		if (!pair_has_figure(pair, figure))
			continue;
		table_add(table, "%s%s", figure->label, per_minute ? " a minute" : "");
		table_add(table, "%s", figure_format(&brief, a).text);
		table_add(table, "%s", figure_format(&brief, b).text);
		table_add(table, isnan(b - a) ? "-" : "%+.*f", brief.unit->decimals, b - a);
	}
}
