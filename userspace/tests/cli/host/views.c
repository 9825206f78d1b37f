// SPDX-License-Identifier: MIT
/* Text, JSON, comparison, HTML and top give the same figures, and the same unknowns. */
#include <stdio.h>

#include "cli/cmd/top/board.h"
#include "cli/view/html.h"
#include "cli/view/json.h"
#include "cli/view/text.h"
#include "scene.h"

#define PERIOD_NS (NS_PER_S / 120)

struct views {
	json_object *json;
	struct page text, comparison, top;
	struct buffer html;
};

static struct board board;
static struct analysis twins[2];
static int known, unknown;
static bool of_window;

static const char *tell_all(UNUSED void *data, const struct event *event)
{
	board_add(&board, event);
	analysis_add(&twins[0], event);
	return analysis_add(&twins[1], event);
}

static void start(int64_t clock, double target_fps)
{
	struct scope scope = { .target_fps = target_fps };

	board = (struct board){ .target_fps = target_fps };
	for (int i = 0; i < 2; i++) {
		analysis_init(&twins[i], &scope, &series_listener);
		twins[i].name = "scene";
	}
	scene_open(tell_all, NULL, scope, PERIOD_NS);
	scene.of_window = of_window;
	scene_epoch(clock, true);
}

/* The line that starts with @label, from after the label; NULL if there is none. */
static const char *line_of(const struct page *page, const char *label)
{
	for (size_t i = 0; i < page->count; i++) {
		const char *text = page->lines[i].text + strspn(page->lines[i].text, " ");

		if (!strncmp(text, label, strlen(label)) && !strncmp(text + strlen(label), "  ", 2))
			return text + strlen(label);
	}
	return NULL;
}

static double json_value(json_object *crtc, const char *key)
{
	const char *dot = strchr(key, '.');
	json_object *value = json_object_object_get(crtc, dot ? strndupa(key, dot - key) : key);

	value = dot ? json_object_object_get(value, dot + 1) : value;
	return value ? json_object_get_double(value) : NAN;
}

static void assert_has(const char *view, const char *text, const char *expected)
{
	if (!text || !strstr(text, expected))
		fail_msg("%s has '%s', not '%s'", view, text ?: "nothing", expected);
}

static void check_comparison(const struct views *views, const struct figure *figure, double value,
			     double minutes)
{
	bool per_minute = figure->flags & FIGURE_PER_MINUTE;
	char label[64];
	const char *line;

	snprintf(label, sizeof(label), "%s%s", figure->label, per_minute ? " a minute" : "");
	line = line_of(&views->comparison, label);
	assert_non_null(line);
	if (isnan(value))
		assert_has("the comparison", line, "unknown");
	else
		assert_float_equal(strtod(line, NULL), (per_minute ? value / minutes : value),
				   0.051);
}

/* The JSON is the yardstick, so that no view is checked against the code that made it. */
static void check_figure(struct views *views, const struct figure *figure, json_object *crtc,
			 double minutes)
{
	double value = json_value(crtc, figure->key);
	char number[64], expected[256];

	if ((figure->flags & FIGURE_IF_ANY ? !(value > 0) :
					     (figure->flags & FIGURE_IF_KNOWN) && isnan(value))) {
		snprintf(expected, sizeof(expected), "<dt>%s</dt>", figure->label);
		assert_null(strstr(buffer_string(&views->html), expected));
		return;
	}
	if (!isnan(value))
		snprintf(number, sizeof(number), "%.*f%s", figure->unit->decimals, value,
			 figure->unit->name);
	else
		snprintf(number, sizeof(number), figure->excuse ? "unknown (%s)" : "unknown",
			 figure->excuse);
	++*(isnan(value) ? &unknown : &known);

	snprintf(expected, sizeof(expected), figure->phrase, number);
	assert_has("the text", line_of(&views->text, figure->row), expected);
	if (figure->flags & FIGURE_LIVE)
		assert_has("top", line_of(&views->top, figure->row), expected);
	snprintf(expected, sizeof(expected), "<dt>%s</dt><dd%s>%s</dd>", figure->label,
		 isnan(value) ? " class='unknown'" : "", number);
	assert_has("the page", buffer_string(&views->html), expected);
	if (figure->change_key)
		check_comparison(views, figure, value, minutes);
}

