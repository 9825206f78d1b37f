// SPDX-License-Identifier: MIT
/* From a frame's origin to its display in a window, by the module's records, with 2 ms frames. */
#include <stdio.h>

#include "windows/desk.h"

#define RENDER_NS (2 * GUEST_MS)
#define SETTLING 180
#define FRAMES 600
#define CALLBACK_FRAMES 100
/* It has recovered where this many frames in a row begin of which at most 1% miss. */
#define CALM_FRAMES 200
#define MOST_INSTRUCTIONS 10000
#define MOST_RECOVERY_S 2.0

static int64_t origins_ns[DESK_FRAMES], deadlines_ns[DESK_FRAMES];

static double mean_latency_ms(struct desk *desk, unsigned int frames)
{
	int64_t sum_ns = 0, shown = 0;

	for (uint64_t id = desk->last_id - frames; id < desk->last_id; id++) {
		struct presentstat_present record = desk_record(desk, id);

		sum_ns += record.outcome ? record.display_ns - origins_ns[id] : 0;
		shown += !!record.outcome;
	}
	return (double)sum_ns / (double)shown / 1e6;
}

static unsigned int misses(struct desk *desk, uint64_t first_id, unsigned int frames)
{
	unsigned int count = 0;

	for (uint64_t id = first_id; id < first_id + frames; id++)
		count +=
			llabs(desk_record(desk, id).display_ns - deadlines_ns[id]) > REFRESH_NS / 2;
	return count;
}

static double callback_loop(struct desk *desk)
{
	for (int i = 0; i < 10 + CALLBACK_FRAMES; i++) {
		desk_await_callback(desk);
		origins_ns[desk->last_id + 1] = guest_now_ns();
		guest_sleep_until(guest_now_ns() + RENDER_NS);
		desk_present_after(desk, desk->last_id + 1, 1);
	}
	return mean_latency_ms(desk, CALLBACK_FRAMES);
}

static void run_paced(struct desk *desk, unsigned int frames)
{
	while (frames--) {
		struct presentstat_token token = desk_render(desk, RENDER_NS);

		origins_ns[desk->last_id] = token.origin_ns;
		deadlines_ns[desk->last_id] = token.deadline_ns;
		if (frames % 100 == 0)
			desk_record(desk, desk->last_id - 4);
	}
}

struct row {
	double auto_ms, callback_ms;
	unsigned int missed;
};

static struct row settled(struct desk *desk)
{
	return (struct row){ .auto_ms = mean_latency_ms(desk, FRAMES),
			     .missed = misses(desk, desk->last_id - FRAMES, FRAMES) };
}

static void print_row(const char *where, const struct row *row)
{
	printf("  %-21s callbacks %5.1f ms, auto %5.1f ms: %.2f of it, %u of %d missed\n", where,
	       row->callback_ms, row->auto_ms, row->auto_ms / row->callback_ms, row->missed,
	       FRAMES);
}

static void pace_alone_and_beside_a_busy_window(struct desk *desk, double miss_rate)
{
	double callback_ms, recovery_s;
	struct row alone, beside;
	uint64_t first_id, calm_id;

	printf("  a miss rate of %g%%\n", 100 * miss_rate);
	desk_warm_up(desk);
	callback_ms = callback_loop(desk);
	desk_record(desk, desk->last_id);
	assert_ok(presentstat_pacer_create_window(desk->statistics, &desk->pacer));
	assert_true(presentstat_pacer_set_interval(desk->pacer, 16667, 1, 0) >= 0);
	assert_ok(presentstat_pacer_schedule_auto(desk->pacer, miss_rate, PRESENTSTAT_MAX_PERIOD));
	run_paced(desk, SETTLING + FRAMES);
	alone = settled(desk);
	alone.callback_ms = callback_ms;
	print_row("alone", &alone);

	desk_start_neighbour(desk);
	first_id = desk->last_id + 1;
	run_paced(desk, SETTLING + FRAMES);
	calm_id = first_id;
	while (calm_id < first_id + FRAMES / 2 &&
	       misses(desk, calm_id, CALM_FRAMES) > CALM_FRAMES / 100)
		calm_id++;
	recovery_s = (double)(origins_ns[calm_id] - origins_ns[first_id]) / 1e9;
	printf("  a busy window appears: %u frames miss, and it has recovered after %.2f s\n",
	       misses(desk, first_id, calm_id - first_id), recovery_s);
	beside = settled(desk);
	presentstat_pacer_destroy(desk->pacer);
	desk->pacer = NULL;
	beside.callback_ms = callback_loop(desk);
	print_row("beside a busy window", &beside);

	assert_true(alone.auto_ms <= alone.callback_ms / (desk_is_sway() ? 4 : 2));
	assert_in_range(alone.missed, 0, (unsigned int)(FRAMES * miss_rate + 0.5));
	assert_in_range(beside.missed, 0, (unsigned int)(FRAMES * miss_rate + 0.5));
	assert_true(recovery_s <= MOST_RECOVERY_S);
}

