/* SPDX-License-Identifier: MIT */
/* Makes text of bytes from outside, such as process names. */
#ifndef CLI_UTIL_TEXT_H
#define CLI_UTIL_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Copies as many whole characters of @bytes as fit. U+FFFD replaces each byte that is not UTF-8,
 * and each C1 control or separator of lines, which JSON would pass to a terminal unescaped.
 * Invisible characters that would reorder a line, or let it break, are left out.
 */
void text_copy(char *to, size_t size, const char *bytes);
/* The same, with U+FFFD for every control character, so that it is safe on a terminal. */
void text_printable(char *to, size_t size, const char *bytes);

static inline const char *plural(int64_t count)
{
	return count == 1 ? "" : "s";
}

/* In either case. */
bool text_ends_with(const char *text, const char *ending);

#endif
