// SPDX-License-Identifier: MIT
/* What the statistics and the pacer promise, each run alike on a CRTC and in a window. */
#include "screen.h"

#define IMMEDIATE PRESENTSTAT_FRAME_IMMEDIATE
#define REPLACE PRESENTSTAT_FRAME_REPLACE
#define THREAD PRESENTSTAT_QUEUE_THREAD
/* The first frames find the display, and how early a compositor needs one. */
#define SETTLING 16
#define EVEN_FRAMES 24
#define ROUNDING_NS 5000

/* Each check says what its row's numbers mean. */
struct statement {
	const char *name;
	void (*check)(const int *numbers);
	uint32_t length, queue_flags;
	int numbers[12];
};

static struct screen screen;
static struct presentstat_token tokens[128];
static uint64_t paced;

static void take_back(void)
{
	struct presentstat_release release;

	while (!presentstat_queue_acquire(screen.queue, 0, &release))
		assert_int_equal(release.outcome == PRESENTSTAT_OUTCOME_SHOWN,
				 !!screen_record(&screen, release.id - screen.base).outcome);
}

static void queue(uint64_t id, uint32_t sync_interval, uint32_t flags)
{
	struct presentstat_frame frame = screen_frame(&screen, id);

	frame.sync_interval = sync_interval;
	frame.flags = flags;
	assert_ok(presentstat_queue_present(screen.queue, &frame, FOREVER));
}

static void drain(void)
{
	assert_ok(presentstat_queue_wait_idle(screen.queue, FOREVER));
	take_back();
}

/* A compositor that draws in software is slow for a while after a window has opened. */
static void warm_up(void)
{
	int steady_rounds = desk_is_mutter() ? 5 : 1;
	struct presentstat_present first, last;

	for (int tries = 0; tries < 20 && steady_rounds; tries++) {
		for (uint64_t id = 1; id <= SETTLING; id++) {
			queue(id, 1, 0);
			take_back();
		}
		drain();
		first = screen_record(&screen, 4);
		last = screen_record(&screen, SETTLING);
		screen.base += SETTLING;
		steady_rounds -= last.refresh - first.refresh == SETTLING - 4;
	}
}

static int64_t refresh_of(uint64_t id)
{
	struct presentstat_present record = screen_record(&screen, id);

	assert_int_equal(record.outcome, PRESENTSTAT_OUTCOME_SHOWN);
	return (int64_t)record.refresh;
}

/* The first sample in which that frame is on screen, which must agree with the module. */
static struct presentstat_sample sample_at(uint64_t id)
{
	struct presentstat_sample sample;

	do {
		guest_sleep_until(guest_now_ns() + GUEST_MS);
		assert_ok(presentstat_queue_get_sample(screen.queue, &sample));
	} while (sample.stats.present_id < screen.base + id);
	assert_int_equal(sample.stats.present_id, screen.base + id);
	assert_int_equal(sample.stats.present_refresh, refresh_of(id));
	assert_int_equal(sample.stats.present_ns, screen_record(&screen, id).display_ns);
	return sample;
}

static void nothing_shown(const int *numbers)
{
	struct presentstat_sample first, second;
	struct presentstat_comparison result;

	(void)numbers;
	assert_ok(presentstat_queue_get_sample(screen.queue, &first));
	assert_ok(presentstat_queue_get_sample(screen.queue, &second));
	assert_bits_set(first.flags, PRESENTSTAT_SAMPLE_DISJOINT);
	assert_bits_clear(second.flags, PRESENTSTAT_SAMPLE_DISJOINT);
	assert_int_equal(second.stats.present_id, 0);
	assert_refused(presentstat_compare(&first, &second,
					   &(struct presentstat_schedule){ .sync_interval = 1 },
					   &result),
		       ENODATA);
}

/* Frames A to E go in at once. The flags of C and D; A's sync interval; the id that is compared
 * with A, and the net; then each frame's refresh after A's, or -1. */
