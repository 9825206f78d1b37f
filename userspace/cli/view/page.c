// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/util/buffer.h"
#include "cli/util/text.h"
#include "cli/view/page.h"

static void append_text(struct page_line *line, const char *format, va_list arguments)
{
	size_t used = strlen(line->text);
	char text[PAGE_LINE_SIZE];

	vsnprintf(text, sizeof(text), format, arguments);
	text_printable(line->text + used, sizeof(line->text) - used, text);
}

static void print_line(struct page *page)
{
	if (page->out && page->count) {
		const char *text = page->lines->text;
		int length = strlen(text);

		while (length && text[length - 1] == ' ')
			length--;
		fprintf(page->out, "%.*s\n", length, text);
		page->count = 0;
	}
}

void page_add(struct page *page, enum tone tone, const char *format, ...)
{
	struct page_line *line;
	va_list arguments;

	print_line(page);
	page->lines = array_grow(page->lines, page->count, &page->capacity, sizeof(*line));
	line = &page->lines[page->count++];
	line->tone = tone;
	line->text[0] = '\0';
	va_start(arguments, format);
	append_text(line, format, arguments);
	va_end(arguments);
}

void page_append(struct page *page, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	append_text(&page->lines[page->count - 1], format, arguments);
	va_end(arguments);
}

void page_fold(struct page *page, int indent)
{
	while (page->width > indent) {
		struct page_line *line = &page->lines[page->count - 1];
		char rest[PAGE_LINE_SIZE], *space;

		/* Bytes stand in for cells: beyond ASCII, that only folds early. */
		if ((int)strlen(line->text) <= page->width)
			return;
		space = memrchr(line->text + indent, ' ', page->width + 1 - indent);
		if (!space)
			return;
		*space = '\0';
		snprintf(rest, sizeof(rest), "%s", space + 1);
		page_add(page, line->tone, "%*s%s", indent, "", rest);
	}
}

void page_free(struct page *page)
{
	print_line(page);
	free(page->lines);
	*page = (struct page){};
}
