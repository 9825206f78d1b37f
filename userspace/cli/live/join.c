// SPDX-License-Identifier: MIT
#include "cli/live/join.h"
#include "window/join.h"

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
		size_t place = same_subject(&list->id, &id) ?
				       flips_first_from(list, frame->display_ns) :
				       list->count;

		if (place < list->count && list->flips[place].display_ns == frame->display_ns)
			take_threads_times(frame, list, &list->flips[place]);
	}
}

void join_to(struct present *frame, const struct flip_list *list, const struct flip *flip)
{
	const struct flip *prior = flip > list->flips ? flip - 1 : NULL;
	struct route *route = &frame->route;

	frame->display_ns = flip->display_ns;
	frame->refresh = flip->refresh;
	frame->period_ns = flip->period_ns;
	frame->flags |= flip->flags;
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

		for (const struct flip *flip = list->flips + flips_first_from(list, from_ns);
		     flip < list->flips + list->count &&
		     ps_join_earliest_ns(flip->display_ns) == from_ns;
		     flip++) {
			if (ps_joins(frame->submit_ns, frame->display_ns, flip->submit_ns,
				     flip->display_ns)) {
				join_to(frame, list, flip);
				frame->route.exact = true;
				return true;
			}
		}
	}
	return false;
}
