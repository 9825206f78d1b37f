// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/blame.h"

/* By which a steady program's next frame may be later than its recent ones. */
#define JITTER_NS (200 * NS_PER_US)

/* The chances that a frame missed: one every @step_ns, the last of them at @last_deadline_ns. */
struct chances {
	int64_t count, step_ns, last_deadline_ns;
};

static void recent_add(struct recent *recent, int64_t ns)
{
	recent->ns[recent->count++ % RECENT_KEPT] = MAX(ns, 0);
}

static int by_length(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

/* The value with @sixteenths of the others below it, or UNKNOWN. */
static int64_t recent_quantile(struct recent recent, size_t sixteenths)
{
	size_t count = MIN(recent.count, RECENT_KEPT);

	qsort(recent.ns, count, sizeof(*recent.ns), by_length);
	return count ? recent.ns[count * sixteenths / 16] : UNKNOWN;
}

/*
 * No protocol tells the latch. A frame that is as early as those that made it is in time. The
 * compositor has taken its frames before it submits, and before it calls back: not long before the
 * earlier of those, though the submit alone can be far later.
 */
void latch_estimate(const struct latch *latch, struct frame *frame)
{
	const struct present *present = &frame->present;
	int64_t made_it_ns = recent_quantile(latch->latencies, 1);
	int64_t lead_ns = recent_quantile(latch->leads, 8), period_ns = present->period_ns, most_ns;
	int64_t least_ns = MAX(MAX(lead_ns, recent_quantile(latch->callback_leads, 8)), 0);
	int64_t sooner_ns =
		present->display_ns - period_ns - MAX(present->submit_ns, present->ready_ns);

	frame->near_latch = sooner_ns < made_it_ns + JITTER_NS &&
			    recent_quantile(latch->latencies, 14) > made_it_ns + 2 * JITTER_NS;
	/* Else a compositor that holds frames back for long would make that the rule. */
	if (latch->at_full_rate.count)
		made_it_ns = MIN(made_it_ns, recent_quantile(latch->at_full_rate, 1));
	made_it_ns = MAX(made_it_ns - JITTER_NS, 0);
	most_ns = MAX(period_ns, made_it_ns - period_ns / 4);
	if (present_is_joined(present) &&
	    (latch->callback_leads.count || !latch->at_full_rate.count))
		most_ns = least_ns + period_ns / 2;
	frame->latch_ns = MAX(MIN(made_it_ns, most_ns), present_is_joined(present) ? lead_ns : 0);
	/* If the compositor was late in any case, the program has the benefit of the doubt. */
	if (present->display_ns - period_ns -
		    MAX(frame->done_ns[PHASE_DRAW], frame->done_ns[PHASE_RENDER]) >=
	    frame->latch_ns)
		frame->latch_ns = MIN(frame->latch_ns, MAX(least_ns, frame->latch_ns - period_ns));
}

void latch_learn(struct latch *latch, const struct frame *shown, int64_t last_display_ns)
{
	const struct present *present = &shown->present;
	int64_t latency_ns = present->display_ns - MAX(present->submit_ns, present->ready_ns);

	if (is_known(present->submit_ns))
		recent_add(&latch->latencies, latency_ns);
	if (is_known(present->submit_ns) && shown->gap == 1)
		recent_add(&latch->at_full_rate, latency_ns);
	if (is_known(present->route.callback_ns) && is_known(last_display_ns))
		recent_add(&latch->callback_leads, last_display_ns - present->route.callback_ns);
	if (is_known(present->route.submit_ns))
		recent_add(&latch->leads, present->display_ns - present->route.submit_ns);
}

enum link main_link(const int64_t missed[LINK_COUNT])
{
	enum link most = LINK_SUBMIT;

	for (enum link link = 0; link < LINK_COUNT; link++) {
		if (missed[link] > missed[most])
			most = link;
	}
	return missed[most] ? most : LINK_COUNT;
}

/* Where the display tells no period, the usual frame time stands for it. */
static int64_t period_of(const struct frame *frame, int64_t late_ns)
{
	return frame->present.period_ns ?: frame->time.grid_ns ?: frame->time.usual_ns ?: late_ns;
}

static struct chances chances_in(const struct frame *frame, int64_t late_ns)
{
	int64_t period_ns = period_of(frame, late_ns), lead_ns = 0;
	struct chances chances = { .count = MAX((late_ns + period_ns / 2) / period_ns, 1) };

	chances.step_ns = frame->time.grid_ns ?: MAX(late_ns / chances.count, 1);
	if (frame->time.grid_ns && frame->shower == LINK_DRIVER)
		lead_ns = MIN(DRIVER_MARGIN_NS, period_ns / 4) +
			  (is_known(frame->blank_ns) ? frame->blank_ns :
						       MIN(USUAL_BLANK_NS, period_ns / 4));
	chances.last_deadline_ns = frame->present.display_ns - chances.step_ns - lead_ns;
	return chances;
}

static int64_t chances_after(const struct chances *chances, int64_t time_ns)
{
	if (time_ns > chances->last_deadline_ns)
		return 0;
	return MIN((chances->last_deadline_ns - time_ns) / chances->step_ns + 1, chances->count);
}

/* The refreshes that a sound driver may take, though the frame is ready. */
static int64_t driver_allowance(const struct frame *frame)
{
	int64_t period_ns = frame->present.period_ns, submit_ns = frame->done_ns[PHASE_SUBMIT];
	int64_t ready_ns = MAX(submit_ns, frame->done_ns[PHASE_FLIP_RENDER]);

	if (period_ns && (submit_ns - frame->previous_commit_ns) / period_ns >= SELF_REFRESH_IDLE)
		return SELF_REFRESH_EXIT;
	/* Low frame rate compensation may just have begun a refresh, if none came for long. */
	return (frame->present.flags & PRESENTSTAT_PRESENT_VRR) &&
	       ready_ns - frame->previous_commit_ns >= 2 * period_ns;
}

/* A short wait takes no share of a long delay, though it may happen to span a deadline. */
static void move_to_cpu(struct frame *frame, enum link from, const struct chances *chances,
			int64_t sooner_ns, int64_t later_ns)
{
	int64_t regained = chances_after(chances, sooner_ns) - chances_after(chances, later_ns);

	regained = MAX(MIN(regained, frame->missed[from]), 0);
	if (regained < frame->missed[from] && later_ns - sooner_ns < chances->step_ns)
		return;
	frame->missed[from] -= regained;
	frame->missed[LINK_CPU] += regained;
}

/* The chances that the commit's threads would have met, had they not waited for a CPU. */
static void charge_cpu(struct frame *frame, const struct chances *chances)
{
	const struct present *present = &frame->present;
	int64_t submit_ns = frame->done_ns[PHASE_SUBMIT];
	int64_t ready_ns = MAX(submit_ns, frame->done_ns[PHASE_FLIP_RENDER]);

	if (present->waited_ns > 0) {
		int64_t sooner_ns = MAX(commit_submit_ns(present) - present->waited_ns,
					frame->previous_commit_ns);

		move_to_cpu(frame, frame->submitter, chances, sooner_ns, submit_ns);
	}
	if (present->worker_waited_ns > 0 && is_known(present->programmed_ns)) {
		int64_t later_ns =
			MIN(ready_ns + present->worker_waited_ns, present->programmed_ns);

		move_to_cpu(frame, LINK_DRIVER, chances, ready_ns, later_ns);
	}
}

/* A compositor cannot submit while its last commit is still open. */
static void excuse_compositor(struct frame *frame, const struct chances *flips)
{
	const struct route *route = &frame->present.route;
	int64_t open_ns = route->prior_display_ns - route->prior_submit_ns;
	enum link holder = route->prior_ready_ns - route->prior_submit_ns > open_ns / 2 ? LINK_GPU :
			   route->prior_worker_waited_ns > open_ns / 2			? LINK_CPU :
											  LINK_DRIVER;
	int64_t blocked = chances_after(flips, route->prior_submit_ns) -
			  chances_after(flips, route->prior_display_ns);

	if (!is_known(route->prior_submit_ns))
		return;
	blocked = MAX(MIN(blocked, frame->missed[LINK_COMPOSITOR]), 0);
	frame->missed[LINK_COMPOSITOR] -= blocked;
	frame->missed[holder] += blocked;
}

/* A frame that was begun late is not late again for the usual time that it takes to draw. */
static int64_t left_after(const struct frame *frame, enum phase phase,
			  const struct chances *chances, int64_t left)
{
	int64_t done_ns = frame->done_ns[phase];
	int64_t usual_ns = MAX(frame->time.usual_ns, frame->present.period_ns);
	int64_t drawn_ns = MAX(frame->done_ns[PHASE_DRAW], frame->done_ns[PHASE_RENDER]);

	if (chances_after(chances, done_ns) >= left ||
	    (phase == PHASE_CALLBACK &&
	     (!is_known(frame->asked_ns) || chances_after(chances, frame->asked_ns) < left)))
		return left;
	return chances_after(chances,
			     phase < PHASE_RENDER ? MIN(done_ns + usual_ns, drawn_ns) : done_ns);
}

/* Each link is charged the chances that were left when the one before was done, and it let pass. */
static void charge(struct frame *frame, int64_t late_ns)
{
	const enum link links[PHASE_COUNT] = { frame->relay_waited_ns > late_ns / 2 ?
						       LINK_CPU :
						       LINK_COMPOSITOR,
					       LINK_APP, LINK_GPU, frame->submitter, LINK_GPU };
	struct chances flips = chances_in(frame, late_ns), latches = flips;
	int64_t left = flips.count, excused;
	enum link last_late = LINK_COUNT;

	frame->late_ns = late_ns;
	/* Where there are no refreshes to count, whoever took most of the time is charged. */
	latches.last_deadline_ns = frame->present.display_ns - frame->latch_ns -
				   flips.step_ns / (frame->time.grid_ns ? 1 : 2);
	/* A stillness that no frame ended is off the grid, and had no chance before its beginning.
	 */
	if (!frame->present.id)
		latches.last_deadline_ns +=
			MAX((flips.count + 1) * flips.step_ns - frame->interval_ns, 0);
	for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
		int64_t missed = left - left_after(frame, phase,
						   phase < PHASE_SUBMIT ? &latches : &flips, left);

		frame->missed[links[phase]] += missed;
		last_late = missed ? links[phase] : last_late;
		left -= missed;
	}
	excused = frame->shower == LINK_DRIVER ? MIN(left, driver_allowance(frame)) : 0;
	frame->missed[frame->shower] = left - excused;
	/* Whoever was late let the display fall asleep. */
	if (last_late != LINK_COUNT)
		frame->missed[last_late] += excused;
	excuse_compositor(frame, &flips);
	charge_cpu(frame, &flips);
}

