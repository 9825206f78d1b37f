// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "cli/event/display.h"
#include "cli/util/duration.h"
#include "cli/util/text.h"
#include "cli/view/seen.h"

/* Hitches are periodic if the times between them vary by less than this share of their mean. */
#define PERIODIC_SPREAD 0.15
#define PERIODIC_LEAST 5

#define LENGTH(ns) duration_format(llround(ns)).text
/* The arguments of "%.*g": 59.9, 120 and 1440. */
#define RATE(fps) ((fps) < 999.5 ? 3 : 6), ((fps) < 999.5 ? (fps) : round(fps))

struct clauses {
	const struct summary *summary;
	const struct motion *motion;
	struct sentence *out;
	/* What goes before the next one. */
	const char *joint;
};

static struct sentence *next(struct clauses *clauses)
{
	say(clauses->out, "%s", clauses->joint);
	clauses->joint = "; ";
	return clauses->out;
}

static bool lasts_to_the_end(const struct subject *subject, const struct frame *frame)
{
	return frame->time.unfinished &&
	       frame->present.display_ns >= MIN(subject->end_ns, subject->timeline->to_ns);
}

static void say_stalls(struct clauses *clauses)
{
	const struct subject *subject = clauses->summary->subject;
	const struct frame *longest = &subject->stalls.frames[0];
	struct sentence *out = next(clauses);

	if (subject->stalls.count > 1)
		say(out, "%" PRId64 " frames stalled, for up to %s", subject->stalls.count,
		    LENGTH(longest->interval_ns));
	else if (longest->time.unfinished && subject->timeline->is_live)
		say(out, "a frame has been stalled for %s", LENGTH(longest->interval_ns));
	else if (longest->time.unfinished)
		say(out, "a frame had been stalled for %s when the recording ended",
		    LENGTH(longest->interval_ns));
	else
		say(out, "a frame stalled for %s%s", LENGTH(longest->interval_ns),
		    present_is_dropped(&longest->present) ? " and never reached the screen" : "");
}

static void say_how_often(const struct motion *motion, struct sentence *out)
{
	double spacings = motion->hitches.count - 1, mean_s = motion->spacing_s / spacings;
	double variance = motion->spacing_squares / spacings - mean_s * mean_s;
	double every_ns = motion->all.ns / motion->hitches.count;

	if (motion->hitches.count < PERIODIC_LEAST)
		return;
	if (variance < pow(PERIODIC_SPREAD * mean_s, 2))
		say(out, ", periodic, one every %s", LENGTH(mean_s * NS_PER_S));
	else if (every_ns < 0.7 * NS_PER_S)
		say(out, ", about %.0f a second", NS_PER_S / every_ns);
	else
		say(out, ", about one in %s", LENGTH(every_ns));
}

static void say_hitches(struct clauses *clauses)
{
	const struct motion *motion = clauses->motion;
	bool alike = motion->most_lost_ns - motion->least_lost_ns < NS_PER_MS;
	double ratio = clauses->summary->hitch_ms_per_s;
	struct sentence *out = next(clauses);

	say(out, "%" PRId64 " hitch%s of %s%s", motion->hitches.count,
	    motion->hitches.count == 1 ? "" : "es", alike ? "" : "up to ",
	    LENGTH(motion->most_lost_ns));
	say_how_often(motion, out);
	say(out, " (the longest frame took %s", LENGTH(motion->hitches.frames[0].interval_ns));
	if (ratio >= 1)
		say(out, ", and %s were lost in each second", LENGTH(ratio * NS_PER_MS));
	say(out, ")");
}

static void say_pauses(struct clauses *clauses, const char *it)
{
	const struct subject *subject = clauses->summary->subject;
	const struct frame *longest = &clauses->motion->pauses.frames[0];
	int64_t count = clauses->motion->pauses.count;
	int64_t since_ns = longest->present.display_ns - longest->interval_ns;
	bool at_end = lasts_to_the_end(subject, longest);
	struct sentence *out = next(clauses);

	/* A length that grew would redraw top, and so put frames on the screen that it watches. */
	if (at_end && subject->timeline->is_live)
		say(out, "%s has stood still since %s", it,
		    clock_format(timeline_unix_ns(subject->timeline, since_ns), 0).text);
	else if (count == 1)
		say(out, "%s stood still %s %s", it, at_end ? "for the last" : "once, for",
		    LENGTH(longest->interval_ns));
	else if (count == 2)
		say(out, "%s stood still twice, for up to %s", it, LENGTH(longest->interval_ns));
	else
		say(out, "%s stood still %" PRId64 " times, for up to %s", it, count,
		    LENGTH(longest->interval_ns));
}

