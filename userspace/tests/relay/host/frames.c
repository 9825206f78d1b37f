// SPDX-License-Identifier: MIT
/* What the relay asks of the compositor, and writes in its journal. */
#include <presentstat.h>

#include "helpers/relay/probe.h"
#include "wire.h"

#define OTHER FREE_ID

/* Returns the id of the feedback that went ahead of the commit, or 0. */
static uint32_t commit(uint32_t surface, bool with_buffer)
{
	uint32_t words[2048], feedback = 0;

	if (with_buffer)
		REQUEST(surface, 1, BUFFER, 0, 0);
	wire_drain(wire.server);
	REQUEST(surface, 6);
	assert_true(wire_hear(wire.server, words));
	if (words[0] == PRESENTATION) {
		assert_true(words[1] == 1 && words[2] == surface);
		feedback = words[3];
		assert_true(wire_hear(wire.server, words));
	}
	assert_true(words[0] == surface && words[1] == 6);
	return feedback;
}

static void present(uint32_t feedback, uint32_t seconds)
{
	EVENT(feedback, 0, 55);
	EVENT(feedback, 1, 0, seconds, 500, 16000000, 0, 9, 0xf);
	EVENT(1, 1, feedback);
}

static void discard(uint32_t feedback)
{
	EVENT(feedback, 2);
	EVENT(1, 1, feedback);
}

static struct entry expect(enum entry_kind kind, int64_t id)
{
	struct entry entry;

	assert_true(journal_read(wire.journal, wire.read++, &entry));
	assert_int_equal(entry.kind, kind);
	assert_int_equal(entry.id, id);
	return entry;
}

static void expect_no_more(void)
{
	assert_int_equal(wire.journal->written, wire.read);
}

static struct description window_of(struct entry entry)
{
	struct description description;

	assert_true(journal_read_window(wire.journal, entry.slot, &description));
	return description;
}

static void a_frame_is_asked_about_and_the_client_hears_nothing(UNUSED void **state)
{
	struct entry entry;
	int64_t before_ns;

	wire_connect(2);
	wire_say_text(wire.client, WORDS(TOPLEVEL, 2), "a title", 0);
	for (int id = 1; id <= 1000; id++) {
		before_ns = presentstat_now_ns();
		present(commit(SURFACE, true), 1);
		entry = expect(ENTRY_SHOWN, id);
		assert_in_range(entry.commit_ns, before_ns, entry.time_ns);
	}
	assert_int_equal(entry.display_ns, 1000000500);
	assert_int_equal(entry.period_ns, 16000000);
	assert_int_equal(entry.flags, ENTRY_DIRECT);
	assert_string_equal(window_of(entry).title, "a title");
	assert_int_equal(window_of(entry).pid, getpid());
	assert_int_equal(window_of(entry).width, 32);
	assert_int_equal(wire_drain(wire.client), 0);
}

static void after_one_round_trip_the_first_frame_is_unobserved(UNUSED void **state)
{
	wire_connect(1);
	REQUEST(SURFACE, 3, OTHER);
	assert_int_equal(commit(SURFACE, true), 0);
	assert_int_equal(expect(ENTRY_UNOBSERVED, 1).flags, ENTRY_UNASKED);
	EVENT(OTHER, 0, 0);
	EVENT(1, 1, OTHER);
	assert_int_equal(wire_drain(wire.client), 1);
	assert_int_equal(commit(SURFACE, true), OTHER);
}

/* Returns how many of them the client got back. */
static int free_ids(uint32_t first, uint32_t count)
{
	int returned = 0;

	for (uint32_t id = first; id < first + count; id++) {
		REQUEST(1, 0, id);
		EVENT(1, 1, id);
		wire_drain(wire.server);
		returned += wire_drain(wire.client);
	}
	return returned;
}

static void enough_ids_are_kept_spare_for_a_long_freeze(UNUSED void **state)
{
	wire_connect(1);
	assert_int_equal(free_ids(1000, 1000), 1000 - 512);
	for (int i = 0; i < 512; i++)
		assert_true(commit(SURFACE, true));
}

/* Returns whether there will be another. */
static bool tick(void)
{
	bool goes_on;

	wire.link->client.now_ns = presentstat_now_ns() + TICK_NS;
	goes_on = probe_tick(&wire.link->client);
	assert_true(channel_flush(&wire.link->requests));
	return goes_on;
}

static void an_id_that_the_compositor_never_frees_is_replaced(UNUSED void **state)
{
	wire_connect(2);
	for (uint32_t id = 1; id <= 2 * MAX_BORROWED; id++) {
		EVENT(commit(SURFACE, true), 2);
		expect(ENTRY_DISCARDED, id);
		assert_int_equal(free_ids(1000 + id, 1), 0);
		if (!(id % 100))
			tick();
	}
}

