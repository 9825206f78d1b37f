/* SPDX-License-Identifier: MIT */
/* The one table of keys, by which events are written and read. */
#ifndef CLI_EVENT_KEYS_H
#define CLI_EVENT_KEYS_H

#include "cli/event/event.h"
#include "cli/util/names.h"

enum key_type {
	KEY_NUMBER,
	KEY_BOOLEAN,
	KEY_NAME,
	/* An array with the name of each bit. */
	KEY_MASK,
	KEY_TEXT,
	KEY_TEXTS,
	KEY_NUMBERS,
	/* An array of objects. The member is their count, and they follow it. */
	KEY_LIST,
	/* The member is a display. */
	KEY_REFRESH_RATE
};

enum key_flag {
	KEY_REQUIRED = 1 << 0,
	/* Unknown, it is left out rather than null. */
	KEY_OPTIONAL = 1 << 1,
	/* Its @missing is a true value, and is written as one. */
	KEY_HAS_DEFAULT = 1 << 2,
	/* It is there for people and other programs. */
	KEY_UNREAD = 1 << 3,
	/* It is too large for a double, and may be read as one has rounded it. */
	KEY_MAY_BE_ROUNDED = 1 << 4
};

/* A table of these ends with a zeroed one. */
struct key {
	const char *name;
	size_t name_length;
	enum key_type type;
	unsigned int flags;
	size_t offset;
	/* The largest number, or the size of the text's member. */
	int64_t most;
	/* What the member holds if the key is null or left out. */
	int64_t missing;
	const struct name *names;
	/* For an array: its numbers; or its most objects, with their size and their keys. */
	size_t count, size;
	const struct key *keys;
};

struct event_type {
	const char *name;
	enum subject_kind subject;
	const struct key *keys;
	/* How much of a struct event it uses. */
	size_t size;
};

/* By enum event_kind. */
extern const struct event_type event_types[EVENT_KIND_COUNT];
/* Their offsets are those in an event. */
extern const struct key display_keys[];

/* Gives every member of @keys the value that it has if its key is missing. */
void keys_clear(const struct key *keys, void *object);
/* Makes an event of which nothing is known. */
void event_init(struct event *event, enum event_kind kind);

#endif
