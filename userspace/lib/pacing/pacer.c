// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "common/units.h"
#include "pacing/plan.h"

/* An origin later than this was not the scheduler's doing, but the caller's. */
#define MOST_WAKE_LATENCY_NS 1000000

enum ps_arrival {
	PS_EARLY,
	PS_ON_TIME,
	PS_LATE
};

void ps_pacer_init(struct ps_pacer *pacer, const struct ps_grid *grid, bool observer)
{
	memset(pacer, 0, sizeof(*pacer));
	pacer->grid = grid;
	pacer->observer = observer;
}

static void apply(struct ps_pacer *pacer, const struct ps_settings *settings, uint64_t version)
{
	if (settings->miss_rate && settings->miss_rate != pacer->settings.miss_rate)
		ps_lead_init(&pacer->lead, settings->miss_rate, pacer->grid->blank_ns);
	if (version != pacer->version)
		pacer->load.stretch_ns = 0;
	pacer->settings = *settings;
	pacer->version = version;
}

static int request(struct ps_pacer *pacer, const struct ps_settings *settings)
{
	if (!ps_settings_are_valid(settings))
		return -EINVAL;

	pacer->wanted = *settings;
	pacer->wanted_version++;
	if (!pacer->last_id) {
		apply(pacer, settings, pacer->wanted_version);
		pacer->next_due_ns = 0;
	}
	return 0;
}

int ps_pacer_set_interval(struct ps_pacer *pacer, uint32_t length, uint32_t period, uint32_t flags)
{
	struct ps_settings settings = pacer->wanted;

	settings.length_ns = flags & PS_INTERVAL_ANY_RATE ? length : length * NS_PER_US;
	settings.period = period;
	settings.flags = flags;
	if (!ps_length_is_valid(pacer->grid, &settings))
		return -EINVAL;
	return request(pacer, &settings) ?: pacer->scheduled ? 0 : PRESENTSTAT_PENDING;
}

static int schedule(struct ps_pacer *pacer, uint32_t offset_us, double miss_rate,
		    uint32_t max_period)
{
	struct ps_settings settings = pacer->wanted;
	int err;

	settings.offset_us = offset_us;
	settings.miss_rate = miss_rate;
	settings.max_period = max_period;
	err = request(pacer, &settings);
	pacer->scheduled |= !err;
	return err;
}

int ps_pacer_schedule_origin(struct ps_pacer *pacer, uint32_t offset_us)
{
	return schedule(pacer, offset_us, 0, 0);
}

int ps_pacer_schedule_auto(struct ps_pacer *pacer, double miss_rate, uint32_t max_period)
{
	if (pacer->observer)
		return -EOPNOTSUPP;
	return max_period ? schedule(pacer, 0, miss_rate, max_period) : -EINVAL;
}

int ps_pacer_get_pacing(const struct ps_pacer *pacer, struct presentstat_pacing *pacing)
{
	if (!pacer->settings.length_ns)
		return -EINVAL;
	*pacing = ps_plan_pacing(pacer);
	pacing->pending = !pacer->scheduled || pacer->version != pacer->wanted_version;
	return 0;
}

int64_t ps_pacer_origin_time(struct ps_pacer *pacer, int64_t now_ns)
{
	struct presentstat_pacing pacing;
	int64_t origin_ns;

	if (!pacer->scheduled)
		return PS_NEVER;
	pacing = ps_plan_pacing(pacer);
	if (ps_plan_is_surplus(pacer, &pacing))
		return pacer->last_origin_ns + pacing.interval_ns / 2;
	if (pacer->live_count >= pacing.period)
		return PS_NEVER;
	origin_ns = ps_plan_advance(pacer, &pacing, now_ns);
	/* A frame that is due by then must be seen on screen first. */
	if (pacer->live_count &&
	    ps_grid_snap(pacer->grid, ps_aim_of(pacer->live)) <= MAX(now_ns, origin_ns))
		return PS_NEVER;
	return origin_ns;
}

