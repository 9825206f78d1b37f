/* SPDX-License-Identifier: MIT */
/* A seeded source of frames, on a display or in a window, from 24 to 500 Hz, fixed or variable. */
#ifndef TESTS_CLI_SOURCE_H
#define TESTS_CLI_SOURCE_H

#include <stdlib.h>

#include "scene.h"

enum kind {
	FIXED,
	VARIABLE,
	/* Flips wait for a refresh, and are reported a little late. */
	NO_COUNTER,
	KINDS
};

static struct {
	enum kind kind;
	double hz, fps;
	/* When the source has its next frame ready. */
	double ready_ns;
} source;

static inline double between(double least, double most)
{
	return least + drand48() * (most - least);
}

static inline void start(int round, bool targeted)
{
	static const double common_hz[] = { 24, 30, 40,	 41,  48,  50, 59.94,
					    60, 75, 120, 144, 240, 500 };

	srand48(round);
	source.kind = round % KINDS;
	source.hz = round % 2 ? common_hz[lrand48() % COUNT_OF(common_hz)] :
				24 * pow(500 / 24.0, drand48());
	source.fps = source.hz;
	if (source.hz >= 40 && lrand48() % 4)
		source.fps = lrand48() % 4 ? 20 * pow(source.hz / 40, drand48()) :
			     lrand48() % 2 ? 20 :
					     source.hz / 2;
	scene_open(NULL, NULL, (struct scope){ .target_fps = targeted ? source.fps : 0 },
		   llround(NS_PER_S / source.hz));
	scene.of_window = round / 6 % 2;
	scene_epoch(source.kind == NO_COUNTER ? PRESENTSTAT_CLOCK_IMMEDIATE :
						PRESENTSTAT_CLOCK_VBLANK,
		    true);
	scene.flags = source.kind == VARIABLE ? PRESENTSTAT_PRESENT_VRR : 0;
	source.ready_ns = between(0.01, 0.99) * scene.period_ns;
}

/* The frame that is ready @after_ns after the last. */
static inline struct event next_frame(double after_ns)
{
	double shown_ns = source.ready_ns += after_ns;

	if (source.kind != VARIABLE)
		shown_ns = ceil(shown_ns / scene.period_ns) * scene.period_ns;
	if (source.kind != FIXED)
		shown_ns += between(0, fmin(0.3 * NS_PER_MS, scene.period_ns / 8.0));
	return scene_frame(SCENE_START_NS + llround(shown_ns) - scene.now_ns);
}

/* Returns its frame time. */
static inline int64_t show(double after_ns)
{
	int64_t last_ns = scene.now_ns;

	scene_add(next_frame(after_ns));
	return scene.now_ns - last_ns;
}

static inline double pace_ns(void)
{
	return scene.period_ns * source.hz / source.fps;
}

static inline void move(double seconds)
{
	for (int frames = (int)(seconds * source.fps); frames; frames--)
		show(pace_ns());
}

#define check(holds, round) check_that(holds, #holds, round)

static inline void check_that(bool holds, const char *what, int round)
{
	if (!holds)
		fail_msg("%s: round %d, kind %d, window %d, %.3f fps on %.3f Hz: %s", what, round,
			 source.kind, scene.of_window, source.fps, source.hz, scene.verdict.text);
}

#endif
