// SPDX-License-Identifier: MIT
#include <errno.h>
#include <sys/param.h>

#include "wayland/frames.h"
#include "wayland/place.h"
/* After the generated header, whose names it defines as numbers. */
#include "protocols/opcodes.h"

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

static void tell_queue(struct ps_window_queue *queue, const struct ps_flip *flip, int64_t slot_ns)
{
	if (flip->outcome == PRESENTSTAT_OUTCOME_SUPERSEDED)
		ps_queue_discarded(&queue->frames);
	else
		ps_queue_flipped(&queue->frames, flip, slot_ns, queue->window->grid.period_ns);
}

static void tell_pacing(struct presentstat_window *window, const struct ps_frame *frame)
{
	const struct presentstat_window_frame *facts = &frame->facts;
	const struct ps_flip flip = {
		.outcome = facts->outcome,
		.display_ns = facts->display_ns,
		.refresh = facts->refresh,
		.has_refresh = facts->flags & PRESENTSTAT_WINDOW_FRAME_REFRESH_VALID,
	};
	int64_t slot_ns = ps_grid_snap(&window->grid, facts->display_ns);

	if (frame->queued)
		tell_queue(window->queue, &flip, slot_ns);
	if (frame->token_id)
		ps_pacer_flipped(&window->pacer.machine,
				 &(struct ps_queued){ .token_id = frame->token_id,
						      .commit_ns = facts->present_ns },
				 &flip, slot_ns);
	else if (frame->due_ns && facts->outcome == PRESENTSTAT_OUTCOME_SHOWN &&
		 window->grid.kind == PRESENTSTAT_GRID_VBLANK)
		ps_latch_add(&window->latch, slot_ns - frame->due_ns,
			     frame->due_ns - facts->present_ns, (int64_t)window->grid.period_ns, 0);
}

/* @passage is zeroed if the module has no record. */
static void tell_latch(struct presentstat_window *window, const struct ps_frame *frame,
		       const struct ps_passage *passage)
{
	const struct presentstat_window_frame *facts = &frame->facts;
	int64_t period_ns = (int64_t)window->grid.period_ns;

	if (!frame->synced || !(frame->token_id || frame->due_ns || frame->queued))
		return;
	if (window->grid.kind != PRESENTSTAT_GRID_VARIABLE && passage->display_ns &&
	    !window->submits_apart)
		ps_latch_observe(&window->latch, passage, period_ns);
	else if (window->grid.kind == PRESENTSTAT_GRID_VARIABLE &&
		 facts->display_ns - window->shown.display_ns > period_ns * 17 / 16)
		ps_latch_add_delay(&window->latch, facts->display_ns - facts->present_ns,
				   period_ns);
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
	struct ps_passage passage = { 0 };
	enum ps_match own = ps_join(window, frame, &place, &passage), rival = PS_NO_FRAME;
	enum presentstat_outcome outcome;

	if (next && ps_same_flip(next->facts.display_ns, frame->facts.display_ns))
		rival = ps_join(window, &(struct ps_frame){ .facts = next->facts },
				&(struct ps_place){ 0 }, &(struct ps_passage){ 0 });
	outcome = ps_outcome(frame->facts.present_ns, frame->facts.display_ns,
			     window->shown.display_ns, own, rival);
	if (outcome != PRESENTSTAT_OUTCOME_SHOWN)
		return outcome;
	ps_arrive(window, frame, &place);
	tell_latch(window, frame, &passage);
	ps_pacer_set_adrift(&window->pacer.machine, false);
	window->pacer.machine.more_flags = 0;
	window->unshown_ns = window->settled + 1 < window->presented ?
				     ps_frame_at(window, window->settled + 1)->owed_ns :
				     0;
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

int ps_ask(struct presentstat_window *window, uint64_t id, uint64_t token_id, int64_t time_ns)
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
				    .due_ns = time_ns && !window->grid.guessed ?
						      ps_grid_snap(&window->grid, time_ns) :
						      0 };
	frame->owed_ns = MAX(frame->facts.present_ns, time_ns);
	err = add_feedback(window, frame);
	if (err) {
		frame->facts.id = 0;
		return err;
	}
	window->presented++;
	window->unshown_ns = window->unshown_ns ?: frame->owed_ns;
	return 0;
}

void ps_forget_frames(struct presentstat_window *window)
{
	while (window->settled < window->presented)
		end_feedback(ps_frame_at(window, window->settled++), NULL);
}
