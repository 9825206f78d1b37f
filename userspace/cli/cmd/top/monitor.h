/* SPDX-License-Identifier: MIT */
/*
 * Keeps one subject's recent events, and judges them afresh as report would. It does no I/O, and
 * its size is bounded.
 */
#ifndef CLI_CMD_TOP_MONITOR_H
#define CLI_CMD_TOP_MONITOR_H

#include "cli/analysis/analysis.h"
#include "cli/view/panel.h"

/* The recent past ends at the latest frame, so that a freeze does not push its own cause out. */
#define MONITOR_RECENT_NS (10 * NS_PER_S)

struct monitor {
	struct subject_id id;
	/* Its card, and the latest epoch or window event that has left the recent past. Their
	 * subject kind is 0 if there is none. */
	struct event card, epoch;
	/* Each has only its own size. */
	struct event **events;
	size_t count, capacity;
	struct earlier earlier;

	/* As last drawn, and whether drawing it again could give anything else. */
	struct page page;
	bool active, settled;
	struct rank rank;
};

void monitor_init(struct monitor *monitor, const struct subject_id *id, const struct event *card);
void monitor_free(struct monitor *monitor);
void monitor_add(struct monitor *monitor, const struct event *event);
/* Forgets the past. */
void monitor_reset(struct monitor *monitor);
/* Brings @monitor->page up to @now_ns. @header ties the events' clock to the wall's. */
void monitor_draw(struct monitor *monitor, const struct header *header, double target_fps,
		  int64_t now_ns, int width);

#endif
