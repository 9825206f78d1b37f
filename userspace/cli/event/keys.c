// SPDX-License-Identifier: MIT
#include <string.h>

#include "cli/event/keys.h"
#include "cli/event/names.h"
#include "common/units.h"

/* clang-format off */
#define KEY(key, member, ...) \
	{ .name = (key), .name_length = sizeof(key) - 1, .offset = offsetof(OWNER, member), __VA_ARGS__ }
#define NUMBER(key, member, ...) KEY(key, member, .type = KEY_NUMBER, __VA_ARGS__)
#define LONG(key, member, ...) NUMBER(key, member, .most = EVENT_MAX_VALUE, __VA_ARGS__)
#define SHORT(key, member, ...) NUMBER(key, member, .most = UINT32_MAX, __VA_ARGS__)
#define BOOLEAN(key, member, ...) KEY(key, member, .type = KEY_BOOLEAN, __VA_ARGS__)
#define NAME(key, member, table, ...) KEY(key, member, .type = KEY_NAME, .names = (table), __VA_ARGS__)
#define MASK(key, member, table, ...) KEY(key, member, .type = KEY_MASK, .names = (table), __VA_ARGS__)
#define TEXT(key, member, ...) \
	KEY(key, member, .type = KEY_TEXT, .most = sizeof(((OWNER *)NULL)->member), __VA_ARGS__)
#define NUMBERS(key, member, count_, most_) \
	KEY(key, member, .type = KEY_NUMBERS, .count = (count_), .most = (most_))
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name takes none. */
#define SINCE_BASE(key, member) NUMBERS(key, member[MOMENT_DUE], MOMENT_COUNT - 1, EVENT_MAX_VALUE)
#define LIST(key, counter, items, keys_) \
	KEY(key, counter, .type = KEY_LIST, .keys = (keys_), .size = sizeof(*((OWNER *)NULL)->items), \
	    .count = COUNT_OF(((OWNER *)NULL)->items))

#define OR_UNKNOWN .missing = UNKNOWN
#define OR_ZERO .missing = 0
#define DEFAULT(value) .missing = (value), .flags = KEY_HAS_DEFAULT
#define REQUIRED OR_UNKNOWN, .flags = KEY_REQUIRED
#define OPTIONAL OR_UNKNOWN, .flags = KEY_OPTIONAL
#define UNREAD OR_UNKNOWN, .flags = KEY_UNREAD

#define CARD_KEY SHORT("card", subject.card, REQUIRED)
#define CRTC_KEYS CARD_KEY, SHORT("crtc", subject.number, REQUIRED)
#define WINDOW_KEY SHORT("window", subject.number, REQUIRED)
#define RECORD_KEYS LONG("sequence", sequence, OPTIONAL), LONG("time_ns", time_ns, OPTIONAL)
#define DISPLAY_KEYS \
	TEXT("connector", epoch.display.connector), \
	SHORT("connector_id", epoch.display.connector_id, OR_ZERO), \
	NAME("clock", epoch.display.clock, clock_names, OR_ZERO), \
	BOOLEAN("active", epoch.display.active, OR_UNKNOWN), \
	SHORT("width", epoch.display.width, OR_ZERO), \
	SHORT("height", epoch.display.height, OR_ZERO), \
	BOOLEAN("interlaced", epoch.display.interlaced, OR_UNKNOWN), \
	KEY("refresh_hz", epoch.display, .type = KEY_REFRESH_RATE, UNREAD), \
	LONG("rate_num", epoch.display.rate_num, OR_ZERO), \
	LONG("rate_den", epoch.display.rate_den, OR_ZERO), \
	LONG("period_ns", epoch.display.period_ns, OR_ZERO), \
	LONG("blank_ns", epoch.display.blank_ns, OR_UNKNOWN)

#define OWNER struct step
static const struct key step_keys[] = {
	NAME("type", type, step_type_names, OR_ZERO),
	NUMBER("number", number, .most = UINT8_MAX, OPTIONAL),
	LONG("time_ns", time_ns, OR_ZERO),
	NUMBERS("data", data, 2, UINT32_MAX),
	{},
};

#undef OWNER
#define OWNER struct look
static const struct key look_keys[] = {
	LONG("time_ns", time_ns, REQUIRED),
	TEXT("state", state),
	TEXT("wchan", wchan, .flags = KEY_OPTIONAL),
	LONG("slices", slices, DEFAULT(0)),
	{},
};

