// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "pacing/plan.h"

/* A frame that is this much later than the cutoff has surely missed. */
#define HOPELESS_NS 2500000

int64_t ps_plan_cutoff_ns(const struct ps_pacer *pacer)
{
	return pacer->latch ? ps_latch_cutoff_ns(pacer->latch, pacer->grid) :
			      (int64_t)pacer->lead.cutoff_ns;
}

struct presentstat_pacing ps_plan_pacing(const struct ps_pacer *pacer)
{
	struct presentstat_pacing pacing;
	int64_t lead_ns = pacer->lead.work_ns + ps_plan_cutoff_ns(pacer);

	ps_settings_resolve(&pacer->settings, pacer->grid, pacer->load.stretch_ns, &pacing);
	if (!ps_lead_is_known(&pacer->lead))
		lead_ns =
			MAX(pacing.interval_ns, pacing.interval_ns / 2 + ps_plan_cutoff_ns(pacer));
	if (pacer->settings.max_period)
		ps_pacing_set_lead(&pacing, pacer->grid, lead_ns, pacer->settings.max_period);
	return pacing;
}

static int64_t lead_of(const struct presentstat_pacing *pacing)
{
	return pacing->period * pacing->interval_ns - pacing->offset_ns;
}

bool ps_plan_holds_frames(const struct ps_pacer *pacer)
{
	return pacer->settings.max_period ||
	       !(pacer->settings.flags & PRESENTSTAT_INTERVAL_60FPS_PLUS);
}

/* In auto mode, the time that a frame is likely to need, with a quarter of its work to spare. */
static int64_t usual_need_ns(const struct ps_pacer *pacer)
{
	if (!pacer->settings.max_period || !pacer->lead.seen)
		return PS_LATEST_NS;
	return pacer->lead.usual_ns * 5 / 4 + ps_plan_cutoff_ns(pacer);
}

void ps_plan_restart(struct ps_pacer *pacer, int64_t start_ns, int64_t most_intervals)
{
	struct presentstat_pacing pacing = ps_plan_pacing(pacer);
	int64_t period_ns = (int64_t)pacer->grid->period_ns, last_ns = start_ns;
	int64_t intervals = MIN(most_intervals, pacing.period);

	/* A slow frame raises auto mode's period, and all of that would be a second hitch. */
	intervals = MIN(intervals, usual_need_ns(pacer) / pacing.interval_ns + 1);
	/* Frames on their way keep their deadlines. */
	for (const struct ps_live *live = pacer->live; live < pacer->live + pacer->live_count;
	     live++)
		last_ns = live->unjudged ? last_ns + period_ns : ps_aim_of(live);
	pacer->last_origin_ns = MAX(pacer->last_origin_ns, start_ns);
	pacer->last_deadline_ns = last_ns;
	pacer->next_due_ns =
		MAX(start_ns + intervals * pacing.interval_ns,
		    last_ns + (ps_plan_holds_frames(pacer) ? pacing.interval_ns : period_ns));
}

/* A caller that is late needs this much of the time to its deadline. */
static int64_t least_left_ns(const struct ps_pacer *pacer, const struct presentstat_pacing *pacing)
{
	int64_t lead_ns =
		MIN(lead_of(pacing), pacing->period * ps_pacing_shortest_ns(pacing, pacer->grid));
	int64_t latch_ns = pacer->latch ? ps_plan_cutoff_ns(pacer) : lead_ns, left_ns = lead_ns / 2;

	/* Holding a window's frame keeps its caller until about a period before the next latch. */
	if (latch_ns < lead_ns)
		left_ns = latch_ns +
			  MIN((lead_ns - latch_ns) / 2, (int64_t)pacer->grid->period_ns / 2);
	/* A thread that only woke late may still make it, however short its frames are. */
	return MIN(MIN(left_ns, usual_need_ns(pacer)), MAX(lead_ns - HOPELESS_NS, lead_ns / 2));
}

int64_t ps_plan_deadline(const struct ps_pacer *pacer, const struct presentstat_pacing *pacing)
{
	const struct ps_grid *grid = pacer->grid;
	int64_t even_ns;

	if (pacing->refreshes)
		return pacer->next_due_ns;
	if (grid->kind == PRESENTSTAT_GRID_VARIABLE)
		return MAX(pacer->next_due_ns,
			   grid->rate_guessed ? 0 :
						pacer->last_deadline_ns + (int64_t)grid->period_ns);
	if (pacer->chosen_for_ns == pacer->next_due_ns)
		return ps_grid_snap(grid, pacer->chosen_ns);
	/* Halfway between two refreshes, jitter would else send frames back and forth. */
	even_ns = ps_grid_snap(grid, pacer->last_deadline_ns + pacing->interval_ns);
	return llabs(even_ns - pacer->next_due_ns) < grid->period_ns * 17 / 32 ?
		       even_ns :
		       ps_grid_snap(grid, pacer->next_due_ns);
}

