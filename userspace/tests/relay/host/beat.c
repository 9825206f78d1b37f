// SPDX-License-Identifier: MIT
/* What a helper tells the sampler of made-up frames. The times are made up too, so none passes. */
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/units.h"
#include "helpers/beat.h"

#include <cmocka.h>

#define UNUSED __attribute__((unused))
#define PERIOD_MS 10

static struct beats beats;
static int ear;
static int64_t now_ns;
static const char windows[8];
static struct beat_message last;

static int start(UNUSED void **state)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends))
		return -1;
	ear = ends[0];
	beats_start(&beats, ends[1], false);
	now_ns = 1000 * NS_PER_S;
	return 0;
}

static int stop(UNUSED void **state)
{
	return close(ear) | close(beats.socket) | close(beats.timer);
}

/* The timer rings whenever it was set to. */
static void pass(int64_t ms)
{
	now_ns += ms * NS_PER_MS;
	while (beats.timer_ns > 0 && beats.timer_ns <= now_ns) {
		beats_ring(&beats, beats.timer_ns);
		beats_flush(&beats);
	}
}

static void commit(uint32_t pid, int window)
{
	beats_add_frame(&beats, &(struct beat_frame){ &windows[window], pid, 50, now_ns,
						      PERIOD_MS * NS_PER_MS });
	beats_flush(&beats);
}

static void draw(int count, int64_t ms)
{
	while (count--) {
		pass(ms);
		commit(91, 0);
	}
}

/* A letter for each message since the last call: Base, Slow, Overdue, Came, After, or X. */
static const char *heard(void)
{
	static char letters[64];
	size_t count = 0;

	while (count + 1 < sizeof(letters) && recv(ear, &last, sizeof(last), MSG_DONTWAIT) > 0)
		letters[count++] = "BSOCAX"[last.signal];
	letters[count] = '\0';
	return letters;
}

#define assert_heard(letters) assert_string_equal(heard(), letters)

static void steady_frames_give_a_base_a_second(UNUSED void **state)
{
	draw(3, 10);
	assert_heard("");
	draw(1, 10);
	assert_heard("B");
	draw(299, 10);
	assert_heard("BB");
	assert_true(last.pid == 91 && last.servers[0] == 50 && last.usual_ns == 10 * NS_PER_MS);
}

static void a_late_frame_is_overdue_then_comes_and_five_follow(UNUSED void **state)
{
	int64_t from_ns;

	draw(20, 10);
	draw(1, 14);
	assert_heard("B");
	from_ns = now_ns;
	pass(15);
	assert_heard("O");
	assert_true(last.from_ns == from_ns && last.due_ns == now_ns && last.frames == 21);
	draw(1, 85);
	assert_heard("C");
	assert_true(last.from_ns == from_ns && last.time_ns == now_ns && last.frames == 22);
	draw(4, 10);
	assert_heard("");
	draw(1, 10);
	assert_heard("A");
	draw(2, 100);
	draw(5, 10);
	assert_heard("OCOCA");
}

static void a_helper_that_was_kept_waiting_says_only_that_it_came(UNUSED void **state)
{
	draw(20, 10);
	now_ns += 100 * NS_PER_MS;
	commit(91, 0);
	assert_heard("BC");
}

static void an_idle_window_is_overdue_once_and_sets_no_timer(UNUSED void **state)
{
	draw(20, 10);
	pass(60000);
	assert_heard("BO");
	assert_int_equal(beats.timer_ns, 0);
	beats_close_window(&beats, &windows[0], now_ns);
	beats_flush(&beats);
	assert_heard("X");
}

static void typing_is_not_sampled(UNUSED void **state)
{
	for (int i = 0; i < 100; i++)
		draw(1, 60 + i * 37 % 200);
	assert_heard("");
	assert_int_equal(beats.timer_ns, 0);
}

static void slow_frames_are_sampled_every_three_seconds(UNUSED void **state)
{
	draw(110, 30);
	assert_heard("SABS");
	assert_int_equal(last.usual_ns, 30 * NS_PER_MS);
}

static void frames_at_10_fps_are_sampled_once_they_prove_even(UNUSED void **state)
{
	draw(9, 100);
	assert_heard("");
	draw(9, 100);
	assert_heard("SA");
}

static void the_window_that_draws_most_sets_the_beat(UNUSED void **state)
{
	for (int i = 0; i < 20; i++) {
		draw(2, 10);
		commit(91, 1);
	}
	assert_heard("B");
	assert_int_equal(beats.programs->frames, 40);
	for (int i = 0; i < 20; i++) {
		pass(10);
		commit(91, 1);
	}
	assert_heard("OXB");
	beats_close_window(&beats, &windows[0], now_ns);
	beats_flush(&beats);
	assert_heard("");
}

static void draw_together(int count, int first, int end)
{
	while (count--) {
		pass(10);
		for (int i = first; i < end; i++)
			commit(100 + i, i);
	}
}

static void a_fifth_program_waits_for_one_to_stand_still(UNUSED void **state)
{
	draw_together(20, 0, 5);
	assert_heard("BBBB");
	assert_true(last.pid == 103 && last.place == 3);
	draw_together(249, 1, 5);
	assert_heard("OBBBBBB");
	draw_together(4, 1, 5);
	assert_heard("XB");
	assert_true(last.pid == 104 && last.place == 0);
}

static void a_sampler_that_does_not_listen_blocks_nobody(UNUSED void **state)
{
	for (int i = 0; i < 1000; i++) {
		draw(6, 10);
		draw(1, 100);
	}
	assert_memory_equal(heard(), "BOCAOCA", 7);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(steady_frames_give_a_base_a_second),
		TEST(a_late_frame_is_overdue_then_comes_and_five_follow),
		TEST(a_helper_that_was_kept_waiting_says_only_that_it_came),
		TEST(an_idle_window_is_overdue_once_and_sets_no_timer),
		TEST(typing_is_not_sampled),
		TEST(slow_frames_are_sampled_every_three_seconds),
		TEST(frames_at_10_fps_are_sampled_once_they_prove_even),
		TEST(the_window_that_draws_most_sets_the_beat),
		TEST(a_fifth_program_waits_for_one_to_stand_still),
		TEST(a_sampler_that_does_not_listen_blocks_nobody),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
