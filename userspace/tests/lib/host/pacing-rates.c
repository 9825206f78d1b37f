// SPDX-License-Identifier: MIT
/* Frames whose rate is not the display's: those with a time, and those that do not fit. */
#include "pacing.h"

#define PLUS PRESENTSTAT_INTERVAL_60FPS_PLUS
#define DAY (SECOND * 24 * 3600)
#define QUEUE 3

/* Each frame is at the refresh that is nearest to its time, but for the jitter of timestamps. */
static void expect_on_time(const struct sim_model *model, int64_t num, int64_t den,
			   int64_t length_ns)
{
	int64_t start_ns, frames = length_ns / SECOND * num / den;

	sim_init(&sim, model, QUEUE, 1);
	start_ns = sim.now_ns + 100 * MS;
	for (int64_t id = 1; id <= frames; id++) {
		sim_wait_room(&sim);
		assert_ok(sim_present_at(&sim, id, start_ns + id * SECOND / num * den));
		if (id > QUEUE)
			assert_near(sim_frame(&sim, id - QUEUE)->scanout_ns,
				    start_ns + (id - QUEUE) * SECOND / num * den,
				    (int64_t)(sim.display.period_ns / 2) + MS / 10);
	}
}

static void film_keeps_its_time_for_a_day(void **state)
{
	struct sim_model ideal = { .rate_num = 60, .rate_den = 1 };

	(void)state;
	expect_on_time(&ideal, 24000, 1001, DAY);
	expect_on_time(&sim_monitor, 24000, 1001, DAY);
}

static void television_rates_keep_their_time(void **state)
{
	(void)state;
	expect_on_time(&sim_monitor, 25, 1, 600 * SECOND);
	expect_on_time(&sim_monitor, 50, 1, 600 * SECOND);
}

static void a_frame_that_a_newer_has_overtaken_is_dropped(void **state)
{
	(void)state;
	start_60(4);
	for (int64_t id = 1; id <= 4; id++)
		assert_ok(sim_present_at(&sim, id, sim.now_ns + AT_60(3) + id * 5 * MS));
	sim_wait_idle(&sim);
	assert_int_equal(refresh_of(1), 3);
	assert_int_equal(sim_frame(&sim, 2)->release.outcome, PRESENTSTAT_OUTCOME_SUPERSEDED);
	assert_int_equal(sim_frame(&sim, 3)->release.outcome, PRESENTSTAT_OUTCOME_SUPERSEDED);
	assert_int_equal(refresh_of(4), 4);
	assert_refused(sim_present_at(&sim, 5, 0), EINVAL);
}

static void start_auto(uint32_t length_us, uint32_t flags)
{
	sim_init(&sim, &sim_monitor, PRESENTSTAT_MAX_PERIOD, 1);
	assert_int_equal(ps_pacer_set_interval(pacer, length_us, 1, flags), PRESENTSTAT_PENDING);
	assert_ok(ps_pacer_schedule_auto(pacer, 0.01, PRESENTSTAT_MAX_PERIOD));
}

/* After @settling frames, 200 more come @refreshes apart. */
static void expect_even(int64_t render_ns, unsigned int settling, unsigned int refreshes)
{
	uint64_t id = 0;

	for (unsigned int i = 0; i < settling + 200; i++)
		id = render(render_ns).id;
	sim_wait_idle(&sim);
	for (uint64_t later = id - 198; later <= id; later++)
		assert_int_equal(refresh_of(later) - refresh_of(later - 1), refreshes);
}

static void auto_finds_the_even_rate_that_frames_fit(void **state)
{
	(void)state;
	for (uint32_t flags = 0; flags <= PLUS; flags++) {
		start_auto(flags ? 33333 : 16667, flags);
		expect_even(20 * MS, 20, 2);
		expect_even(40 * MS, 20, 3);
		expect_even(20 * MS, 70, 2);
		expect_even(12 * MS, 70, 1);
	}
}

static void hitches_do_not_lower_the_rate_of_what_follows(void **state)
{
	static const int64_t hitches_ns[] = { 60 * MS, 200 * MS, SECOND };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(hitches_ns); i++) {
		start_auto(16667, 0);
		expect_even(3 * MS, 20, 1);
		for (int frame = 0; frame < 6; frame++)
			render(hitches_ns[i]);
		expect_even(3 * MS, 10, 1);
	}
}

