// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/stream.h"
#include "cli/event/display.h"
#include "cli/util/message.h"

/* A grabber that takes every second refresh lets frames wait for two; that is no hold-up. */
#define HELD_PERIODS 3
#define USUAL_PERIOD_NS (NS_PER_S / 60)
#define RECENT_FRAMES 32

struct pending_frames {
	struct judge judge;
	/* By the numbers of their frame times. */
	struct frame frames[JUDGE_RING];
};

/* Cuts a pause down to its part in the time asked for. Returns whether the frame counts. */
static bool clip(const struct timeline *timeline, struct frame *frame)
{
	int64_t end_ns = frame->present.display_ns, start_ns = end_ns - frame->interval_ns;
	int64_t outside_ns = frame->interval_ns - timeline_overlap_ns(timeline, start_ns, end_ns);

	if (frame->time.kind != TIME_PAUSED || !outside_ns)
		return timeline_covers(timeline, end_ns);
	frame->time.unfinished |= end_ns > timeline->to_ns;
	frame->present.display_ns = MIN(end_ns, timeline->to_ns);
	frame->interval_ns -= outside_ns;
	frame->time.seen_ns -= outside_ns;
	frame->time.lost_ns = MAX(frame->time.lost_ns - outside_ns, 0);
	frame->gap = UNKNOWN;
	return frame->interval_ns >= PAUSE_NS;
}

static void take_judged(struct stream *stream)
{
	struct pending_frames *pending = stream->pending;
	struct judge *judge = &pending->judge;
	const struct frame_time *time;

	while ((time = judge_next(judge))) {
		struct frame *frame = &pending->frames[(judge->judged - 1) % JUDGE_RING];
		bool has_next = judge->judged < judge->added, counted;

		frame->time = *time;
		counted = clip(stream->timeline, frame);
		blame(frame, has_next ? &pending->frames[judge->judged % JUDGE_RING] : NULL);
		motion_add(stream->motion, frame, counted);
	}
}

/* Where DRM counts no vblanks the display may have them all the same, as with NVIDIA's driver. */
static bool lands_on_grid(struct stream *stream, const struct frame *frame)
{
	const struct present *present = &frame->present;
	int64_t period_ns = present->period_ns, clock = stream->display->clock;
	bool off;

	if (!period_ns || period_ns > NS_PER_S ||
	    (present->flags & (PRESENTSTAT_PRESENT_ASYNC | PRESENTSTAT_PRESENT_VRR)))
		return false;
	if (clock ? clock == PRESENTSTAT_CLOCK_VBLANK : is_known(present->refresh))
		return true;
	off = (frame->interval_ns + period_ns / 4) % period_ns > period_ns / 2 ||
	      frame->interval_ns < period_ns / 2;
	stream->run.off_grid = stream->run.off_grid << 1 | off;
	stream->run.measured = MIN(stream->run.measured + 1, RECENT_FRAMES);
	return 4U * __builtin_popcount(stream->run.off_grid) <= stream->run.measured;
}

static void queue(struct stream *stream, struct frame *frame)
{
	double target_fps = stream->timeline->scope.target_fps;
	const struct present *present = &frame->present;
	struct frame_time *time = &frame->time;

	time->length_ns = frame->interval_ns;
	time->under_way = stream->run.under_way;
	time->grid_ns = lands_on_grid(stream, frame) ? present->period_ns : 0;
	/* Only tearing can show frames faster than the display refreshes. */
	if (target_fps)
		time->target_ns =
			MAX(llround(NS_PER_S / target_fps),
			    present->flags & PRESENTSTAT_PRESENT_ASYNC ? 0 : present->period_ns);
	if (!stream->pending) {
		stream->pending = must(malloc(sizeof(*stream->pending)));
		judge_start(&stream->pending->judge);
	}
	stream->pending->frames[stream->pending->judge.added % JUDGE_RING] = *frame;
	judge_add(&stream->pending->judge, time);
	take_judged(stream);
}