#undef OWNER
#define OWNER struct event
static const struct key header_keys[] = {
	SHORT("format", header.format, REQUIRED),
	TEXT("kernel", header.kernel),
	TEXT("machine", header.machine),
	TEXT("cpu", header.cpu, .flags = KEY_OPTIONAL),
	SHORT("cpus", header.cpus, OR_ZERO, .flags = KEY_OPTIONAL),
	TEXT("clock_source", header.clock_source, .flags = KEY_OPTIONAL),
	KEY("drivers", header.drivers, .type = KEY_TEXTS, UNREAD),
	TEXT("module_version", header.module_version),
	TEXT("tool_version", header.tool_version),
	LONG("start_ns", header.start_ns, OR_UNKNOWN),
	NUMBER("start_unix_ns", header.start_unix_ns, .most = 4 * EVENT_MAX_VALUE, OR_UNKNOWN,
	       .flags = KEY_MAY_BE_ROUNDED),
	LONG("since_ns", header.since_ns, OR_UNKNOWN),
	TEXT("command", header.command, .flags = KEY_OPTIONAL),
	{},
};

static const struct key card_keys[] = {
	CARD_KEY,
	LONG("time_ns", time_ns, OR_UNKNOWN),
	TEXT("driver", card.driver),
	TEXT("module_version", card.module_version),
	BOOLEAN("supported", card.supported, DEFAULT(true)),
	BOOLEAN("privileged", card.privileged, UNREAD),
	SHORT("ring_records", card.ring_records, UNREAD),
	{},
};

static const struct key card_removed_keys[] = {
	CARD_KEY,
	LONG("time_ns", time_ns, OR_UNKNOWN),
	NAME("reason", end.reason, end_reason_names, OR_ZERO),
	{},
};

static const struct key probe_keys[] = {
	CARD_KEY,
	LONG("from_ns", probe.from_ns, REQUIRED),
	LONG("to_ns", time_ns, REQUIRED),
	TEXT("connector", probe.connector),
	SHORT("pid", probe.process.pid, OR_ZERO),
	TEXT("comm", probe.process.comm),
	BOOLEAN("held_up", probe.held_up, OR_UNKNOWN),
	BOOLEAN("by_submitter", probe.by_submitter, OR_UNKNOWN),
	{},
};

const struct key display_keys[] = { DISPLAY_KEYS, {} };

static const struct key epoch_keys[] = {
	CRTC_KEYS,
	SHORT("epoch", epoch.number, DEFAULT(0)),
	TEXT("driver", epoch.driver),
	DISPLAY_KEYS,
	NAME("reason", epoch.reason, epoch_reason_names, OR_ZERO, .flags = KEY_OPTIONAL | KEY_UNREAD),
	RECORD_KEYS,
	{},
};

static const struct key history_keys[] = {
	CRTC_KEYS,
	LONG("from_ns", history.from_ns, OR_UNKNOWN),
	LONG("reports_from_ns", history.reports_from_ns, OPTIONAL),
	{},
};

static const struct key present_keys[] = {
	CRTC_KEYS,
	SHORT("epoch", present.epoch, DEFAULT(0)),
	LONG("id", present.id, OR_ZERO),
	MASK("changes", present.changes, change_names, OR_UNKNOWN),
	NAME("outcome", present.outcome, outcome_names, OR_ZERO),
	MASK("flags", present.flags, present_flag_names, DEFAULT(0)),
	LONG("refresh", present.refresh, OR_UNKNOWN),
	SHORT("fb", present.fb, OR_UNKNOWN),
	SHORT("plane_mask", present.plane_mask, OR_UNKNOWN),
	LONG("damage_pixels", present.damage_pixels, OR_UNKNOWN),
	SHORT("pid", present.process.pid, OR_ZERO),
	TEXT("comm", present.process.comm),
	SHORT("completer_tid", present.completer_tid, OR_UNKNOWN),
	LONG("submit_ns", present.submit_ns, OR_UNKNOWN),
	LONG("ready_ns", present.ready_ns, OR_UNKNOWN),
	LONG("programmed_ns", present.programmed_ns, OR_UNKNOWN),
	LONG("display_ns", present.display_ns, OR_UNKNOWN),
	LONG("completed_ns", present.completed_ns, OR_UNKNOWN),
	LONG("period_ns", present.period_ns, OR_ZERO),
	LONG("cpu_since_ns", present.cpu_since_ns, OR_ZERO, .flags = KEY_OPTIONAL),
	LONG("ran_ns", present.ran_ns, OPTIONAL),
	LONG("waited_ns", present.waited_ns, OPTIONAL),
	LONG("worker_waited_ns", present.worker_waited_ns, OPTIONAL),
	RECORD_KEYS,
	{},
};

