// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "cli/analysis/faults.h"
#include "cli/analysis/judge.h"
#include "cli/analysis/samples.h"
#include "cli/util/buffer.h"

/* How many times as thick as elsewhere faults must lie, for a sentence to single the place out. */
#define SPELL_THICKNESS 4

size_t faults_add(struct faults *faults, struct fault fault)
{
	faults->at = array_grow(faults->at, faults->count, &faults->capacity, sizeof(fault));
	faults->at[faults->count] = fault;
	return faults->count++;
}

void faults_free(struct faults *faults)
{
	free(faults->at);
}

static void end_stretch(struct faults *faults, size_t first, size_t end, double ns, bool targeted)
{
	if (ns < SUSTAINED_NS && !targeted)
		return;
	faults->sustained_ns += ns;
	for (; first < end; first++)
		faults->at[first].weighty = targeted || faults->at[first].lost_ns >= HITCH_LEAST_NS;
}

/* Only now is it known which pauses are freezes, and so part of the motion. */
void faults_finish(struct faults *faults, double moved_ns, bool targeted)
{
	bool is_broken = faults_total(faults, FAULTS_HITCHES).lost_ns >= BROKEN_SHARE * moved_ns;
	double frozen_ns = 0, start_ns = 0;
	size_t first = 0;

	for (size_t i = 0; i < faults->count; i++) {
		struct fault *fault = &faults->at[i];

		fault->moved_ns += frozen_ns;
		frozen_ns += fault->kind == FAULT_FREEZE ? fault->lost_ns : 0;
		if (!(fault->kind & (FAULT_PAUSE | (is_broken ? 0 : FAULT_LONG_REST))))
			continue;
		end_stretch(faults, first, i, fault->moved_ns - start_ns, targeted);
		first = i;
		start_ns = fault->moved_ns;
	}
	faults->motion_ns = moved_ns + frozen_ns;
	end_stretch(faults, first, faults->count, faults->motion_ns - start_ns, targeted);
}

static void spell_add(struct spell *spell, const struct fault *fault)
{
	if (!spell->count++) {
		spell->from_ns = fault->time_ns;
		spell->least_lost_ns = fault->lost_ns;
	}
	spell->lost_ns += fault->lost_ns;
	spell->least_lost_ns = fmin(spell->least_lost_ns, fault->lost_ns);
	spell->most_lost_ns = fmax(spell->most_lost_ns, fault->lost_ns);
}

struct spell faults_total(const struct faults *faults, unsigned int kinds)
{
	struct spell total = { .ns = faults->motion_ns };

	for (size_t i = 0; i < faults->count; i++) {
		if (faults->at[i].kind & kinds)
			spell_add(&total, &faults->at[i]);
	}
	return total;
}

/* It is the stretch that lost most beyond its share. */
struct spell faults_worst_spell(const struct faults *faults, unsigned int kinds)
{
	struct spell total = faults_total(faults, kinds), worst = {}, spell = {};
	double share = total.lost_ns / total.ns, start_ns = 0;

	for (size_t i = 0; i < faults->count; i++) {
		const struct fault *fault = &faults->at[i];

		if (!(fault->kind & kinds) || !fault->weighty)
			continue;
		if (spell.lost_ns <= share * (fault->moved_ns - start_ns)) {
			spell = (struct spell){};
			start_ns = fault->moved_ns;
		}
		spell_add(&spell, fault);
		spell.ns = fault->moved_ns + fault->lost_ns - start_ns;
		if (spell.lost_ns - share * spell.ns > worst.lost_ns - share * worst.ns)
			worst = spell;
	}
	/* A few faults lie close together by chance, and evenly spread ones leave gaps at the ends.
	 */
	if (worst.count < CLOCKWORK_HITCHES ||
	    worst.ns * (1 + 2 / worst.count) > total.ns * 3 / 4 ||
	    worst.lost_ns / worst.ns <
		    SPELL_THICKNESS * (total.lost_ns - worst.lost_ns) / (total.ns - worst.ns))
		return (struct spell){};
	return worst;
}

