// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "cli/cmd/recorder.h"
#include "cli/recording/write.h"

/* No shorter, because on a desktop each update of record's progress is itself a frame. */
#define TICK_NS NS_PER_S
/* So that it shares a wake-up with the reading of idle windows. */
#define TICK_EARLY_NS (20 * NS_PER_MS)
/* A program that is stopped at the deadline itself would take its last frames with it. */
#define OVERTIME_NS (200 * NS_PER_MS)

/* Returns whether a frame was begun before the deadline. */
static bool note_frame(struct recorder *recorder, const struct event *event)
{
	const struct present *frame = &event->present;

	/* X11 gives no time of commit, and no time at all for a frame that it skipped. */
	if (!is_known(frame->submit_ns))
		recorder->shown_past_deadline |= frame->display_ns > recorder->deadline_ns;
	if (is_known(frame->submit_ns) ? frame->submit_ns > recorder->deadline_ns :
					 recorder->shown_past_deadline)
		return false;
	recorder->settled_ns = MAX(recorder->settled_ns, MAX(frame->display_ns, event->time_ns));
	return true;
}

/* The overtime is only for the outcome of what began before it. */
static bool is_in_time(struct recorder *recorder, const struct event *event)
{
	int64_t began_ns = event->time_ns;

	if (event_has_present(event))
		return note_frame(recorder, event);
	if (event->kind == EVENT_WINDOW)
		began_ns = event->window.from_ns;
	else if (event->kind == EVENT_WINDOW_STATE &&
		 (event->state.state == WINDOW_WAITING || event->state.state == WINDOW_HELD_BACK))
		began_ns = event->state.waiting_since_ns;
	else if (event->kind == EVENT_UNMEASURED)
		began_ns = event->unmeasured.from_ns;
	/* A loss bears the time at which it was noticed. */
	return began_ns <= recorder->deadline_ns || event_is_loss(event) ||
	       event->kind == EVENT_COUNTERS || event->kind == EVENT_STOPPED ||
	       event->kind == EVENT_END;
}

static const char *take_event(void *data, const struct event *event)
{
	struct recorder *recorder = data;

	if (recorder->stands_in && !is_in_time(recorder, event))
		return NULL;
	recorder->left_out_frames |=
		event->kind == EVENT_UNMEASURED && event->unmeasured.frames > 0;
	if (recorder->path)
		write_line(&recorder->output.text, event);
	recorder->take(recorder->data, event);
	return NULL;
}

bool recorder_watch(struct recorder *recorder, const struct selection *selection,
		    const struct window_wish *wish)
{
	recorder->feed = (struct feed){ .sink = take_event, .data = recorder };
	recorder->watch = watch_open(selection, wish, &recorder->feed);
	return recorder->watch;
}

static void abandon(struct recorder *recorder, bool has_output)
{
	if (recorder->watch)
		watch_close(recorder->watch);
	if (has_output)
		output_abandon(&recorder->output);
}

bool recorder_open(struct recorder *recorder)
{
	/* Opening a pipe can take any time, so signals are not held back until afterwards. */
	bool opened =
		!recorder->path || output_open(&recorder->output, recorder->path, recorder->force);

	if (opened && child_init(&recorder->child))
		return true;
	abandon(recorder, opened && recorder->path);
	return false;
}

int recorder_start(struct recorder *recorder)
{
	int64_t now_ns = recorder->start_ns = presentstat_now_ns();
	struct feed *feed = &recorder->feed;
	int status;

	recorder->deadline_ns = recorder->duration_ns ? now_ns + recorder->duration_ns : INT64_MAX;
	feed->from_ns = MAX(now_ns - recorder->since_ns, 0);
	feed->history_only = recorder->since_ns && !recorder->duration_ns && !recorder->command;
	feed->end_ns = feed->history_only ? now_ns : recorder->deadline_ns;
	if (recorder->stands_in && recorder->duration_ns)
		feed->end_ns += OVERTIME_NS;
	feed_header(feed, watch_cards(recorder->watch), now_ns, recorder->since_ns,
		    recorder->stands_in && recorder->command ? basename(recorder->command[0]) : "");
	watch_dispatch(recorder->watch);
	if (!recorder->command)
		return 0;
	status = child_start(&recorder->child, recorder->command,
			     recorder->path && output_is_stdout(&recorder->output));
	if (status)
		abandon(recorder, recorder->path);
	else if (recorder->stands_in)
		child_stand_in(&recorder->child);
	return status;
}

/* A stop is told before the frames that follow it. */
static void dispatch(struct recorder *recorder)
{
	struct event stop;

	event_init(&stop, EVENT_STOPPED);
	if (child_take_stop(&stop.stopped_from_ns, &stop.time_ns))
		take_event(recorder, &stop);
	watch_dispatch(recorder->watch);
}

/* Returns 0 if it goes on. */
static enum end_reason reason_to_end(const struct recorder *recorder, int64_t now_ns)
{
	if (recorder->feed.history_only)
		return END_HISTORY;
	if (recorder->child.stop_signal)
		return END_SIGNAL;
	if (recorder->child.status >= 0 &&
	    !(recorder->goes_on && recorder->goes_on(recorder->data, now_ns)))
		return END_COMMAND;
	return now_ns >= recorder->feed.end_ns ? END_DURATION : 0;
}

enum end_reason recorder_follow(struct recorder *recorder)
{
	for (int64_t tick_ns = 0;;) {
		int64_t now_ns = presentstat_now_ns();
		enum end_reason reason = reason_to_end(recorder, now_ns);
		bool due = now_ns >= tick_ns - TICK_EARLY_NS;

		if (reason)
			return reason;
		if (due) {
			feed_sample(watch_cards(recorder->watch));
			if (recorder->tick)
				recorder->tick(recorder->data, now_ns - recorder->start_ns);
			tick_ns = now_ns + TICK_NS;
		}
		/* A few lines at a time would hardly compress. */
		if (recorder->path && (due || !recorder->output.compression) &&
		    !output_flush(&recorder->output) && !recorder->stands_in)
			return END_ERROR;
		if (watch_wait(recorder->watch, recorder->child.signal_fd,
			       MIN(tick_ns, recorder->feed.end_ns)))
			child_poll(&recorder->child);
		dispatch(recorder);
	}
}

void recorder_drain(struct recorder *recorder)
{
	int64_t now_ns = presentstat_now_ns();

	recorder->feed.end_ns = MIN(recorder->feed.end_ns, now_ns);
	dispatch(recorder);
	windows_finish(watch_windows(recorder->watch));
}

bool recorder_close(struct recorder *recorder, struct ending ending)
{
	struct event end;

	watch_close(recorder->watch);
	event_init(&end, EVENT_END);
	end.time_ns = MIN(recorder->feed.end_ns, MAX(recorder->deadline_ns, recorder->settled_ns));
	end.end = ending;
	/* The program did draw, then. */
	if (recorder->left_out_frames)
		end.end.unseen = 0;
	take_event(recorder, &end);
	return !recorder->path || output_close(&recorder->output);
}
