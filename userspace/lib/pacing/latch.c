// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "pacing/latch.h"

/* Compositors' timers count whole milliseconds, and a thread may wake about as late. */
#define MARGIN_NS 1000000
#define PROMPT_NS 250000
#define ROUND_FRAMES 16
#define LEAST_CUTOFF_NS 2000000
#define MOST_PERIODS 3
#define MOST_LATENCY_NS 25000000
/* A submit this near to blanking may be a timer's, long after the frame was taken. */
#define LAST_MOMENT_NS 2500000
#define STEP_NS 500000
/* A probe waits for the frames of its last step, so that it ends with one miss. */
#define FRAMES_PER_PROBE_STEP 4
/* This many frames on time end a streak of misses. */
#define CALM_HITS 8
/* Each probe that ends in a miss makes the wait for the next four times as long, this often. */
#define MOST_PROBES 2

/* A held frame is right anywhere in a whole period before the latch. */
static int64_t hold_ns(const struct ps_latch *latch, int64_t period_ns)
{
	return latch->cutoff_ns + period_ns * 3 / 8;
}

static int64_t told_ns(const struct ps_latch *latch)
{
	return latch->probed ? 0 : MAX(latch->told_ns[0], latch->told_ns[1]);
}

void ps_latch_init(struct ps_latch *latch, int64_t period_ns, int64_t submit_lead_ns)
{
	*latch = (struct ps_latch){ .cutoff_ns = MAX(submit_lead_ns + 2 * MARGIN_NS, period_ns / 2),
				    .delay_ns = period_ns / 8 };
}

/* The slack that this frame needed, or 0 if its record does not show that. */
static int64_t need_of(const struct ps_passage *passage, int64_t period_ns)
{
	int64_t swap_ns = passage->committed_ns - passage->present_ns;
	int64_t idle_ns = passage->submit_ns - passage->present_ns - passage->paint_ns;
	int64_t need_ns = passage->display_ns - passage->submit_ns + passage->paint_ns + swap_ns;

	/* The compositor began as soon as it had the frame. */
	if (idle_ns <= PROMPT_NS)
		return passage->programmed_ns - passage->present_ns + passage->display_ns -
		       passage->completed_ns + MARGIN_NS;
	if (idle_ns <= swap_ns + MARGIN_NS - PROMPT_NS || swap_ns > period_ns ||
	    passage->completed_ns - passage->submit_ns < LAST_MOMENT_NS)
		return 0;
	/* It may only have waited for the flip of our own last frame. */
	if (passage->present_ns < passage->last_display_ns && need_ns + LAST_MOMENT_NS > period_ns)
		return 0;
	return need_ns + MARGIN_NS;
}

void ps_latch_observe(struct ps_latch *latch, const struct ps_passage *passage, int64_t period_ns)
{
	int64_t need_ns = MIN(need_of(passage, period_ns), MOST_PERIODS * period_ns);

	if (++latch->round_frames % ROUND_FRAMES == 0) {
		latch->told_ns[1] = latch->told_ns[0];
		latch->told_ns[0] = 0;
	}
	latch->told_ns[0] = MAX(latch->told_ns[0], need_ns);
	if (!latch->probing && !latch->probed)
		latch->cutoff_ns = MAX(latch->cutoff_ns, need_ns);
}

static void lower_to(struct ps_latch *latch, int64_t floor_ns)
{
	floor_ns = MAX(MAX(floor_ns, latch->missed_ns + MARGIN_NS), LEAST_CUTOFF_NS);
	latch->cutoff_ns = MIN(latch->cutoff_ns, floor_ns);
}

/* A probe costs a miss, so it waits until the miss rate has earned one. */
static void add_hit(struct ps_latch *latch, double miss_rate)
{
	if (!latch->probing && latch->hits * miss_rate >= 1 << 2 * latch->probes) {
		latch->probing = true;
		latch->probed = false;
		latch->missed_ns = 0;
	}
	if (told_ns(latch))
		lower_to(latch, MAX(told_ns(latch), latch->cutoff_ns - STEP_NS));
	if (latch->probing && latch->hits % FRAMES_PER_PROBE_STEP == 0) {
		latch->probing = latch->cutoff_ns > LEAST_CUTOFF_NS;
		lower_to(latch, latch->cutoff_ns - STEP_NS);
	}
}

/* A stall of the compositor's can hit a frame with any slack, so only a second miss counts much. */
static void add_miss(struct ps_latch *latch, int64_t slack_ns, int64_t period_ns, bool automatic)
{
	int64_t step_ns = latch->streak ? period_ns / 2 : automatic ? MARGIN_NS : period_ns / 4;

	/* The frame itself was late, or the records have raised the cutoff already. */
	if (slack_ns < latch->cutoff_ns - MARGIN_NS / 2)
		return;
	latch->missed_ns = MIN(slack_ns, latch->cutoff_ns + STEP_NS * 2);
	latch->cutoff_ns =
		MIN(latch->missed_ns + MAX(step_ns, MARGIN_NS), MOST_PERIODS * period_ns);
	latch->streak++;
	latch->probes = latch->probing ? MIN(latch->probes + 1, MOST_PROBES) : 0;
	latch->probed = latch->probing;
	latch->probing = false;
	latch->cutoff_ns = MAX(latch->cutoff_ns, told_ns(latch));
}

void ps_latch_add(struct ps_latch *latch, int64_t late_ns, int64_t slack_ns, int64_t period_ns,
		  double miss_rate)
{
	if (late_ns < -period_ns / 2) {
		/* An idle compositor may take a frame at once, which says little of a busy one. */
		latch->cutoff_ns = MIN(latch->cutoff_ns, MAX(slack_ns - period_ns, period_ns / 2));
		latch->missed_ns = 0;
	} else if (late_ns > period_ns / 2) {
		/* No latch is further ahead than this, so the compositor has stalled. */
		if (late_ns + slack_ns <= MAX(MOST_PERIODS * period_ns, MOST_LATENCY_NS))
			add_miss(latch, slack_ns, period_ns, miss_rate);
		latch->hits = 0;
	} else {
		if (++latch->hits >= CALM_HITS)
			latch->streak = 0;
		if (miss_rate)
			add_hit(latch, miss_rate);
	}
}

/* A display that has begun a refresh of its own delays a frame, so this follows the least. */
void ps_latch_add_delay(struct ps_latch *latch, int64_t delay_ns, int64_t period_ns)
{
	int64_t least_ns =
		latch->delays++ % ROUND_FRAMES ? latch->least_delay_ns : MOST_PERIODS * period_ns;

	latch->least_delay_ns = MIN(least_ns, delay_ns);
	if (latch->least_delay_ns < latch->delay_ns || latch->delays % ROUND_FRAMES == 0)
		latch->delay_ns = latch->least_delay_ns;
}

int64_t ps_latch_cutoff_ns(const struct ps_latch *latch, const struct ps_grid *grid)
{
	return grid->kind == PRESENTSTAT_GRID_VARIABLE ? latch->delay_ns + MARGIN_NS :
							 latch->cutoff_ns;
}

int64_t ps_latch_commit_time(const struct ps_latch *latch, const struct ps_grid *grid,
			     int64_t due_ns)
{
	if (grid->kind == PRESENTSTAT_GRID_VARIABLE)
		return due_ns - latch->delay_ns;
	return ps_grid_snap(grid, due_ns) - hold_ns(latch, (int64_t)grid->period_ns);
}
