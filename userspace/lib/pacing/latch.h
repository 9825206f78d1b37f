/* SPDX-License-Identifier: MIT */
/*
 * Learns how long before a refresh a compositor must have a frame. No protocol tells that, and it
 * moves. The module's records show it without a miss; else it goes by which frames made it.
 * A frame's slack is from its commit to the refresh that it was meant for.
 */
#ifndef PACING_LATCH_H
#define PACING_LATCH_H

#include "pacing/grid.h"

/* A frame's way through the compositor, by the module's record of the flip that showed it. */
struct ps_passage {
	/* The program committed it between these two. */
	int64_t present_ns, committed_ns;
	/* The compositor's commit: made, programmed, and the start of its blanking and its scanout.
	 */
	int64_t submit_ns, programmed_ns, completed_ns, display_ns;
	/* How long the compositor ran for it. */
	int64_t paint_ns;
	/* Of the window's frame before it. */
	int64_t last_display_ns;
};

struct ps_latch {
	/* The least slack that auto mode dares. */
	int64_t cutoff_ns;
	/* Under variable refresh, the time from a commit to its display; and this round's least. */
	int64_t delay_ns, least_delay_ns;
	unsigned int delays;
	/* The most slack that the records ask for, in this round of frames and the last; or 0. */
	int64_t told_ns[2];
	unsigned int round_frames;
	/* The most slack that has missed for no reason that they show, since the last probe; or 0.
	 */
	int64_t missed_ns;
	/* Frames on time since the last miss, and the probes that have been made in vain. */
	uint64_t hits;
	unsigned int probes;
	/* A probe is under way; or it has ended, and so knows better than the records. */
	bool probing, probed;
	/* Misses in quick succession. */
	unsigned int streak;
};

/* @submit_lead_ns is how long before a refresh the compositor has been submitting, or 0. */
void ps_latch_init(struct ps_latch *latch, int64_t period_ns, int64_t submit_lead_ns);
/* For each frame that has a record, before ps_latch_add(). */
void ps_latch_observe(struct ps_latch *latch, const struct ps_passage *passage, int64_t period_ns);
/* For each frame that was meant for a refresh, and came @late_ns after it. Auto mode has a rate. */
void ps_latch_add(struct ps_latch *latch, int64_t late_ns, int64_t slack_ns, int64_t period_ns,
		  double miss_rate);
/* For each frame of a variable display that did not have to wait for the one before it. */
void ps_latch_add_delay(struct ps_latch *latch, int64_t delay_ns, int64_t period_ns);

/* The least slack, and when to commit a frame so that it is shown at @due_ns and no sooner. */
int64_t ps_latch_cutoff_ns(const struct ps_latch *latch, const struct ps_grid *grid);
int64_t ps_latch_commit_time(const struct ps_latch *latch, const struct ps_grid *grid,
			     int64_t due_ns);

#endif
