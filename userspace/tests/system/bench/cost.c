// SPDX-License-Identifier: MIT
/*
 * What the module costs, in guest instructions: under scripts/vm --icount a
 * nanosecond is an instruction. Each figure stands beside its yardstick from
 * the same boot, and the status is 1 if a ratio misses its bound.
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <presentstat.h>

#include "support/fence.h"
#include "support/guest.h"
#include "support/work.h"

#define FLIPS 500
#define ROUNDS 12
#define FLIP_HZ 10000
#define CALLS 20000
#define READERS 64
#define NODE "/dev/presentstat/card0"
#define TRACING "/sys/kernel/tracing/"

static struct kms kms;
static enum {
	NO_FENCE,
	FENCE_KEPT,
	FENCE_ABANDONED
} fenced;
static int missed;

static void shell(const char *command)
{
	if (system(command))
		errx(2, "failed: %s", command);
}

/* Its fence signals after the submit, so the commit's worker has to wait for it. */
static int flip_with_fence(void)
{
	struct fence fence;
	struct kms_commit commit = { KMS_FLIP, .primary = kms_back(&kms),
				     .in_fence = &fence.sync_file };
	int error = fence_create(&fence);

	if (error)
		return error;
	error = kms_commit(&kms, &commit);
	if (fenced == FENCE_ABANDONED)
		fence_close(&fence);
	else if (!error)
		error = fence_signal(&fence);
	if (!error)
		error = kms_read_event(&kms, NULL);
	fence_close(&fence);
	return error;
}

static void flip(int count)
{
	while (count--)
		if (fenced ? flip_with_fence() : kms_flip(&kms, NULL))
			errx(2, "a flip failed");
}

/* The least of a few rounds, which leaves out the kernel's housekeeping. */
static double cost_of_flip(void)
{
	double least = 0;

	flip(FLIPS / 10);
	for (int round = 0; round < ROUNDS; round++) {
		int64_t start = work_done();
		double cost;

		flip(FLIPS);
		cost = (double)(work_done() - start) / FLIPS;
		if (!round || cost < least)
			least = cost;
	}
	return least;
}

static double cost_of_ioctl(int fd, unsigned long request, void *argument, int expected)
{
	int64_t start = presentstat_now_ns();

	for (int i = 0; i < CALLS; i++)
		if (ioctl(fd, request, argument) != expected)
			err(2, "ioctl %#lx", request);
	return (double)(presentstat_now_ns() - start) / CALLS;
}

static void show(const char *what, double figure)
{
	printf("  %-52s %8.0f\n", what, figure);
}

static void judge(const char *what, double ratio, double bound)
{
	printf("  %-52s %8.2f  %s %.2f\n", what, ratio, ratio <= bound ? "within" : "OVER", bound);
	missed |= ratio > bound;
}

