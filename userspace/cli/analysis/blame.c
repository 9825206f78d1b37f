// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/blame.h"

/* The least that CVT's reduced blanking allows. */
#define USUAL_BLANK_NS (460 * NS_PER_US)
/* A driver has checks to make and a worker to wake, and i915 defers what comes just in time. */
#define DRIVER_MARGIN_NS NS_PER_MS
/* A panel enters self refresh after some idle refreshes, and takes a few to leave it. */
#define SELF_REFRESH_IDLE 6
#define SELF_REFRESH_EXIT 3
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
 * No protocol tells the latch. A frame that is as early as those that made it is in time, and the
 * compositor's own submit bounds that: it takes its frames before it renders, but not long before.
 */
int64_t latch_estimate_ns(const struct latch *latch, const struct present *present)
{
	int64_t made_it_ns = MAX(recent_quantile(latch->latencies, 1) - JITTER_NS, 0);
	int64_t lead_ns = recent_quantile(latch->leads, 8), period_ns = present->period_ns;

	if (present->route.exact > 0 && is_known(lead_ns))
		return MAX(MIN(made_it_ns, lead_ns + period_ns / 2), lead_ns);
	return MAX(MIN(made_it_ns, period_ns), made_it_ns - period_ns / 4);
}

void latch_learn(struct latch *latch, const struct present *present)
{
	if (is_known(present->submit_ns))
		recent_add(&latch->latencies,
			   present->display_ns - MAX(present->submit_ns, present->ready_ns));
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

static struct chances chances_in(const struct frame *frame, int64_t late_ns)
{
	int64_t period_ns = frame->present.period_ns ?: late_ns, lead_ns = 0;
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

static void move_to_cpu(struct frame *frame, enum link from, int64_t regained)
{
	regained = MAX(MIN(regained, frame->missed[from]), 0);
	frame->missed[from] -= regained;
	frame->missed[LINK_CPU] += regained;
}

/* The chances that its threads would have met, had they not waited for a CPU. */
static void charge_cpu(struct frame *frame, const struct chances *chances)
{
	const struct present *present = &frame->present;
	int64_t submit_ns = frame->done_ns[PHASE_SUBMIT];
	int64_t ready_ns = MAX(submit_ns, present->ready_ns);

	if (present->waited_ns > 0 && present->submit_ns == frame->waiting_since_ns) {
		int64_t sooner_ns =
			MAX(present->submit_ns - present->waited_ns, frame->previous_commit_ns);

		move_to_cpu(frame, LINK_SUBMIT,
			    chances_after(chances, sooner_ns) - chances_after(chances, submit_ns));
	}
	if (present->worker_waited_ns > 0 && is_known(present->programmed_ns)) {
		int64_t later_ns =
			MIN(ready_ns + present->worker_waited_ns, present->programmed_ns);

		move_to_cpu(frame, LINK_DRIVER,
			    chances_after(chances, ready_ns) - chances_after(chances, later_ns));
	}
}

/* A compositor cannot submit while its last commit is still open. */
static void excuse_compositor(struct frame *frame, const struct chances *flips)
{
	const struct route *route = &frame->present.route;
	int64_t open_ns = route->prior_display_ns - route->prior_submit_ns;
	bool for_gpu = route->prior_ready_ns - route->prior_submit_ns > open_ns / 2;
	int64_t blocked = chances_after(flips, route->prior_submit_ns) -
			  chances_after(flips, route->prior_display_ns);

	if (!is_known(route->prior_submit_ns))
		return;
	blocked = MAX(MIN(blocked, frame->missed[LINK_COMPOSITOR]), 0);
	frame->missed[LINK_COMPOSITOR] -= blocked;
	frame->missed[for_gpu ? LINK_GPU : LINK_DRIVER] += blocked;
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
	const enum link links[PHASE_COUNT] = { LINK_COMPOSITOR, LINK_APP, LINK_GPU,
					       frame->submitter, LINK_GPU };
	struct chances flips = chances_in(frame, late_ns), latches = flips;
	int64_t left = flips.count, excused;
	enum link last_late = LINK_COUNT;

	/* Where there are no refreshes to count, whoever took most of the time is charged. */
	latches.last_deadline_ns = frame->present.display_ns - frame->latch_ns -
				   flips.step_ns / (frame->present.period_ns ? 1 : 2);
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

	if (frame.submitter != LINK_COMPOSITOR || !is_known(frame.waiting_since_ns))
		return LINK_COUNT;
	memset(frame.missed, 0, sizeof(frame.missed));
	charge(&frame, MAX(frame.time.seen_ns - frame.present.period_ns, 1));
	return main_link(frame.missed);
}

/* A program that follows the display submits later after a miss; one with its own clock does not.
 */
static bool keeps_pace(const struct frame *frame, const struct frame_time *hitch)
{
	return frame && frame->submit_step_ns >= hitch->usual_ns - hitch->grid_ns / 5 &&
	       frame->submit_step_ns <= hitch->usual_ns + hitch->grid_ns / 5;
}

void blame(struct frame *frame, const struct frame *next)
{
	const struct frame_time *time = &frame->time;

	if (!is_known(frame->waiting_since_ns))
		return;
	if (time->lost_ns) {
		charge(frame, time->lost_ns);
	} else if (frame->stalled && time->seen_ns > frame->present.period_ns) {
		charge(frame, time->seen_ns - frame->present.period_ns);
		/* Until the submit, the picture may have been meant to rest. */
		frame->missed[LINK_SUBMIT] = frame->missed[LINK_APP] = 0;
	}
	frame->drifted =
		!time->target_ns &&
		frame->missed[LINK_SUBMIT] + frame->missed[LINK_APP] + frame->missed[LINK_CPU] ==
			1 &&
		frame->present.worker_waited_ns <= 0 && time->lost_ns == time->grid_ns &&
		keeps_pace(frame, time) && keeps_pace(next, time);
	if (frame->drifted)
		frame->missed[LINK_SUBMIT] = frame->missed[LINK_APP] = frame->missed[LINK_CPU] = 0;
}

bool waited_for_gpu(const struct frame *frame)
{
	const struct present *present = &frame->present;

	return is_known(present->submit_ns) && present->ready_ns > present->submit_ns &&
	       frame->time.seen_ns > present->period_ns &&
	       present->ready_ns - MAX(present->submit_ns, frame->previous_commit_ns) >
		       frame->time.seen_ns / 2;
}