/* A hardware counter can jump or stand still, as in panel self refresh; the times cannot. */
static int64_t gap_of(const struct frame *frame, const struct present *before)
{
	const struct present *present = &frame->present;
	int64_t counted = present->refresh - before->refresh, period_ns = present->period_ns;

	if (is_known(before->refresh) && counted >= 0 &&
	    !(present->flags & PRESENTSTAT_PRESENT_VRR) &&
	    (!period_ns || llabs(counted - frame->interval_ns / period_ns) <= 1 + counted / 64))
		return counted;
	return period_ns ? (frame->interval_ns + period_ns / 2) / period_ns : UNKNOWN;
}

static void chain_of_display(const struct stream *stream, struct frame *frame)
{
	const struct present *present = &frame->present;
	const struct frame_run *run = &stream->run;

	/* Newer frames can replace one that waits, and the wait goes on. */
	frame->waiting_since_ns =
		run->waiting.submit_ns && (frame->shower == LINK_GRABBER || frame->stalled) ?
			run->waiting.submit_ns :
			present->submit_ns;
	/* One program's first frame is not late for the last of another. */
	if (present->process.pid != run->last.process.pid && !frame->stalled)
		frame->waiting_since_ns = UNKNOWN;
	frame->submitter = LINK_SUBMIT;
	frame->blank_ns = stream->display->blank_ns;
	frame->asked_ns = frame->done_ns[PHASE_DRAW] = frame->done_ns[PHASE_RENDER] = UNKNOWN;
	/* It could not be shown before the commit that it queued behind. */
	frame->done_ns[PHASE_SUBMIT] = MAX(frame->waiting_since_ns, frame->previous_commit_ns);
	frame->done_ns[PHASE_FLIP_RENDER] = present->ready_ns;
}

static void chain_of_window(const struct stream *stream, struct frame *frame)
{
	const struct present *present = &frame->present;
	/* A frame that was in time and then discarded shows that the program was. */
	const struct present *first =
		stream->run.waiting.submit_ns ? &stream->run.waiting : present;
	const struct route *route = &present->route;

	frame->waiting_since_ns = first->submit_ns;
	frame->asked_ns = first->route.asked_ns;
	/* No frame ended it, so all that is known is whether the compositor owed one. */
	if (frame->time.unfinished) {
		frame->asked_ns = UNKNOWN;
		if (stream->facts->protocol == PROTOCOL_X11)
			frame->waiting_since_ns = UNKNOWN;
		else if (stream->owed_since_ns > 0)
			frame->waiting_since_ns = MIN(first->submit_ns, stream->owed_since_ns);
	}
	frame->submitter = LINK_COMPOSITOR;
	frame->blank_ns = route->blank_ns;
	frame->previous_commit_ns = MAX(frame->previous_commit_ns, route->prior_display_ns);
	frame->done_ns[PHASE_CALLBACK] =
		is_known(first->route.callback_ns) ? first->route.callback_ns : first->submit_ns;
	frame->done_ns[PHASE_DRAW] = frame->waiting_since_ns;
	frame->done_ns[PHASE_RENDER] =
		is_known(first->ready_ns) ? first->ready_ns : present->ready_ns;
	/* Without the module, the driver's part cannot be told from the compositor's. */
	frame->done_ns[PHASE_SUBMIT] =
		is_known(route->submit_ns) ? route->submit_ns : present->display_ns;
	frame->done_ns[PHASE_FLIP_RENDER] = route->ready_ns;
	if (frame->interval_ns > present->period_ns + present->period_ns / 4)
		frame->latch_ns = latch_estimate_ns(&stream->latch, present);
}

