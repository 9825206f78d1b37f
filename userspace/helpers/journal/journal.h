/* SPDX-License-Identifier: MIT */
/*
 * What a helper process knows of windows, in memory that it shares with any number of readers.
 * Writing takes no system call and never waits: a reader that falls behind loses entries,
 * and learns what they were from the running totals in those that follow.
 * Times are CLOCK_MONOTONIC nanoseconds, and 0 is unknown.
 */
#ifndef RELAY_JOURNAL_H
#define RELAY_JOURNAL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* A relay can outlive an upgrade, so any change to these structs needs a new number. */
#define JOURNAL_VERSION 4
#define JOURNAL_ENTRIES 32768
#define JOURNAL_WINDOWS 256
#define JOURNAL_TITLE_SIZE 256
#define JOURNAL_OUTPUT_SIZE 16
#define JOURNAL_OTHERS 2
/* How far off the time of an X11 frame's commit can be, since the server's clock may be coarse. */
#define X11_STAMP_ERROR_NS 1500000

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
	/* Its compositor predicts its times. */
	WINDOW_IS_PREDICTED = 1 << 7,
	/* The rest are for X11. Xwayland has a surface for each child of the root. */
	WINDOW_HAS_SURFACE = 1 << 3,
	WINDOW_IS_OF_COMMAND = 1 << 4,
	/* It is the command's, but the server has no RECORD. */
	WINDOW_LACKS_RECORD = 1 << 6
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
	/* With its last entry counted in; and the position after this slot's last entry. */
	_Atomic int64_t frames, marks, time_ns;
	_Atomic uint64_t end;
	struct description description;
};

/* How far a window had got, just before the position @end. */
struct progress {
	uint32_t number;
	bool is_closed;
	int64_t frames, marks, time_ns;
	uint64_t end;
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
	ENTRY_UNASKED = 1 << 4,
	/* Its clue is the time of its frame callback. Otherwise it is when it was in its window. */
	ENTRY_CALLED_BACK = 1 << 5,
	/* If the commit of its clue shows the frame before, the next commit shows this one. */
	ENTRY_TAKES_TURNS = 1 << 6,
	/* Its callback is known to be that of an earlier frame, behind which it waited. */
	ENTRY_WAS_HELD = 1 << 7
};

/* Of frames, and of the windows whose first frame is among them. */
struct frame_count {
	int64_t frames, windows;
};

struct entry {
	uint32_t window, slot;
	uint16_t kind, flags;
	uint32_t period_ns;
	/* For a frame: dense from 1 in each window. */
	int64_t id;
	/* Its window's earlier entries: those that were frames, and those that were not. */
	int64_t frames, marks;
	/* Of the whole journal, before this entry. */
	struct frame_count before;
	uint32_t newest_window;
	/* The refreshes that its program asked to let pass, after the frame before. */
	uint32_t deferred;
	/* When it was written. */
	int64_t time_ns;
	int64_t asked_ns, callback_ns, commit_ns, ready_ns, display_ns, answer_ns;
	/* The relay's own wait for a CPU, before it read a late callback or answer. */
	int64_t relay_waited_ns;
	/* The rest are for X11. What its commit can be inferred from, whatever its kind. */
	int64_t clue_ns;
	/* When Xwayland copied it, and the last times that anything else was drawn beside it. */
	int64_t copied_ns, others_ns[JOURNAL_OTHERS];
	/* Its display's name. */
	char output[JOURNAL_OUTPUT_SIZE];
};

enum journal_limit {
	LIMIT_WINDOWS,
	LIMIT_SURFACES,
	/* What such an object drew is unknown, so only the times tell anything. */
	LIMIT_OBJECTS,
	/* From within a pid namespace, an X11 window that does not name its process. */
	LIMIT_OWNER,
	LIMIT_COUNT
};

/* What got no entries because of one limit. */
struct left_out {
	_Atomic int64_t first_ns, last_ns, frames, windows;
	/* Those of the windows that have since closed, or got a slot. */
	_Atomic int64_t ended;
};

/* Why a program may have connected past the relay, which cannot know whether one did. */
enum journal_bypass {
	BYPASS_COMPOSITOR_AWAY,
	/* Some may also have been turned away. */
	BYPASS_FEW_FILES,
	BYPASS_COUNT
};

/* Who may be the one that puts an X server's windows on a display. */
enum flipper {
	/* Xwayland's window manager, or Xorg itself. */
	FLIPPER_MANAGER,
	FLIPPER_LISTENER,
	FLIPPER_PARENT,
	FLIPPER_COUNT
};

struct journal {
	uint32_t version, source;
	/* The number of the X display, or -1. */
	int32_t x_display;
	/* Connections so far; for X11, the command's windows. */
	_Atomic uint32_t clients;
	/* Whether any frame was shown. KWin calls every frame of Xwayland's discarded. */
	_Atomic uint32_t has_shown;
	/* Their pids, or 0. */
	_Atomic uint32_t flippers[FLIPPER_COUNT];
	_Atomic uint64_t written;
	/* The time of the first entry. */
	_Atomic int64_t first_ns;
	/* These three are only for the writer. */
	struct frame_count total;
	uint32_t newest_window, open_windows;
	struct left_out left_out[LIMIT_COUNT];
	/* When each first happened. */
	_Atomic int64_t bypassed_ns[BYPASS_COUNT];
	struct journal_window windows[JOURNAL_WINDOWS];
	struct entry entries[JOURNAL_ENTRIES];
};

static inline bool entry_is_frame(const struct entry *entry)
{
	return entry->kind <= ENTRY_UNOBSERVED;
}

/* The writer's side. */

static inline bool journal_has_room(const struct journal *journal)
{
	return journal->open_windows < JOURNAL_WINDOWS;
}

/* Gives a file that lets others read it, and no more. Returns NULL with errno set. */
struct journal *journal_create(enum journal_source source, int x_display, int *fd);
/* Numbers and publishes @description. Returns its slot, or -1 if too many windows are open. */
int journal_open_window(struct journal *journal, struct description *description);
void journal_describe(struct journal *journal, int slot, const struct description *description);
/* Sets the entry's window, id and totals from its slot. ENTRY_CLOSED frees the slot. */
void journal_write(struct journal *journal, const struct entry *entry);
/* Counts a frame that gets no entry, and its window unless @counted says so. That may be NULL. */
void journal_leave_out(struct journal *journal, enum journal_limit limit, bool *counted,
		       int64_t now_ns);
/* For a window that closes or gets a slot, whether or not it was @counted. */
void journal_end_left_out(struct journal *journal, enum journal_limit limit, bool *counted);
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
/* Likewise. It holds only if the reader has got as far as @out->end. */
bool journal_read_progress(const struct journal *journal, uint32_t slot, struct progress *out);

#endif
