// SPDX-License-Identifier: MIT
/*
 * Asks the compositor about each frame, and takes its answers in the order of the frames. Those
 * that were shown tell which display the window is on, and that display's refreshes.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "wayland/frames.h"
#include "window/join.h"
#include "protocols/opcodes.h"

#define USUAL_PERIOD_NS (NS_PER_S / 60)
/* A record is written within this of its display time. */
#define RECORD_SPREAD_NS (NS_PER_S / 100)
#define MOST_BATCHES 4
/* A display that has flipped this lately is busy, so its compositor's timing is the usual. */
#define BUSY_PERIODS 3

struct search {
	struct ps_frame *frame;
	struct presentstat_present found;
};

/* Until a frame tells better. Its phase is of no account, since no frame is judged by it. */
static void guess_grid(struct presentstat_window *window, int64_t period_ns)
{
	const struct presentstat_display display = { .clock = PRESENTSTAT_CLOCK_VBLANK,
						     .rate_num = NS_PER_S,
						     .rate_den = period_ns };

	ps_grid_init(&window->grid, &display, window->now_ns);
	window->grid.guessed = window->grid.rate_guessed = true;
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
	int64_t period_ns = USUAL_PERIOD_NS, latest_ns = -1, lead_ns = 0;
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
	const struct presentstat_present *present = (const void *)record;
	struct search *search = data;
	const struct presentstat_window_frame *facts = &search->frame->facts;

	if (record->type == PRESENTSTAT_RECORD_PRESENT && !search->found.outcome &&
	    present->outcome == PRESENTSTAT_OUTCOME_SHOWN && (present->valid & needed) == needed &&
	    ps_joins(facts->present_ns, facts->display_ns, present->submit_ns, present->display_ns))
		search->found = *present;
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

/* Looks for the record of a frame that the compositor says was shown. */
static enum ps_match join(struct presentstat_window *window, struct ps_frame *frame,
			  struct ps_place *place)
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

	window->synced_ns = frame->synced ? frame->facts.display_ns : 0;
	if (!last_ns || !frame->synced)
		return !frame->period_ns;
	grid_ns = ps_cadence_add(&window->cadence, frame->facts.display_ns - last_ns,
				 frame->period_ns);
	frame->period_ns = frame->period_ns ?: grid_ns;
	/* One frame time is too few, as after a move to another display. */
	return !grid_ns && (!frame->period_ns || window->cadence.measured >= PS_CADENCE_KEPT / 2);
}

