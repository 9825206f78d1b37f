// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include <xf86drm.h>
#include <xf86drmMode.h>

#include "canvas.h"

#define BYTES_PER_PIXEL 4
#define BACKGROUND 0x20
#define FOREGROUND 0xf0
#define SQUARES_ACROSS 12
#define CROSSING_X_NS 2000000000
#define CROSSING_Y_NS 1300000000

static int map(struct canvas *canvas, int drm_fd)
{
	struct drm_mode_map_dumb request;
	void *pixels;

	memset(&request, 0, sizeof(request));
	request.handle = canvas->handle;
	if (drmIoctl(drm_fd, DRM_IOCTL_MODE_MAP_DUMB, &request))
		return -errno;
	pixels = mmap(NULL, canvas->size, PROT_READ | PROT_WRITE, MAP_SHARED, drm_fd,
		      (off_t)request.offset);
	if (pixels == MAP_FAILED)
		return -errno;

	/* This also takes the page faults, which would otherwise lengthen the first frames. */
	canvas->pixels = (uint8_t *)memset(pixels, BACKGROUND, canvas->size);
	return 0;
}

int canvas_create(struct canvas *canvas, int drm_fd, uint32_t width, uint32_t height)
{
	struct drm_mode_create_dumb request;

	memset(canvas, 0, sizeof(*canvas));
	memset(&request, 0, sizeof(request));
	request.width = canvas->width = width;
	request.height = canvas->height = height;
	request.bpp = 8 * BYTES_PER_PIXEL;
	if (drmIoctl(drm_fd, DRM_IOCTL_MODE_CREATE_DUMB, &request))
		return -errno;

	canvas->handle = request.handle;
	canvas->pitch = request.pitch;
	canvas->size = request.size;
	if (drmModeAddFB(drm_fd, width, height, 24, request.bpp, request.pitch, request.handle,
			 &canvas->fb_id))
		return -errno;
	return map(canvas, drm_fd);
}

void canvas_destroy(struct canvas *canvas, int drm_fd)
{
	struct drm_mode_destroy_dumb request = { canvas->handle };

	if (canvas->pixels)
		munmap(canvas->pixels, canvas->size);
	if (canvas->fb_id)
		drmModeRmFB(drm_fd, canvas->fb_id);
	if (canvas->handle)
		drmIoctl(drm_fd, DRM_IOCTL_MODE_DESTROY_DUMB, &request);
}

static void fill_square(struct canvas *canvas, uint32_t side, int shade)
{
	for (size_t y = canvas->y; y < canvas->y + side; y++)
		memset(canvas->pixels + y * canvas->pitch + canvas->x * BYTES_PER_PIXEL, shade,
		       side * BYTES_PER_PIXEL);
}

static uint32_t bounce(int64_t time_ns, int64_t crossing_ns, uint32_t room)
{
	int64_t phase_ns = time_ns % (2 * crossing_ns);

	if (phase_ns > crossing_ns)
		phase_ns = 2 * crossing_ns - phase_ns;
	return (uint32_t)(room * phase_ns / crossing_ns);
}

void canvas_draw(struct canvas *canvas, int64_t time_ns)
{
	uint32_t shorter = canvas->width < canvas->height ? canvas->width : canvas->height;
	uint32_t side = shorter / SQUARES_ACROSS;

	fill_square(canvas, side, BACKGROUND);
	canvas->x = bounce(time_ns, CROSSING_X_NS, canvas->width - side);
	canvas->y = bounce(time_ns, CROSSING_Y_NS, canvas->height - side);
	fill_square(canvas, side, FOREGROUND);
}
