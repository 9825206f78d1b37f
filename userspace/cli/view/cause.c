// SPDX-License-Identifier: MIT
#include <math.h>

#include "cli/util/duration.h"
#include "cli/view/cause.h"

const struct cause_words cause_words[CAUSE_COUNT] = {
#define CAUSE(name, key_, ...) [CAUSE_##name] = { .key = key_, __VA_ARGS__ },
#include "cli/causes.def"
};

struct sentence who_of(const struct finding *finding)
{
	struct sentence out = {};

	if (finding->who && (finding->flags & FINDING_OF_POOL))
		say(&out, "%.*s*", (int)stem_length(finding->who), finding->who);
	else if (finding->who)
		say(&out, "%s", finding->who);
	return out;
}

static bool is_own_rival(const struct finding *finding)
{
	return finding->cause == CAUSE_CPU && finding->who && finding->who == finding->process;
}

struct sentence cause_in_brief(struct finding finding)
{
	const char *word = cause_words[finding.cause].word;
	struct sentence out = {};

	if (!finding.who)
		say(&out, "%s", word);
	else if (finding.cause == CAUSE_CPU)
		say(&out, "%s, which %s had", word, finding.who);
	else if (finding.cause == CAUSE_PROBE)
		say(&out, "%s of %s", word, finding.who);
	else
		say(&out, "%s%s: %s", who_of(&finding).text,
		    finding.flags & FINDING_OF_MAIN_THREAD ? " (main thread)" : "", word);
	return out;
}

static void say_subject(struct sentence *out, const struct finding *finding, const char *process)
{
	if (finding->cause == CAUSE_PROBE)
		say(out, "the kernel");
	else if (finding->cause == CAUSE_CPU || finding->cause == CAUSE_QUOTA ||
		 finding->cause == CAUSE_STOPPED || !finding->who ||
		 (finding->flags & FINDING_OF_LINK))
		say(out, "%s", process);
	else if (finding->flags & FINDING_OF_MAIN_THREAD)
		say(out, "the main thread of %s", process);
	else if (finding->who == finding->process)
		say(out, "a thread of %s other than its main one", process);
	else
		say(out, "%sthread %s of %s", finding->flags & FINDING_OF_POOL ? "a " : "",
		    who_of(finding).text, process);
}

static struct sentence words_of(const struct finding *finding, const char *process, bool is_worst)
{
	bool is_least = !(finding->flags & FINDING_WHOLE_LENGTH);
	struct sentence out = {};

	process = finding->process ?: process;
	say_subject(&out, finding, process);
	say(&out, " %s", cause_words[finding->cause].did);
	if (finding->cause == CAUSE_PROBE)
		say(&out, " %s", finding->who ?: "a connector");
	if (finding->flags & FINDING_STEADY)
		say(&out, " in every frame");
	else if (finding->length_ns)
		say(&out, " for %s%s%s",
		    is_least ? "at least " :
		    is_worst ? "up to " :
			       "",
		    duration_format(llroundf(finding->length_ns)).text,
		    is_least && is_worst ? " in the worst hitch" : "");
	if (finding->cause == CAUSE_PROBE)
		say(&out, ", and held up %s", process);
	else if (is_own_rival(finding))
		say(&out, ", while its own threads had the CPUs");
	else if (finding->cause == CAUSE_CPU && finding->who)
		say(&out, ", while %s had the CPUs", finding->who);
	return out;
}

struct sentence finding_in_words(const struct finding *finding, const char *process)
{
	return words_of(finding, process, false);
}

struct sentence cause_in_words(const struct summary *summary, const struct cause_row *row)
{
	const struct window_facts *facts = &summary->subject->facts;
	const char *own = row->link == LINK_APP ? facts->process.comm : facts->compositor;
	struct finding finding = row->finding;

	finding.flags &= ~FINDING_STEADY;
	finding.flags |= 2 * row->even_ns > row->lost_ns ? FINDING_STEADY : 0;
	return words_of(&finding,
			own[0]		      ? own :
			row->link == LINK_APP ? "the program" :
						"the compositor",
			row->hitches > 1);
}

struct sentence advice_for(const struct finding *finding)
{
	struct sentence out = {};

	if (is_own_rival(finding))
		say(&out, "Have it run fewer threads at once, or those at a lower priority.");
	else if (finding->cause == CAUSE_CPU && finding->who)
		say(&out, "Stop %s, or lower its priority with renice.", finding->who);
	else
		say(&out, "%s", cause_words[finding->cause].advice);
	return out;
}

static bool is_same_cause(const struct cause_row *a, const struct cause_row *b)
{
	return a->finding.cause == b->finding.cause && a->finding.who == b->finding.who &&
	       (a == b || a->finding.cause == CAUSE_CPU || a->finding.cause == CAUSE_QUOTA ||
		a->finding.cause == CAUSE_PROBE);
}

struct cause_row cause_of_all_links(const struct summary *summary, const struct cause_row *row)
{
	const struct causes *causes = &summary->subject->motion.causes;
	struct cause_row sum = { .finding = row->finding, .link = row->link };

	for (const struct cause_row *each = causes->at; each < causes->at + causes->count; each++) {
		if (!is_same_cause(each, row))
			continue;
		sum.hitches += each->hitches;
		sum.lost_ns += each->lost_ns;
		sum.steady_ns += each->steady_ns;
		sum.even_ns += each->even_ns;
	}
	return sum;
}

const struct cause_row *leading_cause(const struct summary *summary)
{
	const struct subject *subject = summary->subject;
	const struct causes *causes = &subject->motion.causes;

	/* Skips and a starved stream have no cause, and may be what is most wrong. */
	return summary->health > HEALTH_SMOOTH && causes->count && is_news(&causes->at->finding) &&
			       causes->at->lost_ns >= faults_total(&subject->motion.faults,
								   FAULT_SKIP | FAULT_STARVED)
							      .lost_ns ?
		       causes->at :
		       NULL;
}

bool next_cause(const struct summary *summary, const struct cause_row *lead, struct cause_row *next)
{
	const struct causes *causes = &summary->subject->motion.causes;

	for (const struct cause_row *each = causes->at; each < causes->at + causes->count; each++) {
		/* A wait for a CPU that nobody is named for adds nothing to one that somebody is.
		 */
		if (!is_news(&each->finding) ||
		    (lead && (is_same_cause(each, lead) ||
			      (each->finding.cause == CAUSE_CPU &&
			       lead->finding.cause == CAUSE_CPU && !each->finding.who))))
			continue;
		*next = cause_of_all_links(summary, each);
		return true;
	}
	return false;
}
