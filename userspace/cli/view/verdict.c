// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "cli/event/display.h"
#include "cli/util/duration.h"
#include "cli/util/text.h"
#include "cli/view/seen.h"
#include "cli/view/verdict.h"
#include "cli/view/why.h"

/* The arguments of "%" PRId64 " noun%s". */
#define COUNTED(count) (count), plural(count)
#define NOTE(verdict, ...) say(&(verdict)->notes[(verdict)->note_count++], __VA_ARGS__)

static struct sentence x11_caveat(const struct subject *subject)
{
	int64_t reported = subject->frames - subject->exact_frames - subject->inferred_frames;
	struct sentence out = {};

	if (subject->inferred_frames)
		say(&out,
		    "Times are inferred from the X server's events and the display's flips. That can "
		    "hide a frame that the compositor showed a refresh late, or dropped after it had "
		    "called back. The GPU's part is not seen.");
	else
		say(&out,
		    reported ? "Times are as the X server reported them." : "Times are exact.");
	if (subject->inferred_frames && reported)
		say(&out, " %" PRId64 " frame%s matched no flip, and ha%s the X server's time.",
		    COUNTED(reported), reported == 1 ? "s" : "ve");
	if (subject->facts.lacks_record)
		say(&out,
		    " Nobody is blamed, since this X server lacks the RECORD extension, which "
		    "tells when a frame was drawn.");
	else if (!subject->latencies.count)
		say(&out, " Nobody is blamed, since only 'presentstat run' learns when an X11 "
			  "program drew its frames.");
	else if (reported == subject->frames && subject->facts.module <= 0)
		say(&out,
		    " On Xwayland those are up to a refresh early. Loading the module would "
		    "match them to the display's flips. 'presentstat doctor' says what is missing.");
	else if (reported == subject->frames)
		say(&out, " They could not be matched to the flips of any one display.");
	return out;
}

static struct sentence gamescope_caveat(const struct subject *subject)
{
	int64_t predicted = subject->frames - subject->inferred_frames;
	struct sentence out = {};

	if (subject->inferred_frames)
		say(&out,
		    "Times are inferred: each is that of the flip after gamescope took the frame.");
	else if (subject->facts.module <= 0)
		say(&out,
		    "Times are gamescope's predictions, which hide a refresh that it then missed. "
		    "Loading the module would match them to the display's flips.");
	else
		say(&out,
		    "Times are gamescope's predictions, and match no flip of a display, as when "
		    "it is in a window. They hide what happens to a frame after gamescope takes it.");
	if (subject->inferred_frames && predicted)
		say(&out,
		    " %" PRId64 " frame%s matched no flip, and ha%s the time that it predicted.",
		    COUNTED(predicted), predicted == 1 ? "s" : "ve");
	say(&out, " gamescope calls a frame shown even if its window is covered.");
	return out;
}

static struct sentence window_caveat(const struct subject *subject)
{
	int64_t reported = subject->frames - subject->exact_frames;
	struct sentence out = {};

	if (subject->facts.protocol == PROTOCOL_X11 && subject->frames)
		return x11_caveat(subject);
	if (subject->facts.predicts && subject->frames)
		return gamescope_caveat(subject);
	if (reported && subject->facts.module <= 0 && !subject->exact_frames)
		say(&out,
		    "Times are as the compositor reported them. Loading the module would check them "
		    "against the display, count refreshes, and tell the compositor from the display "
		    "driver. 'presentstat doctor' says what is missing.");
	else if (reported && !subject->exact_frames)
		say(&out,
		    "Times are as the compositor reported them, and match no flip of a display: it "
		    "may predict them, or itself be in a window.");
	else if (reported)
		say(&out,
		    "%" PRId64
		    " frame%s matched no flip of a display, and ha%s the compositor's time.",
		    reported, plural(reported), reported == 1 ? "s" : "ve");
	return out;
}

