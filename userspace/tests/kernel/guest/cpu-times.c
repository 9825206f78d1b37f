// SPDX-License-Identifier: MIT
/* What a thread did between two commits, judged by the thread's own clocks. */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "support/habit.h"
#include "support/sleeper.h"
#include "support/user.h"

#define DELAY_NS (100 * GUEST_MS)
/* The longest tick, and as much again for the flips themselves. */
#define SLACK_NS (20 * GUEST_MS)

static void require_exact_times(void)
{
	if (access("/proc/self/schedstat", F_OK))
		skip_because("this kernel has no CONFIG_SCHED_INFO");
	if (!guest_has_exact_time())
		skip_because("scripted times hold only under --icount");
}

static int64_t own_cpu_ns(void)
{
	struct timespec used;

	assert_ok(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used));
	return used.tv_sec * GUEST_SECOND + used.tv_nsec;
}

static void *spin(void *unused)
{
	for (int64_t end = own_cpu_ns() + DELAY_NS; own_cpu_ns() < end;)
		continue;
	return unused;
}

static void *spin_before_all_else(void *unused)
{
	assert_ok(pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){ 1 }));
	return spin(unused);
}

static void be_busy(void)
{
	spin(NULL);
}

static void be_asleep(void)
{
	guest_sleep_until(guest_now_ns() + DELAY_NS);
}

/* It stays runnable while another thread has the only CPU. */
static void be_starved(void)
{
	pthread_t hog;

	assert_ok(pthread_create(&hog, NULL, spin_before_all_else, NULL));
	while (pthread_tryjoin_np(hog, NULL))
		sched_yield();
}

static struct presentstat_cpu_times times_around(struct rig *rig, void (*delay)(void))
{
	struct presentstat_present before;
	struct presentstat_cpu_times cpu;

	require_exact_times();
	before = rig_flip(rig);
	delay();
	rig_flip_unread(rig, 1);
	cpu = node_next(&rig->node).with_tail.cpu;
	assert_bits_set(cpu.valid, PRESENTSTAT_CPU_SUBMITTER);
	assert_int_equal(cpu.since_ns, before.submit_ns);
	return cpu;
}

static void busy_thread_ran(void **state)
{
	struct presentstat_cpu_times cpu = times_around(*state, be_busy);

	assert_in_range(cpu.ran_ns, DELAY_NS - SLACK_NS, DELAY_NS + SLACK_NS);
	assert_in_range(cpu.waited_ns, 0, SLACK_NS);
}

static void sleeping_thread_neither_ran_nor_waited(void **state)
{
	struct presentstat_cpu_times cpu = times_around(*state, be_asleep);

	assert_in_range(cpu.ran_ns + cpu.waited_ns, 0, SLACK_NS);
}

static void starved_thread_waited(void **state)
{
	struct presentstat_cpu_times cpu = times_around(*state, be_starved);

	assert_in_range(cpu.waited_ns, DELAY_NS - SLACK_NS, DELAY_NS + SLACK_NS);
	assert_in_range(cpu.ran_ns, 0, SLACK_NS);
}

static void starved_commit_worker_waited(void **state)
{
	struct rig *rig = *state;
	struct presentstat_cpu_times cpu;

	require_exact_times();
	assert_ok(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 50 }));
	assert_ok(kms_commit(&rig->kms,
			     &(struct kms_commit){ KMS_FLIP, .primary = kms_back(&rig->kms) }));
	be_busy();
	assert_ok(sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){ 0 }));
	assert_ok(kms_read_event(&rig->kms, NULL));
	cpu = node_next(&rig->node).with_tail.cpu;
	assert_bits_set(cpu.valid, PRESENTSTAT_CPU_WORKER);
	assert_in_range(cpu.worker_waited_ns, DELAY_NS - SLACK_NS, DELAY_NS + SLACK_NS);
}

static void worker_that_waits_for_a_fence_is_not_starved(void **state)
{
	struct rig *rig = *state;
	struct presentstat_cpu_times cpu;

	require_exact_times();
	rig_hold(rig);
	be_asleep();
	rig_release(rig);
	cpu = node_next(&rig->node).with_tail.cpu;
	assert_bits_set(cpu.valid, PRESENTSTAT_CPU_WORKER);
	assert_in_range(cpu.worker_waited_ns, 0, SLACK_NS);
}

static void commit_that_sleeps_behind_another_is_not_starved(void **state)
{
	static struct sleeper blocked;
	struct rig *rig = *state;

	require_exact_times();
	rig_hold(rig);
	sleeper_commit(&blocked, &rig->kms);
	be_asleep();
	rig_release(rig);
	assert_ok(sleeper_result(&blocked));
	node_next(&rig->node);
	assert_in_range(node_next(&rig->node).with_tail.cpu.worker_waited_ns, 0, SLACK_NS);
}

static void *flip_once(void *rig)
{
	rig_flip_unread(rig, 1);
	return NULL;
}

static void another_threads_commit_leaves_them_unknown(void **state)
{
	struct rig *rig = *state;
	pthread_t other;

	assert_ok(pthread_create(&other, NULL, flip_once, rig));
	assert_ok(pthread_join(other, NULL));
	assert_bits_clear(node_next(&rig->node).with_tail.cpu.valid, PRESENTSTAT_CPU_SUBMITTER);
}

static void another_users_times_are_not_given(void **state)
{
	struct rig *rig = *state;
	struct presentstat_cpu_times cpu, none = { 0 };

	user_open(rig, &rig->other, BOB, O_RDONLY);
	flip_as(rig, ALICE);
	cpu = node_next(&rig->other).with_tail.cpu;
	assert_memory_equal(&cpu, &none, sizeof(cpu));
}

static void assert_explained(struct rig *rig, void (*delay)(void), const char *expression)
{
	require_exact_times();
	rig_stop(rig);
	assert_ok(guest_run("sh", "-c", "rmmod presentstat && insmod \"$PRESENTSTAT_KO\""));
	assert_ok(kms_start(&rig->kms, kms_find_card("vkms"), 60));
	for (int i = 0; i < 3; i++) {
		if (i)
			delay();
		rig_flip_unread(rig, 40);
	}
	habit_assert_report(rig->kms.card, "%s", expression);
}

static void report_says_busy_asleep_or_starved(void **state)
{
	assert_explained(
		*state, be_busy,
		".missed.submit >= 10 and .missed.cpu < 3 and (.verdict | test(\"was busy\"))");
	assert_explained(
		*state, be_asleep,
		".missed.submit >= 10 and .missed.cpu < 3 and (.verdict | test(\"was asleep\"))");
	assert_explained(
		*state, be_starved,
		".missed.cpu >= 10 and .missed.submit < 3 and (.verdict | test(\"for a CPU\"))");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		RIG_TEST(busy_thread_ran),
		RIG_TEST(sleeping_thread_neither_ran_nor_waited),
		RIG_TEST(starved_thread_waited),
		RIG_TEST(starved_commit_worker_waited),
		RIG_TEST(worker_that_waits_for_a_fence_is_not_starved),
		RIG_TEST(commit_that_sleeps_behind_another_is_not_starved),
		RIG_TEST(another_threads_commit_leaves_them_unknown),
		USER_TEST(another_users_times_are_not_given),
		RIG_TEST(report_says_busy_asleep_or_starved),
	};

	return cmocka_run_group_tests(tests, rig_load_vgem, rig_unload_drivers);
}
