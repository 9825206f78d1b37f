// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdio.h>

#include "cli/view/figures.h"

static const struct unit count = { "", 0 }, seconds = { " s", 1 }, ms = { " ms", 2 },
			 ms_per_s = { " ms/s", 1 }, fps = { " fps", 2 }, hz = { " Hz", 3 },
			 pixels = { " pixels", 0 }, percent = { "%", 1 }, bytes = { " bytes", 0 },
			 mbit_per_s = { " Mbit/s", 3 };

#define KNOWN FIGURE_IF_KNOWN
#define ANY FIGURE_IF_ANY
#define RATE FIGURE_PER_MINUTE
#define LIVE FIGURE_LIVE
#define DISPLAY FIGURE_OF_DISPLAY
#define WINDOW FIGURE_OF_WINDOW

/* clang-format off */
#define FIGURE(member, unit_, key_, ...) \
	{ .offset = offsetof(struct summary, member), .unit = &(unit_), .key = (key_), __VA_ARGS__ }
#define SHOWN(label_, row_, phrase_, flags_) \
	.label = (label_), .row = (row_), .phrase = (phrase_), .flags = (flags_)
#define COMPARED(key_) .change_key = (key_)
#define STAGE(stage, member, key_, label_) FIGURE(sent.stages[stage].member, ms, NULL, \
	COMPARED(key_), .label = (label_), .flags = FIGURE_IF_KNOWN | FIGURE_ONLY_COMPARED)

