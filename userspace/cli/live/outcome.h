/* SPDX-License-Identifier: MIT */
/* Settles what became of the frame in a journal's entry: exactly, by inference, or as reported. */
#ifndef CLI_LIVE_OUTCOME_H
#define CLI_LIVE_OUTCOME_H

#include "cli/live/infer.h"
#include "common/units.h"

/* By then the module has a frame's record, and the relay every answer from the same flip. */
#define SETTLE_NS (30 * NS_PER_MS)

struct journal_place {
	const struct journal *journal;
	uint64_t position;
	const struct flips *flips;
	/* All commits and entries up to this are there. INT64_MAX if no more will come. */
	int64_t until_ns;
};

static inline int64_t known_time(int64_t time_ns)
{
	return time_ns > 0 && time_ns <= EVENT_MAX_VALUE ? time_ns : UNKNOWN;
}

/* For the entry at @place. Returns false if that has to wait for more commits. */
bool frame_of_entry(const struct journal_place *place, const struct entry *entry,
		    struct trail *trail, struct event *event);
/* For a helper's word that a window was held back, which shows that whoever answered it runs. */
bool answer_was_compositors(const struct journal_place *place);

#endif
