/* SPDX-License-Identifier: MIT */
/* Turns one window's requests to present, and their completions, into its frames. No I/O. */
#ifndef X11_PRESENTS_H
#define X11_PRESENTS_H

#include <stddef.h>

#include "helpers/journal/journal.h"

/* Past this many that wait behind one, that one's fate is unknown. */
#define PRESENTS_MOST_OPEN 4096

struct request {
	uint32_t window, serial, options;
	uint64_t target_msc;
	/* The server's stamp, which is cut to a millisecond. */
	int64_t stamp_ns;
};

struct completion {
	uint32_t serial, mode;
	uint64_t msc;
	int64_t ust_ns, heard_ns;
	/* The last times that something else was drawn into the same surface, in order; or 0. */
	int64_t others_ns[JOURNAL_OTHERS];
};

/* What becomes of a frame once the X server has it. */
struct habits {
	bool is_xwayland;
	/* On Xorg: a compositing manager draws the windows. */
	bool is_composited;
	/* The compositor calls back while its last picture still waits for the display. */
	bool queues_pictures;
	/* After it has stalled, it draws a second picture at once. */
	bool fills_queue;
};

/* The caller sets the first four, and zeroes the rest. */
struct presents {
	const struct habits *habits;
	/* It gets the frames in the order in which they were presented. */
	void (*give)(void *data, struct entry *entry);
	void *data;
	/* Its program's requests are heard. Without them, no frame gets a clue. */
	bool is_recorded;

	struct open_frame *frames;
	size_t first, end, capacity;
	/* Of any kind; and of a frame that was not skipped. */
	struct completion last, last_taken;
	/* That frame's request, and the last count before its own that had a frame. */
	int64_t last_commit_ns;
	struct completion earlier;
	/* It was queued if it came before the one before it was complete. */
	bool last_was_synced, last_was_queued, timed_out;
	/* Its counts have not all been those of the server's own 60 Hz timer. */
	bool has_real_counts;
	/* Since when a frame has waited, with none answered; or 0. */
	int64_t owed_since_ns;
};

void presents_ask(struct presents *presents, const struct request *request);
bool presents_await(const struct presents *presents, uint32_t serial);
void presents_complete(struct presents *presents, const struct completion *completion);
/* Nothing has completed for long, so no frame waits any more for a next that may never come. */
void presents_rest(struct presents *presents, bool even_if_awaited);
/* Gives those that are still open, and frees all. */
void presents_end(struct presents *presents);

#endif
