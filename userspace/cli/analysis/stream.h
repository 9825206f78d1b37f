/* SPDX-License-Identifier: MIT */
/* Gives each frame its time and its chain, and takes it through the judge and the blame. */
#ifndef CLI_ANALYSIS_STREAM_H
#define CLI_ANALYSIS_STREAM_H

#include "cli/analysis/blame.h"
#include "cli/analysis/motion.h"
#include "cli/analysis/store.h"
#include "cli/analysis/timeline.h"
#include "window/cadence.h"

/* The caller sets the first seven, and zeroes the rest. */
struct stream {
	const struct timeline *timeline;
	const struct display *display;
	const char *driver;
	/* NULL for a display. */
	const struct window_facts *facts;
	struct motion *motion;
	struct store *store;
	/* A display's; else UNKNOWN. */
	int64_t card;

	/* Since when a compositor has owed the window an answer, if above 0; and still did when. */
	int64_t owed_since_ns, owed_at_ns;
	struct latch latch;
	bool was_direct;
	/* Frames of unknown fate that cannot have been shown. */
	int64_t ruled_out;
	/* The frames that the judge has yet to rule on. NULL until one is needed. */
	struct pending_frames *pending;
	/* Of the frames that follow one another just now. */
	struct frame_run {
		bool started;
		/* It began before the recording did, or before a loss. */
		bool under_way;
		/* It began as a window came back into sight; and has yet to get its second frame.
		 */
		bool resumed, returning;
		/* The last frame shown, and the display time of the last commit of any kind. */
		struct present last;
		int64_t last_commit_ns, last_step_ns;
		/* The first frame since then that was not shown; its submit is 0 if there is none.
		 */
		struct present waiting;
		bool stalled;
		/* The latest answer for a frame before the first of unknown fate. */
		int64_t answered_ns;
		/* Frames since then that may have been shown unseen, and whether any are missing.
		 */
		struct unseen_frames {
			int64_t count, first_submit_ns, last_submit_ns;
			bool lost;
		} unseen;
		/* The time of those that the next frame in the queue is to bring to the motion. */
		int64_t unknown_ns;
		/* The display has changed, at @cut_ns if known. The next commit may date it better.
		 */
		bool cut;
		int64_t cut_ns;
		struct ps_cadence cadence;
		/* When the last answer came that took longer after its frame's display than the one
		 * before; or 0. */
		int64_t late_answer_ns;
		/* The latest frames that came a refresh apart, and when there were last enough. */
		int64_t full_rate_frames, full_rate_ns;
	} run;
};

static inline enum link shower_of(const struct display *display)
{
	return display->clock == PRESENTSTAT_CLOCK_CONSUMER ? LINK_GRABBER : LINK_DRIVER;
}

/* Returns it, with what can be known at once, until the next call. */
const struct frame *stream_add_frame(struct stream *stream, const struct present *present,
				     bool has_others_before);
/* Judges all that is queued. The picture stood until @end_ns, which may be unknown. */
void stream_end(struct stream *stream, int64_t end_ns);
/* The same for a window that went out of sight, where frames of unknown fate were not seen. */
void stream_hide(struct stream *stream, int64_t end_ns);
/* For where records are missing. */
/* Before the first frame, a loss counts only if it is known to lie after @since_ns. */
void stream_add_loss(struct stream *stream, int64_t since_ns);

#endif
