/* SPDX-License-Identifier: MIT */
/* Makes up what the sampler saw of a game that draws every 10 ms, and plays it into a scene. */
#ifndef TESTS_UNIT_SAMPLE_H
#define TESTS_UNIT_SAMPLE_H

#include <stdio.h>

#include "cli/analysis/rules.h"
#include "cli/view/cause.h"
#include "scene.h"

#define GAME_PID 91
#define SWAY_PID 50
#define MS(ms) llround((double)(ms)*NS_PER_MS)

static struct sample {
	struct evidence head;
	struct thread_evidence threads[MAX_THREADS_GIVEN];
	struct process_evidence rivals[MAX_RIVALS];
	/* The first of the threads, which works for 2 ms in each frame. */
	struct thread_evidence *main;
} sample;

/* To a counter at that moment, and so at the later ones too. */
static inline void add_from(int64_t values[MOMENT_COUNT], enum moment moment, int64_t more)
{
	for (; moment < MOMENT_COUNT; moment++)
		values[moment] += more;
}

/* From that look on. Each call is a new sleep. */
static inline struct thread_evidence *seen_from(struct thread_evidence *thread, int look,
						char state, const char *wchan)
{
	struct look *added;

	thread->look_count = look ? thread->look_count : 0;
	added = &thread->looks[thread->look_count++];
	*added = (struct look){ .time_ns = sample.head.looks_ns[look], .state = { state } };
	snprintf(added->wchan, sizeof(added->wchan), "%s", wchan);
	return thread;
}

static inline struct thread_evidence *seen(struct thread_evidence *thread, char state,
					   const char *wchan)
{
	return seen_from(thread, 0, state, wchan);
}

/* It has not run since the base, and waits for a lock. */
static inline struct thread_evidence *idle_thread(const char *name)
{
	struct thread_evidence *thread = &sample.threads[sample.head.threads++];

	*thread = (struct thread_evidence){ .pid = GAME_PID,
					    .tid = GAME_PID + sample.head.threads - 1,
					    .last_state = "S" };
	snprintf(thread->name, sizeof(thread->name), "%s", name);
	return seen(thread, 'S', "futex_wait_queue");
}

/* It wakes once in each frame that is not late. */
static inline struct thread_evidence *paced_thread(const char *name, double work_ms)
{
	struct thread_evidence *thread = idle_thread(name);

	for (enum moment moment = MOMENT_DUE; moment < MOMENT_COUNT; moment++) {
		thread->slices[moment] = sample.head.frames[moment];
		thread->ran_ns[moment] =
			MS(work_ms) * (sample.head.frames[moment] -
				       (moment > MOMENT_DUE && !sample.head.is_slow));
	}
	return thread;
}

static inline struct thread_evidence *sway_thread(void)
{
	struct thread_evidence *thread = paced_thread("sway", 1);

	thread->pid = thread->tid = SWAY_PID;
	return seen(thread, 'S', "do_epoll_wait");
}

/* These two are of the time from the frame's being overdue until it came. */
static inline struct thread_evidence *runs(struct thread_evidence *thread, double ms)
{
	add_from(thread->ran_ns, MOMENT_CAME, MS(ms));
	return seen(thread, 'R', "");
}

static inline struct thread_evidence *waits(struct thread_evidence *thread, double ms)
{
	add_from(thread->waited_ns, MOMENT_CAME, MS(ms));
	return seen(thread, 'R', "");
}

static inline struct thread_evidence *polls(struct thread_evidence *thread)
{
	return seen(thread, 'S', "poll_schedule_timeout.constprop.0");
}

static inline void rival(const char *comm, double ran_ms, double after_ms)
{
	struct process_evidence *added = &sample.rivals[sample.head.rivals++];

	*added = (struct process_evidence){ .ran_ns = MS(ran_ms), .after_ns = MS(after_ms) };
	snprintf(added->comm, sizeof(added->comm), "%s", comm);
}

/* The scene's next frame takes @ms, and is overdue after 15. The base is a second before that. */
static inline struct thread_evidence *sample_late(double ms)
{
	static const int looks_ms[MAX_LOOKS] = { 0, 4, 12, 28, 60, 124, 400, 1500 };
	int64_t from_ns = (scene.now_ns ?: SCENE_START_NS) - MS(5), due_ns = from_ns + MS(15);
	int64_t to_ns = from_ns + MS(ms);

	sample.head = (struct evidence){
		.from_ns = from_ns,
		.pid = GAME_PID,
		.exe = "game",
		.usual_ns = MS(10),
		.overdue_ns = due_ns,
		.to_ns = to_ns,
		.times_ns = { due_ns - NS_PER_S, due_ns, to_ns, to_ns + MS(50) },
		.frames = { 0, 100, 101, 106 },
		.cpus = 1,
	};
	for (int i = 0; i < MAX_LOOKS && due_ns + MS(looks_ms[i]) < to_ns; i++)
		sample.head.looks_ns[i] = due_ns + MS(looks_ms[i]);
	return sample.main = paced_thread("game", 2);
}

