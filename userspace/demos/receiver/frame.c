// SPDX-License-Identifier: MIT
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include <zstd.h>

#include "frame.h"

static size_t row_size(const struct wire_slice *slice)
{
	return (size_t)slice->width * slice->format;
}

/* Returns what is wrong with a slice that should begin at @row, or NULL. */
static const char *find_fault(const struct wire_slice *slice, const struct wire_slice *first,
			      uint32_t row)
{
	if (slice->magic != WIRE_MAGIC || slice->padding)
		return "it is not presentstat-sender's";
	if (slice->format != WIRE_RGB565 && slice->format != WIRE_RGB888)
		return "its format is unknown";
	if (!slice->width || slice->width > WIRE_MAX_SIDE || !slice->height ||
	    slice->height > WIRE_MAX_SIDE)
		return "its frame's size is out of range";
	if (slice->id != first->id || slice->format != first->format ||
	    slice->width != first->width || slice->height != first->height)
		return "it belongs to another frame";
	if (slice->first_row != row || !slice->rows || slice->rows > slice->height - row)
		return "its rows are out of place";
	if (!slice->size || slice->size > ZSTD_compressBound(slice->rows * row_size(slice)))
		return "its length is out of range";
	return NULL;
}

static enum reception refuse(const char *fault)
{
	warnx("bad slice: %s", fault);
	return RECEIVED_FAULT;
}

static enum reception explain_short_read(bool within_frame)
{
	if (errno == EINTR || (errno == EPIPE && !within_frame))
		return RECEIVED_END;
	if (errno == EPIPE)
		warnx("the sender left in the middle of a frame");
	else
		warn("cannot receive");
	return RECEIVED_FAULT;
}

static enum reception receive_rows(struct frame *frame, const struct wire_slice *slice, int socket)
{
	size_t size = slice->rows * row_size(slice);

	frame->compressed = (uint8_t *)resize(frame->compressed, slice->size);
	if (wire_read(socket, frame->compressed, slice->size) < slice->size)
		return explain_short_read(true);
	if (ZSTD_decompress(frame->pixels + slice->first_row * row_size(slice), size,
			    frame->compressed, slice->size) != size)
		return refuse("it does not decompress to its rows");
	frame->bytes += sizeof(*slice) + slice->size;
	return RECEIVED_FRAME;
}

enum reception frame_receive(struct frame *frame, int socket)
{
	enum reception reception;
	uint32_t row = 0;

	frame->bytes = 0;
	do {
		struct wire_slice slice;
		size_t got = wire_read(socket, &slice, sizeof(slice));
		const char *fault;

		if (got < sizeof(slice))
			return explain_short_read(got || row);
		if (!row)
			frame->first = slice;
		fault = find_fault(&slice, &frame->first, row);
		if (fault)
			return refuse(fault);
		if (!row)
			frame->pixels =
				(uint8_t *)resize(frame->pixels, slice.height * row_size(&slice));
		reception = receive_rows(frame, &slice, socket);
		row += slice.rows;
	} while (reception == RECEIVED_FRAME && row < frame->first.height);
	return reception;
}

void frame_destroy(struct frame *frame)
{
	free(frame->pixels);
	free(frame->compressed);
}

/* Repeats the top bits below, so that white stays white. */
static uint32_t widen(uint32_t value, int bits)
{
	value &= (1u << bits) - 1;
	return value << (8 - bits) | value >> (2 * bits - 8);
}

uint32_t frame_pixel(const struct frame *frame, size_t index)
{
	const uint8_t *in = frame->pixels + index * frame->first.format;
	uint32_t packed = in[1] << 8 | in[0];

	if (frame->first.format == WIRE_RGB888)
		return in[0] << 16 | in[1] << 8 | in[2];
	return widen(packed >> 11, 5) << 16 | widen(packed >> 5, 6) << 8 | widen(packed, 5);
}

bool frame_save(const struct frame *frame, const char *path)
{
	size_t count = (size_t)frame->first.width * frame->first.height;
	FILE *file = fopen(path, "we");
	bool failed;

	if (!file) {
		warn("cannot write %s", path);
		return false;
	}
	fprintf(file, "P6\n%u %u\n255\n", frame->first.width, frame->first.height);
	for (size_t i = 0; i < count; i++) {
		uint32_t pixel = frame_pixel(frame, i);

		for (int shift = 16; shift >= 0; shift -= 8)
			putc_unlocked((uint8_t)(pixel >> shift), file);
	}
	failed = ferror(file);
	if (fclose(file) || failed) {
		warn("cannot write %s", path);
		return false;
	}
	return true;
}
