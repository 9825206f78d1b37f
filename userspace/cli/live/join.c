// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "cli/event/display.h"
#include "cli/live/join.h"
#include "cli/util/buffer.h"
#include "window/join.h"

/* So that no recording can make sorting slow. */
#define MOST_OUT_OF_ORDER 64

struct flip {
	int64_t display_ns, submit_ns, ready_ns, refresh, period_ns, blank_ns, flags;
	int64_t programmed_ns, cpu_since_ns, ran_ns, waited_ns, worker_waited_ns;
};

struct flip_list {
	struct subject_id id;
	char driver[NAME_SIZE];
	int64_t blank_ns;
	/* In order of display time. */
	struct flip *flips;
	size_t count, capacity;
};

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
		present->programmed_ns,
		present->cpu_since_ns,
		present->ran_ns,
		present->waited_ns,
		present->worker_waited_ns,
	};
}

void flips_add(struct flips *flips, const struct event *event)
{
	struct flip_list *list;

	if (event->kind == EVENT_PRESENT && present_is_shown(&event->present)) {
		add_flip(list_of(flips, &event->subject), &event->present);
	} else if (event->kind == EVENT_EPOCH) {
		list = list_of(flips, &event->subject);
		list->blank_ns = event->epoch.display.blank_ns;
		memcpy(list->driver, event->epoch.driver, sizeof(list->driver));
	}
}

static size_t first_from(const struct flip_list *list, int64_t time_ns)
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
		size_t old = first_from(list, before_ns);

		/* The last of them stays, as the one before the next. */
		if (old <= list->count / 2 + 1)
			continue;
		list->count -= old - 1;
		memmove(list->flips, list->flips + old - 1, list->count * sizeof(struct flip));
	}
}

void flips_free(struct flips *flips)
{
	for (size_t i = 0; i < flips->count; i++)
		free(flips->lists[i].flips);
	free(flips->lists);
	*flips = (struct flips){};
}

static void take_threads_times(struct present *frame, const struct flip_list *list,
			       const struct flip *flip)
{
	frame->programmed_ns = flip->programmed_ns;
	frame->cpu_since_ns = flip->cpu_since_ns;
	frame->ran_ns = flip->ran_ns;
	frame->waited_ns = flip->waited_ns;
	frame->worker_waited_ns = flip->worker_waited_ns;
	if (flip > list->flips && is_known(frame->route.prior_submit_ns) &&
	    frame->route.prior_submit_ns == flip[-1].submit_ns)
		frame->route.prior_worker_waited_ns = flip[-1].worker_waited_ns;
}

void join_again(const struct flips *flips, struct present *frame)
{
	const struct subject_id id = { SUBJECT_DISPLAY, frame->route.card, frame->route.crtc };

	for (const struct flip_list *list = flips->lists; list < flips->lists + flips->count;
	     list++) {
		size_t place = same_subject(&list->id, &id) ? first_from(list, frame->display_ns) :
							      list->count;

		if (place < list->count && list->flips[place].display_ns == frame->display_ns)
			take_threads_times(frame, list, &list->flips[place]);
	}
}

static void take_flip(struct present *frame, const struct flip_list *list, const struct flip *flip)
{
	const struct flip *prior = flip > list->flips ? flip - 1 : NULL;
	struct route *route = &frame->route;

	frame->display_ns = flip->display_ns;
	frame->refresh = flip->refresh;
	frame->period_ns = flip->period_ns;
	frame->flags |= flip->flags;
	route->exact = true;
	route->card = list->id.card;
	route->crtc = list->id.number;
	route->submit_ns = flip->submit_ns;
	route->ready_ns = flip->ready_ns;
	route->blank_ns = flip->blank_ns;
	route->prior_display_ns = prior ? prior->display_ns : UNKNOWN;
	if (prior && is_known(prior->submit_ns) &&
	    prior->display_ns - prior->submit_ns > prior->period_ns + prior->period_ns / 4) {
		route->prior_submit_ns = prior->submit_ns;
		route->prior_ready_ns = prior->ready_ns;
	}
	take_threads_times(frame, list, flip);
}

bool join_frame(const struct flips *flips, struct present *frame)
{
	int64_t from_ns = ps_join_earliest_ns(frame->display_ns);

	for (size_t i = 0; i < flips->count; i++) {
		const struct flip_list *list = &flips->lists[i];

		for (const struct flip *flip = list->flips + first_from(list, from_ns);
		     flip < list->flips + list->count &&
		     ps_join_earliest_ns(flip->display_ns) == from_ns;
		     flip++) {
			if (ps_joins(frame->submit_ns, frame->display_ns, flip->submit_ns,
				     flip->display_ns)) {
				take_flip(frame, list, flip);
				return true;
			}
		}
	}
	return false;
}
