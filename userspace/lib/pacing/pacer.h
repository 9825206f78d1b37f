/* SPDX-License-Identifier: MIT */
/*
 * Origins, tokens and deadlines. It keeps the deadline of the next frame; the origin lies a lead
 * before that. Times are snapped to the grid whenever they are used, so that they cannot drift.
 */
#ifndef PACING_PACER_H
#define PACING_PACER_H

#include "pacing/interval.h"
#include "pacing/latch.h"
#include "pacing/lead.h"
#include "pacing/load.h"
#include "pacing/queue.h"

/* A token between its origin and its flip. */
struct ps_live {
	struct presentstat_token token;
	/* The settings that were asked for when it was presented; they hold from its flip. */
	struct ps_settings settings;
	uint64_t version;
	/* When it was rendered, or 0; and the refresh that it is held for, or 0. */
	int64_t rendered_ns, aim_ns;
	/* An origin went by since the one before it. */
	bool skipped;
	/* Its deadline was on a grid that has since turned out to be wrong. */
	bool unjudged;
};

struct ps_pacer {
	const struct ps_grid *grid;
	/* For a window, whose compositor takes the driver's place; else NULL. */
	struct ps_latch *latch;
	/* It gives origins only. */
	bool observer;
	/* No frames are being seen, so origins follow a timer and a token ends at its present. */
	bool adrift;
	bool scheduled;
	/* In force, and as last asked for. Each change has a higher version. */
	struct ps_settings settings;
	struct ps_settings wanted;
	uint64_t version;
	uint64_t wanted_version;

	/* 0 until the first origin is worked out. For a rate that is kept on average, off the grid.
	 */
	int64_t next_due_ns;
	/* The refresh that was chosen for it, if that was for this value of it. */
	int64_t chosen_ns, chosen_for_ns;
	/* Of the last token; after a miss, the refresh that its frame has instead. */
	int64_t last_origin_ns, last_deadline_ns;
	uint64_t last_id;
	struct ps_live live[PRESENTSTAT_MAX_PERIOD];
	unsigned int live_count;
	struct presentstat_token history[PRESENTSTAT_TOKEN_HISTORY];
	bool skipped;
	/* For each new token, from whoever knows more. */
	uint32_t more_flags;
	struct ps_lead lead;
	struct ps_load load;
	/* When the last frame shown had been presented, and rendered. */
	int64_t presented_ns, rendered_ns;
};

void ps_pacer_init(struct ps_pacer *pacer, const struct ps_grid *grid, bool observer);

/* These behave as their namesakes in presentstat-pacer.h. */
int ps_pacer_set_interval(struct ps_pacer *pacer, uint32_t length, uint32_t period, uint32_t flags);
int ps_pacer_schedule_origin(struct ps_pacer *pacer, uint32_t offset_us);
int ps_pacer_schedule_auto(struct ps_pacer *pacer, double miss_rate, uint32_t max_period);
int ps_pacer_get_pacing(const struct ps_pacer *pacer, struct presentstat_pacing *pacing);
int ps_pacer_discard(struct ps_pacer *pacer, uint64_t token_id);
int ps_pacer_get_token(const struct ps_pacer *pacer, uint64_t token_id,
		       struct presentstat_token *token);

/* When the next origin is due, which may have passed; PS_NEVER if it waits for a frame. */
int64_t ps_pacer_origin_time(struct ps_pacer *pacer, int64_t now_ns);
/* Returns 0; -EAGAIN if no origin is due; -EINVAL if none is scheduled. */
int ps_pacer_take_origin(struct ps_pacer *pacer, int64_t now_ns, struct presentstat_token *token);
/* The token that the caller must present or discard before any origin can come, or 0. */
uint64_t ps_pacer_awaited_token(struct ps_pacer *pacer, int64_t now_ns);

/* The rest is for whoever presents the frames. */
/* The oldest token that is neither presented nor discarded, or 0. */
uint64_t ps_pacer_next_token(const struct ps_pacer *pacer);
bool ps_pacer_is_surplus(const struct ps_pacer *pacer, uint64_t token_id);
/* Optional, before the present. Returns 0, or -EINVAL unless the token is live and not presented.
 */
int ps_pacer_rendered(struct ps_pacer *pacer, uint64_t token_id, int64_t now_ns);
/* An @immediate frame is not held. */
void ps_pacer_presented(struct ps_pacer *pacer, uint64_t token_id, bool immediate, int64_t now_ns);
/* Its frame was presented, but will not be committed. */
void ps_pacer_dropped(struct ps_pacer *pacer, uint64_t token_id);
/* The time before which that frame must not be shown, or 0. */
int64_t ps_pacer_hold_time(const struct ps_pacer *pacer, uint64_t token_id);
void ps_pacer_flipped(struct ps_pacer *pacer, const struct ps_queued *queued,
		      const struct ps_flip *flip, int64_t slot_ns);
/* The grid is another from here on, and frames on their way are judged by none. */
void ps_pacer_regrid(struct ps_pacer *pacer);
void ps_pacer_set_adrift(struct ps_pacer *pacer, bool adrift);
void ps_pacer_flush(struct ps_pacer *pacer);
void ps_pacer_give_up_presented(struct ps_pacer *pacer);

#endif