static int open_node(void)
{
	int fd = open(NODE, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		err(2, NODE);
	return fd;
}

static double cost_of_traced_flip(void)
{
	double cost;

	shell("cd " TRACING
	      " && echo 'p:swap drm_atomic_helper_swap_state state=$arg1' >kprobe_events"
	      " && echo 'p:send drm_send_event_timestamp_locked e=$arg2 t=$arg3' >>kprobe_events"
	      " && echo 1 >events/kprobes/enable && echo 1 >events/drm/drm_vblank_event/enable");
	cost = cost_of_flip();
	shell("cd " TRACING " && grep -q swap: trace && echo 0 >events/enable && : >kprobe_events");
	return cost;
}

static double cost_of_flip_with_readers(void)
{
	int readers[READERS];
	double cost;

	for (int i = 0; i < READERS; i++)
		readers[i] = open_node();
	cost = cost_of_flip();
	for (int i = 0; i < READERS; i++)
		close(readers[i]);
	return cost;
}

/* Waits for each frame in turn, until it is cancelled. */
static void *wait_for_frames(void *fd)
{
	struct presentstat_stats stats = { .crtc_id = kms.crtc_id };
	struct presentstat_wait_present wait = { .crtc_id = kms.crtc_id };

	if (ioctl(*(int *)fd, PRESENTSTAT_IOCTL_GET_STATS, &stats))
		err(2, "GET_STATS");
	for (wait.id = stats.submitted_id + 1;; wait.id++) {
		wait.deadline_ns = PRESENTSTAT_FOREVER;
		if (ioctl(*(int *)fd, PRESENTSTAT_IOCTL_WAIT_PRESENT, &wait))
			err(2, "WAIT_PRESENT");
		pthread_testcancel();
	}
}

static double cost_of_flip_with_waiter(void)
{
	int fd = open_node();
	pthread_t waiter;
	double cost;

	if (pthread_create(&waiter, NULL, wait_for_frames, &fd))
		errx(2, "cannot start a thread");
	cost = cost_of_flip();
	pthread_cancel(waiter);
	flip(1);
	pthread_join(waiter, NULL);
	close(fd);
	return cost;
}

static double cost_added_to_flip(void)
{
	double observed = cost_of_flip(), bare;

	shell("rmmod presentstat");
	bare = cost_of_flip();
	shell("insmod \"$PRESENTSTAT_KO\"");
	return observed - bare;
}

static void measure_fenced_flips(void)
{
	shell("modprobe vgem");
	fenced = FENCE_KEPT;
	show("added by presentstat to a flip with a fence", cost_added_to_flip());
	fenced = FENCE_ABANDONED;
	show("the same if its owner closes the fence at once", cost_added_to_flip());
}

static void measure_flips(void)
{
	double bare, traced, observed, with_readers;

	shell("rmmod presentstat");
	bare = cost_of_flip();
	traced = cost_of_traced_flip();
	shell("insmod \"$PRESENTSTAT_KO\"");
	observed = cost_of_flip();
	with_readers = cost_of_flip_with_readers();

	show("a flip on vkms, with its vblank and event", bare);
	show("added by two kprobe events and the vblank tracepoint", traced - bare);
	show("added by presentstat", observed - bare);
	show("added by presentstat, with 64 open readers", with_readers - bare);
	show("added by presentstat and a thread that it wakes", cost_of_flip_with_waiter() - bare);
	judge("presentstat / trace events", (observed - bare) / (traced - bare), 0.55);
	judge("64 readers / none", (with_readers - bare) / (observed - bare), 1.1);
}

static void measure_queries(void)
{
	struct drm_crtc_get_sequence sequence = { .crtc_id = kms.crtc_id };
	struct presentstat_stats stats = { .crtc_id = kms.crtc_id };
	double refused, drm, ours;
	int fd = open_node();

	/* An ordinary rate, or vblank interrupts would be part of every figure. */
	if (kms_modeset(&kms, kms_mode(KMS_WIDTH, KMS_HEIGHT, 60)))
		errx(2, "a modeset failed");
	flip(2);
	refused = cost_of_ioctl(fd, _IO(PRESENTSTAT_IOCTL_TYPE, 0), NULL, -1);
	drm = cost_of_ioctl(kms.fd, DRM_IOCTL_CRTC_GET_SEQUENCE, &sequence, 0);
	ours = cost_of_ioctl(fd, PRESENTSTAT_IOCTL_GET_STATS, &stats, 0);
	close(fd);
	if (stats.sync != PRESENTSTAT_SYNC_LIVE)
		errx(2, "the query read no vblank pair");

	show("a refused ioctl", refused);
	show("DRM_IOCTL_CRTC_GET_SEQUENCE", drm);
	show("PRESENTSTAT_IOCTL_GET_STATS", ours);
	judge("GET_STATS / GET_SEQUENCE", ours / drm, 0.6);
}

/* Everything that loading takes from vmalloc and the slabs, the module's own code included. */
static double kernel_kib(void)
{
	FILE *meminfo = fopen("/proc/meminfo", "r");
	double total = 0;
	char line[128];

	while (meminfo && fgets(line, sizeof(line), meminfo))
		if (strstr(line, "VmallocUsed:") || strstr(line, "SUnreclaim:"))
			total += strtod(strchr(line, ':') + 1, NULL);
	if (!meminfo || fclose(meminfo))
		err(2, "/proc/meminfo");
	return total;
}

static void measure_memory(void)
{
	double without, with;

	shell("rmmod presentstat");
	without = kernel_kib();
	shell("insmod \"$PRESENTSTAT_KO\"");
	with = kernel_kib();
	show("KiB for the module and one CRTC", with - without);
	judge("that / 2 MiB", (with - without) / 2048, 1);
}

int main(void)
{
	if (!guest_has_exact_time())
		errx(2, "this needs scripts/vm --icount");
	setlinebuf(stdout);
	measure_memory();
	if (kms_start(&kms, kms_find_card("vkms"), FLIP_HZ))
		errx(2, "cannot drive vkms");
	measure_queries();
	if (kms_modeset(&kms, kms_mode(KMS_WIDTH, KMS_HEIGHT, FLIP_HZ)))
		errx(2, "cannot start flipping");
	work_start();
	measure_flips();
	measure_fenced_flips();
	return missed;
}
