// SPDX-License-Identifier: MIT
/*
 * From what an X server tells of a window, and the module of the displays, to each frame's flip.
 * Times are in microseconds from the scene's start.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/present.h>

#include "cli/event/keys.h"
#include "cli/live/outcome.h"
#include "helpers/x11/presents.h"
#include "support/check.h"

#define UNUSED __attribute__((unused))
#define START_NS (1000 * NS_PER_S)
#define PERIOD 10000
#define COMPOSITOR 77
#define FLIP XCB_PRESENT_COMPLETE_MODE_FLIP
#define COPY XCB_PRESENT_COMPLETE_MODE_COPY
#define ASYNC XCB_PRESENT_OPTION_ASYNC

static struct {
	struct journal *journal;
	struct flips flips;
	struct habits habits;
	struct presents presents;
	int64_t others_ns[JOURNAL_OTHERS];
	/* How long before its display a flip completes. */
	int64_t blank;
	const char *output;
} scene;

static int64_t at(int64_t us)
{
	return START_NS + us * NS_PER_US;
}

static void write_entry(UNUSED void *data, struct entry *entry)
{
	entry->time_ns = START_NS;
	entry->period_ns = PERIOD * NS_PER_US;
	snprintf(entry->output, sizeof(entry->output), "%s", scene.output);
	journal_write(scene.journal, entry);
}

static int start(UNUSED void **state)
{
	int fd;

	memset(&scene, 0, sizeof(scene));
	scene.journal = journal_create(SOURCE_X11, 0, &fd);
	scene.journal->flippers[FLIPPER_MANAGER] = COMPOSITOR;
	scene.habits.is_xwayland = true;
	scene.presents = (struct presents){ &scene.habits, write_entry, .is_recorded = true };
	scene.output = "";
	return journal_open_window(scene.journal, &(struct description){});
}

static int stop(UNUSED void **state)
{
	flips_free(&scene.flips);
	journal_unmap(scene.journal);
	return 0;
}

static struct event event_of(enum event_kind kind, int crtc)
{
	struct event event;

	event_init(&event, kind);
	event.subject = (struct subject_id){ SUBJECT_DISPLAY, 0, crtc };
	return event;
}

static void flip_on(int crtc, int64_t submit, int64_t display, int64_t flags, int64_t pid)
{
	struct event event = event_of(EVENT_PRESENT, crtc);

	event.present.outcome = PRESENTSTAT_OUTCOME_SHOWN;
	event.present.changes = PRESENTSTAT_CHANGE_FRAME;
	event.present.flags = flags;
	event.present.submit_ns = at(submit);
	event.present.display_ns = at(display);
	event.present.completed_ns = at(display - scene.blank);
	event.present.period_ns = PERIOD * NS_PER_US;
	event.present.process.pid = pid;
	flips_add(&scene.flips, &event);
}

/* At each refresh from @first to @last, submitted 4 ms before. */
static void flip_each(int64_t first, int64_t last)
{
	for (int64_t display = first; display <= last; display += PERIOD)
		flip_on(1, display - 4000, display, 0, COMPOSITOR);
}

static void ask(uint32_t serial, int64_t us, uint32_t options, uint64_t target_msc)
{
	presents_ask(&scene.presents, &(struct request){ 1, serial, options, target_msc, at(us) });
}

static void complete(uint32_t serial, uint32_t mode, uint64_t msc, int64_t us)
{
	struct completion completion = { serial, mode, msc, at(us), at(us), {} };

	memcpy(completion.others_ns, scene.others_ns, sizeof(completion.others_ns));
	presents_complete(&scene.presents, &completion);
}

/* A frame for the next refresh. */
static void show(uint32_t serial, uint32_t mode, int64_t asked, int64_t called_back)
{
	ask(serial, asked, 0, serial);
	complete(serial, mode, serial, called_back);
}

