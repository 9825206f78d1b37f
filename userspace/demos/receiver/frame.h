/* SPDX-License-Identifier: MIT */
/* Puts a frame together from its slices, trusting nothing in them. */
#ifndef RECEIVER_FRAME_H
#define RECEIVER_FRAME_H

#include <stdbool.h>
#include <stdint.h>

#include "../sender/wire.h"

struct frame {
	struct wire_slice first; /* its first slice's header */
	uint64_t bytes;		 /* that it took on the wire */
	uint8_t *pixels;
	uint8_t *compressed;
};

enum reception {
	RECEIVED_FRAME,
	/* Between frames the sender left, or at any time a signal came. */
	RECEIVED_END,
	/* A message has said what. */
	RECEIVED_FAULT
};

enum reception frame_receive(struct frame *frame, int socket);
void frame_destroy(struct frame *frame);

/* 0xRRGGBB of the pixel at @index, counted from the top left. */
uint32_t frame_pixel(const struct frame *frame, size_t index);
/* Writes a binary PPM. Says why it fails. */
bool frame_save(const struct frame *frame, const char *path);

#endif