static void retire(struct ps_pacer *pacer, struct ps_live *live, uint32_t flags)
{
	struct presentstat_token *slot =
		&pacer->history[live->token.id % PRESENTSTAT_TOKEN_HISTORY];

	live->token.flags |= flags;
	if (slot->id <= live->token.id)
		*slot = live->token;
	pacer->live_count--;
	memmove(live, live + 1, (pacer->live + pacer->live_count - live) * sizeof(*live));
}

static uint32_t first_flags(const struct ps_pacer *pacer, const struct presentstat_pacing *pacing)
{
	int64_t gap_ns = ps_plan_deadline(pacer, pacing) - pacer->last_deadline_ns;
	int64_t usual_ns = MAX(pacing->interval_ns, ps_pacing_shortest_ns(pacing, pacer->grid));
	uint32_t flags = 0;

	if (ps_is_other_rate(&pacer->settings, pacing))
		flags |= PRESENTSTAT_TOKEN_OTHER_RATE;
	if (pacer->adrift || pacer->grid->guessed)
		flags |= PRESENTSTAT_TOKEN_UNSYNCED;
	if (ps_plan_is_surplus(pacer, pacing))
		flags |= PRESENTSTAT_TOKEN_SURPLUS | PRESENTSTAT_TOKEN_DISCARDED;
	if (pacer->last_id && gap_ns - usual_ns > MIN(pacer->grid->period_ns, usual_ns) * 31 / 32)
		flags |= PRESENTSTAT_TOKEN_AFTER_GAP;
	return flags;
}

int ps_pacer_take_origin(struct ps_pacer *pacer, int64_t now_ns, struct presentstat_token *token)
{
	int64_t origin_ns = ps_pacer_origin_time(pacer, now_ns);
	struct presentstat_pacing pacing;

	if (!pacer->scheduled)
		return -EINVAL;
	if (origin_ns > now_ns)
		return -EAGAIN;

	pacing = ps_plan_pacing(pacer);
	if (pacer->observer && pacer->version != pacer->wanted_version) {
		apply(pacer, &pacer->wanted, pacer->wanted_version);
		ps_plan_restart(pacer, origin_ns - pacing.offset_ns, PRESENTSTAT_MAX_PERIOD);
		pacing = ps_plan_pacing(pacer);
		ps_plan_set_due(pacer, &pacing, pacer->next_due_ns);
	}
	/* A lead that has just grown would put it before the last one. */
	if (pacer->settings.max_period)
		origin_ns = MAX(origin_ns, MIN(pacer->last_origin_ns, now_ns));
	*token = (struct presentstat_token){
		.id = pacer->last_id + 1,
		.origin_ns = origin_ns,
		.begin_ns = now_ns,
		.deadline_ns = ps_plan_deadline(pacer, &pacing),
		.flags = first_flags(pacer, &pacing) | pacer->more_flags,
	};
	if (token->flags & PRESENTSTAT_TOKEN_SURPLUS)
		token->deadline_ns = pacer->last_deadline_ns;
	else if (!pacer->observer)
		pacer->live[pacer->live_count++] = (struct ps_live){
			.token = *token, .skipped = pacer->skipped, .unjudged = pacer->grid->guessed
		};
	pacer->history[++pacer->last_id % PRESENTSTAT_TOKEN_HISTORY] = *token;
	pacer->next_due_ns += pacing.interval_ns;
	pacer->last_deadline_ns = token->deadline_ns;
	if (!(token->flags & PRESENTSTAT_TOKEN_SURPLUS))
		pacer->last_origin_ns = origin_ns;
	pacer->skipped = false;
	return 0;
}

/* Returns the token's place among the live ones, or -1. */
static int find(const struct ps_pacer *pacer, uint64_t token_id)
{
	for (unsigned int i = 0; i < pacer->live_count; i++) {
		if (pacer->live[i].token.id == token_id)
			return i;
	}
	return -1;
}

static bool is_presented(const struct ps_pacer *pacer, int place)
{
	return pacer->live[place].token.flags & PRESENTSTAT_TOKEN_SUBMITTED;
}

