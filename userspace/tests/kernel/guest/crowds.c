// SPDX-License-Identifier: MIT
/* Many files and waiters: each user has limits, and only those concerned are woken. */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/sleeper.h"
#include "support/user.h"

#define FLIPS 20

static void files_are_limited_for_each_user(void **state)
{
	int files[PRESENTSTAT_MAX_USER_FILES - 1];
	struct rig *rig = *state;
	struct node more;

	user_open(rig, &rig->other, BOB, O_RDONLY);
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		files[i] = ioctl(rig->other.fd, PRESENTSTAT_IOCTL_REOPEN, 0UL);
		assert_true(files[i] >= 0);
	}
	assert_refused(node_ioctl(&rig->other, PRESENTSTAT_IOCTL_REOPEN, NULL), EDQUOT);
	become(BOB);
	assert_refused(node_try_open(&more, rig->kms.card), EDQUOT);
	become(ROOT);
	user_open(rig, &more, ALICE, O_RDONLY);
	node_close(&more);

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		close(files[i]);
	user_open(rig, &more, BOB, O_RDONLY);
	node_close(&more);
}

static void waiters_are_limited_and_all_are_woken(void **state)
{
	static struct sleeper sleepers[PRESENTSTAT_MAX_USER_WAITERS];
	struct rig *rig = *state;
	uint32_t crtc_id = rig->kms.crtc_id;
	union node_record record;

	user_open(rig, &rig->other, BOB, O_RDONLY);
	for (size_t i = 0; i < ARRAY_SIZE(sleepers); i++)
		sleeper_wait_present(&sleepers[i], &rig->other, crtc_id, rig->first_id);
	assert_refused(node_try_wait(&rig->other, crtc_id, rig->first_id, node_patience(), NULL),
		       EDQUOT);
	assert_int_equal(read(rig->other.fd, &record, sizeof(record)), -1);
	assert_int_equal(errno, EDQUOT);
	assert_refused(node_try_wait(&rig->other, crtc_id, rig->first_id, 0, NULL), ETIMEDOUT);
	assert_refused(
		node_try_wait(&rig->node, crtc_id, rig->first_id, guest_now_ns() + GUEST_MS, NULL),
		ETIMEDOUT);

	flip_as(rig, ALICE);
	for (size_t i = 0; i < ARRAY_SIZE(sleepers); i++) {
		assert_ok(sleeper_result(&sleepers[i]));
		assert_int_equal(sleepers[i].present.present.id, rig->first_id);
	}
}

static void blocked_readers_of_a_file_get_a_record_each(void **state)
{
	static struct sleeper readers[4];
	struct rig *rig = *state;
	uint64_t seen = 0;

	user_open(rig, &rig->other, BOB, O_RDONLY);
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		sleeper_read(&readers[i], &rig->other);
	rig_flip_unread(rig, ARRAY_SIZE(readers));
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++) {
		assert_true(sleeper_result(&readers[i]) > 0);
		seen |= 1 << (readers[i].record.present.id - rig->first_id);
	}
	assert_int_equal(seen, (1 << ARRAY_SIZE(readers)) - 1);
}

/* There are more than the interrupt may wake, though they are the owner's. */
static void all_pollers_of_a_file_are_woken(void **state)
{
	static struct sleeper pollers[PRESENTSTAT_MAX_FILE_POLLERS];
	struct rig *rig = *state;

	for (size_t i = 0; i < ARRAY_SIZE(pollers); i++)
		sleeper_poll(&pollers[i], &rig->node);
	rig_flip_unread(rig, 1);
	for (size_t i = 0; i < ARRAY_SIZE(pollers); i++)
		assert_int_equal(sleeper_result(&pollers[i]), POLLIN);
}

static void pollers_of_a_file_are_limited(void **state)
{
	struct pollfd same[PRESENTSTAT_MAX_FILE_POLLERS + 1];
	struct rig *rig = *state;

	for (size_t i = 0; i < ARRAY_SIZE(same); i++)
		same[i] = (struct pollfd){ .fd = rig->node.fd, .events = POLLIN };
	assert_int_equal(poll(same, PRESENTSTAT_MAX_FILE_POLLERS, 1), 0);
	assert_true(poll(same, ARRAY_SIZE(same), 1000) > 0);
	assert_int_equal(same[PRESENTSTAT_MAX_FILE_POLLERS].revents, POLLERR);
}

