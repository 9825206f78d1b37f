// SPDX-License-Identifier: MIT
/* Connector probes, judged by the driver's times for them and the client's for its own calls. */
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/habit.h"
#include "support/user.h"

/* Long enough for a test to act within it on the debug kernel. */
#define PROBE_MS 300
#define NAME "probes"

/* A thread that writes to a file in sysfs. It is static, since it can outlive a failed test. */
static struct {
	pthread_t thread;
	bool running;
	int fd;
	uid_t user;
	int64_t from_ns, to_ns;
} prober;

static void *write_detect(void *unused)
{
	become(prober.user);
	prober.from_ns = guest_now_ns();
	if (write(prober.fd, "detect", strlen("detect")) > 0)
		prober.to_ns = guest_now_ns();
	return unused;
}

/* Returns once the driver is in its probe. */
static void start_prober(const char *path, uid_t user)
{
	int64_t before_ns = habit_last_probe().from_ns, deadline_ns = node_patience();

	habit_set_probe_ms(PROBE_MS);
	prober.fd = open(path, O_WRONLY | O_CLOEXEC);
	assert_true(prober.fd >= 0);
	prober.user = user;
	assert_ok(pthread_create(&prober.thread, NULL, write_detect, NULL));
	prober.running = true;
	while (habit_last_probe().from_ns == before_ns) {
		assert_true(guest_now_ns() < deadline_ns);
		guest_sleep_until(guest_now_ns() + GUEST_MS);
	}
}

static void start_probe(const struct rig *rig, uid_t user)
{
	char pattern[64];
	glob_t found;

	snprintf(pattern, sizeof(pattern), "/sys/class/drm/card%d-*/status", rig->kms.card);
	assert_ok(glob(pattern, 0, NULL, &found));
	start_prober(found.gl_pathv[0], user);
	globfree(&found);
}

static void finish_probe(void)
{
	if (!prober.running)
		return;
	prober.running = false;
	pthread_join(prober.thread, NULL);
	close(prober.fd);
}

static void probe_here(const struct rig *rig, unsigned int ms)
{
	drmModeConnector *connector;

	habit_set_probe_ms(ms);
	connector = drmModeGetConnector(rig->kms.fd, rig->kms.connector_id);
	assert_non_null(connector);
	drmModeFreeConnector(connector);
}

/* A flip that names its connector, as those of wlroots do, needs the lock that a probe holds. */
static int commit_with_connector(struct kms *kms, uint32_t flags)
{
	drmModeAtomicReq *request = drmModeAtomicAlloc();
	int error;

	drmModeAtomicAddProperty(request, kms->connector_id, kms->property[KMS_CRTC_ID],
				 kms->crtc_id);
	drmModeAtomicAddProperty(request, kms->plane_id[KMS_PRIMARY], kms->property[KMS_FB_ID],
				 kms_back(kms)->fb_id);
	error = drmModeAtomicCommit(kms->fd, request, flags, NULL);
	drmModeAtomicFree(request);
	return error;
}

static void flip_with_connector(struct rig *rig, uid_t user)
{
	become(user);
	assert_ok(commit_with_connector(&rig->kms, KMS_FLIP));
	become(ROOT);
	assert_ok(kms_read_event(&rig->kms, NULL));
}

static struct presentstat_probe only_probe(struct node *node)
{
	union node_record record = node_next(node);

	assert_int_equal(record.header.size, sizeof(record.probed));
	assert_int_equal(record.probed.probe_count, 1);
	return record.probed.probes[0];
}

static void assert_no_probe(struct node *node)
{
	assert_int_equal(node_next(node).header.size, sizeof(struct presentstat_present_record));
}

static void assert_is_the_probers(const struct presentstat_probe *probe)
{
	struct habit_probe truth = habit_last_probe();

	assert_in_range(probe->from_ns, prober.from_ns, truth.from_ns);
	assert_in_range(probe->to_ns, truth.to_ns, prober.to_ns);
}

static int start(void **state)
{
	rig_setup_closed(state);
	habit_start(*state, "helper", RIG_HZ);
	return 0;
}

static int stop(void **state)
{
	become(ROOT);
	finish_probe();
	habit_set_probe_ms(0);
	habit_probe_locks_crtc(false);
	return rig_teardown(state);
}

static void write_to_sysfs_holds_up_a_commit_that_names_a_connector(void **state)
{
	struct rig *rig = *state;
	struct presentstat_probe probe;
	int64_t called_ns;

	start_probe(rig, ROOT);
	called_ns = guest_now_ns();
	flip_with_connector(rig, ROOT);
	finish_probe();

	probe = only_probe(&rig->node);
	assert_is_the_probers(&probe);
	assert_int_equal(probe.flags, PRESENTSTAT_PROBE_HELD_UP);
	assert_in_range(probe.held_ns, (probe.to_ns - called_ns) / 2, probe.to_ns - called_ns);
	assert_int_equal(probe.connector_id, rig->kms.connector_id);
	assert_string_equal(probe.connector, node_crtc(&rig->node, 0).display.connector);
	assert_int_equal(probe.pid, getpid());
	assert_string_equal(probe.comm, NAME);

	flip_with_connector(rig, ROOT);
	assert_no_probe(&rig->node);
}