/* Some compositors pace every display by the slowest, and a program may not notice a move. */
static void note_other_rate(const struct summary *summary, struct verdict *verdict)
{
	const struct tally *slowdown = &summary->subject->motion.paces.slowdown;
	double fps =
		slowdown->ns ? slowdown->frames * NS_PER_S / slowdown->ns : summary->moving_fps;

	for (int i = 0; i < PERIODS_KEPT && fps * (1 + ALIKE) < summary->refresh_hz; i++) {
		if (fabs(fps * summary->subject->timeline->periods_ns[i] / NS_PER_S - 1) < 0.01) {
			NOTE(verdict,
			     "%.1f fps is the refresh rate of another display or mode in this recording. "
			     "See whether it keeps to that rate with that display off.",
			     fps);
			return;
		}
	}
}

static void add_notes(const struct summary *summary, struct verdict *verdict)
{
	const struct subject *subject = summary->subject;
	const struct timeline *timeline = subject->timeline;
	int64_t overrun = subject->lost - subject->withheld - subject->missing;

	if (timeline->truncated && subject_has_frames(subject))
		NOTE(verdict,
		     "The recording is truncated: it has no end line, so what came after its last frame is unknown.");
	if (summary->cut_off)
		NOTE(verdict,
		     "The relay was killed, as when a program hangs and is forced to quit. What came after the last frame is unknown.");
	if (subject_is_window(subject) && window_caveat(subject).text[0])
		verdict->notes[verdict->note_count++] = window_caveat(subject);
	if (subject_is_window(subject) &&
	    !strncmp(subject->facts.process.comm, "gamescope", strlen("gamescope")))
		NOTE(verdict,
		     "This is gamescope's window, so \"app\" is the game and gamescope together. To "
		     "tell them apart, start it as 'gamescope -- presentstat run -- GAME'.");
	if (subject->presumed_hidden && subject->off_ns)
		NOTE(verdict,
		     "The window seems to have been covered or minimised: the compositor went on answering, "
		     "but showed none of its frames. Its %s out of sight are not judged.",
		     duration_format(llround(fmin(subject->off_ns, EVENT_MAX_VALUE))).text);
	if (subject->unasked && subject->frames)
		NOTE(verdict,
		     "The fate of %" PRId64 " frame%s is unknown, because " NO_ID_REASON ".",
		     COUNTED(subject->unasked));
	if (subject->rate_changes)
		NOTE(verdict,
		     "It was shown at more than one refresh rate, and is judged by each in turn.");
	note_other_rate(summary, verdict);
	if (timeline->stopped_ns && subject_has_frames(subject))
		NOTE(verdict,
		     "The program was stopped for %s, as by Ctrl-Z, and that time is left out.",
		     duration_format(llround(fmin(timeline->stopped_ns, EVENT_MAX_VALUE))).text);
	if (subject_is_window(subject) && summary->hitches > 0 && subject->stream.store->skipped)
		NOTE(verdict,
		     "Late frames came so thick that %" PRId64
		     " of them were not examined for a cause.",
		     subject->stream.store->skipped);
	if (subject_is_window(subject) && summary->hitches > 0 &&
	    subject->stream.store->lacks_threads)
		NOTE(verdict,
		     "No thread is named where a process had more than 1,024 of them, or more than ulimit -n leaves files for.");
	if (subject->blind)
		NOTE(verdict,
		     "The module is blind on this kernel: %" PRId64
		     " frame%s completed without its seeing when. "
		     "That is no fault of the display's; see presentstat doctor.",
		     COUNTED(subject->blind));
	if (subject->display_changes > 2)
		NOTE(verdict,
		     "The display was switched off or on, or changed its mode, %" PRId64 " times.",
		     subject->display_changes);
	if (timeline->scope.target_fps > 1.02 * summary->refresh_hz && summary->judged_frames &&
	    !subject->async_frames)
		NOTE(verdict,
		     "The display cannot show %g fps, so the target is one frame a refresh.",
		     timeline->scope.target_fps);
	if (overrun)
		NOTE(verdict,
		     "%" PRId64 " record%s could not be read in time; nothing is judged there.",
		     COUNTED(overrun));
	if (subject->missing)
		NOTE(verdict,
		     "The file lacks the lines of %" PRId64 " frame%s; nothing is judged there.",
		     COUNTED(subject->missing));
	if (subject->withheld)
		NOTE(verdict,
		     "Another user's history was withheld (%" PRId64 " record%s); sudo shows it.",
		     COUNTED(subject->withheld));
	if (subject->sent.lost)
		NOTE(verdict, "%" PRId64 " frame report%s went missing; presents are not affected.",
		     COUNTED(subject->sent.lost));
}