static void expect_rate(const struct sim_model *model, double fps, bool automatic)
{
	int64_t frames = (int64_t)(fps * (automatic ? 60 : 3600)), first_ns = 0;

	sim_init(&sim, model, PRESENTSTAT_MAX_PERIOD, 1);
	assert_int_equal(
		ps_pacer_set_interval(pacer, ps_nearest(1e9 / fps), 2, PS_INTERVAL_ANY_RATE),
		PRESENTSTAT_PENDING);
	assert_ok(automatic ? ps_pacer_schedule_auto(pacer, 0.001, 2) :
			      ps_pacer_schedule_origin(pacer, 0));
	for (int64_t i = 0; i < frames; i++) {
		struct presentstat_token token = render(MS);

		first_ns = first_ns ?: token.deadline_ns;
		assert_near(token.deadline_ns - first_ns, (double)i * 1e9 / fps,
			    (int64_t)(sim.display.period_ns * 9 / 8));
		if (i < 8)
			continue;
		token = token_of(token.id - 8);
		assert_bits_clear(token.flags,
				  PRESENTSTAT_TOKEN_MISSED | PRESENTSTAT_TOKEN_OTHER_RATE);
		if (token.flags & PRESENTSTAT_TOKEN_SURPLUS)
			assert_true(fps * sim.display.period_ns > 1e9);
		else
			assert_near(sim_frame(&sim, token.id)->scanout_ns, token.deadline_ns, MS);
		if (fps > 100)
			assert_bits_clear(token.flags, PRESENTSTAT_TOKEN_AFTER_GAP);
	}
}

static void any_rate_is_kept_for_an_hour(void **state)
{
	struct sim_model quick = sim_monitor, variable = sim_monitor;

	(void)state;
	quick.rate_num = 144;
	quick.rate_den = 1;
	variable.kind = PRESENTSTAT_GRID_VARIABLE;
	for (int automatic = 0; automatic <= 1; automatic++) {
		expect_rate(&sim_monitor, 60.0988, automatic);
		expect_rate(&sim_monitor, 24000 / 1001.0, automatic);
		expect_rate(&sim_monitor, 130, automatic);
		expect_rate(&sim_monitor, 240, automatic);
		expect_rate(&quick, 60, automatic);
		expect_rate(&quick, 60.0988, automatic);
		expect_rate(&variable, 50, automatic);
	}
}

static void tokens_tell_of_another_rate_and_of_a_gap(void **state)
{
	(void)state;
	start(PRESENTSTAT_GRID_VBLANK, 74, 1, 2);
	pace(13333, 2, 0, 0);
	assert_bits_set(render(MS).flags, PRESENTSTAT_TOKEN_OTHER_RATE);
	start_60(2);
	pace(16667, 2, 0, 0);
	assert_int_equal(render(MS).flags, 0);
	assert_int_equal(render(50 * MS).flags, 0);
	assert_int_equal(render(MS).flags, PRESENTSTAT_TOKEN_AFTER_GAP);
	assert_int_equal(render(MS).flags, 0);
}

static void one_slow_frame_is_one_hitch(void **state)
{
	(void)state;
	for (int64_t slow_ns = 5 * MS; slow_ns < 100 * MS; slow_ns += MS) {
		uint64_t slow_id;

		start_auto(16667, 0);
		expect_even(3 * MS, 20, 1);
		slow_id = render(slow_ns).id;
		for (int i = 0; i < 100; i++)
			render(3 * MS);
		assert_int_equal(refresh_of(slow_id + 90), refresh_of(slow_id) + 90);
		assert_int_equal(pacing_now().period, 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(film_keeps_its_time_for_a_day),
		cmocka_unit_test(television_rates_keep_their_time),
		cmocka_unit_test(a_frame_that_a_newer_has_overtaken_is_dropped),
		cmocka_unit_test(auto_finds_the_even_rate_that_frames_fit),
		cmocka_unit_test(hitches_do_not_lower_the_rate_of_what_follows),
		cmocka_unit_test(any_rate_is_kept_for_an_hour),
		cmocka_unit_test(tokens_tell_of_another_rate_and_of_a_gap),
		cmocka_unit_test(one_slow_frame_is_one_hitch),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