const struct figure figures[] = {
	FIGURE(duration_s, seconds, "duration_s", COMPARED("duration_s"),
	       SHOWN("Recorded", "Time", "%s recorded", 0)),
	FIGURE(moving_s, seconds, "moving_s", COMPARED("moving_s"),
	       SHOWN("In motion", "Time", "%s in motion", 0)),
	FIGURE(paused_s, seconds, "paused_s", COMPARED("paused_s"),
	       SHOWN("Paused", "Time", "%s paused", 0)),
	FIGURE(rested_s, seconds, "rested_s", COMPARED("rested_s"),
	       SHOWN("With nothing to draw", "Time", "%s with nothing to draw", ANY | WINDOW)),
	FIGURE(rests, count, "rests", .flags = WINDOW),
	FIGURE(slowdown_s, seconds, "slowdown_s", COMPARED("slowdown_s"),
	       SHOWN("Slowed down", "Time", "%s slowed down", ANY)),
	FIGURE(judder_s, seconds, "judder_s", COMPARED("judder_s"),
	       SHOWN("Judder", "Time", "%s of judder", ANY)),
	FIGURE(unknown_s, seconds, "unknown_s", COMPARED("unknown_s"),
	       SHOWN("Not judged", "Time", "%s not judged", ANY)),
	FIGURE(hidden_s, seconds, "hidden_s", SHOWN("Out of sight", "Time", "%s out of sight", ANY | WINDOW)),

	FIGURE(overall_fps, fps, "overall_fps"),
	FIGURE(fps, fps, "fps", COMPARED("fps"), SHOWN("Displayed", "Displayed", "%s", LIVE)),
	FIGURE(refresh_hz, hz, "refresh_hz", COMPARED("refresh_hz"),
	       SHOWN("Refresh rate", "Displayed", " on %s", LIVE)),
	FIGURE(vrr_hz, hz, "vrr_hz",
	       SHOWN("Variable refresh", "Displayed", " (variable: really %s)", KNOWN | LIVE)),
	FIGURE(low_1_fps, fps, "low_1_fps", COMPARED("low_1_fps"),
	       SHOWN("1% low", "1% low", "%s", LIVE), .excuse = "needs 100 frames"),
	FIGURE(low_01_fps, fps, "low_01_fps", COMPARED("low_01_fps"),
	       SHOWN("0.1% low", "0.1% low", "%s", 0), .excuse = "needs 1,000 frames"),

	FIGURE(hitches, count, "cadence_breaks", COMPARED("cadence_breaks_per_minute"),
	       SHOWN("Hitches", "Stutter", "hitches %s", RATE | LIVE)),
	FIGURE(hitch_ms_per_s, ms_per_s, "hitch_ms_per_s", COMPARED("hitch_ms_per_s"),
	       SHOWN("Hitch ratio", "Stutter", "hitch ratio %s", LIVE)),
	FIGURE(pauses, count, "pauses", COMPARED("pauses_per_minute"),
	       SHOWN("Pauses", "Stutter", "pauses %s", RATE | LIVE)),
	FIGURE(skips, count, "skips", COMPARED("skips_per_minute"),
	       SHOWN("Skips", "Stutter", "skips %s", ANY | RATE | LIVE)),
	FIGURE(stalls, count, "stalls", COMPARED("stalls_per_minute"),
	       SHOWN("Stalls", "Stutter", "stalls %s", ANY | RATE | LIVE)),
	FIGURE(out_of_step, count, "out_of_step", COMPARED("out_of_step_per_minute"),
	       SHOWN("Frames out of step", "Stutter", "out of step %s", ANY | RATE | LIVE)),
	FIGURE(stalled_ns, count, "stalled_ns", .flags = DISPLAY),
	FIGURE(off_pace_ms_per_s, ms_per_s, "off_pace_ms_per_s", COMPARED("off_pace_ms_per_s"),
	       SHOWN("Off its pace", "Off its pace", "%s", 0)),

#define LINK(name, key_, path, word, title, flags_, ...) \
	FIGURE(missed[LINK_##name], count, path, COMPARED(key_ "_per_minute"), \
	       SHOWN(title " misses", "Missed refreshes", word " %s", RATE | LIVE | (flags_))),
#include "cli/links.def"
	FIGURE(missed_maybe_gpu, count, "missed_maybe_gpu",
	       SHOWN("Perhaps the GPU's", "Missed refreshes", " (%s of these may be the GPU's)", ANY | LIVE)),

	FIGURE(frame_time.p50, ms, "frame_time_ms.p50", COMPARED("frame_time_p50_ms"),
	       SHOWN("Median frame time", "Frame time", "median %s", LIVE)),
	FIGURE(frame_time.p95, ms, "frame_time_ms.p95",
	       SHOWN("95% frame time", "Frame time", "95%% %s", 0)),
	FIGURE(frame_time.p99, ms, "frame_time_ms.p99", COMPARED("frame_time_p99_ms"),
	       SHOWN("99% frame time", "Frame time", "99%% %s", LIVE)),
	FIGURE(frame_time.max, ms, "frame_time_ms.max", COMPARED("frame_time_max_ms"),
	       SHOWN("Longest frame time", "Frame time", "max %s", LIVE)),
	FIGURE(latency.p50, ms, "latency_ms.p50", COMPARED("latency_p50_ms"),
	       SHOWN("Median latency", "Latency", "median %s", LIVE)),
	FIGURE(latency.p95, ms, "latency_ms.p95", SHOWN("95% latency", "Latency", "95%% %s", 0)),
	FIGURE(latency.p99, ms, "latency_ms.p99", COMPARED("latency_p99_ms"),
	       SHOWN("99% latency", "Latency", "99%% %s", LIVE)),
	FIGURE(latency.max, ms, "latency_ms.max", SHOWN("Longest latency", "Latency", "max %s", LIVE)),

	FIGURE(frames, count, "frames", SHOWN("Frames shown", "Frames", "%s shown", LIVE)),
	FIGURE(dropped, count, "dropped", COMPARED("dropped_per_minute"),
	       SHOWN("Frames dropped", "Frames", "%s dropped", RATE | LIVE | DISPLAY)),
	FIGURE(dropped, count, "dropped", COMPARED("dropped_per_minute"),
	       SHOWN("Frames discarded", "Frames", "%s discarded", RATE | LIVE | WINDOW)),
	FIGURE(unobserved, count, "unobserved",
	       SHOWN("Frames of unknown fate", "Frames", "%s of unknown fate", ANY | LIVE)),
	FIGURE(async_frames, count, "async_frames",
	       SHOWN("Tearing frames", "Frames", "%s tearing", ANY | LIVE)),
	FIGURE(exact_frames, count, "exact_frames",
	       SHOWN("Timed exactly", "Of those shown", "%s timed exactly", LIVE | WINDOW)),
	FIGURE(inferred_frames, count, "inferred_frames",
	       SHOWN("Timed by inference", "Of those shown", "%s timed by inference", ANY | LIVE | WINDOW)),
	FIGURE(direct_frames, count, "direct_frames", COMPARED("direct_per_minute"),
	       SHOWN("Scanned out directly", "Of those shown", "%s scanned out directly",
		     KNOWN | RATE | LIVE | WINDOW)),
	FIGURE(vrr_frames, count, "vrr_frames"),
	FIGURE(judged_frames, count, "judged_frames"),
	FIGURE(late_frames, count, "late_frames"),

	FIGURE(grabbed, count, "grabs.grabbed", SHOWN("Grabbed", "Grabs", "%s grabbed", KNOWN | LIVE)),
	FIGURE(held, count, "grabs.held", COMPARED("held_per_minute"),
	       SHOWN("Held by the grabber", "Grabs", "%s held up", KNOWN | RATE | LIVE)),
	FIGURE(never_grabbed, count, "grabs.never_grabbed", COMPARED("never_grabbed_per_minute"),
	       SHOWN("Never grabbed", "Grabs", "%s never grabbed", KNOWN | RATE | LIVE)),

	FIGURE(damage_frames, count, "damage_pixels.frames"),
	FIGURE(damage_mean, pixels, "damage_pixels.mean", COMPARED("damage_pixels"),
	       SHOWN("Mean damage", "Mean damage", "%s a frame", KNOWN)),
	FIGURE(damage_max, pixels, "damage_pixels.max"),
	FIGURE(damage_percent, percent, "damage_pixels.mean_percent",
	       SHOWN("Screen damaged, at most", "Mean damage", "at most %s of the screen", KNOWN)),

	FIGURE(cursor_commits, count, "cursor_commits",
	       SHOWN("Cursor commits", "Other commits", "%s cursor", ANY | DISPLAY)),
	FIGURE(same_fb_commits, count, "same_fb_commits",
	       SHOWN("Same-buffer commits", "Other commits", "%s same framebuffer", ANY | DISPLAY)),
	FIGURE(cursor_moves, count, "cursor_moves",
	       SHOWN("Cursor moves", "Other commits", "%s unsynchronised cursor moves", ANY | DISPLAY)),
	FIGURE(display_changes, count, "display_changes", COMPARED("display_changes"),
	       SHOWN("Display changes", "Interruptions", "display changes %s", DISPLAY)),
	FIGURE(lost, count, "lost", COMPARED("lost"),
	       SHOWN("Lost records", "Interruptions", "lost records %s", 0)),

	FIGURE(sent.frames, count, "sent.frames", COMPARED("sent_per_minute"),
	       SHOWN("Frames sent", "Sent", "frames %s", KNOWN | RATE | LIVE)),
	FIGURE(sent.dropped, count, "sent.dropped", COMPARED("send_drops_per_minute"),
	       SHOWN("Sender's drops", "Sent", "dropped %s", KNOWN | RATE | LIVE)),
	FIGURE(sent.errors, count, "sent.errors", COMPARED("send_errors_per_minute"),
	       SHOWN("Sender's errors", "Sent", "errors %s", KNOWN | RATE | LIVE)),
	FIGURE(sent.re_encodes, count, "sent.re_encodes", COMPARED("re_encodes_per_minute"),
	       SHOWN("Re-encodes", "Sent", "re-encodes %s", KNOWN | RATE | LIVE)),
	FIGURE(sent.skipped, count, "sent.skipped",
	       SHOWN("Skipped by the sender", "Sent", "skipped %s", ANY | LIVE)),
	FIGURE(sent.reduced_color, count, "sent.reduced_color",
	       SHOWN("In reduced colour", "Sent", "in reduced colour %s", ANY | LIVE)),
	FIGURE(sent.incomplete, count, "sent.incomplete",
	       SHOWN("Lacking a slice", "Sent", "lacking a slice %s", ANY | LIVE)),
	FIGURE(sent.lost, count, "sent.lost",
	       SHOWN("Lost frame reports", "Sent", "reports lost %s", ANY | LIVE)),
	FIGURE(sent.bytes, bytes, "sent.bytes", SHOWN("Sent in all", "Data sent", "%s", KNOWN | LIVE)),
	FIGURE(sent.mbit_per_s, mbit_per_s, "sent.mbit_per_s", COMPARED("mbit_per_s"),
	       SHOWN("Bitrate", "Data sent", "%s", KNOWN | LIVE)),
	FIGURE(sent.pixels, pixels, "sent.pixels"),
	FIGURE(sent.reports, count, "sent.reports"),
	FIGURE(sent.longest_skip_ms, ms, "sent.longest_skip_ms"),
	STAGE(STAGE_ACQUIRE, p50, "commit_to_acquire_p50_ms", "Median commit to acquire"),
	STAGE(STAGE_CONVERT, p50, "convert_p50_ms", "Median convert"),
	STAGE(STAGE_ENCODE, p50, "encode_p50_ms", "Median encode"),
	STAGE(STAGE_ENCRYPT, p50, "encrypt_p50_ms", "Median encrypt"),
	STAGE(STAGE_MUX, p50, "mux_p50_ms", "Median mux"),
	STAGE(STAGE_SEND, p50, "send_p50_ms", "Median send"),
	STAGE(STAGE_BETWEEN, p50, "between_steps_p50_ms", "Median between steps"),
	STAGE(WHOLE_TO_SEND_STOP, p50, "send_stop_p50_ms", "Median to send stop"),
	STAGE(WHOLE_TO_SEND_STOP, p99, "send_stop_p99_ms", "99% to send stop"),
	STAGE(WHOLE_TO_SEND_COMPLETE, p50, "send_complete_p50_ms", "Median to send complete"),
	STAGE(WHOLE_TO_SEND_COMPLETE, p99, "send_complete_p99_ms", "99% to send complete"),
	{},
};
/* clang-format on */

bool figure_applies(const struct figure *figure, const struct summary *summary)
{
	return !(figure->flags & (subject_is_window(summary->subject) ? DISPLAY : WINDOW));
}

double figure_value(const struct figure *figure, const struct summary *summary)
{
	return *(const double *)((const char *)summary + figure->offset);
}

double figure_compared(const struct figure *figure, const struct summary *summary)
{
	double value = figure_value(figure, summary);
	bool of_reports = figure->offset >= offsetof(struct summary, sent);

	if (!(figure->flags & FIGURE_PER_MINUTE))
		return value;
	/* After a loss, the counts of frame reports are too low. */
	if (!(summary->minutes > 0) || (of_reports && summary->subject->sent.has_holes))
		return NAN;
	return value / summary->minutes;
}

bool figure_is_shown(const struct figure *figure, const struct summary *summary)
{
	double value = figure_value(figure, summary);

	if (!figure->label || (figure->flags & FIGURE_ONLY_COMPARED) ||
	    !figure_applies(figure, summary))
		return false;
	if (figure->flags & FIGURE_IF_ANY)
		return value > 0;
	/* A display with no frames has nothing to say but that. */
	return figure->flags & FIGURE_IF_KNOWN ? !isnan(value) :
						 subject_has_frames(summary->subject);
}

struct figure_text figure_format(const struct figure *figure, double value)
{
	struct figure_text out;

	if (!isnan(value))
		snprintf(out.text, sizeof(out.text), "%.*f%s", figure->unit->decimals, value,
			 figure->unit->name);
	else if (figure->excuse)
		snprintf(out.text, sizeof(out.text), "unknown (%s)", figure->excuse);
	else
		snprintf(out.text, sizeof(out.text), "unknown");
	return out;
}
