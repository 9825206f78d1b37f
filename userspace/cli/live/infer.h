/* SPDX-License-Identifier: MIT */
/* Infers which commit showed an X11 window's frame, from the clue in its entry. No I/O. */
#ifndef CLI_LIVE_INFER_H
#define CLI_LIVE_INFER_H

#include "cli/live/flips.h"
#include "helpers/journal/journal.h"

/* Of what Xwayland last passed on to the compositor. */
struct passage {
	/* When it did so, when it was called back, and when that was displayed. */
	int64_t passed_ns, callback_ns, display_ns;
	/* Otherwise the second is only its commit's submit. */
	bool was_called_back;
	/* The later pictures that were queued when the compositor stood still. */
	int owed_flips;
};

/* A display, and the X server's name for where the window was then. */
struct placing {
	struct subject_id display;
	char output[JOURNAL_OUTPUT_SIZE];
};

/* Of a window's shown frames. Zeroed, there were none. */
struct trail {
	/* Of the last that was inferred, for how many in a row, and the last that held for long. */
	struct placing latest, settled;
	int64_t frames_placed;
	struct passage last;
	/* The last time that was taken as it was told. */
	int64_t told_ns;
};

struct flip_evidence {
	const struct flips *flips;
	/* The processes whose commits can show the X server's windows. 0 is none. */
	uint32_t flippers[FLIPPER_COUNT];
	/* All commits and entries up to this are there. INT64_MAX if no more will come. */
	int64_t until_ns;
	/* The window's next entry that has a clue, or NULL. */
	const struct entry *next;
};

enum inference {
	/* The frame has its outcome, and if it was shown, its commit. */
	INFERRED,
	/* No commit can be told for it, so it is as the X server reported. */
	NOT_INFERRED,
	NOT_YET_INFERRED
};

/* It changes @frame and @trail only if the result is INFERRED. */
enum inference infer_frame(const struct flip_evidence *evidence, const struct entry *entry,
			   struct trail *trail, struct present *frame);
/* Whether some other process than the window manager is known to drive the displays. */
bool manager_is_no_compositor(const struct flip_evidence *evidence);

#endif
