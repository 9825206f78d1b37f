// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "cli/util/message.h"
#include "cli/view/series.h"

static struct series *make_room(struct subject *subject)
{
	struct series *series = subject->user_data;
	size_t count = series ? series->count : 0, capacity = 2 * count + 256;

	if (series && count < series->capacity)
		return series;
	series = must(realloc(series, sizeof(*series) + capacity * sizeof(struct point)));
	if (!count)
		series->hitches = NULL;
	series->count = count;
	series->capacity = capacity;
	return subject->user_data = series;
}

static void mark(struct point *point, const struct frame *frame)
{
	point->main_mark = frame->late_ns ? main_link(frame->missed) : LINK_COUNT;
	for (enum link link = 0; frame->late_ns && link < LINK_COUNT; link++)
		point->marks |= !!frame->missed[link] << link;
	if ((frame->time.lost_ns || frame->time.skipped_ns) && !point->marks)
		point->marks = 1 << MARK_HITCH;
}

static void add(void *unused, struct subject *subject, const struct frame *frame)
{
	struct series *series = make_room(subject);
	struct point *point = &series->points[series->count++];

	(void)unused;
	*point = (struct point){
		.time_ns = frame->present.display_ns,
		.interval_ns = frame->interval_ns,
		.pause = frame->interval_ns >= PAUSE_NS && frame->time.kind != TIME_IN_MOTION &&
			 frame->time.kind != TIME_IDLE,
		.rest = frame->time.kind == TIME_IDLE,
	};
	mark(point, frame);
	if (series->count > 1 && point[-1].time_ns != point->time_ns - frame->interval_ns)
		point->interruption = series->epoch == frame->present.epoch ?
					      INTERRUPTED_OTHERWISE :
					      INTERRUPTED_BY_DISPLAY_CHANGE;
	series->epoch = frame->present.epoch;
}

static void mark_freeze(void *unused, struct subject *subject, const struct frame *frame)
{
	struct series *series = subject->user_data;
	struct point *point = &series->points[series->count - 1];

	(void)unused;
	while (point > series->points && (point->interval_ns != (float)frame->interval_ns ||
					  point->time_ns != frame->present.display_ns))
		point--;
	mark(point, frame);
}

const struct listener series_listener = { .judged = add, .froze = mark_freeze };
