// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/cmd/top/monitor.h"
#include "cli/event/keys.h"
#include "cli/util/buffer.h"
#include "cli/view/series.h"

#define MOST_EVENTS ((size_t)16384)
/* Frames from before the recent past, by which the judge knows what was usual. */
#define CONTEXT_FRAMES 32
/* Judging is most of top's cost, and a steady picture gets the same words each time. */
#define STEADY_NS (2 * NS_PER_S)
/* Of a frame time. It is well under any difference that the judge takes for a fault. */
#define STEADY_PARTS 20

void monitor_init(struct monitor *monitor, const struct subject_id *id, const struct event *card)
{
	*monitor = (struct monitor){ .id = *id, .card = *card };
}

static void forget_oldest(struct monitor *monitor, size_t count)
{
	if (!count)
		return;
	for (size_t i = 0; i < count; i++) {
		enum event_kind kind = monitor->events[i]->kind;

		if (kind == EVENT_EPOCH || kind == EVENT_WINDOW)
			memcpy(&monitor->epoch, monitor->events[i], event_types[kind].size);
		free(monitor->events[i]);
	}
	monitor->count -= count;
	memmove(monitor->events, monitor->events + count, monitor->count * sizeof(void *));
}

void monitor_reset(struct monitor *monitor)
{
	forget_oldest(monitor, monitor->count);
	monitor->panel.earlier = (struct earlier){};
	monitor->settled = monitor->steady = false;
}

void monitor_free(struct monitor *monitor)
{
	monitor_reset(monitor);
	free(monitor->events);
	panel_free(&monitor->panel);
}

/* Returns whether @event is a frame like the last that was judged. */
static bool note_shape(struct monitor *monitor, const struct event *event)
{
	const struct frame_shape *judged = &monitor->judged;
	const struct present *present = &event->present;
	struct frame_shape *last = &monitor->last;

	if (!event_has_present(event) || !present_is_frame(present) || !present_is_shown(present))
		return false;
	last->frame_ns = present->display_ns - last->display_ns;
	last->display_ns = present->display_ns;
	last->latency_ns =
		is_known(present->submit_ns) ? present->display_ns - present->submit_ns : 0;
	return llabs(last->frame_ns - judged->frame_ns) <= judged->frame_ns / STEADY_PARTS &&
	       llabs(last->latency_ns - judged->latency_ns) <= judged->frame_ns / 2;
}

void monitor_add(struct monitor *monitor, const struct event *event)
{
	size_t size = event_types[event->kind].size;

	/* Only the latest counters matter, and a stall can give them for hours. */
	if (event->kind == EVENT_COUNTERS && monitor->count &&
	    monitor->events[monitor->count - 1]->kind == EVENT_COUNTERS)
		free(monitor->events[--monitor->count]);
	if (monitor->count == MOST_EVENTS)
		forget_oldest(monitor, MOST_EVENTS / 8);
	monitor->events =
		array_grow(monitor->events, monitor->count, &monitor->capacity, sizeof(void *));
	monitor->events[monitor->count++] = memcpy(must(malloc(size)), event, size);
	monitor->settled = false;
	monitor->steady &= note_shape(monitor, event);
}

bool monitor_is_due(const struct monitor *monitor, int64_t now_ns)
{
	return !monitor->settled && !(monitor->steady && now_ns - monitor->judged_ns < STEADY_NS &&
				      now_ns - monitor->last.display_ns < PAUSE_NS);
}

/* Forgets what is no longer needed. Returns the time of the last frame before the recent past, or
 * 0. */
static int64_t trim(struct monitor *monitor)
{
	int64_t before_ns = 0;
	int context = 0;

	monitor->latest_ns = UNKNOWN;
	for (size_t i = monitor->count; i--;) {
		const struct present *present = &monitor->events[i]->present;

		if (!event_has_present(monitor->events[i]) || !present_is_frame(present) ||
		    !present_is_shown(present))
			continue;
		monitor->latest_ns = MAX(monitor->latest_ns, present->display_ns);
		if (monitor->latest_ns - present->display_ns < MONITOR_RECENT_NS)
			continue;
		before_ns = MAX(before_ns, present->display_ns);
		if (++context == CONTEXT_FRAMES) {
			forget_oldest(monitor, i);
			break;
		}
	}
	return before_ns;
}

