// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <json.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "cli/recording/parse.h"
#include "cli/util/message.h"
#include "cli/util/text.h"

#define MAX_DEPTH 32
/* From here on, a double stands for more than one integer. */
#define FIRST_INEXACT 0x1p53

PRINTF_LIKE(2) static bool refuse(struct parser *parser, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(parser->error, sizeof(parser->error), format, arguments);
	va_end(arguments);
	return false;
}

static bool read_number(json_object *value, const struct key *key, int64_t *number)
{
	double limit = key->flags & KEY_MAY_BE_ROUNDED ? key->most : FIRST_INEXACT;

	*number = -1;
	if (json_object_is_type(value, json_type_int)) {
		*number = json_object_get_int64(value);
	} else if (json_object_is_type(value, json_type_double)) {
		/* Other tools write some integers as 1.0e9. */
		double real = json_object_get_double(value);

		if (real >= 0 && real < limit && real == floor(real))
			*number = (int64_t)real;
	}
	return *number >= 0 && *number <= key->most;
}

/* The length of an array whose elements are all of @type, or -1. */
static int64_t count_of_type(json_object *array, json_type type)
{
	if (!json_object_is_type(array, json_type_array))
		return -1;
	for (size_t i = 0; i < json_object_array_length(array); i++) {
		if (!json_object_is_type(json_object_array_get_idx(array, i), type))
			return -1;
	}
	return json_object_array_length(array);
}

static bool read_mask(json_object *array, const struct name *names, int64_t *mask)
{
	int64_t count = count_of_type(array, json_type_string);

	*mask = 0;
	for (int64_t i = 0; i < count; i++)
		*mask |= value_of(names,
				  json_object_get_string(json_object_array_get_idx(array, i)));
	return count >= 0;
}

static bool read_numbers(json_object *array, const struct key *key, int64_t *numbers)
{
	bool is_right = json_object_is_type(array, json_type_array) &&
			json_object_array_length(array) == key->count;

	for (size_t i = 0; is_right && i < key->count; i++)
		is_right = read_number(json_object_array_get_idx(array, i), key, &numbers[i]);
	return is_right;
}

static bool read_members(struct parser *parser, json_object *from, const struct key *keys,
			 void *object);

static bool read_list(struct parser *parser, json_object *array, const struct key *key,
		      int64_t *count)
{
	int64_t length = count_of_type(array, json_type_object);

	if (length < 0 || (size_t)length > key->count)
		return refuse(parser, "\"%s\" must be an array of at most %zu objects", key->name,
			      key->count);
	for (*count = 0; *count < length; ++*count) {
		void *item = (char *)(count + 1) + *count * key->size;

		keys_clear(key->keys, item);
		if (!read_members(parser, json_object_array_get_idx(array, *count), key->keys,
				  item))
			return false;
	}
	return true;
}

static bool read_value(struct parser *parser, json_object *value, const struct key *key,
		       void *member)
{
	int64_t *number = member;

	switch (key->type) {
	case KEY_NUMBER:
		return read_number(value, key, number) ||
		       refuse(parser, "\"%s\" must be an exact integer from 0 to %" PRId64,
			      key->name, key->most);
	case KEY_BOOLEAN:
		*number = json_object_get_boolean(value);
		return json_object_is_type(value, json_type_boolean) ||
		       refuse(parser, "\"%s\" must be true or false", key->name);
	case KEY_MASK:
		return read_mask(value, key->names, number) ||
		       refuse(parser, "\"%s\" must be an array of strings", key->name);
	case KEY_NUMBERS:
		return read_numbers(value, key, number) ||
		       refuse(parser, "\"%s\" must be an array of %zu integers from 0 to %" PRId64,
			      key->name, key->count, key->most);
	case KEY_LIST:
		return read_list(parser, value, key, number);
	default:
		if (!json_object_is_type(value, json_type_string))
			return refuse(parser, "\"%s\" must be a string", key->name);
		if (key->type == KEY_NAME)
			*number = value_of(key->names, json_object_get_string(value));
		else
			text_copy(member, key->most, json_object_get_string(value));
		return true;
	}
}

