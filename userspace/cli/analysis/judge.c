// SPDX-License-Identifier: MIT
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/judge.h"

/* Judging a few at a time keeps the judge in the cache, where thousands of windows take turns. */
#define BATCH 8
#define LOOK_AHEAD (JUDGE_RING - JUDGE_AROUND - 1 - BATCH)

_Static_assert(LOOK_AHEAD >= ON_DEMAND_BEFORE, "a rest is found in time");
_Static_assert(LOOK_AHEAD *QUICK_NS >= SLOW_MOTION_NS, "slow motion is found in time");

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
	judge->at_ease += time->idleness == IDLENESS_AT_EASE;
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

/* Whether a steady source could give it, whose frames take no longer than @longest_ns. */
static bool is_within(int64_t seen_ns, int64_t grid_ns, int64_t longest_ns)
{
	return seen_ns <= (1 + ALIKE) * longest_ns || seen_ns - grid_ns < 0.99 * longest_ns;
}

static bool is_quick(int64_t seen_ns, int64_t grid_ns)
{
	return is_within(seen_ns, grid_ns, QUICK_NS);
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

static void extend_stretch(struct judge *judge)
{
	/* The newest may yet turn out to be the stream's last. */
	uint64_t known = MIN(judge->added - !judge->closed, judge->judged + LOOK_AHEAD);

	while (judge->stretch_end < known &&
	       first_kind(judge, judge->stretch_end) == TIME_AT_REST) {
		const struct frame_time *time = at(judge, judge->stretch_end);

		judge->quick += is_quick(time->seen_ns, time->grid_ns);
		judge->stretch_end++;
	}
}

static void start_stretch(struct judge *judge, uint64_t number)
{
	judge->stretch_start = judge->stretch_end = judge->low = judge->high = number;
	judge->quick = judge->sum_ns = 0;
	judge->moving = false;
}

static bool is_steady(struct judge *judge, uint64_t number)
{
	const struct frame_time *time = at(judge, number);

	return is_within(time->seen_ns, time->grid_ns, SLOW_NS) &&
	       llabs(time->seen_ns - at(judge, number + 1)->seen_ns) <=
		       fmax(STEADY_SHARE * time->seen_ns, time->grid_ns);
}

/* Nobody types so evenly for so long. */
static bool is_slow_motion(struct judge *judge)
{
	int64_t steady_ns = 0, all_ns = 0;

	if (judge->stretch_end - judge->judged < MOTION_FRAMES || !is_steady(judge, judge->judged))
		return false;
	for (uint64_t number = judge->judged; number + 1 < judge->stretch_end; number++) {
		all_ns += at(judge, number)->seen_ns;
		steady_ns += is_steady(judge, number) ? at(judge, number)->seen_ns : 0;
	}
	return all_ns >= SLOW_MOTION_NS && steady_ns >= (1 - STEADY_SHARE) * all_ns;
}

/* Once a stretch moves it does so to its end, so that a crawl amid motion is no rest. */
static bool is_moving(struct judge *judge, const struct frame_time *time)
{
	uint64_t ahead = judge->stretch_end - judge->judged;
	bool quick = is_quick(time->seen_ns, time->grid_ns);

	judge->moving = judge->moving || time->target_ns ||
			(time->gpu_bound && ahead > 1 && at(judge, judge->judged + 1)->gpu_bound) ||
			(ahead >= MOTION_FRAMES && 2 * judge->quick >= ahead &&
			 (quick || judge->judged == judge->stretch_start)) ||
			is_slow_motion(judge);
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

/* It leaves out hitches, and frames that another's commit split; but not the repeats of judder. */
static int64_t steady_mean_ns(const struct judge *judge, const struct frame_time *time)
{
	const int64_t *first = judge->sorted, *last = first + (judge->high - judge->low) - 1;
	int64_t sum_ns = judge->sum_ns;

	if (*first == *last)
		return *first;
	if (*last <= 2 * time->grid_ns)
		return mean_ns(judge);
	while (stands_out(*last, time->usual_ns))
		sum_ns -= *last--;
	while (time->grid_ns && first < last && stands_out(time->usual_ns, *first))
		sum_ns -= *first++;
	return sum_ns / (last - first + 1);
}

/* By how much it is longer than both its neighbours; below 0 if it is shorter than both. */
static int64_t zigzag_ns(struct judge *judge, const struct frame_time *time)
{
	uint64_t number = judge->judged;
	int64_t before_ns, after_ns;

	if (number == judge->stretch_start || number + 1 >= judge->stretch_end ||
	    at(judge, number - 1)->lost_ns)
		return 0;
	before_ns = time->seen_ns - at(judge, number - 1)->seen_ns;
	after_ns = time->seen_ns - at(judge, number + 1)->seen_ns;
	return MAX(MIN(before_ns, after_ns), 0) + MIN(MAX(before_ns, after_ns), 0);
}

/* It is compared with the median too, so that neither a split frame nor a step in rate counts. */
static bool is_out_of_step(struct judge *judge, const struct frame_time *time)
{
	int64_t grid_ns = time->grid_ns, away_ns = time->seen_ns - time->mean_ns;
	double margin_ns = fmax(MAX(grid_ns, HITCH_LEAST_NS / 2),
				time->mean_ns * (grid_ns ? ALIKE : OUT_OF_STEP_SHARE));

	/* Another's commit would have split a frame into two quick ones. */
	if (time->seen_ns == grid_ns && time->usual_ns == 2 * grid_ns)
		return judge->sorted[judge->high - judge->low - 1] == 2 * grid_ns &&
		       zigzag_ns(judge, time);
	if (!grid_ns && llabs(zigzag_ns(judge, time)) >= 1.5 * margin_ns)
		return true;
	return (grid_ns ? away_ns : llabs(away_ns)) >= margin_ns &&
	       llabs(time->seen_ns - time->usual_ns) > margin_ns / 2;
}

static void judge_by_neighbours(struct judge *judge, struct frame_time *time)
{
	time->slow = !is_quick(time->usual_ns, time->grid_ns);
	/* What follows motion at that pace may be typing. */
	if (time->slow && !is_within(time->usual_ns, time->grid_ns, SLOW_NS))
		return;
	if (stands_out_on(time->grid_ns, time->seen_ns, time->usual_ns))
		time->lost_ns = time->seen_ns - time->usual_ns;
	else
		time->out_of_step = !time->slow && time->seen_ns != time->mean_ns &&
				    is_out_of_step(judge, time);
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

	if (time->kind == TIME_PAUSED || stands_out_on(time->grid_ns, time->seen_ns, due_ns) ||
	    (time->grid_ns && time->seen_ns - due_ns >= HITCH_LEAST_NS)) {
		time->lost_ns = MAX(time->seen_ns - due_ns, 0);
		return;
	}
	time->slow = time->seen_ns > due_ns && MIN(time->usual_ns + time->grid_ns, mean_ns(judge)) >
						       (1 + ALIKE) * time->target_ns;
	time->out_of_step = !time->grid_ns && !stands_out(time->seen_ns, time->usual_ns) &&
			    is_out_of_step(judge, time);
}

/* After a hitch the content catches up, once the queued frames are out. That is the same fault. */
static void find_skip(struct judge *judge, struct frame_time *time)
{
	int64_t step_ns = time->step_ns;

	for (uint64_t ago = 1; ago <= MIN(judge->judged, LAG_REFRESHES); ago++) {
		const struct frame_time *before = at(judge, judge->judged - ago);

		step_ns -= before->kind == TIME_IN_MOTION ? before->lost_ns : before->seen_ns;
	}
	if (stands_out(step_ns, MAX(time->seen_ns, time->usual_ns)))
		time->skipped_ns = step_ns - MAX(time->seen_ns, time->usual_ns);
}

static double worth_of(const struct judge *judge, const struct frame_time *time)
{
	int64_t grid_ns = time->grid_ns, least_ns;

	if (time->skipped_ns)
		return 1 - fmin((double)time->skipped_ns / MAX(time->seen_ns, 1), 1);
	if (time->seen_ns >= time->usual_ns || (!grid_ns && !time->out_of_step))
		return 1;
	least_ns =
		MIN(time->usual_ns, grid_ns ? mean_ns(judge) / grid_ns * grid_ns : mean_ns(judge));
	return time->seen_ns < least_ns ? (double)time->seen_ns / least_ns : 1;
}

static void judge_in_motion(struct judge *judge, struct frame_time *time)
{
	time->kind = TIME_IN_MOTION;
	time->mean_ns = steady_mean_ns(judge, time);
	judge->usual_ns = time->usual_ns;
	(time->target_ns ? judge_by_target : judge_by_neighbours)(judge, time);
	if (time->step_ns)
		find_skip(judge, time);
	time->worth = worth_of(judge, time);
}

static bool is_on_demand(struct judge *judge, const struct frame_time *time)
{
	uint64_t end = MIN(judge->judged + ON_DEMAND_BEFORE + 1, judge->added);

	if (time->idleness == IDLENESS_AT_EASE) {
		judge->at_ease--;
		judge->excused_until = judge->judged + ON_DEMAND_AFTER + 1;
	}
	for (uint64_t number = judge->judged + 1;
	     judge->at_ease && judge->judged >= judge->excused_until && number < end; number++) {
		if (at(judge, number)->idleness == IDLENESS_AT_EASE)
			return true;
	}
	return judge->judged < judge->excused_until;
}

/* A pause after quick motion is always sampled, unless evidence was lost. That must not help. */
static bool may_rest_unseen(const struct judge *judge, const struct frame_time *time)
{
	return time->on_demand && time->idleness == IDLENESS_UNKNOWN &&
	       (time->kind != TIME_PAUSED || time->unfinished || judge->stream_ns < PAUSE_NS ||
		!is_quick(time->usual_ns, time->grid_ns));
}

/* It takes back what the frame's time alone had said against it. */
static void find_rest(struct judge *judge, struct frame_time *time)
{
	bool is_fault = time->kind == TIME_PAUSED || time->lost_ns;

	time->on_demand = is_on_demand(judge, time);
	if (time->on_demand && time->idleness != IDLENESS_HELD) {
		time->out_of_step = false;
		time->skipped_ns = 0;
		time->worth = 1;
	}
	if (is_fault && (time->idleness >= IDLENESS_IDLE || may_rest_unseen(judge, time))) {
		time->kind = TIME_IDLE;
		time->starved = judge->stream_ns >= STREAM_NS;
		time->lost_ns = time->skipped_ns = 0;
	}
	judge->stream_ns = time->kind == TIME_IN_MOTION && time->idleness < IDLENESS_IDLE ?
				   MIN(judge->stream_ns + time->seen_ns, STREAM_NS) :
				   0;
}

const struct frame_time *judge_next(struct judge *judge)
{
	struct frame_time *time = at(judge, judge->judged);

	if (judge->closed ? judge->added == judge->judged :
			    judge->added % BATCH || judge->added - judge->judged <= LOOK_AHEAD)
		return NULL;
	time->kind = first_kind(judge, judge->judged);
	if (time->kind == TIME_AT_REST) {
		extend_stretch(judge);
		slide_window(judge);
		time->usual_ns = MAX(judge->sorted[(judge->high - judge->low) / 2], time->grid_ns);
		if (is_moving(judge, time))
			judge_in_motion(judge, time);
	} else {
		start_stretch(judge, judge->judged + 1);
	}
	if (time->kind != TIME_IN_MOTION) {
		time->usual_ns = judge->usual_ns;
		time->worth = 1;
	}
	if (time->target_ns && time->kind == TIME_PAUSED)
		judge_by_target(judge, time);
	find_rest(judge, time);
	judge->judged++;
	return time;
}
