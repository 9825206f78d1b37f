// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/subject.h"
#include "cli/event/display.h"
#include "cli/event/keys.h"
#include "cli/util/message.h"

#define UNDER_WAY_NS (100 * NS_PER_MS)

static void pass_sent_frame(void *data, const struct sent_frame *frame)
{
	struct subject *subject = data;

	if (subject->listener->sent)
		subject->listener->sent(subject->listener->data, subject, frame);
}

static void pass_judged(void *data, const struct frame *frame)
{
	struct subject *subject = data;

	if (subject->listener->judged)
		subject->listener->judged(subject->listener->data, subject, frame);
}

static void pass_freeze(void *data, const struct frame *frame)
{
	struct subject *subject = data;

	if (subject->listener->froze)
		subject->listener->froze(subject->listener->data, subject, frame);
}

static void pass_event(struct subject *subject, const struct event *event)
{
	if (subject->listener->event)
		subject->listener->event(subject->listener->data, subject, event);
}

struct subject *subject_new(const struct subject_id *id, const struct timeline *timeline,
			    const struct listener *listener, struct store *store)
{
	const struct selection *selection = &timeline->scope.selection;
	struct subject *subject = must(calloc(1, sizeof(*subject)));
	bool is_window = id->kind == SUBJECT_WINDOW;
	struct event blank;

	subject->id = *id;
	subject->timeline = timeline;
	subject->listener = listener;
	subject->selected = subject->ever_selected =
		is_window ? selection_has_window(selection, id->number, 0, "") :
			    selection_takes_displays(selection) &&
				    selection_has(selection, id->card, id->number, "");
	event_init(&blank, EVENT_WINDOW);
	subject->facts = blank.window;
	event_init(&blank, EVENT_EPOCH);
	subject->display = subject->main_display = blank.epoch.display;
	subject->start_ns = subject->end_ns = subject->latest_ns = subject->off_since_ns = UNKNOWN;
	subject->cursor_moves = subject->open_since_ns = UNKNOWN;
	/* A window's frames are all of epoch 0. */
	subject->epoch = is_window ? 0 : UNKNOWN;
	subject->stream = (struct stream){ .timeline = timeline,
					   .display = &subject->display,
					   .driver = subject->driver,
					   .facts = is_window ? &subject->facts : NULL,
					   .motion = &subject->motion,
					   .store = store,
					   .card = is_window ? UNKNOWN : id->card };
	subject->motion.judged_one = pass_judged;
	subject->motion.froze = pass_freeze;
	subject->sent.timed = pass_sent_frame;
	subject->motion.data = subject->sent.data = subject;
	return subject;
}

void subject_free(struct subject *subject)
{
	samples_free(&subject->latencies);
	motion_free(&subject->motion);
	free(subject->stalls.frames);
	sent_free(&subject->sent);
	free(subject->stream.pending);
	free(subject->user_data);
	free(subject);
}

static void note_power(struct subject *subject, bool off, int64_t time_ns)
{
	time_ns = MAX(MAX(time_ns, subject->timeline->origin_ns), MAX(subject->start_ns, 0));
	if (is_known(subject->off_since_ns))
		subject->off_ns += timeline_overlap_ns(
			subject->timeline, MAX(subject->off_since_ns, subject->start_ns), time_ns);
	subject->off_since_ns = off ? time_ns : UNKNOWN;
}

static void hide(struct subject *subject, int64_t from_ns, int64_t said_ns)
{
	if (subject->hidden)
		return;
	stream_hide(&subject->stream, from_ns);
	note_power(subject, true, from_ns);
	subject->hidden = subject->ever_hidden = true;
	subject->hidden_ns = said_ns;
}

/* @shown may be NULL. */
static void hide_if_presumed(struct subject *subject, const struct present *shown)
{
	int64_t from_ns = sight_presumed_ns(&subject->sight, shown);

	if (!is_known(from_ns) || subject->stream.run.stalled)
		return;
	subject->presumed_hidden |= !subject->hidden;
	hide(subject, from_ns, subject->sight.heard_ns);
	subject->hidden_ns = MAX(subject->hidden_ns, subject->sight.heard_ns);
}

/* A frame that was on its way as the window went is shown too, but soon after. */
static bool ends_hiding(const struct subject *subject, const struct present *shown)
{
	return !is_known(shown->submit_ns) || shown->submit_ns > subject->hidden_ns ||
	       shown->display_ns - subject->off_since_ns >= HIDING_NS;
}