uint64_t ps_pacer_awaited_token(struct ps_pacer *pacer, int64_t now_ns)
{
	if (!pacer->live_count || is_presented(pacer, 0) ||
	    ps_pacer_origin_time(pacer, now_ns) != PS_NEVER)
		return 0;
	return pacer->live->token.id;
}

bool ps_pacer_is_surplus(const struct ps_pacer *pacer, uint64_t token_id)
{
	const struct presentstat_token *token =
		&pacer->history[token_id % PRESENTSTAT_TOKEN_HISTORY];

	return token->id == token_id && (token->flags & PRESENTSTAT_TOKEN_SURPLUS);
}

int ps_pacer_discard(struct ps_pacer *pacer, uint64_t token_id)
{
	int place = find(pacer, token_id);

	if ((pacer->observer && token_id && token_id <= pacer->last_id) ||
	    ps_pacer_is_surplus(pacer, token_id))
		return 0;
	if (place < 0 || is_presented(pacer, place))
		return -EINVAL;
	retire(pacer, &pacer->live[place], PRESENTSTAT_TOKEN_DISCARDED);
	return 0;
}

int ps_pacer_get_token(const struct ps_pacer *pacer, uint64_t token_id,
		       struct presentstat_token *token)
{
	int place = find(pacer, token_id);
	const struct presentstat_token *found =
		place >= 0 ? &pacer->live[place].token :
			     &pacer->history[token_id % PRESENTSTAT_TOKEN_HISTORY];

	if (!token_id || found->id != token_id)
		return -ENODATA;
	*token = *found;
	return 0;
}

uint64_t ps_pacer_next_token(const struct ps_pacer *pacer)
{
	for (unsigned int place = 0; place < pacer->live_count; place++) {
		if (!is_presented(pacer, place))
			return pacer->live[place].token.id;
	}
	return 0;
}

int ps_pacer_rendered(struct ps_pacer *pacer, uint64_t token_id, int64_t now_ns)
{
	int place = find(pacer, token_id);
	struct ps_live *live = &pacer->live[MAX(place, 0)];

	if (place < 0 || is_presented(pacer, place))
		return -EINVAL;
	if (live->rendered_ns)
		return 0;
	live->rendered_ns = now_ns;
	if (!ps_plan_holds_frames(pacer) || pacer->adrift || live->unjudged)
		return 0;
	live->aim_ns = live->token.deadline_ns;
	if (pacer->latch && pacer->settings.max_period && pacer->next_due_ns)
		ps_plan_aim_again(pacer, live, now_ns);
	return 0;
}

/* Nothing will tell of this frame, so a change of settings takes effect now. */
static void let_go(struct ps_pacer *pacer, struct ps_live *live)
{
	int64_t interval_ns = ps_plan_pacing(pacer).interval_ns;

	apply(pacer, &live->settings, live->version);
	if (pacer->next_due_ns)
		pacer->next_due_ns += ps_plan_pacing(pacer).interval_ns - interval_ns;
	retire(pacer, live, PRESENTSTAT_TOKEN_UNSYNCED);
}

void ps_pacer_presented(struct ps_pacer *pacer, uint64_t token_id, bool immediate, int64_t now_ns)
{
	struct ps_live *live = &pacer->live[MAX(find(pacer, token_id), 0)];

	ps_pacer_rendered(pacer, token_id, now_ns);
	live->token.submit_ns = now_ns;
	live->token.margin_ns = live->token.deadline_ns - live->rendered_ns;
	live->token.flags |= PRESENTSTAT_TOKEN_SUBMITTED;
	live->settings = pacer->wanted;
	live->version = pacer->wanted_version;
	if (immediate)
		live->aim_ns = 0;
	if (pacer->adrift)
		let_go(pacer, live);
}

void ps_pacer_dropped(struct ps_pacer *pacer, uint64_t token_id)
{
	int place = find(pacer, token_id);

	if (place >= 0)
		retire(pacer, &pacer->live[place], PRESENTSTAT_TOKEN_DISCARDED);
}

