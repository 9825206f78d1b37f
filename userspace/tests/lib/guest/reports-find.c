// SPDX-License-Identifier: MIT
/*
 * Finding a frame's id, by the ioctl and by the reporter. Like an evdi grab, a blocking commit
 * on bochs completes in the calling thread.
 */
#include <presentstat.h>
#include <pthread.h>
#include <stdlib.h>

#include "support/reports.h"

static struct presentstat_reporter *reporter;

static void start(struct rig *rig, const char *driver)
{
	rig_start(rig, rig_load_driver(driver));
	assert_ok(presentstat_reporter_open(rig->kms.card, rig->kms.crtc_id, &reporter));
}

static int teardown(void **state)
{
	presentstat_reporter_close(reporter);
	reporter = NULL;
	return rig_teardown(state);
}

/* Returns the id, or a negative errno. With no framebuffer it finds by completer. */
static int64_t find(const struct rig *rig, uint32_t fb_id)
{
	struct presentstat_find_frame request = {
		.crtc_id = rig->kms.crtc_id,
		.by = fb_id ? PRESENTSTAT_FIND_BY_FB : PRESENTSTAT_FIND_BY_COMPLETER,
		.fb_id = fb_id,
	};
	int err = node_ioctl(&rig->node, PRESENTSTAT_IOCTL_FIND_FRAME, &request);

	return err ? err : (int64_t)request.id;
}

static void show(struct rig *rig, unsigned int buffer)
{
	assert_ok(kms_commit(&rig->kms,
			     &(struct kms_commit){ .primary = &rig->kms.buffers[buffer] }));
}

static void send_frame(uint64_t id)
{
	assert_ok(presentstat_reporter_begin(reporter, id));
	assert_ok(presentstat_reporter_finish(reporter, PRESENTSTAT_FRAME_COMPLETED, 0));
}

/* A grabber, with a compositor that flips just after each of its first looks. */
struct grabber {
	struct rig *rig;
	unsigned int races;
	unsigned int looks;
};

static int read_fb(uint32_t *fb_id, void *data)
{
	struct grabber *grabber = data;
	struct kms *kms = &grabber->rig->kms;
	drmModePlane *plane = drmModeGetPlane(kms->fd, kms->plane_id[KMS_PRIMARY]);

	if (!plane)
		return -errno;
	*fb_id = plane->fb_id;
	drmModeFreePlane(plane);
	if (grabber->looks++ < grabber->races)
		rig_flip_unread(grabber->rig, KMS_BUFFERS);
	return 0;
}

static int find_on_screen(struct grabber *grabber, uint64_t *id)
{
	return presentstat_reporter_find_on_screen(reporter, read_fb, grabber, id);
}

static void framebuffer_names_its_newest_frame_even_if_open(void **state)
{
	struct rig *rig = *state;
	uint32_t shown, held;
	uint64_t id = 0;

	start(rig, "vkms");
	rig_flip_unread(rig, KMS_BUFFERS);
	shown = rig->kms.buffers[rig->kms.front].fb_id;
	held = kms_back(&rig->kms)->fb_id;
	assert_int_equal(find(rig, held), rig->first_id);

	rig_hold(rig);
	assert_int_equal(find(rig, held), rig->first_id + KMS_BUFFERS);
	assert_int_equal(find(rig, shown), rig->first_id + KMS_BUFFERS - 1);
	assert_ok(find_on_screen(&(struct grabber){ .rig = rig }, &id));
	assert_int_equal(id, rig->first_id + KMS_BUFFERS);
	send_frame(id);
	assert_int_equal(rig_stats(rig).open_commits, 1);
	rig_release(rig);
	assert_int_equal(find(rig, held), id);
	assert_refused(find(rig, 0xffff), ENODATA);
}

