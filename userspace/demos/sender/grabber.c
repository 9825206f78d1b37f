// SPDX-License-Identifier: MIT
/* The source that copies the primary plane of a CRTC that another program drives. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <xf86drm.h>

#include "../common/program.h"
#include "framebuffer.h"
#include "source.h"

#define NEVER_LOOKED UINT64_MAX

struct grabber {
	struct source source;
	int drm_fd;
	uint64_t seen_id; /* the last id submitted at the last look */
	drmModeCrtc crtc; /* as DRM last described it */
};

/*
 * Whoever opens a card that has no master becomes it, and locks a compositor out. So this
 * waits until the display is on, and gives master up at once in case nobody else held it.
 */
static int open_card(uint32_t card)
{
	char path[32];
	int fd;

	snprintf(path, sizeof(path), "/dev/dri/card%u", card);
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		err(EXIT_FAILURE, "cannot open %s", path);
	if (drmIsMaster(fd) && drmDropMaster(fd))
		err(EXIT_FAILURE, "cannot give up being DRM master");
	return fd;
}

static void ignore_record(const struct presentstat_record *record, void *data)
{
	(void)record;
	(void)data;
}

static bool has_news(struct source *source)
{
	const struct grabber *grabber = (const struct grabber *)source;
	struct presentstat_stats stats;

	while (presentstat_dispatch(source->display->handle, ignore_record, NULL) > 0)
		;
	stats = display_stats(source->display);
	return (stats.flags & PRESENTSTAT_STATS_ACTIVE) && stats.submitted_id != grabber->seen_id;
}

static int read_fb(uint32_t *fb_id, void *data)
{
	struct grabber *grabber = (struct grabber *)data;
	drmModeCrtc *crtc = drmModeGetCrtc(grabber->drm_fd, grabber->source.display->crtc_id);

	if (!crtc)
		return -errno;
	grabber->crtc = *crtc;
	*fb_id = crtc->mode_valid ? crtc->buffer_id : 0;
	drmModeFreeCrtc(crtc);
	return 0;
}

/* A screen from before the module was loaded has the id 0. */
static int find_frame(struct grabber *grabber, uint64_t *id)
{
	int result = presentstat_reporter_find_on_screen(grabber->source.display->reporter, read_fb,
							 grabber, id);

	if (result != -ENODATA)
		return result;
	*id = 0;
	return 0;
}

/* DRM names a framebuffer from its submission on, when the GPU may still be drawing it. */
static void wait_until_shown(const struct display *display, uint64_t id)
{
	struct presentstat_present present;

	while (id && keep_waiting(presentstat_wait_for_present(display->handle, display->crtc_id,
							       id, WAIT_SLICE_NS, &present)))
		;
}

/* Its owner may draw in a buffer again once a later frame has taken its place. */
static bool was_left_alone(struct grabber *grabber, uint64_t id, uint32_t epoch)
{
	uint32_t fb_id = grabber->crtc.buffer_id;
	struct presentstat_stats stats;
	uint64_t newest_id;

	if (find_frame(grabber, &newest_id) < 0)
		return false;
	if (grabber->crtc.buffer_id == fb_id)
		return newest_id == id;
	stats = display_stats(grabber->source.display);
	return stats.epoch == epoch && stats.present_id <= id;
}

static enum acquired acquire(struct source *source)
{
	struct grabber *grabber = (struct grabber *)source;
	struct picture *picture = &source->picture;
	struct presentstat_stats stats = display_stats(source->display);
	uint64_t id;
	bool copied;
	int result;

	if (grabber->drm_fd < 0)
		grabber->drm_fd = open_card(source->display->card);
	result = find_frame(grabber, &id);
	if (result == -EBUSY)
		return ACQUIRED_NOTHING;
	grabber->seen_id = stats.submitted_id;
	if (result == -ENOLINK || result == PRESENTSTAT_SAME_FRAME)
		return ACQUIRED_NOTHING;
	if (result)
		errx(EXIT_FAILURE, "cannot find the frame: %s", presentstat_strerror(result));
	if (id > grabber->seen_id)
		grabber->seen_id = id;

	wait_until_shown(source->display, id);
	if (interrupted())
		return ACQUIRED_NOTHING;
	copied = framebuffer_copy(grabber->drm_fd, &grabber->crtc, picture);
	picture->acquire_ns = presentstat_now_ns();
	picture->id = id;
	return copied && was_left_alone(grabber, id, stats.epoch) ? ACQUIRED_PICTURE :
								    ACQUIRED_TOO_LATE;
}

static void close_grabber(struct source *source)
{
	struct grabber *grabber = (struct grabber *)source;

	if (grabber->drm_fd >= 0)
		close(grabber->drm_fd);
	free(source->picture.pixels);
	free(grabber);
}

struct source *grabber_open(struct display *display)
{
	struct grabber *grabber = (struct grabber *)resize(NULL, sizeof(*grabber));
	int result = presentstat_set_filter(display->handle, 1u << display->crtc_index,
					    PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_PRESENT));

	if (result)
		errx(EXIT_FAILURE, "card %u: %s", display->card, presentstat_strerror(result));
	memset(grabber, 0, sizeof(*grabber));
	grabber->drm_fd = -1;
	grabber->seen_id = NEVER_LOOKED;
	grabber->source.display = display;
	grabber->source.fd = presentstat_get_fd(display->handle);
	grabber->source.has_news = has_news;
	grabber->source.acquire = acquire;
	grabber->source.close = close_grabber;
	return &grabber->source;
}
