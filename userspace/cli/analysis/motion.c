// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "cli/analysis/motion.h"
#include "cli/util/buffer.h"

void worst_add(struct worst *worst, const struct frame *frame)
{
	int place = worst->kept;

	worst->frames = worst->frames ?: must(malloc(WORST_KEPT * sizeof(*frame)));
	worst->count++;
	if (place == WORST_KEPT && frame->interval_ns <= worst->shortest_ns)
		return;
	worst->kept = MIN(worst->kept + 1, WORST_KEPT);
	for (; place && frame->interval_ns > worst->frames[place - 1].interval_ns; place--) {
		if (place < WORST_KEPT)
			worst->frames[place] = worst->frames[place - 1];
	}
	worst->frames[place] = *frame;
	worst->shortest_ns = worst->frames[worst->kept - 1].interval_ns;
}

static size_t add_fault(struct motion *motion, const struct frame *frame, enum fault_kind kind,
			int64_t lost_ns)
{
	return faults_add(&motion->faults,
			  (struct fault){ frame->present.display_ns - frame->interval_ns,
					  motion->moving_ns, lost_ns, kind, frame->drifted,
					  false });
}

static void add_cause(struct motion *motion, const struct frame *frame, size_t fault)
{
	struct cause_row row = cause_of_frame(frame, 0);

	motion->explained = array_grow(motion->explained, motion->explained_count,
				       &motion->explained_capacity, sizeof(*motion->explained));
	motion->explained[motion->explained_count++] =
		(struct explained){ fault, row.finding, row.link };
}

void motion_add_unknown(struct motion *motion, int64_t time_ns, int64_t ns, int64_t usual_ns)
{
	if (!stands_out(ns, usual_ns))
		return;
	motion->unknown_ns += ns;
	faults_add(&motion->faults, (struct fault){ time_ns, motion->moving_ns, ns - usual_ns,
						    FAULT_UNKNOWN, false, false });
}

static void confirm_judder(struct motion *motion)
{
	struct cycles *cycles = &motion->cycles;

	tally_add(&motion->judder, cycles->frames);
	cycles->frames = (struct tally){};
	for (; cycles->first_fault < motion->faults.count; cycles->first_fault++) {
		struct fault *fault = &motion->faults.at[cycles->first_fault];

		motion->hitches.count -= fault->kind == FAULT_HITCH;
		motion->out_of_step -= fault->kind == FAULT_OUT_OF_STEP;
		if (fault->kind & (FAULT_HITCH | FAULT_SKIP))
			fault->kind = FAULT_JUDDER;
	}
}

/*
 * A source a little slower than the display stays for one refresh or two in a regular cycle, and
 * one a little faster skips in one. @faults_before were there before the frame's own.
 */
static void follow_judder(struct motion *motion, const struct frame *frame, size_t faults_before)
{
	const struct frame_time *time = &frame->time;
	struct cycles *cycles = &motion->cycles;
	int64_t grid_ns = time->grid_ns;
	bool rises = (time->seen_ns == 2 * grid_ns && motion->last_seen_ns == grid_ns) ||
		     time->skipped_ns;

	if (time->kind != TIME_IN_MOTION || time->target_ns || !grid_ns ||
	    (rises && keeps_no_pace(frame)) || time->seen_ns > 2 * grid_ns ||
	    (!cycles->count && !rises)) {
		cycles->count = 0;
		return;
	}
	if (++cycles->since > JUDDER_LONGEST_CYCLE ||
	    (rises && cycles->count > 1 &&
	     abs(cycles->since - cycles->length) > MAX(2, cycles->since / 3)))
		cycles->count = 0;
	if (rises && !cycles->count)
		*cycles = (struct cycles){ .first_fault = faults_before };
	if (rises)
		*cycles = (struct cycles){ cycles->count + 1, cycles->since, 0, cycles->first_fault,
					   cycles->frames };
	tally_add(&cycles->frames, tally_of(frame));
	cycles->frames.frames += !!time->skipped_ns;
	if (cycles->count > JUDDER_CYCLES) {
		confirm_judder(motion);
		motion->judder_grid_ns = grid_ns;
	}
}

/* A few slow frames in a row are hitches, so some more of them must not weigh less. */
static void follow_dip(struct motion *motion, const struct frame *frame)
{
	const struct frame_time *time = &frame->time;
	int64_t before_ns = MAX(motion->last_usual_ns, shortest_frame_ns(&frame->present));
	struct tally *dip = &motion->dip, tally;

	if (time->usual_ns == motion->last_usual_ns && !dip->frames)
		return;
	if (motion->last_usual_ns && dip->ns < SUSTAINED_NS && !time->target_ns &&
	    !keeps_no_pace(frame) && motion->cycles.count <= 2 &&
	    stands_out(time->usual_ns, before_ns)) {
		tally = tally_of(frame);
		tally.lost_ns = dip->frames < JUDGE_AROUND ? MAX(time->seen_ns - before_ns, 0) : 0;
		tally_add(dip, tally);
		return;
	}
	if (dip->frames >= JUDGE_AROUND && dip->ns < SUSTAINED_NS)
		add_fault(motion, frame, FAULT_DIP, (int64_t)dip->lost_ns);
	*dip = (struct tally){};
	motion->last_usual_ns = time->usual_ns;
}

