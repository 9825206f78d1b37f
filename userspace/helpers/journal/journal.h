/* SPDX-License-Identifier: MIT */
/*
 * What a helper process knows of windows, in memory that it shares with any number of readers.
 * Writing takes no system call and never waits: a reader that falls behind loses entries.
 * Times are CLOCK_MONOTONIC nanoseconds, and 0 is unknown.
 */
#ifndef RELAY_JOURNAL_H
#define RELAY_JOURNAL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* A relay can outlive an upgrade, so any change to these structs needs a new number. */
#define JOURNAL_VERSION 2
#define JOURNAL_ENTRIES 32768
#define JOURNAL_WINDOWS 256
#define JOURNAL_TITLE_SIZE 256

enum journal_source {
	SOURCE_WAYLAND = 1,
	SOURCE_XWAYLAND,
	SOURCE_X11
};

enum description_flag {
	WINDOW_IS_CLOSED = 1 << 0,
	WINDOW_IS_SUBSURFACE = 1 << 1,
	WINDOW_GETS_NO_FEEDBACK = 1 << 2,
	/* Its compositor's word on direct scanout is the same for every frame. */
	WINDOW_HIDES_SCANOUT = 1 << 5,
	/* The rest are for X11. Xwayland has a surface for each child of the root. */
	WINDOW_HAS_SURFACE = 1 << 3,
	WINDOW_IS_OF_COMMAND = 1 << 4
};

struct description {
	/* From 1; a journal never uses one twice. */
	uint32_t number;
	uint32_t flags, pid, width, height;
	/* For X11: the number of the window around it that has a surface, or 0. */
	uint32_t outer;
	/* When its surface was made. */
	int64_t created_ns;
	char comm[16];
	char title[JOURNAL_TITLE_SIZE];
};

struct journal_window {
	/* Odd while the description changes. */
	_Atomic uint32_t version;
	/* Since when the compositor has owed it an answer. */
	_Atomic int64_t waiting_since_ns;
	/* Since when its program has owed the compositor one, to a ping. */
	_Atomic int64_t pinged_ns;
	struct description description;
};

enum entry_kind {
	ENTRY_SHOWN,
	ENTRY_DISCARDED,
	ENTRY_UNOBSERVED,
	/* The rest are no frames. Their commit_ns is the window's waiting_since_ns. */
	ENTRY_HELD_BACK,
	ENTRY_HIDDEN,
	ENTRY_CLOSED
};

enum entry_flag {
	ENTRY_FENCED = 1 << 0,
	ENTRY_DIRECT = 1 << 1,
	ENTRY_UNANSWERED = 1 << 2,
	/* Its time is no flip's, even if one has the same. */
	ENTRY_NO_FLIP = 1 << 3,
	/* No object id was free to ask the compositor with. */
	ENTRY_UNASKED = 1 << 4
};

struct entry {
	uint32_t window, slot;
	uint16_t kind, flags;
	uint32_t period_ns;
	/* Dense from 1 in each window. */
	int64_t id;
	/* When it was written. */
	int64_t time_ns;
	int64_t asked_ns, callback_ns, commit_ns, ready_ns, display_ns, answer_ns;
	/* The relay's own wait for a CPU, before it read a late callback or answer. */
	int64_t relay_waited_ns;
};

struct journal {
	uint32_t version, source;
	/* The number of the X display, or -1. */
	int32_t x_display;
	/* Connections so far; for X11, the command's windows. */
	_Atomic uint32_t clients;
	/* Whether any frame was shown. KWin calls every frame of Xwayland's discarded. */
	_Atomic uint32_t has_shown;
	_Atomic uint64_t written;
	struct journal_window windows[JOURNAL_WINDOWS];
	struct entry entries[JOURNAL_ENTRIES];
};

/* The writer's side. */

/* Gives a file that lets others read it, and no more. Returns NULL with errno set. */
struct journal *journal_create(enum journal_source source, int x_display, int *fd);
/* Numbers and publishes @description. Returns its slot, or -1 if too many windows are open. */
int journal_open_window(struct journal *journal, struct description *description);
void journal_describe(struct journal *journal, int slot, const struct description *description);
/* Sets the entry's window from its slot. ENTRY_CLOSED frees the slot. */
void journal_write(struct journal *journal, const struct entry *entry);
/* Leaves the name empty if the process is gone. */
void describe_process(struct description *description, uint32_t pid);

/* The reader's side. */

/* Returns NULL if @fd is not a journal of this version. */
const struct journal *journal_map(int fd);
void journal_unmap(const struct journal *journal);
/* The position of the oldest entry that can still be read. */
uint64_t journal_oldest(const struct journal *journal);
/* Returns false if that entry has been overwritten, or is not yet written. */
bool journal_read(const struct journal *journal, uint64_t position, struct entry *entry);
/* Returns false if the slot has never been used, or is changing just now. */
bool journal_read_window(const struct journal *journal, uint32_t slot, struct description *out);

#endif