static double counted_ns(const struct fault *fault, unsigned int kinds, bool only_weighty)
{
	return (fault->kind & kinds) && (fault->weighty || !only_weighty) ? fault->lost_ns : 0;
}

/* One fault is no spell, however long. But an unknown stretch may hide any number. */
static double toward_spell_ns(const struct fault *fault, double ns, double least_ns)
{
	return fault->kind == FAULT_UNKNOWN ? ns : fmin(ns, ceil(least_ns / 2));
}

/*
 * For each last fault, the best first one is among those that leave enough between them: the one
 * before which least had been lost, for the time that had passed.
 */
bool faults_stutter(const struct faults *faults, unsigned int kinds, double least_ns,
		    bool only_weighty)
{
	double lost_ns = 0, lost_before_ns = 0, between_ns = 0, best_start_ns = INFINITY;
	const struct fault *first = faults->at;

	for (size_t i = 0; i < faults->count; i++) {
		const struct fault *last = &faults->at[i];
		double ns = counted_ns(last, kinds, only_weighty);

		if (!ns)
			continue;
		lost_ns += ns;
		between_ns += toward_spell_ns(last, ns, least_ns);
		for (; first <= last && between_ns >= least_ns; first++) {
			ns = counted_ns(first, kinds, only_weighty);
			best_start_ns = fmin(best_start_ns,
					     lost_before_ns - STUTTERING_SHARE * first->moved_ns);
			lost_before_ns += ns;
			between_ns -= toward_spell_ns(first, ns, least_ns);
		}
		if (lost_ns - STUTTERING_SHARE * (last->moved_ns + last->lost_ns) >= best_start_ns)
			return true;
	}
	return false;
}

/* Hitches with hardly a frame between them are one tick. */
static void find_spacings(const struct faults *faults, unsigned int kinds, bool with_forced,
			  struct samples *spacings)
{
	const struct fault *tick = NULL;
	double ended_ns = 0;

	for (size_t i = 0; i < faults->count; i++) {
		const struct fault *fault = &faults->at[i];

		if (!(fault->kind & kinds) || (fault->forced && !with_forced))
			continue;
		if (!tick || fault->time_ns - ended_ns > QUICK_NS) {
			if (tick)
				samples_add(spacings, fault->time_ns - tick->time_ns);
			tick = fault;
		}
		ended_ns = fault->time_ns + (double)fault->lost_ns;
	}
}

/* Other hitches may fall between the ticks, or outnumber them elsewhere in a long recording. */
int64_t faults_period_ns(const struct faults *faults, unsigned int kinds, bool with_forced)
{
	struct samples spacings = {};
	double median_ns, sum_ns = 0, period_ns = 0, unit_ns;
	size_t run = 0, alike = 0;

	find_spacings(faults, kinds, with_forced, &spacings);
	for (size_t i = 0; i < spacings.count; i++) {
		run = run && are_alike(spacings.values[i], spacings.values[i - run]) ? run + 1 : 1;
		period_ns = run >= 2 * CLOCKWORK_HITCHES ? spacings.values[i] : period_ns;
	}
	median_ns = samples_spread(&spacings).p50 * NS_PER_MS;
	for (size_t i = 0; i < spacings.count; i++) {
		if (are_alike(spacings.values[i], median_ns)) {
			alike++;
			sum_ns += spacings.values[i];
		}
	}
	if (alike + 1 >= CLOCKWORK_HITCHES && alike >= CLOCKWORK_SHARE * spacings.count)
		period_ns = sum_ns / alike;
	samples_free(&spacings);
	/* It is good for two digits. */
	unit_ns = period_ns ? pow(10, floor(log10(period_ns)) - 1) : 1;
	return llround(round(period_ns / unit_ns) * unit_ns);
}
