/* SPDX-License-Identifier: MIT */
/* Text that grows at its end. Zeroed, it is empty. */
#ifndef CLI_UTIL_BUFFER_H
#define CLI_UTIL_BUFFER_H

#include <stdint.h>
#include <string.h>

#include "cli/util/message.h"

struct buffer {
	char *data;
	size_t length;
	size_t capacity;
};

/* Makes room for @more bytes and a NUL. */
void buffer_reserve(struct buffer *buffer, size_t more);
void buffer_free(struct buffer *buffer);
/* The text, with a NUL after it. It lasts until the buffer changes. */
const char *buffer_string(struct buffer *buffer);

/* Returns the @size new bytes, for the caller to fill. */
static inline char *buffer_extend(struct buffer *buffer, size_t size)
{
	if (buffer->length + size >= buffer->capacity)
		buffer_reserve(buffer, size);
	buffer->length += size;
	return buffer->data + buffer->length - size;
}

static inline void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t size)
{
	memcpy(buffer_extend(buffer, size), bytes, size);
}

static inline void buffer_add(struct buffer *buffer, const char *text)
{
	buffer_add_bytes(buffer, text, strlen(text));
}

PRINTF_LIKE(2) void buffer_printf(struct buffer *buffer, const char *format, ...);
/* @value / 10^@decimals, exactly. For what is written once a frame, where printf is too slow. */
void buffer_add_fixed(struct buffer *buffer, int64_t value, int decimals);

static inline void buffer_add_int(struct buffer *buffer, int64_t value)
{
	buffer_add_fixed(buffer, value, 0);
}

/* Returns @array, moved if need be, with room for element @count. */
void *array_grow(void *array, size_t count, size_t *capacity, size_t element_size);

#endif