static void poll_worker_holds_one_up_too(void **state)
{
	struct rig *rig = *state;
	struct presentstat_probe probe;

	start_prober(HABIT_POLL, ROOT);
	flip_with_connector(rig, ROOT);
	finish_probe();

	probe = only_probe(&rig->node);
	assert_is_the_probers(&probe);
	assert_int_equal(probe.flags, PRESENTSTAT_PROBE_HELD_UP | PRESENTSTAT_PROBE_KERNEL);
	assert_memory_equal(probe.comm, "kworker", strlen("kworker"));
}

/* The commit has the CRTC's lock while it waits, so it must let go and begin again. */
static void commit_that_backs_off_for_the_prober_was_held_up(void **state)
{
	struct rig *rig = *state;
	union node_record record;

	habit_probe_locks_crtc(true);
	start_probe(rig, ROOT);
	flip_with_connector(rig, ROOT);
	finish_probe();

	/* The debug kernel can make the prober back off too, and probe a second time. */
	record = node_next(&rig->node);
	assert_int_equal(record.header.size, sizeof(record.probed));
	assert_int_equal(record.probed.probes[0].flags, PRESENTSTAT_PROBE_HELD_UP);
	assert_in_range(record.probed.probes[0].held_ns, PROBE_MS * GUEST_MS / 2,
			prober.to_ns - prober.from_ns);
}

static void wait_in_a_test_of_the_commit_counts(void **state)
{
	struct rig *rig = *state;

	start_probe(rig, ROOT);
	assert_ok(commit_with_connector(&rig->kms, DRM_MODE_ATOMIC_TEST_ONLY));
	rig_flip_unread(rig, 1);
	assert_int_equal(only_probe(&rig->node).flags, PRESENTSTAT_PROBE_HELD_UP);
}

static void *read_properties(void *data)
{
	const struct kms *kms = data;

	drmModeFreeObjectProperties(
		drmModeObjectGetProperties(kms->fd, kms->connector_id, DRM_MODE_OBJECT_CONNECTOR));
	return NULL;
}

static void plain_flips_are_not_held_up_though_another_thread_is(void **state)
{
	struct rig *rig = *state;
	pthread_t waiter;
	int flips = 0;

	start_probe(rig, ROOT);
	assert_ok(pthread_create(&waiter, NULL, read_properties, &rig->kms));
	for (; !habit_last_probe().to_ns; flips++) {
		rig_flip_unread(rig, 1);
		assert_no_probe(&rig->node);
	}
	assert_true(flips > 1);
	assert_ok(pthread_join(waiter, NULL));
	finish_probe();
	/* This one needs the lock, but comes too late to have waited for it. */
	flip_with_connector(rig, ROOT);
	assert_no_probe(&rig->node);
}

static void assert_own_probe_is_told(struct rig *rig)
{
	int64_t called_ns = guest_now_ns(), returned_ns;
	union node_record record;

	probe_here(rig, 20);
	returned_ns = guest_now_ns();
	rig_flip_unread(rig, 1);
	record = node_next(&rig->node);
	/* libdrm can ask twice, and opening the card was a probe too. */
	assert_true(record.probed.probe_count >= 1);
	assert_int_equal(record.probed.probes[0].flags, PRESENTSTAT_PROBE_BY_SUBMITTER);
	assert_int_equal(record.probed.probes[0].held_ns, 0);
	assert_in_range(record.probed.probes[0].from_ns, called_ns, returned_ns - 20 * GUEST_MS);
	assert_in_range(record.probed.probes[0].to_ns, called_ns + 20 * GUEST_MS, returned_ns);
}

static void submitters_own_probe_goes_with_its_next_commit(void **state)
{
	struct rig *rig = *state;

	assert_own_probe_is_told(rig);
	probe_here(rig, 20);
	guest_sleep_until(guest_now_ns() + GUEST_SECOND);
	rig_flip_unread(rig, 1);
	assert_no_probe(&rig->node);
}

static void so_it_does_on_a_driver_that_is_not_atomic(void **state)
{
	habit_start(*state, "radeon", RIG_HZ);
	assert_own_probe_is_told(*state);
}

static void another_users_probe_leaves_only_the_wait(void **state)
{
	struct rig *rig = *state;
	struct presentstat_probe whole, seen;

	user_open(rig, &rig->other, ALICE, O_RDONLY);
	start_probe(rig, BOB);
	flip_with_connector(rig, ALICE);

	whole = only_probe(&rig->node);
	seen = only_probe(&rig->other);
	assert_int_equal(whole.pid, getpid());
	whole.pid = 0;
	memset(whole.comm, 0, sizeof(whole.comm));
	whole.from_ns = whole.to_ns - whole.held_ns;
	assert_memory_equal(&seen, &whole, sizeof(seen));
}