static void grabber_looks_again_if_a_frame_came_meanwhile(void **state)
{
	struct rig *rig = *state;
	struct grabber grabber = { .rig = rig, .races = 2 };
	uint64_t id = 0;

	start(rig, "vkms");
	assert_ok(find_on_screen(&grabber, &id));
	assert_int_equal(grabber.looks, 3);
	assert_int_equal(id, rig->first_id - 1 + 2 * KMS_BUFFERS);
	send_frame(id);
	assert_int_equal(find_on_screen(&grabber, &id), PRESENTSTAT_SAME_FRAME);

	grabber.races = UINT32_MAX;
	assert_refused(find_on_screen(&grabber, &id), EBUSY);
	grabber.races = 0;
	assert_ok(kms_disable(&rig->kms));
	assert_refused(find_on_screen(&grabber, &id), ENOLINK);
}

/* There a blocking commit completes in its caller's thread, as a grab does on evdi. */
static void start_without_vblanks(struct rig *rig)
{
	start(rig, "bochs-drm");
	if (rig_stats(rig).clock != PRESENTSTAT_CLOCK_IMMEDIATE)
		skip_because("this kernel's bochs has vblanks");
}

static void *find_in_thread(void *rig)
{
	return (void *)(intptr_t)find(rig, 0);
}

static void completer_finds_only_its_own_frame(void **state)
{
	struct rig *rig = *state;
	pthread_t thread;
	void *result;

	start_without_vblanks(rig);
	show(rig, (rig->kms.front + 1) % KMS_BUFFERS);
	assert_int_equal(find(rig, 0), rig->first_id);
	assert_ok(pthread_create(&thread, NULL, find_in_thread, rig));
	assert_ok(pthread_join(thread, &result));
	assert_refused((intptr_t)result, ENODATA);
}

static void no_new_frame_is_a_re_encode(void **state)
{
	struct rig *rig = *state;
	uint64_t id = 0;

	start_without_vblanks(rig);
	node_filter(&rig->node, 0, REPORT_TYPE);
	for (uint32_t round = 0; round < 6; round++) {
		uint32_t re_encode = round % 3;
		struct presentstat_frame_report report;

		if (!re_encode)
			show(rig, (rig->kms.front + 1) % KMS_BUFFERS);
		assert_int_equal(presentstat_reporter_find_grabbed(reporter, &id),
				 re_encode ? PRESENTSTAT_SAME_FRAME : 0);
		send_frame(id);
		report = next_report(&rig->node).report;
		assert_int_equal(report.id, rig->first_id + round / 3);
		assert_int_equal(report.re_encode, re_encode);
	}
}

/* Commits that are no frames, such as the cursor's, can push a still screen's frame out. */
static void frame_that_left_the_ring_is_still_the_same(void **state)
{
	struct rig *rig = *state;
	struct presentstat_reporter *grabbing = NULL;
	struct grabber grabber = { .rig = rig };
	uint64_t id = 0, grabbed = 0;

	if (!guest_has_exact_time())
		skip_because("filling the ring takes too long on this kernel");
	start_without_vblanks(rig);
	assert_ok(presentstat_reporter_open(rig->kms.card, rig->kms.crtc_id, &grabbing));
	assert_ok(presentstat_reporter_find_grabbed(grabbing, &grabbed));
	assert_ok(find_on_screen(&grabber, &id));
	send_frame(id);
	for (uint32_t left = node_card(&rig->node).ring_records; left; left--)
		show(rig, rig->kms.front);
	assert_refused(find(rig, 0), ENODATA);

	assert_int_equal(find_on_screen(&grabber, &id), PRESENTSTAT_SAME_FRAME);
	assert_ok(presentstat_reporter_find_grabbed(grabbing, &grabbed));
	presentstat_reporter_close(grabbing);
	assert_int_equal(id, rig->first_id - 1);
	assert_int_equal(grabbed, id);
}

#define FIND_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup_closed, teardown)

int main(void)
{
	const struct CMUnitTest tests[] = {
		FIND_TEST(framebuffer_names_its_newest_frame_even_if_open),
		FIND_TEST(grabber_looks_again_if_a_frame_came_meanwhile),
		FIND_TEST(completer_finds_only_its_own_frame),
		FIND_TEST(no_new_frame_is_a_re_encode),
		FIND_TEST(frame_that_left_the_ring_is_still_the_same),
	};

	return cmocka_run_group_tests(tests, rig_load_vgem, rig_unload_drivers);
}
