// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#include "common/units.h"
#include "helpers/beat.h"

#define USUAL_PERIOD_NS (NS_PER_S / 60)
#define LEAST_INTERVALS 3
/* Slower frames may be typing, unless they are even or follow motion; and past the second, are. */
#define QUICK_NS (55 * NS_PER_MS)
#define SLOW_NS (138 * NS_PER_MS)
#define QUIET_NS (250 * NS_PER_MS)
#define TAKE_OVER_FRAMES 8
#define BASE_FRAMES 64
#define BASE_LEAST_NS NS_PER_S
#define BASE_MOST_NS (2500 * NS_PER_MS)
#define SLOW_FRAMES 8
#define SLOW_AGAIN_NS (3 * NS_PER_S)
/* So that thousands of frames a second do not each set the timer. */
#define TIMER_SLACK_NS NS_PER_MS

void beats_start(struct beats *beats, int socket, bool are_shown)
{
	int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);

	*beats = (struct beats){ .socket = timer < 0 ? -1 : socket,
				 .timer = timer,
				 .are_shown = are_shown };
}

static void tell(struct beats *beats, struct beat *beat, enum beat_signal signal, int64_t now_ns)
{
	if (beats->unsent == COUNT_OF(beats->outbox))
		return;
	beats->outbox[beats->unsent++] = (struct beat_message){
		.signal = signal,
		.place = beat - beats->programs,
		.pid = beat->pid,
		.servers = { beat->server, beats->server },
		.frames = beat->frames,
		.usual_ns = beat->usual_ns,
		.from_ns = beat->last_ns,
		.due_ns = beat->due_ns,
		.time_ns = now_ns,
	};
}

static void start_over(struct beats *beats, struct beat *beat, int64_t now_ns)
{
	if (beat->base_ns)
		tell(beats, beat, BEAT_CLOSED, now_ns);
	*beat = (struct beat){};
	beats->changed = true;
}

/* Returns NULL if as many others are drawing. */
static struct beat *beat_of(struct beats *beats, const struct beat_frame *frame)
{
	struct beat *stillest = beats->programs;

	for (struct beat *each = beats->programs; each < beats->programs + BEAT_PROGRAMS; each++) {
		if (each->pid == frame->pid)
			return each;
		stillest = each->last_ns < stillest->last_ns ? each : stillest;
	}
	if (stillest->pid && frame->time_ns - stillest->last_ns < BASE_MOST_NS)
		return NULL;
	start_over(beats, stillest, frame->time_ns);
	return stillest;
}

/* The window that draws most sets a program's beat. */
static bool takes_over(struct beat *beat, const struct beat_frame *frame)
{
	if (!beat->rival_frames || frame->time_ns - beat->rival_ns > QUIET_NS) {
		beat->rival = frame->window;
		beat->rival_frames = 0;
	}
	if (beat->rival != frame->window)
		return false;
	beat->rival_ns = frame->time_ns;
	return ++beat->rival_frames >= (beat->due_ns ? TAKE_OVER_FRAMES : LEAST_INTERVALS);
}

static void set_due(const struct beats *beats, struct beat *beat, int64_t period_ns)
{
	unsigned int count = MIN(beat->intervals, BEAT_INTERVALS);
	int64_t sorted[BEAT_INTERVALS], median_ns, long_ns, wait_ns;
	bool is_even;

	if (count < LEAST_INTERVALS)
		return;
	for (unsigned int i = 0, place; i < count; sorted[place] = beat->intervals_ns[i++]) {
		for (place = i; place && sorted[place - 1] > beat->intervals_ns[i]; place--)
			sorted[place] = sorted[place - 1];
	}
	median_ns = sorted[count / 2];
	long_ns = MAX(sorted[count - 2], period_ns);
	is_even = count == BEAT_INTERVALS && 3 * (long_ns - sorted[1]) <= median_ns;
	beat->usual_ns = MAX(median_ns, period_ns);
	wait_ns = beat->usual_ns * 3 / 2;
	/* Those keep to refreshes, and are heard of later than a commit is. */
	if (beats->are_shown)
		wait_ns = MIN(wait_ns + beat->usual_ns / 16, long_ns * 5 / 4);
	beat->due_ns = median_ns <= (beat->due_ns || is_even ? SLOW_NS : QUICK_NS) ?
			       beat->last_ns + wait_ns :
			       0;
}

static bool are_unlike(int64_t one_ns, int64_t other_ns)
{
	return 5 * llabs(one_ns - other_ns) > 2 * MIN(one_ns, other_ns);
}

