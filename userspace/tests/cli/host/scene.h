/* SPDX-License-Identifier: MIT */
/* Plays made-up streams into an analysis, or into any other sink. */
#ifndef TESTS_UNIT_SCENE_H
#define TESTS_UNIT_SCENE_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "cli/event/keys.h"
#include "cli/view/series.h"
#include "cli/view/verdict.h"

#define UNUSED __attribute__((unused))
#define SCENE_START_NS (1000 * NS_PER_S)
#define SCENE_BLANK_NS (400 * NS_PER_US)

static struct scene {
	event_sink *sink;
	void *data;
	int64_t clock, period_ns, epoch, id, flags;
	/* Then the frames are a window's, whose compositor passes each on at once. */
	bool of_window;
	/* When the last commit was shown. */
	int64_t now_ns;
	struct analysis analysis;
	/* Set by scene_judge(). */
	struct subject *subject;
	struct summary summary;
	struct sentence verdict;
} scene;

static inline struct event scene_event(enum event_kind kind)
{
	struct event event;

	event_init(&event, kind);
	event.subject.card = 0;
	event.subject.number = 38;
	return event;
}

static inline struct event scene_in_window(const struct event *event)
{
	const struct present *present = &event->present;
	struct event frame =
		scene_event(event->kind == EVENT_LOST ? EVENT_WINDOW_LOST : EVENT_WINDOW_FRAME);

	if (event->kind == EVENT_LOST) {
		frame.lost = event->lost;
		return frame;
	}
	frame.present.id = present->id;
	frame.present.outcome = present->outcome;
	frame.present.flags = present->flags;
	frame.present.submit_ns = present->submit_ns;
	frame.present.ready_ns = present->ready_ns;
	frame.present.display_ns = present->display_ns;
	frame.present.refresh = present->refresh;
	frame.present.period_ns = scene.period_ns;
	frame.present.route.exact = present_is_shown(present);
	if (present->route.callback_ns > 0)
		frame.present.route.callback_ns = present->route.callback_ns;
	if (present_is_shown(present))
		frame.present.route.submit_ns = MAX(present->submit_ns, present->ready_ns);
	return frame;
}

static inline void scene_add(struct event event)
{
	if (scene.of_window && event.kind == EVENT_EPOCH)
		return;
	if (scene.of_window && (event.kind == EVENT_PRESENT || event.kind == EVENT_LOST))
		event = scene_in_window(&event);
	assert_null(scene.sink(scene.data, &event));
}

static inline void scene_epoch(int64_t clock, bool active)
{
	struct event event = scene_event(EVENT_EPOCH);

	event.time_ns = scene.now_ns;
	event.epoch.number = ++scene.epoch;
	event.epoch.display.clock = scene.clock = clock;
	event.epoch.display.active = active;
	event.epoch.display.period_ns = scene.period_ns;
	event.epoch.display.blank_ns = SCENE_BLANK_NS;
	scene_add(event);
}

static inline int scene_free(UNUSED void **state)
{
	analysis_free(&scene.analysis);
	return 0;
}

/* With a NULL @sink, events go to scene.analysis. */
static inline void scene_open(event_sink *sink, void *data, struct scope scope, int64_t period_ns)
{
	struct event header = scene_event(EVENT_HEADER);

	analysis_free(&scene.analysis);
	scene = (struct scene){ sink ?: analysis_add, sink ? data : &scene.analysis,
				.period_ns = period_ns, .now_ns = SCENE_START_NS };
	analysis_init(&scene.analysis, &scope, &series_listener);
	scene.analysis.name = "scene";
	header.header.start_ns = SCENE_START_NS;
	header.header.start_unix_ns = 0;
	scene_add(header);
	scene_add(scene_event(EVENT_CARD));
}

/* A frame shown @interval_ns after the last commit, and submitted half a period before that. */
static inline struct event scene_frame(int64_t interval_ns)
{
	struct event event = scene_event(EVENT_PRESENT);
	struct present *present = &event.present;

	scene.now_ns += interval_ns;
	present->epoch = scene.epoch;
	present->id = ++scene.id;
	present->changes = PRESENTSTAT_CHANGE_FRAME;
	present->outcome = PRESENTSTAT_OUTCOME_SHOWN;
	present->flags = scene.flags;
	present->display_ns = scene.now_ns;
	present->submit_ns = scene.now_ns - scene.period_ns / 2;
	present->process = (struct process){ 91, "game" };
	if (scene.clock == PRESENTSTAT_CLOCK_VBLANK)
		present->refresh = scene.now_ns / scene.period_ns;
	return event;
}

/* Each digit of @gaps is a frame, so many refreshes after the last. */
static inline void scene_play(int times, const char *gaps)
{
	while (times--) {
		for (const char *gap = gaps; *gap; gap++)
			scene_add(scene_frame((*gap - '0') * scene.period_ns));
	}
}

/* A frame @gap refreshes after the last, submitted (and ready, if not 0) so many before that. */
static inline void scene_late(int gap, double submit_before, double ready_before)
{
	struct event event = scene_frame(gap * scene.period_ns);

	event.present.submit_ns = scene.now_ns - llround(submit_before * scene.period_ns);
	if (ready_before)
		event.present.ready_ns = scene.now_ns - llround(ready_before * scene.period_ns);
	scene_add(event);
}

static inline void scene_lose(int64_t count)
{
	struct event event = scene_event(EVENT_LOST);

	event.lost.count = count;
	scene.id += count;
	scene_add(event);
}

/* It keeps the recording that scene_judge() ended, as one of two to compare. */
static inline const struct summary *scene_keep(int side)
{
	static struct analysis kept[2];
	static struct summary sides[2];

	analysis_free(&kept[side]);
	kept[side] = scene.analysis;
	scene.analysis = (struct analysis){};
	scene.subject->timeline = &kept[side].timeline;
	sides[side] = scene.summary;
	return sides;
}

/* Ends the recording @after_ns after its last commit. */
static inline enum health scene_judge(int64_t after_ns)
{
	struct event end = scene_event(EVENT_END);
	struct verdict verdict;

	end.time_ns = scene.now_ns + after_ns;
	scene_add(end);
	analysis_finish(&scene.analysis);
	scene.subject = scene.analysis.subjects[0];
	summarise(scene.subject, &scene.summary);
	verdict_of(&scene.summary, &verdict);
	scene.verdict = verdict_in_one(&verdict);
	return scene.summary.health;
}

#define assert_lacks(words)                                                   \
	do {                                                                  \
		if (strstr(scene.verdict.text, words))                        \
			fail_msg("'%s' has '%s'", scene.verdict.text, words); \
	} while (0)

#define assert_says(words)                                                      \
	do {                                                                    \
		if (!strstr(scene.verdict.text, words))                         \
			fail_msg("'%s' lacks '%s'", scene.verdict.text, words); \
	} while (0)

#endif
