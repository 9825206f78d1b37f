// SPDX-License-Identifier: MIT
#include "cli/view/chain.h"

struct walk {
	struct chain chain;
	/* The latest time that was observed, and the display. */
	int64_t at_ns, end_ns;
};

/* A leg needs both of its times, in order. */
static void go(struct walk *walk, int64_t to_ns, enum link link, const char *name, const char *span)
{
	if (to_ns <= walk->at_ns || to_ns > walk->end_ns)
		return;
	if (is_known(walk->at_ns))
		walk->chain.legs[walk->chain.count++] =
			(struct leg){ name, span, link, walk->at_ns, to_ns };
	walk->at_ns = to_ns;
}

static void go_to_commit(struct walk *walk, const struct frame *frame)
{
	int64_t callback_ns = frame->done_ns[PHASE_CALLBACK], commit_ns = frame->waiting_since_ns;

	/* Where no callback was seen, the analysis has put the commit in its place. */
	if (callback_ns > 0 && callback_ns < commit_ns) {
		walk->at_ns = frame->asked_ns < callback_ns ? frame->asked_ns : UNKNOWN;
		go(walk, callback_ns, LINK_COMPOSITOR, "callback",
		   "until the compositor called for a frame");
		go(walk, commit_ns, LINK_APP, "draw", "from the callback to the commit");
		return;
	}
	if (frame->submit_step_ns > 0)
		walk->at_ns = frame->present.submit_ns - frame->submit_step_ns;
	go(walk, commit_ns, LINK_APP, "draw", "from the last commit to this one");
}

/* The frames before it may have waited too, and given way to it. */
static void go_to_ready(struct walk *walk, const struct frame *frame)
{
	go(walk, frame->present.submit_ns, LINK_COUNT, "discarded",
	   "earlier frames, which were never shown");
	go(walk, frame->present.ready_ns, LINK_GPU, "render", "until the GPU had finished it");
}

static void walk_window(struct walk *walk, const struct frame *frame)
{
	const struct route *route = &frame->present.route;

	if (is_known(frame->present.submit_ns)) {
		go_to_commit(walk, frame);
		go_to_ready(walk, frame);
	}
	if (!is_known(route->submit_ns) || route->submit_ns > walk->end_ns) {
		go(walk, walk->end_ns, LINK_COUNT, "compositor and driver", "until it was shown");
		return;
	}
	go(walk, route->submit_ns, LINK_COMPOSITOR, "compositor", "until it was submitted");
	go(walk, route->ready_ns, LINK_GPU, "composite", "until the GPU had finished the flip");
	go(walk, walk->end_ns, LINK_DRIVER, "driver", "until it was shown");
}

static void walk_display(struct walk *walk, const struct frame *frame)
{
	const struct present *present = &frame->present;
	int64_t submit_ns =
		is_known(frame->waiting_since_ns) ? frame->waiting_since_ns : present->submit_ns;

	if (!is_known(present->submit_ns) || present->submit_ns > walk->end_ns)
		return;
	walk->at_ns = MIN(walk->end_ns - frame->interval_ns, submit_ns);
	go(walk, submit_ns, LINK_SUBMIT, "submit", "until it was submitted");
	go_to_ready(walk, frame);
	go(walk, walk->end_ns, frame->shower, frame->shower == LINK_GRABBER ? "grabber" : "driver",
	   "until it was shown");
}

struct chain chain_of(const struct frame *frame)
{
	const struct present *present = &frame->present;
	struct walk walk = { .at_ns = UNKNOWN, .end_ns = present->display_ns };

	/* A stillness carries the times of the frame before it. */
	if (frame->time.unfinished || (!present->id && present->submit_ns == present->display_ns))
		return walk.chain;
	(frame->submitter == LINK_SUBMIT ? walk_display : walk_window)(&walk, frame);
	return walk.chain;
}