static void pace_by_default(void **state)
{
	pace_alone_and_beside_a_busy_window(*state, PRESENTSTAT_DEFAULT_MISS_RATE);
}

static void pace_boldly(void **state)
{
	pace_alone_and_beside_a_busy_window(*state, 0.01);
}

static int compare_times(const void *a, const void *b)
{
	return (int)(*(const int64_t *)a - *(const int64_t *)b);
}

static long long median(int64_t *times_ns)
{
	qsort(times_ns, CALLBACK_FRAMES, sizeof(*times_ns), compare_times);
	return times_ns[CALLBACK_FRAMES / 2];
}

/* Under --icount a nanosecond is an instruction. The present takes in the last frame's answer. */
static void time_the_calls(void **state)
{
	int64_t presents_ns[CALLBACK_FRAMES], samples_ns[CALLBACK_FRAMES];
	struct desk *desk = *state;

	desk_warm_up(desk);
	for (int i = 0; i < CALLBACK_FRAMES; i++) {
		desk_record(desk, desk->last_id);
		assert_ok(window_draw(&desk->window, guest_now_ns()));
		presents_ns[i] = -guest_now_ns();
		assert_ok(presentstat_window_present(desk->statistics, desk->last_id + 1));
		presents_ns[i] += guest_now_ns();
		samples_ns[i] = -guest_now_ns();
		desk_sample(desk);
		samples_ns[i] += guest_now_ns();
		desk_commit(desk, desk->last_id + 1);
	}
	printf("  instructions: %lld a present, %lld a sample\n", median(presents_ns),
	       median(samples_ns));
	assert_in_range(median(presents_ns), 0, MOST_INSTRUCTIONS);
}

static void time_a_paced_present(void **state)
{
	int64_t presents_ns[CALLBACK_FRAMES];
	struct presentstat_window_timing timing;
	struct presentstat_token token;
	struct desk *desk = *state;

	desk_warm_up(desk);
	assert_ok(presentstat_window_set_flags(desk->statistics, PRESENTSTAT_WINDOW_NO_HOLD));
	assert_ok(presentstat_pacer_create_window(desk->statistics, &desk->pacer));
	assert_true(presentstat_pacer_set_interval(desk->pacer, 16667, 1, 0) >= 0);
	assert_ok(presentstat_pacer_schedule_auto(desk->pacer, PRESENTSTAT_DEFAULT_MISS_RATE, 2));
	for (int i = 0; i < CALLBACK_FRAMES; i++) {
		assert_ok(presentstat_pacer_wait_origin(desk->pacer, FOREVER, &token));
		assert_ok(window_draw(&desk->window, guest_now_ns()));
		presents_ns[i] = -guest_now_ns();
		assert_ok(presentstat_window_time_token(desk->statistics, token.id, &timing));
		assert_ok(presentstat_pacer_present(desk->pacer, token.id, NULL, 0));
		presents_ns[i] += guest_now_ns();
		desk_commit(desk, desk->last_id + 1);
	}
	printf("  instructions: %lld a paced present that does not hold, with its timing\n",
	       median(presents_ns));
	assert_in_range(median(presents_ns), 0, MOST_INSTRUCTIONS);
}

int main(void)
{
	const struct CMUnitTest tests[] = { DESK_TEST(time_the_calls),
					    DESK_TEST(time_a_paced_present),
					    DESK_TEST(pace_by_default), DESK_TEST(pace_boldly) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