/* For a frame in motion, or a freeze. */
static void add_rated(struct motion *motion, const struct frame *frame)
{
	if (!motion->all.frames)
		motion->frame_times.count = motion->longest.count = motion->longest.kept = 0;
	tally_add(&motion->all, tally_of(frame));
	samples_add(&motion->frame_times, frame->interval_ns);
	worst_add(&motion->longest, frame);
	if (frame->time.lost_ns)
		worst_add(&motion->hitches, frame);
}

/* Returns the time by which it was off the pace. */
static int64_t add_in_motion(struct motion *motion, const struct frame *frame)
{
	const struct frame_time *time = &frame->time;
	/* Off the grid, one that is too long and the short one after it are a single fault. */
	int64_t astray_ns = time->out_of_step ?
				    llabs(time->seen_ns - time->mean_ns) / (time->grid_ns ? 1 : 2) :
				    0;

	motion->off_grid += !time->grid_ns;
	if (time->lost_ns)
		add_cause(motion, frame, add_fault(motion, frame, FAULT_HITCH, time->lost_ns));
	if (time->skipped_ns)
		add_fault(motion, frame, FAULT_SKIP, time->skipped_ns);
	if (astray_ns)
		add_fault(motion, frame, FAULT_OUT_OF_STEP, astray_ns);
	follow_dip(motion, frame);
	motion->skipped_ns += time->skipped_ns;
	motion->out_of_step += time->out_of_step;
	motion->turns += time->seen_ns != motion->last_seen_ns;
	motion->moving_frames++;
	motion->moving_ns += frame->interval_ns;
	add_rated(motion, frame);
	return time->lost_ns + time->skipped_ns + astray_ns;
}

/* Returns its fault. */
static size_t add_pause(struct motion *motion, const struct frame *frame)
{
	size_t fault = add_fault(motion, frame, frame->time.lost_ns ? FAULT_FREEZE : FAULT_PAUSE,
				 frame->time.lost_ns);

	motion->paused_ns += frame->interval_ns;
	worst_add(&motion->pauses, frame);
	if (frame->time.lost_ns)
		add_rated(motion, frame);
	add_cause(motion, frame, fault);
	return fault;
}

/* Returns the time by which it was off the pace. */
static int64_t add_rest(struct motion *motion, const struct frame *frame)
{
	const struct frame_time *time = &frame->time;
	int64_t starved_ns = time->starved ? MAX(time->seen_ns - time->usual_ns, 0) : 0;

	tally_add(&motion->rests, tally_of(frame));
	if (starved_ns)
		add_fault(motion, frame, FAULT_STARVED, starved_ns);
	if (time->seen_ns >= PAUSE_NS)
		add_fault(motion, frame, FAULT_LONG_REST, 0);
	return starved_ns;
}

static void add_freeze(struct motion *motion, const struct held_pause *held)
{
	const struct frame *frame = &held->frame;
	struct fault *fault = &motion->faults.at[held->fault];

	fault->kind = FAULT_FREEZE;
	fault->lost_ns = frame->time.lost_ns;
	add_rated(motion, frame);
	charges_add(&motion->charges, frame);
	for (int i = 0; i < motion->pauses.kept; i++) {
		if (motion->pauses.frames[i].present.display_ns == frame->present.display_ns)
			motion->pauses.frames[i] = *frame;
	}
	motion->froze(motion->data, frame);
}

static void add_to_second(struct motion *motion, const struct frame_time *time, int64_t off_pace_ns)
{
	struct second *second;

	if (!motion->second_count || motion->seconds[motion->second_count - 1].ns >= NS_PER_S) {
		motion->seconds = array_grow(motion->seconds, motion->second_count,
					     &motion->second_capacity, sizeof(*second));
		motion->seconds[motion->second_count++] = (struct second){};
	}
	second = &motion->seconds[motion->second_count - 1];
	second->ns += time->seen_ns;
	second->off_pace_ns += off_pace_ns;
	second->worth += time->worth;
	second->breaks += time->lost_ns || time->skipped_ns || time->kind == TIME_PAUSED;
	second->worst_ns = MAX(second->worst_ns, off_pace_ns);
}

