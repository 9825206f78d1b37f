// SPDX-License-Identifier: MIT
/*
 * latency [RECORDS]: whatever a user does with a node that has so many records, a real-time task
 * wakes on time. Only under icount, where a nanosecond is an instruction, is the bound applied.
 */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/user.h"

#define BOUND_NS 50000
/* A stretch is seen from at most this long after its start. */
#define NAP_NS 8000
#define WATCH_NS (40 * GUEST_MS)
#define FILL_HZ 10000
#define RATE_HZ 120
/* Records that the flips during the loads may push out of a full ring. */
#define SPARE_RECORDS 256
#define WAITERS PRESENTSTAT_MAX_USER_WAITERS
#define POLLERS PRESENTSTAT_MAX_FILE_POLLERS

/* Alice drives the display, so its history is withheld from Bob. */
struct load {
	const char *name;
	uid_t user;
	void (*call)(void);
	void (*prepare)(void);
	int threads; /* 0 means 1 */
	/* The page allocator refills its lists with interrupts off, whoever asks for a page. */
	bool unbounded;
};

static struct rig *rig;
static unsigned int records = 2048;
static uint64_t history_start;
static bool timed;
static atomic_bool flipping;

/* The calls run in a child, where no assertion could fail the test. */
static void require(bool condition)
{
	if (!condition)
		_exit(1);
}

static int ask(unsigned long request, void *argument)
{
	return node_ioctl(&rig->other, request, argument);
}

static void seek_history(void)
{
	struct presentstat_seek seek = {
		.crtc_id = rig->kms.crtc_id,
		.whence = PRESENTSTAT_SEEK_SEQUENCE,
		.position = history_start,
	};

	require(!ask(PRESENTSTAT_IOCTL_SEEK, &seek));
}

static struct presentstat_stats stats(void)
{
	struct presentstat_stats now = { .crtc_id = rig->kms.crtc_id };

	require(!ask(PRESENTSTAT_IOCTL_GET_STATS, &now));
	return now;
}

static void spin(void)
{
}

static void query(void)
{
	stats();
}

static void poll_history(void)
{
	seek_history();
	node_poll(&rig->other, 0);
}

static void read_some(void)
{
	static char buffer[64 * PRESENTSTAT_RECORD_MAX_SIZE];

	require(read(rig->other.fd, buffer, sizeof(buffer)) > 0);
}

static void read_history(void)
{
	seek_history();
	read_some();
}

static void leave_out_records(void)
{
	struct presentstat_filter filter = {
		.type_mask = PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_LOST),
	};

	require(!ask(PRESENTSTAT_IOCTL_SET_FILTER, &filter));
}

static void seek_time(void)
{
	struct presentstat_seek seek = { .whence = PRESENTSTAT_SEEK_TIME };

	require(!ask(PRESENTSTAT_IOCTL_SEEK, &seek));
}

static void find_no_frame(void)
{
	struct presentstat_find_frame find = {
		.crtc_id = rig->kms.crtc_id,
		.by = PRESENTSTAT_FIND_BY_FB,
		.fb_id = UINT32_MAX,
	};

	require(ask(PRESENTSTAT_IOCTL_FIND_FRAME, &find) == -ENODATA);
}

static void wait_for_first_frame(void)
{
	node_try_wait(&rig->other, rig->kms.crtc_id, 1, 0, NULL);
}

static void wait_for_frame(void)
{
	require(!node_try_wait(&rig->other, rig->kms.crtc_id, stats().submitted_id + 1,
			       PRESENTSTAT_FOREVER, NULL));
}

static void wait_for_vblank(void)
{
	struct presentstat_stats now = stats();
	struct presentstat_wait_vblank wait = {
		.crtc_id = now.crtc_id,
		.epoch = now.epoch,
		.after = now.sync_refresh,
		.deadline_ns = PRESENTSTAT_FOREVER,
	};

	require(!ask(PRESENTSTAT_IOCTL_WAIT_VBLANK, &wait));
}

