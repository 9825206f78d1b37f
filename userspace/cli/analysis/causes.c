// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "cli/analysis/blame.h"
#include "cli/analysis/causes.h"
#include "cli/analysis/explain.h"
#include "cli/util/buffer.h"

/* Past this many, a new name is left out. */
#define MAX_ROWS 128

struct cause_row cause_of_frame(const struct frame *frame, int64_t lost_ns)
{
	const struct finding *own = &frame->findings[PARTY_PROGRAM];
	enum link link = main_link(frame->missed);

	if (link == LINK_COUNT && frame->time.kind == TIME_PAUSED)
		link = link_of_pause(frame);
	/* An even rate is nobody's fault if it was chosen, as a limiter's is. */
	if (frame->drifted && own->cause && own->cause != CAUSE_SLEEP)
		link = LINK_APP;
	return (struct cause_row){ .finding = finding_of_link(frame, link),
				   .link = link,
				   .lost_ns = (double)lost_ns };
}

static bool have_same_name(const struct finding *a, const struct finding *b)
{
	if (!a->who || !b->who)
		return a->who == b->who;
	/* DP-1 and DP-2 are no pool, and nor is a main thread part of one. */
	if (a->doubt < DOUBT_HELPER || b->doubt < DOUBT_HELPER)
		return a->who == b->who && !((a->flags ^ b->flags) & FINDING_OF_MAIN_THREAD);
	return have_same_stem(a->who, b->who);
}

static bool say_the_same(const struct finding *a, const struct finding *b)
{
	return a->cause == b->cause && have_same_name(a, b);
}

static struct cause_row *find_row(const struct causes *causes, const struct cause_row *like,
				  bool of_any_doubt)
{
	for (struct cause_row *each = causes->at; each < causes->at + causes->count; each++) {
		if (each->link == like->link && say_the_same(&each->finding, &like->finding) &&
		    (of_any_doubt || !each->finding.doubt == !like->finding.doubt))
			return each;
	}
	return NULL;
}

static struct finding without_doubt(struct finding finding)
{
	if (finding.doubt != DOUBT_NAME)
		return (struct finding){ .evidence_ns = finding.evidence_ns };
	finding.who = NULL;
	finding.doubt = DOUBT_NONE;
	return finding;
}

/* One set of evidence can serve many frames, which may differ in their link or their pace. */
static bool are_one_sighting(const struct finding *a, const struct finding *b)
{
	return a->evidence_ns && a->evidence_ns == b->evidence_ns;
}

static void add_to_row(struct cause_row *sum, const struct cause_row *part, double share)
{
	struct finding *kept = &sum->finding, old = *kept;
	const struct finding *added = &part->finding;

	if (added->length_ns > kept->length_ns || (kept->flags & ~added->flags & FINDING_OF_LINK))
		*kept = *added;
	if (old.who != added->who || ((old.flags | added->flags) & FINDING_OF_POOL))
		kept->flags |= FINDING_OF_POOL;
	kept->doubt = MAX(old.doubt, added->doubt);
	kept->evidence_ns = added->evidence_ns;
	sum->sightings +=
		MAX(part->sightings, !!added->evidence_ns) - are_one_sighting(&old, added);
	sum->hitches += part->hitches;
	sum->lost_ns += share * part->lost_ns;
	sum->steady_ns += share * part->steady_ns;
	sum->even_ns += share * part->even_ns;
}

static void add(struct causes *causes, struct cause_row part, double share, bool of_any_doubt)
{
	struct cause_row *sum = find_row(causes, &part, of_any_doubt);

	if (!sum && part.finding.who && causes->count >= MAX_ROWS) {
		part.finding = without_doubt(part.finding);
		sum = find_row(causes, &part, of_any_doubt);
	}
	if (!sum) {
		causes->at = array_grow(causes->at, causes->count, &causes->capacity, sizeof(*sum));
		sum = &causes->at[causes->count++];
		*sum = (struct cause_row){ .finding = part.finding, .link = part.link };
		sum->finding.evidence_ns = 0;
	}
	add_to_row(sum, &part, share);
}

void causes_add(struct causes *causes, const struct cause_row *row)
{
	struct cause_row part = *row;

	part.even_ns = part.finding.flags & FINDING_STEADY ? part.lost_ns : 0;
	add(causes, part, 1, false);
}

void causes_merge(struct causes *causes, const struct causes *part, double share)
{
	for (size_t i = 0; i < part->count; i++)
		add(causes, part->at[i], share, false);
}

/* Whether @other was examined, and got no better answer than @row's might have been. */
static bool is_unexplained_beside(const struct cause_row *row, const struct cause_row *other)
{
	const struct finding *finding = &other->finding;
	bool is_stray = finding->doubt && other->sightings < RECURRING;

	if (row->finding.doubt == DOUBT_NAME)
		return finding->cause == CAUSE_CPU && (!finding->who || is_stray);
	return other->link == row->link && finding->doubt != DOUBT_NAME &&
	       (!finding->cause || is_stray);
}

/* A bystander is at work in some hitches by chance, but in few of those that nothing explains. */
static bool recurs(const struct causes *causes, const struct cause_row *row)
{
	double seen = 0, unexplained = 0;

	for (const struct cause_row *each = causes->at; each < causes->at + causes->count; each++) {
		if (say_the_same(&each->finding, &row->finding))
			seen += each->sightings -
				(each != row && are_one_sighting(&each->finding, &row->finding));
		else if (is_unexplained_beside(row, each))
			unexplained += each->sightings;
	}
	return seen >= RECURRING &&
	       (seen >= unexplained || (row->finding.doubt != DOUBT_PACED && seen > RECURRING &&
					seen >= HELPER_SHARE * (seen + unexplained)));
}

static int costliest_first(const void *one, const void *other)
{
	const struct cause_row *a = one, *b = other;

	return (a->lost_ns < b->lost_ns) - (a->lost_ns > b->lost_ns) ?:
		       (int)a->finding.cause - (int)b->finding.cause ?:
								       (int)a->link - (int)b->link;
}

void causes_settle(struct causes *found, struct causes *said)
{
	for (struct cause_row *each = found->at; each < found->at + found->count; each++) {
		struct cause_row row = *each;

		each->holds = !each->finding.doubt || recurs(found, each);
		if (!each->holds)
			row.finding = without_doubt(row.finding);
		if (row.lost_ns > 0 || row.hitches)
			add(said, row, 1, true);
	}
	if (said->count)
		qsort(said->at, said->count, sizeof(*said->at), costliest_first);
}

struct finding causes_confirm(const struct causes *found, const struct cause_row *row)
{
	const struct cause_row *sum = row->finding.doubt ? find_row(found, row, false) : NULL;

	return !row->finding.doubt || (sum && sum->holds) ? row->finding :
							    without_doubt(row->finding);
}

void causes_free(struct causes *causes)
{
	free(causes->at);
	*causes = (struct causes){};
}
