// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "pacing/pacer.h"

/* An origin later than this was not the scheduler's doing, but the caller's. */
#define MOST_WAKE_LATENCY_NS 1000000

void ps_pacer_init(struct ps_pacer *pacer, const struct ps_grid *grid, bool observer)
{
	memset(pacer, 0, sizeof(*pacer));
	pacer->grid = grid;
	pacer->observer = observer;
}

/* How long before its deadline a frame must be done. */
static int64_t cutoff_of(const struct ps_pacer *pacer)
{
	return pacer->latch ? pacer->latch->cutoff_ns : (int64_t)pacer->lead.cutoff_ns;
}

static struct presentstat_pacing pacing_of(const struct ps_pacer *pacer)
{
	struct presentstat_pacing pacing;
	int64_t lead_ns = pacer->lead.work_ns + cutoff_of(pacer);

	ps_settings_resolve(&pacer->settings, pacer->grid, pacer->load.stretch_ns, &pacing);
	if (!ps_lead_is_known(&pacer->lead))
		lead_ns = MAX(pacing.interval_ns, pacing.interval_ns / 2 + cutoff_of(pacer));
	if (pacer->settings.max_period)
		ps_pacing_set_lead(&pacing, lead_ns, pacer->settings.max_period);
	return pacing;
}

static int64_t lead_of(const struct presentstat_pacing *pacing)
{
	return pacing->period * pacing->interval_ns - pacing->offset_ns;
}

static bool holds_frames(const struct ps_pacer *pacer)
{
	return pacer->settings.max_period ||
	       !(pacer->settings.flags & PRESENTSTAT_INTERVAL_60FPS_PLUS);
}

