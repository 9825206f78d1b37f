/* SPDX-License-Identifier: MIT */
/*
 * Says what a viewer saw, from the times between frames alone. docs/analysis.md gives its rules.
 * It judges one stream: frames that follow one another with nothing unknown between them.
 */
#ifndef CLI_ANALYSIS_JUDGE_H
#define CLI_ANALYSIS_JUDGE_H

#include <stdbool.h>
#include <stdint.h>

#include "common/units.h"

/* A frame time is judged before this many more have been added. */
#define JUDGE_RING 256
#define JUDGE_AROUND 15
#define MOTION_FRAMES 12
/* A little under 250 ms, which 15 refreshes at 60 Hz are but for rounding. */
#define PAUSE_NS (249900 * NS_PER_US)
#define FINAL_PAUSE_NS NS_PER_S

enum frame_time_kind {
	/* At the start or the end of its stream. */
	TIME_UNJUDGED,
	/* Too slow or too brief to be motion, as in typing. */
	TIME_AT_REST,
	TIME_IN_MOTION,
	TIME_PAUSED
};

struct frame_time {
	/* The caller sets these five. */
	int64_t length_ns;
	/* Of the refreshes that frames land on; 0 if they are shown at any time. */
	int64_t grid_ns;
	/* 0 if the user gave none. */
	int64_t target_ns;
	/* The stream was running already when it was first seen, so this is no start-up. */
	bool under_way;
	/* The stream ended before another frame came. */
	bool unfinished;

	enum frame_time_kind kind;
	/* On a grid, rounded to whole refreshes. */
	int64_t seen_ns;
	/* What the frames around it took. */
	int64_t usual_ns;
	/* Above 0 for a hitch: by how much it was too long. */
	int64_t lost_ns;
	bool out_of_step;
	bool judder;
	/* The usual is too slow for motion, or for the target. */
	bool slow;
};

/* Its frame times are numbered from 0. */
struct judge {
	uint64_t added, judged;
	bool closed, goes_on;

	/* The stretch between pauses, as far as it is known, and its quick frames yet to judge. */
	uint64_t stretch_start, stretch_end, quick;
	bool moving;

	/* The frame times from @low to before @high, in order of length. */
	int64_t sorted[2 * JUDGE_AROUND + 1];
	uint64_t low, high;
	int64_t sum_ns;

	/* A run of cycles, each from one rise to two refreshes until the next. */
	uint64_t judder_start, last_rise, cycle, cycles;
	/* How many repeats the mismatch of target and refresh rate still accounts for. */
	double repeats_owed;

	struct frame_time times[JUDGE_RING];
};

void judge_start(struct judge *judge);
/* Call judge_next() until it returns NULL after each of these two. */
void judge_add(struct judge *judge, const struct frame_time *time);
/* If it @goes_on unseen, its last frame time is no exit. */
void judge_close(struct judge *judge, bool goes_on);
const struct frame_time *judge_next(struct judge *judge);

/* Whether a frame of @seen_ns among those of @usual_ns is long enough to see. */
bool stands_out(int64_t seen_ns, int64_t usual_ns);

#endif
