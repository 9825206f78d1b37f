// SPDX-License-Identifier: MIT
/* The rate that was asked for, and one hitch for one slow frame, on sway at each kind of display.
 */
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "support/user.h"
#include "windows/obstacle.h"

#define SETTLING 30
#define BETWEEN 60
#define RENDER_NS (2 * GUEST_MS)

struct display {
	const char *command;
	bool variable;
};

struct run {
	char name[80];
	const struct display *display;
	bool has_module;
	/* A length in microseconds, as a port sets it before its first frame; or else a rate. */
	uint32_t length_us;
	double fps;
};

static struct presentstat_token tokens[DESK_FRAMES];

static void play(struct desk *desk, unsigned int frames, int64_t render_ns)
{
	struct presentstat_token token;

	while (frames) {
		assert_ok(presentstat_pacer_wait_origin(desk->pacer, FOREVER, &token));
		tokens[token.id] = token;
		guest_sleep_until(token.begin_ns + render_ns);
		if (token.flags & PRESENTSTAT_TOKEN_SURPLUS)
			continue;
		desk_present(desk, token.id);
		frames--;
	}
}

static void start(struct desk *desk, const struct run *run)
{
	presentstat_window_destroy(desk->statistics);
	become(run->has_module ? ROOT : ALICE);
	assert_ok(presentstat_window_create(desk->window.display, desk->window.surface,
					    &desk->statistics));
	become(ROOT);
	desk->window.statistics = desk->statistics;
	assert_ok(presentstat_pacer_create_window(desk->statistics, &desk->pacer));
	assert_true((run->length_us ?
			     presentstat_pacer_set_interval(desk->pacer, run->length_us, 1, 0) :
			     presentstat_pacer_set_rate(desk->pacer, run->fps, 1)) >= 0);
	assert_ok(presentstat_pacer_schedule_auto(desk->pacer, PRESENTSTAT_DEFAULT_MISS_RATE, 2));
}

static int64_t shown_ns(struct desk *desk, uint64_t id)
{
	bool surplus = tokens[id].flags & PRESENTSTAT_TOKEN_SURPLUS;
	struct presentstat_present record = desk_record(desk, id - surplus);

	assert_int_equal(record.outcome, PRESENTSTAT_OUTCOME_SHOWN);
	return record.display_ns;
}

/* The frames after @first keep the rate, each to within the refresh that rounding takes. */
static void expect_rate(struct desk *desk, const struct run *run, uint64_t first, uint64_t last)
{
	double frame_ns = run->length_us ? run->length_us * 1e3 : 1e9 / run->fps;
	int64_t period_ns = desk_period_ns(desk), rounding_ns = period_ns * 17 / 16;
	struct presentstat_pacing pacing;

	assert_ok(presentstat_pacer_get_pacing(desk->pacer, &pacing));
	if (tokens[last].flags & PRESENTSTAT_TOKEN_OTHER_RATE) {
		assert_true(run->length_us);
		frame_ns = (double)pacing.interval_ns;
	}
	if (pacing.refreshes || (run->display->variable && frame_ns >= (double)period_ns))
		rounding_ns = run->display->variable ? period_ns / 8 : 0;
	for (uint64_t id = first + 1; id <= last; id++) {
		/* A variable display may show the slow frame late, and then the next ones catch up.
		 */
		uint64_t from = run->display->variable ? MIN(id - 1, first + 3) : first;
		double since_ns = (double)(id - from) * frame_ns;
		int64_t late_ns = shown_ns(desk, id) - shown_ns(desk, from) - (int64_t)since_ns;

		if ((id <= first + 3 ? late_ns : llabs(late_ns)) >
		    rounding_ns + (int64_t)(since_ns / 1000))
			fail_msg("frame %d is %.2f ms after frame %d, and %.2f after the last",
				 (int)id,
				 (double)(shown_ns(desk, id) - shown_ns(desk, first)) / 1e6,
				 (int)first,
				 (double)(shown_ns(desk, id) - shown_ns(desk, id - 1)) / 1e6);
	}
}

static void check(void **state)
{
	static const int64_t slow_ms[] = { 28, 32, 50, 70 };
	const struct run *run = *state;
	struct desk *desk;
	uint64_t first;

	tell_sway(run->display->command);
	assert_ok(desk_setup(state));
	desk = *state;
	start(desk, run);
	play(desk, SETTLING, RENDER_NS);
	first = desk->last_id;
	for (size_t i = 0; i <= ARRAY_SIZE(slow_ms); i++) {
		uint64_t last;

		play(desk, BETWEEN, RENDER_NS);
		last = desk->last_id;
		play(desk, 1, i < ARRAY_SIZE(slow_ms) ? slow_ms[i] * GUEST_MS : RENDER_NS);
		expect_rate(desk, run, first, last);
		first = desk->last_id;
	}
	assert_int_equal(!!(desk_record(desk, first).flags & PRESENTSTAT_PRESENT_VRR),
			 run->display->variable);
}

int main(void)
{
	static const struct display displays[] = {
		{ "output * mode --custom 640x480@74Hz adaptive_sync off", false },
		{ "output * mode --custom 640x480@144Hz adaptive_sync off", false },
		{ "output * mode --custom 640x480@60Hz adaptive_sync on", true },
		{ "output * mode --custom 640x480@60Hz adaptive_sync off", false },
	};
	static const struct run rates[] = { { .length_us = 16667 },
					    { .length_us = 20000 },
					    { .length_us = 31000 },
					    { .fps = 60.0988 },
					    { .fps = 60 } };
	static struct run runs[ARRAY_SIZE(displays) * ARRAY_SIZE(rates) * 2];
	struct CMUnitTest tests[ARRAY_SIZE(runs)];

	for (size_t i = 0; i < ARRAY_SIZE(runs); i++) {
		struct run *run = &runs[i];

		*run = rates[i / 2 % ARRAY_SIZE(rates)];
		run->display = &displays[i / 2 / ARRAY_SIZE(rates)];
		run->has_module = i % 2;
		snprintf(run->name, sizeof(run->name), "%g fps at %s, %s the module",
			 run->fps ?: 1e6 / run->length_us, strchr(run->display->command, '@') + 1,
			 run->has_module ? "with" : "without");
		tests[i] = (struct CMUnitTest){ run->name, check, NULL, desk_teardown, run };
	}
	return cmocka_run_group_tests(tests, NULL, NULL);
}