/* It begins once the watch has, since a CRTC's first report allocates their ring. */
static void report_most_steps(void)
{
	struct presentstat_frame_report report = {
		.size = PRESENTSTAT_REPORT_SIZE(PRESENTSTAT_MAX_STEPS),
		.crtc_id = rig->kms.crtc_id,
		.status = PRESENTSTAT_FRAME_COMPLETED,
		.slices = 1,
		.step_count = PRESENTSTAT_MAX_STEPS,
	};

	for (int i = 0; i < PRESENTSTAT_MAX_STEPS; i++) {
		report.steps[i].type =
			i % 2 ? PRESENTSTAT_STEP_DRIVER_END : PRESENTSTAT_STEP_DRIVER_START;
		report.steps[i].time_ns = i + 1;
	}
	wait_for_frame();
	report.id = stats().submitted_id;
	require(!ask(PRESENTSTAT_IOCTL_REPORT_FRAME, &report));
}

static void open_and_close_file(void)
{
	require(!close(open(node_path(rig->kms.card), O_RDONLY | O_CLOEXEC)));
}

static void open_and_close_all_files(void)
{
	int files[PRESENTSTAT_MAX_USER_FILES], count = 0;

	while ((files[count] = ioctl(rig->other.fd, PRESENTSTAT_IOCTL_REOPEN, 0UL)) >= 0)
		count++;
	require(errno == EDQUOT);
	while (count--)
		close(files[count]);
}

static void open_all_files(void)
{
	while (ioctl(rig->other.fd, PRESENTSTAT_IOCTL_REOPEN, 0UL) >= 0)
		continue;
}

/* Any change of attributes has every file's access checked. */
static void touch_node(void)
{
	require(!futimens(rig->other.fd, NULL));
}

static void await_edges(int fd)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };
	int epoll = epoll_create1(EPOLL_CLOEXEC);

	require(!epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event));
	for (;;)
		epoll_wait(epoll, &event, 1, -1);
}

static void epoll_shared_file(void)
{
	await_edges(rig->other.fd);
}

static void epoll_own_file(void)
{
	await_edges(ioctl(rig->other.fd, PRESENTSTAT_IOCTL_REOPEN, 0UL));
}

/* One thread keeps waking the others, as a seek does. */
static void epoll_or_seek(void)
{
	static atomic_int started;

	if (++started < POLLERS)
		epoll_shared_file();
	wait_for_frame();
	seek_history();
}

static const struct load loads[] = {
	{ "no call", BOB, .call = spin },
	{ "statistics", BOB, .call = query },
	{ "poll of withheld history", BOB, .call = poll_history },
	{ "read of withheld history", BOB, .call = read_history },
	{ "poll of history that is filtered out", ALICE, .call = poll_history,
	  .prepare = leave_out_records },
	{ "read of history", ALICE, .call = read_history },
	{ "seek by time", BOB, .call = seek_time },
	{ "search for a framebuffer", BOB, .call = find_no_frame },
	{ "wait for an old frame", BOB, .call = wait_for_first_frame },
	{ "reports with the most steps", ALICE, .call = report_most_steps },
	{ "opening and closing a file", BOB, .call = open_and_close_file },
	{ "the same with all files (no bound)", BOB, .call = open_and_close_all_files,
	  .unbounded = true },
	{ "checking the access of all files", BOB, .call = touch_node, .prepare = open_all_files },
	{ "all waiters, for a frame", BOB, .call = wait_for_frame, .threads = WAITERS },
	{ "all waiters, for a vblank", BOB, .call = wait_for_vblank, .threads = WAITERS },
	{ "all waiters, in read", BOB, .call = read_some, .threads = WAITERS },
	{ "all pollers of a file", BOB, .call = epoll_shared_file, .threads = POLLERS },
	{ "all pollers of a file, and seeks", BOB, .call = epoll_or_seek, .threads = POLLERS },
	{ "the owner's waiters, for a frame", ALICE, .call = wait_for_frame, .threads = WAITERS },
	{ "the owner's waiters, in read", ALICE, .call = read_some, .threads = WAITERS },
	{ "the owner's pollers of a file", ALICE, .call = epoll_shared_file, .threads = POLLERS },
	{ "the owner's pollers, a file each", ALICE, .call = epoll_own_file, .threads = POLLERS },
};

static void *repeat_call(void *argument)
{
	const struct load *load = argument;

	for (;;)
		load->call();
	return NULL;
}

