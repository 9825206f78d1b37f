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

/* The chances that a frame missed: one every @step_ns, the last of them at @last_deadline_ns. */
struct chances {
	int64_t count, step_ns, last_deadline_ns;
};

enum cause main_cause(const int64_t missed[CAUSE_COUNT])
{
	enum cause most = CAUSE_SUBMIT;

	for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
		if (missed[cause] > missed[most])
			most = cause;
	}
	return missed[most] ? most : CAUSE_COUNT;
}

static struct chances chances_in(const struct frame *frame, int64_t late_ns)
{
	int64_t period_ns = frame->present.period_ns ?: late_ns, lead_ns = 0;
	struct chances chances = { .count = MAX((late_ns + period_ns / 2) / period_ns, 1) };

	chances.step_ns = frame->time.grid_ns ?: MAX(late_ns / chances.count, 1);
	if (frame->time.grid_ns && !frame->for_grabber)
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
static int64_t driver_allowance(const struct frame *frame, int64_t submit_ns)
{
	int64_t period_ns = frame->present.period_ns;

	if (period_ns && (submit_ns - frame->previous_commit_ns) / period_ns >= SELF_REFRESH_IDLE)
		return SELF_REFRESH_EXIT;
	/* Low frame rate compensation may just have begun a refresh, if none came for long. */
	return (frame->present.flags & PRESENTSTAT_PRESENT_VRR) &&
	       MAX(submit_ns, frame->present.ready_ns) - frame->previous_commit_ns >= 2 * period_ns;
}

static void move_to_cpu(struct frame *frame, enum cause from, int64_t regained)
{
	regained = MAX(MIN(regained, frame->missed[from]), 0);
	frame->missed[from] -= regained;
	frame->missed[CAUSE_CPU] += regained;
}

/* The chances that its threads would have met, had they not waited for a CPU. */
static void charge_cpu(struct frame *frame, const struct chances *chances, int64_t submit_ns)
{
	const struct present *present = &frame->present;
	int64_t ready_ns = MAX(submit_ns, present->ready_ns);

	if (present->waited_ns > 0 && present->submit_ns == frame->waiting_since_ns) {
		int64_t sooner_ns =
			MAX(present->submit_ns - present->waited_ns, frame->previous_commit_ns);

		move_to_cpu(frame, CAUSE_SUBMIT,
			    chances_after(chances, sooner_ns) - chances_after(chances, submit_ns));
	}
	if (present->worker_waited_ns > 0 && is_known(present->programmed_ns)) {
		int64_t later_ns =
			MIN(ready_ns + present->worker_waited_ns, present->programmed_ns);

		move_to_cpu(frame, CAUSE_DRIVER,
			    chances_after(chances, ready_ns) - chances_after(chances, later_ns));
	}
}

static void charge_display(struct frame *frame, int64_t late_ns)
{
	struct chances chances = chances_in(frame, late_ns);
	/* It could not be shown before the commit that it queued behind. */
	int64_t submit_ns = MAX(frame->waiting_since_ns, frame->previous_commit_ns);
	int64_t after_submit = chances_after(&chances, submit_ns);
	int64_t after_ready = chances_after(&chances, MAX(submit_ns, frame->present.ready_ns));
	int64_t excused =
		frame->for_grabber ? 0 : MIN(after_ready, driver_allowance(frame, submit_ns));
	int64_t *missed = frame->missed;

	missed[CAUSE_SUBMIT] = chances.count - after_submit;
	missed[CAUSE_GPU] = after_submit - after_ready;
	missed[frame->for_grabber ? CAUSE_GRABBER : CAUSE_DRIVER] = after_ready - excused;
	/* Whoever was late let the display fall asleep. */
	if (missed[CAUSE_GPU] || missed[CAUSE_SUBMIT])
		missed[missed[CAUSE_GPU] ? CAUSE_GPU : CAUSE_SUBMIT] += excused;
	charge_cpu(frame, &chances, submit_ns);
}

/* The chances left once a frame that was begun late, at @start_ns, has had its usual time. */
static int64_t left_after_drawing(const struct frame *frame, const struct chances *latches,
				  int64_t start_ns)
{
	int64_t usual_ns = MAX(frame->time.usual_ns, frame->present.period_ns);

	return chances_after(latches, MIN(start_ns + usual_ns,
					  MAX(frame->waiting_since_ns, frame->rendered_ns)));
}

/* The chances left when the program had its frame callback, or was no longer waiting for it. */
static int64_t left_after_callback(const struct frame *frame, const struct chances *latches)
{
	int64_t callback_ns =
		is_known(frame->callback_ns) ? frame->callback_ns : frame->waiting_since_ns;

	if (!is_known(frame->asked_ns) ||
	    chances_after(latches, frame->asked_ns) < latches->count ||
	    chances_after(latches, callback_ns) == latches->count)
		return latches->count;
	return left_after_drawing(frame, latches, callback_ns);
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
	blocked = MAX(MIN(blocked, frame->missed[CAUSE_COMPOSITOR]), 0);
	frame->missed[CAUSE_COMPOSITOR] -= blocked;
	frame->missed[for_gpu ? CAUSE_GPU : CAUSE_DRIVER] += blocked;
}

/* Each link is charged the chances that were left when the one before was done, and it let pass. */
static void charge_window(struct frame *frame, int64_t late_ns)
{
	const struct route *route = &frame->present.route;
	struct chances flips = chances_in(frame, late_ns), latches = flips;
	int64_t *missed = frame->missed, called, committed, rendered, submitted, ready;

	/* Where there are no refreshes to count, whoever took most of the time is charged. */
	latches.last_deadline_ns = frame->present.display_ns - frame->latch_ns -
				   flips.step_ns / (frame->present.period_ns ? 1 : 2);
	called = left_after_callback(frame, &latches);
	committed = chances_after(&latches, frame->waiting_since_ns) < called ?
			    left_after_drawing(frame, &latches, frame->waiting_since_ns) :
			    called;
	rendered = MIN(committed, chances_after(&latches, frame->rendered_ns));
	submitted = is_known(route->submit_ns) ?
			    MIN(rendered, chances_after(&flips, route->submit_ns)) :
			    0;
	ready = MIN(submitted, chances_after(&flips, route->ready_ns));

	missed[CAUSE_SUBMIT] = called - committed;
	missed[CAUSE_GPU] = committed - rendered + submitted - ready;
	missed[CAUSE_COMPOSITOR] = flips.count - called + rendered - submitted;
	/* Whoever was late let the display fall asleep. */
	if (ready && main_cause(missed) != CAUSE_COUNT)
		missed[main_cause(missed)] += MIN(ready, driver_allowance(frame, route->submit_ns));
	if (ready)
		missed[CAUSE_DRIVER] = MAX(ready - driver_allowance(frame, route->submit_ns), 0);
	excuse_compositor(frame, &flips);
}

static void charge(struct frame *frame, int64_t late_ns)
{
	(frame->of_window ? charge_window : charge_display)(frame, late_ns);
}

enum cause cause_of_pause(const struct frame *pause)
{
	struct frame frame = *pause;

	if (!frame.of_window || !is_known(frame.waiting_since_ns))
		return CAUSE_COUNT;
	memset(frame.missed, 0, sizeof(frame.missed));
	charge(&frame, MAX(frame.time.seen_ns - frame.present.period_ns, 1));
	return main_cause(frame.missed);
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
		frame->missed[CAUSE_SUBMIT] = 0;
	}
	frame->drifted = !time->target_ns &&
			 frame->missed[CAUSE_SUBMIT] + frame->missed[CAUSE_CPU] == 1 &&
			 frame->present.worker_waited_ns <= 0 && time->lost_ns == time->grid_ns &&
			 keeps_pace(frame, time) && keeps_pace(next, time);
	if (frame->drifted)
		frame->missed[CAUSE_SUBMIT] = frame->missed[CAUSE_CPU] = 0;
}

bool waited_for_gpu(const struct frame *frame)
{
	const struct present *present = &frame->present;

	return is_known(present->submit_ns) && present->ready_ns > present->submit_ns &&
	       frame->time.seen_ns > present->period_ns &&
	       present->ready_ns - MAX(present->submit_ns, frame->previous_commit_ns) >
		       frame->time.seen_ns / 2;
}