static void add_epoch(struct subject *subject, const struct event *event)
{
	const struct display *display = &event->epoch.display;
	bool counted = timeline_covers(subject->timeline, MAX(event->time_ns, subject->latest_ns));

	if (display->connector[0] && subject->timeline->scope.selection.connector) {
		subject->selected =
			selection_has(&subject->timeline->scope.selection, subject->id.card,
				      subject->id.number, display->connector);
		subject->ever_selected |= subject->selected;
		subject->order.follows_presents &= subject->selected;
	}
	if (event->epoch.driver[0])
		memcpy(subject->driver, event->epoch.driver, sizeof(subject->driver));
	if (event->epoch.number != subject->epoch) {
		subject->display_changes +=
			is_known(subject->epoch) && counted && subject->selected;
		subject->epoch = event->epoch.number;
		subject->epoch_frames = 0;
		if (!subject->stream.run.cut)
			subject->stream.run.cut_ns = event->time_ns;
		subject->stream.run.cut = true;
	} else if (!display->clock && !is_known(display->active)) {
		return;
	}
	subject->display = *display;
	subject->ever_active |= display->active > 0;
	subject->ever_off |= !display->active;
	/* Where it is not said when the display came on, its next commit tells. */
	if (!display->active || is_known(event->time_ns))
		note_power(subject, !display->active, MAX(event->time_ns, subject->latest_ns));
	if (subject->epoch_frames >= subject->main_frames &&
	    (subject->selected || !subject->ever_selected) &&
	    (display->period_ns || !subject->main_display.period_ns))
		subject->main_display = *display;
	if (counted && subject->selected)
		pass_event(subject, event);
}

/* Not the time that a compositor held it: it does that to a window that is out of sight, too. */
static int64_t time_below_compositor(const struct present *present, int64_t start_ns,
				     int64_t end_ns)
{
	const struct route *route = &present->route;
	int64_t rendered_ns = MIN(MAX(start_ns, present->ready_ns), end_ns);
	int64_t ns = rendered_ns - start_ns;

	if (is_known(route->submit_ns))
		ns += MAX(end_ns - MAX(route->submit_ns, rendered_ns), 0);
	if (is_known(route->prior_submit_ns))
		ns += MAX(route->prior_display_ns - MAX(route->prior_submit_ns, rendered_ns), 0);
	return ns;
}

/* Returns the stall's length, or 0. */
static int64_t note_stall(struct subject *subject, const struct present *present, int64_t end_ns,
			  bool unfinished)
{
	/* What waits behind another commit is not stalled as well. */
	int64_t start_ns = MAX(present->submit_ns, subject->closed_ns);
	bool modeset = present->changes & PRESENTSTAT_CHANGE_MODESET;
	struct frame stall;

	if (!is_known(present->submit_ns) ||
	    end_ns - start_ns < (modeset ? MODESET_STALL_NS : PAUSE_NS) ||
	    (subject_is_window(subject) &&
	     time_below_compositor(present, start_ns, end_ns) < (end_ns - start_ns) / 2))
		return 0;
	subject->stream.run.stalled = true;
	stall = (struct frame){
		.present = *present,
		.interval_ns = timeline_overlap_ns(subject->timeline, start_ns, end_ns),
		.gap = UNKNOWN,
		.hidden_fence = may_hide_fence(subject->driver, present),
		.done_ns = { [PHASE_SUBMIT] = commit_submit_ns(present),
			     MAX(present->ready_ns, present->route.ready_ns) },
		.shower = shower_of(&subject->display),
		.time.unfinished = unfinished,
	};
	if (stall.interval_ns < PAUSE_NS)
		return 0;
	stall.present.display_ns = MIN(end_ns, subject->timeline->to_ns);
	if (subject_is_window(subject))
		stall.present.process = subject->facts.process;
	worst_add(&subject->stalls, &stall);
	return end_ns - present->submit_ns;
}

static void count_damage(struct subject *subject, int64_t pixels)
{
	double area = (double)subject->display.width * subject->display.height;
	struct damage *damage = &subject->damage;

	damage->frames++;
	damage->pixels += pixels;
	damage->max = MAX(damage->max, pixels);
	/* Planes can overlap, and be larger than the screen. */
	if (area) {
		damage->sized_frames++;
		damage->screens += MIN(pixels / area, 1);
	}
}

