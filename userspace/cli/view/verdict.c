// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "cli/event/display.h"
#include "cli/util/duration.h"
#include "cli/util/text.h"
#include "cli/view/seen.h"
#include "cli/view/window.h"

/* The arguments of "%" PRId64 " noun%s". */
#define COUNTED(count) (count), plural(count)
#define NOTE(verdict, ...) say(&(verdict)->notes[(verdict)->note_count++], __VA_ARGS__)
/* A sound commit is programmed well within this, unless its worker has to wait for a CPU. */
#define SLOW_PROGRAMMING_NS NS_PER_MS

void say(struct sentence *sentence, const char *format, ...)
{
	size_t used = strlen(sentence->text);
	char text[sizeof(sentence->text)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	text_printable(sentence->text + used, sizeof(sentence->text) - used, text);
}

static struct sentence window_title(const struct subject *subject)
{
	const struct window_facts *facts = &subject->window.facts;
	struct sentence title = process_title(&facts->process);

	say(&title, ", %swindow %" PRId64, facts->protocol > PROTOCOL_WAYLAND ? "X11 " : "",
	    subject->id.number);
	/* The title comes last, where it cannot pass for more of our own line. */
	if (facts->title[0])
		say(&title, ", %s\"%s\"", facts->subsurface ? "a part of " : "", facts->title);
	return title;
}

struct sentence subject_title(const struct subject *subject)
{
	const struct display *display =
		subject->analysis->is_live ? &subject->display : &subject->main_display;
	struct sentence title = {};

	if (subject_is_window(subject))
		return window_title(subject);
	say(&title, "card %" PRId64, subject->id.card);
	if (subject->driver[0])
		say(&title, " (%s)", subject->driver);
	say(&title, ", CRTC %" PRId64, subject->id.number);
	if (display->connector[0])
		say(&title, ", %s", display->connector);
	if (display->width)
		say(&title, ", %s", display_mode(display).text);
	if (subject->removed)
		say(&title, ", since unplugged");
	return title;
}

struct sentence process_title(const struct process *process)
{
	struct sentence title = {};

	say(&title, "%s", process->comm[0] ? process->comm : "unknown");
	if (process->pid)
		say(&title, " (%" PRId64 ")", process->pid);
	return title;
}

/* Returns false if the scheduler's times are unknown, or do not cover the delay. */
static bool say_what_submitter_did(const struct frame *late, struct sentence *advice)
{
	const struct present *present = &late->present;
	int64_t span_ns = present->submit_ns - present->cpu_since_ns;
	int64_t ran_ns = MIN(present->ran_ns, span_ns), lost_ns = late->time.lost_ns;

	if (!present->cpu_since_ns || late->time.unfinished || !lost_ns || span_ns < lost_ns ||
	    !is_known(present->ran_ns) || !is_known(present->waited_ns))
		return false;
	if (ran_ns > lost_ns / 2)
		say(advice,
		    "It was busy: at worst it ran for %.0f of the %.0f ms since its last commit. "
		    "Profile it, or give it less to do.",
		    (double)ran_ns / NS_PER_MS, (double)span_ns / NS_PER_MS);
	else
		say(advice,
		    "It was asleep: at worst for %.0f of the %.0f ms since its last commit. Look for "
		    "what it waits for: a frame limiter, the disk or, for a compositor, the program "
		    "in its window, which 'presentstat run' measures.",
		    (double)MAX(span_ns - ran_ns - present->waited_ns, 0) / NS_PER_MS,
		    (double)span_ns / NS_PER_MS);
	return true;
}

/* @example is the worst frame that was charged to @cause; @them names the frames. */
static void say_cause(const struct subject *subject, struct verdict *verdict, enum cause cause,
		      const struct frame *example, const char *them)
{
	const struct present *present = &example->present;
	const char *comm = present->process.comm;
	struct sentence *out = &verdict->cause, *advice = &verdict->advice;

	if (subject_is_window(subject) && say_window_cause(subject, cause, example, them, verdict))
		return;
	if (cause == CAUSE_SUBMIT) {
		say(out,
		    example->time.unfinished ? "%s stopped submitting frames" :
					       "%s submitted %s late",
		    comm[0] ? comm : "The program that drives the display", them);
		if (!say_what_submitter_did(example, advice))
			say(advice,
			    "Look for other load on the CPUs, or for a frame limiter. If that is a "
			    "compositor, see whether a program in it is the late one: presentstat run -- PROGRAM");
	} else if (cause == CAUSE_CPU) {
		say(out, "Waiting for a CPU delayed %s", them);
		say(advice, "Look for other load on the CPUs, and stop it or lower its priority.");
	} else if (cause == CAUSE_GPU) {
		say(out, "The GPU finished %s late", them);
		say(advice, "Try a lower resolution, quality or frame rate.");
	} else if (cause == CAUSE_GRABBER) {
		say(out, "The grabber, the program that takes this display's frames, delayed %s",
		    them);
		say(advice, "Look at its load, and at the link that it sends over.");
	} else if (example->hidden_fence || (present->flags & FRAME_FLIP_FENCED)) {
		say(out, "The GPU or the display driver delayed %s after the submit", them);
		say(advice,
		    "Try a lower resolution or quality, and look for errors in the kernel log.");
	} else if (present->programmed_ns - MAX(present->submit_ns, present->ready_ns) >
		   SLOW_PROGRAMMING_NS) {
		say(out,
		    "The display driver programmed %s late: it was slow, or had to wait for a CPU",
		    them);
		say(advice, "Look for other load on the CPUs, and for errors in the kernel log.");
	} else {
		say(out, "The display driver delayed %s", them);
		say(advice, "Look for its errors in the kernel log, with dmesg.");
	}
}

static enum cause cause_of_stall(const struct frame *stall)
{
	if (stall->present.ready_ns - stall->present.submit_ns > stall->interval_ns / 2)
		return CAUSE_GPU;
	if (stall->present.worker_waited_ns > stall->interval_ns / 2)
		return CAUSE_CPU;
	return stall->for_grabber ? CAUSE_GRABBER : CAUSE_DRIVER;
}

static void say_cause_of_hitches(const struct subject *subject, struct verdict *verdict)
{
	const struct motion *motion = &subject->motion;
	enum cause most = CAUSE_SUBMIT;
	double all = 0;

	for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
		all += motion->missed[cause];
		most = motion->missed[cause] > motion->missed[most] ? cause : most;
	}
	say_cause(subject, verdict, most, &motion->worst_of[most],
		  motion->late_frames == 1 ? "the frame" : "the frames");
	if (motion->missed[most] < all)
		say(&verdict->cause, ", which cost %.0f of the %.0f missed refreshes",
		    motion->missed[most], all);
}

