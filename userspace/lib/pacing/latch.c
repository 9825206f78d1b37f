// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "pacing/latch.h"

/* Compositors' timers count whole milliseconds. */
#define MARGIN_NS 1250000
#define LEAST_CUTOFF_NS 2000000
#define PROBE_STEP_NS 500000
/* This many frames on time end a streak of misses. */
#define CALM_HITS 8
/* A probe that finds nothing costs a miss, so each waits longer: in frames for each miss allowed.
 */
#define FIRST_PATIENCE 0.3
#define MOST_PATIENCE 20
#define PATIENCE_GROWTH 4

void ps_latch_init(struct ps_latch *latch, int64_t period_ns, int64_t submit_lead_ns)
{
	int64_t cutoff_ns = MAX(submit_lead_ns + MARGIN_NS, period_ns / 2);

	*latch = (struct ps_latch){ .cutoff_ns = cutoff_ns,
				    .hold_ns = cutoff_ns + period_ns * 3 / 8 };
}

static void add_hit(struct ps_latch *latch, double miss_rate)
{
	if (++latch->hits >= CALM_HITS)
		latch->streak = 0;
	if (latch->missed_ns && latch->hits >= latch->patience) {
		latch->missed_ns = 0;
		latch->patience = MIN(latch->patience * PATIENCE_GROWTH, MOST_PATIENCE / miss_rate);
	}
	latch->cutoff_ns = MAX(latch->cutoff_ns - PROBE_STEP_NS,
			       MAX(latch->missed_ns + MARGIN_NS, LEAST_CUTOFF_NS));
}

static void add_miss(struct ps_latch *latch, int64_t slack_ns, int64_t period_ns, double miss_rate)
{
	int64_t step_ns = MIN((int64_t)MARGIN_NS << MIN(latch->streak, CALM_HITS), period_ns / 4);

	/* The frame itself was late, which says nothing of the compositor. */
	if (slack_ns < latch->cutoff_ns - MARGIN_NS / 2)
		return;
	/* A stall of the compositor's can hit a frame with any slack, so a cutoff rises by steps.
	 */
	latch->missed_ns = MIN(slack_ns, latch->cutoff_ns + PROBE_STEP_NS * 2);
	latch->cutoff_ns = MIN(latch->missed_ns + MAX(step_ns, MARGIN_NS), 3 * period_ns);
	if (latch->streak++ || !latch->patience)
		latch->patience = MAX(FIRST_PATIENCE / miss_rate, CALM_HITS);
	latch->hits = 0;
}

/* A held frame is right anywhere in a whole period, so a quarter of one mends a wrong guess. */
static void move_hold(struct ps_latch *latch, enum ps_arrival arrival, int64_t slack_ns,
		      int64_t period_ns)
{
	if (arrival == PS_EARLY)
		latch->hold_ns = MAX(MIN(latch->hold_ns, slack_ns) - period_ns / 4, period_ns / 2);
	else if (arrival == PS_LATE && slack_ns > latch->hold_ns - period_ns / 8)
		latch->hold_ns = MIN(latch->hold_ns + period_ns / 4, 3 * period_ns);
	latch->cutoff_ns = latch->hold_ns - period_ns * 3 / 8;
}

void ps_latch_add(struct ps_latch *latch, enum ps_arrival arrival, int64_t slack_ns,
		  int64_t period_ns, double miss_rate)
{
	if (!miss_rate) {
		move_hold(latch, arrival, slack_ns, period_ns);
		return;
	}
	if (arrival == PS_EARLY) {
		latch->cutoff_ns = MAX(MIN(latch->cutoff_ns, slack_ns - period_ns), period_ns / 2);
		latch->missed_ns = 0;
	} else if (arrival == PS_LATE) {
		add_miss(latch, slack_ns, period_ns, miss_rate);
	} else {
		add_hit(latch, miss_rate);
	}
	latch->hold_ns = latch->cutoff_ns + period_ns / 2;
}