/* The next eight frames take @ms each, and the main thread works for @work_ms of that. */
static inline struct thread_evidence *sample_slow(double ms, double work_ms)
{
	int64_t from_ns = (scene.now_ns ?: SCENE_START_NS) - MS(5), to_ns = from_ns + 8 * MS(ms);

	sample.head = (struct evidence){
		.from_ns = from_ns,
		.pid = GAME_PID,
		.is_slow = true,
		.usual_ns = MS(ms),
		.overdue_ns = from_ns,
		.to_ns = to_ns,
		.times_ns = { from_ns, from_ns, to_ns, to_ns },
		.frames = { 0, 0, 8, 8 },
		.cpus = 1,
	};
	for (int i = 0; i < MAX_LOOKS; i++)
		sample.head.looks_ns[i] = from_ns + MS(ms * (i + 0.5));
	return sample.main = paced_thread("game", work_ms);
}

static inline void sample_give(event_sink *sink, void *data)
{
	struct event event;

	for (int i = 0; i < sample.head.threads + sample.head.rivals; i++) {
		bool is_thread = i < sample.head.threads;

		event_init(&event, is_thread ? EVENT_EVIDENCE_THREAD : EVENT_EVIDENCE_PROCESS);
		event.time_ns = sample.head.from_ns;
		if (is_thread)
			event.thread = sample.threads[i];
		else
			event.rival = sample.rivals[i - sample.head.threads];
		sink(data, &event);
	}
	event_init(&event, EVENT_EVIDENCE);
	event.time_ns = sample.head.from_ns;
	event.evidence = sample.head;
	sink(data, &event);
}

static inline const char *to_store(void *store, const struct event *event)
{
	store_add(store, event);
	return NULL;
}

static struct store sample_store;

/* Returns false if the store refuses it. */
static inline bool sample_inquire(struct inquiry *inquiry)
{
	store_free(&sample_store);
	sample_store = (struct store){};
	sample_give(to_store, &sample_store);
	if (sample_store.set_count)
		inquiry_start(inquiry, store_set(&sample_store, 0), sample.head.from_ns,
			      evidence_end_ns(&sample.head));
	return sample_store.set_count;
}

/* What the rules make of the sample alone, in the words of a list. */
static inline const char *named_of(bool of_program)
{
	static struct sentence words;
	struct inquiry inquiry;

	if (!sample_inquire(&inquiry))
		return "refused";
	words = cause_in_brief(
		sample.head.is_slow ?
			rules_find_steady(&inquiry, of_program, MS(10), &sample_store) :
			rules_find(&inquiry, of_program, &sample_store));
	return words.text;
}

#define assert_named(words) assert_string_equal(named_of(true), words)
#define assert_named_if(condition, words) assert_named((condition) ? (words) : "unknown")

static inline void game_open(struct scope scope)
{
	struct event window = scene_event(EVENT_WINDOW);

	scene_open(NULL, NULL, scope, MS(10));
	scene.of_window = true;
	window.window.process = (struct process){ GAME_PID, "game" };
	window.window.protocol = PROTOCOL_WAYLAND;
	scene_add(window);
}

static inline void game_move(int frames)
{
	scene_play(frames, "1");
}

static inline void game_start(int frames)
{
	game_open((struct scope){});
	game_move(frames);
}

/* The late frame of the sample comes, and so many others after it. */
static inline void game_stumble(int frames_after)
{
	sample_give(scene.sink, scene.data);
	scene_add(scene_frame(sample.head.to_ns - sample.head.from_ns));
	game_move(frames_after);
}

static inline void game_rest(double ms, int frames_after)
{
	polls(sample_late(ms));
	game_stumble(frames_after);
}

/* So many hitches in which that helper is busy; or, for NULL, in which nothing is. */
static inline void game_hitches(int count, const char *helper)
{
	while (count--) {
		sample_late(110);
		if (helper)
			runs(idle_thread(helper), 95);
		game_stumble(40);
	}
}

/* Once judged: the hitches that are put down to that. */
static inline int hitches_of(const char *words)
{
	const struct causes *causes = &scene.subject->motion.causes;
	int count = 0;

	for (size_t i = 0; i < causes->count; i++) {
		if (!strcmp(cause_in_brief(causes->at[i].finding).text, words))
			count += (int)causes->at[i].hitches;
	}
	return count;
}

#endif
