// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "wayland/place.h"

/* A record is written within this of its display time. */
#define RECORD_SPREAD_NS (NS_PER_S / 100)
#define MOST_BATCHES 4
/* A display that has flipped this lately is busy, so its compositor's timing is the usual. */
#define BUSY_PERIODS 3
/* For a compositor whose time on the CPU is not for us to know. */
#define USUAL_PAINT_NS NS_PER_MS

struct search {
	struct ps_frame *frame;
	struct presentstat_present found;
	int64_t paint_ns;
};

static void guess_grid(struct presentstat_window *window, int64_t period_ns)
{
	ps_grid_guess(&window->grid, period_ns, window->now_ns);
	ps_pacer_regrid(&window->pacer.machine);
}

/* How long before its refresh the compositor submitted the last frame of a busy display, or 0. */
static int64_t submit_lead_ns(struct presentstat *card, const struct presentstat_stats *stats)
{
	struct presentstat_present last;

	if (!(stats->valid & PRESENTSTAT_STATS_PRESENT_TIME) ||
	    stats->now_ns - stats->present_ns > BUSY_PERIODS * (int64_t)stats->period_ns ||
	    presentstat_wait_for_present(card, stats->crtc_id, stats->present_id, 0, &last) ||
	    !(last.valid & PRESENTSTAT_VALID_SUBMIT))
		return 0;
	return MIN(stats->present_ns - last.submit_ns, (int64_t)stats->period_ns);
}

/* The display that flipped last is the likeliest. */
static void guess_display(struct presentstat_window *window)
{
	int64_t period_ns = PS_USUAL_PERIOD_NS, latest_ns = -1, lead_ns = 0;
	struct presentstat_crtc_info crtc;
	struct presentstat_sample sample;

	for (unsigned int i = 0; i < window->card_count; i++) {
		struct presentstat *card = window->cards[i];

		for (uint32_t index = 0; !presentstat_get_crtc_info(card, index, &crtc); index++) {
			if (presentstat_get_sample(card, crtc.crtc_id, &sample) ||
			    !(sample.stats.flags & PRESENTSTAT_STATS_ACTIVE) ||
			    !sample.stats.period_ns || sample.stats.present_ns <= latest_ns)
				continue;
			latest_ns = sample.stats.present_ns;
			period_ns = sample.stats.period_ns;
			lead_ns = submit_lead_ns(card, &sample.stats);
		}
	}
	guess_grid(window, period_ns);
	ps_latch_init(&window->latch, period_ns, lead_ns);
}

void ps_open_cards(struct presentstat_window *window)
{
	unsigned int numbers[PS_MAX_CARDS];
	int count = presentstat_list_cards(numbers, PS_MAX_CARDS);

	for (int i = 0; i < MIN(count, PS_MAX_CARDS); i++) {
		struct presentstat **card = &window->cards[window->card_count];

		if (presentstat_open_card(numbers[i], card))
			continue;
		presentstat_set_filter(*card, 0, PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_PRESENT));
		window->card_count++;
	}
	guess_display(window);
}

void ps_close_cards(struct presentstat_window *window)
{
	while (window->card_count)
		presentstat_close(window->cards[--window->card_count]);
}

static void compare_record(const struct presentstat_record *record, void *data)
{
	const uint32_t needed = PRESENTSTAT_VALID_SUBMIT | PRESENTSTAT_VALID_DISPLAY;
	const struct presentstat_present_record *whole = (const void *)record;
	const struct presentstat_present *present = &whole->present;
	struct search *search = data;
	const struct presentstat_window_frame *facts = &search->frame->facts;

	if (record->type != PRESENTSTAT_RECORD_PRESENT || search->found.outcome ||
	    present->outcome != PRESENTSTAT_OUTCOME_SHOWN || (present->valid & needed) != needed ||
	    !ps_joins(facts->present_ns, facts->display_ns, present->submit_ns,
		      present->display_ns))
		return;
	search->found = *present;
	search->paint_ns =
		record->size >= sizeof(*whole) && (whole->cpu.valid & PRESENTSTAT_CPU_SUBMITTER) ?
			(int64_t)whole->cpu.ran_ns :
			USUAL_PAINT_NS;
}

