// SPDX-License-Identifier: MIT
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/blame.h"
#include "cli/analysis/motion.h"

#define SUSTAINED_NS (3 * NS_PER_S)
#define BAD_SPELL_NS (10 * NS_PER_S)
#define BAD_SPELL_LOST_NS (99 * NS_PER_MS)

void worst_add(struct worst *worst, const struct frame *frame)
{
	int place = worst->kept;

	worst->count++;
	worst->kept = MIN(worst->kept + 1, WORST_KEPT);
	for (; place && frame->interval_ns > worst->frames[place - 1].interval_ns; place--) {
		if (place < WORST_KEPT)
			worst->frames[place] = worst->frames[place - 1];
	}
	if (place < WORST_KEPT)
		worst->frames[place] = *frame;
}

static void spell_add(struct spell *sum, const struct spell *part)
{
	sum->frames += part->frames;
	sum->ns += part->ns;
	sum->lost_ns += part->lost_ns;
	sum->hitches += part->hitches;
	sum->gpu_waits += part->gpu_waits;
}

static void end_stretch(struct motion *motion)
{
	if (motion->stretch.ns >= SUSTAINED_NS)
		spell_add(&motion->sustained, &motion->stretch);
	motion->stretch = (struct spell){};
}

/* Eight bins to a doubling, from 0.13 ms. */
static struct rate_bin *bin_of(struct motion *motion, int64_t usual_ns)
{
	int top_bit = 63 - __builtin_clzll(usual_ns | 1 << 17);

	return &motion->bins[MIN((top_bit - 17) * 8 + (usual_ns >> (top_bit - 3) & 7),
				 RATE_BINS - 1)];
}

/*
 * The stream's main rate is known only now. It is the median, of frames quick enough for motion.
 * But where the rate has jumped, it is the best that was held for a while, however long the rest.
 */
static void find_slowdown(struct motion *motion)
{
	struct rate_bin *bin, *end = motion->bins + RATE_BINS;
	double frames_left = 0, main_ns = 0, ns_left = motion->stepped ? SUSTAINED_NS : INFINITY;

	for (bin = motion->bins; bin < end; bin++)
		frames_left += bin->quick_frames * (motion->stepped ? 0.1 : 0.5);
	for (bin = motion->bins; bin < end; bin++) {
		double usual_ns = bin->spell.frames ? bin->usual_ns / bin->spell.frames : 0;

		if (frames_left > 0 && ns_left > 0) {
			frames_left -= bin->quick_frames;
			ns_left -= bin->spell.ns;
			main_ns = usual_ns;
		} else if (main_ns && stands_out((int64_t)usual_ns, (int64_t)main_ns)) {
			bin->spell.lost_ns = bin->spell.ns - bin->spell.frames * main_ns;
			spell_add(&motion->slowdown, &bin->spell);
		}
	}
	memset(motion->bins, 0, sizeof(motion->bins));
}

void motion_end_stream(struct motion *motion)
{
	find_slowdown(motion);
	motion->last_kind = TIME_UNJUDGED;
	motion->last_usual_ns = 0;
	motion->stepped = false;
	motion->crawl = (struct spell){};
}

void motion_finish(struct motion *motion)
{
	end_stretch(motion);
}

static void add_hitch(struct motion *motion, const struct frame *frame)
{
	double spacing_s = (double)(frame->present.display_ns - motion->last_hitch_ns) / NS_PER_S;
	int64_t lost_ns = frame->time.lost_ns;

	if (motion->hitches.count) {
		motion->spacing_s += spacing_s;
		motion->spacing_squares += spacing_s * spacing_s;
	}
	motion->last_hitch_ns = frame->present.display_ns;
	motion->least_lost_ns = MIN(motion->least_lost_ns ?: lost_ns, lost_ns);
	motion->most_lost_ns = MAX(motion->most_lost_ns, lost_ns);
	motion->drifted += frame->drifted;
	worst_add(&motion->hitches, frame);
}