enum link link_of_pause(const struct frame *pause)
{
	struct frame frame = *pause;

	blame_for(&frame, frame.time.seen_ns - frame.present.period_ns);
	return main_link(frame.missed);
}

enum link link_of_stall(const struct frame *stall)
{
	const struct present *present = &stall->present;
	const struct route *route = &present->route;
	int64_t half_ns = stall->interval_ns / 2;

	if (present->ready_ns - present->submit_ns > half_ns)
		return LINK_GPU;
	if (present_is_joined(present) &&
	    (route->ready_ns - route->submit_ns > half_ns ||
	     route->prior_ready_ns - route->prior_submit_ns > half_ns))
		return LINK_GPU;
	return MAX(present->worker_waited_ns, route->prior_worker_waited_ns) > half_ns ?
		       LINK_CPU :
		       stall->shower;
}

/* A program that follows the display submits later after a miss; one with its own clock does not.
 */
static bool keeps_its_own_pace(const struct frame *frame, const struct frame *next)
{
	int64_t step_ns = step_of_each_ns(frame), margin_ns = frame->time.grid_ns / 5;

	return next && step_ns > 0 && step_ns < frame->time.seen_ns - margin_ns &&
	       llabs(frame->previous_step_ns - step_ns) <= margin_ns &&
	       llabs(step_of_each_ns(next) - step_ns) <= margin_ns;
}