static void count_grab(struct grabs *grabs, const struct frame *frame)
{
	grabs->grabbed += frame->present.outcome == PRESENTSTAT_OUTCOME_SHOWN;
	grabs->never_grabbed += present_is_dropped(&frame->present);
	grabs->held += frame->held;
	if (frame->interval_ns - frame->grab_wait_ns < PAUSE_NS &&
	    frame->interval_ns > grabs->longest_frame_ns) {
		grabs->longest_frame_ns = frame->interval_ns;
		grabs->longest_frame_wait_ns = frame->grab_wait_ns;
	}
}

static void count_shown(struct subject *subject, const struct frame *frame, int64_t last_refresh)
{
	const struct present *present = &frame->present;
	bool vrr = present->flags & PRESENTSTAT_PRESENT_VRR;

	subject->frames++;
	subject->async_frames += !!(present->flags & PRESENTSTAT_PRESENT_ASYNC);
	subject->vrr_frames += vrr;
	subject->exact_frames += present->route.exact > 0;
	subject->inferred_frames += present->route.exact <= 0 && present->route.inferred;
	subject->direct_frames += !!(present->flags & FRAME_DIRECT);
	/* A window has no epochs, but can move to another display. */
	if (!are_alike(present->period_ns, subject->period_ns)) {
		subject->epoch_frames = 0;
		subject->rate_changes += subject->period_ns && present->period_ns;
	}
	subject->period_ns = present->period_ns;
	if (++subject->epoch_frames > subject->main_frames) {
		subject->main_frames = subject->epoch_frames;
		subject->main_display = subject->display;
		subject->main_display.period_ns = subject->display.period_ns ?: present->period_ns;
	}
	if (is_known(present->submit_ns) && is_known(present->display_ns) &&
	    (!subject->ever_hidden || present->submit_ns > subject->hidden_ns))
		samples_add(&subject->latencies, present->display_ns - present->submit_ns);
	if (is_known(frame->gap))
		subject->gaps[MIN(frame->gap, GAP_BINS - 1)]++;
	if (vrr && is_known(frame->interval_ns) && is_known(last_refresh) &&
	    present->refresh >= last_refresh) {
		subject->vrr_refreshes += present->refresh - last_refresh;
		subject->vrr_ns += frame->interval_ns;
	}
}

/* A first frame that comes at once, and is not the display's first, has others before it. */
static bool was_under_way(const struct subject *subject, const struct present *present)
{
	const struct timeline *timeline = subject->timeline;

	return is_known(timeline->header.start_ns) && present->id > 1 &&
	       !subject->display_changes &&
	       present->display_ns - MAX(subject->start_ns, timeline->origin_ns) < UNDER_WAY_NS;
}

static void add_frame(struct subject *subject, const struct present *present, bool counted)
{
	const struct listener *listener = subject->listener;
	int64_t last_refresh = subject->stream.run.last.refresh;
	const struct frame *frame =
		stream_add_frame(&subject->stream, present, was_under_way(subject, present));

	if (!subject_is_window(subject)) {
		sent_add_present(&subject->sent, present);
		subject->last_submitter = present->process;
	}
	if (!counted)
		return;
	if (present->outcome == PRESENTSTAT_OUTCOME_SHOWN)
		count_shown(subject, frame, last_refresh);
	else if (present_is_dropped(present))
		subject->dropped++;
	else
		subject->unobserved++;
	subject->unanswered += !!(present->flags & FRAME_UNANSWERED);
	subject->unasked += !!(present->flags & FRAME_UNASKED);
	subject->called_back += present->route.callback_ns > 0;
	subject->blind += !!(present->flags & PRESENTSTAT_PRESENT_BLIND);
	subject->cpu_timed += present->cpu_since_ns || present->worker_waited_ns > 0;
	if (is_known(present->damage_pixels))
		count_damage(subject, present->damage_pixels);
	if (subject->display.clock == PRESENTSTAT_CLOCK_CONSUMER)
		count_grab(&subject->grabs, frame);
	if (listener->frame)
		listener->frame(listener->data, subject, frame);
}

/* The picture stood until the display changed. The time that a modeset takes is not part of that.
 */