static void five_frames(const int *numbers)
{
	static const uint64_t ids[] = { 1, 2, 3, 7, 8 };
	struct presentstat_sample earlier, later;
	struct presentstat_comparison result;
	uint64_t submitted[ARRAY_SIZE(ids)];

	warm_up();
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		queue(ids[i], i ? 1 : numbers[2], i == 2 || i == 3 ? numbers[i - 2] : 0);
		submitted[i] = screen.base + ids[i];
	}
	earlier = sample_at(1);
	assert_int_equal(earlier.stats.submitted_id, screen.base + 8);
	later = sample_at(numbers[3]);
	assert_ok(presentstat_compare(&earlier, &later,
				      &(struct presentstat_schedule){ 1, submitted, 5, { 0 } },
				      &result));
	assert_int_equal(result.net, numbers[4]);
	drain();
	for (size_t i = 1; i < ARRAY_SIZE(ids); i++)
		assert_int_equal(screen_record(&screen, ids[i]).outcome ?
					 refresh_of(ids[i]) - refresh_of(1) :
					 -1,
				 numbers[4 + i]);
}

/* The sync interval; how long the caller is busy after each frame, in ms. */
static void sync_interval(const int *numbers)
{
	warm_up();
	for (uint64_t id = 1; id <= EVEN_FRAMES; id++) {
		queue(id, numbers[0], 0);
		guest_sleep_until(guest_now_ns() + numbers[1] * GUEST_MS);
		take_back();
	}
	drain();
	for (uint64_t id = SETTLING / 2; id <= EVEN_FRAMES; id++)
		assert_int_equal(refresh_of(id) - refresh_of(id - 1), numbers[0]);
}

static void full_queue(const int *numbers)
{
	struct presentstat_frame third;

	(void)numbers;
	warm_up();
	queue(1, 1, 0);
	queue(2, 1, 0);
	third = screen_frame(&screen, 3);
	assert_refused(presentstat_queue_present(screen.queue, &third, 0), EAGAIN);
	assert_ok(presentstat_queue_present(screen.queue, &third, FOREVER));
	assert_refused(presentstat_queue_present(screen.queue, &third, FOREVER), EINVAL);
	drain();
	assert_true(refresh_of(3) > refresh_of(2));
	assert_refused(
		presentstat_queue_acquire(screen.queue, 0, &(struct presentstat_release){ 0 }),
		ETIMEDOUT);
}

static void late_frame_in_the_sync_count(const int *numbers)
{
	uint64_t counts[6];

	(void)numbers;
	warm_up();
	for (uint64_t id = 1; id <= ARRAY_SIZE(counts); id++)
		queue(id, id == 3 ? 2 : 1, 0);
	for (uint64_t id = 1; id <= ARRAY_SIZE(counts); id++)
		counts[id - 1] = sample_at(id).stats.sync_refresh;
	for (size_t i = 1; i < ARRAY_SIZE(counts); i++)
		assert_int_equal(counts[i] - counts[i - 1], i == 3 ? 2 : 1);
}

/* The flag with which frames win back the three refreshes that frame 10 loses. */
static void recovery(const int *numbers)
{
	struct presentstat_recovery state = { .queue_length = 6 };
	struct presentstat_sample sample;
	unsigned int flagged = 0, recoveries = 0;
	uint64_t offset = 0;

	warm_up();
	for (uint64_t id = 1; id <= 40; id++) {
		queue(id, id == 10 ? 4 : 1, flagged ? numbers[0] : 0);
		flagged -= !!flagged;
		take_back();
		assert_ok(presentstat_queue_get_sample(screen.queue, &sample));
		if (id <= 9)
			offset = sample.stats.present_refresh - sample.stats.present_id;
		if (presentstat_recovery_check(&state, &sample, sample.stats.present_id + offset) ==
		    PRESENTSTAT_ADVICE_CATCH_UP) {
			flagged = state.frames;
			recoveries++;
		}
	}
	drain();
	assert_int_equal(recoveries, 1);
	assert_int_equal(refresh_of(40) - refresh_of(1), 39);
}