void recent_probes_add(struct recent_probes *probes, const struct event *event)
{
	size_t size = event_types[EVENT_PROBE].size, place;

	if (probes->count == MOST_PROBES) {
		free(probes->events[0]);
		memmove(probes->events, probes->events + 1, --probes->count * sizeof(void *));
	}
	for (place = probes->count++; place && probes->events[place - 1]->time_ns > event->time_ns;
	     place--)
		probes->events[place] = probes->events[place - 1];
	probes->events[place] = memcpy(must(malloc(size)), event, size);
}

const struct event *recent_probes_last(const struct recent_probes *probes)
{
	return probes->count ? probes->events[probes->count - 1] : NULL;
}

void recent_probes_clear(struct recent_probes *probes)
{
	while (probes->count)
		free(probes->events[--probes->count]);
}

/* Replays, from @next on, the probes that had ended before @frame did. Returns the next again. */
static size_t replay_probes(const struct monitor *monitor, struct analysis *analysis, size_t next,
			    const struct event *frame)
{
	int64_t until_ns = MAX(frame->present.display_ns, frame->present.submit_ns);

	for (; next < monitor->probes->count; next++) {
		const struct event *probe = monitor->probes->events[next];

		if (probe->time_ns > until_ns)
			break;
		if (monitor->id.kind == SUBJECT_WINDOW || monitor->id.card == probe->subject.card)
			analysis_add(analysis, probe);
	}
	return next;
}

static void replay(struct monitor *monitor, struct analysis *analysis, const struct header *header,
		   int64_t now_ns)
{
	struct event event = { .kind = EVENT_HEADER, .header = *header };

	/* Reaching back to 0 puts the time asked for on the events' own clock. */
	event.header.since_ns = header->start_ns;
	analysis_add(analysis, &event);
	if (monitor->card.subject.kind)
		analysis_add(analysis, &monitor->card);
	if (monitor->epoch.subject.kind)
		analysis_add(analysis, &monitor->epoch);
	/* Even with no events left, there is a subject. */
	event_init(&event, EVENT_HISTORY);
	event.subject = monitor->id;
	analysis_add(analysis, &event);
	for (size_t i = 0, next_probe = 0; i < monitor->count; i++) {
		if (monitor->probes && event_has_present(monitor->events[i]))
			next_probe =
				replay_probes(monitor, analysis, next_probe, monitor->events[i]);
		analysis_add(analysis, monitor->events[i]);
	}
	event_init(&event, EVENT_END);
	event.time_ns = now_ns;
	analysis_add(analysis, &event);
	analysis_finish(analysis);
}

void monitor_judge(struct monitor *monitor, const struct header *header, double target_fps,
		   int64_t now_ns, struct judgement *judgement)
{
	struct analysis *analysis = &judgement->analysis;
	int64_t before_ns = trim(monitor);
	struct scope scope = { .target_fps = target_fps, .from_ns = before_ns ? before_ns + 1 : 0 };
	struct subject *subject;

	analysis_init(analysis, &scope, &series_listener);
	analysis->timeline.is_live = true;
	replay(monitor, analysis, header, now_ns);
	subject = analysis->subjects[0];
	summarise(subject, &judgement->summary);

	monitor->rank = subject_rank(subject);
	monitor->health = judgement->summary.health;
	monitor->has_frames = subject_has_frames(subject);
	monitor->has_lost = subject->lost;
	monitor->is_stalled = subject->stalled_ns;
	monitor->active = panel_is_active(subject);
	monitor->judged_ns = now_ns;
	monitor->judged = monitor->last;
	monitor->steady =
		before_ns && monitor->health == HEALTH_SMOOTH && !subject->motion.hitches.count;
	/* Against a target, a pause goes on costing. Otherwise it need only become the longest. */
	monitor->settled = !monitor->active || !monitor->has_frames ||
			   (!target_fps && subject->motion.pauses.kept &&
			    subject->motion.pauses.frames[0].time.unfinished &&
			    subject->motion.pauses.frames[0].present.display_ns == now_ns);
}

int64_t monitor_lost_frames(const struct monitor *monitor)
{
	int64_t frames = 0;

	for (size_t i = 0; i < monitor->count; i++) {
		if (monitor->events[i]->kind == EVENT_WINDOW_LOST)
			frames = MIN(frames + monitor->events[i]->lost.count, EVENT_MAX_VALUE);
	}
	return frames;
}
