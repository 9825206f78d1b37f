/* SPDX-License-Identifier: MIT */
/*
 * Keeps one subject's recent events, and judges them afresh as report would. It does no I/O, and
 * its size is bounded.
 */
#ifndef CLI_CMD_TOP_MONITOR_H
#define CLI_CMD_TOP_MONITOR_H

#include "cli/analysis/analysis.h"
#include "cli/view/panel.h"
#include "cli/view/sentence.h"

/* The recent past ends at the latest frame, so that a freeze does not push its own cause out. */
#define MONITOR_RECENT_NS (10 * NS_PER_S)

#define MOST_PROBES 64

/* The latest connector probes of all cards, in order of their ends. Zeroed, it has none. */
struct recent_probes {
	struct event *events[MOST_PROBES];
	size_t count;
};

struct monitor {
	struct subject_id id;
	/* Shared, because a window can be met after the probe that delayed it. It may be NULL. */
	const struct recent_probes *probes;
	/* Its card, and the latest epoch or window event that has left the recent past. Their
	 * subject kind is 0 if there is none. */
	struct event card, epoch;
	/* Each has only its own size. */
	struct event **events;
	size_t count, capacity;

	/* As last judged, and whether judging it again could give other words. */
	bool active, settled;
	/* It was faultless at judged_ns, and each frame since has been like the last one then. */
	bool steady;
	int64_t judged_ns;
	struct frame_shape {
		int64_t display_ns, frame_ns, latency_ns;
	} last, judged;
	struct rank rank;
	enum health health;
	bool has_frames, has_lost, is_stalled;
	/* When its latest frame was shown, or UNKNOWN. */
	int64_t latest_ns;
	/* As its caller last put it into words. */
	struct panel panel;
	struct sentence line;
};

/* The summary lasts until the analysis is freed. */
struct judgement {
	struct analysis analysis;
	struct summary summary;
};

void monitor_init(struct monitor *monitor, const struct subject_id *id, const struct event *card);
void monitor_free(struct monitor *monitor);
void monitor_add(struct monitor *monitor, const struct event *event);
/* Forgets the past. */
void monitor_reset(struct monitor *monitor);
/* Whether it is time to judge it again. */
bool monitor_is_due(const struct monitor *monitor, int64_t now_ns);
/* @header ties the events' clock to the wall's. The caller frees @judgement's analysis. */
void monitor_judge(struct monitor *monitor, const struct header *header, double target_fps,
		   int64_t now_ns, struct judgement *judgement);
/* The frames of a window's recent past that could not be read in time. */
int64_t monitor_lost_frames(const struct monitor *monitor);

void recent_probes_add(struct recent_probes *probes, const struct event *event);
/* Returns NULL if there is none. */
const struct event *recent_probes_last(const struct recent_probes *probes);
void recent_probes_clear(struct recent_probes *probes);

#endif