/* Each frame: its time in ms if inferred, or with "=" if exact, or "~" if reported; or its fate. */
static void expect(const char *wanted)
{
	struct journal_place place = { scene.journal, 0, &scene.flips, INT64_MAX };
	struct trail trail = {};
	char got[256] = "";
	struct entry entry;
	struct event event;

	presents_end(&scene.presents);
	for (; journal_read(scene.journal, place.position, &entry); place.position++) {
		const struct present *frame = &event.present;
		size_t used = strlen(got);

		assert_true(frame_of_entry(&place, &entry, &trail, &event));
		if (present_is_shown(frame))
			snprintf(got + used, sizeof(got) - used, " %s%g",
				 frame->route.inferred ? "" :
				 frame->route.exact    ? "=" :
							 "~",
				 (double)(frame->display_ns - START_NS) / NS_PER_MS);
		else
			snprintf(got + used, sizeof(got) - used, " %s",
				 present_is_dropped(frame) ? "discarded" : "unknown");
	}
	assert_string_equal(got + 1, wanted);
}

static void a_callback_may_come_before_its_submit_or_after(UNUSED void **state)
{
	flip_each(10000, 30000);
	show(1, FLIP, 1000, 6100);
	show(2, FLIP, 8000, 14000);
	show(3, FLIP, 17000, 26100);
	expect("10 20 30");
}

static void a_refresh_may_come_between_a_submit_and_its_callback(UNUSED void **state)
{
	flip_on(1, 9900, 10000, 0, COMPOSITOR);
	flip_each(20000, 20000);
	show(1, FLIP, 9000, 10050);
	expect("10");
}

static void a_compositor_may_call_back_before_its_last_flip_is_scanned_out(UNUSED void **state)
{
	scene.blank = 1000;
	flip_on(1, 5000, 10000, 0, COMPOSITOR);
	flip_on(1, 9400, 20000, 0, COMPOSITOR);
	show(1, FLIP, 1000, 5100);
	show(2, FLIP, 6000, 9500);
	expect("10 20");
}

static void of_unsynced_flips_the_newest_is_shown(UNUSED void **state)
{
	static const int64_t asked[] = { 1000, 4000, 9000, 13000, 18000 };
	static const int64_t callbacks[] = { -3900, 6100, 16100 };

	flip_each(10000, 30000);
	for (int i = 0; i < 5; i++) {
		ask(i + 1, asked[i], ASYNC, 0);
		complete(i + 1, FLIP, 5 + i / 2, callbacks[i / 2]);
	}
	expect("discarded 10 discarded 20 30");
}

static void
two_copies_in_one_refresh_take_turns_and_a_third_replaces_the_second(UNUSED void **state)
{
	flip_each(10000, 30000);
	for (int i = 0; i < 3; i++)
		ask(i + 1, 1000 + 1000 * i, ASYNC, 0);
	for (int i = 0; i < 3; i++)
		complete(i + 1, COPY, 1, 6100);
	expect("10 discarded 20");
}

static void a_skipped_frame_keeps_its_place_and_a_refused_one_has_none(UNUSED void **state)
{
	flip_each(10000, 30000);
	ask(1, 1000, 0, 1);
	ask(2, 2000, 0, 1);
	complete(2, FLIP, 1, 6100);
	complete(1, XCB_PRESENT_COMPLETE_MODE_SKIP, 1, 6100);
	ask(3, 7000, 0, 3);
	show(4, FLIP, 8000, 16100);
	show(5, FLIP, 18000, 26100);
	expect("discarded 10 20 30");
}

static void a_decoration_holds_copies_back_until_the_program_rests(UNUSED void **state)
{
	flip_each(10000, 40000);
	flip_each(80000, 80000);
	show(1, COPY, 1000, 6100);
	scene.others_ns[JOURNAL_OTHERS - 1] = at(7000);
	show(2, COPY, 10000, 16100);
	show(3, COPY, 20000, 26100);
	show(4, COPY, 70000, 76100);
	expect("10 30 40 80");
}

static void a_wait_that_was_only_presumed_ends_when_no_flip_bears_it_out(UNUSED void **state)
{
	flip_each(10000, 30000);
	flip_each(50000, 60000);
	show(1, COPY, 1000, 6100);
	scene.others_ns[JOURNAL_OTHERS - 1] = at(7000);
	show(2, COPY, 10000, 16100);
	show(3, COPY, 20000, 26100);
	show(4, COPY, 43000, 46100);
	show(5, COPY, 50000, 56100);
	expect("10 30 unknown 50 60");
}

