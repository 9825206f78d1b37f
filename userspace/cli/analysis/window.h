/* SPDX-License-Identifier: MIT */
/* What a window has that a display has not. */
#ifndef CLI_ANALYSIS_WINDOW_H
#define CLI_ANALYSIS_WINDOW_H

#include "cli/analysis/stream.h"

#define RECENT_KEPT 31

struct recent {
	int64_t ns[RECENT_KEPT];
	uint64_t count;
};

struct window {
	struct window_facts facts;
	/* Of the frames shown in the time asked for. */
	int64_t exact_frames, direct_frames;
	/* Frames that were still on their way when it closed, as a program's last are. */
	int64_t unanswered;
	bool hidden;
	/* Since when the compositor has owed it an answer, or UNKNOWN. */
	int64_t waiting_since_ns;
	/* To the display: from being rendered, and from the compositor's submit. */
	struct recent latencies, leads;
	/* It hardly drew, and its program has a busier one. It is set when the analysis finishes.
	 */
	bool minor;
};

struct window_rank {
	int64_t pid, frames, number;
};

void window_init(struct window *window);
/* Sets what blame needs, for a frame that follows the stream's last. */
void window_measure(const struct window *window, const struct stream *stream, struct frame *frame);
/* After it has been measured. */
void window_add_frame(struct window *window, const struct present *present, bool counted);

struct window_rank window_rank(const struct subject *subject);
/* Whether @window is minor because of @other. */
bool window_gives_way(struct window_rank window, struct window_rank other);

#endif