/* By a seek, so that the cost is the same however long the window has been idle. */
static bool search_card(struct presentstat *card, struct search *search)
{
	int64_t from_ns = MAX(search->frame->facts.display_ns - RECORD_SPREAD_NS, 0);

	if (presentstat_seek_records(card, 0, PRESENTSTAT_SEEK_TIME, from_ns))
		return false;
	for (int i = 0; i < MOST_BATCHES && !search->found.outcome; i++) {
		if (presentstat_dispatch(card, compare_record, search) <= 0)
			break;
	}
	return search->found.outcome;
}

static struct ps_passage passage_of(const struct presentstat_window *window,
				    const struct search *search)
{
	const struct presentstat_present *found = &search->found;

	return (struct ps_passage){
		.present_ns = search->frame->facts.present_ns,
		.committed_ns = search->frame->committed_ns ?: found->submit_ns,
		.submit_ns = found->submit_ns,
		.programmed_ns = MAX(MAX(found->submit_ns, found->ready_ns), found->programmed_ns),
		.completed_ns = MIN(found->completed_ns ?: found->display_ns, found->display_ns),
		.display_ns = found->display_ns,
		.paint_ns = search->paint_ns,
		.last_display_ns = window->shown.display_ns,
	};
}

enum ps_match ps_join(struct presentstat_window *window, struct ps_frame *frame,
		      struct ps_place *place, struct ps_passage *passage)
{
	struct presentstat *card = window->place.card;
	struct search search = { .frame = frame };
	const struct presentstat_present *found = &search.found;
	bool joined = card && search_card(card, &search);

	for (unsigned int i = 0; !joined && i < window->card_count; i++) {
		card = window->cards[i];
		joined = card != window->place.card && search_card(card, &search);
	}
	if (!joined)
		return PS_REPORTED;
	*place = (struct ps_place){ .card = card,
				    .crtc_id = found->header.crtc_id,
				    .card_epoch = found->epoch,
				    .refresh = found->refresh,
				    .counted = found->valid & PRESENTSTAT_VALID_REFRESH,
				    .variable = found->flags & PRESENTSTAT_PRESENT_VRR };
	*passage = passage_of(window, &search);
	frame->synced = !(found->flags & PRESENTSTAT_PRESENT_ASYNC);
	frame->facts.display_ns = found->display_ns;
	frame->facts.flags |= PRESENTSTAT_WINDOW_FRAME_EXACT |
			      (place->counted ? PRESENTSTAT_WINDOW_FRAME_REFRESH_VALID : 0);
	frame->facts.refresh = place->counted ? found->refresh : 0;
	frame->period_ns = found->valid & PRESENTSTAT_VALID_PERIOD ? (int64_t)found->period_ns : 0;
	return PS_EXACT;
}

/* A frame that the module did not see is taken to be where the last one was, unless its output or
 * rate differs. */
static bool has_moved(const struct presentstat_window *window, const struct ps_frame *frame,
		      const struct ps_place *to)
{
	const struct ps_place *from = &window->place;
	int64_t period_ns = (int64_t)window->grid.mode_period_ns;

	if (to->card)
		return to->card != from->card || to->crtc_id != from->crtc_id ||
		       to->card_epoch != from->card_epoch;
	return window->grid.guessed || (from->output && frame->output != from->output) ||
	       (frame->period_ns && llabs(frame->period_ns - period_ns) > period_ns / 100);
}

static void move(struct presentstat_window *window, const struct ps_frame *frame,
		 const struct ps_place *to)
{
	int64_t old_period_ns = (int64_t)window->grid.mode_period_ns;
	int64_t period_ns = frame->period_ns ?: old_period_ns;
	uint32_t epoch = window->place.epoch + 1;

	guess_grid(window, period_ns);
	window->grid.guessed = false;
	window->grid.rate_guessed = !frame->period_ns;
	if (llabs(period_ns - old_period_ns) > old_period_ns / 100)
		ps_latch_init(&window->latch, period_ns, 0);
	/* The window has outlived whatever happened to its last display. */
	window->display_news = 0;
	window->variable = (struct ps_variable){ 0 };
	window->place = *to;
	window->place.epoch = epoch;
}

