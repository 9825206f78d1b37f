// SPDX-License-Identifier: MIT
#include <math.h>

#include "cli/analysis/better.h"

struct side {
	const struct motion *motion;
	double ns;
	/* The share of the time that it was off the pace; and the same if all that is unknown was.
	 */
	double share, share_at_worst;
	/* If above 0, that pace; else it is the side's own, frame by frame. */
	double pace_ns;
};

static double off_pace_ns(const struct side *side, const struct second *second)
{
	return side->pace_ns ? second->ns - side->pace_ns * second->worth : second->off_pace_ns;
}

/* How far a second was from the side's usual one. */
static double deviation_ns(const struct side *side, size_t index)
{
	const struct second *second = &side->motion->seconds[index];

	return fabs(off_pace_ns(side, second) - side->share * second->ns);
}

/* A freeze that is far longer than any in the other recording is no part of the noise. */
static double variance(const struct side *side, const struct side *other)
{
	double most_ns = UNEVEN_LOST_NS, sum = 0;

	for (size_t i = 0; i < other->motion->second_count; i++)
		most_ns = fmax(most_ns, deviation_ns(other, i));
	for (size_t i = 0; i < side->motion->second_count; i++)
		sum += pow(fmin(deviation_ns(side, i), most_ns) / side->ns, 2);
	return sum;
}

/* Hitches of very different sizes blur the time that is lost, but not their number. */
static bool breaks_more_often(const struct side *side, const struct side *other)
{
	double count = faults_total(&side->motion->faults, FAULTS_BREAKS).count;
	double others = faults_total(&other->motion->faults, FAULTS_BREAKS).count;

	return count / side->ns - others / other->ns >
	       CLEAR_COUNT * sqrt(count / pow(side->ns, 2) + others / pow(other->ns, 2));
}

static bool is_worse(const struct side *side, double share, const struct side *other,
		     double others_share)
{
	double excess = share - others_share;

	return excess >= fmax(LEAST_DIFFERENCE, ALIKE * share) &&
	       (excess > CLEAR_TIME * sqrt(variance(side, other) + variance(other, side)) ||
		breaks_more_often(side, other));
}

/* @pace_ns is the common one, or 0. */
static struct side side_of(const struct summary *summary, double pace_ns)
{
	const struct motion *motion = &summary->subject->motion;
	struct side side = { motion, summary->paced.ns, summary->off_pace_ms_per_s / 1000, 0,
			     pace_ns };
	double unknown_ns = faults_total(&motion->faults, FAULT_UNKNOWN).lost_ns;

	if (pace_ns)
		side.share = 1 - pace_ns * summary->paced.worth / side.ns;
	/* A slowdown is found only at the end, so a second's own figure lacks it. */
	else if (motion->paces.slowdown.ns)
		side.pace_ns = summary->paced.pace_ns;
	side.share_at_worst = (side.share * side.ns + unknown_ns) / (side.ns + unknown_ns);
	return side;
}

struct contest contest_of(const struct summary sides[2])
{
	double quicker_ns = fmin(sides[0].paced.pace_ns, sides[1].paced.pace_ns);
	double slower_ns = fmax(sides[0].paced.pace_ns, sides[1].paced.pace_ns);
	struct contest contest = { .paces_differ = slower_ns > (1 + SAME_PACE) * quicker_ns,
				   .b_is_worse = true };
	bool may_be_worse[2], worse[2];
	struct side both[2];

	for (int i = 0; i < 2; i++)
		contest.judged[i] = sides[i].health && !isnan(sides[i].paced.pace_ns);
	if (!contest.judged[0] || !contest.judged[1])
		return contest;
	for (int i = 0; i < 2; i++) {
		both[i] = side_of(&sides[i], contest.paces_differ ? quicker_ns : 0);
		contest.off_pace_ms_per_s[i] = 1000 * fmax(both[i].share, 0);
	}
	for (int i = 0; i < 2; i++) {
		worse[i] = is_worse(&both[i], both[i].share, &both[!i], both[!i].share_at_worst);
		may_be_worse[i] =
			is_worse(&both[i], both[i].share_at_worst, &both[!i], both[!i].share);
		contest.trade_off |= worse[i] && sides[i].health == HEALTH_SMOOTH &&
				     sides[!i].health == HEALTH_STUTTERING;
	}
	contest.b_is_worse = may_be_worse[1] || contest.trade_off;
	if (contest.trade_off || (!may_be_worse[0] && !may_be_worse[1]))
		contest.better = BETTER_NEITHER;
	else if (worse[0] || worse[1])
		contest.better = worse[0] ? BETTER_B : BETTER_A;
	return contest;
}
