// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/util/buffer.h"

#define MOST_DIGITS 32
#define TENS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"

void *array_grow(void *array, size_t count, size_t *capacity, size_t element_size)
{
	if (count < *capacity)
		return array;
	*capacity = 2 * count + 16;
	return must(reallocarray(array, *capacity, element_size));
}

void buffer_reserve(struct buffer *buffer, size_t more)
{
	buffer->data = array_grow(buffer->data, buffer->length + more, &buffer->capacity, 1);
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){};
}

const char *buffer_string(struct buffer *buffer)
{
	buffer_reserve(buffer, 0);
	buffer->data[buffer->length] = '\0';
	return buffer->data;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	buffer_add_bytes(buffer, must(length < 0 ? NULL : text), length);
	free(text);
}

/* Puts two digits before @end, and returns where. */
static char *put_pair(char *end, size_t value)
{
	static const char pairs[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5")
		TENS("6") TENS("7") TENS("8") TENS("9");

	return memcpy(end - 2, pairs + 2 * value, 2);
}

void buffer_add_fixed(struct buffer *buffer, int64_t value, int decimals)
{
	uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
	char digits[2 * MOST_DIGITS], *end = digits + MOST_DIGITS, *at = end;

	for (int i = 0; i < decimals; i++, rest /= 10)
		*--at = '0' + rest % 10;
	if (decimals)
		*--at = '.';
	/* Several digits at a time, since most of a recording is times. */
	for (; rest >= 10000; rest /= 10000) {
		unsigned int four = rest % 10000;

		at = put_pair(put_pair(at, four % 100), four / 100);
	}
	if (rest >= 100) {
		at = put_pair(at, (unsigned int)rest % 100);
		rest = (unsigned int)rest / 100;
	}
	at = put_pair(at, rest) + (rest < 10);
	if (value < 0)
		*--at = '-';
	/* A copy of a fixed size needs no call. */
	memcpy(buffer_extend(buffer, MOST_DIGITS), at, MOST_DIGITS);
	buffer->length -= MOST_DIGITS - (end - at);
}
