/* SPDX-License-Identifier: MIT */
/* The sender's own copy of the screen. */
#ifndef SENDER_PICTURE_H
#define SENDER_PICTURE_H

#include <stdint.h>

#include "wire.h"

#define PICTURE_PIXEL_SIZE 4

struct picture {
	uint64_t id; /* the present that it shows; 0 if that is unknown */
	int64_t acquire_ns;
	uint32_t width, height;
	unsigned int red, blue; /* their bytes within a pixel */
	uint8_t *pixels;	/* rows follow each other with no gap */
};

/* Exits if the size or the format is not supported. A new size starts black. */
void picture_reshape(struct picture *picture, uint32_t width, uint32_t height, uint32_t drm_format);
void picture_convert(const struct picture *picture, enum wire_format format, uint8_t *out);

#endif