static const struct key report_keys[] = {
	CRTC_KEYS,
	LONG("id", report.id, REQUIRED),
	NAME("status", report.status, frame_status_names, DEFAULT(PRESENTSTAT_FRAME_COMPLETED)),
	MASK("flags", report.flags, report_flag_names, DEFAULT(0)),
	SHORT("re_encode", report.re_encode, DEFAULT(0)),
	SHORT("slice", report.slice, DEFAULT(0)),
	SHORT("slices", report.slices, DEFAULT(1)),
	SHORT("pid", report.process.pid, OR_ZERO),
	TEXT("comm", report.process.comm),
	LONG("acquire_ns", report.acquire_ns, OR_ZERO),
	LONG("send_start_ns", report.send_start_ns, OR_ZERO),
	LONG("send_stop_ns", report.send_stop_ns, OR_ZERO),
	LONG("send_complete_ns", report.send_complete_ns, OR_ZERO),
	SHORT("pixels", report.pixels, DEFAULT(0)),
	SHORT("bytes", report.bytes, DEFAULT(0)),
	LIST("steps", report.step_count, report.steps, step_keys),
	RECORD_KEYS,
	{},
};

static const struct key lost_keys[] = {
	CRTC_KEYS,
	LONG("count", lost.count, REQUIRED),
	NAME("reason", lost.reason, lost_reason_names, OR_ZERO),
	MASK("types", lost.types, line_type_names, DEFAULT(0)),
	RECORD_KEYS,
	{},
};

static const struct key counters_keys[] = {
	CRTC_KEYS,
	LONG("time_ns", time_ns, OR_UNKNOWN),
	LONG("from_ns", counters.from_ns, UNREAD),
	LONG("cursor_moves", counters.cursor_moves, OR_UNKNOWN),
	SHORT("open_commits", counters.open_commits, UNREAD),
	LONG("oldest_open_ns", counters.oldest_open_ns, OR_UNKNOWN),
	{},
};

static const struct key window_keys[] = {
	WINDOW_KEY,
	SHORT("pid", window.process.pid, OR_ZERO),
	TEXT("comm", window.process.comm),
	TEXT("title", window.title),
	NAME("protocol", window.protocol, protocol_names, OR_ZERO),
	TEXT("compositor", window.compositor, .flags = KEY_OPTIONAL),
	SHORT("width", window.width, OR_ZERO, .flags = KEY_OPTIONAL),
	SHORT("height", window.height, OR_ZERO, .flags = KEY_OPTIONAL),
	BOOLEAN("subsurface", window.subsurface, DEFAULT(false)),
	BOOLEAN("feedback", window.feedback, DEFAULT(true)),
	BOOLEAN("tells_direct", window.tells_direct, DEFAULT(true)),
	BOOLEAN("predicts", window.predicts, OR_ZERO, .flags = KEY_OPTIONAL),
	BOOLEAN("lacks_record", window.lacks_record, OR_ZERO, .flags = KEY_OPTIONAL),
	BOOLEAN("module", window.module, OR_UNKNOWN),
	LONG("from_ns", window.from_ns, OR_UNKNOWN),
	{},
};

