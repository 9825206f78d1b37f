/* SPDX-License-Identifier: MIT */
/* Adds up, by reason, what a recording lacks beyond what its subjects are known to have lost. */
#ifndef CLI_ANALYSIS_LACKS_H
#define CLI_ANALYSIS_LACKS_H

#include "cli/event/event.h"

struct lack {
	bool any;
	/* There may be more than these. */
	bool uncounted;
	int64_t frames, windows;
	/* The start of the first such loss, and the end of the last. Either may be UNKNOWN. */
	int64_t from_ns, until_ns;
};

/* Zeroed, nothing is lacking. */
struct lacks {
	struct lack of[UNMEASURED_REASON_COUNT];
};

void lacks_add(struct lacks *lacks, const struct unmeasured *unmeasured, int64_t until_ns);

#endif
