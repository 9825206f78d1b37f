// SPDX-License-Identifier: MIT
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/judge.h"

#define START_UP_FRAMES 2
/* 20 fps, the slowest that passes for motion. */
#define SLOWEST_NS (50 * NS_PER_MS)
/* Just over a half, since 3 refreshes among 2s is what a steady source gives. */
#define HITCH_EXCESS 0.55
#define HITCH_LEAST_NS (4 * NS_PER_MS)
#define OUT_OF_STEP_LEAST_NS (2 * NS_PER_MS)
#define JUDDER_CYCLES 16
#define JUDDER_LONGEST_CYCLE 12
#define LOOK_AHEAD (JUDGE_RING - 2 * JUDGE_AROUND)

_Static_assert(LOOK_AHEAD > (JUDDER_CYCLES + 1) * JUDDER_LONGEST_CYCLE, "judder is found in time");

static struct frame_time *at(struct judge *judge, uint64_t number)
{
	return &judge->times[number % JUDGE_RING];
}

void judge_start(struct judge *judge)
{
	memset(judge, 0, offsetof(struct judge, times));
	/* The phase of source and display is unknown, so a repeat may be due at once. */
	judge->repeats_owed = INFINITY;
}

void judge_add(struct judge *judge, const struct frame_time *time)
{
	struct frame_time *before = at(judge, judge->added - 1), *added = at(judge, judge->added);
	int64_t grid_ns = time->grid_ns;

	*added = *time;
	added->seen_ns =
		grid_ns ? (time->length_ns + grid_ns / 2) / grid_ns * grid_ns : time->length_ns;
	/* One refresh cannot show two frames, so the first was reported late. */
	if (judge->added++ && grid_ns && !added->seen_ns && before->grid_ns == grid_ns &&
	    before->seen_ns > grid_ns) {
		before->seen_ns -= grid_ns;
		added->seen_ns = grid_ns;
	}
}

void judge_close(struct judge *judge, bool goes_on)
{
	judge->goes_on = goes_on;
	judge->closed = true;
}

bool stands_out(int64_t seen_ns, int64_t usual_ns)
{
	int64_t excess_ns = seen_ns - usual_ns;

	return excess_ns >= HITCH_LEAST_NS && excess_ns > HITCH_EXCESS * MIN(usual_ns, SLOWEST_NS);
}

/* Whether a steady source of 20 fps or more could give it. */
static bool is_quick(int64_t seen_ns, int64_t grid_ns)
{
	return seen_ns <= 1.1 * SLOWEST_NS || seen_ns - grid_ns < 0.99 * SLOWEST_NS;
}

static enum frame_time_kind first_kind(struct judge *judge, uint64_t number)
{
	const struct frame_time *time = at(judge, number);
	bool is_exit =
		number + 1 == judge->added && !judge->goes_on && time->length_ns <= FINAL_PAUSE_NS;

	if (!time->unfinished && ((number < START_UP_FRAMES && !time->under_way) || is_exit))
		return TIME_UNJUDGED;
	if (time->unfinished ||
	    (time->seen_ns >= PAUSE_NS && stands_out(time->seen_ns, time->target_ns)))
		return TIME_PAUSED;
	return TIME_AT_REST;
}

/* A source a little slower than the display stays for one refresh or two, in a regular cycle. */
static void follow_judder(struct judge *judge, uint64_t number)
{
	const struct frame_time *time = at(judge, number);
	int64_t grid_ns = time->grid_ns;
	uint64_t cycle = number - judge->last_rise;
	bool rises = time->seen_ns == 2 * grid_ns && number > judge->stretch_start &&
		     at(judge, number - 1)->seen_ns == grid_ns;

	if (grid_ns < HITCH_LEAST_NS || time->seen_ns > 2 * grid_ns || cycle > JUDDER_LONGEST_CYCLE)
		judge->cycles = 0;
	if (rises && grid_ns >= HITCH_LEAST_NS) {
		bool regular = llabs((int64_t)(cycle - judge->cycle)) <= (int64_t)MAX(2, cycle / 3);

		if (judge->cycles > 1 && !regular) {
			judge->judder_start = judge->last_rise;
			judge->cycles = 1;
		} else if (!judge->cycles) {
			judge->judder_start = number;
		}
		judge->cycles++;
		judge->cycle = cycle;
		judge->last_rise = number;
	}
	for (; judge->cycles > JUDDER_CYCLES && judge->judder_start <= number;
	     judge->judder_start++)
		at(judge, judge->judder_start)->judder = true;
}

static void extend_stretch(struct judge *judge)
{
	/* The newest may yet turn out to be the stream's last. */
	uint64_t known = judge->added - !judge->closed;

	while (judge->stretch_end < known &&
	       first_kind(judge, judge->stretch_end) == TIME_AT_REST) {
		const struct frame_time *time = at(judge, judge->stretch_end);

		judge->quick += is_quick(time->seen_ns, time->grid_ns);
		if (!time->target_ns)
			follow_judder(judge, judge->stretch_end);
		judge->stretch_end++;
	}
}

static void start_stretch(struct judge *judge, uint64_t number)
{
	judge->stretch_start = judge->stretch_end = judge->low = judge->high = number;
	judge->quick = judge->cycles = judge->sum_ns = 0;
	judge->moving = false;
}

