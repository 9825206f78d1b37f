// SPDX-License-Identifier: MIT
#include "cli/event/event.h"
#include "cli/event/names.h"

const struct name clock_names[] = {
	{ PRESENTSTAT_CLOCK_VBLANK, "vblank" },
	{ PRESENTSTAT_CLOCK_IMMEDIATE, "immediate" },
	{ PRESENTSTAT_CLOCK_CONSUMER, "consumer" },
	{},
};

const struct name sync_names[] = {
	{ PRESENTSTAT_SYNC_NONE, "none" },
	{ PRESENTSTAT_SYNC_LIVE, "live" },
	{ PRESENTSTAT_SYNC_STALE, "stale" },
	{},
};

const struct name outcome_names[] = {
	{ PRESENTSTAT_OUTCOME_SHOWN, "shown" },
	{ PRESENTSTAT_OUTCOME_SUPERSEDED, "superseded" },
	{ PRESENTSTAT_OUTCOME_FLUSHED, "flushed" },
	{ PRESENTSTAT_OUTCOME_UNOBSERVED, "unobserved" },
	{},
};

const struct name epoch_reason_names[] = {
	{ PRESENTSTAT_EPOCH_FIRST, "first" },	{ PRESENTSTAT_EPOCH_MODESET, "modeset" },
	{ PRESENTSTAT_EPOCH_OFF, "off" },	{ PRESENTSTAT_EPOCH_ON, "on" },
	{ PRESENTSTAT_EPOCH_RESUME, "resume" }, {},
};

const struct name lost_reason_names[] = {
	{ PRESENTSTAT_LOST_OVERRUN, "overrun" },
	{ PRESENTSTAT_LOST_WITHHELD, "withheld" },
	{},
};

const struct name frame_status_names[] = {
	{ PRESENTSTAT_FRAME_COMPLETED, "completed" },
	{ PRESENTSTAT_FRAME_DROPPED, "dropped" },
	{ PRESENTSTAT_FRAME_ERROR, "error" },
	{},
};

const struct name step_type_names[] = {
	{ PRESENTSTAT_STEP_CONVERT_START, "convert_start" },
	{ PRESENTSTAT_STEP_CONVERT_END, "convert_end" },
	{ PRESENTSTAT_STEP_ENCODE_START, "encode_start" },
	{ PRESENTSTAT_STEP_ENCODE_END, "encode_end" },
	{ PRESENTSTAT_STEP_ENCRYPT_START, "encrypt_start" },
	{ PRESENTSTAT_STEP_ENCRYPT_END, "encrypt_end" },
	{ PRESENTSTAT_STEP_MUX_START, "mux_start" },
	{ PRESENTSTAT_STEP_MUX_END, "mux_end" },
	{ PRESENTSTAT_STEP_DRIVER_POINT, "driver_point" },
	{ PRESENTSTAT_STEP_DRIVER_START, "driver_start" },
	{ PRESENTSTAT_STEP_DRIVER_END, "driver_end" },
	{},
};

const struct name change_names[] = {
	{ PRESENTSTAT_CHANGE_FRAME, "frame" },
	{ PRESENTSTAT_CHANGE_CURSOR, "cursor" },
	{ PRESENTSTAT_CHANGE_MODESET, "modeset" },
	{ PRESENTSTAT_CHANGE_SAME_FB, "same_fb" },
	{},
};

const struct name present_flag_names[] = {
	{ PRESENTSTAT_PRESENT_ASYNC, "async" },
	{ PRESENTSTAT_PRESENT_VRR, "vrr" },
	{ PRESENTSTAT_PRESENT_BLOCKING, "blocking" },
	{ PRESENTSTAT_PRESENT_KERNEL, "kernel" },
	{ PRESENTSTAT_PRESENT_FENCED, "fenced" },
	{ PRESENTSTAT_PRESENT_ARMED, "armed" },
	{ PRESENTSTAT_PRESENT_SOFTWARE_TIME, "software_time" },
	{ PRESENTSTAT_PRESENT_BLIND, "blind" },
	{},
};

const struct name report_flag_names[] = {
	{ PRESENTSTAT_REPORT_REDUCED_COLOR, "reduced_color" },
	{},
};

const struct name line_type_names[] = {
	{ PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_PRESENT), "present" },
	{ PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_EPOCH), "crtc" },
	{ PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_FRAME_REPORT), "frame_report" },
	{},
};

const struct name end_reason_names[] = {
	{ END_SIGNAL, "signal" },
	{ END_DURATION, "duration" },
	{ END_COMMAND, "command" },
	{ END_HISTORY, "history" },
	{ END_UNPLUGGED, "unplugged" },
	{ END_ERROR, "error" },
	{},
};

const struct name unseen_names[] = {
	{ UNSEEN_NO_SERVER, "no_server" },
	{ UNSEEN_NO_RELAY, "no_relay" },
	{ UNSEEN_NO_CONNECTION, "no_connection" },
	{ UNSEEN_NO_BUFFER, "no_buffer" },
	{ UNSEEN_NO_PRESENT, "no_present" },
	{ UNSEEN_BYPASSED, "bypassed" },
	{},
};

const struct name unmeasured_names[] = {
	{ UNMEASURED_OVERRUN, "overrun" },
	{ UNMEASURED_HISTORY, "history" },
	{ UNMEASURED_WINDOWS, "window_limit" },
	{ UNMEASURED_SURFACES, "surface_limit" },
	{ UNMEASURED_OBJECTS, "object_limit" },
	{ UNMEASURED_RELAY_ENDED, "relay_ended" },
	{ UNMEASURED_RELAY_VERSION, "relay_version" },
	{ UNMEASURED_X_SERVER, "x_server" },
	{ UNMEASURED_COMPOSITOR_AWAY, "compositor_away" },
	{ UNMEASURED_FILES, "file_limit" },
	{ UNMEASURED_X_OWNER, "x_owner" },
	{ UNMEASURED_X_BEHIND, "x_behind" },
	{ UNMEASURED_SIZE, "size_limit" },
	{ UNMEASURED_CARD, "card" },
	{},
};

const struct name protocol_names[] = {
	{ PROTOCOL_WAYLAND, "wayland" },
	{ PROTOCOL_XWAYLAND, "xwayland" },
	{ PROTOCOL_X11, "x11" },
	{},
};

const struct name window_state_names[] = {
	{ WINDOW_WAITING, "waiting" },
	{ WINDOW_HELD_BACK, "held_back" },
	{ WINDOW_HIDDEN, "hidden" },
	{ WINDOW_CLOSED, "closed" },
	{},
};

const struct name window_outcome_names[] = {
	{ PRESENTSTAT_OUTCOME_SHOWN, "shown" },
	{ PRESENTSTAT_OUTCOME_SUPERSEDED, "discarded" },
	{ PRESENTSTAT_OUTCOME_UNOBSERVED, "unobserved" },
	{},
};

const struct name window_frame_flag_names[] = {
	{ PRESENTSTAT_PRESENT_ASYNC, "async" },
	{ PRESENTSTAT_PRESENT_VRR, "vrr" },
	{ PRESENTSTAT_PRESENT_FENCED, "fenced" },
	{ FRAME_DIRECT, "direct" },
	{ FRAME_UNANSWERED, "unanswered" },
	{ FRAME_FLIP_FENCED, "flip_fenced" },
	{ FRAME_UNASKED, "unasked" },
	{},
};