static void another_users_commit_comes_without_its_probes(void **state)
{
	struct rig *rig = *state;

	user_open(rig, &rig->other, BOB, O_RDONLY);
	start_probe(rig, ROOT);
	flip_with_connector(rig, ALICE);
	only_probe(&rig->node);
	assert_no_probe(&rig->other);
}

static void *read_in_new_pid_namespace(void *node)
{
	union node_record *record;
	pid_t child;

	record = mmap(NULL, sizeof(*record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	if (record == MAP_FAILED || unshare(CLONE_NEWPID))
		return NULL;
	child = fork();
	if (!child)
		_exit(node_try_next(node, record, 0));
	waitpid(child, NULL, 0);
	return record;
}

static void prober_outside_the_readers_pid_namespace_has_no_name(void **state)
{
	struct rig *rig = *state;
	union node_record *record;
	pthread_t thread;

	start_probe(rig, ROOT);
	flip_with_connector(rig, ROOT);
	finish_probe();
	/* In a thread, which cannot fork again once the namespace has ended. */
	assert_ok(pthread_create(&thread, NULL, read_in_new_pid_namespace, &rig->node));
	assert_ok(pthread_join(thread, (void **)&record));
	if (!record) {
		skip_because("this kernel has no pid namespaces");
		return;
	}
	assert_is_the_probers(&record->probed.probes[0]);
	assert_int_equal(record->probed.probes[0].pid, 0);
	assert_string_equal(record->probed.probes[0].comm, "");
}

static void unplug_during_a_probe_harms_neither_this_card_nor_the_next(void **state)
{
	struct rig *rig = *state;

	start_probe(rig, ROOT);
	rig_flip_unread(rig, 1);
	assert_ok(guest_write(HABIT_UNBIND, "fakegpu"));
	finish_probe();
	assert_no_probe(&rig->node);
	assert_bits_set(node_poll(&rig->node, 0), POLLHUP);

	habit_set_probe_ms(0);
	habit_start(rig, "helper", RIG_HZ);
	start_probe(rig, ROOT);
	flip_with_connector(rig, ROOT);
	only_probe(&rig->node);
}

static void probe_that_outlasts_the_module_is_not_seen(void **state)
{
	struct rig *rig = *state;

	node_close(&rig->node);
	start_probe(rig, ROOT);
	assert_ok(guest_run("sh", "-c", "rmmod presentstat && insmod \"$PRESENTSTAT_KO\""));
	node_open(&rig->node, rig->kms.card);
	flip_with_connector(rig, ROOT);
	assert_no_probe(&rig->node);
}

static void history_has_one_line_before_the_commits_of_two_crtcs(void **state)
{
	static const char script[] =
		"presentstat record --card \"$1\" --since 1000h -o - 2>/dev/null | jq -se '"
		"map(select(.held_up or .type == \"present\"))[-3:] | map(.type) as $types | .[0]"
		"| $types == [\"probe\", \"present\", \"present\"] and .comm == \"" NAME "\""
		"and .by_submitter == false and .to_ns - .from_ns >= 3e8 or error(tojson)' >/dev/null";
	struct rig *rig = *state;
	char card[16];

	rig_stop(rig);
	rig_start(rig, habit_bind("helper", 2));
	assert_ok(kms_open_sibling(&rig->second, &rig->kms, 1));
	assert_ok(kms_modeset(&rig->second, rig->kms.mode));
	start_probe(rig, ROOT);
	flip_with_connector(rig, ROOT);
	assert_ok(kms_flip(&rig->second, NULL));
	snprintf(card, sizeof(card), "%d", rig->kms.card);
	assert_ok(guest_run("sh", "-c", script, "sh", card));
}

#define PROBE_TEST(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		PROBE_TEST(write_to_sysfs_holds_up_a_commit_that_names_a_connector),
		PROBE_TEST(poll_worker_holds_one_up_too),
		PROBE_TEST(commit_that_backs_off_for_the_prober_was_held_up),
		PROBE_TEST(wait_in_a_test_of_the_commit_counts),
		PROBE_TEST(plain_flips_are_not_held_up_though_another_thread_is),
		PROBE_TEST(submitters_own_probe_goes_with_its_next_commit),
		PROBE_TEST(so_it_does_on_a_driver_that_is_not_atomic),
		PROBE_TEST(another_users_probe_leaves_only_the_wait),
		PROBE_TEST(another_users_commit_comes_without_its_probes),
		PROBE_TEST(prober_outside_the_readers_pid_namespace_has_no_name),
		PROBE_TEST(unplug_during_a_probe_harms_neither_this_card_nor_the_next),
		PROBE_TEST(probe_that_outlasts_the_module_is_not_seen),
		PROBE_TEST(history_has_one_line_before_the_commits_of_two_crtcs),
	};

	return habit_run_tests(tests);
}
