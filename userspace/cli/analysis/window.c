// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/subject.h"
#include "cli/event/keys.h"

/* By which a steady program's next frame may be later than its recent ones. */
#define JITTER_NS (200 * NS_PER_US)

void window_init(struct window *window)
{
	struct event event;

	event_init(&event, EVENT_WINDOW);
	*window = (struct window){ .facts = event.window, .waiting_since_ns = UNKNOWN };
}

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
static int64_t latch_ns(const struct window *window, const struct present *present)
{
	int64_t made_it_ns = MAX(recent_quantile(window->latencies, 1) - JITTER_NS, 0);
	int64_t lead_ns = recent_quantile(window->leads, 8), period_ns = present->period_ns;

	if (present->route.exact > 0 && is_known(lead_ns))
		return MAX(MIN(made_it_ns, lead_ns + period_ns / 2), lead_ns);
	return MAX(MIN(made_it_ns, period_ns), made_it_ns - period_ns / 4);
}

/* No frame ended it, so all that is known is whether the compositor owed one. */
static void measure_final_pause(const struct window *window, struct frame *frame)
{
	struct route *route = &frame->present.route;

	route->submit_ns = route->ready_ns = route->prior_submit_ns = UNKNOWN;
	frame->asked_ns = UNKNOWN;
	frame->hidden_fence = frame->present.flags & PRESENTSTAT_PRESENT_FENCED;
	if (window->facts.protocol == PROTOCOL_X11)
		frame->waiting_since_ns = UNKNOWN;
	else if (is_known(window->waiting_since_ns))
		frame->waiting_since_ns = MIN(frame->waiting_since_ns, window->waiting_since_ns);
}

void window_measure(const struct window *window, const struct stream *stream, struct frame *frame)
{
	const struct present *present = &frame->present;
	/* A frame that was in time and then discarded shows that the program was. */
	const struct present *first = stream->waiting.submit_ns ? &stream->waiting : present;

	frame->of_window = true;
	frame->waiting_since_ns = first->submit_ns;
	frame->rendered_ns = is_known(first->ready_ns) ? first->ready_ns : present->ready_ns;
	frame->asked_ns = first->route.asked_ns;
	frame->callback_ns = first->route.callback_ns;
	frame->blank_ns = present->route.blank_ns;
	frame->previous_commit_ns = MAX(frame->previous_commit_ns, present->route.prior_display_ns);
	if (frame->time.unfinished)
		measure_final_pause(window, frame);
	if (frame->interval_ns > present->period_ns + present->period_ns / 4)
		frame->latch_ns = latch_ns(window, present);
}

void window_add_frame(struct window *window, const struct present *present, bool counted)
{
	window->unanswered += counted && (present->flags & FRAME_UNANSWERED);
	if (!present_is_shown(present))
		return;
	window->hidden = false;
	window->waiting_since_ns = UNKNOWN;
	window->exact_frames += counted && present->route.exact > 0;
	window->direct_frames += counted && (present->flags & FRAME_DIRECT);
	if (is_known(present->submit_ns))
		recent_add(&window->latencies,
			   present->display_ns - MAX(present->submit_ns, present->ready_ns));
	if (is_known(present->route.submit_ns))
		recent_add(&window->leads, present->display_ns - present->route.submit_ns);
}

struct window_rank window_rank(const struct subject *subject)
{
	return (struct window_rank){ subject->window.facts.process.pid,
				     subject_frame_count(subject), subject->id.number };
}

bool window_gives_way(struct window_rank window, struct window_rank other)
{
	return window.frames < MOTION_FRAMES && window.pid == other.pid &&
	       (window.frames < other.frames ||
		(window.frames == other.frames && window.number > other.number));
}
