// SPDX-License-Identifier: MIT
/* The ring of frame reports: who reads what, and that it leaves the presents alone. */
#include <poll.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>

#include "support/reports.h"

#define BURST_FLIPS 200
#define REPORTS_A_FLIP 500
#define RING_REPORTS 2048
#define RING_BYTES (256 * 1024)

static struct node writer;

static int setup(void **state)
{
	struct rig *rig;

	rig_setup(state);
	rig = *state;
	writer.fd = open(node_path(rig->kms.card), O_WRONLY | O_CLOEXEC);
	assert_true(writer.fd >= 0);
	return 0;
}

static int teardown(void **state)
{
	node_close(&writer);
	return restore_access_and_stop(state);
}

/* Reports on the modeset's frame. @tag tells the reports apart. */
static void report_steps(const struct rig *rig, uint32_t tag, uint32_t step_count)
{
	static struct presentstat_frame_report report = {
		.status = PRESENTSTAT_FRAME_COMPLETED,
		.slices = 1,
	};

	report.size = PRESENTSTAT_REPORT_SIZE(step_count);
	report.crtc_id = rig->kms.crtc_id;
	report.id = rig->first_id - 1;
	report.bytes = tag;
	report.step_count = step_count;
	for (uint32_t i = 0; i < step_count; i++)
		report.steps[i] = (struct presentstat_step){ PRESENTSTAT_STEP_DRIVER_POINT,
							     .time_ns = 1, .data = { tag, i } };
	assert_ok(node_ioctl(&writer, PRESENTSTAT_IOCTL_REPORT_FRAME, &report));
}

/* Returns the record as root reads it. */
static struct presentstat_report_record report_as(struct rig *rig, uid_t user)
{
	become(user);
	report_steps(rig, user, 1);
	become(ROOT);
	return next_report(&rig->node);
}

static void open_as(struct rig *rig, uid_t user)
{
	assert_ok(chmod(node_path(rig->kms.card), 0644));
	become(user);
	node_open(&rig->other, rig->kms.card);
	become(ROOT);
	node_filter(&rig->other, 0, REPORT_TYPE);
}

static void assert_next_is(struct node *node, struct presentstat_report_record expected)
{
	struct presentstat_report_record record = next_report(node);

	assert_memory_equal(&record, &expected, sizeof(record));
}

static struct presentstat_lost next_lost(struct node *node, uint32_t reason)
{
	struct presentstat_lost lost = node_next_lost(node);

	assert_int_equal(lost.reason, reason);
	assert_int_equal(lost.types, REPORT_TYPE);
	return lost;
}

static void report_is_stamped_with_its_process_and_time(void **state)
{
	char name[PRESENTSTAT_COMM_SIZE] = "";
	int64_t before = guest_now_ns();
	struct presentstat_report_record record = report_as(*state, ALICE);

	assert_in_range(record.header.time_ns, before, guest_now_ns());
	assert_int_equal(record.valid, PRESENTSTAT_VALID_PROCESS);
	assert_int_equal(record.pid, getpid());
	assert_ok(prctl(PR_GET_NAME, name));
	assert_string_equal(record.comm, name);
}

static void only_own_and_roots_reporters_are_named(void **state)
{
	struct rig *rig = *state;
	struct presentstat_report_record alices;

	open_as(rig, BOB);
	assert_next_is(&rig->other, report_as(rig, BOB));
	assert_next_is(&rig->other, report_as(rig, ROOT));
	alices = report_as(rig, ALICE);
	alices.valid = 0;
	alices.pid = 0;
	memset(alices.comm, 0, sizeof(alices.comm));
	assert_next_is(&rig->other, alices);
}

static void only_own_history_is_read(void **state)
{
	struct rig *rig = *state;
	struct presentstat_report_record first = report_as(rig, BOB), last;
	struct presentstat_lost lost;

	report_as(rig, ALICE);
	report_as(rig, ROOT);
	last = report_as(rig, BOB);
	open_as(rig, BOB);
	node_seek(&rig->other, 0, PRESENTSTAT_SEEK_TIME, first.header.time_ns);
	/* The seek goes back over what earlier tests left, of either ring, that is withheld. */
	for (;;) {
		union node_record record = node_next(&rig->other);

		if (record.header.type == PRESENTSTAT_RECORD_FRAME_REPORT) {
			assert_int_equal(record.header.sequence, first.header.sequence);
			break;
		}
		assert_int_equal(record.lost.reason, PRESENTSTAT_LOST_WITHHELD);
	}
	lost = next_lost(&rig->other, PRESENTSTAT_LOST_WITHHELD);
	assert_int_equal(lost.header.sequence, first.header.sequence + 1);
	assert_int_equal(lost.count, 2);
	assert_next_is(&rig->other, last);
	node_assert_drained(&rig->other);
}

static void filter_chooses_reports_or_presents(void **state)
{
	struct rig *rig = *state;

	node_open(&rig->other, rig->kms.card);
	node_filter(&rig->node, 0, PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_PRESENT));
	node_filter(&rig->other, 0, REPORT_TYPE);
	report_steps(rig, 7, 0);
	assert_int_equal(node_poll(&rig->node, 0), 0);
	assert_int_equal(node_poll(&rig->other, 0), POLLIN);
	rig_flip(rig);
	assert_int_equal(next_report(&rig->other).report.bytes, 7);
	node_assert_drained(&rig->other);
	node_assert_drained(&rig->node);
}