static void two_callbacks_before_one_flip_are_a_discard_unless_pictures_queue(UNUSED void **state)
{
	flip_each(10000, 20000);
	show(1, FLIP, 0, 3000);
	show(2, FLIP, 4000, 7000);
	expect("discarded 10");
	stop(state);
	start(state);
	scene.habits.queues_pictures = true;
	flip_each(10000, 20000);
	show(1, FLIP, 0, 3000);
	show(2, FLIP, 4000, 7000);
	expect("10 20");
}

static void both_queued_pictures_are_shown_after_a_long_freeze(UNUSED void **state)
{
	scene.habits.queues_pictures = true;
	flip_each(10000, 20000);
	flip_each(2500000, 2530000);
	show(1, FLIP, 0, 3000);
	show(2, FLIP, 4000, 7000);
	show(3, FLIP, 8000, 11000);
	show(4, FLIP, 12000, 21000);
	show(5, FLIP, 2500500, 2501000);
	show(6, FLIP, 2502000, 2511000);
	expect("10 20 unknown unknown 2520 2530");
}

/* Frames 2 and 3 were made during the stall, and Xwayland flips to them after its callback. */
static void stall_with_unsynced_frames(bool fills_queue)
{
	static const int64_t asked[] = { 1000, 30000, 60000, 104000, 112000, 122000 };
	static const int64_t callbacks[] = { -3900, 101000, 101000, 101000, 111000, 121000 };
	static const int counts[] = { 5, 6, 6, 6, 7, 8 };

	scene.habits.queues_pictures = true;
	scene.habits.fills_queue = fills_queue;
	flip_each(110000, 150000);
	for (int i = 0; i < 6; i++) {
		ask(i + 1, asked[i], ASYNC, 0);
		complete(i + 1, FLIP, counts[i], callbacks[i]);
	}
}

static void a_stall_fills_the_queue_only_of_a_compositor_with_that_habit(UNUSED void **state)
{
	stall_with_unsynced_frames(true);
	expect("110 120 discarded 130 discarded 140");
	stop(state);
	start(state);
	stall_with_unsynced_frames(false);
	expect("110 discarded discarded 120 130 140");
}

static void a_torn_flip_may_be_displayed_before_its_callback(UNUSED void **state)
{
	for (int64_t submit = 1200; submit < 12000; submit += 4000)
		flip_on(1, submit, submit + 100, PRESENTSTAT_PRESENT_ASYNC, COMPOSITOR);
	for (int i = 0; i < 3; i++)
		show(i + 1, FLIP, 4000 * i, 4000 * i + 2000);
	expect("1.3 5.3 9.3");
}

static void add_second_display(const char *connector)
{
	struct event event = event_of(EVENT_EPOCH, 2);

	snprintf(event.epoch.display.connector, sizeof(event.epoch.display.connector), "%s",
		 connector);
	flips_add(&scene.flips, &event);
	flip_each(10000, 10000);
	flip_on(2, 6050, 13000, 0, COMPOSITOR);
}

static void a_display_is_known_by_its_name(UNUSED void **state)
{
	add_second_display("HDMI-A-1");
	scene.output = "HDMI-1";
	show(1, FLIP, 1000, 6100);
	expect("13");
}

static void between_two_likely_displays_nothing_is_inferred(UNUSED void **state)
{
	add_second_display("DP-1");
	scene.output = "XWAYLAND0";
	show(1, FLIP, 1000, 6100);
	expect("~6.1");
}

static void another_programs_display_is_not_the_windows(UNUSED void **state)
{
	flip_on(1, 6000, 10000, 0, COMPOSITOR + 1);
	show(1, FLIP, 1000, 6100);
	expect("~6.1");
}

static void no_flip_is_inferred_where_records_were_lost(UNUSED void **state)
{
	struct event lost = event_of(EVENT_LOST, 1);

	flip_each(10000, 10000);
	flips_add(&scene.flips, &lost);
	flip_each(40000, 50000);
	for (int i = 0; i < 5; i++)
		show(i + 1, FLIP, 1000 + PERIOD * i, 6100 + PERIOD * i);
	expect("10 ~16.1 ~26.1 ~36.1 50");
}