static const struct key window_frame_keys[] = {
	WINDOW_KEY,
	LONG("id", present.id, OR_ZERO),
	NAME("outcome", present.outcome, window_outcome_names, OR_ZERO),
	LONG("commit_ns", present.submit_ns, OR_UNKNOWN),
	LONG("display_ns", present.display_ns, OR_UNKNOWN),
	LONG("refresh", present.refresh, OR_UNKNOWN),
	BOOLEAN("exact", present.route.exact, OR_UNKNOWN),
	BOOLEAN("inferred", present.route.inferred, OR_ZERO, .flags = KEY_OPTIONAL),
	MASK("flags", present.flags, window_frame_flag_names, DEFAULT(0)),
	LONG("period_ns", present.period_ns, OR_ZERO),
	LONG("asked_ns", present.route.asked_ns, OPTIONAL),
	LONG("callback_ns", present.route.callback_ns, OPTIONAL),
	LONG("ready_ns", present.ready_ns, OPTIONAL),
	LONG("answer_ns", present.route.answer_ns, OPTIONAL),
	LONG("relay_waited_ns", present.route.relay_waited_ns, OPTIONAL),
	SHORT("deferred", present.route.deferred, OR_ZERO, .flags = KEY_OPTIONAL),
	SHORT("card", present.route.card, OPTIONAL),
	SHORT("crtc", present.route.crtc, OPTIONAL),
	LONG("submit_ns", present.route.submit_ns, OPTIONAL),
	LONG("flip_ready_ns", present.route.ready_ns, OPTIONAL),
	LONG("flip_programmed_ns", present.programmed_ns, OPTIONAL),
	LONG("flip_cpu_since_ns", present.cpu_since_ns, OR_ZERO, .flags = KEY_OPTIONAL),
	LONG("flip_ran_ns", present.ran_ns, OPTIONAL),
	LONG("flip_waited_ns", present.waited_ns, OPTIONAL),
	LONG("flip_worker_waited_ns", present.worker_waited_ns, OPTIONAL),
	LONG("blank_ns", present.route.blank_ns, OPTIONAL),
	LONG("prior_submit_ns", present.route.prior_submit_ns, OPTIONAL),
	LONG("prior_ready_ns", present.route.prior_ready_ns, OPTIONAL),
	LONG("prior_worker_waited_ns", present.route.prior_worker_waited_ns, OPTIONAL),
	LONG("prior_display_ns", present.route.prior_display_ns, OPTIONAL),
	{},
};

static const struct key window_state_keys[] = {
	WINDOW_KEY,
	NAME("state", state.state, window_state_names, OR_ZERO),
	LONG("time_ns", time_ns, OR_UNKNOWN),
	LONG("waiting_since_ns", state.waiting_since_ns, OR_UNKNOWN),
	{},
};

static const struct key window_lost_keys[] = {
	WINDOW_KEY,
	LONG("count", lost.count, REQUIRED),
	LONG("time_ns", time_ns, OPTIONAL),
	{},
};

static const struct key unmeasured_keys[] = {
	NAME("reason", unmeasured.reason, unmeasured_names, OR_ZERO),
	LONG("frames", unmeasured.frames, OR_UNKNOWN),
	LONG("windows", unmeasured.windows, OR_UNKNOWN),
	LONG("from_ns", unmeasured.from_ns, OR_UNKNOWN),
	LONG("time_ns", time_ns, OR_UNKNOWN),
	{},
};

static const struct key evidence_thread_keys[] = {
	LONG("from_ns", time_ns, REQUIRED),
	SHORT("pid", thread.pid, REQUIRED),
	SHORT("tid", thread.tid, REQUIRED),
	TEXT("name", thread.name),
	SINCE_BASE("ran_ns", thread.ran_ns),
	SINCE_BASE("waited_ns", thread.waited_ns),
	SINCE_BASE("slices", thread.slices),
	LONG("major_faults", thread.major_faults, DEFAULT(0)),
	TEXT("last_state", thread.last_state),
	LIST("looks", thread.look_count, thread.looks, look_keys),
	{},
};

static const struct key evidence_process_keys[] = {
	LONG("from_ns", time_ns, REQUIRED),
	TEXT("comm", rival.comm),
	LONG("ran_ns", rival.ran_ns, REQUIRED),
	LONG("after_ns", rival.after_ns, REQUIRED),
	{},
};

static const struct key evidence_keys[] = {
	LONG("from_ns", time_ns, REQUIRED),
	SHORT("pid", evidence.pid, REQUIRED),
	TEXT("exe", evidence.exe),
	BOOLEAN("slow", evidence.is_slow, OR_ZERO, .flags = KEY_OPTIONAL),
	LONG("usual_ns", evidence.usual_ns, REQUIRED),
	LONG("overdue_ns", evidence.overdue_ns, REQUIRED),
	LONG("to_ns", evidence.to_ns, OR_UNKNOWN),
	NUMBERS("times_ns", evidence.times_ns, MOMENT_COUNT, EVENT_MAX_VALUE),
	SINCE_BASE("frames", evidence.frames),
	SINCE_BASE("throttled_ns", evidence.throttled_ns),
	NUMBERS("looks_ns", evidence.looks_ns, MAX_LOOKS, EVENT_MAX_VALUE),
	SHORT("cpus", evidence.cpus, REQUIRED),
	SHORT("threads", evidence.threads, REQUIRED),
	SHORT("processes", evidence.rivals, REQUIRED),
	BOOLEAN("lacks_threads", evidence.lacks_threads, OR_ZERO, .flags = KEY_OPTIONAL),
	SHORT("skipped", evidence.skipped, OR_ZERO, .flags = KEY_OPTIONAL),
	{},
};

