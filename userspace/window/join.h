/* SPDX-License-Identifier: MIT */
/*
 * From a compositor's feedback to the outcome of a window's frame. Compositors pass DRM's timestamp
 * on, cut to microseconds, but some make up their own sequence numbers, so the join goes by time.
 */
#ifndef WINDOW_JOIN_H
#define WINDOW_JOIN_H

#include <presentstat.h>
#include <stdbool.h>

#include "common/units.h"

/* How well a frame that the compositor calls shown matches a commit, from worst to best. */
enum ps_match {
	PS_NO_FRAME,
	PS_REPORTED,
	PS_EXACT
};

/* To bind. Version 1 gets no period from mutter once variable refresh is enabled, used or not. */
static inline uint32_t ps_presentation_version(uint32_t offered)
{
	return offered >= 2 ? 2 : 1;
}

/* Returns 0 for a time that cannot be right. A prediction may lie a little ahead of @now_ns. */
static inline int64_t ps_feedback_time_ns(const uint32_t time[3], int64_t offset_ns, int64_t now_ns)
{
	int64_t ns = time[1] * NS_PER_S + time[2] - offset_ns;

	return !time[0] && time[2] < NS_PER_S && ns > 0 && ns < now_ns + NS_PER_S ? ns : 0;
}

static inline uint32_t ps_feedback_period_ns(uint32_t refresh)
{
	return refresh <= NS_PER_S ? refresh : 0;
}

/* The earliest display time that a commit can have, if the compositor reported this one. */
static inline int64_t ps_join_earliest_ns(int64_t reported_ns)
{
	return reported_ns / NS_PER_US * NS_PER_US;
}

static inline bool ps_same_flip(int64_t one_ns, int64_t other_ns)
{
	return ps_join_earliest_ns(one_ns) == ps_join_earliest_ns(other_ns);
}

static inline bool ps_joins(int64_t commit_ns, int64_t reported_ns, int64_t submit_ns,
			    int64_t display_ns)
{
	return ps_same_flip(reported_ns, display_ns) && commit_ns < submit_ns;
}

/* A rival is the window's next frame, if it has the same flip. The later of equals was shown. */
static inline enum presentstat_outcome ps_outcome(int64_t commit_ns, int64_t display_ns,
						  int64_t last_shown_ns, enum ps_match own,
						  enum ps_match rival)
{
	/* Hyprland answers at a flip even for a frame that came after it. */
	if (ps_same_flip(display_ns, last_shown_ns) || display_ns <= commit_ns)
		return PRESENTSTAT_OUTCOME_UNOBSERVED;
	return rival >= own ? PRESENTSTAT_OUTCOME_SUPERSEDED : PRESENTSTAT_OUTCOME_SHOWN;
}

#endif