static void a_frame_that_xwayland_gave_up_on_was_not_shown(UNUSED void **state)
{
	flip_each(10000, 10000);
	flip_each(1020000, 1020000);
	show(1, FLIP, 1000, 6100);
	show(2, FLIP, 8000, 1008500);
	expect("10 unknown");
}

static void xorgs_own_flips_are_exact_and_its_copies_only_reported(UNUSED void **state)
{
	scene.habits.is_xwayland = false;
	flip_each(10000, 30000);
	show(1, FLIP, 1000, 10000);
	show(2, COPY, 11000, 20000);
	expect("=10 ~20");
}

static void a_compositing_manager_shows_a_copy_at_its_next_flip(UNUSED void **state)
{
	scene.habits = (struct habits){ .is_composited = true };
	flip_each(10000, 30000);
	show(1, COPY, 1000, 10000);
	expect("20");
}

/* Whatever a server says, each request comes out once, and no flip shows two frames. */
static void any_order_of_completions_is_survived(UNUSED void **state)
{
	for (int seed = 0; seed < 200; seed++) {
		struct journal_place place = { scene.journal, 0, &scene.flips, INT64_MAX };
		int64_t now = 0, last_ns = 0, completions = 0;
		uint32_t serial = 0, msc = 0;
		struct trail trail = {};
		struct entry entry;
		struct event event;

		srand48(seed);
		scene.habits = (struct habits){ seed & 1, seed & 2, seed & 4, seed & 8 };
		flip_each(10000, 1000000);
		for (int step = 0; step < 300; step++, now += lrand48() % 6000) {
			if (lrand48() % 2)
				ask(++serial, now, lrand48() % 2 * ASYNC, msc + lrand48() % 4);
			else if (++completions)
				complete(serial - lrand48() % 3, lrand48() % 4,
					 msc += lrand48() % 2, now - lrand48() % 2 * 9000);
		}
		presents_end(&scene.presents);
		assert_in_range(scene.journal->written, completions, completions + serial);
		for (; journal_read(scene.journal, place.position, &entry); place.position++) {
			assert_true(frame_of_entry(&place, &entry, &trail, &event));
			if (!event.present.route.inferred)
				continue;
			assert_true(event.present.display_ns > last_ns);
			assert_true(event.present.submit_ns < event.present.display_ns);
			last_ns = event.present.display_ns;
		}
		stop(state);
		start(state);
	}
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_callback_may_come_before_its_submit_or_after),
		TEST(a_refresh_may_come_between_a_submit_and_its_callback),
		TEST(a_compositor_may_call_back_before_its_last_flip_is_scanned_out),
		TEST(of_unsynced_flips_the_newest_is_shown),
		TEST(two_copies_in_one_refresh_take_turns_and_a_third_replaces_the_second),
		TEST(a_skipped_frame_keeps_its_place_and_a_refused_one_has_none),
		TEST(a_decoration_holds_copies_back_until_the_program_rests),
		TEST(a_wait_that_was_only_presumed_ends_when_no_flip_bears_it_out),
		TEST(two_callbacks_before_one_flip_are_a_discard_unless_pictures_queue),
		TEST(both_queued_pictures_are_shown_after_a_long_freeze),
		TEST(a_stall_fills_the_queue_only_of_a_compositor_with_that_habit),
		TEST(a_torn_flip_may_be_displayed_before_its_callback),
		TEST(a_display_is_known_by_its_name),
		TEST(between_two_likely_displays_nothing_is_inferred),
		TEST(another_programs_display_is_not_the_windows),
		TEST(no_flip_is_inferred_where_records_were_lost),
		TEST(a_frame_that_xwayland_gave_up_on_was_not_shown),
		TEST(xorgs_own_flips_are_exact_and_its_copies_only_reported),
		TEST(a_compositing_manager_shows_a_copy_at_its_next_flip),
		TEST(any_order_of_completions_is_survived),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