void blame_for(struct frame *frame, int64_t late_ns)
{
	memset(frame->missed, 0, sizeof(frame->missed));
	if (is_known(frame->waiting_since_ns) && late_ns > 0)
		charge(frame, late_ns);
}

/* Off the grid, a frame that is a little late may show only in the next one's being short. */
static bool was_out_of_step(const struct frame *frame, const struct frame *next)
{
	const struct frame_time *time = &frame->time;

	return time->kind == TIME_IN_MOTION && !time->slow &&
	       (time->out_of_step || (next && !time->grid_ns &&
				      next->interval_ns < (1 - OUT_OF_STEP_SHARE) * time->mean_ns &&
				      next->interval_ns < time->mean_ns - HITCH_LEAST_NS / 2));
}

void blame(struct frame *frame, const struct frame *next)
{
	const struct frame_time *time = &frame->time;
	enum link program = frame->submitter == LINK_SUBMIT ? LINK_SUBMIT : LINK_APP;
	int64_t *missed = frame->missed;

	if (time->lost_ns) {
		blame_for(frame, time->lost_ns);
	} else if (frame->stalled) {
		blame_for(frame, time->seen_ns - frame->present.period_ns);
		/* Until the submit, the picture may have been meant to rest. */
		missed[program] = 0;
	} else if (was_out_of_step(frame, next)) {
		blame_for(frame, time->seen_ns - time->mean_ns);
	}
	frame->drifted = time->lost_ns && !time->target_ns && time->lost_ns == time->grid_ns &&
			 (missed[program] || missed[LINK_CPU] ||
			  (missed[LINK_COMPOSITOR] && frame->near_latch)) &&
			 frame->present.worker_waited_ns <= 0 && keeps_its_own_pace(frame, next);
	if (frame->drifted)
		memset(missed, 0, sizeof(frame->missed));
}

