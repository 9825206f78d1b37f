/* SPDX-License-Identifier: MIT */
/*
 * Says what a viewer saw of each frame, from the times between frames alone, by the rules of
 * docs/reference/verdict.md. It judges one stream: frames on one display, with no change of that
 * display between.
 */
#ifndef CLI_ANALYSIS_JUDGE_H
#define CLI_ANALYSIS_JUDGE_H

#include <stdbool.h>
#include <stdint.h>

#include "cli/analysis/thresholds.h"

/* A frame time is judged before this many more have been added. */
#define JUDGE_RING 64

enum frame_time_kind {
	/* At the start or the end of its stream. */
	TIME_UNJUDGED,
	/* Too slow or too brief to be motion, as in typing. */
	TIME_AT_REST,
	TIME_IN_MOTION,
	TIME_PAUSED,
	/* Its program had nothing to draw. */
	TIME_IDLE
};

/* What the evidence says of a frame that came later than the display could have shown it. */
enum idleness {
	/* The program began it late, and nobody saw why. */
	IDLENESS_UNKNOWN,
	/* Something was at work on it, or held it up. */
	IDLENESS_HELD,
	IDLENESS_IDLE,
	/* And its frames take it little time, so that others near it were not late for work. */
	IDLENESS_AT_EASE
};

struct frame_time {
	/* The caller sets these eight. */
	int64_t length_ns;
	/* Of the refreshes that frames land on; 0 if they are shown at any time. */
	int64_t grid_ns;
	/* 0 if the user gave none. */
	int64_t target_ns;
	/* How far the content moved on, if frames were dropped on the way; else 0. */
	int64_t step_ns;
	/* The stream was running already when it was first seen, so this is no start-up. */
	bool under_way;
	/* No frame is known to have ended it. */
	bool unfinished;
	/* Most of it went by waiting for the GPU, so the picture was not at rest. */
	bool gpu_bound;
	enum idleness idleness;

	/* Its program draws when it has something to, so its pace means nothing. */
	bool on_demand;
	/* It is idle, but after a long and steady stream. */
	bool starved;
	bool out_of_step;
	/* The usual is under 20 fps, or too slow for the target. */
	bool slow;
	enum frame_time_kind kind;
	/* On a grid, rounded to whole refreshes. */
	int64_t seen_ns;
	/* Of the frames around it: their median, and the mean of those that keep the pace. Outside
	 * motion, it has the median of the last motion, or 0. */
	int64_t usual_ns, mean_ns;
	/* Above 0 for a hitch: by how much it was too long. And likewise for a skip. */
	int64_t lost_ns, skipped_ns;
	/* 1, or less if it was cut short or skipped: a frame that only catches up is worth less. */
	double worth;
};

/* Its frame times are numbered from 0. */
struct judge {
	uint64_t added, judged;
	bool closed, goes_on;

	/* The stretch between pauses, as far as it is known, and its quick frames yet to judge. */
	uint64_t stretch_start, stretch_end, quick;
	bool moving;
	int64_t usual_ns;

	/* The frame times from @low to before @high, in order of length. */
	int64_t sorted[2 * JUDGE_AROUND + 1];
	uint64_t low, high;
	int64_t sum_ns;

	/* The frames at ease yet to judge, and the number up to which the last one excuses others.
	 */
	uint64_t at_ease, excused_until;
	/* The motion since the last rest or pause. */
	int64_t stream_ns;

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

/* Whether a frame of @seen_ns among those of @usual_ns can be seen. On a grid, any repeat can. */
static inline bool stands_out_on(int64_t grid_ns, int64_t seen_ns, int64_t usual_ns)
{
	int64_t excess_ns = seen_ns - usual_ns;

	return excess_ns > HITCH_EXCESS * usual_ns && (grid_ns || excess_ns >= HITCH_LEAST_NS);
}

static inline bool stands_out(int64_t seen_ns, int64_t usual_ns)
{
	return stands_out_on(0, seen_ns, usual_ns);
}

static inline bool are_alike(double a, double b)
{
	return a <= (1 + ALIKE) * b && b <= (1 + ALIKE) * a;
}

#endif
