/* SPDX-License-Identifier: MIT */
/* For pacer.c alone: when the next frame is due and begins, and how a late frame moves that. */
#ifndef PACING_PLAN_H
#define PACING_PLAN_H

#include "pacing/pacer.h"

static inline int64_t ps_aim_of(const struct ps_live *live)
{
	return live->aim_ns ?: live->token.deadline_ns;
}

/* How long before its deadline a frame must be done. */
int64_t ps_plan_cutoff_ns(const struct ps_pacer *pacer);
struct presentstat_pacing ps_plan_pacing(const struct ps_pacer *pacer);
bool ps_plan_holds_frames(const struct ps_pacer *pacer);
/* Begins an interval at @start_ns, and the next frame is due after that many. */
void ps_plan_restart(struct ps_pacer *pacer, int64_t start_ns, int64_t most_intervals);
/* The refresh for the next frame. Whole refreshes have put it there already. */
int64_t ps_plan_deadline(const struct ps_pacer *pacer, const struct presentstat_pacing *pacing);
/* At a rate above the display's, some frames find no refresh. */
bool ps_plan_is_surplus(const struct ps_pacer *pacer, const struct presentstat_pacing *pacing);
void ps_plan_set_due(struct ps_pacer *pacer, const struct presentstat_pacing *pacing,
		     int64_t due_ns);
/* Moves the next deadline past the origins that are too long gone, and returns its origin. */
int64_t ps_plan_advance(struct ps_pacer *pacer, const struct presentstat_pacing *pacing,
			int64_t now_ns);
void ps_plan_aim_again(struct ps_pacer *pacer, struct ps_live *live, int64_t now_ns);
/* The frames behind a late one are as late, and a compositor cannot wait until we see that. */
void ps_plan_push_back(struct ps_pacer *pacer, int64_t slot_ns);

#endif