static void end_at_display_change(struct subject *subject, const struct present *present)
{
	const struct stream *stream = &subject->stream;
	int64_t end_ns = stream->run.cut ? stream->run.cut_ns : UNKNOWN;

	if ((present->changes & PRESENTSTAT_CHANGE_MODESET) && is_known(present->submit_ns) &&
	    (!is_known(end_ns) || (present->submit_ns < end_ns && !stream->run.stalled)))
		end_ns = present->submit_ns;
	stream_end(&subject->stream, end_ns);
}

static void add_present(struct subject *subject, const struct event *event)
{
	const struct present *present = &event->present;
	bool modeset = present->changes & PRESENTSTAT_CHANGE_MODESET;
	int64_t closed_ns =
		is_known(present->display_ns) ?
			present->display_ns :
			MAX(MAX(present->completed_ns, event->time_ns), present->ready_ns);
	int64_t time_ns =
		is_known(closed_ns) ? closed_ns : MAX(present->submit_ns, subject->latest_ns);
	bool counted = timeline_covers(subject->timeline, time_ns);
	struct event epoch;

	if (subject_is_window(subject) && !is_known(subject->start_ns))
		subject->start_ns = is_known(present->submit_ns) ? present->submit_ns : time_ns;
	if (present->epoch != subject->epoch) {
		event_init(&epoch, EVENT_EPOCH);
		epoch.subject = subject->id;
		epoch.epoch.number = present->epoch;
		add_epoch(subject, &epoch);
	}
	if (subject->stream.run.cut || modeset)
		end_at_display_change(subject, present);
	note_stall(subject, present, closed_ns, false);
	if (present_is_shown(present)) {
		hide_if_presumed(subject, present);
		subject->hidden &= !ends_hiding(subject, present);
		if (is_known(subject->off_since_ns) && !subject->hidden)
			note_power(subject, false, time_ns);
	}
	sight_add_frame(&subject->sight, present);
	subject->closed_ns = MAX(subject->closed_ns, closed_ns);
	subject->latest_ns = MAX(subject->latest_ns, time_ns);
	if (present->submit_ns >= subject->open_since_ns)
		subject->open_since_ns = UNKNOWN;

	if (present_is_frame(present)) {
		add_frame(subject, present, counted);
	} else {
		if (present_is_shown(present))
			subject->stream.run.last_commit_ns = present->display_ns;
		if (present->changes & PRESENTSTAT_CHANGE_CURSOR)
			subject->cursor_commits += counted;
		else if (present->changes & PRESENTSTAT_CHANGE_SAME_FB)
			subject->same_fb_commits += counted;
	}
	/* A modeset restarts the vblanks, so there is no frame time from its own frame either. */
	if (modeset)
		stream_end(&subject->stream, UNKNOWN);
	else if (subject->hidden)
		stream_hide(&subject->stream, UNKNOWN);
}

static void add_window(struct subject *subject, const struct window_facts *facts)
{
	subject->facts = *facts;
	subject->selected =
		selection_has_window(&subject->timeline->scope.selection, subject->id.number,
				     facts->process.pid, facts->process.comm);
	subject->ever_selected |= subject->selected;
	if (!is_known(subject->start_ns))
		subject->start_ns = facts->from_ns;
}

static void add_window_state(struct subject *subject, const struct event *event)
{
	const struct frame_run *run = &subject->stream.run;
	int64_t owed_ns = event->state.waiting_since_ns, time_ns = event->time_ns;

	subject->stream.owed_since_ns = owed_ns;
	subject->stream.owed_at_ns = time_ns;
	if (event->state.state == WINDOW_HELD_BACK)
		sight_hear(&subject->sight, owed_ns, time_ns);
	if (event->state.state == WINDOW_HIDDEN)
		hide(subject,
		     run->stalled ? time_ns :
				    sight_hidden_ns(&subject->sight,
						    run->waiting.submit_ns ?: owed_ns, time_ns),
		     time_ns);
	if (timeline_covers(subject->timeline, event->time_ns))
		pass_event(subject, event);
}