static void add_steady(struct motion *motion, const struct frame_time *time, struct spell *spell)
{
	struct rate_bin *bin = bin_of(motion, time->usual_ns);

	motion->out_of_step += time->out_of_step;
	motion->turns += time->seen_ns != motion->last_seen_ns;
	motion->last_seen_ns = time->seen_ns;
	motion->stepped |=
		motion->last_usual_ns && stands_out(MAX(time->usual_ns, motion->last_usual_ns),
						    MIN(time->usual_ns, motion->last_usual_ns));
	motion->last_usual_ns = time->usual_ns;
	if (time->judder) {
		spell_add(&motion->judder, spell);
		motion->judder_grid_ns = time->grid_ns;
	}
	/* A quick frame among slow ones is not itself slow. */
	if (!time->target_ns && (time->judder || !stands_out(time->usual_ns, time->seen_ns))) {
		spell_add(&bin->spell, spell);
		bin->usual_ns += time->usual_ns;
		bin->quick_frames += !time->slow;
	} else if (time->target_ns && time->slow) {
		spell->lost_ns = time->seen_ns - time->target_ns;
		spell_add(&motion->slowdown, spell);
	}
}

static void add_in_motion(struct motion *motion, const struct frame *frame)
{
	const struct frame_time *time = &frame->time;
	struct spell spell = { 1, frame->interval_ns, time->lost_ns, time->lost_ns > 0,
			       waited_for_gpu(frame) };

	if (!motion->all.frames) {
		motion->frame_times.count = 0;
		motion->longest = (struct worst){};
	}
	spell_add(&motion->all, &spell);
	spell_add(&motion->stretch, &spell);
	if (motion->recent.ns >= BAD_SPELL_NS)
		motion->recent = (struct spell){};
	spell_add(&motion->recent, &spell);
	motion->had_bad_spell |= motion->recent.lost_ns >= BAD_SPELL_LOST_NS;
	if (time->lost_ns)
		add_hitch(motion, frame);
	else if (time->kind == TIME_IN_MOTION)
		add_steady(motion, time, &spell);
}

static void add_misses(struct motion *motion, const struct frame *frame)
{
	if (!frame_may_have_missed(frame) || main_link(frame->missed) == LINK_COUNT)
		return;
	motion->late_frames++;
	if (frame->hidden_fence)
		motion->missed_maybe_gpu +=
			frame->missed[LINK_DRIVER] + frame->missed[LINK_COMPOSITOR];
	else if (frame->present.flags & FRAME_FLIP_FENCED)
		motion->missed_maybe_gpu += frame->missed[LINK_DRIVER];
	for (enum link link = 0; link < LINK_COUNT; link++) {
		motion->missed[link] += frame->missed[link];
		if (frame->missed[link] > motion->worst_of[link].missed[link])
			motion->worst_of[link] = *frame;
	}
}

/* Slow frames that lead straight into motion, for long, were no rest. */
static void follow_crawl(struct motion *motion, const struct frame *frame)
{
	struct spell *crawl = &motion->crawl;

	if (frame->time.kind == TIME_AT_REST) {
		spell_add(crawl, &(struct spell){ 1, frame->interval_ns,
						  .gpu_waits = waited_for_gpu(frame) });
		return;
	}
	if (frame->time.kind == TIME_IN_MOTION && crawl->ns >= SUSTAINED_NS) {
		crawl->lost_ns =
			crawl->ns - crawl->frames * MIN(frame->time.seen_ns, frame->time.usual_ns);
		spell_add(&motion->slowdown, crawl);
	}
	*crawl = (struct spell){};
}

void motion_add(struct motion *motion, const struct frame *frame, bool counted)
{
	enum frame_time_kind kind = frame->time.kind, last_kind = motion->last_kind;
	bool rated = kind == TIME_IN_MOTION || (kind == TIME_PAUSED && frame->time.target_ns);

	if ((counted && kind == TIME_PAUSED && last_kind == TIME_IN_MOTION) ||
	    (motion->last_counted && last_kind == TIME_PAUSED && kind == TIME_IN_MOTION))
		motion->paused_beside_motion = true;
	motion->last_kind = kind;
	motion->last_counted = counted;
	if (!counted)
		return;

	motion->judged += kind != TIME_UNJUDGED;
	if (kind == TIME_IN_MOTION)
		motion->moving_ns += frame->interval_ns;
	if (kind == TIME_PAUSED) {
		motion->paused_ns += frame->interval_ns;
		worst_add(&motion->pauses, frame);
		end_stretch(motion);
	}
	follow_crawl(motion, frame);
	if (rated)
		add_in_motion(motion, frame);
	if (rated || (!motion->all.frames && frame->interval_ns < PAUSE_NS)) {
		samples_add(&motion->frame_times, frame->interval_ns);
		worst_add(&motion->longest, frame);
	}
	add_misses(motion, frame);
	motion->judged_one(motion->data, frame);
}
