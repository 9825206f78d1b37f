// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/event/display.h"
#include "cli/live/flips.h"
#include "cli/util/buffer.h"

/* So that no recording can make sorting slow. */
#define MOST_OUT_OF_ORDER 64

static struct flip_list *list_of(struct flips *flips, const struct subject_id *id)
{
	for (size_t i = 0; i < flips->count; i++) {
		if (same_subject(&flips->lists[i].id, id))
			return &flips->lists[i];
	}
	flips->lists =
		array_grow(flips->lists, flips->count, &flips->capacity, sizeof(*flips->lists));
	flips->lists[flips->count] = (struct flip_list){ .id = *id, .blank_ns = UNKNOWN };
	return &flips->lists[flips->count++];
}

static void add_flip(struct flip_list *list, const struct present *present)
{
	size_t place = list->count;

	list->flips = array_grow(list->flips, list->count++, &list->capacity, sizeof(struct flip));
	for (; place && list->count - place < MOST_OUT_OF_ORDER &&
	       list->flips[place - 1].display_ns > present->display_ns;
	     place--)
		list->flips[place] = list->flips[place - 1];
	list->flips[place] = (struct flip){
		present->display_ns,
		present->submit_ns,
		present->ready_ns,
		present->refresh,
		present->period_ns,
		list->blank_ns,
		(present->flags & (PRESENTSTAT_PRESENT_ASYNC | PRESENTSTAT_PRESENT_VRR)) |
			(may_hide_fence(list->driver, present) ? FRAME_FLIP_FENCED : 0),
		is_known(present->completed_ns) ? MIN(present->completed_ns, present->display_ns) :
						  present->display_ns,
		present->programmed_ns,
		present->cpu_since_ns,
		present->ran_ns,
		present->waited_ns,
		present->worker_waited_ns,
		present_is_frame(present) ? present->process.pid : 0,
		list->has_gap,
	};
	list->has_gap = false;
	if (present_is_frame(present)) {
		list->framer = present->process.pid;
		list->period_ns = present->period_ns;
	}
}

void flips_add(struct flips *flips, const struct event *event)
{
	struct flip_list *list;

	if (event->kind == EVENT_PRESENT && present_is_shown(&event->present)) {
		add_flip(list_of(flips, &event->subject), &event->present);
	} else if (event->kind == EVENT_LOST) {
		list_of(flips, &event->subject)->has_gap = true;
	} else if (event->kind == EVENT_EPOCH) {
		list = list_of(flips, &event->subject);
		list->blank_ns = event->epoch.display.blank_ns;
		memcpy(list->driver, event->epoch.driver, sizeof(list->driver));
		memcpy(list->connector, event->epoch.display.connector, sizeof(list->connector));
	}
}

size_t flips_first_from(const struct flip_list *list, int64_t time_ns)
{
	size_t low = 0, high = list->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (list->flips[middle].display_ns < time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void flips_forget(struct flips *flips, int64_t before_ns)
{
	for (size_t i = 0; i < flips->count; i++) {
		struct flip_list *list = &flips->lists[i];
		size_t old = flips_first_from(list, before_ns);

		/* The last of them stays, as the one before the next. */
		if (old <= list->count / 2 + 1)
			continue;
		list->count -= old - 1;
		memmove(list->flips, list->flips + old - 1, list->count * sizeof(struct flip));
		list->flips[0].follows_gap = true;
	}
}

void flips_free(struct flips *flips)
{
	for (size_t i = 0; i < flips->count; i++)
		free(flips->lists[i].flips);
	free(flips->lists);
	*flips = (struct flips){};
}
