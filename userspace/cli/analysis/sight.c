// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "cli/analysis/sight.h"
#include "cli/analysis/thresholds.h"

static bool is_long(const struct sight *sight)
{
	return sight->heard_ns - sight->from_ns >= HIDING_NS;
}

void sight_hear(struct sight *sight, int64_t owed_ns, int64_t time_ns)
{
	/* Some compositors answer, and never show anything. */
	if (!sight->last_shown_ns || owed_ns <= 0 ||
	    time_ns <= MAX(sight->last_shown_ns, sight->heard_ns))
		return;
	owed_ns = MIN(MAX(owed_ns, sight->last_shown_ns), time_ns);
	if (time_ns - MAX(owed_ns, sight->heard_ns) >= PAUSE_NS && !is_long(sight))
		sight->from_ns = time_ns;
	else if (!sight->from_ns)
		sight->from_ns = owed_ns;
	sight->heard_ns = time_ns;
}

void sight_add_frame(struct sight *sight, const struct present *frame)
{
	sight->has_answers |= is_known(frame->route.answer_ns);
	if (present_is_shown(frame))
		*sight = (struct sight){ .last_shown_ns = frame->display_ns,
					 .has_answers = sight->has_answers };
	else if (present_is_dropped(frame))
		sight_hear(sight, frame->submit_ns, frame->route.answer_ns);
	else if (!is_long(sight) && !(frame->flags & FRAME_UNANSWERED))
		sight_forget(sight);
}

void sight_forget(struct sight *sight)
{
	sight->from_ns = sight->heard_ns = 0;
}

int64_t sight_presumed_ns(const struct sight *sight, const struct present *shown)
{
	struct sight whole = *sight;

	/* The answer that shows a frame ends the stretch, and is a part of it. */
	if (shown && sight->from_ns)
		sight_hear(&whole, sight->from_ns, shown->display_ns);
	if (!is_long(&whole))
		return UNKNOWN;
	/* A compositor also goes on answering while a commit of its own is stuck. */
	if (shown && is_known(shown->route.prior_submit_ns) &&
	    shown->route.prior_display_ns - MAX(shown->route.prior_submit_ns, sight->from_ns) >
		    (shown->display_ns - sight->from_ns) / 2)
		return UNKNOWN;
	return sight->from_ns;
}

int64_t sight_hidden_ns(const struct sight *sight, int64_t owed_ns, int64_t said_ns)
{
	if (sight->from_ns)
		return MIN(sight->from_ns, said_ns);
	return sight->has_answers || owed_ns <= 0 ?
		       said_ns :
		       MIN(MAX(owed_ns, sight->last_shown_ns), said_ns);
}
