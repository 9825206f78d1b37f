// SPDX-License-Identifier: MIT
#include <presentstat.h>

#define SECOND_NS 1000000000

enum presentstat_advice presentstat_recovery_check(struct presentstat_recovery *recovery,
						   const struct presentstat_sample *sample,
						   uint64_t expected_refresh)
{
	const uint32_t reported_count = PRESENTSTAT_SAMPLE_ESTIMATED | PRESENTSTAT_SAMPLE_REPORTED;
	const struct presentstat_stats *stats = &sample->stats;
	int64_t lateness = (int64_t)(stats->present_refresh - expected_refresh);

	/* A compositor's times are its vblanks', unlike those that a card's estimate rests on. */
	if (!(stats->valid & PRESENTSTAT_STATS_PRESENT_REFRESH) &&
	    (sample->flags & reported_count) != reported_count)
		lateness = 0;
	recovery->frames = 0;
	if ((sample->flags & PRESENTSTAT_SAMPLE_DISJOINT) ||
	    (double)lateness * stats->period_ns > SECOND_NS) {
		recovery->holdoff = 0;
		return PRESENTSTAT_ADVICE_RESTART;
	}
	if (recovery->holdoff) {
		recovery->holdoff--;
		return PRESENTSTAT_ADVICE_NONE;
	}

	if (lateness > 0)
		recovery->frames = lateness / (recovery->sync_interval ?: 1);
	if (!recovery->frames)
		return PRESENTSTAT_ADVICE_NONE;
	recovery->holdoff = lateness + recovery->queue_length;
	return PRESENTSTAT_ADVICE_CATCH_UP;
}
