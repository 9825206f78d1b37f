// SPDX-License-Identifier: MIT
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/explain.h"
#include "cli/analysis/stream.h"
#include "cli/event/display.h"
#include "cli/util/message.h"

#define USUAL_PERIOD_NS (NS_PER_S / 60)

struct pending_frames {
	struct judge judge;
	/* By the numbers of their frame times. */
	struct frame frames[JUDGE_RING];
};

/* Cuts a pause or a rest to its part in the time asked for. Returns whether the frame counts. */
static bool clip(const struct timeline *timeline, struct frame *frame)
{
	int64_t end_ns = frame->present.display_ns, start_ns = end_ns - frame->interval_ns;
	int64_t outside_ns = frame->interval_ns - timeline_overlap_ns(timeline, start_ns, end_ns);

	if ((frame->time.kind != TIME_PAUSED && frame->time.kind != TIME_IDLE) || !outside_ns)
		return timeline_covers(timeline, end_ns);
	frame->time.unfinished |= end_ns > timeline->to_ns;
	frame->present.display_ns = MIN(end_ns, timeline->to_ns);
	frame->interval_ns -= outside_ns;
	frame->time.seen_ns = MAX(frame->time.seen_ns - outside_ns, 0);
	frame->time.lost_ns = MAX(frame->time.lost_ns - outside_ns, 0);
	frame->gap = UNKNOWN;
	return frame->interval_ns >= (frame->time.kind == TIME_IDLE ? 1 : PAUSE_NS);
}

/* A pause is a hitch for as long as a stalled frame was owed in it. */
static void own_up_to_stall(struct frame *frame)
{
	int64_t owed_ns = frame->present.display_ns - frame->waiting_since_ns;
	struct frame_time *time = &frame->time;

	if (!frame->stalled || time->kind != TIME_PAUSED || time->lost_ns)
		return;
	time->usual_ns = time->usual_ns ?: frame->present.period_ns ?: USUAL_PERIOD_NS;
	time->lost_ns = MAX(MIN(time->seen_ns, owed_ns) - time->usual_ns, 0);
}

static void add_unknown(struct stream *stream, int64_t until_ns, int64_t ns)
{
	int64_t usual_ns = stream->pending ? stream->pending->judge.usual_ns : 0;

	if (ns > 0)
		motion_add_unknown(stream->motion, until_ns - ns,
				   timeline_overlap_ns(stream->timeline, until_ns - ns, until_ns),
				   usual_ns ?: QUICK_NS);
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
		own_up_to_stall(frame);
		counted = clip(stream->timeline, frame);
		add_unknown(stream, frame->present.display_ns - frame->interval_ns,
			    frame->unknown_ns);
		blame(frame, has_next ? &pending->frames[judge->judged % JUDGE_RING] : NULL);
		motion_add(stream->motion, frame, counted);
	}
}

/* Where DRM counts no vblanks the display may have them all the same, as with NVIDIA's driver. */
static int64_t grid_of(struct stream *stream, const struct frame *frame)
{
	const struct present *present = &frame->present;
	int64_t period_ns = present->period_ns, clock = stream->display->clock;

	if (period_ns > NS_PER_S ||
	    (present->flags & (PRESENTSTAT_PRESENT_ASYNC | PRESENTSTAT_PRESENT_VRR)))
		return 0;
	if (period_ns && (clock ? clock == PRESENTSTAT_CLOCK_VBLANK : is_known(present->refresh)))
		return period_ns;
	return ps_cadence_add(&stream->run.cadence, frame->interval_ns, period_ns);
}

/* It is made in the queue's next place, which it keeps only if it is then queued. */
static struct frame *new_frame(struct stream *stream, const struct present *present)
{
	struct frame *frame;

	if (!stream->pending) {
		stream->pending = must(malloc(sizeof(*stream->pending)));
		judge_start(&stream->pending->judge);
	}
	frame = &stream->pending->frames[stream->pending->judge.added % JUDGE_RING];
	memset(&frame->interval_ns, 0, sizeof(*frame) - offsetof(struct frame, interval_ns));
	frame->present = *present;
	frame->present.period_ns = present->period_ns ?: stream->display->period_ns;
	if (stream->facts)
		frame->present.process = stream->facts->process;
	frame->interval_ns = frame->gap = UNKNOWN;
	return frame;
}

static void find_causes(struct stream *stream, struct frame *frame)
{
	const struct present *present = &frame->present;
	struct frame_run *run = &stream->run;

	run->full_rate_frames = frame->gap == 1 ? run->full_rate_frames + 1 : 0;
	if (run->full_rate_frames >= MOTION_FRAMES)
		run->full_rate_ns = present->display_ns;
	explain(stream->store, frame,
		&(struct lead_up){ run->last.submit_ns, run->full_rate_ns,
				   present_is_joined(present) ? present->route.card :
								stream->card });
}