/* Returns whether the relay sent one. */
static bool answer_probe(void)
{
	uint32_t words[2048];

	tick();
	if (!wire_hear(wire.server, words))
		return false;
	assert_true(words[0] == 1 && words[1] == 0);
	tick();
	assert_int_equal(wire_drain(wire.server), 0);
	EVENT(words[2], 0, 0);
	EVENT(1, 1, words[2]);
	return true;
}

static void a_compositor_that_keeps_a_window_waiting_is_probed_a_few_times(UNUSED void **state)
{
	uint32_t feedback;

	wire_connect(5);
	present(commit(SURFACE, true), 1);
	expect(ENTRY_SHOWN, 1);
	assert_false(answer_probe());
	assert_false(tick());
	for (int id = 2; id < 4; id++) {
		feedback = commit(SURFACE, true);
		/* At least so long. */
		usleep(TICK_NS / NS_PER_US);
		while (answer_probe())
			assert_true(expect(ENTRY_HELD_BACK, 0).commit_ns);
		assert_false(tick());
		present(feedback, id);
		expect(ENTRY_SHOWN, id);
	}
	assert_int_equal(wire.read, 3 + 2 * 8);
	assert_int_equal(wire_drain(wire.client), 0);
}

static void a_frame_that_was_painted_is_not_held_back(UNUSED void **state)
{
	wire_connect(5);
	present(commit(SURFACE, true), 1);
	REQUEST(SURFACE, 3, OTHER);
	commit(SURFACE, true);
	EVENT(OTHER, 0, 0);
	assert_false(answer_probe());
}

static void a_ping_is_noted_until_its_pong(UNUSED void **state)
{
	const struct journal_window *window;

	wire_connect(5);
	present(commit(SURFACE, true), 1);
	window = &wire.journal->windows[expect(ENTRY_SHOWN, 1).slot];
	EVENT(WM_BASE, 0, 7);
	assert_true(window->pinged_ns);
	REQUEST(WM_BASE, 3, 7);
	assert_false(window->pinged_ns);
}

static void an_empty_commit_does_not_lose_the_frame(UNUSED void **state)
{
	uint32_t first, again;

	wire_connect(5);
	first = commit(SURFACE, true);
	again = commit(SURFACE, false);
	discard(first);
	expect_no_more();
	present(again, 2);
	assert_int_equal(expect(ENTRY_SHOWN, 1).display_ns, 2000000500);
	assert_int_equal(commit(SURFACE, false), 0);

	first = commit(SURFACE, true);
	again = commit(SURFACE, false);
	present(first, 3);
	present(again, 4);
	assert_int_equal(expect(ENTRY_SHOWN, 2).display_ns, 3000000500);
	expect_no_more();
}

static void a_frame_that_could_not_be_asked_about_again_is_not_called_discarded(UNUSED void **state)
{
	uint32_t first;

	wire_connect(2);
	first = commit(SURFACE, true);
	assert_int_equal(commit(SURFACE, false), 0);
	discard(first);
	expect(ENTRY_UNOBSERVED, 1);
}

static void frames_are_written_in_order(UNUSED void **state)
{
	uint32_t first, second;

	wire_connect(5);
	first = commit(SURFACE, true);
	second = commit(SURFACE, true);
	commit(SURFACE, true);
	discard(second);
	expect_no_more();
	present(first, 1);
	expect(ENTRY_SHOWN, 1);
	expect(ENTRY_DISCARDED, 2);
	shutdown(wire.client, SHUT_RDWR);
	wire_turn();
	assert_int_equal(expect(ENTRY_UNOBSERVED, 3).flags, ENTRY_UNANSWERED);
	assert_true(expect(ENTRY_CLOSED, 0).commit_ns);
}

static void a_time_that_cannot_be_right_is_not_given(UNUSED void **state)
{
	wire_connect(5);
	present(commit(SURFACE, true), presentstat_now_ns() / 1000000000 + 3);
	expect(ENTRY_UNOBSERVED, 1);
}

static void a_frame_has_the_callback_that_it_waited_for(UNUSED void **state)
{
	struct entry first, second;
	int64_t before_ns;

	wire_connect(5);
	REQUEST(SURFACE, 3, OTHER);
	present(commit(SURFACE, true), 1);
	first = expect(ENTRY_SHOWN, 1);
	assert_int_equal(wire.journal->windows[first.slot].waiting_since_ns, first.commit_ns);
	before_ns = presentstat_now_ns();
	EVENT(OTHER, 0, 0);
	assert_int_equal(wire.journal->windows[first.slot].waiting_since_ns, 0);
	present(commit(SURFACE, true), 2);
	second = expect(ENTRY_SHOWN, 2);
	assert_int_equal(second.asked_ns, first.commit_ns);
	assert_in_range(second.callback_ns, before_ns, second.commit_ns);
}

