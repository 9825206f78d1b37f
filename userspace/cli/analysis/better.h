/* SPDX-License-Identifier: MIT */
/* Which of two pictures was better, by the time that each was off the quicker one's pace. */
#ifndef CLI_ANALYSIS_BETTER_H
#define CLI_ANALYSIS_BETTER_H

#include "cli/analysis/summary.h"

enum better {
	/* One was not judged, or what is not known of one could turn the answer. */
	BETTER_UNKNOWN,
	BETTER_A,
	BETTER_B,
	BETTER_NEITHER
};

struct contest {
	enum better better;
	/* Those that the answer goes by. */
	double off_pace_ms_per_s[2];
	bool judged[2], paces_differ;
	/* The slower was the steadier, so each is worse in a way. */
	bool trade_off, b_is_quicker;
	/* B is worse in some way, or is not known not to be. */
	bool b_is_worse;
};

struct contest contest_of(const struct summary sides[2]);

#endif