static void check_views(const char *health)
{
	struct views views = { .top.width = 1000 };
	struct event end = scene_event(EVENT_END);
	json_object *crtc;
	double seconds;

	end.time_ns = scene.now_ns;
	scene_add(end);
	analysis_finish(&twins[0]);
	analysis_finish(&twins[1]);
	views.json = json_report(twins);
	text_report(&views.text, twins);
	text_comparison(&views.comparison, twins);
	html_page(&views.html, twins, 1);
	board_draw(&board, &views.top, scene.now_ns);

	crtc = json_object_array_get_idx(
		json_object_object_get(views.json, of_window ? "windows" : "crtcs"), 0);
	assert_string_equal(json_object_get_string(json_object_object_get(crtc, "health")), health);
	assert_has("the JSON", json_object_get_string(json_object_object_get(crtc, "verdict")),
		   views.text.lines[1].text + 2);
	assert_string_equal(views.top.lines[1].text, views.text.lines[1].text);
	assert_string_equal(views.comparison.lines[5].text, views.text.lines[1].text);
	seconds = json_value(crtc, "judged_frames") / json_value(crtc, "fps");
	for (const struct figure *figure = figures; figure->unit; figure++) {
		if (figure->key && figure->label &&
		    !(figure->flags & (of_window ? FIGURE_OF_DISPLAY : FIGURE_OF_WINDOW)))
			check_figure(&views, figure, crtc,
				     (seconds > 0 ? seconds : json_value(crtc, "duration_s")) / 60);
	}

	json_object_put(views.json);
	page_free(&views.text);
	page_free(&views.comparison);
	page_free(&views.top);
	buffer_free(&views.html);
	board_free(&board);
	analysis_free(&twins[0]);
	analysis_free(&twins[1]);
}

static void play_faults(void)
{
	scene_play(400, "1");
	scene_late(8, 5.5, 2.5);
	scene_play(400, "1");
	scene_lose(2);
	scene_play(100, "1");
	scene_late(60, 50, 0);
	scene_play(150, "1");
}

static void send_frame(void)
{
	struct event event = scene_event(EVENT_FRAME_REPORT);

	event.report.id = scene.id;
	event.report.bytes = 1000;
	event.report.acquire_ns = event.report.send_start_ns = scene.now_ns;
	event.report.send_stop_ns = scene.now_ns + NS_PER_MS;
	scene_add(event);
}

static void all_five_views_agree(UNUSED void **state)
{
	for (int target_fps = 0; target_fps <= 120; target_fps += 120) {
		start(PRESENTSTAT_CLOCK_VBLANK, target_fps);
		play_faults();
		check_views("stuttering");
	}
	start(PRESENTSTAT_CLOCK_CONSUMER, 0);
	for (int i = 0; i < 200; i++) {
		scene_late(i == 100 ? 9 : 1, i == 100 ? 8.5 : 0.5, 0);
		send_frame();
	}
	check_views("uneven");
	assert_in_range(known, 80, 1000);

	/* One frame has no rate, and nothing to judge. */
	start(PRESENTSTAT_CLOCK_IMMEDIATE, 0);
	scene_play(1, "1");
	unknown = 0;
	check_views("unknown");
	assert_in_range(unknown, 12, 1000);

	of_window = true;
	start(PRESENTSTAT_CLOCK_VBLANK, 0);
	scene_play(300, "1");
	scene_late(8, 5.5, 2.5);
	scene_play(300, "1");
	check_views("uneven");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(all_five_views_agree),
	};

	return cmocka_run_group_tests(tests, NULL, scene_free);
}
