// SPDX-License-Identifier: MIT
/*
 * What one user can learn of another, and cost them, in guest instructions. The status is 1
 * if a figure misses its bound.
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "support/user.h"

#define RATE 60
#define FLIPS 200
#define SEEKS 16
#define SEEK_BOUND 30
#define DELAY_BOUND 20000

static struct rig *rig;
static int missed;

static void judge(const char *what, int64_t figure, int bound)
{
	printf("  %-60s %6ld  %s %d\n", what, figure, figure <= bound ? "within" : "OVER", bound);
	missed |= figure > bound;
}

/* The least of a few rounds, which leaves out interrupts. */
static int64_t cost_of_seek(int64_t time_ns)
{
	int64_t least = INT64_MAX;

	for (int round = 0; round < 9; round++) {
		int64_t start = guest_now_ns(), cost;

		node_seek(&rig->other, 0, PRESENTSTAT_SEEK_TIME, time_ns);
		cost = guest_now_ns() - start;
		least = MIN(least, cost);
	}
	return least;
}

static void measure_seeks(void)
{
	int64_t start = guest_now_ns(), step, least = INT64_MAX, most = 0;

	rig_flip_unread(rig, FLIPS);
	step = (guest_now_ns() - start) / SEEKS;
	user_open(rig, &rig->other, BOB, O_RDONLY | O_NONBLOCK);
	for (int i = -1; i <= SEEKS; i++) {
		int64_t cost = cost_of_seek(start + i * step);

		least = MIN(least, cost);
		most = MAX(most, cost);
	}
	judge("between seeks to any times in withheld history", most - least, SEEK_BOUND);
	node_seek(&rig->other, 0, PRESENTSTAT_SEEK_END, 0);
}

static int ascending(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

/* From the vblank until a compositor of ordinary priority has its event: the 99th percentile. */
static int64_t event_delay(void)
{
	int64_t delays[FLIPS];
	struct kms_event event;

	rig_flip_unread(rig, 10);
	for (int i = 0; i < FLIPS; i++) {
		assert_ok(kms_flip(&rig->kms, &event));
		delays[i] = guest_now_ns() - event.time_us * 1000;
	}
	qsort(delays, FLIPS, sizeof(*delays), ascending);
	return delays[FLIPS * 99 / 100 - 1];
}

static void *wait_for_vblanks(void *unused)
{
	struct presentstat_wait_vblank wait = {
		.crtc_id = rig->kms.crtc_id,
		.epoch = rig_stats(rig).epoch,
		.deadline_ns = PRESENTSTAT_FOREVER,
	};

	while (!node_ioctl(&rig->other, PRESENTSTAT_IOCTL_WAIT_VBLANK, &wait))
		wait.after = wait.refresh;
	return unused;
}

/* Each file is in as many epolls as it can be, and is collected again and again. */
static void *poll_files(void *unused)
{
	static struct epoll_event events[PRESENTSTAT_MAX_USER_FILES];
	int epolls[PRESENTSTAT_MAX_FILE_POLLERS];

	for (size_t i = 0; i < ARRAY_SIZE(epolls); i++)
		epolls[i] = epoll_create1(EPOLL_CLOEXEC);
	for (int fd; (fd = ioctl(rig->other.fd, PRESENTSTAT_IOCTL_REOPEN, 0UL)) >= 0;) {
		for (size_t i = 0; i < ARRAY_SIZE(epolls); i++) {
			struct epoll_event edge = { .events = EPOLLIN | EPOLLET };

			if (epoll_ctl(epolls[i], EPOLL_CTL_ADD, fd, &edge))
				err(2, "epoll");
		}
	}
	while (epoll_wait(epolls[0], events, ARRAY_SIZE(events), -1) >= 0)
		continue;
	return unused;
}

static void start_as_bob(void *(*run)(void *), int count)
{
	pthread_t thread;

	become(BOB);
	while (count--)
		assert_ok(pthread_create(&thread, NULL, run, NULL));
	become(ROOT);
	guest_sleep_until(guest_now_ns() + GUEST_SECOND);
}

int main(void)
{
	int64_t alone;

	if (!guest_has_exact_time())
		errx(2, "this needs scripts/vm --icount");
	setlinebuf(stdout);
	rig_setup((void **)&rig);
	assert_ok(kms_modeset(&rig->kms, kms_mode(KMS_WIDTH, KMS_HEIGHT, RATE)));
	measure_seeks();

	alone = event_delay();
	start_as_bob(wait_for_vblanks, 1);
	judge("added to a flip's event by another user's vblank waiter", event_delay() - alone,
	      DELAY_BOUND);
	start_as_bob(poll_files, 1);
	judge("and by all the files and pollers that they may have", event_delay() - alone,
	      DELAY_BOUND);
	start_as_bob(wait_for_vblanks, PRESENTSTAT_MAX_USER_WAITERS - 1);
	judge("and by all the waiters that they may have", event_delay() - alone, DELAY_BOUND);
	return missed;
}
