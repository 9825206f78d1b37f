// SPDX-License-Identifier: MIT
/* What top shows for scripted streams. */
#include <locale.h>
#include <stdlib.h>
#include <time.h>

#include "cli/cmd/top/board.h"
#include "cli/util/buffer.h"
#include "cli/view/graph.h"
#include "scene.h"

#define PERIOD_NS (NS_PER_S / 60)

static struct board board;
static struct page page;

static void start(double target_fps)
{
	board_free(&board);
	board = (struct board){ .target_fps = target_fps };
	scene_open(board_add, &board, (struct scope){}, PERIOD_NS);
	scene_epoch(PRESENTSTAT_CLOCK_VBLANK, true);
}

/* The whole page as of @after_ns after the last frame. It lasts until the next call. */
static const char *draw(int width, int64_t after_ns)
{
	static struct buffer text;

	page_free(&page);
	page.width = width;
	board_draw(&board, &page, scene.now_ns + after_ns);
	text.length = 0;
	for (size_t i = 0; i < page.count; i++)
		buffer_printf(&text, "%s\n", page.lines[i].text);
	return buffer_string(&text);
}

#define assert_shows(after_ns, words)                                           \
	do {                                                                    \
		if (!strstr(draw(300, after_ns), words))                        \
			fail_msg("no '%s' in\n%s", words, draw(300, after_ns)); \
	} while (0)

static void assert_marks(const char *expected)
{
	char marks[PAGE_LINE_SIZE] = "", *end = marks;

	draw(80, 0);
	for (const char *mark = page.lines[page.count - 1].text; *mark; mark++) {
		if (*mark != ' ')
			*end++ = *mark;
	}
	assert_string_equal(marks, expected);
}

static void only_the_recent_past_is_judged_and_the_worst_is_remembered(UNUSED void **state)
{
	start(0);
	scene_play(20, "1111111111111119");
	assert_shows(0, "Stuttering: 19 hitches of 133 ms");
	scene_play(700, "1");
	assert_shows(0, "Smooth: an even 60 fps");
	assert_shows(0, "Earlier, a frame took 150 ms, until 00:00:00");
	assert_shows(0, "1% low            60.00 fps");
	assert_shows(0, "Latency           median 8.33 ms");
	board_reset(&board);
	scene_play(100, "1");
	assert_null(strstr(draw(300, 0), "Earlier"));
}

static void a_freeze_stays_visible_and_does_not_redraw_the_screen(UNUSED void **state)
{
	char *before;

	start(0);
	scene_play(180, "1");
	assert_shows(
		2 * NS_PER_S,
		"Uneven: smooth at 60 fps while it moved, but it has stood still since 00:00:02");
	before = strdup(draw(80, 3 * NS_PER_S));
	/* Another width in between keeps it from giving the same page unseen. */
	draw(81, 0);
	assert_string_equal(draw(80, 3600 * NS_PER_S), before);
	free(before);

	scene_late(27 * 60, 0.5, 0);
	scene_play(540, "1");
	assert_shows(0, "stood still once, for 27.0 s");
	assert_shows(0, "░░░░░░░░");
	scene_play(6000, "1");
	assert_shows(0, "Earlier, the picture stood still for 27.0 s, until 00:00:29");
}

static void a_steady_picture_is_judged_less_often_but_any_change_at_once(UNUSED void **state)
{
	start(0);
	scene_play(700, "1");
	assert_shows(0, "Smooth: an even 60 fps");
	scene_play(60, "1");
	assert_false(monitor_is_due(board.monitors, scene.now_ns));
	assert_true(monitor_is_due(board.monitors, scene.now_ns + 300 * NS_PER_MS));
	scene_play(61, "1");
	assert_true(monitor_is_due(board.monitors, scene.now_ns));
	assert_shows(0, "Smooth: an even 60 fps");
	scene_play(1, "1112111111");
	assert_shows(0, "hitches 1,");
	scene_play(1, "1");
	assert_true(monitor_is_due(board.monitors, scene.now_ns));
}

