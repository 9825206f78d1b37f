// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "pacing/lead.h"

#define WARM_UP 12
/* Slow frames come in bursts, and one may be the first of a heavier scene. */
#define RECENT 48
/* The window holds this many frames that may miss. */
#define MISSES_IN_WINDOW 4
/* Headroom for the tail that no window has seen yet, in typical changes from frame to frame. */
#define JITTER_HEADROOM 1.5
/* A load that rises is allowed for this many frames ahead. */
#define TREND_FRAMES 6
/* Drivers keep clear of the last moment before blanking; i915 by 100 us. The rest is for noise. */
#define EVASION_NS 160000
#define CUTOFF_STEP_NS 250000
/* A miss with more slack than this was a hiccup, which no sensible lead would have saved. */
#define MOST_CUTOFF_RAISE_NS 3000000

void ps_lead_init(struct ps_lead *lead, double miss_rate, int64_t blank_ns)
{
	lead->miss_rate = miss_rate;
	lead->window = MAX(MIN(MISSES_IN_WINDOW / miss_rate, PS_LEAD_MAX_WINDOW), 2 * RECENT);
	lead->seen = 0;
	lead->least_cutoff_ns = blank_ns + EVASION_NS;
	lead->cutoff_ns = lead->least_cutoff_ns;
}

/* The place of the first of @count sorted values that is not below @value. */
static unsigned int place_of(const int32_t *sorted, unsigned int count, int32_t value)
{
	unsigned int low = 0;

	while (low < count) {
		unsigned int middle = (low + count) / 2;

		if (sorted[middle] < value)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

static void insert(int32_t *sorted, unsigned int count, int32_t value)
{
	unsigned int place = place_of(sorted, count, value);

	memmove(sorted + place + 1, sorted + place, (count - place) * sizeof(*sorted));
	sorted[place] = value;
}

static void remember(struct ps_lead *lead, int32_t work_ns)
{
	int32_t *slot = &lead->history[lead->seen % lead->window];
	unsigned int count = MIN(lead->seen, lead->window);

	if (count == lead->window) {
		unsigned int place = place_of(lead->sorted, count--, *slot);

		memmove(lead->sorted + place, lead->sorted + place + 1,
			(count - place) * sizeof(*lead->sorted));
	}
	insert(lead->sorted, count, work_ns);
	*slot = work_ns;
	lead->seen++;
}

static int32_t work_ago(const struct ps_lead *lead, unsigned int frames)
{
	return lead->history[(lead->seen - 1 - frames) % lead->window];
}

/* A median, so that neither a spike nor a step counts as jitter. */
static int64_t jitter(const struct ps_lead *lead)
{
	unsigned int count = MIN(lead->seen, 2 * RECENT) - 1;
	int32_t changes[2 * RECENT] = { 0 };

	for (unsigned int i = 0; i < count; i++)
		insert(changes, i, abs(work_ago(lead, i) - work_ago(lead, i + 1)));
	return changes[count / 2];
}

static int32_t median_ago(const struct ps_lead *lead, unsigned int frames)
{
	int32_t works[RECENT / 2] = { 0 };

	for (unsigned int i = 0; i < RECENT / 2; i++)
		insert(works, i, work_ago(lead, frames + i));
	return works[RECENT / 4];
}

static int32_t most_of_last(const struct ps_lead *lead, unsigned int frames)
{
	int32_t most_ns = 0;

	while (frames--)
		most_ns = MAX(most_ns, work_ago(lead, frames));
	return most_ns;
}

static void keep_only_last(struct ps_lead *lead, unsigned int frames)
{
	int32_t kept[RECENT];

	for (unsigned int i = 0; i < frames; i++)
		kept[i] = work_ago(lead, i);
	lead->seen = 0;
	while (frames--)
		remember(lead, kept[frames]);
}

/* Forgets a heavier load once it has clearly gone. Returns by how much a rising one grows a frame.
 */
static int32_t follow_trend(struct ps_lead *lead, int64_t jitter_ns)
{
	int32_t before_ns, rise_ns;

	if (lead->seen < RECENT)
		return 0;
	before_ns = median_ago(lead, RECENT / 2);
	rise_ns = MIN(median_ago(lead, 0) - before_ns, most_of_last(lead, 2) - median_ago(lead, 0));
	if (most_of_last(lead, RECENT / 2) + 2 * jitter_ns < before_ns)
		keep_only_last(lead, RECENT / 2);
	return MAX(rise_ns, 0) / (RECENT / 4);
}

void ps_lead_add_work(struct ps_lead *lead, int64_t work_ns)
{
	unsigned int count;
	int32_t enough_ns, trend_ns;
	int64_t jitter_ns;

	remember(lead, MIN(MAX(work_ns, 0), INT32_MAX));
	jitter_ns = jitter(lead);
	trend_ns = follow_trend(lead, jitter_ns);
	count = MIN(lead->seen, lead->window);
	lead->usual_ns = MAX(lead->sorted[(count - 1) / 2],
			     MIN(work_ago(lead, 0), work_ago(lead, count > 1)));
	/* One slow frame tells no rate, however few frames there have been. */
	enough_ns =
		lead->sorted[count - 1 - MAX((unsigned int)(count * lead->miss_rate), count > 1)];
	enough_ns = MAX(enough_ns, most_of_last(lead, MIN(count, RECENT)));
	lead->work_ns = enough_ns + (int64_t)(JITTER_HEADROOM * jitter_ns) +
			(int64_t)TREND_FRAMES * trend_ns;

	/* Tries a later commit again, so slowly that it takes a tenth of the misses allowed. */
	lead->cutoff_ns =
		MAX(lead->cutoff_ns - CUTOFF_STEP_NS * lead->miss_rate / 10, lead->least_cutoff_ns);
}

void ps_lead_add_miss(struct ps_lead *lead, int64_t slack_ns)
{
	if (slack_ns + CUTOFF_STEP_NS > lead->cutoff_ns &&
	    slack_ns >= lead->least_cutoff_ns - EVASION_NS &&
	    slack_ns < lead->cutoff_ns + MOST_CUTOFF_RAISE_NS)
		lead->cutoff_ns = slack_ns + CUTOFF_STEP_NS;
}

bool ps_lead_is_known(const struct ps_lead *lead)
{
	return lead->seen >= WARM_UP;
}
