// SPDX-License-Identifier: MIT
/* When a card is read, against rings that fill at a simulated rate. */
#include <sys/param.h>

#include "cli/live/schedule.h"
#include "support/check.h"

static const struct presentstat_record present = { .type = PRESENTSTAT_RECORD_PRESENT };

struct outcome {
	int64_t reads, most_waiting;
};

/* Ten seconds of @record, @rate times a second. */
static struct outcome play(struct schedule *schedule, const struct presentstat_record *record,
			   int64_t rate)
{
	int64_t start_ns = schedule->read_ns, taken = 0;
	struct outcome outcome = {};

	while (taken < 10 * rate) {
		int64_t now_ns = schedule->due_ns ?: start_ns + (taken + 1) * NS_PER_S / rate + 1;
		int64_t made = (now_ns - start_ns) * rate / NS_PER_S;

		outcome.reads++;
		outcome.most_waiting = MAX(outcome.most_waiting, made - taken);
		for (; taken < made; taken++)
			schedule_note(schedule, record);
		schedule_end_read(schedule, now_ns);
	}
	return outcome;
}

static void no_ordinary_rate_makes_more_than_ten_reads_a_second(void **state)
{
	(void)state;
	for (int rate = 1; rate <= 1000; rate++)
		assert_in_range(
			play(&(struct schedule){ .ring_records = 8192 }, &present, rate).reads, 10,
			100);
}

static void an_idle_card_is_not_read(void **state)
{
	struct schedule schedule = { .ring_records = 8192 };

	(void)state;
	play(&schedule, &present, 60);
	assert_int_equal(schedule.due_ns, schedule.read_ns + SCHEDULE_LONGEST_NS);
	schedule_end_read(&schedule, schedule.due_ns);
	assert_int_equal(schedule.due_ns, 0);
}

static void a_sudden_flood_fits_any_ring(void **state)
{
	(void)state;
	for (uint32_t ring = 256; ring <= 16384; ring *= 2) {
		struct schedule schedule = { .ring_records = ring };

		play(&schedule, &present, 60);
		assert_in_range(play(&schedule, &present, 30000).most_waiting, 1, ring);
		assert_in_range(play(&schedule, &present, 100000).most_waiting, 1, ring);
	}
}

static void large_reports_count_by_their_size(void **state)
{
	const struct presentstat_record report = { .type = PRESENTSTAT_RECORD_FRAME_REPORT,
						   .size = sizeof(
							   struct presentstat_report_record) };
	struct schedule schedule = { .ring_records = 8192 };

	(void)state;
	play(&schedule, &report, 1000);
	assert_in_range(play(&schedule, &report, 3000).most_waiting * report.size, 1,
			REPORT_RING_BYTES);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_ordinary_rate_makes_more_than_ten_reads_a_second),
		cmocka_unit_test(an_idle_card_is_not_read),
		cmocka_unit_test(a_sudden_flood_fits_any_ring),
		cmocka_unit_test(large_reports_count_by_their_size),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