static void say_why(const struct summary *summary, struct verdict *verdict)
{
	const struct subject *subject = summary->subject;
	const struct motion *motion = &subject->motion;
	const struct spell *slow = motion->slowdown.ns ? &motion->slowdown : &motion->all;
	const struct frame *stall = &subject->stalls.frames[0];

	if (subject->stalls.count) {
		say_cause(subject, verdict, cause_of_stall(stall), stall,
			  subject->stalls.count == 1 ? "the frame" : "the longest");
	} else if (motion->drifted > motion->late_frames) {
		say(&verdict->cause,
		    "Nobody was late: frames were submitted evenly, at a rate a little under the display's");
		say(&verdict->advice, "Match the two rates, or switch on variable refresh.");
	} else if (motion->late_frames) {
		say_cause_of_hitches(subject, verdict);
	} else if (2 * slow->gpu_waits > slow->frames) {
		say(&verdict->cause, "The GPU set %s pace",
		    motion->slowdown.ns ? "the slower" : "that");
	}
	if (subject_is_window(subject) && motion->paused_beside_motion &&
	    !subject->analysis->scope.target_fps)
		say_cause_of_pause(subject, &verdict->cause);
	if (verdict->cause.text[0])
		say(&verdict->cause, ".");
}

/* The rate without its hitches, unless short frames made up for those. */
static double usual_fps(const struct summary *summary)
{
	const struct motion *motion = &summary->subject->motion;
	double without = motion->all.frames * NS_PER_S / (motion->all.ns - motion->all.lost_ns);

	return without > 1.02 * summary->fps ? without : summary->fps;
}

/* What the causes leave unsaid, or say of something that matters less. */
static void say_what_to_try(const struct summary *summary, struct sentence *advice)
{
	const struct subject *subject = summary->subject;
	const struct motion *motion = &subject->motion;
	bool targeted = subject->analysis->scope.target_fps;
	double fps = summary->moving_s ? usual_fps(summary) : summary->refresh_hz;

	if (summary->health == HEALTH_SMOOTH)
		advice->text[0] = '\0';
	if (summary->health == HEALTH_SMOOTH || summary->health == HEALTH_STUTTERING ||
	    !summary->frames)
		return;
	if (subject->blind ||
	    (summary->too_much_missing && subject_is_window(subject) && !subject->lost)) {
		advice->text[0] = '\0';
	} else if (summary->too_much_missing) {
		*advice = (struct sentence){ "Record it again, and keep the file whole." };
	} else if (!targeted && (motion->paused_beside_motion || !summary->moving_s)) {
		say(advice, "%sIf it was meant to move all the time, %sadd --fps %.0f.",
		    advice->text[0] ? " " : "",
		    !summary->moving_s	      ? "" :
		    motion->pauses.count == 1 ? "that was a freeze: " :
						"those were freezes: ",
		    fps >= 1 && fps <= 10000 ? fps : 60);
	} else if (summary->health == HEALTH_UNKNOWN) {
		*advice = (struct sentence){ "It takes a second or more of motion." };
	} else if (motion->judder.ns && 2 * motion->missed[CAUSE_CPU] <= motion->late_frames) {
		*advice = (struct sentence){
			"Choose a frame rate that divides the display's, or switch on variable refresh."
		};
	} else if (targeted && summary->mostly_waiting) {
		*advice =
			(struct sentence){ "If that was its start-up, leave it out with --from." };
	} else if (!advice->text[0] && (motion->slowdown.ns || motion->out_of_step)) {
		say(advice, motion->slowdown.ns ?
				    "Try lower settings, or a frame rate limit that it can hold." :
				    "Try another frame limiter, or switch frame generation off.");
	}
}

static void add_notes(const struct summary *summary, struct verdict *verdict)
{
	const struct subject *subject = summary->subject;
	const struct analysis *analysis = subject->analysis;
	int64_t overrun = subject->lost - subject->withheld - subject->missing;

	if (analysis->truncated && subject_has_frames(subject))
		NOTE(verdict,
		     "The recording is truncated: it has no end line, so what came after its last frame is unknown.");
	if (subject_is_window(subject) && window_caveat(subject).text[0])
		verdict->notes[verdict->note_count++] = window_caveat(subject);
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
	if (analysis->scope.target_fps > 1.02 * summary->refresh_hz && summary->judged_frames &&
	    !subject->async_frames)
		NOTE(verdict,
		     "The display cannot show %g fps, so the target is one frame a refresh.",
		     analysis->scope.target_fps);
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
	say_why(summary, verdict);
	say_what_to_try(summary, &verdict->advice);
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