static void say_stages(const struct sent *sent, const struct sent_summary *summary,
		       struct verdict *verdict)
{
	enum stage worst = sent_frame_slowest(&sent->worst);

	if (summary->slowest == STAGE_COUNT)
		say(&verdict->stages, "No frame was reported whole, with times.");
	else
		say(&verdict->stages, "The slowest stage is typically %s (%.2f ms).",
		    stage_name(&sent->drivers, summary->slowest).label,
		    summary->stages[summary->slowest].p50);
	if (sent->worst.id)
		say(&verdict->stages,
		    " In the worst frame, %" PRId64 ", it was %s (%.2f of %.2f ms).",
		    sent->worst.id, stage_name(&sent->drivers, worst).label,
		    (double)sent->worst.stage_ns[worst] / NS_PER_MS,
		    (double)sent_frame_length_ns(&sent->worst) / NS_PER_MS);
	if (!(summary->skipped > 0))
		return;
	say(&verdict->skips, "The sender skipped %" PRId64 " frame%s",
	    COUNTED((int64_t)summary->skipped));
	if (!isnan(summary->longest_skip_ms))
		say(&verdict->skips, ", and fell up to %.1f ms behind", summary->longest_skip_ms);
	say(&verdict->skips, ".");
}

void verdict_of(const struct summary *summary, struct verdict *verdict)
{
	*verdict = (struct verdict){};
	say_what_was_seen(summary, &verdict->seen);
	say_why(summary, &verdict->cause, &verdict->advice);
	add_notes(summary, verdict);
	if (!isnan(summary->sent.reports))
		say_stages(&summary->subject->sent, &summary->sent, verdict);
}

struct sentence verdict_in_one(const struct verdict *verdict)
{
	struct sentence whole = verdict->seen;

	if (verdict->cause.text[0])
		say(&whole, " %s", verdict->cause.text);
	if (verdict->advice.text[0])
		say(&whole, " %s", verdict->advice.text);
	return whole;
}

struct sentence about_unseen(const struct analysis *analysis)
{
	static const char *const reasons[] = {
		[UNSEEN_NO_SERVER] = "no Wayland compositor or local X server could be reached",
		[UNSEEN_NO_RELAY] = "the relay could not be started",
		[UNSEEN_NO_CONNECTION] =
			"it opened none through presentstat. It may have no window, have handed over "
			"to an instance that was already running, or be in a sandbox that connects "
			"by itself",
		[UNSEEN_NO_BUFFER] = "it connected to the compositor, but drew nothing",
		[UNSEEN_NO_PRESENT] =
			"it is an X11 program that draws without the Present extension. On Xwayland, "
			"'presentstat doctor' says how to see it all the same",
		[UNSEEN_BYPASSED] = "it may have connected to the compositor past the relay",
	};
	const char *program = analysis_program(analysis), *left = analysis->left_running;
	bool gave_up = left[0] && (analysis->unseen == UNSEEN_NO_CONNECTION ||
				   analysis->unseen == UNSEEN_NO_BUFFER);
	struct sentence out = {};

	if (analysis->unseen)
		say(&out, "No frames seen in a window of %s: %s.",
		    program[0] ? program : "the program",
		    gave_up ? "it ended, and what it left did not draw in time" :
			      reasons[analysis->unseen]);
	else if (!analysis->count && program[0])
		say(&out, "No frame of %s has been recorded.", program);
	else if (!analysis->count)
		say(&out,
		    "No commits seen: the recording has no window, and no display, which takes the module.");
	if (left[0])
		say(&out,
		    "%s%s was still running when the measurement ended. If that is the program "
		    "to measure, start it directly, or have its launcher wait for it.",
		    out.text[0] ? " " : "", left);
	return out;
}

struct sentence about_minor_windows(const struct analysis *analysis)
{
	struct sentence out = {};
	int64_t count = analysis->forgotten_windows;

	for (size_t i = 0; i < analysis->count; i++)
		count += subject_is_window(analysis->subjects[i]) && !analysis->subjects[i]->listed;
	if (count)
		say(&out, "%" PRId64 " other window%s drew too few frames to judge.", count,
		    plural(count));
	return out;
}
