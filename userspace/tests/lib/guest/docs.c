// SPDX-License-Identifier: MIT
/* Runs the C blocks of the docs. Each test supplies the names that its block takes for granted. */
#include <signal.h>
#include <stdio.h>
#include <time.h>

#include "snippets.h"
#include "support/queue.h"
#include "support/reports.h"

/* Over twice PRESENTSTAT_QUEUE_MAX_BUFFERS. */
#define FRAMES 150
#define FEWEST_BUFFERS 2
#define SLICES 3
#define SLICE_BYTES 100

static const uint64_t frames = FRAMES, fb_count = FEWEST_BUFFERS;
static uint32_t fb_ids[FEWEST_BUFFERS], rendered[FRAMES];
static int render_count, input_count;

static void draw(uint32_t fb_id)
{
	assert_in_range(render_count, 0, FRAMES - 1);
	rendered[render_count++] = fb_id;
}
/* queue.h has a render() of its own. */
#define render draw

static void read_input(void)
{
	input_count++;
}

static void lend_buffers(const struct stage *stage)
{
	for (int i = 0; i < FEWEST_BUFFERS; i++)
		fb_ids[i] = stage->buffers[i].fb_id;
	render_count = 0;
}

static void assert_all_shown(struct stage *stage)
{
	assert_int_equal(render_count, FRAMES);
	for (int i = 0; i < FRAMES; i++) {
		struct presentstat_present record = node_next_present(&stage->rig->node);

		assert_int_equal(record.outcome, PRESENTSTAT_OUTCOME_SHOWN);
		assert_int_equal(record.fb_id, rendered[i]);
	}
}

static void queue_loop_shows_every_frame(void **state)
{
	struct stage *stage = *state;

	start_display(stage, "vkms", 60);
	lend_buffers(stage);
	struct presentstat *card = stage->handle;
	uint32_t crtc_id = stage->kms->crtc_id;

#include "pacing-the-queue.inc"
	assert_ok(err);
	assert_all_shown(stage);
}

static void pacer_loop_shows_every_frame(void **state)
{
	struct stage *stage = *state;

	start_queue(stage, 3);
	lend_buffers(stage);
	struct presentstat_queue *queue = stage->queue;

#include "pacing-the-pacer.inc"
	assert_ok(err);
	assert_int_equal(input_count, FRAMES);
	assert_all_shown(stage);
}

static void sample_names_the_last_flip(void **state)
{
	struct stage *stage = *state;
	char printed[64] = "", wanted[64];

	start_display(stage, "vkms", 60);
	struct presentstat_present flip = rig_flip(stage->rig);
	uint32_t crtc_id = stage->kms->crtc_id;
	int drm_fd = stage->kms->fd;

#define printf(...) snprintf(printed, sizeof(printed), __VA_ARGS__)
#include "statistics-samples.inc"
#undef printf
	assert_ok(err);
	presentstat_close(card);
	snprintf(wanted, sizeof(wanted), "frame %llu at refresh %llu\n", flip.id, flip.refresh);
	assert_string_equal(printed, wanted);
}

static void windows_form_has_the_last_flip(void **state)
{
	struct stage *stage = *state;
	struct presentstat_d3d_sample d3d;
	struct presentstat_sample sample;
	int64_t offset_ns = 0;

	start_display(stage, "vkms", 60);
	struct presentstat_present flip = rig_flip(stage->rig);

	assert_ok(presentstat_get_sample(stage->handle, stage->kms->crtc_id, &sample));
#include "statistics-the-windows-form.inc"
	assert_int_equal(d3d.stats.PresentCount, flip.id);
	assert_int_equal(d3d.stats.PresentRefreshCount, (uint32_t)flip.refresh);
	assert_int_equal(d3d.stats.SyncQPCTime,
			 presentstat_ns_to_qpc(sample.stats.sync_ns + offset_ns));
}

struct totals {
	struct kms *kms;
	int frames;
};

static void interrupt(int number)
{
	(void)number;
}

/* Each frame brings on the next. After the last, signals end the block's poll(). */
static void count_frame(struct totals *totals, const struct presentstat_present *present)
{
	assert_int_equal(present->outcome, PRESENTSTAT_OUTCOME_SHOWN);
	if (++totals->frames < FRAMES)
		assert_ok(kms_flip(totals->kms, NULL));
	else
		ualarm(10000, 10000);
}

#include "statistics-records-top.inc"

static void record_loop_counts_every_frame(void **state)
{
	struct stage *stage = *state;
	struct totals totals = { stage->kms, 0 };

	start_display(stage, "vkms", RIG_HZ);
	struct presentstat *card = stage->handle;

	signal(SIGALRM, interrupt);
	assert_ok(kms_flip(stage->kms, NULL));
#include "statistics-records.inc"
	ualarm(0, 0); /* NOLINT(clang-diagnostic-misleading-indentation): the block has none */
	assert_int_equal(totals.frames, FRAMES);
}

/* Like an evdi grab, a blocking commit on bochs completes in the calling thread. */
static void evdi_grab_pixels(struct kms *kms, const void *rects, int *rect_count)
{
	(void)rects;
	*rect_count = 1;
	assert_ok(kms_commit(kms, &(struct kms_commit){ .primary = kms_back(kms) }));
}

static size_t encode(int slice, char *packet)
{
	memset(packet, slice, SLICE_BYTES);
	return SLICE_BYTES;
}

static size_t transmitted;

static void transmit(const char *packet, size_t size)
{
	(void)packet;
	transmitted += size;
}

static void sender_reports_each_slice(void **state)
{
	struct stage *stage = *state;

	start_display(stage, "bochs-drm", 60);
	if (rig_stats(stage->rig).clock == PRESENTSTAT_CLOCK_VBLANK)
		skip_because("this kernel gives bochs vblanks");
	uint32_t card = stage->kms->card, crtc_id = stage->kms->crtc_id, pixels = RIG_PIXELS;
	struct node *reports = &stage->rig->other;
	struct kms *evdi = stage->kms;
	int slices = SLICES, rect_count;
	const void *rects = NULL;
	char packet[SLICE_BYTES];
	size_t size;
	uint64_t id;

	node_open(reports, card);
	node_filter(reports, 1u << evdi->crtc_index, REPORT_TYPE);
#include "indirect-displays-reporting-a-frame.inc"
	presentstat_reporter_close(reporter);
	assert_ok(err);
	assert_int_equal(transmitted, SLICES * SLICE_BYTES);
	assert_int_equal(id, node_next_present(&stage->rig->node).id);
	for (int i = 0; i < SLICES; i++)
		assert_int_equal(next_report(reports).report.id, id);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		STAGE_TEST(queue_loop_shows_every_frame),
		STAGE_TEST(pacer_loop_shows_every_frame),
		STAGE_TEST(sample_names_the_last_flip),
		STAGE_TEST(windows_form_has_the_last_flip),
		STAGE_TEST(record_loop_counts_every_frame),
		STAGE_TEST(sender_reports_each_slice),
	};

	guest_pin();
	return cmocka_run_group_tests(tests, NULL, rig_unload_drivers);
}
