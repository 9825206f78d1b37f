// SPDX-License-Identifier: MIT
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include <drm_fourcc.h>

#include "picture.h"

static unsigned int red_byte(uint32_t drm_format)
{
	switch (drm_format) {
	case DRM_FORMAT_XRGB8888:
	case DRM_FORMAT_ARGB8888:
		return 2;
	case DRM_FORMAT_XBGR8888:
	case DRM_FORMAT_ABGR8888:
		return 0;
	default:
		errx(EXIT_FAILURE, "the screen's format is %.4s; only 8:8:8:8 RGB is supported",
		     (const char *)&drm_format);
	}
}

void picture_reshape(struct picture *picture, uint32_t width, uint32_t height, uint32_t drm_format)
{
	size_t size = (size_t)width * height * PICTURE_PIXEL_SIZE;

	picture->red = red_byte(drm_format);
	picture->blue = 2 - picture->red;
	if (!size || width > WIRE_MAX_SIDE || height > WIRE_MAX_SIDE)
		errx(EXIT_FAILURE, "the screen is %ux%u; a side must be 1 to %d", width, height,
		     WIRE_MAX_SIDE);
	if (width == picture->width && height == picture->height)
		return;
	picture->pixels = (uint8_t *)resize(picture->pixels, size);
	memset(picture->pixels, 0, size);
	picture->width = width;
	picture->height = height;
}

void picture_convert(const struct picture *picture, enum wire_format format, uint8_t *out)
{
	const uint8_t *in = picture->pixels;
	const uint8_t *end = in + (size_t)picture->width * picture->height * PICTURE_PIXEL_SIZE;
	const unsigned int red = picture->red, blue = picture->blue;

	for (; in < end; in += PICTURE_PIXEL_SIZE, out += format) {
		if (format == WIRE_RGB888) {
			out[0] = in[red];
			out[1] = in[1];
			out[2] = in[blue];
		} else {
			out[0] = (in[1] & 0x1c) << 3 | in[blue] >> 3;
			out[1] = (in[red] & 0xf8) | in[1] >> 5;
		}
	}
}