int64_t ps_pacer_hold_time(const struct ps_pacer *pacer, uint64_t token_id)
{
	int place = find(pacer, token_id);

	return place >= 0 && !pacer->live[place].unjudged ? pacer->live[place].aim_ns : 0;
}

/* Waiting for a flip that was reported late is not the scheduler's doing either. */
static int64_t wake_latency(const struct ps_pacer *pacer, const struct presentstat_token *token)
{
	int64_t flip_ns = pacer->history[(token->id - 1) % PRESENTSTAT_TOKEN_HISTORY].display_ns;
	bool waited =
		pacer->grid->estimated && flip_ns > token->origin_ns && flip_ns <= token->begin_ns;

	return MIN(token->begin_ns - (waited ? flip_ns : token->origin_ns), MOST_WAKE_LATENCY_NS);
}

/* Frames can overlap, so what sets their rate is the slower of the caller and the GPU. */
static void weigh(struct ps_pacer *pacer, const struct ps_live *live, int64_t rendered_ns,
		  int64_t work_ns, bool late)
{
	const struct presentstat_token *token = &live->token;
	int64_t caller_ns = live->rendered_ns - MAX(token->begin_ns, pacer->presented_ns);
	int64_t gpu_ns = rendered_ns - MAX(live->rendered_ns, pacer->rendered_ns);
	int64_t alone_ns = (work_ns + ps_plan_cutoff_ns(pacer)) / pacer->settings.max_period;

	ps_load_add(&pacer->load, MAX(MAX(caller_ns, gpu_ns), alone_ns),
		    ps_plan_pacing(pacer).interval_ns, late || live->skipped);
	pacer->presented_ns = live->rendered_ns;
	pacer->rendered_ns = rendered_ns;
}

/* The time that a frame was held, or queued behind another, is no part of its work. */
static void learn(struct ps_pacer *pacer, const struct ps_live *live, int64_t commit_ns,
		  const struct ps_flip *flip, bool late)
{
	const struct presentstat_token *token = &live->token;
	int64_t woken_ns = wake_latency(pacer, token);
	int64_t rendered_ns = MAX(live->rendered_ns, flip->ready_ns);
	int64_t committed_ns = MAX(commit_ns, flip->ready_ns);
	int64_t programmed_ns = MAX(committed_ns, flip->programmed_ns), work_ns;

	if (pacer->grid->kind == PRESENTSTAT_GRID_TIMER)
		programmed_ns = committed_ns;
	work_ns = woken_ns + rendered_ns - token->begin_ns + programmed_ns - committed_ns;
	ps_lead_add_work(&pacer->lead, work_ns);
	weigh(pacer, live, rendered_ns, work_ns, late);
	/* An estimated grid is still finding its phase while the lead warms up. */
	if (late && (!pacer->grid->estimated || ps_lead_is_known(&pacer->lead)))
		ps_lead_add_miss(&pacer->lead, token->deadline_ns - programmed_ns);
}

/* Without vblanks to wait for, a frame can be late by less than half of a refresh. */
static enum ps_arrival arrival_of(const struct ps_grid *grid, int64_t due_ns, int64_t ready_ns,
				  int64_t slot_ns)
{
	int64_t half_ns = (int64_t)(grid->period_ns / 2);

	if (slot_ns > due_ns + half_ns ||
	    (grid->kind != PRESENTSTAT_GRID_VBLANK && ready_ns > due_ns))
		return PS_LATE;
	/* A variable display shows a frame that is not held at any time. */
	return slot_ns < due_ns - (grid->kind == PRESENTSTAT_GRID_VARIABLE ? 0 : half_ns) ?
		       PS_EARLY :
		       PS_ON_TIME;
}

/* A variable display that was busy with a refresh of its own may still have time for the next. */
static bool keeps_cadence(const struct ps_pacer *pacer, int64_t due_ns, int64_t ready_ns,
			  int64_t slot_ns)
{
	return pacer->grid->kind == PRESENTSTAT_GRID_VARIABLE && ready_ns <= due_ns &&
	       slot_ns + pacer->grid->period_ns <= due_ns + ps_plan_pacing(pacer).interval_ns;
}