static void a_stall_shows_while_it_lasts(UNUSED void **state)
{
	struct event counters = scene_event(EVENT_COUNTERS);

	start(0);
	assert_shows(0, "No commits seen");
	counters.counters.oldest_open_ns = scene.now_ns;
	counters.time_ns = scene.now_ns + 1500 * NS_PER_MS;
	scene_epoch(PRESENTSTAT_CLOCK_VBLANK, false);
	assert_string_equal(draw(80, 0), "card 0, CRTC 38: off\n");
	scene_add(counters);
	assert_shows(1500 * NS_PER_MS, "Stuttering: a frame has been stalled for 1.5 s");
}

static void hitches_pauses_losses_and_modesets_are_marked(UNUSED void **state)
{
	start(0);
	scene_play(30, "1");
	scene_late(2, 0.5, 0);
	scene_play(30, "1");
	scene_late(3, 2.5, 0.5);
	scene_play(30, "1");
	scene_late(4, 3.5, 3.5);
	scene_play(30, "1");
	scene_late(60, 0.5, 0);
	scene_play(30, "1");
	scene_lose(12);
	scene_play(30, "1");
	scene_epoch(PRESENTSTAT_CLOCK_VBLANK, true);
	scene_play(30, "1");
	assert_marks("sgdp?m");
	assert_shows(0, "submit 1, GPU 2, driver 3");
	assert_shows(0, "12 records could not be read in time");
}

static void one_late_frame_stands_out_beside_a_long_one(UNUSED void **state)
{
	start(0);
	scene_play(1, "111111111111111111111111111111211111111111111111111111111111111");
	assert_shows(0, "      33 ms│    █");
	scene_late(14, 0.5, 0);
	scene_play(1, "1");
	assert_shows(0, "      33 ms│▄▄▄▄█▄▄▄▄");
}

static void any_width_keeps_the_newest_column_and_folds_the_words(UNUSED void **state)
{
	start(0);
	scene_play(10000, "1");
	scene_late(3, 2.5, 0.5);
	scene_play(1, "1");
	for (int width = 0; width < 1100; width += 7) {
		const char *marks;

		draw(width, 0);
		marks = page.lines[page.count - 1].text;
		if (width > 13)
			assert_in_range(strchr(marks, 'g') - marks, 12, width - 1);
		for (size_t i = 1; width > 40 && i < page.count - 1 - GRAPH_ROWS; i++)
			assert_in_range(strlen(page.lines[i].text), 1, width);
	}
}

static void memory_is_bounded_at_any_rate(UNUSED void **state)
{
	start(0);
	scene.flags = PRESENTSTAT_PRESENT_ASYNC;
	for (int i = 0; i < 100000; i++)
		scene_add(scene_frame(100 * NS_PER_US));
	assert_in_range(board.monitors[0].count, 10000, 20000);
	assert_shows(0, "10000.00 fps on 60.000 Hz");
}

static void a_name_stays_text(UNUSED void **state)
{
	struct event event;

	start(0);
	event = scene_frame(PERIOD_NS);
	strcpy(event.present.process.comm, "%n\033[2J\nz");
	scene_add(event);
	assert_shows(0, "%n\ufffd[2J\ufffdz (91)");
}

static void add_probe(int64_t ago_ms, struct process process, bool held_up)
{
	struct event event;

	event_init(&event, EVENT_PROBE);
	event.time_ns = scene.now_ns - ago_ms * NS_PER_MS;
	event.probe = (struct probe){ event.time_ns - 90 * NS_PER_MS, "DP-1", process, held_up,
				      !held_up };
	board_add(&board, &event);
}

static void the_last_probe_shows_for_a_minute(UNUSED void **state)
{
	start(0);
	scene_play(180, "1");
	add_probe(0, (struct process){ .pid = 7, .comm = "kworker/0:1" }, true);
	/* Another CRTC's history is read later, and can bring any number of older ones. */
	for (int i = 0; i < 2 * MOST_PROBES; i++)
		add_probe(100, (struct process){}, true);
	assert_shows(59 * NS_PER_S,
		     "At 00:00:02, kworker/0:1 (7) probed DP-1 for 90 ms, and held up a commit.\n");
	assert_int_equal(board.count, 1);
	assert_null(strstr(draw(300, 61 * NS_PER_S), "At 00:"));

	scene_play(10, "1");
	add_probe(0, (struct process){ .pid = 91, .comm = "Xorg" }, false);
	assert_shows(0, "Xorg (91) probed DP-1 for 90 ms, before its own commit.");
	scene_play(10, "1");
	add_probe(0, (struct process){}, true);
	assert_shows(0, "the kernel probed DP-1 for at least 90 ms, and held up a commit.");
	board_reset(&board);
	assert_null(strstr(draw(300, 0), "At 00:"));
}

