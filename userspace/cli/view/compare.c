// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/view/compare.h"

static void say_winner(struct pair *pair, bool b)
{
	const struct summary *winner = &pair->sides[b], *loser = &pair->sides[!b];
	const double *off = pair->contest.off_pace_ms_per_s;

	say(&pair->verdict,
	    "%s is better: it was off the pace for %.1f ms in each second, against %.1f",
	    b ? "B" : "A", off[b], off[!b]);
	if (pair->contest.paces_differ)
		say(&pair->verdict, ", and showed %.1f fps, against %.1f", winner->overall_fps,
		    loser->overall_fps);
	say(&pair->verdict, ".");
}

/* It does not decide: a lower latency is often bought with a worse picture. */
static void say_latency(struct pair *pair)
{
	double a = pair->sides[0].latency.p50, b = pair->sides[1].latency.p50;

	if (fabs(a - b) >= fmax(1, 0.2 * fmax(a, b)))
		say(&pair->verdict, " %s had the lower median latency: %.1f ms, against %.1f.",
		    b < a ? "B" : "A", fmin(a, b), fmax(a, b));
}

static void decide(struct pair *pair)
{
	const struct summary *sides = pair->sides;
	const struct contest *contest = &pair->contest;
	const double *off = contest->off_pace_ms_per_s;
	bool b;

	pair->contest = contest_of(sides);
	b = contest->b_is_quicker;
	if (!contest->judged[0] || !contest->judged[1]) {
		say(&pair->verdict, "Neither can be called better, since %s judged.",
		    contest->judged[0] ? "B was not" :
		    contest->judged[1] ? "A was not" :
					 "neither was");
		return;
	}
	if (contest->better == BETTER_UNKNOWN)
		say(&pair->verdict,
		    "Neither can be called better, since the time that could not be judged may hide the difference.");
	else if (contest->trade_off)
		say(&pair->verdict,
		    "Neither is clearly better: %s was steadier, at %.1f fps, and %s quicker, at %.1f.",
		    b ? "A" : "B", sides[!b].fps, b ? "B" : "A", sides[b].fps);
	else if (contest->better == BETTER_NEITHER)
		say(&pair->verdict,
		    "There is no clear difference: A was off the pace for %.1f ms in each second, and B for %.1f.",
		    off[0], off[1]);
	else
		say_winner(pair, contest->better == BETTER_B);
	say_latency(pair);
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
		for (size_t i = 0; i < analyses[0].count; i++) {
			struct subject *a = analyses[0].subjects[i];

			for (size_t j = 0; !a->partner && a->listed && j < analyses[1].count; j++) {
				struct subject *b = analyses[1].subjects[j];

				if (!b->partner && likeness(a, b) == wanted) {
					a->partner = b;
					b->partner = a;
				}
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
