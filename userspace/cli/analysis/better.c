// SPDX-License-Identifier: MIT
#include <math.h>

#include "cli/analysis/better.h"

struct side {
	const struct summary *summary;
	const struct second *seconds;
	size_t count;
	double ns, pace_ns, breaks, worst_ns;
	/* The share of the time that it was off the pace; and the same if all that is unknown was.
	 */
	double share, share_at_worst;
};

/* NAN if it has no frame that is worth anything. */
static double pace_of(const struct second *second)
{
	return second->worth ? (second->ns - second->off_pace_ns) / second->worth : NAN;
}

/* A slowdown is found only at the end, so a second's own figure lacks it. */
static bool was_slowed(const struct side *side, const struct second *second)
{
	return side->summary->slowdown_s && pace_of(second) > (1 + HITCH_EXCESS) * side->pace_ns;
}

/* By what share its pace wandered, on average. */
static double wander(const struct side *side)
{
	double sum = 0, worth = 0;

	for (const struct second *second = side->seconds; second < side->seconds + side->count;
	     second++) {
		if (!second->worth || was_slowed(side, second))
			continue;
		sum += second->worth * fabs(pace_of(second) / side->pace_ns - 1);
		worth += second->worth;
	}
	return worth ? sum / worth : 0;
}

/* A freeze that is far longer than any in the other recording is no part of the noise. */
static double noisy_ns(const struct side *side, const struct side *other,
		       const struct second *second)
{
	double most_ns = fmax(UNEVEN_LOST_NS, OUTLIER * other->worst_ns);

	return (was_slowed(side, second) ? second->ns - side->pace_ns * second->worth :
					   second->off_pace_ns) -
	       fmax(second->worst_ns - most_ns, 0);
}

/*
 * The variances of its share of time, and of its rate of breaks. They go by the change from each
 * second to the next, so that a step which lasts is not taken for noise.
 */
static void add_variances(const struct side *side, const struct side *other, double variances[2])
{
	for (size_t i = 1; i < side->count; i++) {
		const struct second *second = &side->seconds[i];

		variances[0] +=
			pow((noisy_ns(side, other, second) - noisy_ns(side, other, second - 1)) /
				    side->ns,
			    2) /
			2;
		variances[1] += pow((second->breaks - second[-1].breaks) / side->ns, 2) / 2;
	}
}

/* Hitches of very different sizes blur the time that is lost, but not their number. */
static bool is_worse(const struct side *side, double share, const struct side *other,
		     double others_share)
{
	double excess = share - others_share, variances[2] = {};
	double least_variance = side->breaks / pow(side->ns, 2) + other->breaks / pow(other->ns, 2);

	add_variances(side, other, variances);
	add_variances(other, side, variances);
	return excess >= fmax(LEAST_DIFFERENCE, ALIKE * share) &&
	       (excess > CLEAR_DIFFERENCE * sqrt(variances[0]) ||
		side->breaks / side->ns - other->breaks / other->ns >
			CLEAR_DIFFERENCE * sqrt(fmax(variances[1], least_variance)));
}

static struct side side_of(const struct summary *summary)
{
	const struct motion *motion = &summary->subject->motion;
	struct side side = { .summary = summary,
			     .seconds = motion->seconds,
			     .count = motion->second_count,
			     .ns = summary->paced.ns,
			     .pace_ns = summary->paced.pace_ns };

	for (size_t i = 0; i < side.count; i++) {
		side.breaks += side.seconds[i].breaks;
		side.worst_ns = fmax(side.worst_ns, side.seconds[i].worst_ns);
	}
	return side;
}

static void measure_against(struct side *side, double pace_ns)
{
	const struct summary *summary = side->summary;
	double unknown_ns = faults_total(&summary->subject->motion.faults, FAULT_UNKNOWN).lost_ns;

	side->share = fmax(1 - pace_ns * summary->paced.worth / side->ns, 0);
	side->share_at_worst = (side->share * side->ns + unknown_ns) / (side->ns + unknown_ns);
}

struct contest contest_of(const struct summary sides[2])
{
	struct side both[2] = { side_of(&sides[0]), side_of(&sides[1]) };
	bool quicker = both[1].pace_ns < both[0].pace_ns, may_be_worse[2], worse[2];
	double slower_by = both[!quicker].pace_ns / both[quicker].pace_ns - 1;
	struct contest contest = { .b_is_worse = true };

	for (int i = 0; i < 2; i++)
		contest.judged[i] = sides[i].health && !isnan(both[i].pace_ns);
	if (!contest.judged[0] || !contest.judged[1])
		return contest;
	/* A program that draws on demand is not slower for having had less to draw. */
	contest.paces_differ =
		2 * sides[!quicker].subject->motion.unpaced_ns <= both[!quicker].ns &&
		slower_by > fmin(fmax(SAME_PACE, WANDER * (wander(&both[0]) + wander(&both[1]))),
				 HITCH_EXCESS);
	for (int i = 0; i < 2; i++) {
		measure_against(&both[i], both[contest.paces_differ ? quicker : i].pace_ns);
		contest.off_pace_ms_per_s[i] = 1000 * both[i].share;
	}
	for (int i = 0; i < 2; i++) {
		worse[i] = is_worse(&both[i], both[i].share, &both[!i], both[!i].share_at_worst);
		may_be_worse[i] =
			is_worse(&both[i], both[i].share_at_worst, &both[!i], both[!i].share);
	}
	contest.trade_off = contest.paces_differ && !worse[quicker] &&
			    sides[quicker].health == HEALTH_STUTTERING &&
			    sides[!quicker].health <=
				    (slower_by < HITCH_EXCESS ? HEALTH_UNEVEN : HEALTH_SMOOTH);
	contest.b_is_worse = may_be_worse[1] || contest.trade_off;
	contest.b_is_quicker = quicker;
	/* A lower rate that may be chance is held against nobody, but must not win either. */
	for (int i = 0; i < 2; i++) {
		if (worse[i] &&
		    sides[i].paced.worth / both[i].ns > sides[!i].paced.worth / both[!i].ns) {
			contest.trade_off = true;
			contest.b_is_quicker = i;
		}
	}
	if (contest.trade_off || (!may_be_worse[0] && !may_be_worse[1]))
		contest.better = BETTER_NEITHER;
	else if (worse[0] || worse[1])
		contest.better = worse[0] ? BETTER_B : BETTER_A;
	return contest;
}
