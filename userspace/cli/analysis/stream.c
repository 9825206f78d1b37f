// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/analysis.h"
#include "cli/analysis/blame.h"
#include "cli/event/display.h"
#include "cli/util/message.h"

/* A grabber that takes every second refresh lets frames wait for two; that is no hold-up. */
#define HELD_PERIODS 3
#define USUAL_PERIOD_NS (NS_PER_S / 60)
#define RECENT_FRAMES 32
#define UNDER_WAY_NS (100 * NS_PER_MS)

struct pending_frames {
	struct judge judge;
	/* By the numbers of their frame times. */
	struct frame frames[JUDGE_RING];
};

/* Cuts a pause down to its part in the time asked for. Returns whether the frame counts. */
static bool clip(const struct analysis *analysis, struct frame *frame)
{
	int64_t end_ns = frame->present.display_ns, start_ns = end_ns - frame->interval_ns;
	int64_t outside_ns = frame->interval_ns - analysis_overlap_ns(analysis, start_ns, end_ns);

	if (frame->time.kind != TIME_PAUSED || !outside_ns)
		return analysis_covers(analysis, end_ns);
	frame->time.unfinished |= end_ns > analysis->to_ns;
	frame->present.display_ns = MIN(end_ns, analysis->to_ns);
	frame->interval_ns -= outside_ns;
	frame->time.seen_ns -= outside_ns;
	frame->time.lost_ns = MAX(frame->time.lost_ns - outside_ns, 0);
	frame->gap = UNKNOWN;
	return frame->interval_ns >= PAUSE_NS;
}

static void take_judged(struct subject *subject)
{
	const struct listener *listener = &subject->analysis->listener;
	struct pending_frames *pending = subject->stream.pending;
	struct judge *judge = &pending->judge;
	const struct frame_time *time;

	while ((time = judge_next(judge))) {
		struct frame *frame = &pending->frames[(judge->judged - 1) % JUDGE_RING];
		bool has_next = judge->judged < judge->added, counted;

		frame->time = *time;
		counted = clip(subject->analysis, frame);
		blame(frame, has_next ? &pending->frames[judge->judged % JUDGE_RING] : NULL);
		motion_add(&subject->motion, frame, counted);
		if (counted && listener->judged)
			listener->judged(listener->data, subject, frame);
	}
}

/* Where DRM counts no vblanks the display may have them all the same, as with NVIDIA's driver. */
static bool lands_on_grid(struct subject *subject, const struct frame *frame)
{
	const struct present *present = &frame->present;
	int64_t period_ns = present->period_ns, clock = subject->display.clock;
	struct stream *stream = &subject->stream;
	bool off;

	if (!period_ns || period_ns > NS_PER_S ||
	    (present->flags & (PRESENTSTAT_PRESENT_ASYNC | PRESENTSTAT_PRESENT_VRR)))
		return false;
	if (clock ? clock == PRESENTSTAT_CLOCK_VBLANK : is_known(present->refresh))
		return true;
	off = (frame->interval_ns + period_ns / 4) % period_ns > period_ns / 2 ||
	      frame->interval_ns < period_ns / 2;
	stream->off_grid = stream->off_grid << 1 | off;
	stream->measured = MIN(stream->measured + 1, RECENT_FRAMES);
	return 4U * __builtin_popcount(stream->off_grid) <= stream->measured;
}

