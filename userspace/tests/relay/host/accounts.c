// SPDX-License-Identifier: MIT
/*
 * Whatever the clients do and whenever the readers look, each frame and each window is accounted
 * for. The real link, journal, source and analysis take part. ACCOUNTS_SEEDS tries more schedules.
 */
#include <stdlib.h>

/* The analysis and the relay each have a type of this name. */
#define link link_of_chain
#include "cli/analysis/analysis.h"
#undef link
#include "cli/event/keys.h"
#include "cli/live/source.h"
#include "protocols/opcodes.h"
#include "sim/random.h"
#include "wire.h"

#define SEEDS 24
#define STEPS 40
#define MOST_WINDOWS 65536
#define FIRST_ID 1000
#define BATCH 256
/* A shorter time could hide no hitch, and is not counted as unknown. */
#define NOTICEABLE_US 200000
#define OVERRUN (JOURNAL_ENTRIES + 100)

enum habit {
	READS_OFTEN,
	READS_SELDOM,
	READS_AT_THE_END,
	SELECTS_BY_NAME,
	/* These two come in the middle. */
	ASKS_FOR_HISTORY,
	COMES_LATE,
	HABIT_COUNT
};

struct reader {
	bool is_there;
	char process[16];
	struct scope scope;
	struct feed feed;
	struct reading reading;
	struct source source;
	struct analysis analysis;
	/* What the client has done in this reader's time. */
	int64_t frames, windows;
	bool has_drawn[MOST_WINDOWS];
};

static struct world {
	uint64_t random;
	uint32_t next_id;
	/* By the numbers that are their titles. */
	struct {
		uint32_t surface, toplevel;
		int64_t frames;
	} windows[MOST_WINDOWS];
	int window_count, open[MOST_WINDOWS], open_count;
	uint32_t owed[MOST_WINDOWS];
	int owed_count;
	struct reader readers[HABIT_COUNT];
} world;

static int64_t pick(int64_t least, int64_t most)
{
	return sim_between(&world.random, least, most);
}

/* The compositor notes each request for feedback. */
static void serve(void)
{
	static uint32_t words[1 << 16];
	ssize_t size = read(wire.server, words, sizeof(words));

	for (const uint32_t *at = words; at < words + size / 4; at += at[1] >> 18) {
		if (at[0] == PRESENTATION && (at[1] & 0xffff) == WP_PRESENTATION_FEEDBACK)
			world.owed[world.owed_count++] = at[3];
	}
	wire_drain(wire.client);
}

static void answer(void)
{
	int count = world.owed_count;

	for (int i = 0; i < count; i++) {
		int64_t now_ns = presentstat_now_ns();

		if (pick(0, 3))
			EVENT(world.owed[i], WP_PRESENTATION_FEEDBACK_PRESENTED, 0,
			      now_ns / NS_PER_S, now_ns % NS_PER_S, 0, 0, 0, 0);
		else
			EVENT(world.owed[i], WP_PRESENTATION_FEEDBACK_DISCARDED);
		EVENT(DISPLAY_ID, WL_DISPLAY_DELETE_ID, world.owed[i]);
	}
	world.owed_count = 0;
	serve();
}

static int open_window(void)
{
	int window = world.open[world.open_count++] = world.window_count++;
	uint32_t id = world.next_id;
	char title[16];

	world.next_id += 3;
	world.windows[window].surface = id;
	world.windows[window].toplevel = id + 2;
	REQUEST(COMPOSITOR, WL_COMPOSITOR_CREATE_SURFACE, id);
	REQUEST(WM_BASE, XDG_WM_BASE_GET_XDG_SURFACE, id + 1, id);
	REQUEST(id + 1, XDG_SURFACE_GET_TOPLEVEL, id + 2);
	snprintf(title, sizeof(title), "%d", window);
	wire_say_text(wire.client, WORDS(id + 2, XDG_TOPLEVEL_SET_TITLE), title, 0);
	serve();
	return window;
}

static void close_window(int place)
{
	int window = world.open[place];

	world.open[place] = world.open[--world.open_count];
	for (uint32_t i = 0; i < 3; i++)
		EVENT(DISPLAY_ID, WL_DISPLAY_DELETE_ID, world.windows[window].toplevel - i);
	serve();
}

static void draw(int window, int64_t frames)
{
	uint32_t surface = world.windows[window].surface, words[BATCH][7];

	world.windows[window].frames += frames;
	for (struct reader *each = world.readers; each < world.readers + HABIT_COUNT; each++) {
		if (!each->is_there && each == &world.readers[COMES_LATE])
			continue;
		each->frames += frames;
		each->windows += !each->has_drawn[window];
		each->has_drawn[window] = true;
	}
	for (int i = 0; i < MIN(frames, BATCH); i++)
		memcpy(words[i],
		       (uint32_t[]){ surface, 20 << 16 | WL_SURFACE_ATTACH, BUFFER, 0, 0, surface,
				     8 << 16 | WL_SURFACE_COMMIT },
		       sizeof(words[i]));
	for (; frames > 0; frames -= BATCH) {
		size_t size = MIN(frames, BATCH) * sizeof(words[0]);

		assert_int_equal(send(wire.client, words, size, 0), size);
		wire_turn();
		serve();
	}
}