static void queue(struct stream *stream, struct frame *frame)
{
	double target_fps = stream->timeline->scope.target_fps;
	const struct present *present = &frame->present;
	struct frame_time *time = &frame->time;

	time->length_ns = frame->interval_ns;
	time->gpu_bound = waited_for_gpu(frame);
	frame->resumed = stream->run.resumed && stream->pending->judge.added < START_UP_FRAMES;
	time->under_way =
		stream->run.under_way || (frame->resumed && frame->interval_ns > FINAL_PAUSE_NS);
	time->grid_ns = grid_of(stream, frame);
	if (target_fps)
		time->target_ns = MAX(llround(NS_PER_S / target_fps), shortest_frame_ns(present));
	if (stream->run.waiting.submit_ns && !time->unfinished)
		time->step_ns = MAX(frame->submit_step_ns, 0);
	frame->unknown_ns = stream->run.unknown_ns;
	stream->run.unknown_ns = 0;
	find_causes(stream, frame);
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

/*
 * A frame that was in time and then discarded shows that the program was. But not if the compositor
 * then said so and asked for the next, and the program took most of the frame time over that.
 */
static const struct present *first_to_wait(const struct stream *stream, const struct frame *frame)
{
	const struct present *present = &frame->present, *waiting = &stream->run.waiting;
	int64_t told_ns = MAX(waiting->route.answer_ns, present->route.callback_ns);
	bool stopped =
		present->id == waiting->id + 1 &&
		(is_known(waiting->route.answer_ns) || stream->facts->protocol == PROTOCOL_X11) &&
		is_known(present->route.callback_ns) &&
		present->submit_ns - told_ns > frame->interval_ns * 3 / 5;

	return waiting->submit_ns && !stopped ? waiting : present;
}

/* The refreshes that the program asked to let pass are its own doing. */
static void defer(struct frame *frame, int64_t last_display_ns)
{
	const struct present *present = &frame->present;
	int64_t until_ns = last_display_ns + present->route.deferred * present->period_ns;

	if (frame->done_ns[PHASE_CALLBACK] <= last_display_ns)
		frame->asked_ns = UNKNOWN;
	frame->done_ns[PHASE_DRAW] = MAX(frame->waiting_since_ns,
					 MIN(until_ns, present->display_ns - present->period_ns));
}

static void chain_of_window(const struct stream *stream, struct frame *frame)
{
	const struct present *present = &frame->present, *first = first_to_wait(stream, frame);
	const struct route *route = &present->route;

	frame->waiting_since_ns = first->submit_ns;
	frame->asked_ns = first->route.asked_ns;
	/* No frame ended it, so all that is known is whether the compositor owed one. */
	if (frame->time.unfinished) {
		frame->asked_ns = UNKNOWN;
		if (stream->facts->protocol == PROTOCOL_X11 &&
		    !is_known(stream->run.last.submit_ns))
			frame->waiting_since_ns = UNKNOWN;
		else if (stream->owed_since_ns > 0)
			frame->waiting_since_ns = MIN(first->submit_ns, stream->owed_since_ns);
	}
	frame->submitter = LINK_COMPOSITOR;
	frame->blank_ns = route->blank_ns;
	frame->previous_commit_ns = MAX(frame->previous_commit_ns, route->prior_display_ns);
	frame->done_ns[PHASE_CALLBACK] =
		is_known(first->route.callback_ns) ? first->route.callback_ns : first->submit_ns;
	/* A program may wait for an earlier frame's feedback or buffer, as for a callback. */
	if (stream->run.late_answer_ns >
		    MAX(stream->run.last.submit_ns, first->route.callback_ns) &&
	    stream->run.late_answer_ns <= first->submit_ns && !frame->time.unfinished) {
		frame->asked_ns = stream->run.last.submit_ns;
		frame->done_ns[PHASE_CALLBACK] = stream->run.late_answer_ns;
	}
	frame->relay_waited_ns = first->route.relay_waited_ns;
	frame->done_ns[PHASE_DRAW] = frame->waiting_since_ns;
	if (present->route.deferred && present->id && present->period_ns <= NS_PER_S)
		defer(frame, stream->run.last.display_ns);
	/* RECORD carries no files, so no X11 frame's fence is seen. */
	frame->hidden_fence |= stream->facts->protocol == PROTOCOL_X11;
	frame->done_ns[PHASE_RENDER] =
		is_known(first->ready_ns) ? first->ready_ns : present->ready_ns;
	/* Without the module, the driver's part cannot be told from the compositor's. */
	frame->done_ns[PHASE_SUBMIT] =
		is_known(route->submit_ns) ? route->submit_ns : present->display_ns;
	frame->done_ns[PHASE_FLIP_RENDER] = route->ready_ns;
	if (frame->interval_ns > present->period_ns + present->period_ns / 4)
		latch_estimate(&stream->latch, frame);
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
	frame->previous_step_ns = stream->run.last_step_ns;
	frame->stalled = stream->run.stalled;
	frame->lost_direct = stream->was_direct && !(present->flags & FRAME_DIRECT);
	frame->hidden_fence = may_hide_fence(stream->driver, present);
	frame->shower = shower_of(stream->display);
	(stream->facts ? chain_of_window : chain_of_display)(stream, frame);
	if (frame->shower != LINK_GRABBER || !is_known(frame->waiting_since_ns))
		return;
	frame->grab_wait_ns =
		MIN(MAX(present->display_ns - frame->waiting_since_ns, 0), frame->interval_ns);
	frame->held = frame->grab_wait_ns > HELD_PERIODS * (present->period_ns ?: USUAL_PERIOD_NS);
}

/* For a frame time that no frame is known to have ended. A short one is judged as if one had. */
static void queue_stillness(struct stream *stream, int64_t end_ns)
{
	struct frame *frame = new_frame(stream, &stream->run.last);
	struct present *present = &frame->present;

	frame->time.unfinished = end_ns - stream->run.last.display_ns >= PAUSE_NS;
	present->id = present->cpu_since_ns = 0;
	present->submit_ns = present->display_ns = end_ns;
	present->refresh = present->ready_ns = present->waited_ns = present->worker_waited_ns =
		UNKNOWN;
	present->route.submit_ns = present->route.ready_ns = present->route.prior_submit_ns =
		UNKNOWN;
	if (stream->run.waiting.submit_ns) {
		present->ready_ns = stream->run.waiting.ready_ns;
		present->flags |= stream->run.waiting.flags & PRESENTSTAT_PRESENT_FENCED;
	}
	measure(stream, frame);
	queue(stream, frame);
}

/*
 * No frame is shown before it is submitted, nor before the compositor has answered for an earlier
 * one. So the last picture is known to have stood until then.
 */
static int64_t stood_until_ns(const struct stream *stream)
{
	const struct frame_run *run = &stream->run;
	int64_t first_ns = run->unseen.first_submit_ns;
	bool behind_owed = stream->owed_since_ns > 0 && stream->owed_since_ns < first_ns;

	return MAX(MAX(run->last.display_ns, first_ns > 0 ? run->answered_ns : 0),
		   MAX(first_ns, behind_owed ? stream->owed_at_ns : 0));
}

/* Judges what is known of the time until @end_ns, and leaves the rest unknown. */
static void pass_unseen(struct stream *stream, int64_t end_ns, int64_t least_pause_ns)
{
	struct frame_run *run = &stream->run;
	int64_t stood_ns = MIN(stood_until_ns(stream), end_ns), from_ns = run->last.display_ns;

	if (!run->started) {
		from_ns = run->unseen.first_submit_ns > 0 ? run->unseen.first_submit_ns : end_ns;
	} else if (stood_ns - from_ns >= least_pause_ns) {
		queue_stillness(stream, stood_ns);
		from_ns = stood_ns;
	}
	run->unknown_ns += MAX(end_ns - from_ns, 0);
}

/* Whether no frame can have been shown between the last and this one. */
static bool leaves_no_room(const struct stream *stream, const struct present *present)
{
	const struct frame_run *run = &stream->run;

	return !run->unseen.lost && (2 * (present->display_ns - run->last.display_ns) <
					     3 * shortest_frame_ns(&run->last) ||
				     (present->route.prior_display_ns > 0 &&
				      present->route.prior_display_ns <= stood_until_ns(stream)));
}

void stream_end(struct stream *stream, int64_t end_ns)
{
	struct frame_run *run = &stream->run;
	int64_t least_pause_ns = run->stalled ? PAUSE_NS : FINAL_PAUSE_NS + 1;
	int64_t last_ns = MAX(run->unseen.last_submit_ns, run->last.display_ns);

	if (timeline_was_stopped(stream->timeline, run->last.display_ns, end_ns))
		end_ns = stream->timeline->stopped_from_ns;
	if (run->unseen.count || run->unseen.lost) {
		end_ns = run->unseen.lost || end_ns - last_ns > FINAL_PAUSE_NS ?
				 MAX(end_ns, last_ns) :
				 last_ns;
		pass_unseen(stream, end_ns, least_pause_ns);
	} else if (run->started && end_ns - run->last.display_ns >= least_pause_ns) {
		queue_stillness(stream, end_ns);
	}
	if (stream->pending) {
		judge_close(&stream->pending->judge, run->unseen.lost);
		take_judged(stream);
	}
	add_unknown(stream, MAX(end_ns, last_ns), run->unknown_ns);
	if (stream->pending) {
		judge_start(&stream->pending->judge);
		motion_end_stream(stream->motion);
	}
	*run = (struct frame_run){};
}

void stream_hide(struct stream *stream, int64_t end_ns)
{
	struct unseen_frames *unseen = &stream->run.unseen;

	if (!unseen->lost && unseen->first_submit_ns >= end_ns) {
		stream->ruled_out += unseen->count;
		*unseen = (struct unseen_frames){};
	}
	stream_end(stream, end_ns);
	stream->run.resumed = stream->run.returning = true;
}

void stream_add_loss(struct stream *stream, int64_t since_ns)
{
	if (stream->run.cut)
		stream_end(stream, UNKNOWN);
	/* What is lost before the first frame may be from long before the recording. */
	stream->run.unseen.lost = stream->run.started || since_ns > 0;
	if (!stream->run.started && since_ns > 0 && stream->run.unseen.first_submit_ns <= 0)
		stream->run.unseen.first_submit_ns = since_ns;
}

static void add_unseen(struct frame_run *run, const struct present *present)
{
	if (!run->unseen.count++ && !run->unseen.lost)
		run->unseen.first_submit_ns = present->submit_ns;
	run->unseen.last_submit_ns = MAX(run->unseen.last_submit_ns, present->submit_ns);
}

/* Whether the time since the last frame is no part of the picture's own. */
static bool is_apart(const struct stream *stream, const struct present *present)
{
	const struct present *last = &stream->run.last;

	/* In the last case, the kernel takes a program's last frame off the screen. */
	return present->display_ns < last->display_ns ||
	       timeline_was_stopped(stream->timeline, last->display_ns, present->display_ns) ||
	       ((last->flags ^ present->flags) & PRESENTSTAT_PRESENT_KERNEL);
}

static int64_t answer_delay_ns(const struct present *shown)
{
	return shown->route.answer_ns - shown->display_ns;
}

/* Of a frame time whose end is only bounded. */
static int64_t least_sure_hitch_ns(const struct frame_run *run)
{
	int64_t usual_ns = MAX(run->last_step_ns, run->last.period_ns);

	return run->last_step_ns > 0 ? MIN(2 * usual_ns + run->last.period_ns, PAUSE_NS) : PAUSE_NS;
}

static const struct frame *add_shown(struct stream *stream, const struct present *present,
				     bool has_others_before)
{
	struct frame_run *run = &stream->run;
	bool follows;
	struct frame *frame;

	if (run->started && is_apart(stream, present))
		stream_end(stream, MIN(present->submit_ns, present->display_ns));
	/* The frame that brings a window back is an old one, so the start-up comes after it. */
	if (run->started && run->returning) {
		run->returning = false;
		run->started = present->display_ns - run->last.display_ns > FINAL_PAUSE_NS;
	}
	follows = run->started &&
		  ((!run->unseen.count && !run->unseen.lost) || leaves_no_room(stream, present));
	if (!follows) {
		pass_unseen(stream,
			    run->started || run->unseen.lost ? present->display_ns :
							       run->unseen.last_submit_ns,
			    least_sure_hitch_ns(run));
		run->under_way |= run->started || run->unseen.lost || has_others_before;
	}
	frame = new_frame(stream, present);
	if (follows) {
		stream->ruled_out += run->unseen.count;
		measure(stream, frame);
		queue(stream, frame);
	}
	if (stream->facts)
		latch_learn(&stream->latch, frame, follows ? run->last.display_ns : UNKNOWN);
	stream->was_direct |= !!(present->flags & FRAME_DIRECT);
	/* The answer that was owed may have been for this very frame. */
	if (present->display_ns >= stream->owed_at_ns)
		stream->owed_since_ns = UNKNOWN;
	if (run->started && is_known(run->last.route.answer_ns) &&
	    answer_delay_ns(present) - answer_delay_ns(&run->last) >= HITCH_LEAST_NS)
		run->late_answer_ns = present->route.answer_ns;
	run->started = true;
	run->last = frame->present;
	run->last_commit_ns = present->display_ns;
	run->last_step_ns = step_of_each_ns(frame);
	run->waiting.submit_ns = 0;
	run->stalled = false;
	run->answered_ns = present->route.answer_ns;
	run->unseen = (struct unseen_frames){};
	return frame;
}

const struct frame *stream_add_frame(struct stream *stream, const struct present *present,
				     bool has_others_before)
{
	struct frame_run *run = &stream->run;

	if (present_is_shown(present))
		return add_shown(stream, present, has_others_before);
	if (!run->waiting.submit_ns && is_known(present->submit_ns))
		run->waiting = *present;
	if (!run->unseen.count && !run->unseen.lost && present_is_dropped(present))
		run->answered_ns = MAX(run->answered_ns, present->route.answer_ns);
	if (!present_is_dropped(present) && !(present->flags & FRAME_UNANSWERED))
		add_unseen(run, present);
	return new_frame(stream, present);
}