static double rate_of(const struct spell *spell)
{
	return spell->frames * NS_PER_S / spell->ns;
}

/* Against a target, each pause is a hitch too. */
static bool has_other_hitches(const struct subject *subject)
{
	const struct motion *motion = &subject->motion;

	return motion->hitches.count >
	       (subject->timeline->scope.target_fps ? motion->pauses.count : 0);
}

/* Everything but pauses. */
static void say_faults(struct clauses *clauses)
{
	const struct summary *summary = clauses->summary;
	const struct motion *motion = clauses->motion;

	if (summary->subject->stalls.count)
		say_stalls(clauses);
	if (has_other_hitches(summary->subject))
		say_hitches(clauses);
	if (motion->slowdown.ns)
		say(next(clauses), "it slowed to %.*g fps for %s in all",
		    RATE(rate_of(&motion->slowdown)), LENGTH(motion->slowdown.ns));
	if (motion->judder.ns)
		say(next(clauses),
		    "%s of judder, since %.*g fps does not match the display's %.*g Hz and frames stay "
		    "for one refresh or two in turn",
		    LENGTH(motion->judder.ns), RATE(rate_of(&motion->judder)),
		    RATE((double)NS_PER_S / motion->judder_grid_ns));
	if (motion->out_of_step >= 0.005 * motion->all.frames && motion->out_of_step)
		say(next(clauses),
		    "%" PRId64 " of %.0f frames came out of step, too soon or too late for "
		    "an even pace",
		    motion->out_of_step, motion->all.frames);
}

/* How the rate fits the display's, where that shapes what is seen. */
static void say_fit(const struct summary *summary, struct sentence *out)
{
	static const char *const parts[] = { [2] = "half", "a third", "a quarter" };
	const struct subject *subject = summary->subject;
	double gap = summary->refresh_hz / summary->fps, all = 0;
	int below = gap >= 1 && gap < GAP_BINS - 2 ? (int)gap : 0;
	const int64_t *gaps = subject->gaps;

	if (!below || subject->vrr_frames || subject->async_frames || subject->motion.judder.ns)
		return;
	for (int bin = 0; bin < GAP_BINS; bin++)
		all += gaps[bin];
	if (fabs(gap - round(gap)) < 0.02 && gap > 1.5 && gap < 4.5 &&
	    gaps[lround(gap)] >= 0.9 * all)
		say(out, ", which is %s of the display's %.*g Hz", parts[lround(gap)],
		    RATE(summary->refresh_hz));
	else if (summary->health == HEALTH_SMOOTH && subject->motion.turns >= 0.2 * all &&
		 MIN(gaps[below], gaps[below + 1]) >= 0.15 * all &&
		 gaps[below] + gaps[below + 1] >= 0.95 * all)
		say(out,
		    ", shown for %d or %d refreshes a frame since it does not divide the display's %.*g Hz",
		    below, below + 1, RATE(summary->refresh_hz));
}

static void say_smooth(struct clauses *clauses)
{
	const struct summary *summary = clauses->summary;
	bool even = summary->frame_time.p95 < 1.1 * NS_PER_S / NS_PER_MS / summary->fps;

	say(clauses->out, "Smooth: %s%.*g fps", even ? "an even " : "", RATE(summary->fps));
	say_fit(summary, clauses->out);
	if (summary->mostly_waiting)
		say(clauses->out, ", in the %s that it moved", LENGTH(clauses->motion->moving_ns));
	clauses->joint = clauses->motion->hitches.count ? ", but for " : ", though ";
	say_faults(clauses);
	if (clauses->motion->pauses.count)
		say_pauses(clauses, "it");
}

