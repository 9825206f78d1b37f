// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "cli/event/display.h"
#include "cli/util/duration.h"
#include "cli/util/text.h"
#include "cli/view/cause.h"
#include "cli/view/seen.h"

/* Rates that differ by less are given as one. */
#define SAME_RATE 0.02

#define LENGTH(ns) duration_format(llround(fmin(ns, EVENT_MAX_VALUE))).text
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

/* "25 min 0 s (14:03:22)". In top, only the clock means anything. */
static void say_moment(struct sentence *out, const struct timeline *timeline, int64_t time_ns)
{
	int64_t unix_ns = timeline_unix_ns(timeline, time_ns);

	if (!timeline->is_live)
		say(out, "%s", LENGTH(MAX(time_ns - timeline->origin_ns, 0)));
	if (is_known(unix_ns))
		say(out, timeline->is_live ? "%s" : " (%s)", clock_format(unix_ns, 0).text);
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

static void say_how_often(struct sentence *out, const struct spell *spell)
{
	double every_ns = spell->ns / spell->count;

	if (spell->count < CLOCKWORK_HITCHES)
		return;
	if (every_ns < 0.7 * NS_PER_S)
		say(out, ", about %.0f a second", NS_PER_S / every_ns);
	else
		say(out, ", about one in %s", LENGTH(every_ns));
}

static void say_period(const struct summary *summary, struct sentence *out)
{
	if (summary->period_ns)
		say(out, ", periodic, one every %s", LENGTH(summary->period_ns));
}

static void say_sizes(struct sentence *out, const struct spell *spell)
{
	say(out, " of %s%s", spell->most_lost_ns - spell->least_lost_ns < NS_PER_MS ? "" : "up to ",
	    LENGTH(spell->most_lost_ns));
}

/* An average over the whole run would make a spell sound mild, so that gets its own figures. */
static void say_hitches(struct clauses *clauses)
{
	const struct summary *summary = clauses->summary;
	const struct spell *hitches = &summary->all_hitches;
	bool has_spell = summary->worst_spell.count && summary->health > HEALTH_SMOOTH;
	struct sentence *out = next(clauses);

	say(out, "%.0f hitch%s", hitches->count, hitches->count == 1 ? "" : "es");
	say_sizes(out, hitches);
	say_period(summary, out);
	if (!summary->period_ns && !has_spell)
		say_how_often(out, hitches);
	say(out, " (the longest frame took %s",
	    LENGTH(clauses->motion->hitches.frames[0].interval_ns));
	if (summary->hitch_ms_per_s >= 1 && !has_spell)
		say(out, ", and %s were lost in each second",
		    LENGTH(summary->hitch_ms_per_s * NS_PER_MS));
	say(out, ")");
}

static void say_skips(struct clauses *clauses)
{
	struct spell skips = faults_total(&clauses->motion->faults, FAULT_SKIP);
	struct sentence *out = next(clauses);

	say(out, "%.0f skip%s", skips.count, skips.count == 1 ? "" : "s");
	say_sizes(out, &skips);
	say_how_often(out, &skips);
	say(out, ", where a frame was left out and the content jumped");
}

static void say_worst_spell(const struct summary *summary, struct sentence *out)
{
	const struct spell *spell = &summary->worst_spell;
	double percent = 100 * spell->ns / summary->subject->motion.faults.motion_ns;

	if (!spell->count)
		return;
	say(out, ". The worst spell began at ");
	say_moment(out, summary->subject->timeline, spell->from_ns);
	say(out, " and lasted %s, which is %.*f%% of the motion. In it the motion broke %.0f times",
	    LENGTH(spell->ns), percent < 0.095 ? 2 : percent < 9.5, percent, spell->count);
	say_how_often(out, spell);
	say(out, ", and %s were lost in each second",
	    LENGTH(spell->lost_ns / spell->ns * NS_PER_S));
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

static double rate_of(const struct tally *tally)
{
	return tally->frames * NS_PER_S / tally->ns;
}

/* Freezes alone are told as the pauses that they are. */
static bool has_short_hitches(const struct motion *motion)
{
	return faults_total(&motion->faults, FAULT_HITCH).count;
}

static void say_judder(struct clauses *clauses)
{
	const struct motion *motion = clauses->motion;
	double fps = rate_of(&motion->judder), hz = (double)NS_PER_S / motion->judder_grid_ns;

	say(next(clauses),
	    "%s of judder, since %.*g fps does not match the display's %.*g Hz and %s",
	    LENGTH(motion->judder.ns), RATE(fps), RATE(hz),
	    fps > hz ? "frames are left out in a regular pattern" :
		       "frames stay for one refresh or two in turn");
}

static void say_starvation(struct clauses *clauses)
{
	struct spell starved = faults_total(&clauses->motion->faults, FAULT_STARVED);

	if (starved.count == 1)
		say(next(clauses), "after moving steadily it had nothing to draw for %s",
		    LENGTH(starved.most_lost_ns));
	else if (starved.count)
		say(next(clauses),
		    "after moving steadily it had nothing to draw %.0f times, for up to %s",
		    starved.count, LENGTH(starved.most_lost_ns));
}

static void say_rests(const struct summary *summary, struct sentence *out)
{
	const struct motion *motion = &summary->subject->motion;

	if (motion->rests.frames <= faults_total(&motion->faults, FAULT_STARVED).count)
		return;
	say(out, " It seems to draw on demand: it rested ");
	say(out, motion->rests.frames == 1 ? "once" : "%.0f times", motion->rests.frames);
	say(out, " in its event loop, for %s%s.", LENGTH(motion->rests.ns),
	    motion->rests.frames == 1 ? "" : " in all");
}

/* Everything but pauses. */
static void say_faults(struct clauses *clauses)
{
	const struct summary *summary = clauses->summary;
	const struct motion *motion = clauses->motion;
	const struct tally *slowdown = &motion->paces.slowdown, *slow = &motion->paces.slow_motion;

	if (summary->subject->stalls.count)
		say_stalls(clauses);
	if (has_short_hitches(motion))
		say_hitches(clauses);
	if (summary->skips > 0)
		say_skips(clauses);
	say_starvation(clauses);
	if (slowdown->ns) {
		say(next(clauses), "it slowed to %.*g fps for %s in all, beginning at ",
		    RATE(rate_of(slowdown)), LENGTH(slowdown->ns));
		say_moment(clauses->out, summary->subject->timeline, slowdown->from_ns);
	}
	if (slow->ns && summary->health != HEALTH_SMOOTH)
		say(next(clauses),
		    "for %s it moved at only %.*g fps, which is too slow to look fluid",
		    LENGTH(slow->ns), RATE(rate_of(slow)));
	if (motion->judder.ns)
		say_judder(clauses);
	if (motion->out_of_step && (motion->out_of_step >= 0.005 * motion->all.frames ||
				    (summary->health > HEALTH_SMOOTH && !clauses->joint[0])))
		say(next(clauses),
		    "%" PRId64
		    " of %.0f frames came out of step, too soon or too late for an even pace",
		    motion->out_of_step, motion->all.frames);
}

static void say_unknown(struct clauses *clauses)
{
	if (clauses->motion->unknown_ns)
		say(next(clauses), "%s could not be judged, since %s",
		    LENGTH(clauses->motion->unknown_ns),
		    clauses->summary->lost ? "records are missing there" :
					     "the fate of the frames there is unknown");
}

/* How the rate fits the display's, where that shapes what is seen. */
static void say_fit(const struct summary *summary, struct sentence *out)
{
	static const char *const parts[] = { [2] = "half", "a third", "a quarter" };
	const struct subject *subject = summary->subject;
	double gap = summary->refresh_hz / summary->moving_fps, all = 0;
	int below = gap >= 1 && gap < GAP_BINS - 2 ? (int)gap : 0;
	const int64_t *gaps = subject->gaps;

	if (!below || subject->vrr_frames || subject->async_frames || subject->motion.judder.ns ||
	    2 * subject->motion.off_grid > subject->frames)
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

/* In top it would fall for as long as a pause lasts, and redraw the screen that it watches. */
static bool is_slower_overall(const struct summary *summary, double fps)
{
	const struct subject *subject = summary->subject;
	const struct worst *pauses = &subject->motion.pauses;

	for (int i = 0; subject->timeline->is_live && i < pauses->kept; i++) {
		if (lasts_to_the_end(subject, &pauses->frames[i]))
			return false;
	}
	return !subject->motion.rests.frames && summary->overall_fps < (1 - SAME_RATE) * fps;
}

static void say_smooth(struct clauses *clauses)
{
	const struct summary *summary = clauses->summary;
	bool even = summary->frame_time.p95 < 1.1 * NS_PER_S / NS_PER_MS / summary->fps;

	say(clauses->out, "Smooth: %s%.*g fps", even ? "an even " : "", RATE(summary->fps));
	say_fit(summary, clauses->out);
	if (summary->mostly_waiting)
		say(clauses->out, ", in the %s that it moved", LENGTH(clauses->motion->moving_ns));
	clauses->joint =
		clauses->motion->hitches.count || summary->skips ? ", but for " : ", though ";
	say_faults(clauses);
	if (clauses->motion->pauses.count)
		say_pauses(clauses, "it");
	say_unknown(clauses);
	if (is_slower_overall(summary, summary->fps))
		say(clauses->out, ". It averaged %.*g fps over the whole time",
		    RATE(summary->overall_fps));
}

static void say_average(const struct summary *summary, bool only_paused, struct sentence *out)
{
	bool differs = is_slower_overall(summary, only_paused ? summary->moving_fps : summary->fps);

	if (!only_paused) {
		say(out, ". It averaged %.*g fps", RATE(summary->fps));
		if (summary->moving_fps < (1 + SAME_RATE) * summary->fps)
			say_fit(summary, out);
	}
	if (differs)
		say(out,
		    only_paused ? ". It averaged %.*g fps over the whole time" :
				  " in motion, and %.*g fps over the whole time",
		    RATE(summary->overall_fps));
}

/* The lists have the times of only the longest few. */
static void say_late_start(const struct summary *summary, struct sentence *out)
{
	const struct subject *subject = summary->subject;
	struct spell pauses = faults_total(&subject->motion.faults, FAULT_PAUSE);

	if (pauses.count <= WORST_KEPT || summary->worst_spell.count ||
	    pauses.from_ns - subject->motion.all.from_ns < summary->duration_s * NS_PER_S / 4)
		return;
	say(out, ", beginning at ");
	say_moment(out, subject->timeline, pauses.from_ns);
}

static void say_unsteady(struct clauses *clauses)
{
	const struct summary *summary = clauses->summary;
	const struct motion *motion = clauses->motion;
	bool only_paused, hitched = has_short_hitches(motion);
	struct sentence *out = clauses->out;

	say(out, summary->health == HEALTH_UNEVEN ? "Uneven: " : "Stuttering: ");
	if (leading_cause(summary))
		say(out,
		    "%s. What was seen: ", cause_in_words(summary, leading_cause(summary)).text);
	say_faults(clauses);
	only_paused = !clauses->joint[0] && summary->health == HEALTH_UNEVEN && motion->moving_ns;
	if (only_paused) {
		say(out, "%s%.*g fps", summary->moving_s >= 1 ? "smooth at " : "",
		    RATE(summary->moving_fps));
		say_fit(summary, out);
		say(out, " while it moved, but ");
	}
	if (motion->pauses.count &&
	    (!hitched || faults_total(&motion->faults, FAULT_PAUSE).count)) {
		say_pauses(clauses, only_paused ? "it" : "the picture");
		if (!hitched)
			say_period(summary, out);
		say_late_start(summary, out);
	}
	if (summary->subject->timeline->scope.target_fps && summary->mostly_waiting)
		say(next(clauses), "%s passed before the motion began",
		    LENGTH(summary->waiting_s * NS_PER_S));
	say_unknown(clauses);
	say_worst_spell(summary, out);
	if (motion->all.ns)
		say_average(summary, only_paused, out);
}

static void say_lag(const struct summary *summary, struct sentence *out)
{
	double refreshes = summary->latency.p50 * summary->refresh_hz / 1000;

	if (refreshes > LAG_REFRESHES && summary->latency.p50 > 1.5 * summary->frame_time.p50)
		say(out, " The picture lags: its median latency was %s, which is %.1f refreshes.",
		    LENGTH(summary->latency.p50 * NS_PER_MS), refreshes);
}

static void say_why_not_judged(struct clauses *clauses)
{
	const struct summary *summary = clauses->summary;

	say(clauses->out, "Not judged: ");
	if (summary->cut_off && summary->moving_s)
		say(next(clauses), "it ran at %.*g fps, but was cut off",
		    RATE(summary->moving_fps));
	else if (summary->too_much_missing && clauses->motion->unknown_ns && summary->moving_s)
		say(next(clauses), "it ran at %.*g fps where it was seen", RATE(summary->fps));
	else if (summary->too_much_missing)
		say(next(clauses), !summary->lost ? "too few of its frames were seen" :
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
	say_unknown(clauses);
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
	else if (2 * subject->unasked > frames)
		say(out, NO_ID_REASON);
	else if (subject->ever_hidden)
		say(out, "none was seen on screen, and the window was hidden");
	else if (frames < MOTION_FRAMES)
		say(out, "the compositor was not heard to show any");
	else
		say(out,
		    "the compositor sent no feedback that it showed any%s. Some send none when they "
		    "have no display, as headless sway 1.7 does",
		    2 * subject->called_back > frames ? ", though it kept asking for more" : "");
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
	say_rests(summary, seen);
	if (summary->health)
		say_lag(summary, seen);
}