/* Moves the window, its grid and its count of refreshes to a frame that was shown at @place. */
static void arrive(struct presentstat_window *window, struct ps_frame *frame,
		   const struct ps_place *place)
{
	bool variable = place->card ? place->variable : seems_variable(window, frame);

	if (has_moved(window, frame, place))
		move(window, frame, place);
	window->place.output = frame->output;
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

/* Ends @proxy, or with NULL all of them. Returns whether any is left. */
static bool end_feedback(struct ps_frame *frame, const struct wl_proxy *proxy)
{
	bool left = false;

	for (int i = 0; i < PS_MAX_ASKS; i++) {
		if (frame->feedbacks[i] && (!proxy || frame->feedbacks[i] == proxy)) {
			wl_proxy_destroy(frame->feedbacks[i]);
			frame->feedbacks[i] = NULL;
		}
		left |= !!frame->feedbacks[i];
	}
	return left;
}

static int take_feedback(const void *unused, void *proxy, uint32_t opcode,
			 const struct wl_message *message, union wl_argument *arguments)
{
	struct ps_frame *frame = wl_proxy_get_user_data(proxy);
	int64_t offset_ns;

	(void)unused;
	(void)message;
	if (opcode == WP_PRESENTATION_FEEDBACK_SYNC_OUTPUT && !frame->output)
		frame->output = arguments[0].o;
	if (opcode == WP_PRESENTATION_FEEDBACK_DISCARDED && !end_feedback(frame, proxy))
		frame->answer = PRESENTSTAT_OUTCOME_SUPERSEDED;
	if (opcode != WP_PRESENTATION_FEEDBACK_PRESENTED)
		return 0;
	if (!presentstat_clock_offset(frame->window->clock, &offset_ns))
		frame->facts.display_ns = ps_feedback_time_ns(
			(uint32_t[]){ arguments[0].u, arguments[1].u, arguments[2].u }, offset_ns,
			presentstat_now_ns());
	frame->period_ns = ps_feedback_period_ns(arguments[3].u);
	frame->synced = arguments[6].u & WP_PRESENTATION_FEEDBACK_KIND_VSYNC;
	if ((arguments[6].u & WP_PRESENTATION_FEEDBACK_KIND_ZERO_COPY) &&
	    frame->window->scanout != PS_SCANOUT_ALWAYS_FLAGGED)
		frame->facts.flags = PRESENTSTAT_WINDOW_FRAME_DIRECT;
	frame->answer = frame->facts.display_ns > frame->facts.present_ns ?
				PRESENTSTAT_OUTCOME_SHOWN :
				PRESENTSTAT_OUTCOME_UNOBSERVED;
	end_feedback(frame, NULL);
	return 0;
}

/* With another thread on the connection, an answer cannot come before the commit that follows. */
static int add_feedback(struct presentstat_window *window, struct ps_frame *frame)
{
	struct wl_proxy **place = frame->feedbacks;

	while (*place && place < frame->feedbacks + PS_MAX_ASKS - 1)
		place++;
	if (*place)
		wl_proxy_destroy(*place);
	*place = (struct wl_proxy *)wp_presentation_feedback(window->presentation, window->surface);
	if (!*place)
		return wl_display_get_error(window->display) ? -EPIPE : -ENOMEM;
	wl_proxy_add_dispatcher(*place, take_feedback, NULL, frame);
	return 0;
}

static void tell_pacing(struct presentstat_window *window, const struct ps_frame *frame)
{
	const struct presentstat_window_frame *facts = &frame->facts;
	int64_t slot_ns = ps_grid_snap(&window->grid, facts->display_ns);
	int64_t period_ns = (int64_t)window->grid.period_ns, late_ns = slot_ns - frame->due_ns;

	if (frame->token_id)
		ps_pacer_flipped(&window->pacer.machine,
				 &(struct ps_queued){ .token_id = frame->token_id,
						      .commit_ns = facts->present_ns },
				 &(struct ps_flip){ .outcome = facts->outcome,
						    .display_ns = facts->display_ns },
				 slot_ns);
	else if (frame->due_ns && facts->outcome == PRESENTSTAT_OUTCOME_SHOWN &&
		 window->grid.kind == PRESENTSTAT_GRID_VBLANK)
		ps_latch_add(&window->latch,
			     late_ns > period_ns / 2  ? PS_LATE :
			     late_ns < -period_ns / 2 ? PS_EARLY :
							PS_ON_TIME,
			     frame->due_ns - facts->present_ns, period_ns, 0);
}

/* The next frame that the compositor says was shown, or NULL. */
static struct ps_frame *next_shown(struct presentstat_window *window)
{
	for (uint64_t position = window->settled + 1; position < window->presented; position++) {
		if (ps_frame_at(window, position)->answer == PRESENTSTAT_OUTCOME_SHOWN)
			return ps_frame_at(window, position);
	}
	return NULL;
}

static enum presentstat_outcome show(struct presentstat_window *window, struct ps_frame *frame)
{
	const struct ps_frame *next = next_shown(window);
	struct ps_place place = { 0 };
	enum ps_match own = join(window, frame, &place), rival = PS_NO_FRAME;
	enum presentstat_outcome outcome;

	if (next && ps_same_flip(next->facts.display_ns, frame->facts.display_ns))
		rival = join(window, &(struct ps_frame){ .facts = next->facts },
			     &(struct ps_place){ 0 });
	outcome = ps_outcome(frame->facts.present_ns, frame->facts.display_ns,
			     window->shown.display_ns, own, rival);
	if (outcome != PRESENTSTAT_OUTCOME_SHOWN)
		return outcome;
	arrive(window, frame, &place);
	window->frames_shown++;
	window->shown = frame->facts;
	return PRESENTSTAT_OUTCOME_SHOWN;
}

static void settle_first(struct presentstat_window *window)
{
	struct ps_frame *frame = ps_frame_at(window, window->settled);
	struct presentstat_window_frame *facts = &frame->facts;

	end_feedback(frame, NULL);
	facts->outcome = frame->answer == PRESENTSTAT_OUTCOME_SHOWN ?
				 show(window, frame) :
			 frame->answer ?:
					 PRESENTSTAT_OUTCOME_UNOBSERVED;
	if (facts->outcome != PRESENTSTAT_OUTCOME_SHOWN)
		*facts = (struct presentstat_window_frame){ .id = facts->id,
							    .present_ns = facts->present_ns,
							    .outcome = facts->outcome };
	window->settled++;
	tell_pacing(window, frame);
}

/* A frame that a later one has passed will get no answer. */
void ps_settle(struct presentstat_window *window)
{
	while (window->settled < window->presented &&
	       (ps_frame_at(window, window->settled)->answer || next_shown(window)))
		settle_first(window);
}

int ps_ask(struct presentstat_window *window, uint64_t id, uint64_t token_id, int64_t due_ns)
{
	struct ps_frame *frame = ps_frame_at(window, window->presented - 1);
	int err;

	if (id == frame->facts.id)
		return frame->answer || frame->facts.outcome ? 0 : add_feedback(window, frame);
	if (window->presented - window->settled == PRESENTSTAT_WINDOW_HISTORY)
		settle_first(window);
	frame = ps_frame_at(window, window->presented);
	/* Taken now, since the flush may run the compositor before the caller runs again. */
	*frame = (struct ps_frame){ .facts = { .id = id, .present_ns = presentstat_now_ns() },
				    .window = window,
				    .token_id = token_id,
				    .due_ns = due_ns };
	err = add_feedback(window, frame);
	if (err)
		frame->facts.id = 0;
	window->presented += !err;
	return err;
}

void ps_forget_frames(struct presentstat_window *window)
{
	while (window->settled < window->presented)
		end_feedback(ps_frame_at(window, window->settled++), NULL);
}