/* Once a stretch moves it does so to its end, so that a crawl amid motion is no rest. */
static bool is_moving(struct judge *judge, const struct frame_time *time)
{
	uint64_t ahead = judge->stretch_end - judge->judged;
	bool quick = is_quick(time->seen_ns, time->grid_ns);

	judge->moving |= time->target_ns || (ahead >= MOTION_FRAMES && 2 * judge->quick >= ahead &&
					     (quick || judge->judged == judge->stretch_start));
	judge->quick -= quick;
	return judge->moving;
}

static void slide_window(struct judge *judge)
{
	int64_t *sorted = judge->sorted;

	if (judge->low + JUDGE_AROUND < judge->judged) {
		int64_t seen_ns = at(judge, judge->low++)->seen_ns;
		uint64_t count = judge->high - judge->low, place = count;

		while (sorted[place] != seen_ns)
			place--;
		memmove(sorted + place, sorted + place + 1, (count - place) * sizeof(*sorted));
		judge->sum_ns -= seen_ns;
	}
	while (judge->high < MIN(judge->judged + JUDGE_AROUND + 1, judge->stretch_end)) {
		int64_t seen_ns = at(judge, judge->high)->seen_ns;
		uint64_t place = judge->high++ - judge->low;

		for (; place && sorted[place - 1] > seen_ns; place--)
			sorted[place] = sorted[place - 1];
		sorted[place] = seen_ns;
		judge->sum_ns += seen_ns;
	}
}

static int64_t mean_ns(const struct judge *judge)
{
	return judge->sum_ns / (int64_t)(judge->high - judge->low);
}

/* It is compared with the median too, so that neither a split frame nor a step in rate counts. */
static bool is_out_of_step(const struct judge *judge, const struct frame_time *time)
{
	int64_t count = judge->high - judge->low, sum_ns = judge->sum_ns, margin_ns, away_ns;

	while (stands_out(judge->sorted[count - 1], time->usual_ns))
		sum_ns -= judge->sorted[--count];
	margin_ns = time->grid_ns ? MAX(time->grid_ns, sum_ns / count / 12) : sum_ns / count / 5;
	margin_ns = MAX(margin_ns, OUT_OF_STEP_LEAST_NS);
	away_ns = time->seen_ns * count - sum_ns;
	return (time->grid_ns ? away_ns : llabs(away_ns)) >= margin_ns * count &&
	       llabs(time->seen_ns - time->usual_ns) > margin_ns / 2;
}

static void judge_by_neighbours(struct judge *judge, struct frame_time *time)
{
	time->slow = !is_quick(time->usual_ns, time->grid_ns);
	if (time->judder)
		time->usual_ns = MIN(mean_ns(judge), 2 * time->grid_ns);
	else if (!time->slow && stands_out(time->seen_ns, time->usual_ns))
		time->lost_ns = time->seen_ns - time->usual_ns;
	else if (!time->slow)
		time->out_of_step = is_out_of_step(judge, time);
}

/* How many refreshes the target allows this frame: for 24 fps on 60 Hz, 2 or 3. */
static int64_t allowed_refreshes(struct judge *judge, const struct frame_time *time)
{
	int64_t whole = time->target_ns / time->grid_ns, seen = time->seen_ns / time->grid_ns;
	double fraction = (double)(time->target_ns % time->grid_ns) / time->grid_ns;

	/* Rates this near are the same, but for rounding. */
	if (fraction < 1e-4)
		return whole;
	/* The tenth more is for a source that is locked to the display; the cap, for jitter. */
	judge->repeats_owed = fmin(judge->repeats_owed, fmin(1 + 4 * fraction, 2)) + 1.1 * fraction;
	if (seen > whole + 1)
		return whole + (fraction >= 0.1);
	if (seen <= whole || judge->repeats_owed < 1)
		return whole;
	judge->repeats_owed--;
	return whole + 1;
}

static void judge_by_target(struct judge *judge, struct frame_time *time)
{
	int64_t due_ns =
		time->grid_ns ? allowed_refreshes(judge, time) * time->grid_ns : time->target_ns;

	if (time->kind == TIME_PAUSED || (time->grid_ns ? time->seen_ns - due_ns >= HITCH_LEAST_NS :
							  stands_out(time->seen_ns, due_ns))) {
		time->lost_ns = MAX(time->seen_ns - due_ns, 0);
		return;
	}
	time->slow = time->seen_ns > due_ns &&
		     MIN(time->usual_ns + time->grid_ns, mean_ns(judge)) > 1.1 * time->target_ns;
	time->out_of_step = !time->grid_ns && !stands_out(time->seen_ns, time->usual_ns) &&
			    is_out_of_step(judge, time);
}

const struct frame_time *judge_next(struct judge *judge)
{
	struct frame_time *time = at(judge, judge->judged);

	if (judge->added - judge->judged < (judge->closed ? 1 : LOOK_AHEAD))
		return NULL;
	time->kind = first_kind(judge, judge->judged);
	if (time->kind == TIME_AT_REST) {
		extend_stretch(judge);
		slide_window(judge);
		time->usual_ns = judge->sorted[(judge->high - judge->low) / 2];
		if (is_moving(judge, time))
			time->kind = TIME_IN_MOTION;
	} else {
		start_stretch(judge, judge->judged + 1);
	}
	if (time->target_ns && time->kind != TIME_UNJUDGED)
		judge_by_target(judge, time);
	else if (time->kind == TIME_IN_MOTION)
		judge_by_neighbours(judge, time);
	judge->judged++;
	return time;
}