/* The frame time in microseconds. */
static void timed_frames(const int *numbers)
{
	int64_t start_ns;

	warm_up();
	/* A quarter of a refresh off the grid, so that no frame is about halfway between two. */
	start_ns =
		screen_record(&screen, 0).display_ns + 6 * screen.period_ns + screen.period_ns / 4;
	for (int64_t id = 1; id <= 40; id++) {
		struct presentstat_frame frame = screen_frame(&screen, id);

		frame.flags = PRESENTSTAT_FRAME_TIMED;
		frame.time_ns = start_ns + id * numbers[0] * 1000;
		assert_ok(presentstat_queue_present(screen.queue, &frame, FOREVER));
		take_back();
	}
	drain();
	for (int64_t id = SETTLING / 2; id <= 40; id++)
		assert_near(screen_record(&screen, id).display_ns,
			    start_ns + id * numbers[0] * 1000, screen.period_ns / 2 + ROUNDING_NS);
}

/* It is the very first, and further ahead than a hidden window takes to be noticed. */
static void timed_frame_before_a_plain_one(const int *numbers)
{
	struct presentstat_frame frame = screen_frame(&screen, 1);

	(void)numbers;
	frame.flags = PRESENTSTAT_FRAME_TIMED;
	frame.time_ns = guest_now_ns() + GUEST_SECOND;
	assert_ok(presentstat_queue_present(screen.queue, &frame, FOREVER));
	queue(2, 1, 0);
	assert_ok(presentstat_queue_wait_idle(screen.queue, FOREVER));
	assert_true(screen_record(&screen, 2).display_ns > frame.time_ns - 2 * screen.period_ns);
	/* sway takes a second frame before it has placed the window. */
	assert_true(desk_is_sway() || refresh_of(2) > refresh_of(1));
}

static void unsynced_frames(const int *numbers)
{
	int64_t start_ns;

	(void)numbers;
	warm_up();
	start_ns = guest_now_ns();
	for (uint64_t id = 1; id <= 10; id++)
		queue(id, 0, PRESENTSTAT_FRAME_UNSYNCED);
	drain();
	assert_in_range(screen_record(&screen, 10).display_ns - start_ns, 0, 4 * screen.period_ns);
}

static void start_pacing(uint32_t length_us, uint32_t period, uint32_t flags, uint32_t offset_us)
{
	warm_up();
	paced = 0;
	assert_ok(presentstat_pacer_create(screen.queue, &screen.pacer));
	assert_int_equal(presentstat_pacer_set_interval(screen.pacer, length_us, period, flags),
			 PRESENTSTAT_PENDING);
	assert_ok(presentstat_pacer_schedule_origin(screen.pacer, offset_us));
}

static struct presentstat_pacing pacing_now(void)
{
	struct presentstat_pacing pacing;

	assert_ok(presentstat_pacer_get_pacing(screen.pacer, &pacing));
	return pacing;
}

static void play(unsigned int frames, int render_ms, uint32_t flags)
{
	while (frames--) {
		struct presentstat_token *token = &tokens[++paced];
		struct presentstat_frame frame;

		assert_ok(presentstat_pacer_wait_origin(screen.pacer, FOREVER, token));
		guest_sleep_until(token->begin_ns + render_ms * GUEST_MS);
		frame = screen_frame(&screen, paced);
		frame.flags = flags;
		assert_ok(presentstat_pacer_present(screen.pacer, token->id, &frame, 0));
		take_back();
	}
}

static uint32_t fate_of(uint64_t id)
{
	struct presentstat_token token;

	assert_ok(presentstat_pacer_get_token(screen.pacer, id, &token));
	return token.flags;
}