static void measure(struct stream *stream, struct frame *frame)
{
	const struct present *present = &frame->present, *last = &stream->run.last;

	frame->interval_ns = present->display_ns - last->display_ns;
	frame->gap = gap_of(frame, last);
	frame->previous_id = last->id;
	frame->previous_commit_ns = stream->run.last_commit_ns;
	frame->submit_step_ns =
		is_known(last->submit_ns) ? present->submit_ns - last->submit_ns : UNKNOWN;
	frame->stalled = stream->run.stalled;
	frame->hidden_fence = may_hide_fence(stream->driver, present);
	frame->shower = shower_of(stream->display);
	(stream->facts ? chain_of_window : chain_of_display)(stream, frame);
	if (frame->shower != LINK_GRABBER || !is_known(frame->waiting_since_ns))
		return;
	frame->grab_wait_ns =
		MIN(MAX(present->display_ns - frame->waiting_since_ns, 0), frame->interval_ns);
	frame->held = frame->grab_wait_ns > HELD_PERIODS * (present->period_ns ?: USUAL_PERIOD_NS);
}

static void queue_final_pause(struct stream *stream, int64_t end_ns)
{
	struct frame frame = { .present = stream->run.last, .time.unfinished = true };
	struct route *route = &frame.present.route;

	frame.present.id = 0;
	frame.present.submit_ns = frame.present.display_ns = end_ns;
	frame.present.refresh = frame.present.ready_ns = UNKNOWN;
	route->submit_ns = route->ready_ns = route->prior_submit_ns = UNKNOWN;
	if (stream->run.waiting.submit_ns) {
		frame.present.ready_ns = stream->run.waiting.ready_ns;
		frame.present.flags |= stream->run.waiting.flags & PRESENTSTAT_PRESENT_FENCED;
	}
	measure(stream, &frame);
	queue(stream, &frame);
}

static void close_stream(struct stream *stream, int64_t end_ns, bool goes_on)
{
	if (stream->run.started && end_ns - stream->run.last.display_ns >
					   (stream->run.stalled ? PAUSE_NS : FINAL_PAUSE_NS))
		queue_final_pause(stream, end_ns);
	if (stream->pending && stream->pending->judge.added) {
		judge_close(&stream->pending->judge, goes_on);
		take_judged(stream);
		judge_start(&stream->pending->judge);
		motion_end_stream(stream->motion);
	}
	stream->run = (struct frame_run){ .under_way = goes_on };
}

void stream_end(struct stream *stream, int64_t end_ns)
{
	close_stream(stream, end_ns, false);
}

void stream_interrupt(struct stream *stream)
{
	close_stream(stream, UNKNOWN,
		     (stream->run.started || stream->run.under_way) && !stream->run.cut);
}

void stream_add_frame(struct stream *stream, struct frame *frame, bool has_others_before)
{
	const struct present *present = &frame->present;

	frame->interval_ns = frame->gap = UNKNOWN;
	if (present_is_dropped(present) || (present->flags & FRAME_UNANSWERED)) {
		if (!stream->run.waiting.submit_ns && is_known(present->submit_ns))
			stream->run.waiting = *present;
		return;
	}
	/*
	 * A frame that may have been shown unseen leaves the time around it unknown. And when the
	 * kernel takes a program's last frame off the screen, that is no frame time.
	 */
	if (!present_is_shown(present) ||
	    (stream->run.started &&
	     ((stream->run.last.flags ^ present->flags) & PRESENTSTAT_PRESENT_KERNEL)))
		stream_end(stream, present->submit_ns);
	if (!present_is_shown(present))
		return;
	if (stream->run.started && present->display_ns < stream->run.last.display_ns)
		stream_end(stream, UNKNOWN);
	if (stream->run.started) {
		measure(stream, frame);
		queue(stream, frame);
	} else {
		stream->run.under_way |= has_others_before;
	}
	if (stream->facts)
		latch_learn(&stream->latch, present);
	stream->owed_since_ns = UNKNOWN;
	stream->run.started = true;
	stream->run.last = *present;
	stream->run.last_commit_ns = present->display_ns;
	stream->run.waiting.submit_ns = 0;
	stream->run.stalled = false;
}