static const struct key stopped_keys[] = {
	LONG("from_ns", stopped_from_ns, REQUIRED),
	LONG("time_ns", time_ns, REQUIRED),
	{},
};

static const struct key end_keys[] = {
	LONG("end_ns", time_ns, OR_UNKNOWN),
	NAME("reason", end.reason, end_reason_names, UNREAD),
	SHORT("status", end.status, UNREAD),
	NAME("unseen", end.unseen, unseen_names, OR_ZERO, .flags = KEY_OPTIONAL),
	TEXT("program", end.program, .flags = KEY_OPTIONAL),
	TEXT("left_running", end.left_running, .flags = KEY_OPTIONAL),
	BOOLEAN("relay_killed", end.relay_killed, OR_ZERO, .flags = KEY_OPTIONAL),
	{},
};

#define UP_TO(member) (offsetof(struct event, member) + sizeof(((struct event *)NULL)->member))

const struct event_type event_types[EVENT_KIND_COUNT] = {
	[EVENT_PRESENT] = { "present", SUBJECT_DISPLAY, present_keys, UP_TO(present) },
	[EVENT_FRAME_REPORT] = { "frame_report", SUBJECT_DISPLAY, report_keys, UP_TO(report) },
	[EVENT_EPOCH] = { "crtc", SUBJECT_DISPLAY, epoch_keys, UP_TO(epoch) },
	[EVENT_COUNTERS] = { "counters", SUBJECT_DISPLAY, counters_keys, UP_TO(counters) },
	[EVENT_LOST] = { "lost", SUBJECT_DISPLAY, lost_keys, UP_TO(lost) },
	[EVENT_HISTORY] = { "history", SUBJECT_DISPLAY, history_keys, UP_TO(history) },
	[EVENT_WINDOW] = { "window", SUBJECT_WINDOW, window_keys, UP_TO(window) },
	[EVENT_WINDOW_FRAME] = { "window_frame", SUBJECT_WINDOW, window_frame_keys, UP_TO(present) },
	[EVENT_WINDOW_STATE] = { "window_state", SUBJECT_WINDOW, window_state_keys, UP_TO(state) },
	[EVENT_WINDOW_LOST] = { "window_lost", SUBJECT_WINDOW, window_lost_keys, UP_TO(lost) },
	[EVENT_UNMEASURED] = { "unmeasured", SUBJECT_NONE, unmeasured_keys, UP_TO(unmeasured) },
	[EVENT_EVIDENCE_THREAD] = { "evidence_thread", SUBJECT_NONE, evidence_thread_keys, UP_TO(thread) },
	[EVENT_EVIDENCE_PROCESS] = { "evidence_process", SUBJECT_NONE, evidence_process_keys, UP_TO(rival) },
	[EVENT_EVIDENCE] = { "evidence", SUBJECT_NONE, evidence_keys, UP_TO(evidence) },
	[EVENT_PROBE] = { "probe", SUBJECT_CARD, probe_keys, UP_TO(probe) },
	[EVENT_CARD] = { "card", SUBJECT_CARD, card_keys, UP_TO(card) },
	[EVENT_CARD_REMOVED] = { "card_removed", SUBJECT_CARD, card_removed_keys, UP_TO(end) },
	[EVENT_HEADER] = { "header", SUBJECT_NONE, header_keys, UP_TO(header) },
	[EVENT_STOPPED] = { "stopped", SUBJECT_NONE, stopped_keys, UP_TO(stopped_from_ns) },
	[EVENT_END] = { "end", SUBJECT_NONE, end_keys, UP_TO(end) },
};
/* clang-format on */

void keys_clear(const struct key *keys, void *object)
{
	for (; keys->name; keys++) {
		if (keys->type <= KEY_MASK)
			memcpy((char *)object + keys->offset, &keys->missing,
			       sizeof(keys->missing));
	}
}

void event_init(struct event *event, enum event_kind kind)
{
	memset(event, 0, event_types[kind].size);
	event->kind = kind;
	event->subject.kind = event_types[kind].subject;
	event->sequence = event->time_ns = UNKNOWN;
	/* What only a display's commit has is unknown. */
	if (kind == EVENT_WINDOW_FRAME) {
		keys_clear(present_keys, event);
		event->subject.card = 0;
		event->present.changes = PRESENTSTAT_CHANGE_FRAME;
	}
	keys_clear(event_types[kind].keys, event);
}
