/* SPDX-License-Identifier: MIT */
/* All that the views say of a subject, as numbers. What is unknown is NAN. */
#ifndef CLI_ANALYSIS_SUMMARY_H
#define CLI_ANALYSIS_SUMMARY_H

#include "cli/analysis/subject.h"
#include "cli/util/names.h"

enum health {
	/* There is too little to judge by. It never means healthy. */
	HEALTH_UNKNOWN,
	HEALTH_SMOOTH,
	HEALTH_UNEVEN,
	HEALTH_STUTTERING
};

extern const struct name health_names[];

struct sent_summary {
	double frames, re_encodes, bytes, pixels, dropped, errors, reduced_color, incomplete;
	double reports, lost, skipped, longest_skip_ms, mbit_per_s;
	struct spread stages[TIMED_COUNT];
	/* In most frames; STAGE_COUNT if unknown. */
	enum stage slowest;
};

struct summary {
	const struct subject *subject;
	enum health health;
	/* If all that is unknown hid faults. */
	enum health health_at_worst;
	/* It would be smooth, but for what is not known. */
	bool too_much_missing;
	/* Its relay was killed under it, which is how a program that hangs is ended. */
	bool cut_off;
	/* The hitches; and with skips and judder, where they were thickest. */
	struct spell all_hitches, worst_spell;
	/* Of hitches that come like clockwork, or 0. */
	int64_t period_ns;
	/* For a comparison: the time judged, what its frames were worth, and their frame time. */
	struct paced {
		double ns, worth, pace_ns;
	} paced;
	/* Most of the time that the display was on came before any motion, and is not judged. */
	bool mostly_waiting;
	double waiting_s;
	/* The time that counts are divided by, to compare recordings of different lengths. */
	double minutes;

	double duration_s, moving_s, paused_s, slowdown_s, judder_s, unknown_s, hidden_s;
	double rests, rested_s;
	double fps, moving_fps, overall_fps, refresh_hz, vrr_hz, low_1_fps, low_01_fps;
	struct spread frame_time, latency;
	double frames, dropped, unobserved, async_frames, vrr_frames, judged_frames, late_frames;
	double exact_frames, inferred_frames, direct_frames;
	double hitches, hitch_ms_per_s, off_pace_ms_per_s, skips, pauses, stalls, stalled_ns,
		out_of_step;
	double missed[LINK_COUNT], missed_maybe_gpu;
	double cursor_commits, same_fb_commits, cursor_moves, display_changes, lost;
	double damage_frames, damage_mean, damage_max, damage_percent;
	double grabbed, never_grabbed, held;
	struct sent_summary sent;
};

/* For a subject of a finished analysis. It reorders the samples. */
void summarise(struct subject *subject, struct summary *summary);

#endif
