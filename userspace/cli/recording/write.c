// SPDX-License-Identifier: MIT
#include "cli/event/display.h"
#include "cli/recording/write.h"
#include "cli/util/escape.h"

/* Every value is followed by a comma, and the last one's gives way to the bracket. */
static void close_with(struct buffer *out, const char *bracket)
{
	out->length -= out->data[out->length - 1] == ',';
	buffer_add(out, bracket);
}

static void write_text(struct buffer *out, const char *text)
{
	if (text && text[0])
		add_json_text(out, text);
	else
		buffer_add(out, "null");
}

static void write_mask(struct buffer *out, const struct name *names, int64_t mask)
{
	buffer_add(out, "[");
	for (; names->name; names++) {
		if (mask & names->value) {
			write_text(out, names->name);
			buffer_add(out, ",");
		}
	}
	close_with(out, "]");
}

static void write_texts(struct buffer *out, const char *const *texts)
{
	if (!texts)
		return buffer_add(out, "null");
	buffer_add(out, "[");
	for (; *texts; texts++) {
		write_text(out, *texts);
		buffer_add(out, ",");
	}
	close_with(out, "]");
}

static void write_numbers(struct buffer *out, const int64_t *numbers, size_t count)
{
	buffer_add(out, "[");
	for (size_t i = 0; i < count; i++) {
		buffer_add_int(out, numbers[i]);
		buffer_add(out, ",");
	}
	close_with(out, "]");
}

static void write_refresh_rate(struct buffer *out, const struct display *display)
{
	if (display->period_ns)
		buffer_printf(out, "%.6f", display_refresh_hz(display));
	else
		buffer_add(out, "null");
}

static void write_members(struct buffer *out, const struct key *keys, const void *object);

static void write_list(struct buffer *out, const struct key *key, const int64_t *count)
{
	buffer_add(out, "[");
	for (int i = 0; i < *count; i++) {
		buffer_add(out, "{");
		write_members(out, key->keys, (const char *)(count + 1) + i * key->size);
		buffer_add(out, ",");
	}
	close_with(out, "]");
}

static void write_value(struct buffer *out, const struct key *key, const void *member)
{
	const int64_t *number = member;

	switch (key->type) {
	case KEY_NUMBER:
		return buffer_add_int(out, *number);
	case KEY_BOOLEAN:
		return buffer_add(out, *number ? "true" : "false");
	case KEY_NAME:
		return write_text(out, name_of(key->names, *number));
	case KEY_MASK:
		return write_mask(out, key->names, *number);
	case KEY_TEXT:
		return write_text(out, member);
	case KEY_TEXTS:
		return write_texts(out, *(const char *const *const *)member);
	case KEY_NUMBERS:
		return write_numbers(out, number, key->count);
	case KEY_LIST:
		return write_list(out, key, number);
	case KEY_REFRESH_RATE:
		return write_refresh_rate(out, member);
	}
}

static void write_name(struct buffer *out, const struct key *key)
{
	char *at = buffer_extend(out, key->name_length + strlen("\"\":"));

	*at++ = '"';
	at = mempcpy(at, key->name, key->name_length);
	*at++ = '"';
	*at = ':';
}

/* Also closes the object. */
static void write_members(struct buffer *out, const struct key *keys, const void *object)
{
	for (const struct key *key = keys; key->name; key++) {
		const void *member = (const char *)object + key->offset;
		bool unknown = key->type <= KEY_MASK && !(key->flags & KEY_HAS_DEFAULT) &&
			       *(const int64_t *)member == key->missing;

		if ((key->flags & KEY_OPTIONAL) &&
		    (unknown || (key->type == KEY_TEXT && !*(const char *)member)))
			continue;
		write_name(out, key);
		if (unknown)
			buffer_add(out, "null");
		else
			write_value(out, key, member);
		buffer_add(out, ",");
	}
	close_with(out, "}");
}

void write_line(struct buffer *out, const struct event *event)
{
	buffer_add(out, "{\"type\":\"");
	buffer_add(out, event_types[event->kind].name);
	buffer_add(out, "\",");
	write_members(out, event_types[event->kind].keys, event);
	buffer_add(out, "\n");
}

void write_display(struct buffer *out, const struct display *display)
{
	buffer_add(out, "{");
	write_members(out, display_keys, &(struct event){ .epoch.display = *display });
}