/* A frame that tore was shown between two vblanks, so the count goes on by whole periods. */
static void count_refreshes(struct presentstat_window *window, const struct ps_frame *frame,
			    const struct ps_place *place)
{
	struct ps_place *own = &window->place;
	int64_t time_ns = frame->facts.display_ns, since_ns = time_ns - own->time_ns;
	double period_ns = window->grid.period_ns;
	uint64_t steps = own->time_ns && since_ns > 0 ? ps_nearest(since_ns / period_ns) : 0;
	int64_t whole_ns = (int64_t)(steps * period_ns);
	/* A compositor with no display of its own never says that a frame was synced. */
	bool on_time = !own->synced && !place->card && llabs(since_ns - whole_ns) < period_ns / 8;

	own->refresh = place->counted ? place->refresh : own->refresh + steps;
	own->counted = place->counted;
	own->synced |= frame->synced;
	if (frame->synced || on_time || !own->time_ns) {
		own->time_ns = time_ns;
		ps_grid_observe(&window->grid, own->refresh, time_ns);
	} else {
		own->time_ns += whole_ns;
	}
}

/* Without the module. Gives @frame the period that the times show, if it has none. */
static bool seems_variable(struct presentstat_window *window, struct ps_frame *frame)
{
	int64_t last_ns = window->synced_ns, grid_ns;
	bool follows = frame->synced && frame->period_ns &&
		       ps_variable_add(&window->variable, frame->facts.present_ns,
				       frame->facts.display_ns, frame->period_ns);

	window->synced_ns = frame->synced ? frame->facts.display_ns : 0;
	if (!last_ns || !frame->synced)
		return !frame->period_ns;
	grid_ns = ps_cadence_add(&window->cadence, frame->facts.display_ns - last_ns,
				 frame->period_ns);
	frame->period_ns = frame->period_ns ?: grid_ns;
	/* One frame time is too few, as after a move to another display. */
	return follows ||
	       (!grid_ns && (!frame->period_ns || window->cadence.measured >= PS_CADENCE_KEPT / 2));
}

void ps_arrive(struct presentstat_window *window, struct ps_frame *frame,
	       const struct ps_place *place)
{
	bool variable = place->card ? place->variable : seems_variable(window, frame);

	if (has_moved(window, frame, place))
		move(window, frame, place);
	window->place.output = frame->output;
	if (variable != (window->grid.kind == PRESENTSTAT_GRID_VARIABLE))
		ps_pacer_regrid(&window->pacer.machine);
	ps_grid_set_variable(&window->grid, variable);
	count_refreshes(window, frame, place);
}

int ps_check_display(struct presentstat_window *window, struct presentstat_stats *stats)
{
	struct ps_place *place = &window->place;
	struct presentstat_sample sample;
	int err;

	*stats = (struct presentstat_stats){ 0 };
	if (!place->card)
		return 0;
	err = presentstat_get_sample(place->card, place->crtc_id, &sample);
	if (!err && sample.stats.epoch == place->card_epoch) {
		*stats = sample.stats;
		if (stats->sync != PRESENTSTAT_SYNC_NONE && place->counted)
			ps_grid_observe(&window->grid, stats->sync_refresh, stats->sync_ns);
		return 0;
	}
	if (!err)
		err = sample.stats.flags & PRESENTSTAT_STATS_ACTIVE ? -ESTALE : -ENOLINK;
	*place = (struct ps_place){ .epoch = place->epoch + 1 };
	guess_grid(window, err == -ESTALE && sample.stats.period_ns ?
				   (int64_t)sample.stats.period_ns :
				   (int64_t)window->grid.mode_period_ns);
	/* Losing the right to the card only makes times reported. */
	return err == -EACCES ? 0 : err;
}