static void cursors_and_menus_are_no_windows(UNUSED void **state)
{
	uint32_t feedback;

	wire_connect(5);
	REQUEST(COMPOSITOR, 0, OTHER);
	REQUEST(SEAT, 0, OTHER + 1);
	feedback = commit(OTHER, true);
	REQUEST(OTHER + 1, 0, 0, OTHER, 0, 0);
	present(feedback, 1);
	assert_int_equal(commit(OTHER, true), 0);
	REQUEST(XDG_SURFACE, 2, OTHER + 2, 0, 0);
	assert_int_equal(commit(SURFACE, true), 0);
	expect_no_more();
}

static void a_synchronised_subsurface_is_committed_by_its_parent(UNUSED void **state)
{
	struct entry entry;
	uint32_t feedback;
	int64_t between_ns;

	wire_connect(5);
	wire_say_text(wire.client, WORDS(TOPLEVEL, 2), "parent", 0);
	REQUEST(COMPOSITOR, 0, OTHER);
	REQUEST(SUBCOMPOSITOR, 1, OTHER + 1, OTHER, SURFACE);
	for (int id = 1; id <= 2; id++) {
		feedback = commit(OTHER, true);
		between_ns = presentstat_now_ns();
		commit(SURFACE, false);
		present(feedback, id);
		entry = expect(ENTRY_SHOWN, id);
		assert_int_equal(entry.commit_ns >= between_ns, id == 1);
		REQUEST(OTHER + 1, 5);
	}
	assert_string_equal(window_of(entry).title, "parent");
	assert_bits_set(window_of(entry).flags, WINDOW_IS_SUBSURFACE);
}

static void a_window_that_leaves_the_screen_is_hidden(UNUSED void **state)
{
	uint32_t feedback;

	wire_connect(5);
	EVENT(SURFACE, 0, 55);
	EVENT(SURFACE, 0, 56);
	present(commit(SURFACE, true), 1);
	expect(ENTRY_SHOWN, 1);
	EVENT(SURFACE, 1, 55);
	EVENT(TOPLEVEL, 0, 9, 9, 4, 4);
	expect_no_more();
	EVENT(SURFACE, 1, 56);
	expect(ENTRY_HIDDEN, 0);
	present(commit(SURFACE, true), 2);
	expect(ENTRY_SHOWN, 2);
	feedback = commit(SURFACE, true);
	EVENT(TOPLEVEL, 0, 0, 0, 8, 4, 9);
	expect(ENTRY_HIDDEN, 0);
	present(feedback, 3);
	expect(ENTRY_SHOWN, 3);
	EVENT(TOPLEVEL, 0, 0, 0, 8, 4, 9);
	expect_no_more();
}

static void a_reused_id_is_another_window(UNUSED void **state)
{
	uint32_t numbers[2 * JOURNAL_WINDOWS];

	wire_connect(1);
	free_ids(1000, 1000);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		REQUEST(COMPOSITOR, 0, OTHER);
		present(commit(OTHER, true), 1);
		REQUEST(OTHER, 0);
		EVENT(1, 1, OTHER);
		assert_int_equal(wire_drain(wire.client), 1);
		numbers[i] = expect(ENTRY_SHOWN, 1).window;
		assert_int_equal(expect(ENTRY_CLOSED, 0).window, i + 1);
		assert_int_equal(numbers[i], i + 1);
	}
}

static void a_destroyed_registry_is_not_used(UNUSED void **state)
{
	REQUEST(1, 1, REGISTRY);
	wire_say_text(wire.server, WORDS(REGISTRY, 0, 77), "wp_presentation", 1);
	wire_say_text(wire.client, WORDS(REGISTRY, 0, 5), "wl_fixes", OTHER);
	REQUEST(OTHER, 1, REGISTRY);
	wire_say_text(wire.server, WORDS(REGISTRY, 0, 77), "wp_presentation", 1);
	wire_drain(wire.server);
	EVENT(1, 1, REGISTRY);
	assert_int_equal(wire_drain(wire.server), 0);
	assert_int_equal(wire_drain(wire.client), 3);
}

