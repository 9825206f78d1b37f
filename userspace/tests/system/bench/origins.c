// SPDX-License-Identifier: MIT
/*
 * How long after its time an origin reaches the caller, in guest instructions: under
 * scripts/vm --icount a nanosecond is one. The status is 1 if a 99th percentile misses the bound.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <presentstat.h>

#include "support/guest.h"
#include "support/kms.h"

#define FRAMES 1000
#define BOUND_NS 100000

struct load {
	const char *name;
	uint32_t length_us;
	uint32_t period;
	uint32_t offset_us;
	int64_t render_ns;
};

static const struct load loads[] = {
	{ "60 fps, offset 8 ms", 16667, 1, 8000, 3 * GUEST_MS },
	{ "60 fps, offset 0", 16667, 1, 0, 3 * GUEST_MS },
	{ "60 fps, offset 0, period 2", 16667, 2, 0, 3 * GUEST_MS },
	{ "30 fps, 30 ms renders, period 2", 33333, 2, 0, 30 * GUEST_MS },
};

static struct kms kms;
static struct presentstat *handle;

static void check(int result)
{
	if (result < 0)
		errx(2, "%s", presentstat_strerror(result));
}

static int by_size(const void *a, const void *b)
{
	int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;

	return (first > second) - (first < second);
}

/* Returns how late the frame began. */
static int64_t run_frame(struct presentstat_queue *queue, struct presentstat_pacer *pacer,
			 int64_t render_ns)
{
	struct presentstat_frame frame = { .in_fence_fd = -1 };
	struct presentstat_release release;
	struct presentstat_token token;
	int64_t begin_ns;

	check(presentstat_pacer_wait_origin(pacer, PRESENTSTAT_FOREVER, &token));
	begin_ns = guest_now_ns();
	while (!presentstat_queue_acquire(queue, 0, &release))
		;
	guest_sleep_until(begin_ns + render_ns);
	frame.id = token.id;
	frame.fb_id = kms.buffers[token.id % KMS_BUFFERS].fb_id;
	check(presentstat_pacer_present(pacer, token.id, &frame, PRESENTSTAT_FOREVER));
	return begin_ns - token.origin_ns;
}

static bool measure(const struct load *load, uint32_t flags)
{
	const struct presentstat_queue_config config = { .crtc_id = kms.crtc_id, .flags = flags };
	static int64_t late_ns[FRAMES];
	struct presentstat_queue *queue;
	struct presentstat_pacer *pacer;
	int64_t median_ns, p99_ns;

	check(presentstat_queue_create(handle, &config, &queue));
	check(presentstat_pacer_create(queue, &pacer));
	check(presentstat_pacer_set_interval(pacer, load->length_us, load->period, 0));
	check(presentstat_pacer_schedule_origin(pacer, load->offset_us));
	for (int i = 0; i < FRAMES; i++)
		late_ns[i] = run_frame(queue, pacer, load->render_ns);
	check(presentstat_queue_wait_idle(queue, PRESENTSTAT_FOREVER));
	presentstat_pacer_destroy(pacer);
	presentstat_queue_destroy(queue);

	qsort(late_ns, FRAMES, sizeof(*late_ns), by_size);
	median_ns = late_ns[FRAMES / 2];
	p99_ns = late_ns[FRAMES * 99 / 100 - 1];
	printf("  %-32s %-7s %6.1f %6.1f %6.1f\n", load->name, flags ? "thread" : "caller",
	       median_ns / 1e3, p99_ns / 1e3, late_ns[FRAMES - 1] / 1e3);
	return p99_ns <= BOUND_NS;
}

int main(void)
{
	bool good = true;

	if (!guest_has_exact_time())
		errx(2, "run this under scripts/vm --icount");
	/* A page fault on the host's files would count as minutes. */
	if (mlockall(MCL_CURRENT))
		err(2, "mlockall");
	check(kms_start(&kms, kms_find_card("vkms"), 60));
	check(presentstat_open_drm(kms.fd, &handle));

	printf("  %-32s %-7s %6s %6s %6s (us; bound %d at 99%%)\n", "", "driver", "median", "99%",
	       "most", BOUND_NS / 1000);
	for (size_t i = 0; i < sizeof(loads) / sizeof(*loads); i++) {
		good &= measure(&loads[i], 0);
		good &= measure(&loads[i], PRESENTSTAT_QUEUE_THREAD);
	}
	presentstat_close(handle);
	kms_close(&kms);
	return !good;
}