/* Begins an interval at @start_ns. Frames on their way keep their deadlines. */
static void restart(struct ps_pacer *pacer, int64_t start_ns)
{
	struct presentstat_pacing pacing = pacing_of(pacer);
	int64_t step_ns =
		holds_frames(pacer) ? pacing.interval_ns : (int64_t)pacer->grid->period_ns;
	int64_t due_ns =
		pacer->live_count ? pacer->live[pacer->live_count - 1].token.deadline_ns : start_ns;

	pacer->next_due_ns = MAX(start_ns + pacing.period * pacing.interval_ns, due_ns + step_ns);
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

int ps_pacer_set_interval(struct ps_pacer *pacer, uint32_t length_us, uint32_t period,
			  uint32_t flags)
{
	struct ps_settings settings = pacer->wanted;

	if (!ps_length_is_valid(pacer->grid, length_us))
		return -EINVAL;
	settings.length_us = length_us;
	settings.period = period;
	settings.flags = flags;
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
	if (!pacer->settings.length_us)
		return -EINVAL;
	*pacing = pacing_of(pacer);
	pacing->pending = !pacer->scheduled || pacer->version != pacer->wanted_version;
	return 0;
}

/* A caller that is late needs this much of the time to its deadline. */
static int64_t least_left_ns(const struct ps_pacer *pacer, int64_t lead_ns)
{
	int64_t latch_ns = pacer->latch ? pacer->latch->cutoff_ns : lead_ns;

	/* Holding a window's frame keeps its caller until about a period before the next one's
	 * latch. */
	if (latch_ns < lead_ns)
		return latch_ns + MIN((lead_ns - latch_ns) / 2, (int64_t)pacer->grid->period_ns);
	return lead_ns / 2;
}

/* Moves the next deadline past the origins that are too long gone, and returns its origin. */
static int64_t advance(struct ps_pacer *pacer, const struct presentstat_pacing *pacing,
		       int64_t now_ns)
{
	int64_t lead_ns = lead_of(pacing), overdue_ns;

	if (!pacer->next_due_ns)
		pacer->next_due_ns = ps_grid_ceil(pacer->grid, now_ns - pacing->offset_ns) +
				     pacing->period * pacing->interval_ns;
	pacer->next_due_ns = ps_grid_snap(pacer->grid, pacer->next_due_ns);

	overdue_ns = now_ns - (pacer->next_due_ns - least_left_ns(pacer, lead_ns));
	if (overdue_ns > 0) {
		int64_t intervals = overdue_ns / pacing->interval_ns + 1;

		pacer->skipped = true;
		pacer->next_due_ns = ps_grid_snap(
			pacer->grid, pacer->next_due_ns + intervals * pacing->interval_ns);
	}
	/* Snapped by itself, so that an offset of 0 is the vblank to the nanosecond. */
	return ps_grid_snap(pacer->grid,
			    pacer->next_due_ns - pacing->period * pacing->interval_ns) +
	       pacing->offset_ns;
}

int64_t ps_pacer_origin_time(struct ps_pacer *pacer, int64_t now_ns)
{
	struct presentstat_pacing pacing;
	int64_t origin_ns;

	if (!pacer->scheduled)
		return PS_NEVER;
	pacing = pacing_of(pacer);
	if (pacer->live_count >= pacing.period)
		return PS_NEVER;
	origin_ns = advance(pacer, &pacing, now_ns);
	/* A frame that is due by then must be seen on screen first. */
	if (pacer->live_count &&
	    ps_grid_snap(pacer->grid, pacer->live->token.deadline_ns) <= MAX(now_ns, origin_ns))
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

int ps_pacer_take_origin(struct ps_pacer *pacer, int64_t now_ns, struct presentstat_token *token)
{
	int64_t origin_ns = ps_pacer_origin_time(pacer, now_ns);
	struct presentstat_pacing pacing;

	if (!pacer->scheduled)
		return -EINVAL;
	if (origin_ns > now_ns)
		return -EAGAIN;

	pacing = pacing_of(pacer);
	if (pacer->observer && pacer->version != pacer->wanted_version) {
		apply(pacer, &pacer->wanted, pacer->wanted_version);
		restart(pacer, origin_ns - pacing.offset_ns);
		pacing = pacing_of(pacer);
		pacer->next_due_ns = ps_grid_snap(pacer->grid, pacer->next_due_ns);
	}
	*token = (struct presentstat_token){
		.id = ++pacer->last_id,
		.origin_ns = origin_ns,
		.begin_ns = now_ns,
		.deadline_ns = pacer->next_due_ns,
	};
	pacer->next_due_ns += pacing.interval_ns;
	pacer->history[token->id % PRESENTSTAT_TOKEN_HISTORY] = *token;
	if (!pacer->observer)
		pacer->live[pacer->live_count++] = (struct ps_live){
			.token = *token, .skipped = pacer->skipped, .unjudged = pacer->grid->guessed
		};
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

int ps_pacer_discard(struct ps_pacer *pacer, uint64_t token_id)
{
	int place = find(pacer, token_id);

	if (pacer->observer && token_id && token_id <= pacer->last_id)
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

void ps_pacer_presented(struct ps_pacer *pacer, uint64_t token_id, int64_t now_ns)
{
	int place = find(pacer, token_id);
	struct ps_live *live = &pacer->live[MAX(place, 0)];

	live->token.submit_ns = now_ns;
	live->token.margin_ns = live->token.deadline_ns - now_ns;
	live->token.flags |= PRESENTSTAT_TOKEN_SUBMITTED;
	live->settings = pacer->wanted;
	live->version = pacer->wanted_version;
}

int64_t ps_pacer_hold_time(const struct ps_pacer *pacer, uint64_t token_id)
{
	int place = find(pacer, token_id);

	return place >= 0 && holds_frames(pacer) ? pacer->live[place].token.deadline_ns : 0;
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
	int64_t caller_ns = token->submit_ns - MAX(token->begin_ns, pacer->presented_ns);
	int64_t gpu_ns = rendered_ns - MAX(token->submit_ns, pacer->rendered_ns);
	int64_t alone_ns = (work_ns + cutoff_of(pacer)) / pacer->settings.max_period;

	ps_load_add(&pacer->load, MAX(MAX(caller_ns, gpu_ns), alone_ns),
		    pacing_of(pacer).interval_ns, late || live->skipped);
	pacer->presented_ns = token->submit_ns;
	pacer->rendered_ns = rendered_ns;
}

/* The time that a frame was held, or queued behind another, is no part of its work. */
static void learn(struct ps_pacer *pacer, const struct ps_live *live, int64_t commit_ns,
		  const struct ps_flip *flip, bool late)
{
	const struct presentstat_token *token = &live->token;
	int64_t woken_ns = wake_latency(pacer, token);
	int64_t rendered_ns = MAX(token->submit_ns, flip->ready_ns);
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
static bool is_late(const struct ps_grid *grid, int64_t due_ns, int64_t ready_ns, int64_t slot_ns)
{
	return slot_ns > due_ns + (int64_t)(grid->period_ns / 2) ||
	       (grid->kind != PRESENTSTAT_GRID_VBLANK && ready_ns > due_ns);
}

void ps_pacer_flipped(struct ps_pacer *pacer, const struct ps_queued *queued,
		      const struct ps_flip *flip, int64_t slot_ns)
{
	struct ps_live *live = pacer->live;
	int64_t ready_ns = MAX(live->token.submit_ns, flip->ready_ns);
	int64_t due_ns = live->token.deadline_ns, interval_ns;
	bool late, early, changed;

	if (find(pacer, queued->token_id) != 0)
		return;
	if (flip->outcome != PRESENTSTAT_OUTCOME_SHOWN) {
		retire(pacer, live, PRESENTSTAT_TOKEN_DISCARDED);
		return;
	}
	if (live->unjudged)
		due_ns = slot_ns;

	late = is_late(pacer->grid, due_ns, ready_ns, slot_ns);
	/* A variable display shows a frame that is not held at any time. */
	early = pacer->grid->kind == PRESENTSTAT_GRID_VARIABLE ?
			slot_ns < due_ns :
			slot_ns < due_ns - (int64_t)(pacer->grid->period_ns / 2);
	changed = live->version > pacer->version;
	interval_ns = pacing_of(pacer).interval_ns;
	if (pacer->settings.max_period)
		learn(pacer, live, queued->commit_ns, flip, late);
	if (pacer->latch && !live->unjudged && (late || holds_frames(pacer)) &&
	    pacer->grid->kind == PRESENTSTAT_GRID_VBLANK)
		ps_latch_add(pacer->latch,
			     late  ? PS_LATE :
			     early ? PS_EARLY :
				     PS_ON_TIME,
			     due_ns - queued->commit_ns, (int64_t)pacer->grid->period_ns,
			     pacer->settings.miss_rate);
	/* The next frame's deadline was set for the old interval. */
	if (!late && !changed && pacer->next_due_ns)
		pacer->next_due_ns += pacing_of(pacer).interval_ns - interval_ns;
	changed |= live->unjudged;
	if (changed)
		apply(pacer, &live->settings, live->version);

	live->token.display_ns = flip->display_ns;
	live->token.margin_ns = due_ns - ready_ns;
	retire(pacer, live, PRESENTSTAT_TOKEN_SHOWN | (late ? PRESENTSTAT_TOKEN_MISSED : 0));
	if (late || changed || (early && !holds_frames(pacer)))
		restart(pacer, slot_ns);
}

void ps_pacer_regrid(struct ps_pacer *pacer)
{
	for (unsigned int i = 0; i < pacer->live_count; i++)
		pacer->live[i].unjudged = true;
	pacer->next_due_ns = 0;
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