static void seeks_move_among_reports_except_by_sequence(void **state)
{
	struct rig *rig = *state;
	struct presentstat_report_record second;

	node_filter(&rig->node, 0, REPORT_TYPE);
	report_as(rig, ROOT);
	second = report_as(rig, ROOT);
	node_seek(&rig->node, 0, PRESENTSTAT_SEEK_TIME, second.header.time_ns);
	assert_next_is(&rig->node, second);

	report_steps(rig, 1, 0);
	node_seek(&rig->node, 0, PRESENTSTAT_SEEK_END, 0);
	node_assert_drained(&rig->node);

	report_steps(rig, 2, 0);
	node_seek(&rig->node, rig->kms.crtc_id, PRESENTSTAT_SEEK_SEQUENCE,
		  node_wait(&rig->node, rig->kms.crtc_id, rig->first_id - 1).header.sequence);
	assert_int_equal(next_report(&rig->node).report.bytes, 2);
}

static void assert_overrun(struct rig *rig, uint32_t step_count, uint32_t kept)
{
	const uint32_t excess = 50;
	uint64_t first = report_as(rig, ROOT).header.sequence + 1;
	struct presentstat_lost lost;

	for (uint32_t tag = 0; tag < kept + excess; tag++)
		report_steps(rig, tag, step_count);
	lost = next_lost(&rig->node, PRESENTSTAT_LOST_OVERRUN);
	assert_int_equal(lost.header.sequence, first);
	assert_int_equal(lost.count, excess);
	for (uint32_t tag = excess; tag < kept + excess; tag++) {
		struct presentstat_report_record record = next_report(&rig->node);

		assert_int_equal(record.header.sequence, first + tag);
		assert_int_equal(record.report.bytes, tag);
		for (uint32_t i = 0; i < step_count; i++)
			assert_int_equal(record.report.steps[i].data[0], tag);
	}
	node_assert_drained(&rig->node);

	node_filter(&rig->node, 0, REPORT_TYPE);
	node_seek(&rig->node, 0, PRESENTSTAT_SEEK_OLDEST, 0);
	assert_int_equal(next_report(&rig->node).report.bytes, excess);
}

static void small_reports_read_and_lost_add_up(void **state)
{
	size_t size =
		offsetof(struct presentstat_report_record, report) + PRESENTSTAT_REPORT_SIZE(0);

	assert_overrun(*state, 0, MIN(RING_REPORTS, RING_BYTES / size));
}

static void large_reports_read_and_lost_add_up(void **state)
{
	assert_overrun(*state, PRESENTSTAT_MAX_STEPS,
		       RING_BYTES / sizeof(struct presentstat_report_record));
}

static void reports_change_no_statistic(void **state)
{
	struct rig *rig = *state;
	struct presentstat_present present = rig_flip(rig), again;
	struct presentstat_stats before = rig_stats(rig), after;

	rig->first_id++;
	for (uint32_t tag = 0; tag < 10; tag++)
		report_steps(rig, tag, tag);
	after = rig_stats(rig);
	/* These follow the clock and the vblanks. */
	after.now_ns = before.now_ns;
	after.sync = before.sync;
	after.sync_ns = before.sync_ns;
	after.sync_refresh = before.sync_refresh;
	assert_memory_equal(&after, &before, sizeof(after));
	again = node_wait(&rig->node, rig->kms.crtc_id, present.id);
	assert_memory_equal(&again, &present, sizeof(again));
}

static void burst_costs_no_present_record(void **state)
{
	struct rig *rig = *state;
	/* The debug kernel is slow: it gets just enough reports to overrun either ring. */
	unsigned int flips = guest_has_exact_time() ? BURST_FLIPS : BURST_FLIPS / 20;
	struct kms_event events[BURST_FLIPS];
	uint64_t presents = 0, reports = 0;
	union node_record record;

	node_open(&rig->other, rig->kms.card);
	node_filter(&rig->other, 0, PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_PRESENT));
	for (unsigned int flip = 0; flip < flips; flip++) {
		assert_ok(kms_commit(
			&rig->kms,
			&(struct kms_commit){ KMS_FLIP, .primary = kms_back(&rig->kms) }));
		for (int i = 0; i < REPORTS_A_FLIP; i++)
			report_steps(rig, i, 0);
		assert_ok(kms_read_event(&rig->kms, &events[flip]));
	}

	while (!node_try_next(&rig->node, &record, 0)) {
		if (record.header.type == PRESENTSTAT_RECORD_LOST) {
			assert_int_equal(record.lost.types, REPORT_TYPE);
			reports += record.lost.count;
		} else if (record.header.type == PRESENTSTAT_RECORD_FRAME_REPORT) {
			reports++;
		} else {
			assert_true(presents < flips);
			assert_matches_event(&record.present, &events[presents++]);
		}
	}
	assert_int_equal(presents, flips);
	assert_int_equal(reports, flips * REPORTS_A_FLIP);

	/* A reader that leaves reports out does not even hear of their loss. */
	for (unsigned int flip = 0; flip < flips; flip++)
		assert_int_equal(node_next_present(&rig->other).id, rig->first_id + flip);
	node_assert_drained(&rig->other);
}

#define RING_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
	const struct CMUnitTest tests[] = {
		RING_TEST(report_is_stamped_with_its_process_and_time),
		RING_TEST(only_own_and_roots_reporters_are_named),
		RING_TEST(only_own_history_is_read),
		RING_TEST(filter_chooses_reports_or_presents),
		RING_TEST(seeks_move_among_reports_except_by_sequence),
		RING_TEST(small_reports_read_and_lost_add_up),
		RING_TEST(large_reports_read_and_lost_add_up),
		RING_TEST(reports_change_no_statistic),
		RING_TEST(burst_costs_no_present_record),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