static void keep_if_worse(struct charges *charges, enum link link, const struct frame *frame)
{
	if (frame->missed[link] > charges->worst[link].missed[link])
		charges->worst[link] = *frame;
}

void charges_add(struct charges *charges, const struct frame *frame)
{
	const struct present *present = &frame->present;
	bool crowded = frame->previous_commit_ns > present->display_ns - frame->interval_ns;
	double refreshes = 0, weight = 1;

	for (enum link link = 0; link < LINK_COUNT; link++)
		refreshes += frame->missed[link];
	charges->clue_ns[CLUE_DRIFT] += frame->drifted ? frame->late_ns : 0;
	if (!refreshes)
		return;
	/* Off the grid, a frame that is no hitch may be late by only a part of a refresh. */
	if (!frame->time.grid_ns && !frame->time.lost_ns)
		weight = fmin(frame->late_ns / refreshes / period_of(frame, frame->late_ns), 1);
	charges->frames++;
	for (enum link link = 0; link < LINK_COUNT; link++) {
		charges->refreshes[link] += weight * frame->missed[link];
		charges->ns[link] += frame->missed[link] / refreshes * frame->late_ns;
		keep_if_worse(charges, link, frame);
	}
	if (frame->hidden_fence)
		charges->maybe_gpu +=
			weight * (frame->missed[LINK_DRIVER] + frame->missed[LINK_COMPOSITOR]);
	else if (present->flags & FRAME_FLIP_FENCED)
		charges->maybe_gpu += weight * frame->missed[LINK_DRIVER];
	if (crowded && frame->missed[frame->submitter] && frame->time.kind != TIME_PAUSED)
		charges->clue_ns[present->flags & PRESENTSTAT_PRESENT_VRR ? CLUE_FORCED_REFRESHES :
									    CLUE_OTHER_COMMITS] +=
			frame->late_ns;
	charges->clue_ns[CLUE_LOST_DIRECT] += frame->lost_direct ? frame->late_ns : 0;
}

void charges_merge(struct charges *charges, const struct charges *part, double share)
{
	charges->frames += part->frames;
	charges->maybe_gpu += share * part->maybe_gpu;
	for (enum link link = 0; link < LINK_COUNT; link++) {
		charges->refreshes[link] += share * part->refreshes[link];
		charges->ns[link] += share * part->ns[link];
		keep_if_worse(charges, link, &part->worst[link]);
	}
	for (enum clue clue = 0; clue < CLUE_COUNT; clue++)
		charges->clue_ns[clue] += share * part->clue_ns[clue];
}

bool waited_for_gpu(const struct frame *frame)
{
	const struct present *present = &frame->present;

	return is_known(present->submit_ns) && present->ready_ns > present->submit_ns &&
	       frame->interval_ns > (1 + ALIKE) * present->period_ns &&
	       present->ready_ns - MAX(present->submit_ns, frame->previous_commit_ns) >
		       frame->interval_ns / 2;
}