static void expect_even(uint64_t first, int refreshes, int64_t latency_ns)
{
	drain();
	for (uint64_t id = first; id <= paced; id++) {
		assert_int_equal(refresh_of(id) - refresh_of(id - 1), refreshes);
		assert_near(screen_record(&screen, id).display_ns, tokens[id].deadline_ns,
			    ROUNDING_NS);
		assert_near(tokens[id].deadline_ns - tokens[id].origin_ns, latency_ns, ROUNDING_NS);
		assert_bits_clear(fate_of(id),
				  PRESENTSTAT_TOKEN_MISSED | PRESENTSTAT_TOKEN_AFTER_GAP);
	}
}

/* The length in microseconds and in refreshes; the period; the offset; the usual render time and
 * that of one frame, in ms. */
static void even_frames(const int *numbers)
{
	int64_t interval_ns = numbers[1] * screen.period_ns;
	int64_t offset_ns = interval_ns * numbers[3] / numbers[0];

	start_pacing(numbers[0], numbers[2], 0, numbers[3]);
	assert_int_equal(pacing_now().refreshes, numbers[1]);
	assert_near(pacing_now().offset_ns, offset_ns, ROUNDING_NS);
	play(SETTLING + EVEN_FRAMES / 2, numbers[4], 0);
	play(1, numbers[5], 0);
	play(EVEN_FRAMES / 2, numbers[4], 0);
	expect_even(SETTLING, numbers[1], numbers[2] * interval_ns - offset_ns);
}

static void bad_settings(const int *numbers)
{
	static const uint32_t bad[][3] = {
		{ 25000, 1, 0 }, { 0, 1, 0 },	  { 33333, 0, 0 },
		{ 33333, 5, 0 }, { 33333, 1, 2 }, { 33333, 1, 1U << 31 }
	};

	(void)numbers;
	start_pacing(33333, 2, 0, 1000);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_refused(presentstat_pacer_set_interval(screen.pacer, bad[i][0], bad[i][1],
							      bad[i][2]),
			       EINVAL);
	assert_refused(presentstat_pacer_schedule_origin(screen.pacer, 33333), EINVAL);
	assert_refused(presentstat_pacer_set_rate(screen.pacer, 0.5, 1), EINVAL);
	assert_int_equal(pacing_now().refreshes, 2);
	assert_int_equal(pacing_now().period, 2);
	assert_false(pacing_now().pending);
}

static void miss(const int *numbers)
{
	(void)numbers;
	start_pacing(33333, 1, 0, 0);
	play(SETTLING, 1, 0);
	play(1, 40, 0);
	play(8, 1, 0);
	assert_bits_set(fate_of(SETTLING + 1), PRESENTSTAT_TOKEN_MISSED);
	assert_near(tokens[SETTLING + 2].origin_ns, screen_record(&screen, SETTLING + 1).display_ns,
		    ROUNDING_NS);
	expect_even(SETTLING + 2, 2, 2 * screen.period_ns);
}

static void change_of_interval(const int *numbers)
{
	(void)numbers;
	start_pacing(33333, 1, 0, 0);
	play(SETTLING, 1, 0);
	assert_ok(presentstat_pacer_set_interval(screen.pacer, 50000, 1, 0));
	assert_true(pacing_now().pending);
	play(8, 1, 0);
	assert_false(pacing_now().pending);
	assert_int_equal(refresh_of(SETTLING + 1) - refresh_of(SETTLING), 2);
	expect_even(SETTLING + 2, 3, 3 * screen.period_ns);
}

/* The flags of the interval, and of the frame. Either way it is not held for 4 refreshes. */
static void not_held(const int *numbers)
{
	start_pacing(66733, 1, numbers[0], 0);
	play(8, 1, numbers[1]);
	drain();
	for (uint64_t id = 2; id <= paced; id++)
		assert_in_range(screen_record(&screen, id).display_ns - tokens[id].origin_ns, 0,
				2 * screen.period_ns + ROUNDING_NS);
}