/* Returns once the threads have had time to start. */
static pid_t start_load(const struct load *load)
{
	pthread_t thread;
	pid_t child;
	int status;

	user_open(rig, &rig->other, load->user, O_RDWR);
	child = fork();
	if (!child) {
		become(load->user);
		if (load->prepare)
			load->prepare();
		for (int i = 0; i < MAX(load->threads, 1); i++)
			require(!pthread_create(&thread, NULL, repeat_call, (void *)load));
		for (;;)
			pause();
	}
	node_close(&rig->other);
	guest_sleep_until(guest_now_ns() + 10 * GUEST_MS + load->threads * GUEST_MS / 2);
	assert_int_equal(waitpid(child, &status, WNOHANG), 0);
	return child;
}

static void *flip(void *unused)
{
	become(ALICE);
	while (flipping && !kms_flip(&rig->kms, NULL))
		continue;
	return unused;
}

static int64_t latest_wake_up(void)
{
	int64_t end = guest_now_ns() + WATCH_NS, due, worst = 0;

	assert_ok(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 60 }));
	while ((due = guest_now_ns() + (timed ? NAP_NS : GUEST_MS)) < end) {
		int64_t late;

		guest_sleep_until(due);
		late = guest_now_ns() - due;
		worst = MAX(worst, late);
	}
	assert_ok(sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){ 0 }));
	return worst;
}

static int unpurged_mappings(void)
{
	FILE *file = fopen("/proc/vmallocinfo", "re");
	char line[256];
	int count = 0;

	assert_non_null(file);
	while (fgets(line, sizeof(line), file))
		count += !!strstr(line, "unpurged");
	fclose(file);
	return count;
}

/*
 * vkms maps a buffer for each flip. Every few hundred flips the kernel purges those mappings
 * without a pause, which is no user's doing, so a watch that met a purge is made again.
 */
static int64_t watch_beside_flips(void)
{
	int unpurged = unpurged_mappings();
	pthread_t flipper;
	int64_t late;

	flipping = true;
	assert_ok(pthread_create(&flipper, NULL, flip, NULL));
	late = latest_wake_up();
	flipping = false;
	pthread_join(flipper, NULL);
	return timed && unpurged_mappings() < unpurged ? -1 : late;
}

static void real_time_task_wakes_on_time(void **state)
{
	const struct load *load = *state;
	pid_t child = start_load(load);
	int64_t late = watch_beside_flips();
	int status;

	if (late < 0)
		late = watch_beside_flips();
	kill(child, SIGKILL);
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_true(WIFSIGNALED(status));

	print_message("# %-40s %8ld\n", load->name, late);
	if (timed && !load->unbounded)
		assert_in_range(late, 0, BOUND_NS);
}

static int fill_history(void **state)
{
	(void)state;
	rig_setup((void **)&rig);
	become(ALICE);
	assert_ok(kms_modeset(&rig->kms, kms_mode(KMS_WIDTH, KMS_HEIGHT, FILL_HZ)));
	rig_flip_unread(rig, records - 1);
	node_seek(&rig->node, 0, PRESENTSTAT_SEEK_END, 0);
	history_start = rig_flip(rig).header.sequence - records + SPARE_RECORDS;
	assert_ok(kms_modeset(&rig->kms, kms_mode(KMS_WIDTH, KMS_HEIGHT, RATE_HZ)));
	become(ROOT);
	return 0;
}

static int stop(void **state)
{
	(void)state;
	return restore_access_and_stop((void **)&rig);
}

int main(int argc, char **argv)
{
	struct CMUnitTest tests[ARRAY_SIZE(loads)];

	timed = guest_has_exact_time();
	if (argc > 1)
		records = strtoul(argv[1], NULL, 10);
	else if (!timed)
		records = SPARE_RECORDS + 10;
	for (size_t i = 0; i < ARRAY_SIZE(loads); i++)
		tests[i] = (struct CMUnitTest){
			.name = loads[i].name,
			.test_func = real_time_task_wakes_on_time,
			.initial_state = (void *)&loads[i],
		};
	return cmocka_run_group_tests(tests, fill_history, stop);
}
