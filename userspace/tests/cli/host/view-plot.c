// SPDX-License-Identifier: MIT
/* The frame-time plot of an hour at 240 Hz, judged by the SVG that it writes. */
#include <stdlib.h>

#include "cli/view/chain.h"
#include "cli/view/plot.h"
#include "cli/view/zoom.h"
#include "scene.h"

#define PERIOD_NS (NS_PER_S / 240)
#define HOUR_FRAMES 864000

static void start(double target_fps)
{
	scene_open(NULL, NULL, (struct scope){ .target_fps = target_fps }, PERIOD_NS);
	scene_epoch(PRESENTSTAT_CLOCK_VBLANK, true);
}

static char *draw(void)
{
	struct buffer svg = {};

	scene_judge(0);
	plot_write(&svg, scene.subject);
	buffer_string(&svg);
	return svg.data;
}

/* How many columns of the line rise at least @height units above their shortest frame. */
static int count_spikes(const char *svg, double height)
{
	char *at = strstr(svg, "class='line' d='") + strlen("class='line' d='");
	int spikes = 0;

	while (*at == 'M' || *at == 'L') {
		double top = strtod(strchr(at, ' '), &at);

		spikes += strtod(strchr(at, 'V') + 1, &at) - top >= height;
	}
	return spikes;
}

static void one_repeated_refresh_shows_beside_a_freeze_and_a_pause(UNUSED void **state)
{
	static const int gaps[] = { 2, 55, 600 * 240, 1 };
	char *svg;

	start(0);
	for (size_t i = 0; i < COUNT_OF(gaps); i++) {
		scene_play(HOUR_FRAMES / 4, "1");
		scene_late(gaps[i], 0.5, 0);
	}
	svg = draw();
	assert_int_equal(count_spikes(svg, 20), 2);
	assert_int_equal(count_spikes(svg, 100), 1);
	assert_non_null(strstr(svg, "pause of 600.0 s"));
	assert_in_range(strlen(svg), 1, 20000);
	free(svg);
}

static void a_rare_cause_is_not_lost_among_a_common_one(UNUSED void **state)
{
	char *svg;

	start(240);
	for (int i = 0; i < HOUR_FRAMES; i++) {
		if (i == 123456)
			scene_late(2, 1.9, 1.9);
		scene_late(3, 1.5, 0.5);
	}
	svg = draw();
	assert_non_null(strstr(svg, "driver late: 8.3 ms at 1543.208 s<"));
	assert_in_range(strlen(svg), 1, 200000);
	free(svg);
}

static void extreme_frame_times_give_finite_coordinates(UNUSED void **state)
{
	static const int64_t intervals[] = { 0, 1, NS_PER_S, EVENT_MAX_VALUE / 8 };

	for (size_t i = 0; i < COUNT_OF(intervals); i++) {
		char *svg;

		start(240);
		for (int frame = 0; frame < 6; frame++)
			scene_add(scene_frame(intervals[i]));
		svg = draw();
		assert_null(strstr(svg, "nan"));
		assert_null(strstr(svg, " inf"));
		assert_null(strstr(svg, "-inf"));
		assert_non_null(strstr(svg, "</svg>"));
		free(svg);
	}
}

/* Frames of two lengths in turn cannot share a run for being alike. */
static void the_zoom_is_bounded_and_keeps_a_spike_and_the_whole_length(UNUSED void **state)
{
	struct buffer page = {};
	int64_t all_us = 0;
	int runs = 0;
	char *at;

	start(0);
	scene_play(20000, "23");
	scene_late(55, 0.5, 0);
	scene_play(20000, "23");
	scene_judge(0);
	zoom_write(&page, scene.subject, 5000);
	at = strstr(buffer_string(&page), "data-runs='") + strlen("data-runs='");
	for (; *at == ' '; runs++) {
		all_us += strtoll(at, &at, 10);
		at += strcspn(at, " '");
	}
	assert_in_range(runs, 2000, 5000);
	assert_true(llabs(all_us - (200055 - 2) * PERIOD_NS / NS_PER_US) <= 1);
	assert_non_null(strstr(page.data, ",229166 "));
	assert_non_null(strstr(page.data, "Frames within"));
	buffer_free(&page);
}

static void assert_chain(const struct frame *frame, const char *expected)
{
	struct chain chain = chain_of(frame);
	struct sentence legs = {};

	for (const struct leg *leg = chain.legs; leg < chain.legs + chain.count; leg++)
		say(&legs, "%s %d, ", leg->name, (int)(leg->to_ns - leg->from_ns));
	assert_string_equal(legs.text, expected);
}

static void a_chain_has_only_what_was_observed(UNUSED void **state)
{
	struct frame frame = {
		.present = { .id = 1,
			     .submit_ns = 130,
			     .ready_ns = 160,
			     .display_ns = 310,
			     .route = { .submit_ns = 200, .ready_ns = 250 } },
		.submit_step_ns = 35,
		.waiting_since_ns = 130,
		.asked_ns = 100,
		.done_ns[PHASE_CALLBACK] = 110,
		.submitter = LINK_COMPOSITOR,
	};

	assert_chain(&frame,
		     "callback 10, draw 20, render 30, compositor 40, composite 50, driver 60, ");
	frame.present.ready_ns = frame.present.route.ready_ns = UNKNOWN;
	frame.done_ns[PHASE_CALLBACK] = frame.waiting_since_ns = 120;
	assert_chain(&frame, "draw 25, discarded 10, compositor 70, driver 110, ");
	frame.present.route.submit_ns = UNKNOWN;
	assert_chain(&frame, "draw 25, discarded 10, compositor and driver 180, ");
	frame.time.unfinished = true;
	assert_chain(&frame, "");
	frame.time.unfinished = false;
	frame.present.submit_ns = UNKNOWN;
	assert_chain(&frame, "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_repeated_refresh_shows_beside_a_freeze_and_a_pause),
		cmocka_unit_test(a_rare_cause_is_not_lost_among_a_common_one),
		cmocka_unit_test(extreme_frame_times_give_finite_coordinates),
		cmocka_unit_test(the_zoom_is_bounded_and_keeps_a_spike_and_the_whole_length),
		cmocka_unit_test(a_chain_has_only_what_was_observed),
	};

	return cmocka_run_group_tests(tests, NULL, scene_free);
}