static void rebase(struct beats *beats, struct beat *beat, enum beat_signal signal)
{
	tell(beats, beat, signal, beat->last_ns);
	beat->base_ns = beat->last_ns;
	beat->base_frames = beat->frames;
}

static void follow_timely_frame(struct beats *beats, struct beat *beat, int64_t period_ns)
{
	int64_t age_ns = beat->last_ns - beat->base_ns, slow_age_ns = beat->last_ns - beat->slow_ns;

	if (beat->countdown) {
		if (!--beat->countdown)
			rebase(beats, beat, BEAT_AFTER);
	} else if (!beat->due_ns) {
		return;
	} else if (4 * beat->usual_ns > 5 * period_ns &&
		   (slow_age_ns > SLOW_AGAIN_NS ||
		    (slow_age_ns > BASE_LEAST_NS &&
		     are_unlike(beat->usual_ns, beat->slow_usual_ns)))) {
		rebase(beats, beat, BEAT_SLOW);
		beat->countdown = SLOW_FRAMES;
		beat->slow_ns = beat->last_ns;
		beat->slow_usual_ns = beat->usual_ns;
	} else if (age_ns >= (beat->frames - beat->base_frames < BASE_FRAMES ? BASE_MOST_NS :
									       BASE_LEAST_NS)) {
		rebase(beats, beat, BEAT_BASE);
	}
}

void beats_add_frame(struct beats *beats, const struct beat_frame *frame)
{
	struct beat *beat =
		beats && beats->socket >= 0 && frame->pid ? beat_of(beats, frame) : NULL;
	int64_t period_ns = frame->period_ns ?: USUAL_PERIOD_NS;
	bool is_late;

	if (!beat)
		return;
	if (beat->window && beat->window != frame->window) {
		if (!takes_over(beat, frame))
			return;
		start_over(beats, beat, frame->time_ns);
	}
	beat->pid = frame->pid;
	beat->server = frame->server;
	beat->window = frame->window;
	beat->frames++;
	is_late = beat->is_overdue || (beat->due_ns && frame->time_ns > beat->due_ns);
	if (is_late) {
		tell(beats, beat, BEAT_CAME, frame->time_ns);
		beat->countdown = BEAT_AFTER_FRAMES;
	}
	if (beat->last_ns)
		beat->intervals_ns[beat->intervals++ % BEAT_INTERVALS] =
			frame->time_ns - beat->last_ns;
	beat->last_ns = frame->time_ns;
	beat->rival_frames = 0;
	beat->is_overdue = false;
	set_due(beats, beat, period_ns);
	if (!is_late)
		follow_timely_frame(beats, beat, period_ns);
	beats->changed = true;
}

void beats_close_window(struct beats *beats, const void *window, int64_t now_ns)
{
	for (int i = 0; beats && i < BEAT_PROGRAMS; i++) {
		if (beats->programs[i].window == window)
			start_over(beats, &beats->programs[i], now_ns);
	}
}

void beats_ring(struct beats *beats, int64_t now_ns)
{
	for (struct beat *each = beats->programs; each < beats->programs + BEAT_PROGRAMS; each++) {
		if (each->is_overdue || !each->due_ns || each->due_ns > now_ns)
			continue;
		each->is_overdue = true;
		tell(beats, each, BEAT_OVERDUE, now_ns);
	}
	/* Only setting it makes it unreadable again. */
	beats->timer_ns = -1;
	beats->changed = true;
}

void beats_flush(struct beats *beats)
{
	int64_t due_ns = 0;

	if (!beats->changed)
		return;
	for (int i = 0; i < BEAT_PROGRAMS && beats->socket >= 0; i++) {
		const struct beat *each = &beats->programs[i];

		if (each->due_ns && !each->is_overdue)
			due_ns = MIN(due_ns ?: each->due_ns, each->due_ns);
	}
	/* The timer comes first, since the sampler may take our CPU. */
	if (due_ns < beats->timer_ns || due_ns > beats->timer_ns + TIMER_SLACK_NS ||
	    beats->timer_ns < 0) {
		timerfd_settime(beats->timer, TFD_TIMER_ABSTIME,
				&(struct itimerspec){ .it_value = timespec_of(due_ns) }, NULL);
		beats->timer_ns = due_ns;
	}
	for (unsigned int i = 0; i < beats->unsent && beats->socket >= 0; i++)
		send(beats->socket, &beats->outbox[i], sizeof(*beats->outbox),
		     MSG_DONTWAIT | MSG_NOSIGNAL);
	beats->unsent = 0;
	beats->changed = false;
}