/* Returns its fault if it is a pause, and otherwise -1. */
static ptrdiff_t add_counted(struct motion *motion, const struct frame *frame)
{
	const struct frame_time *time = &frame->time;
	int64_t off_pace_ns = MAX(time->seen_ns - time->usual_ns, 0);
	size_t faults_before = motion->faults.count;
	ptrdiff_t fault = -1;

	if (time->kind == TIME_IN_MOTION)
		off_pace_ns = add_in_motion(motion, frame);
	else if (time->kind == TIME_PAUSED)
		fault = add_pause(motion, frame);
	else if (time->kind == TIME_IDLE)
		off_pace_ns = add_rest(motion, frame);
	else if (time->on_demand)
		off_pace_ns = 0;
	if (!motion->all.frames && frame->interval_ns < PAUSE_NS) {
		samples_add(&motion->frame_times, frame->interval_ns);
		worst_add(&motion->longest, frame);
	}
	if (time->kind != TIME_IDLE && keeps_no_pace(frame))
		motion->unpaced_ns += time->seen_ns;
	follow_judder(motion, frame, faults_before);
	motion->last_seen_ns = time->seen_ns;
	if (time->kind != TIME_UNJUDGED) {
		motion->judged++;
		motion->judged_ns += frame->interval_ns;
	}
	if (time->kind != TIME_UNJUDGED && (time->kind != TIME_IDLE || time->starved))
		add_to_second(motion, time, off_pace_ns);
	paces_add(&motion->paces, frame, motion->cycles.count > 2, &motion->charges);
	if (frame->late_ns)
		charges_add(&motion->charges, frame);
	motion->judged_one(motion->data, frame);
	return fault;
}

void motion_add(struct motion *motion, const struct frame *frame, bool counted)
{
	enum frame_time_kind kind = frame->time.kind, last_kind = motion->last_kind;
	const struct held_pause *freeze;

	if ((counted && kind == TIME_PAUSED &&
	     (last_kind == TIME_IN_MOTION || (frame->resumed && motion->moving_ns))) ||
	    (motion->last_counted && last_kind == TIME_PAUSED && kind == TIME_IN_MOTION))
		motion->paused_beside_motion = true;
	motion->last_kind = kind;
	motion->last_counted = counted;
	freezes_add(&motion->freezes, frame, counted ? add_counted(motion, frame) : -1);
	while ((freeze = freezes_next(&motion->freezes)))
		add_freeze(motion, freeze);
}

void motion_end_stream(struct motion *motion)
{
	paces_end_stream(&motion->paces, &motion->charges);
	freezes_end_stream(&motion->freezes);
	motion->last_kind = TIME_UNJUDGED;
	motion->cycles.count = motion->last_usual_ns = 0;
	motion->dip = (struct tally){};
}

/* Only now is it known which pauses are freezes, and which hitches are judder. */
static void settle_causes(struct motion *motion)
{
	for (size_t i = 0; i < motion->explained_count; i++) {
		const struct explained *each = &motion->explained[i];
		const struct fault *fault = &motion->faults.at[each->fault];
		bool judders = fault->kind == FAULT_JUDDER;
		struct finding finding = each->finding;

		/* A pause that is no hitch may confirm a name, but is not the worst hitch. */
		if (fault->kind == FAULT_PAUSE)
			finding.length_ns = 0;
		if (!judders || each->link != LINK_COUNT)
			causes_add(
				&motion->found,
				&(struct cause_row){ .finding = finding,
						     .link = each->link,
						     .hitches = !!(fault->kind & FAULTS_HITCHES),
						     .lost_ns = fault->lost_ns,
						     .steady_ns = judders ? fault->lost_ns : 0 });
	}
	causes_merge(&motion->found, &motion->paces.causes, 1);
	causes_settle(&motion->found, &motion->causes);
}

struct finding motion_cause_of(const struct motion *motion, const struct frame *frame)
{
	struct cause_row row = cause_of_frame(frame, 0);

	return causes_confirm(&motion->found, &row);
}

void motion_finish(struct motion *motion, bool targeted)
{
	settle_causes(motion);
	faults_finish(&motion->faults, motion->moving_ns, targeted);
	/* Those that turned out to be judder are the shortest. */
	motion->hitches.kept = MIN(motion->hitches.kept, motion->hitches.count);
}

void motion_free(struct motion *motion)
{
	paces_end_stream(&motion->paces, &motion->charges);
	samples_free(&motion->frame_times);
	faults_free(&motion->faults);
	free(motion->longest.frames);
	free(motion->hitches.frames);
	free(motion->pauses.frames);
	free(motion->freezes.held);
	free(motion->seconds);
	free(motion->explained);
	causes_free(&motion->paces.causes);
	causes_free(&motion->found);
	causes_free(&motion->causes);
}
