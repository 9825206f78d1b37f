// SPDX-License-Identifier: MIT
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <xf86drm.h>

#include "program.h"
#include "screen.h"

static bool open_card(struct screen *screen, uint32_t number)
{
	char path[32];
	int result;

	snprintf(path, sizeof(path), "/dev/dri/card%u", number);
	screen->drm_fd = open(path, O_RDWR | O_CLOEXEC);
	if (screen->drm_fd < 0) {
		warn("%s", path);
		return false;
	}

	result = presentstat_open_drm(screen->drm_fd, &screen->card);
	if (result)
		warnx("%s: %s", path, presentstat_strerror(result));
	else if (!drmIsMaster(screen->drm_fd))
		warnx("%s: not DRM master: another program drives it; run from a text console",
		      path);
	else if (drmSetClientCap(screen->drm_fd, DRM_CLIENT_CAP_ATOMIC, 1))
		warnx("%s: the driver is not atomic", path);
	else
		return true;
	return false;
}

static bool create_canvases(struct screen *screen, unsigned int count)
{
	const drmModeModeInfo *mode = &screen->output.mode;
	int result = 0;

	while (!result && screen->canvas_count < count)
		result = canvas_create(&screen->canvases[screen->canvas_count++], screen->drm_fd,
				       mode->hdisplay, mode->vdisplay);
	if (result)
		warnx("cannot make %u buffers of %ux%u: %s", count, mode->hdisplay, mode->vdisplay,
		      strerror(-result));
	return !result;
}

static bool create_queue(struct screen *screen, const struct screen_options *options)
{
	struct presentstat_queue_config config;
	int result;

	memset(&config, 0, sizeof(config));
	config.crtc_id = screen->output.crtc_id;
	config.length = options->queue_length;
	config.flags = options->queue_flags;
	result = presentstat_queue_create(screen->card, &config, &screen->queue);
	if (result)
		warnx("cannot make a present queue: %s", presentstat_strerror(result));
	return !result;
}

bool screen_open(struct screen *screen, const struct screen_options *options)
{
	memset(screen, 0, sizeof(*screen));
	if (!open_card(screen, options->card) ||
	    !output_choose(&screen->output, screen->drm_fd, &options->mode) ||
	    !create_canvases(screen, options->queue_length + EXTRA_CANVASES))
		return false;

	/* The queue never hands this buffer back, as it did not present it. */
	screen->canvases_used = 1;
	screen->showing = output_show(&screen->output, screen->drm_fd, screen->canvases[0].fb_id);
	return screen->showing && create_queue(screen, options);
}

void screen_close(struct screen *screen)
{
	presentstat_queue_destroy(screen->queue);
	if (screen->showing)
		output_restore(&screen->output, screen->drm_fd);
	for (unsigned int i = 0; i < screen->canvas_count; i++)
		canvas_destroy(&screen->canvases[i], screen->drm_fd);
	presentstat_close(screen->card);
	if (screen->drm_fd >= 0)
		close(screen->drm_fd);
}

int screen_acquire(struct screen *screen, struct presentstat_frame *frame)
{
	struct canvas *canvas;

	if (screen->canvases_used < screen->canvas_count) {
		canvas = &screen->canvases[screen->canvases_used++];
	} else {
		struct presentstat_release release;
		int result;

		do
			result = presentstat_queue_acquire(screen->queue, WAIT_SLICE_NS, &release);
		while (keep_waiting(result));
		if (result)
			return result;
		canvas = (struct canvas *)release.data;
	}

	memset(frame, 0, sizeof(*frame));
	frame->fb_id = canvas->fb_id;
	frame->in_fence_fd = -1;
	frame->data = canvas;
	return 0;
}

int screen_drain(struct screen *screen)
{
	int result;

	do
		result = presentstat_queue_wait_idle(screen->queue, WAIT_SLICE_NS);
	while (keep_waiting(result));
	return result;
}
