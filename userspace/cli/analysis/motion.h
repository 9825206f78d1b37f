/* SPDX-License-Identifier: MIT */
/* Adds up judged frames. */
#ifndef CLI_ANALYSIS_MOTION_H
#define CLI_ANALYSIS_MOTION_H

#include "cli/analysis/frame.h"
#include "cli/analysis/samples.h"

#define WORST_KEPT 5
#define RATE_BINS 96

/* The few longest of some kind of frame, longest first. */
struct worst {
	/* Of all, not only those kept. */
	int64_t count;
	int kept;
	struct frame frames[WORST_KEPT];
};

/* Some frame times, added up. Doubles cannot overflow, whatever a recording claims. */
struct spell {
	double frames, ns, lost_ns, hitches, gpu_waits;
};

/* The caller sets the first two, and zeroes the rest. */
struct motion {
	void (*judged_one)(void *data, const struct frame *frame);
	void *data;

	/* Frame times of any kind but unjudged. */
	int64_t judged;
	/* The frame times in motion, and with a target the pauses. If there are none, the others.
	 */
	struct samples frame_times;
	struct spell all;
	/* The part of it in stretches long enough to call stuttering. */
	struct spell sustained;
	struct spell slowdown, judder;
	int64_t judder_grid_ns;
	/* Frames out of step, and those that stayed longer or shorter than the one before. */
	int64_t out_of_step, turns;
	double moving_ns, paused_ns;
	bool paused_beside_motion;
	/* Some ten seconds of motion lost as much as a stuttering stream does. */
	bool had_bad_spell;
	/* The least and the most that one hitch lost. */
	int64_t least_lost_ns, most_lost_ns;
	/* The times from one hitch to the next, and their squares. */
	double spacing_s, spacing_squares;

	struct worst longest, hitches, pauses;
	int64_t late_frames, drifted;
	double missed[LINK_COUNT], missed_maybe_gpu;
	/* The longest frame that was charged to each. */
	struct frame worst_of[LINK_COUNT];

	/* Of the stream under way. */
	enum frame_time_kind last_kind;
	bool last_counted;
	int64_t last_hitch_ns, last_seen_ns, last_usual_ns;
	/* The usual frame time has jumped, and not only drifted. */
	bool stepped;
	struct spell stretch, recent, crawl;
	struct rate_bin {
		struct spell spell;
		double usual_ns, quick_frames;
	} bins[RATE_BINS];
};

void worst_add(struct worst *worst, const struct frame *frame);

/* A frame that is not @counted is outside the time asked for, and gives only context. */
void motion_add(struct motion *motion, const struct frame *frame, bool counted);
void motion_end_stream(struct motion *motion);
/* After the last stream. */
void motion_finish(struct motion *motion);

#endif