static void queue(struct subject *subject, struct frame *frame)
{
	double target_fps = subject->analysis->scope.target_fps;
	const struct present *present = &frame->present;
	struct stream *stream = &subject->stream;
	struct frame_time *time = &frame->time;

	time->length_ns = frame->interval_ns;
	time->under_way = stream->under_way;
	time->grid_ns = lands_on_grid(subject, frame) ? present->period_ns : 0;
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
	take_judged(subject);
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

static void measure(struct subject *subject, struct frame *frame)
{
	const struct present *present = &frame->present;
	const struct stream *stream = &subject->stream;

	frame->interval_ns = present->display_ns - stream->last.display_ns;
	frame->gap = gap_of(frame, &stream->last);
	frame->previous_id = stream->last.id;
	frame->previous_commit_ns = stream->last_commit_ns;
	frame->submit_step_ns = is_known(stream->last.submit_ns) ?
					present->submit_ns - stream->last.submit_ns :
					UNKNOWN;
	frame->blank_ns = subject->display.blank_ns;
	frame->stalled = stream->stalled;
	frame->hidden_fence = may_hide_fence(subject->driver, present);
	frame->for_grabber = subject->display.clock == PRESENTSTAT_CLOCK_CONSUMER;
	/* Newer frames can replace one that waits, and the wait goes on. */
	frame->waiting_since_ns =
		stream->waiting.submit_ns && (frame->for_grabber || frame->stalled) ?
			stream->waiting.submit_ns :
			present->submit_ns;
	/* One program's first frame is not late for the last of another. */
	if (present->process.pid != stream->last.process.pid && !frame->stalled)
		frame->waiting_since_ns = UNKNOWN;
	if (subject_is_window(subject))
		window_measure(&subject->window, stream, frame);
	if (!frame->for_grabber || !is_known(frame->waiting_since_ns))
		return;
	frame->grab_wait_ns =
		MIN(MAX(present->display_ns - frame->waiting_since_ns, 0), frame->interval_ns);
	frame->held = frame->grab_wait_ns > HELD_PERIODS * (present->period_ns ?: USUAL_PERIOD_NS);
}

static void queue_final_pause(struct subject *subject, int64_t end_ns)
{
	const struct stream *stream = &subject->stream;
	struct frame frame = { .present = stream->last, .time.unfinished = true };

	frame.present.id = 0;
	frame.present.submit_ns = frame.present.display_ns = end_ns;
	frame.present.refresh = frame.present.ready_ns = UNKNOWN;
	if (stream->waiting.submit_ns) {
		frame.present.ready_ns = stream->waiting.ready_ns;
		frame.present.flags |= stream->waiting.flags & PRESENTSTAT_PRESENT_FENCED;
	}
	measure(subject, &frame);
	queue(subject, &frame);
}

static void close_stream(struct subject *subject, int64_t end_ns, bool goes_on)
{
	struct stream *stream = &subject->stream;

	if (stream->started &&
	    end_ns - stream->last.display_ns > (stream->stalled ? PAUSE_NS : FINAL_PAUSE_NS))
		queue_final_pause(subject, end_ns);
	if (stream->pending && stream->pending->judge.added) {
		judge_close(&stream->pending->judge, goes_on);
		take_judged(subject);
		judge_start(&stream->pending->judge);
		motion_end_stream(&subject->motion);
	}
	*stream = (struct stream){ .pending = stream->pending, .under_way = goes_on };
}

void stream_end(struct subject *subject, int64_t end_ns)
{
	close_stream(subject, end_ns, false);
}

void stream_interrupt(struct subject *subject)
{
	close_stream(subject, UNKNOWN,
		     (subject->stream.started || subject->stream.under_way) &&
			     !subject->stream.cut);
}

void stream_add_commit(struct stream *stream, const struct present *present)
{
	if (present_is_shown(present))
		stream->last_commit_ns = present->display_ns;
}

/* A first frame that comes at once, and is not the display's first, has others before it. */
static bool was_under_way(const struct subject *subject, const struct present *present)
{
	const struct analysis *analysis = subject->analysis;

	return is_known(analysis->header.start_ns) && present->id > 1 &&
	       !subject->display_changes &&
	       present->display_ns - MAX(subject->start_ns, analysis->origin_ns) < UNDER_WAY_NS;
}

void stream_add_frame(struct subject *subject, struct frame *frame)
{
	const struct present *present = &frame->present;
	struct stream *stream = &subject->stream;

	frame->interval_ns = frame->gap = UNKNOWN;
	if (present_is_dropped(present) || (present->flags & FRAME_UNANSWERED)) {
		if (!stream->waiting.submit_ns && is_known(present->submit_ns))
			stream->waiting = *present;
		return;
	}
	/*
	 * A frame that may have been shown unseen leaves the time around it unknown. And when the
	 * kernel takes a program's last frame off the screen, that is no frame time.
	 */
	if (!present_is_shown(present) ||
	    (stream->started &&
	     ((stream->last.flags ^ present->flags) & PRESENTSTAT_PRESENT_KERNEL)))
		stream_end(subject, present->submit_ns);
	if (!present_is_shown(present))
		return;
	if (stream->started && present->display_ns < stream->last.display_ns)
		stream_end(subject, UNKNOWN);
	if (stream->started) {
		measure(subject, frame);
		queue(subject, frame);
	} else {
		stream->under_way |= was_under_way(subject, present);
	}
	stream->started = true;
	stream->last = *present;
	stream->last_commit_ns = present->display_ns;
	stream->waiting.submit_ns = 0;
	stream->stalled = false;
}