void ps_pacer_flipped(struct ps_pacer *pacer, const struct ps_queued *queued,
		      const struct ps_flip *flip, int64_t slot_ns)
{
	struct ps_live *live = pacer->live;
	int64_t ready_ns = MAX(live->rendered_ns, flip->ready_ns), interval_ns;
	int64_t due_ns = live->unjudged ? slot_ns : live->token.deadline_ns;
	int64_t aim_ns = live->unjudged ? slot_ns : ps_aim_of(live);
	enum ps_arrival arrival;
	bool unjudged = live->unjudged, missed, changed;

	if (find(pacer, queued->token_id) != 0)
		return;
	if (flip->outcome != PRESENTSTAT_OUTCOME_SHOWN) {
		retire(pacer, live, PRESENTSTAT_TOKEN_DISCARDED);
		return;
	}
	missed = arrival_of(pacer->grid, due_ns, ready_ns, slot_ns) == PS_LATE ||
		 (ready_ns > live->token.deadline_ns && live->unjudged &&
		  !(live->token.flags & PRESENTSTAT_TOKEN_UNSYNCED));
	arrival = arrival_of(pacer->grid, aim_ns, ready_ns, slot_ns);
	changed = live->version > pacer->version;
	interval_ns = ps_plan_pacing(pacer).interval_ns;
	if (pacer->settings.max_period)
		learn(pacer, live, queued->commit_ns, flip, missed);
	if (pacer->latch && !live->unjudged && (arrival == PS_LATE || live->aim_ns) &&
	    pacer->grid->kind == PRESENTSTAT_GRID_VBLANK)
		ps_latch_add(pacer->latch, slot_ns - aim_ns, aim_ns - queued->commit_ns,
			     (int64_t)pacer->grid->period_ns, pacer->settings.miss_rate);
	if (arrival == PS_LATE && keeps_cadence(pacer, aim_ns, ready_ns, slot_ns))
		arrival = PS_ON_TIME;
	/* The next frame's deadline was set for the old interval. */
	if (arrival != PS_LATE && !changed && pacer->next_due_ns)
		pacer->next_due_ns += ps_plan_pacing(pacer).interval_ns - interval_ns;
	changed |= unjudged;
	if (changed)
		apply(pacer, &live->settings, live->version);

	live->token.display_ns = flip->display_ns;
	live->token.margin_ns = due_ns - ready_ns;
	retire(pacer, live, PRESENTSTAT_TOKEN_SHOWN | (missed ? PRESENTSTAT_TOKEN_MISSED : 0));
	if (arrival == PS_LATE && pacer->latch && pacer->settings.max_period)
		ps_plan_push_back(pacer, slot_ns);
	if (arrival == PS_LATE || changed || (arrival == PS_EARLY && !ps_plan_holds_frames(pacer)))
		ps_plan_restart(pacer, slot_ns, unjudged ? 1 : PRESENTSTAT_MAX_PERIOD);
}

void ps_pacer_regrid(struct ps_pacer *pacer)
{
	for (unsigned int i = 0; i < pacer->live_count; i++)
		pacer->live[i].unjudged = true;
	pacer->next_due_ns = 0;
}

void ps_pacer_set_adrift(struct ps_pacer *pacer, bool adrift)
{
	if (pacer->adrift && !adrift)
		ps_pacer_regrid(pacer);
	pacer->adrift = adrift;
	while (adrift && pacer->live_count && is_presented(pacer, 0))
		let_go(pacer, pacer->live);
}

void ps_pacer_give_up_presented(struct ps_pacer *pacer)
{
	while (pacer->live_count && is_presented(pacer, 0))
		retire(pacer, pacer->live, PRESENTSTAT_TOKEN_DISCARDED);
}

void ps_pacer_flush(struct ps_pacer *pacer)
{
	while (pacer->live_count)
		retire(pacer, pacer->live, PRESENTSTAT_TOKEN_DISCARDED);
}