static void say_unsteady(struct clauses *clauses)
{
	const struct summary *summary = clauses->summary;
	const struct motion *motion = clauses->motion;
	struct sentence *out = clauses->out;
	bool only_paused, targeted = summary->subject->timeline->scope.target_fps;

	say(out, summary->health == HEALTH_UNEVEN ? "Uneven: " : "Stuttering: ");
	say_faults(clauses);
	only_paused = !clauses->joint[0] && summary->health == HEALTH_UNEVEN && motion->moving_ns;
	if (only_paused) {
		say(out, "%s%.*g fps", summary->moving_s >= 1 ? "smooth at " : "",
		    RATE(summary->fps));
		say_fit(summary, out);
		say(out, " while it moved, but ");
	}
	if (motion->pauses.count && (!targeted || !has_other_hitches(summary->subject)))
		say_pauses(clauses, only_paused ? "it" : "the picture");
	if (targeted && summary->mostly_waiting)
		say(next(clauses), "%s passed before the motion began",
		    LENGTH(summary->waiting_s * NS_PER_S));
	if (!only_paused && motion->moving_ns && !motion->judder.ns) {
		say(out, ". It averaged %.*g fps", RATE(summary->fps));
		say_fit(summary, out);
	}
}

static void say_why_not_judged(struct clauses *clauses)
{
	const struct summary *summary = clauses->summary;

	say(clauses->out, "Not judged: ");
	if (summary->too_much_missing)
		say(next(clauses), subject_is_window(summary->subject) && !summary->lost ?
					   "the fate of too many frames is unknown" :
					   "too much of the recording is missing");
	else if (summary->moving_s)
		say(next(clauses), "the picture moved for only %s",
		    LENGTH(clauses->motion->moving_ns));
	else if (summary->fps < 20)
		say(next(clauses),
		    "frames came %.*g times a second, which may be typing or a very slow program",
		    RATE(summary->fps));
	else
		say(next(clauses), "too few frames came in a row to make motion");
	say_faults(clauses);
	if (clauses->motion->pauses.count)
		say_pauses(clauses, summary->moving_s ? "it" : "the picture");
}

static void say_why_window_has_no_frames(const struct subject *subject, struct sentence *out)
{
	int64_t frames = subject_frame_count(subject);

	if (!frames) {
		say(out, "No frames seen: %s",
		    subject->lost ? "records were lost" : "it drew nothing in this time");
		return;
	}
	say(out, "Not judged: it drew %" PRId64 " frame%s, but ", frames, plural(frames));
	if (!subject->facts.feedback)
		say(out,
		    "this compositor does not tell when frames are shown: it lacks wp_presentation");
	else if (subject->dropped)
		say(out, "none was seen on screen, as when a window is hidden");
	else
		say(out, "the compositor was not heard to show any");
}

static void say_why_no_frames(const struct subject *subject, struct sentence *out)
{
	const char *what =
		subject->cursor_commits || subject->same_fb_commits ? " with a new frame" : "";
	int64_t never_grabbed = subject->grabs.never_grabbed;

	if (subject->unsupported)
		say(out, "No commits seen: this driver is not supported");
	else if (never_grabbed)
		say(out, "Nothing was grabbed: %" PRId64 " frame%s came, and no program took any",
		    never_grabbed, plural(never_grabbed));
	else if (subject->dropped || subject->unobserved)
		say(out, "Frames were submitted, but none was seen on screen");
	else if (subject->lost)
		say(out, "No commits seen%s: records were lost or withheld", what);
	else if (!subject->ever_active && subject->ever_off)
		say(out, "No commits seen: the display was off");
	else
		say(out, "No commits seen%s: " NO_COMMITS_REASONS, what);
}

void say_what_was_seen(const struct summary *summary, struct sentence *seen)
{
	struct clauses clauses = { summary, &summary->subject->motion, seen, "" };

	if (summary->health == HEALTH_SMOOTH)
		say_smooth(&clauses);
	else if (summary->health != HEALTH_UNKNOWN)
		say_unsteady(&clauses);
	else if (summary->frames || clauses.motion->judged)
		say_why_not_judged(&clauses);
	else if (subject_is_window(summary->subject))
		say_why_window_has_no_frames(summary->subject, seen);
	else
		say_why_no_frames(summary->subject, seen);
	say(seen, ".");
}