/* The rate in thousandths of a frame a second; how many of 100 frames find no refresh, at most. */
static void any_rate(const int *numbers)
{
	double frame_ns = 1e12 / numbers[0];
	int surplus = 0;

	start_pacing(33333, 1, 0, 0);
	assert_ok(presentstat_pacer_set_rate(screen.pacer, numbers[0] / 1e3, 3));
	play(SETTLING + 100, 1, 0);
	drain();
	for (uint64_t id = SETTLING + 1; id <= paced; id++) {
		assert_near(tokens[id].deadline_ns - tokens[SETTLING].deadline_ns,
			    (double)(id - SETTLING) * frame_ns, screen.period_ns * 9 / 8);
		assert_bits_clear(tokens[id].flags,
				  PRESENTSTAT_TOKEN_OTHER_RATE |
					  (numbers[1] ? PRESENTSTAT_TOKEN_AFTER_GAP : 0));
		if (tokens[id].flags & PRESENTSTAT_TOKEN_SURPLUS)
			surplus++;
		else
			assert_near(screen_record(&screen, id).display_ns, tokens[id].deadline_ns,
				    ROUNDING_NS);
	}
	assert_in_range(surplus, numbers[1] - !!numbers[1], numbers[1]);
}

static void display_off(const int *numbers)
{
	struct presentstat_token token;
	int err = 0;

	(void)numbers;
	start_pacing(33333, 1, 0, 0);
	play(4, 1, 0);
	screen_switch(&screen, false);
	for (int i = 0; i < 10 && !err; i++) {
		struct presentstat_frame frame = screen_frame(&screen, ++paced);

		err = presentstat_pacer_wait_origin(screen.pacer, FOREVER, &token) ?:
			      presentstat_pacer_present(screen.pacer, token.id, &frame, FOREVER);
	}
	screen_switch(&screen, true);
	assert_refused(err, ENOLINK);
}

static void event_loop(const int *numbers)
{
	(void)numbers;
	warm_up();
	for (uint64_t id = 1; id <= 5; id++)
		queue(id, 1, 0);
	while (presentstat_queue_wait_idle(screen.queue, 0)) {
		assert_true(is_readable(presentstat_queue_get_fd(screen.queue), -1));
		assert_ok(presentstat_queue_dispatch(screen.queue));
	}
	assert_int_equal(refresh_of(5) - refresh_of(1), 4);
}

static void wake_ups(const int *numbers)
{
	int fd = presentstat_queue_get_fd(screen.queue), wakes = 0;
	int64_t end_ns;

	(void)numbers;
	warm_up();
	assert_ok(presentstat_queue_dispatch(screen.queue));
	queue(1, 1, 0);
	sample_at(1);
	assert_true(is_readable(fd, 500));
	assert_ok(presentstat_pacer_create(screen.queue, &screen.pacer));
	assert_true(presentstat_pacer_set_interval(screen.pacer, 16667, 1, 0) >= 0);
	assert_ok(presentstat_pacer_schedule_origin(screen.pacer, 0));
	for (end_ns = guest_now_ns() + GUEST_SECOND / 2; guest_now_ns() < end_ns;) {
		wakes += is_readable(fd, 100);
		assert_ok(presentstat_queue_dispatch(screen.queue));
	}
	assert_in_range(wakes, 1, 70);
}

