// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "cli/util/duration.h"
#include "cli/view/hitch.h"
#include "cli/view/zoom.h"

#define FINEST_SHARE 0.0025
#define COARSEST_SHARE 0.15
/* So many frames on each side of a hitch that opens have a run each. */
#define AROUND_HITCH 100

/* What may share a run: plain frames that differ by @share, and any that fit into @span_ns. */
struct grain {
	double share;
	int64_t span_ns;
	/* A longer run of plain frames must be all but flat. */
	int64_t most_frames;
	/* For each point, whether it stands alone. */
	const bool *alone;
};

struct run {
	int64_t from_ns, to_ns;
	/* Of the frames that are no pause and no rest. */
	int64_t frames, shortest_ns, longest_ns;
	unsigned int flags;
};

static struct run run_of(const struct point *point)
{
	int64_t ns = (int64_t)point->interval_ns;
	struct run run = { point->time_ns - ns, point->time_ns,
			   .flags = point->marks * RUN_FIRST_MARK };

	run.flags |= point->interruption ? RUN_RESTART : 0;
	if (point->pause || point->rest) {
		run.flags |= point->rest ? RUN_REST : RUN_PAUSE;
	} else {
		run.frames = 1;
		run.shortest_ns = run.longest_ns = ns;
	}
	return run;
}

static bool join(struct run *run, const struct run *next, struct grain grain)
{
	int64_t shortest_ns = !run->frames  ? next->shortest_ns :
			      !next->frames ? run->shortest_ns :
					      MIN(run->shortest_ns, next->shortest_ns);
	int64_t longest_ns = MAX(run->longest_ns, next->longest_ns);
	int64_t from_ns = MIN(run->from_ns, next->from_ns), to_ns = MAX(run->to_ns, next->to_ns);
	bool is_plain = !(run->flags & ~RUN_RESTART) && !next->flags;
	double share = run->frames < grain.most_frames ? grain.share : FINEST_SHARE;

	if (to_ns - from_ns >= grain.span_ns &&
	    (!is_plain || (double)(longest_ns - shortest_ns) >= share * (double)shortest_ns))
		return false;
	*run = (struct run){ from_ns,	  to_ns,      run->frames + next->frames,
			     shortest_ns, longest_ns, run->flags | next->flags };
	return true;
}

/* Takes the run that begins at *@index. */
static struct run next_run(const struct series *series, size_t *index, struct grain grain)
{
	struct run run = run_of(&series->points[*index]);

	while (++*index < series->count) {
		struct run next = run_of(&series->points[*index]);

		if (grain.alone[*index - 1] || grain.alone[*index] || !join(&run, &next, grain))
			break;
	}
	return run;
}

static bool fits(const struct series *series, struct grain grain, size_t most)
{
	size_t index = 0;

	while (index < series->count && most--)
		next_run(series, &index, grain);
	return index == series->count;
}

static bool *find_alone(const struct series *series)
{
	const struct hitches *hitches = series->hitches;
	bool *alone = must(calloc(series->count, sizeof(*alone)));
	int left = hitches ? hitches->count : 0;

	for (size_t i = 0; left && i < series->count; i++) {
		size_t first = i - MIN(i, AROUND_HITCH);

		if (!series->points[i].marks ||
		    hitches_find(hitches, series->points[i].time_ns) < 0)
			continue;
		memset(alone + first, true, MIN(i + AROUND_HITCH + 1, series->count) - first);
		left--;
	}
	return alone;
}

/* Like frames are joined first, so that a spike keeps its own place for as long as it can. */
static struct grain choose_grain(const struct series *series, const bool *alone, size_t most)
{
	struct grain grain = { .most_frames = INT64_MAX, .alone = alone };

	while (!fits(series, grain, most) && grain.span_ns < INT64_MAX) {
		if (grain.share < COARSEST_SHARE)
			grain.share = 2 * grain.share ?: FINEST_SHARE;
		else if (grain.span_ns <= INT64_MAX / 2)
			grain.span_ns = 2 * grain.span_ns ?: 10 * NS_PER_MS;
		else
			grain.span_ns = INT64_MAX;
	}
	if (!grain.share || grain.span_ns)
		return grain;
	/* The room that is left goes into shorter bands. */
	grain.most_frames = 2;
	while (!fits(series, grain, most))
		grain.most_frames *= 2;
	return grain;
}

/* Returns its end. Only the ends are rounded, so that the errors do not add up. */
static int64_t write_run(struct buffer *out, const struct run *run, int64_t origin_ns,
			 int64_t last_us)
{
	bool is_still = run->flags & (RUN_PAUSE | RUN_REST);
	int64_t from_us = (run->from_ns - origin_ns) / NS_PER_US;
	int64_t to_us = (run->to_ns - origin_ns) / NS_PER_US;
	/* A point's length is a float, so a run may seem to begin just beside the last. */
	int64_t gap_us = llabs(from_us - last_us) > 1 ? from_us - last_us : 0;
	int64_t fields[] = { to_us - last_us - gap_us,
			     run->flags,
			     gap_us,
			     run->frames,
			     run->shortest_ns / NS_PER_US,
			     run->longest_ns / NS_PER_US };
	size_t count = run->frames != !is_still ? COUNT_OF(fields) : gap_us ? 3 : 1 + !!run->flags;

	for (size_t i = 0; i < count; i++) {
		buffer_add(out, i ? "," : " ");
		buffer_add_int(out, fields[i]);
	}
	return to_us;
}

void zoom_write(struct buffer *out, const struct subject *subject, size_t most)
{
	const struct series *series = subject->user_data;
	bool *alone = find_alone(series);
	struct grain grain = choose_grain(series, alone, most);
	int64_t last_us = 0;

	buffer_add(out, "<div class='zoom' hidden='' data-runs='");
	for (size_t index = 0; index < series->count;) {
		struct run run = next_run(series, &index, grain);

		last_us = write_run(out, &run, subject->timeline->origin_ns, last_us);
	}
	buffer_add(out, "'><small>Drag across the plot to zoom in. ");
	if (grain.span_ns)
		buffer_printf(out, "Frames within %s, or ", duration_format(grain.span_ns).text);
	if (grain.share)
		buffer_printf(out, "%s within %g%% of each other's length, are drawn as one band.",
			      grain.span_ns ? "in a row and" : "Frames in a row, and",
			      100 * grain.share);
	if (grain.share && series->hitches && series->hitches->count)
		buffer_add(out, " Near the hitches below, every frame is drawn.");
	buffer_add(out, "</small></div>\n");
	free(alone);
}
