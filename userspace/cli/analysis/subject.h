/* SPDX-License-Identifier: MIT */
/* Something that shows frames, and all that is known of it. */
#ifndef CLI_ANALYSIS_SUBJECT_H
#define CLI_ANALYSIS_SUBJECT_H

#include "cli/analysis/order.h"
#include "cli/analysis/sent.h"
#include "cli/analysis/sight.h"
#include "cli/analysis/stream.h"

/* Gaps of 0 (two flips in one refresh) to 8 refreshes, and then all longer ones. */
#define GAP_BINS 10

/* Of the frames on a consumer's clock. */
struct grabs {
	int64_t grabbed, never_grabbed, held;
	/* The longest frame time that the compositor did not pause in, and the grabber's part. */
	int64_t longest_frame_ns, longest_frame_wait_ns;
};

/* Of the frames whose damage is known. */
struct damage {
	int64_t frames, max;
	double pixels;
	/* Of those whose screen size is known too: how many, and their shares of it added up. */
	double sized_frames, screens;
};

struct subject;

/* It hears only of what is selected, and in the time asked for. Any function may be NULL. */
struct listener {
	/* Each frame at once, measured but not judged. */
	void (*frame)(void *data, struct subject *subject, const struct frame *frame);
	/* Later, each of them that has a frame time; and the pause that ends a stream. */
	void (*judged)(void *data, struct subject *subject, const struct frame *frame);
	/* Later still, each of those pauses that turns out to be a hitch. */
	void (*froze)(void *data, struct subject *subject, const struct frame *frame);
	/* Epochs, losses and frame reports, at once. */
	void (*event)(void *data, struct subject *subject, const struct event *event);
	/* A frame that was sent, once its slices and its present are in. */
	void (*sent)(void *data, struct subject *subject, const struct sent_frame *frame);
	/* Each set of evidence, before its frames. It is of no subject. */
	void (*evidence)(void *data, const struct evidence_set *set);
	/* Unlike those, every event that was taken, with its subject if it has one. */
	void (*line)(void *data, struct subject *subject, const struct event *event);
	void *data;
};

struct subject {
	struct subject_id id;
	/* For the analysis, which keeps subjects in lists. */
	struct subject *next;
	const struct timeline *timeline;
	const struct listener *listener;
	char driver[NAME_SIZE];
	bool unsupported;
	/* It has closed, or its card is gone. A later one with that number is another subject. */
	bool removed, seen_to_close;
	bool selected, ever_selected;
	/* People are shown it: it is no minor window, nor a display behind the program of a run. */
	bool listed;
	bool ever_active, ever_off, hidden, ever_hidden;
	/* Some of its time out of sight was never said to be so. */
	bool presumed_hidden;
	struct sight sight;
	/* While it is hidden, a frame that was committed by then does not end that. */
	int64_t hidden_ns;
	/* Of the latest epoch, and of the one with the most frames. */
	struct display display, main_display;
	/* The time that it was watched for, and the latest that any of its events gave. */
	int64_t start_ns, end_ns, latest_ns;
	/* Since when it has been off, or UNKNOWN; and for how much of the time asked for it was. */
	int64_t off_since_ns;
	double off_ns;
	struct process last_submitter;
	struct window_facts facts;

	/* The rest is of the time asked for. */
	int64_t frames, dropped, unobserved, async_frames, vrr_frames, direct_frames;
	int64_t exact_frames, inferred_frames;
	/* Frames that were still on their way when a window closed, as a program's last are. */
	int64_t unanswered;
	/* Frames that the relay had no object id to ask about. */
	int64_t unasked;
	/* Frames that followed a frame callback. */
	int64_t called_back;
	/* How often its frames' refresh period changed. */
	int64_t rate_changes;
	/* Commits that the module could not see complete, and that have the scheduler's times. */
	int64_t blind, cpu_timed;
	int64_t cursor_commits, same_fb_commits, cursor_moves, display_changes;
	/* Records missing for any reason, and those of them that were withheld or left no lost
	 * line. */
	int64_t lost, withheld, missing;
	int64_t gaps[GAP_BINS];
	/* The refreshes between variable-refresh frames, and the time that they took. */
	double vrr_refreshes, vrr_ns;
	struct samples latencies;
	struct damage damage;
	struct grabs grabs;
	/* A stall's interval_ns is its length, and its display_ns its end. */
	struct worst stalls;
	/* The age of a commit that was stalled at the end, or 0. */
	int64_t stalled_ns;
	struct motion motion;
	struct sent sent;

	int64_t epoch, epoch_frames, main_frames, period_ns;
	/* When the last commit closed. */
	int64_t closed_ns;
	/* In the latest counters: the submit of the oldest open commit, and their time. */
	int64_t open_since_ns, open_until_ns;
	struct order order;
	struct stream stream;

	/* For a listener; it is freed with the subject. */
	void *user_data;
	/* For a comparison. */
	struct subject *partner;
};

struct rank {
	int64_t pid, frames;
	struct subject_id id;
};

struct subject *subject_new(const struct subject_id *id, const struct timeline *timeline,
			    const struct listener *listener, struct store *store);
void subject_free(struct subject *subject);
/* Returns NULL, or why the event cannot be taken. */
const char *subject_add(struct subject *subject, const struct event *event);
/* After its last event. @end_ns may be unknown. */
void subject_finish(struct subject *subject, int64_t end_ns);

static inline bool subject_is_window(const struct subject *subject)
{
	return subject->id.kind == SUBJECT_WINDOW;
}

/* Whatever came of them. */
static inline int64_t subject_frame_count(const struct subject *subject)
{
	return subject->frames + subject->dropped + subject->unobserved;
}

static inline bool subject_has_frames(const struct subject *subject)
{
	return subject_frame_count(subject) || subject->motion.judged;
}

static inline struct rank subject_rank(const struct subject *subject)
{
	return (struct rank){ subject->facts.process.pid,
			      subject_frame_count(subject) + subject->lost, subject->id };
}

/* Whether @own is a minor window: it hardly drew, and @other is a busier one of its program. */
static inline bool gives_way(struct rank own, struct rank other)
{
	return own.id.kind == SUBJECT_WINDOW && other.id.kind == SUBJECT_WINDOW &&
	       own.frames < MOTION_FRAMES && own.pid == other.pid &&
	       (own.frames < other.frames ||
		(own.frames == other.frames && own.id.number > other.id.number));
}

#endif