static void epoll_past_the_limit_is_told(void **state)
{
	int epolls[PRESENTSTAT_MAX_FILE_POLLERS + 1];
	struct epoll_event event = { .events = EPOLLIN };
	struct rig *rig = *state;

	for (size_t i = 0; i < ARRAY_SIZE(epolls); i++) {
		epolls[i] = epoll_create1(EPOLL_CLOEXEC);
		assert_ok(epoll_ctl(epolls[i], EPOLL_CTL_ADD, rig->node.fd, &event));
	}
	assert_int_equal(epoll_wait(epolls[PRESENTSTAT_MAX_FILE_POLLERS], &event, 1, 0), 1);
	assert_int_equal(event.events, EPOLLERR);
	for (size_t i = 0; i < ARRAY_SIZE(epolls); i++)
		close(epolls[i]);
	assert_int_equal(node_poll(&rig->node, 0), 0);
}

static long times_asleep(const struct sleeper *sleeper)
{
	static const char key[] = "\nvoluntary_ctxt_switches:";
	char path[48], status[4096] = "";
	int fd;

	snprintf(path, sizeof(path), "/proc/self/task/%d/status", sleeper->tid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	assert_true(read(fd, status, sizeof(status) - 1) > 0);
	close(fd);
	assert_non_null(strstr(status, key));
	return strtol(strstr(status, key) + strlen(key), NULL, 10);
}

static void sleepers_that_a_flip_does_not_concern_sleep_on(void **state)
{
	static struct sleeper sleepers[3];
	struct rig *rig = *state;
	long before[ARRAY_SIZE(sleepers)];

	node_open(&rig->other, rig->kms.card);
	node_filter(&rig->other, 0, PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_EPOCH));
	sleeper_poll(&sleepers[0], &rig->other);
	sleeper_wait_present(&sleepers[1], &rig->other, rig->kms.crtc_id, rig->first_id + FLIPS);
	sleeper_wait_vblank(&sleepers[2], &rig->other, rig->kms.crtc_id, UINT64_MAX);
	for (size_t i = 0; i < ARRAY_SIZE(sleepers); i++)
		before[i] = times_asleep(&sleepers[i]);
	rig_flip_unread(rig, FLIPS);
	/* One may have been on its way to sleep. */
	for (size_t i = 0; i < ARRAY_SIZE(sleepers); i++)
		assert_in_range(times_asleep(&sleepers[i]) - before[i], 0, 1);

	assert_ok(kms_modeset(&rig->kms, kms_mode(KMS_WIDTH, KMS_HEIGHT, 144)));
	assert_int_equal(sleeper_result(&sleepers[0]), POLLIN);
	assert_ok(sleeper_result(&sleepers[1]));
	assert_refused(sleeper_result(&sleepers[2]), ESTALE);
}

static void epoll_reports_each_record_of_another_user(void **state)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };
	int epoll = epoll_create1(EPOLL_CLOEXEC);
	struct rig *rig = *state;

	user_open(rig, &rig->other, BOB, O_RDONLY);
	assert_ok(epoll_ctl(epoll, EPOLL_CTL_ADD, rig->other.fd, &event));
	for (int i = 0; i < FLIPS; i++) {
		flip_as(rig, i % 4 ? ALICE : ROOT);
		assert_int_equal(epoll_wait(epoll, &event, 1, 20000), 1);
	}
	close(epoll);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		USER_TEST(files_are_limited_for_each_user),
		USER_TEST(waiters_are_limited_and_all_are_woken),
		USER_TEST(blocked_readers_of_a_file_get_a_record_each),
		USER_TEST(all_pollers_of_a_file_are_woken),
		USER_TEST(pollers_of_a_file_are_limited),
		USER_TEST(epoll_past_the_limit_is_told),
		USER_TEST(sleepers_that_a_flip_does_not_concern_sleep_on),
		USER_TEST(epoll_reports_each_record_of_another_user),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