static void a_reader_that_falls_behind_is_told(UNUSED void **state)
{
	const struct journal *reader = journal_map(wire.journal_fd);
	struct entry entry;

	assert_int_equal(write(wire.journal_fd, "x", 1), -1);
	for (int id = 1; id <= JOURNAL_ENTRIES + 10; id++)
		journal_write(wire.journal, &(struct entry){ .id = id });
	assert_false(journal_read(reader, 10, &entry));
	assert_true(journal_read(reader, journal_oldest(reader), &entry));
	assert_int_equal(entry.id, 12);
	journal_unmap(reader);
}

/* Returns the entry of a frame for which gamescope predicts a refresh so far ahead. */
static struct entry predict(int64_t ahead_ns, int64_t id)
{
	uint32_t feedback = commit(SURFACE, true);
	int64_t time_ns = presentstat_now_ns() + ahead_ns;

	EVENT(feedback, 1, 0, time_ns / NS_PER_S, time_ns % NS_PER_S, 16000000, 0, 9, 0xb);
	EVENT(1, 1, feedback);
	return expect(ENTRY_SHOWN, id);
}

static void gamescopes_answer_is_a_clue_to_the_flip_that_follows(UNUSED void **state)
{
	struct entry entry;

	wire_connect(2);
	assert_int_equal(predict(0, 1).clue_ns, 0);
	wire_say_text(wire.server, WORDS(REGISTRY, 0, 78), "gamescope_swapchain_factory_v2", 1);
	assert_int_equal(wire.journal->flippers[FLIPPER_LISTENER], getpid());
	entry = predict(NS_PER_S, 2);
	assert_int_equal(entry.clue_ns, entry.answer_ns);
	assert_int_equal(entry.flags, ENTRY_NO_FLIP | ENTRY_CALLED_BACK);
	entry = predict(-NS_PER_S, 3);
	assert_int_equal(entry.clue_ns, entry.commit_ns);
	assert_bits_set(entry.flags, ENTRY_TAKES_TURNS);
}

/* Returns whether that made a frame. */
static bool show_buffer(uint32_t buffer)
{
	uint32_t feedback;

	REQUEST(SURFACE, 1, buffer, 0, 0);
	feedback = commit(SURFACE, false);
	if (feedback)
		present(feedback, 1);
	return feedback;
}

static void a_pixel_that_is_attached_again_is_no_frame(UNUSED void **state)
{
	const uint32_t manager = OTHER, black = OTHER + 1, white = OTHER + 2;

	wire_connect(2);
	wire_say_text(wire.client, WORDS(REGISTRY, 0, 1), "wp_single_pixel_buffer_manager_v1",
		      manager);
	REQUEST(manager, 1, black, 0, 0, 0, ~0U);
	REQUEST(manager, 1, white, ~0U, ~0U, ~0U, ~0U);
	assert_true(show_buffer(black));
	assert_false(show_buffer(black));
	assert_true(show_buffer(white));
	assert_true(show_buffer(black));
	assert_true(show_buffer(BUFFER));
	assert_true(show_buffer(BUFFER));
	assert_true(show_buffer(black));
	REQUEST(manager, 1, black, 1, 0, 0, ~0U);
	assert_true(show_buffer(black));
	assert_int_equal(wire.journal->total.frames, 7);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, wire_open, wire_close)
	const struct CMUnitTest tests[] = {
		TEST(a_frame_is_asked_about_and_the_client_hears_nothing),
		TEST(after_one_round_trip_the_first_frame_is_unobserved),
		TEST(enough_ids_are_kept_spare_for_a_long_freeze),
		TEST(an_id_that_the_compositor_never_frees_is_replaced),
		TEST(a_compositor_that_keeps_a_window_waiting_is_probed_a_few_times),
		TEST(a_frame_that_was_painted_is_not_held_back),
		TEST(a_ping_is_noted_until_its_pong),
		TEST(an_empty_commit_does_not_lose_the_frame),
		TEST(a_frame_that_could_not_be_asked_about_again_is_not_called_discarded),
		TEST(frames_are_written_in_order),
		TEST(a_time_that_cannot_be_right_is_not_given),
		TEST(a_frame_has_the_callback_that_it_waited_for),
		TEST(cursors_and_menus_are_no_windows),
		TEST(a_synchronised_subsurface_is_committed_by_its_parent),
		TEST(a_window_that_leaves_the_screen_is_hidden),
		TEST(a_reused_id_is_another_window),
		TEST(a_destroyed_registry_is_not_used),
		TEST(a_reader_that_falls_behind_is_told),
		TEST(gamescopes_answer_is_a_clue_to_the_flip_that_follows),
		TEST(a_pixel_that_is_attached_again_is_no_frame),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