/* A scene has only one window, so its events are given the number of the latest opened. */
static int64_t window_number;

static const char *add_to_window(void *data, const struct event *event)
{
	struct event copy = *event;

	if (copy.subject.kind == SUBJECT_WINDOW)
		copy.subject.number = window_number;
	return board_add(data, &copy);
}

static void open_window(int64_t number, const char *name)
{
	struct event event = scene_event(EVENT_WINDOW);

	window_number = number;
	scene.sink = add_to_window;
	scene.of_window = true;
	scene.id = 0;
	event.window.process.pid = 100 + number;
	snprintf(event.window.process.comm, sizeof(event.window.process.comm), "%s", name);
	strcpy(event.window.title, "A title");
	event.window.protocol = PROTOCOL_WAYLAND;
	event.window.from_ns = scene.now_ns;
	scene_add(event);
}

static void change_window(enum window_state_name state)
{
	struct event event = scene_event(EVENT_WINDOW_STATE);

	event.state.state = state;
	event.time_ns = scene.now_ns;
	scene_add(event);
}

/* Five seconds, so that subjects can be played one after the other over the same time. */
static void play_from_start(bool stuttering)
{
	scene.now_ns = SCENE_START_NS;
	for (int i = 0; i < 10; i++) {
		scene_play(12, "1");
		if (stuttering)
			scene_late(6, 5.5, 0.5);
		scene_play(stuttering ? 12 : 18, "1");
	}
}

#define assert_line(after_ns, expected) \
	assert_string_equal(board_line(&board, scene.now_ns + (after_ns)).text, expected)

static void the_line_follows_a_display(UNUSED void **state)
{
	struct event counters = scene_event(EVENT_COUNTERS);

	start(0);
	assert_line(0, "no motion seen (CRTC 38)");
	/* As a bar's own redrawing would. */
	for (int i = 0; i < 5; i++) {
		scene_late(60, 0.5, 0);
		assert_line(0, "no motion seen (CRTC 38)");
		assert_line(2 * NS_PER_S, "no motion seen (CRTC 38)");
	}
	scene_play(900, "1");
	assert_line(0, "smooth 60.0 fps, latency 8.3 ms (CRTC 38)");
	assert_line(2 * NS_PER_S, "no frame since 00:00:19 (CRTC 38)");
	assert_line(3600 * NS_PER_S, "no frame since 00:00:19 (CRTC 38)");
	scene_late(180, 0.5, 0);
	scene_play(120, "1");
	assert_line(0, "uneven 60.0 fps, longest 3.0 s (CRTC 38)");
	counters.counters.oldest_open_ns = scene.now_ns;
	counters.time_ns = scene.now_ns + 1500 * NS_PER_MS;
	scene_add(counters);
	assert_line(1500 * NS_PER_MS, "stalled for 1.5 s (CRTC 38)");
	start(0);
	scene_epoch(PRESENTSTAT_CLOCK_VBLANK, false);
	assert_line(0, "nothing to measure");
}

static void the_line_is_about_the_window_that_is_played(UNUSED void **state)
{
	start(0);
	play_from_start(false);
	open_window(1, "editor");
	scene_play(3, "9");
	assert_line(0, "smooth 60.0 fps, latency 8.3 ms (CRTC 38)");
	open_window(2, "launcher");
	play_from_start(false);
	open_window(3, "game");
	play_from_start(false);
	assert_line(0, "smooth 60.0 fps, latency 8.3 ms (game)");
	assert_line(5 * NS_PER_S, "no frame since 00:00:04 (game)");
	change_window(WINDOW_HIDDEN);
	assert_line(5 * NS_PER_S, "no frame since 00:00:04 (launcher)");

	start(0);
	open_window(1, "game");
	play_from_start(true);
	open_window(2, "video");
	play_from_start(false);
	assert_line(0, "stuttering 49.9 fps, longest 100 ms, GPU late (game)");
}

