/* SPDX-License-Identifier: MIT */
/*
 * Everything that a source can tell, whether it is a card, a window or a recording.
 * docs/reference/recording.md says what each member means. Numbers are from 0 to EVENT_MAX_VALUE,
 * or UNKNOWN; where a comment says so, 0 is unknown instead. Text is valid UTF-8 that may hold
 * control characters; empty is unknown.
 */
#ifndef CLI_EVENT_EVENT_H
#define CLI_EVENT_EVENT_H

#include <presentstat.h>
#include <stdbool.h>
#include <stddef.h>

#include "cli/event/evidence.h"

#define RECORDING_FORMAT 1

#define UNKNOWN INT64_C(-1)
#define EVENT_MAX_VALUE (INT64_C(1) << 60)
#define TITLE_SIZE 256

enum event_kind {
	EVENT_PRESENT,
	EVENT_WINDOW_FRAME,
	EVENT_FRAME_REPORT,
	EVENT_EPOCH,
	EVENT_COUNTERS,
	EVENT_LOST,
	EVENT_HISTORY,
	EVENT_WINDOW,
	EVENT_WINDOW_STATE,
	EVENT_WINDOW_LOST,
	EVENT_UNMEASURED,
	EVENT_EVIDENCE_THREAD,
	EVENT_EVIDENCE_PROCESS,
	EVENT_EVIDENCE,
	EVENT_PROBE,
	EVENT_CARD,
	EVENT_CARD_REMOVED,
	EVENT_HEADER,
	EVENT_STOPPED,
	EVENT_END,
	EVENT_KIND_COUNT
};

enum subject_kind {
	/* The event is about the whole recording. */
	SUBJECT_NONE,
	SUBJECT_CARD,
	SUBJECT_DISPLAY,
	SUBJECT_WINDOW
};

struct subject_id {
	enum subject_kind kind;
	/* 0 for a window. */
	int64_t card;
	/* Within its kind: for a display, the CRTC's id. */
	int64_t number;
};

struct process {
	/* 0 if unknown. */
	int64_t pid;
	char comm[NAME_SIZE];
};

struct header {
	int64_t format;
	char kernel[2 * NAME_SIZE];
	char machine[NAME_SIZE];
	/* Ends with NULL. It is only written. */
	const char *const *drivers;
	char cpu[2 * NAME_SIZE], clock_source[NAME_SIZE];
	/* 0 if unknown. */
	int64_t cpus;
	char module_version[NAME_SIZE];
	char tool_version[NAME_SIZE];
	int64_t start_ns, start_unix_ns, since_ns;
	/* The program that run made this recording of. */
	char command[NAME_SIZE];
};

struct card_facts {
	char driver[NAME_SIZE];
	char module_version[NAME_SIZE];
	int64_t supported, privileged, ring_records;
};

struct display {
	char connector[PRESENTSTAT_NAME_SIZE];
	/* 0 if unknown. */
	int64_t connector_id, clock, width, height, rate_num, rate_den, period_ns;
	int64_t active, interlaced, blank_ns;
};

struct epoch {
	/* 0 if unknown. */
	int64_t number, reason;
	char driver[NAME_SIZE];
	struct display display;
};

struct history_reach {
	int64_t from_ns, reports_from_ns;
	/* The module once had older records. It has no key. */
	bool overwritten;
};

/* A window's frame has these beside the module's flags. */
enum window_frame_flag {
	FRAME_DIRECT = 1 << 16,
	FRAME_UNANSWERED = 1 << 17,
	FRAME_FLIP_FENCED = 1 << 18,
	FRAME_UNASKED = 1 << 19
};

/* What only a window's frame has. Its commit is its present's submit. */
struct route {
	int64_t asked_ns, callback_ns, answer_ns, relay_waited_ns;
	/* 0 if it asked for the next refresh. */
	int64_t deferred;
	/* Whether it joined a commit of the compositor's, and how. The rest is of that commit. */
	int64_t exact, inferred;
	int64_t card, crtc, submit_ns, ready_ns, blank_ns;
	/* The commit before that one. All but its display is given only if it was late. */
	int64_t prior_submit_ns, prior_ready_ns, prior_worker_waited_ns, prior_display_ns;
};

struct present {
	/* 0 if unknown. */
	int64_t epoch, id, outcome, period_ns;
	int64_t changes, flags, refresh, fb, plane_mask, damage_pixels, completer_tid;
	int64_t submit_ns, ready_ns, programmed_ns, display_ns, completed_ns;
	/* 0 if unknown; then so are the next two. For a window, these four and @programmed_ns are
	 * those of the compositor's commit. */
	int64_t cpu_since_ns;
	int64_t ran_ns, waited_ns, worker_waited_ns;
	struct process process;
	struct route route;
};

enum window_protocol {
	PROTOCOL_WAYLAND = 1,
	PROTOCOL_XWAYLAND,
	PROTOCOL_X11
};

struct window_facts {
	struct process process;
	char title[TITLE_SIZE];
	char compositor[NAME_SIZE];
	/* 0 if unknown. */
	int64_t protocol, width, height;
	int64_t subsurface, feedback, tells_direct, predicts, lacks_record, module, from_ns;
};

enum window_state_name {
	WINDOW_WAITING = 1,
	WINDOW_HELD_BACK,
	WINDOW_HIDDEN,
	WINDOW_CLOSED
};