static const struct statement statements[] = {
	{ "before any frame, a sample has none and is disjoint once", nothing_shown, 3, 0, { 0 } },
	{ "five queued frames are all shown", five_frames, 5, 0, { 0, 0, 1, 3, 0, 1, 2, 3, 4 } },
	{ "so they are by a thread", five_frames, 5, THREAD, { 0, 0, 1, 3, 0, 1, 2, 3, 4 } },
	{ "an immediate frame is dropped",
	  five_frames,
	  5,
	  0,
	  { IMMEDIATE, 0, 1, 7, -1, 1, -1, 2, 3 } },
	{ "a frame replaces the last", five_frames, 5, 0, { 0, REPLACE, 1, 7, -1, 1, -1, 2, 3 } },
	{ "a repeat is counted", five_frames, 5, 0, { 0, 0, 2, 2, 1, 2, 3, 4, 5 } },
	{ "a sync interval of 2 repeats half of the refreshes", sync_interval, 3, 0, { 2 } },
	{ "a sync interval of 4 holds while the caller is busy",
	  sync_interval,
	  3,
	  THREAD,
	  { 4, 60 } },
	{ "a present that may not wait takes no id on a full queue", full_queue, 2, 0, { 0 } },
	{ "the sync count shows a late frame", late_frame_in_the_sync_count, 6, 0, { 0 } },
	{ "immediate frames recover from a glitch", recovery, 6, 0, { IMMEDIATE } },
	{ "so do frames that replace", recovery, 6, 0, { REPLACE } },
	{ "a film's frames are shown at the nearest refresh", timed_frames, 3, 0, { 41708 } },
	{ "a timed frame waits, and no plain one drops it",
	  timed_frame_before_a_plain_one,
	  3,
	  0,
	  { 0 } },
	{ "unsynced frames wait for no refresh", unsynced_frames, 3, 0, { 0 } },
	{ "an event loop advances the queue", event_loop, 5, 0, { 0 } },
	{ "its fd misses no buffer, and does not spin for an origin", wake_ups, 3, 0, { 0 } },
	{ "a length snaps to refreshes", even_frames, 4, 0, { 33333, 2, 1, 0, 1, 1 } },
	{ "so do those of three", even_frames, 4, 0, { 50000, 3, 1, 0, 1, 1 } },
	{ "an offset is scaled", even_frames, 4, 0, { 33333, 2, 2, 16666, 1, 1 } },
	{ "early frames are held", even_frames, 4, 0, { 16667, 1, 2, 0, 1, 1 } },
	{ "frames of 30 ms keep 30 fps", even_frames, 4, THREAD, { 33333, 2, 2, 0, 30, 30 } },
	{ "period 3 absorbs a frame of 31 ms", even_frames, 4, THREAD, { 16667, 1, 3, 0, 1, 31 } },
	{ "period 4 absorbs one of 45 ms", even_frames, 4, THREAD, { 16667, 1, 4, 0, 1, 45 } },
	{ "bad settings change nothing", bad_settings, 4, 0, { 0 } },
	{ "no origin comes until a late frame is shown", miss, 4, 0, { 0 } },
	{ "a change of interval waits for a frame", change_of_interval, 4, 0, { 0 } },
	{ "a ceiling lets frames come sooner",
	  not_held,
	  4,
	  0,
	  { PRESENTSTAT_INTERVAL_60FPS_PLUS } },
	{ "an immediate frame is not held for its deadline", not_held, 4, 0, { 0, IMMEDIATE } },
	{ "50 fps is kept on average", any_rate, 4, 0, { 50000 } },
	{ "so is a rate above the display's", any_rate, 4, 0, { 63000, 5 } },
	{ "a display that is switched off ends a wait", display_off, 4, 0, { 0 } },
};

static void check(void **state)
{
	const struct statement *statement = *state;

	need_exact_time();
	if (desk_is_mutter() && statement->check != five_frames)
		skip_because(
			"mutter draws in software here, and stalls too often for longer cases");
	screen_make_queue(&screen, statement->length, statement->queue_flags);
	statement->check(statement->numbers);
}

static int open_screen(void **state)
{
	(void)state;
	screen_open(&screen);
	return 0;
}

static int close_screen(void **state)
{
	(void)state;
	screen_close(&screen);
	return 0;
}

int main(void)
{
	struct CMUnitTest tests[ARRAY_SIZE(statements)];

	for (size_t i = 0; i < ARRAY_SIZE(statements); i++)
		tests[i] = (struct CMUnitTest){ statements[i].name, check, open_screen,
						close_screen, (void *)&statements[i] };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
