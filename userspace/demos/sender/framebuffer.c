// SPDX-License-Identifier: MIT
/* Reads another program's framebuffer through a dma-buf. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include <drm_fourcc.h>
#include <linux/dma-buf.h>
#include <xf86drm.h>

#include "framebuffer.h"

static int export_buffer(int drm_fd, const drmModeFB2 *fb)
{
	int buffer;

	if (!fb->handles[0])
		errx(EXIT_FAILURE, "reading the screen needs CAP_SYS_ADMIN");
	if ((fb->flags & DRM_MODE_FB_MODIFIERS) && fb->modifier != DRM_FORMAT_MOD_LINEAR)
		errx(EXIT_FAILURE, "the screen is tiled or compressed; only linear is supported");
	if (drmPrimeHandleToFD(drm_fd, fb->handles[0], DRM_CLOEXEC, &buffer))
		err(EXIT_FAILURE, "cannot export the screen's buffer");
	drmCloseBufferHandle(drm_fd, fb->handles[0]);
	return buffer;
}

static void sync_buffer(int buffer, uint64_t when)
{
	struct dma_buf_sync sync = { when | DMA_BUF_SYNC_READ };

	if (drmIoctl(buffer, DMA_BUF_IOCTL_SYNC, &sync))
		err(EXIT_FAILURE, "cannot read the screen's buffer");
}

static void copy_rows(int buffer, size_t start, size_t pitch, struct picture *picture)
{
	size_t row_size = (size_t)picture->width * PICTURE_PIXEL_SIZE;
	size_t size = start + pitch * (picture->height - 1) + row_size;
	uint8_t *map = (uint8_t *)mmap(NULL, size, PROT_READ, MAP_SHARED, buffer, 0);

	if (map == MAP_FAILED)
		err(EXIT_FAILURE, "cannot map the screen's buffer");
	sync_buffer(buffer, DMA_BUF_SYNC_START);
	for (size_t row = 0; row < picture->height; row++)
		memcpy(picture->pixels + row * row_size, map + start + row * pitch, row_size);
	sync_buffer(buffer, DMA_BUF_SYNC_END);
	munmap(map, size);
}

bool framebuffer_copy(int drm_fd, const drmModeCrtc *crtc, struct picture *picture)
{
	drmModeFB2 *fb = drmModeGetFB2(drm_fd, crtc->buffer_id);
	size_t start;
	int buffer;

	/* The id of a framebuffer that is gone may have passed to a smaller one. */
	if (!fb || crtc->x >= fb->width || crtc->y >= fb->height) {
		drmModeFreeFB2(fb);
		return false;
	}
	picture_reshape(picture, MIN(crtc->width, fb->width - crtc->x),
			MIN(crtc->height, fb->height - crtc->y), fb->pixel_format);
	start = fb->offsets[0] + (size_t)crtc->y * fb->pitches[0] +
		(size_t)crtc->x * PICTURE_PIXEL_SIZE;
	buffer = export_buffer(drm_fd, fb);
	copy_rows(buffer, start, fb->pitches[0], picture);
	close(buffer);
	drmModeFreeFB2(fb);
	return true;
}