static void arrive(enum habit habit, int64_t from_ns)
{
	struct reader *reader = &world.readers[habit];

	snprintf(reader->process, sizeof(reader->process), "accounts");
	reader->scope.selection.process = habit == SELECTS_BY_NAME ? reader->process : NULL;
	analysis_init(&reader->analysis, &reader->scope, NULL);
	reader->feed = (struct feed){ .sink = analysis_add,
				      .data = &reader->analysis,
				      .from_ns = from_ns,
				      .end_ns = INT64_MAX };
	reader->reading = (struct reading){ .feed = &reader->feed,
					    .selection = &reader->scope.selection,
					    .opened_ns = presentstat_now_ns() };
	reader->source.journal = wire.journal;
	reader->is_there = true;
}

/* A reader leaves the latest entries for later, unless its clock is ahead. */
static void look(enum habit habit, int64_t ahead_ns)
{
	struct reader *reader = &world.readers[habit];

	reader->reading.now_ns = presentstat_now_ns() + ahead_ns;
	if (reader->is_there)
		source_read(&reader->source, &reader->reading);
}

static void leave(enum habit habit)
{
	struct reader *reader = &world.readers[habit];
	struct event end;

	reader->reading.is_final = true;
	look(habit, 0);
	event_init(&end, EVENT_END);
	end.time_ns = presentstat_now_ns();
	analysis_add(&reader->analysis, &end);
	analysis_finish(&reader->analysis);
}

static int64_t begin(uint64_t seed)
{
	int64_t start_ns = presentstat_now_ns();

	memset(&world, 0, sizeof(world));
	world.random = seed;
	world.next_id = FIRST_ID;
	wire_open(NULL);
	wire_connect(20);
	if (seed % 2)
		wire_say_text(wire.server, WORDS(REGISTRY, 0, 78), "gamescope_control", 1);
	for (enum habit habit = 0; habit < ASKS_FOR_HISTORY; habit++)
		arrive(habit, start_ns);
	return start_ns;
}

static void end(void)
{
	for (enum habit habit = 0; habit < HABIT_COUNT; habit++)
		analysis_free(&world.readers[habit].analysis);
	wire_close(NULL);
}

static void hang_up(void)
{
	link_close(wire.link);
	wire.link = NULL;
}

static void take_step(void)
{
	int64_t choice = world.open_count ? pick(0, 39) : 0;
	int place = world.open_count ? pick(0, world.open_count - 1) : 0;

	if (choice < 8) {
		draw(open_window(), pick(1, 30));
	} else if (choice < 18) {
		draw(world.open[place], pick(1, 300));
	} else if (choice < 24) {
		answer();
	} else if (choice < 30) {
		close_window(place);
	} else if (choice < 32) {
		REQUEST(world.windows[world.open[place]].toplevel, XDG_TOPLEVEL_DESTROY);
	} else if (choice < 35) {
		draw(world.open[place], pick(JOURNAL_ENTRIES / 2, OVERRUN));
	} else if (choice < 37) {
		for (int left = pick(1, JOURNAL_WINDOWS + 50); left; left--) {
			draw(open_window(), pick(1, 15));
			close_window(world.open_count - 1);
		}
	} else if (choice < 38) {
		for (int left = pick(0, 3) ? JOURNAL_WINDOWS : MAX_SURFACES; left; left--)
			draw(open_window(), 1);
	} else {
		while (world.open_count > 2)
			close_window(pick(0, world.open_count - 1));
	}
}

/* Returns the reasons for which something was not measured, as bits. */
static unsigned int check(enum habit habit, uint64_t seed)
{
	const struct reader *reader = &world.readers[habit];
	const struct analysis *analysis = &reader->analysis;
	int64_t frames = analysis->forgotten_frames;
	int64_t windows = analysis->forgotten_windows + analysis->count;
	unsigned int reasons = 0;
	bool may_count_twice;

	for (size_t i = 0; i < analysis->count; i++) {
		const struct subject *subject = analysis->subjects[i];
		int64_t own = subject_frame_count(subject) + subject->lost;

		frames += own;
		assert_int_equal(subject->missing, 0);
		if (subject->facts.title[0])
			assert_true(own <=
				    world.windows[strtol(subject->facts.title, NULL, 10)].frames);
	}
	for (int reason = 0; reason < UNMEASURED_REASON_COUNT; reason++) {
		frames += analysis->lacks.of[reason].frames;
		windows += analysis->lacks.of[reason].windows;
		reasons |= analysis->lacks.of[reason].any << reason;
	}
	/* A window that is missing in part is listed too, and so is one that only stood there. */
	may_count_twice = habit >= SELECTS_BY_NAME || (reasons & 1 << UNMEASURED_WINDOWS);
	if (frames != reader->frames || (windows > reader->windows && !may_count_twice) ||
	    windows < reader->windows)
		fail_msg("seed %d, reader %d: %ld of %ld frames, %ld of %ld windows", (int)seed,
			 habit, (long)frames, (long)reader->frames, (long)windows,
			 (long)reader->windows);
	return reasons;
}

