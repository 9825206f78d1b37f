/* SPDX-License-Identifier: MIT */
/*
 * The rules by which a window's frame is matched to the module's record of a commit. Compositors
 * pass DRM's timestamp on, cut to microseconds, but some make up their own sequence numbers.
 */
#ifndef WAYLAND_JOIN_H
#define WAYLAND_JOIN_H

#include <stdbool.h>
#include <stdint.h>

/* The earliest display time that a commit can have, if the compositor reported this one. */
static inline int64_t ps_join_earliest_ns(int64_t reported_ns)
{
	return reported_ns / 1000 * 1000;
}

static inline bool ps_joins(int64_t commit_ns, int64_t reported_ns, int64_t submit_ns,
			    int64_t display_ns)
{
	return ps_join_earliest_ns(reported_ns) == ps_join_earliest_ns(display_ns) &&
	       commit_ns < submit_ns;
}

/* Of two frames that were given one time, the later was shown, unless only the earlier joins. */
static inline bool ps_later_frame_was_shown(bool earlier_joins, bool later_joins)
{
	return later_joins || !earlier_joins;
}

#endif