/* A loss lies just after what came before it. Its own time is only when it was noticed. */
static const char *add_loss(struct subject *subject, const struct event *event)
{
	const struct loss *loss = &event->lost;
	bool reports = lost_only_reports(loss->types);

	if ((reports ? subject->sent.lost : subject->lost) + loss->count > EVENT_MAX_VALUE)
		return "\"count\" makes the total lost too large";
	sight_forget(&subject->sight);
	if (!reports)
		stream_add_loss(&subject->stream,
				subject_is_window(subject) ?
					MAX(subject->start_ns, subject->latest_ns) :
					UNKNOWN);
	if (!timeline_covers(subject->timeline,
			     MAX(subject->latest_ns, subject->timeline->from_ns)) ||
	    !timeline_covers(subject->timeline, MIN(MAX(event->time_ns, subject->latest_ns),
						    subject->timeline->to_ns)))
		return NULL;
	if (reports) {
		sent_add_loss(&subject->sent, loss->count);
	} else {
		subject->lost += loss->count;
		subject->withheld += loss->reason == PRESENTSTAT_LOST_WITHHELD ? loss->count : 0;
	}
	pass_event(subject, event);
	return NULL;
}

static const char *check_order(struct subject *subject, const struct event *event)
{
	int64_t missing = order_add(&subject->order, event), lost = subject->lost;
	const char *refusal;
	struct event loss;

	if (missing == OUT_OF_ORDER)
		return "its \"id\" or \"sequence\" has been passed already: lines are doubled or out of order";
	if (!missing)
		return NULL;
	event_init(&loss, EVENT_LOST);
	loss.subject = subject->id;
	loss.lost.count = missing;
	if (event->kind == EVENT_FRAME_REPORT)
		loss.lost.types = PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_FRAME_REPORT);
	refusal = add_loss(subject, &loss);
	subject->missing += subject->lost - lost;
	return refusal;
}

static void add_report(struct subject *subject, const struct event *event)
{
	const struct frame_report *report = &event->report;

	if (!report->status || report->status > PRESENTSTAT_FRAME_ERROR ||
	    !timeline_covers(subject->timeline,
			     report->acquire_ns ?: MAX(event->time_ns, subject->latest_ns)))
		return;
	pass_event(subject, event);
	sent_add_report(&subject->sent, report);
}

static void add_counters(struct subject *subject, const struct event *event)
{
	const struct scope *scope = &subject->timeline->scope;

	subject->cursor_moves =
		scope->from_ns || scope->to_ns ? UNKNOWN : event->counters.cursor_moves;
	subject->open_since_ns = event->counters.oldest_open_ns;
	subject->open_until_ns = event->time_ns;
}

const char *subject_add(struct subject *subject, const struct event *event)
{
	const char *refusal;

	if (event->kind == EVENT_HISTORY)
		subject->start_ns = event->history.from_ns;
	if (event->kind == EVENT_EPOCH)
		add_epoch(subject, event);
	if (event->kind == EVENT_WINDOW)
		add_window(subject, &event->window);
	if (!subject->selected)
		return NULL;
	refusal = check_order(subject, event);
	if (refusal)
		return refusal;
	if (event_has_present(event))
		add_present(subject, event);
	else if (event->kind == EVENT_FRAME_REPORT)
		add_report(subject, event);
	else if (event->kind == EVENT_COUNTERS)
		add_counters(subject, event);
	else if (event->kind == EVENT_WINDOW_STATE)
		add_window_state(subject, event);
	else if (event_is_loss(event))
		return add_loss(subject, event);
	return NULL;
}

static void note_open_commit(struct subject *subject)
{
	struct event open;

	event_init(&open, EVENT_PRESENT);
	open.present.changes = PRESENTSTAT_CHANGE_FRAME;
	/* Nothing is known of it, so it may be waiting for a fence. */
	open.present.flags = PRESENTSTAT_PRESENT_FENCED;
	open.present.submit_ns = subject->open_since_ns;
	subject->stalled_ns = note_stall(subject, &open.present, subject->open_until_ns, true);
	if (subject->stream.run.stalled && !subject->stream.run.waiting.submit_ns)
		subject->stream.run.waiting = open.present;
}

void subject_finish(struct subject *subject, int64_t end_ns)
{
	if (is_known(subject->open_since_ns))
		note_open_commit(subject);
	/* In a recording that was cut short, another subject's lines may reach further. */
	subject->end_ns = is_known(end_ns) ?
				  end_ns :
				  MAX(subject->latest_ns, subject->open_until_ns ?: UNKNOWN);
	hide_if_presumed(subject, NULL);
	stream_end(&subject->stream,
		   subject->stream.run.cut ? subject->stream.run.cut_ns : subject->end_ns);
	note_power(subject, false, subject->end_ns);
	motion_finish(&subject->motion, subject->timeline->scope.target_fps);
	sent_finish(&subject->sent);
	free(subject->stream.pending);
	subject->stream.pending = NULL;
}