static unsigned int play(uint64_t seed)
{
	int64_t start_ns = begin(seed), arrival = pick(0, STEPS - 1);
	unsigned int reasons = 0;

	for (int step = 0; step < STEPS; step++) {
		if (step == arrival) {
			answer();
			arrive(ASKS_FOR_HISTORY, start_ns);
			arrive(COMES_LATE, presentstat_now_ns());
			look(COMES_LATE, 0);
		}
		take_step();
		look(READS_OFTEN, NS_PER_S);
		for (enum habit habit = READS_SELDOM; habit < HABIT_COUNT; habit++) {
			if (habit != READS_AT_THE_END && !pick(0, 7))
				look(habit, pick(0, 1) * NS_PER_S);
		}
	}
	hang_up();
	for (enum habit habit = 0; habit < HABIT_COUNT; habit++) {
		leave(habit);
		reasons |= check(habit, seed);
	}
	end();
	return reasons;
}

static void each_frame_and_window_is_listed_or_counted(UNUSED void **state)
{
	uint64_t seeds = strtoul(getenv("ACCOUNTS_SEEDS") ?: "", NULL, 10) ?: SEEDS;
	unsigned int reasons = 0;

	for (uint64_t seed = 1; seed <= seeds; seed++)
		reasons |= play(seed);
	for (int reason = UNMEASURED_OVERRUN; reason <= UNMEASURED_SURFACES; reason++)
		assert_true(reasons & 1 << reason);
}

static void draw_and_answer(int window, int frames)
{
	while (frames--) {
		draw(window, 1);
		answer();
	}
}

static struct subject *subject_of(enum habit habit, int window)
{
	const struct analysis *analysis = &world.readers[habit].analysis;

	for (size_t i = 0; i < analysis->count; i++) {
		if (strtol(analysis->subjects[i]->facts.title, NULL, 10) == window)
			return analysis->subjects[i];
	}
	fail_msg("window %d is not listed", window);
	return NULL;
}

static void
a_window_that_keeps_its_slot_has_its_own_loss_and_that_time_is_unknown(UNUSED void **state)
{
	int loses_last, loses_all, loses_first;

	begin(1);
	draw_and_answer(loses_last = open_window(), 20);
	look(READS_SELDOM, NS_PER_S);
	draw_and_answer(loses_last, 7);
	draw_and_answer(loses_all = open_window(), 50);
	draw_and_answer(loses_first = open_window(), 3);
	usleep(NOTICEABLE_US);
	close_window(1);
	draw(open_window(), OVERRUN);
	answer();
	draw_and_answer(loses_first, 20);
	leave(READS_SELDOM);
	assert_int_equal(check(READS_SELDOM, 1), 0);
	assert_int_equal(subject_of(READS_SELDOM, loses_last)->lost, 7);
	assert_int_equal(subject_of(READS_SELDOM, loses_all)->lost, 50);
	assert_int_equal(subject_of(READS_SELDOM, loses_first)->lost, 3);
	for (int window = loses_last; window <= loses_first; window++) {
		assert_true(subject_of(READS_SELDOM, window)->listed);
		assert_true(subject_of(READS_SELDOM, window)->motion.unknown_ns > 0);
	}
	end();
}

static void a_loss_that_reaches_past_the_end_is_told_without_a_number(UNUSED void **state)
{
	struct reader *reader = &world.readers[READS_SELDOM];
	const struct lack *lack = &reader->analysis.lacks.of[UNMEASURED_OVERRUN];

	begin(1);
	draw_and_answer(open_window(), 20);
	look(READS_SELDOM, NS_PER_S);
	draw_and_answer(0, 5);
	usleep(NOTICEABLE_US);
	reader->feed.end_ns = presentstat_now_ns();
	draw(0, OVERRUN);
	answer();
	leave(READS_SELDOM);
	assert_true(lack->any && lack->uncounted && !lack->frames);
	assert_true(subject_of(READS_SELDOM, 0)->motion.unknown_ns > 0);
	end();
}

static void
past_the_limit_on_objects_frames_are_still_seen_and_the_limit_is_told(UNUSED void **state)
{
	begin(1);
	for (int i = 0; i < MAX_OBJECTS; i++) {
		REQUEST(SHM, WL_SHM_CREATE_POOL, world.next_id++, 4096);
		serve();
	}
	draw_and_answer(open_window(), 20);
	leave(READS_OFTEN);
	assert_int_equal(check(READS_OFTEN, 1), 1 << UNMEASURED_OBJECTS);
	end();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_frame_and_window_is_listed_or_counted),
		cmocka_unit_test(
			a_window_that_keeps_its_slot_has_its_own_loss_and_that_time_is_unknown),
		cmocka_unit_test(a_loss_that_reaches_past_the_end_is_told_without_a_number),
		cmocka_unit_test(
			past_the_limit_on_objects_frames_are_still_seen_and_the_limit_is_told),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
