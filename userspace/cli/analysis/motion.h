/* SPDX-License-Identifier: MIT */
/* Adds up judged frames. */
#ifndef CLI_ANALYSIS_MOTION_H
#define CLI_ANALYSIS_MOTION_H

#include "cli/analysis/faults.h"
#include "cli/analysis/freezes.h"
#include "cli/analysis/paces.h"
#include "cli/analysis/samples.h"

#define WORST_KEPT 5

/* The few longest of some kind of frame, longest first. */
struct worst {
	/* Of all, not only those kept. */
	int64_t count;
	int kept;
	int64_t shortest_ns;
	/* NULL until there is one. */
	struct frame *frames;
};

/* About a second of frames. The differences between these tell how much of a figure is chance. */
struct second {
	float ns, off_pace_ns, worth, breaks;
	/* The most that one frame was off the pace. */
	float worst_ns;
};

/* The caller sets the first three, and zeroes the rest. */
struct motion {
	/* The second is for a pause that has been given to the first, and turns out a hitch. */
	void (*judged_one)(void *data, const struct frame *frame);
	void (*froze)(void *data, const struct frame *frame);
	void *data;

	/* Frame times of any kind but unjudged, and their sum. */
	int64_t judged;
	double judged_ns;
	/* The frame times in motion and the freezes. If there are none, the others. */
	struct samples frame_times;
	struct tally all;
	/* The motion without its freezes. */
	double moving_frames, moving_ns;
	double paused_ns, unknown_ns, skipped_ns;
	bool paused_beside_motion;
	/* Its frames are the content's. */
	struct tally judder;
	int64_t judder_grid_ns;
	/* Frames in motion whose times kept to no grid of refreshes. */
	int64_t off_grid;
	/* Frames out of step, and those that stayed longer or shorter than the one before. */
	int64_t out_of_step, turns;

	/* Those in which the program had nothing to draw. */
	struct tally rests;
	/* The time in other frames that were drawn on demand. */
	double unpaced_ns;

	struct worst longest, hitches, pauses;
	struct faults faults;
	struct paces paces;
	struct charges charges;
	/* For each hitch, which may yet turn out to be judder. */
	struct explained {
		size_t fault;
		struct finding finding;
		enum link link;
	} * explained;
	size_t explained_count, explained_capacity;
	/* Once finished: all that were found, and those that can be said. */
	struct causes found, causes;
	struct second *seconds;
	size_t second_count, second_capacity;

	/* Of the stream under way. */
	enum frame_time_kind last_kind;
	bool last_counted;
	int64_t last_seen_ns;
	/* The usual frame time, but for a dip in the rate that may be going on. */
	int64_t last_usual_ns;
	struct tally dip;
	struct freezes freezes;
	/* Cycles, each from one repeat or skip until the next. The frames are not yet judder. */
	struct cycles {
		int count, length, since;
		size_t first_fault;
		struct tally frames;
	} cycles;
};

void worst_add(struct worst *worst, const struct frame *frame);

/* A frame that is not @counted is outside the time asked for, and gives only context. */
void motion_add(struct motion *motion, const struct frame *frame, bool counted);
/* For a stretch in which frames may have been shown unseen, among those of @usual_ns. */
void motion_add_unknown(struct motion *motion, int64_t time_ns, int64_t ns, int64_t usual_ns);
void motion_end_stream(struct motion *motion);
/* Once finished: what can be said of the cause of one of its frames. */
struct finding motion_cause_of(const struct motion *motion, const struct frame *frame);
/* After the last stream. */
void motion_finish(struct motion *motion, bool targeted);
void motion_free(struct motion *motion);

#endif