bool ps_plan_is_surplus(const struct ps_pacer *pacer, const struct presentstat_pacing *pacing)
{
	const struct ps_grid *grid = pacer->grid;

	if (pacing->refreshes || pacing->interval_ns >= grid->period_ns || !pacer->next_due_ns ||
	    !(pacer->settings.flags & PS_INTERVAL_ANY_RATE))
		return false;
	if (grid->kind == PRESENTSTAT_GRID_VARIABLE)
		return !grid->rate_guessed &&
		       pacer->next_due_ns < pacer->last_deadline_ns + grid->period_ns / 2;
	return ps_plan_deadline(pacer, pacing) < pacer->last_deadline_ns + grid->period_ns / 2;
}

void ps_plan_set_due(struct ps_pacer *pacer, const struct presentstat_pacing *pacing,
		     int64_t due_ns)
{
	pacer->next_due_ns = pacing->refreshes ? ps_grid_snap(pacer->grid, due_ns) : due_ns;
	pacer->chosen_ns = ps_plan_deadline(pacer, pacing);
	pacer->chosen_for_ns = pacer->next_due_ns;
}

int64_t ps_plan_advance(struct ps_pacer *pacer, const struct presentstat_pacing *pacing,
			int64_t now_ns)
{
	int64_t span_ns = pacing->period * pacing->interval_ns, overdue_ns, start_ns;

	ps_plan_set_due(pacer, pacing,
			pacer->next_due_ns ?:
				ps_grid_ceil(pacer->grid, now_ns - pacing->offset_ns) + span_ns);
	overdue_ns = now_ns - (ps_plan_deadline(pacer, pacing) - least_left_ns(pacer, pacing));
	if (overdue_ns > 0) {
		pacer->skipped = true;
		ps_plan_set_due(pacer, pacing,
				pacer->next_due_ns + (overdue_ns / pacing->interval_ns + 1) *
							     pacing->interval_ns);
	}
	start_ns = ps_plan_deadline(pacer, pacing) - span_ns;
	/* Snapped by itself, so that an offset of 0 is the vblank to the nanosecond. */
	return (pacing->refreshes ? ps_grid_snap(pacer->grid, start_ns) : start_ns) +
	       pacing->offset_ns;
}

/*
 * A compositor may need the next frame before a late one has flipped. So auto mode gives the late
 * one a new refresh at once, and goes on from that; to wait for the flip would cost a second hitch.
 */
void ps_plan_aim_again(struct ps_pacer *pacer, struct ps_live *live, int64_t now_ns)
{
	const struct ps_grid *grid = pacer->grid;
	int64_t interval_ns = ps_plan_pacing(pacer).interval_ns,
		ready_ns = now_ns + ps_plan_cutoff_ns(pacer);
	int64_t ahead = pacer->live + pacer->live_count - live, aim_ns = live->aim_ns;

	if (ready_ns - HOPELESS_NS > aim_ns &&
	    (now_ns > aim_ns || usual_need_ns(pacer) > interval_ns))
		aim_ns = ps_grid_ceil(grid, ready_ns);
	if (live > pacer->live && !live[-1].unjudged)
		aim_ns = MAX(aim_ns, ps_aim_of(live - 1) + (int64_t)grid->period_ns);
	if (ps_grid_snap(grid, aim_ns) <= ps_grid_snap(grid, live->aim_ns))
		return;
	live->aim_ns = ps_grid_snap(grid, aim_ns);
	pacer->last_deadline_ns =
		MAX(pacer->last_deadline_ns, live->aim_ns + (ahead - 1) * interval_ns);
	pacer->next_due_ns = MAX(pacer->next_due_ns, live->aim_ns + ahead * interval_ns);
}

void ps_plan_push_back(struct ps_pacer *pacer, int64_t slot_ns)
{
	for (struct ps_live *live = pacer->live; live < pacer->live + pacer->live_count; live++) {
		slot_ns = MAX(ps_aim_of(live), slot_ns + (int64_t)pacer->grid->period_ns);
		live->aim_ns = live->aim_ns ? slot_ns : 0;
	}
}
