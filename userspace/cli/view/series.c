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
	series->count = count;
	series->capacity = capacity;
	return subject->user_data = series;
}

void series_add(void *unused, struct subject *subject, const struct frame *frame)
{
	struct series *series = make_room(subject);
	struct point *point = &series->points[series->count++];

	(void)unused;
	*point = (struct point){
		.time_ns = frame->present.display_ns,
		.interval_ns = frame->interval_ns,
		.main_mark = frame_may_have_missed(frame) ? main_link(frame->missed) : LINK_COUNT,
		.pause = frame->interval_ns >= PAUSE_NS && frame->time.kind != TIME_IN_MOTION,
	};
	for (enum link link = 0; frame_may_have_missed(frame) && link < LINK_COUNT; link++)
		point->marks |= !!frame->missed[link] << link;
	if (frame->time.lost_ns && !point->marks)
		point->marks = 1 << MARK_HITCH;
	if (series->count > 1 && point[-1].time_ns != point->time_ns - point->interval_ns)
		point->interruption = series->epoch == frame->present.epoch ?
					      INTERRUPTED_OTHERWISE :
					      INTERRUPTED_BY_DISPLAY_CHANGE;
	series->epoch = frame->present.epoch;
}
