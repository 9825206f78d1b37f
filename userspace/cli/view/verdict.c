// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "cli/event/display.h"
#include "cli/util/duration.h"
#include "cli/util/text.h"
#include "cli/view/seen.h"
#include "cli/view/verdict.h"

/* The arguments of "%" PRId64 " noun%s". */
#define COUNTED(count) (count), plural(count)
#define NOTE(verdict, ...) say(&(verdict)->notes[(verdict)->note_count++], __VA_ARGS__)
/* A sound commit is programmed well within this, unless its worker has to wait for a CPU. */
#define SLOW_PROGRAMMING_NS NS_PER_MS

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

/* Whoever held @frame, as far as the links can be told apart. */
static const char *name_of_link(enum link link, const struct frame *frame)
{
	const struct present *present = &frame->present;

	if (links[link].is_program && present->process.comm[0])
		return present->process.comm;
	if (link == LINK_COMPOSITOR && frame->hidden_fence)
		return "The GPU or the compositor";
	if (link == LINK_COMPOSITOR && present->route.exact <= 0)
		return "The compositor, or the display under it,";
	return links[link].name;
}

/* @example is the worst frame that was charged to @link; @them names the frames. */
static void say_cause(struct verdict *verdict, enum link link, const struct frame *example,
		      const char *them)
{
	const struct present *present = &example->present;
	const char *did = example->time.unfinished && links[link].stopped ? links[link].stopped :
									    links[link].did;
	const char *name = name_of_link(link, example), *advice = links[link].advice;

	if (link == LINK_SUBMIT && say_what_submitter_did(example, &verdict->advice)) {
		advice = "";
	} else if (link == LINK_COMPOSITOR && example->time.kind == TIME_PAUSED) {
		advice =
			"Unless the window was out of sight just then, look at the compositor's load and log.";
	} else if (link == LINK_COMPOSITOR && example->hidden_fence) {
		advice = "Try a lower resolution or quality, and look at the compositor's load.";
	} else if (link == LINK_DRIVER &&
		   (example->hidden_fence || (present->flags & FRAME_FLIP_FENCED))) {
		name = "The GPU or the display driver";
		did = "delayed %s after the submit";
		advice =
			"Try a lower resolution or quality, and look for errors in the kernel log.";
	} else if (link == LINK_DRIVER &&
		   present->programmed_ns - MAX(present->submit_ns, present->ready_ns) >
			   SLOW_PROGRAMMING_NS) {
		did = "programmed %s late: it was slow, or had to wait for a CPU";
		advice = "Look for other load on the CPUs, and for errors in the kernel log.";
	}
	say(&verdict->cause, "%s ", name);
	say(&verdict->cause, did, them);
	say(&verdict->advice, "%s", advice);
}

static void say_cause_of_pause(const struct subject *subject, struct sentence *out)
{
	const struct frame *pause = &subject->motion.pauses.frames[0];
	const char *which = subject->motion.pauses.count == 1 ? "the pause" : "the longest pause";
	enum link link = link_of_pause(pause);

	if (link == LINK_COUNT)
		return;
	say(out, "%s", out->text[0] ? ". " : "");
	if (link == LINK_APP)
		say(out, "%s drew nothing in %s, though the compositor was ready",
		    name_of_link(link, pause), which);
	else if (link == LINK_COMPOSITOR)
		say(out,
		    "%s kept it waiting in %s, which is a freeze unless the window was out of sight",
		    name_of_link(link, pause), which);
	else
		say(out, "The %s held its frame up in %s",
		    link == LINK_GPU ? "GPU" : "display driver", which);
}

static enum link cause_of_stall(const struct frame *stall)
{
	if (stall->present.ready_ns - stall->present.submit_ns > stall->interval_ns / 2)
		return LINK_GPU;
	if (stall->present.worker_waited_ns > stall->interval_ns / 2)
		return LINK_CPU;
	return stall->shower;
}

static void say_cause_of_hitches(const struct subject *subject, struct verdict *verdict)
{
	const struct motion *motion = &subject->motion;
	enum link most = LINK_SUBMIT;
	double all = 0;

	for (enum link link = 0; link < LINK_COUNT; link++) {
		all += motion->missed[link];
		most = motion->missed[link] > motion->missed[most] ? link : most;
	}
	say_cause(verdict, most, &motion->worst_of[most],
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
		say_cause(verdict, cause_of_stall(stall), stall,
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
	if (motion->paused_beside_motion && !subject->timeline->scope.target_fps)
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
	bool targeted = subject->timeline->scope.target_fps;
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
	} else if (motion->judder.ns && 2 * motion->missed[LINK_CPU] <= motion->late_frames) {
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

static struct sentence window_caveat(const struct subject *subject)
{
	int64_t reported = subject->frames - subject->exact_frames;
	struct sentence out = {};

	if (subject->facts.protocol == PROTOCOL_X11 && subject->frames)
		say(&out,
		    "%s Nobody is blamed, since X11 does not tell when a frame was drawn. On "
		    "Xwayland, 'presentstat doctor' says how to get exact times and blame.",
		    reported ? "Times are as the X server reported them." : "Times are exact.");
	else if (reported && subject->facts.module <= 0 && !subject->exact_frames)
		say(&out,
		    "Times are as the compositor reported them. Loading the module would check them "
		    "against the display, count refreshes, and tell the compositor from the display "
		    "driver. 'presentstat doctor' says what is missing.");
	else if (reported && !subject->exact_frames)
		say(&out,
		    "Times are as the compositor reported them, and match no flip of a display: it "
		    "may predict them, as gamescope does, or itself be in a window.");
	else if (reported)
		say(&out,
		    "%" PRId64
		    " frame%s matched no flip of a display, and ha%s the compositor's time.",
		    reported, plural(reported), reported == 1 ? "s" : "ve");
	return out;
}

static void add_notes(const struct summary *summary, struct verdict *verdict)
{
	const struct subject *subject = summary->subject;
	const struct timeline *timeline = subject->timeline;
	int64_t overrun = subject->lost - subject->withheld - subject->missing;

	if (timeline->truncated && subject_has_frames(subject))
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

struct sentence about_unseen(const struct analysis *analysis)
{
	static const char *const reasons[] = {
		[UNSEEN_NO_SERVER] = "no Wayland compositor or local X server could be reached",
		[UNSEEN_NO_RELAY] = "the relay could not be started",
		[UNSEEN_NO_CONNECTION] =
			"it opened none through presentstat. It may have no window, have handed over "
			"to an instance that was already running, or be in a sandbox such as Flatpak, "
			"which connects by itself",
		[UNSEEN_NO_BUFFER] = "it connected to the compositor, but drew nothing",
		[UNSEEN_NO_PRESENT] =
			"it is an X11 program that draws without the Present extension. On Xwayland, "
			"'presentstat doctor' says how to see it all the same",
	};
	struct sentence out = {};

	if (analysis->unseen)
		say(&out, "No frames seen in a window of %s: %s.",
		    analysis->timeline.header.command[0] ? analysis->timeline.header.command :
							   "the program",
		    reasons[analysis->unseen]);
	return out;
}

struct sentence about_minor_windows(const struct analysis *analysis)
{
	struct sentence out = {};
	int64_t count = 0;

	for (size_t i = 0; i < analysis->count; i++)
		count += subject_is_window(analysis->subjects[i]) && !analysis->subjects[i]->listed;
	if (count)
		say(&out, "%" PRId64 " other window%s drew too few frames to judge.", count,
		    plural(count));
	return out;
}