struct window_state {
	/* 0 if unknown. */
	int64_t state;
	int64_t waiting_since_ns;
};

struct step {
	/* For a driver's step, the first of its range. Both are 0 if unknown. */
	int64_t type, time_ns;
	int64_t number, data[2];
};

struct frame_report {
	int64_t id, status, flags, re_encode, slice, slices, pixels, bytes;
	/* 0 if unknown. */
	int64_t acquire_ns, send_start_ns, send_stop_ns, send_complete_ns;
	struct process process;
	int64_t step_count;
	struct step steps[PRESENTSTAT_MAX_STEPS];
};

struct loss {
	int64_t count, reason, types;
};

enum unmeasured_reason {
	UNMEASURED_OVERRUN = 1,
	UNMEASURED_HISTORY,
	UNMEASURED_WINDOWS,
	UNMEASURED_SURFACES,
	UNMEASURED_OBJECTS,
	UNMEASURED_RELAY_ENDED,
	UNMEASURED_RELAY_VERSION,
	UNMEASURED_X_SERVER,
	UNMEASURED_COMPOSITOR_AWAY,
	UNMEASURED_FILES,
	UNMEASURED_X_OWNER,
	UNMEASURED_X_BEHIND,
	UNMEASURED_SIZE,
	/* No line has this one: it follows from a card's removal. */
	UNMEASURED_CARD,
	UNMEASURED_REASON_COUNT
};

/* A loss that no subject's own events tell of. It lasted until the event's time. */
struct unmeasured {
	/* 0 if unknown. */
	int64_t reason;
	int64_t frames, windows, from_ns;
};

/* The kernel asked a connector what is plugged into it, until the event's time. */
struct probe {
	int64_t from_ns;
	char connector[PRESENTSTAT_NAME_SIZE];
	struct process process;
	/* A commit waited for it; or the thread that probed submitted the next commit. */
	int64_t held_up, by_submitter;
};

struct counters {
	int64_t from_ns, cursor_moves, open_commits, oldest_open_ns;
};

enum end_reason {
	END_SIGNAL = 1,
	END_DURATION,
	END_COMMAND,
	END_HISTORY,
	END_UNPLUGGED,
	END_ERROR
};

/* Why run saw no frame of its program. */
enum unseen {
	UNSEEN_NO_SERVER = 1,
	UNSEEN_NO_RELAY,
	UNSEEN_NO_CONNECTION,
	UNSEEN_NO_BUFFER,
	UNSEEN_NO_PRESENT,
	UNSEEN_BYPASSED
};

/* Of the recording, or of a card. */
struct ending {
	int64_t reason, status, unseen, relay_killed;
	/* If no frame was seen: the process that opened a window all the same. */
	char program[NAME_SIZE];
	/* The newest process that the command left, and that was still running. */
	char left_running[NAME_SIZE];
};

struct event {
	enum event_kind kind;
	struct subject_id subject;
	int64_t sequence, time_ns;
	union {
		struct present present;
		struct frame_report report;
		struct epoch epoch;
		struct counters counters;
		struct probe probe;
		struct evidence evidence;
		struct thread_evidence thread;
		struct process_evidence rival;
		struct loss lost;
		struct unmeasured unmeasured;
		struct history_reach history;
		struct window_facts window;
		struct window_state state;
		struct card_facts card;
		struct header header;
		struct ending end;
		int64_t stopped_from_ns;
	};
};

/* Returns NULL, or why the event cannot be taken. */
typedef const char *event_sink(void *data, const struct event *event);

static inline bool is_known(int64_t value)
{
	return value >= 0;
}

static inline bool same_subject(const struct subject_id *a, const struct subject_id *b)
{
	return a->kind == b->kind && a->card == b->card && a->number == b->number;
}

static inline bool event_has_present(const struct event *event)
{
	return event->kind == EVENT_PRESENT || event->kind == EVENT_WINDOW_FRAME;
}

static inline bool event_is_evidence(const struct event *event)
{
	return event->kind >= EVENT_EVIDENCE_THREAD && event->kind <= EVENT_EVIDENCE;
}

static inline bool event_is_loss(const struct event *event)
{
	return event->kind == EVENT_LOST || event->kind == EVENT_WINDOW_LOST;
}

static inline bool present_is_joined(const struct present *present)
{
	return present->route.exact > 0 || present->route.inferred;
}

/* Of the commit that put it on a display: its own, or for a window the compositor's. */
static inline int64_t commit_submit_ns(const struct present *present)
{
	return present_is_joined(present) ? present->route.submit_ns : present->submit_ns;
}

static inline bool present_is_frame(const struct present *present)
{
	return present->changes & PRESENTSTAT_CHANGE_FRAME;
}

static inline bool present_is_dropped(const struct present *present)
{
	return present->outcome == PRESENTSTAT_OUTCOME_SUPERSEDED ||
	       present->outcome == PRESENTSTAT_OUTCOME_FLUSHED;
}

/* At a known time. */
static inline bool present_is_shown(const struct present *present)
{
	return present->outcome == PRESENTSTAT_OUTCOME_SHOWN && is_known(present->display_ns);
}

/* Whether a loss with these types is of frame reports, and so of no presents. */
static inline bool lost_only_reports(int64_t types)
{
	return types == PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_FRAME_REPORT);
}

#endif
