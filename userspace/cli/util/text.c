// SPDX-License-Identifier: MIT
#include <iconv.h>
#include <string.h>
#include <wchar.h>

#include "cli/util/message.h"
#include "cli/util/text.h"
#include "common/units.h"

#define REPLACEMENT "\xef\xbf\xbd"
#define LONGEST_CHARACTER 4
#define LINE_SEPARATOR 0x2028
#define PARAGRAPH_SEPARATOR 0x2029

/* Takes the character beyond ASCII that starts *@bytes. If there is none, it takes a byte for 0. */
static wchar_t take_character(const char **bytes)
{
	static _Thread_local iconv_t decoder;
	size_t size = strnlen(*bytes, LONGEST_CHARACTER), room = sizeof(wchar_t);
	wchar_t character = 0;
	char *in = (char *)*bytes, *out = (char *)&character;

	if (!decoder)
		decoder = iconv_open("WCHAR_T", "UTF-8");
	/* The C library has this conversion built in, so only memory can be lacking. */
	iconv(must(decoder == (iconv_t)-1 ? NULL : decoder), &in, &size, &out, &room);
	if (character < 0x80 || character > 0x10ffff) {
		++*bytes;
		return 0;
	}
	*bytes = in;
	return character;
}

static bool is_control(wchar_t character)
{
	return character < 0xa0 || character == LINE_SEPARATOR || character == PARAGRAPH_SEPARATOR;
}

/* The joiners, selectors and tags are not among these, since emoji and Persian need them. */
static bool only_moves_text(wchar_t character)
{
	static const wchar_t ranges[][2] = {
		{ 0x00ad, 0x00ad }, /* soft hyphen */
		{ 0x061c, 0x061c }, /* Arabic letter mark */
		{ 0x200b, 0x200b }, /* zero-width space */
		{ 0x200e, 0x200f }, /* marks of direction */
		{ 0x202a, 0x202e }, /* embeddings and overrides */
		{ 0x2060, 0x206f }, /* word joiner, invisible operators, isolates, swapping */
		{ 0xfeff, 0xfeff }, /* zero-width no-break space */
		{ 0xfff9, 0xfffb }, /* annotations between lines */
	};

	for (size_t i = 0; i < COUNT_OF(ranges); i++) {
		if (character >= ranges[i][0] && character <= ranges[i][1])
			return true;
	}
	return false;
}

static void copy(char *to, size_t size, const char *bytes, bool printable)
{
	const char *end = to + size - 1;

	while (*bytes && to < end) {
		unsigned char first = *bytes;
		bool control = first < ' ' || first == 0x7f;
		const char *start = bytes;
		wchar_t character;
		size_t length;

		if (first < 0x80 && !(control && printable)) {
			*to++ = *bytes++;
			continue;
		}
		character = take_character(&bytes);
		/* Toolkits put these in ordinary titles, where a replacement would be litter. */
		if (only_moves_text(character))
			continue;
		length = is_control(character) ? 0 : bytes - start;
		if (to + (length ?: strlen(REPLACEMENT)) > end)
			break;
		to = length ? mempcpy(to, start, length) : stpcpy(to, REPLACEMENT);
	}
	*to = '\0';
}

void text_copy(char *to, size_t size, const char *bytes)
{
	copy(to, size, bytes, false);
}

void text_printable(char *to, size_t size, const char *bytes)
{
	copy(to, size, bytes, true);
}

bool text_ends_with(const char *text, const char *ending)
{
	size_t length = strlen(text);

	return length >= strlen(ending) && !strcasecmp(text + length - strlen(ending), ending);
}
