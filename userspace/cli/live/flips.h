/* SPDX-License-Identifier: MIT */
/* Keeps the module's recent commits of each display, to find those of windows' frames. No I/O. */
#ifndef CLI_LIVE_FLIPS_H
#define CLI_LIVE_FLIPS_H

#include "cli/event/event.h"

struct flip {
	int64_t display_ns, submit_ns, ready_ns, refresh, period_ns, blank_ns, flags;
	/* When the compositor could know of it. Drivers tell that as the blanking begins. */
	int64_t done_ns;
	int64_t programmed_ns, cpu_since_ns, ran_ns, waited_ns, worker_waited_ns;
	/* Who submitted it, if it is a frame and that is known; or 0. */
	int64_t framer;
	/* Commits before it were lost, or have been forgotten. */
	bool follows_gap;
};

struct flip_list {
	struct subject_id id;
	char driver[NAME_SIZE], connector[PRESENTSTAT_NAME_SIZE];
	/* Of its last frame. */
	int64_t framer, period_ns;
	int64_t blank_ns;
	bool has_gap;
	/* In order of display time. */
	struct flip *flips;
	size_t count, capacity;
};

/* Zeroed, it has none. */
struct flips {
	struct flip_list *lists;
	size_t count, capacity;
};

/* It takes any event. */
void flips_add(struct flips *flips, const struct event *event);
void flips_forget(struct flips *flips, int64_t before_ns);
void flips_free(struct flips *flips);
/* The place of the first that was displayed at @time_ns or later; or the list's count. */
size_t flips_first_from(const struct flip_list *list, int64_t time_ns);

#endif
