/* SPDX-License-Identifier: MIT */
/* Lines of text on their way to the screen. */
#ifndef CLI_VIEW_PAGE_H
#define CLI_VIEW_PAGE_H

#include <stdio.h>

#include "cli/util/message.h"

#define PAGE_LINE_SIZE 2048

enum tone {
	TONE_PLAIN,
	TONE_HEADING,
	TONE_GOOD,
	TONE_WARNING,
	TONE_BAD,
	TONE_FOOTER
};

struct page_line {
	enum tone tone;
	/* UTF-8 without control characters. It may be wider than the page. */
	char text[PAGE_LINE_SIZE];
};

/* Zeroed, it is empty. */
struct page {
	/* In terminal cells. */
	int width;
	/* If it is set, each line is printed once the next begins, and is not kept. */
	FILE *out;
	struct page_line *lines;
	size_t count;
	size_t capacity;
};

PRINTF_LIKE(3) void page_add(struct page *page, enum tone tone, const char *format, ...);

/* Continues the last line. */
PRINTF_LIKE(2) void page_append(struct page *page, const char *format, ...);

/* Breaks the last line at spaces until it fits, if the page has a width. */
void page_fold(struct page *page, int indent);
/* Prints the last line too, if it has somewhere to. */
void page_free(struct page *page);

#endif