static bool read_members(struct parser *parser, json_object *from, const struct key *keys,
			 void *object)
{
	struct lh_entry *next = lh_table_head(json_object_get_object(from));
	const struct key *absent = NULL;

	/* A line begins with its type, which no table has. */
	if (next && !strcmp(lh_entry_k(next), "type") && strcmp(keys->name, "type") != 0)
		next = lh_entry_next(next);
	for (const struct key *key = keys; key->name; key++) {
		json_object *value;

		/* Keys mostly come in the table's order, which spares hashing them. */
		if (next && !strcmp(lh_entry_k(next), key->name)) {
			value = lh_entry_v(next);
			next = lh_entry_next(next);
		} else {
			value = json_object_object_get(from, key->name);
		}
		if (!value && !absent && (key->flags & KEY_REQUIRED))
			absent = key;
		if (value && !(key->flags & KEY_UNREAD) &&
		    !read_value(parser, value, key, (char *)object + key->offset))
			return false;
	}
	return !absent || refuse(parser, "\"%s\" is missing", absent->name);
}

/* What depends on more than one key. */
static bool complete(struct parser *parser, struct event *event)
{
	struct frame_report *report = &event->report;

	/* Only frames have ids. */
	if (event->kind == EVENT_PRESENT && !is_known(event->present.changes))
		event->present.changes = event->present.id ? PRESENTSTAT_CHANGE_FRAME : 0;
	/* Only the module counts refreshes. */
	if (event->kind == EVENT_WINDOW_FRAME && !is_known(event->present.route.exact))
		event->present.route.exact =
			is_known(event->present.refresh) && !event->present.route.inferred;
	if (event->kind == EVENT_EPOCH && !is_known(event->epoch.display.active) &&
	    event->epoch.display.period_ns)
		event->epoch.display.active = true;
	if (event->kind == EVENT_EVIDENCE)
		event->evidence.from_ns = event->time_ns;
	if (event->kind != EVENT_FRAME_REPORT)
		return true;
	for (struct step *step = report->steps; step < report->steps + report->step_count; step++) {
		if (step->type >= PRESENTSTAT_STEP_DRIVER_POINT)
			step->number = MAX(step->number, 0);
	}
	report->slices = MAX(report->slices, 1);
	if (!report->id)
		return refuse(parser, "\"id\" must be a present id, from 1");
	return report->slice < report->slices ||
	       refuse(parser, "\"slice\" must be less than \"slices\"");
}

static enum parsed read_event(struct parser *parser, json_object *line, struct event *event)
{
	json_object *type = json_object_object_get(line, "type");

	if (!json_object_is_type(type, json_type_string)) {
		refuse(parser, "\"type\" %s", type ? "must be a string" : "is missing");
		return PARSED_BAD;
	}
	for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
		if (strcmp(json_object_get_string(type), event_types[kind].name) != 0)
			continue;
		event_init(event, kind);
		return read_members(parser, line, event_types[kind].keys, event) &&
				       complete(parser, event) ?
			       PARSED_EVENT :
			       PARSED_BAD;
	}
	return PARSED_OTHER;
}

static json_object *parse_json(json_tokener *tokener, const char *line, size_t length)
{
	json_object *object;

	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
	object = json_tokener_parse_ex(tokener, line, length);
	if (json_tokener_get_error(tokener) != json_tokener_error_parse_string)
		return object;
	/* When it is strict, json-c 0.18 takes every byte beyond ASCII for a control character. */
	json_tokener_reset(tokener);
	json_tokener_set_flags(tokener, 0);
	return json_tokener_parse_ex(tokener, line, length);
}

enum parsed parse_line(struct parser *parser, const char *line, size_t length, struct event *event)
{
	enum parsed parsed = PARSED_BAD;
	enum json_tokener_error error;
	json_object *object;

	event->kind = EVENT_KIND_COUNT;
	if (line[0] != '{') {
		refuse(parser, "not a JSON object");
		return PARSED_BAD;
	}
	/* json-c counts a plain value as a level too. */
	if (!parser->tokener)
		parser->tokener = must(json_tokener_new_ex(MAX_DEPTH + 1));
	object = parse_json(parser->tokener, line, length);
	error = json_tokener_get_error(parser->tokener);
	if (error == json_tokener_continue)
		parsed = PARSED_UNFINISHED;
	else if (error == json_tokener_error_depth)
		refuse(parser, "values are nested more than %d deep", MAX_DEPTH);
	else if (!object)
		refuse(parser, "broken JSON: %s", json_tokener_error_desc(error));
	else if (json_tokener_get_parse_end(parser->tokener) < length) {
		read_event(parser, object, event);
		refuse(parser, "broken JSON: something follows the object");
	} else
		parsed = read_event(parser, object, event);
	if (!object)
		json_tokener_reset(parser->tokener);
	json_object_put(object);
	return parsed;
}

void parser_free(struct parser *parser)
{
	if (parser->tokener)
		json_tokener_free(parser->tokener);
}