static void the_line_states_only_what_was_seen(UNUSED void **state)
{
	start(0);
	open_window(1, "game");
	assert_line(0, "not judged (game)");
	scene_play(120, "1");
	scene_lose(300);
	scene_play(120, "1");
	assert_line(0, "not judged 60.0 fps, with gaps (game)");
	assert_line(2 * NS_PER_S, "no frame seen since 00:00:03, with gaps (game)");
}

static void a_name_is_no_markup_in_the_line(UNUSED void **state)
{
	start(0);
	open_window(1, "<b>&%{A}#(x)^$`\\\"'\n\033é-1.exe");
	assert_line(0, "not judged (_b____A___x_______\ufffd\ufffdé-1.exe)");
}

static void a_closed_window_leaves_its_count_of_lost_frames(UNUSED void **state)
{
	start(0);
	open_window(1, "game");
	scene_play(100, "1");
	scene_lose(250);
	change_window(WINDOW_CLOSED);
	assert_shows(0, "250 frames were not measured: presentstat fell behind");
	assert_null(strstr(draw(300, 11 * NS_PER_S), "250"));

	start(0);
	open_window(1, "game");
	scene_lose(250);
	change_window(WINDOW_CLOSED);
	assert_line(0, "no motion seen (CRTC 38); frames unmeasured");
}

static int count_lines(const char *words)
{
	int count = 0;

	for (size_t i = 0; i < page.count; i++)
		count += !!strstr(page.lines[i].text, words);
	return count;
}

static void two_windows_and_a_display_fit_into_any_rows(UNUSED void **state)
{
	struct event lack = scene_event(EVENT_UNMEASURED);
	size_t whole;

	start(0);
	play_from_start(true);
	for (int number = 1; number <= 2; number++) {
		open_window(number, "game");
		play_from_start(true);
		scene_lose(7);
	}
	lack.unmeasured.reason = UNMEASURED_FILES;
	scene_add(lack);
	draw(80, 2 * NS_PER_S);
	whole = page.count;
	for (board.rows = 8; board.rows <= whole; board.rows++) {
		page.count = 0;
		assert_int_equal(board_draw(&board, &page, scene.now_ns + 2 * NS_PER_S),
				 board.rows == whole);
		assert_in_range(page.count, 8, board.rows);
		assert_int_equal(count_lines("  Stuttering: "), 3);
		for (size_t i = 0; i < page.count; i++)
			assert_in_range(mbstowcs(NULL, page.lines[i].text, 0), 1, 80);
	}
	/* What 24 rows leave beside the footer. */
	board.rows = 22;
	draw(80, 2 * NS_PER_S);
	assert_int_equal(count_lines("Frames may be missing"), 1);
	assert_int_equal(count_lines("The GPU finished the frames late"), 3);
	assert_int_equal(count_lines("49.9 fps, 1% low 10.0 fps, longest 100 ms"), 3);
	assert_int_equal(count_lines(", 7 lost"), 2);
	assert_in_range(count_lines("│"), 2, 3);
	assert_int_not_equal(count_lines(" …"), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_the_recent_past_is_judged_and_the_worst_is_remembered),
		cmocka_unit_test(a_freeze_stays_visible_and_does_not_redraw_the_screen),
		cmocka_unit_test(a_steady_picture_is_judged_less_often_but_any_change_at_once),
		cmocka_unit_test(a_stall_shows_while_it_lasts),
		cmocka_unit_test(hitches_pauses_losses_and_modesets_are_marked),
		cmocka_unit_test(one_late_frame_stands_out_beside_a_long_one),
		cmocka_unit_test(any_width_keeps_the_newest_column_and_folds_the_words),
		cmocka_unit_test(memory_is_bounded_at_any_rate),
		cmocka_unit_test(a_name_stays_text),
		cmocka_unit_test(the_last_probe_shows_for_a_minute),
		cmocka_unit_test(the_line_follows_a_display),
		cmocka_unit_test(the_line_is_about_the_window_that_is_played),
		cmocka_unit_test(the_line_states_only_what_was_seen),
		cmocka_unit_test(a_name_is_no_markup_in_the_line),
		cmocka_unit_test(a_closed_window_leaves_its_count_of_lost_frames),
		cmocka_unit_test(two_windows_and_a_display_fit_into_any_rows),
	};

	setenv("TZ", "UTC", 1);
	tzset();
	setlocale(LC_CTYPE, "C.UTF-8");
	return cmocka_run_group_tests(tests, NULL, scene_free);
}
