// SPDX-License-Identifier: MIT
#include <math.h>
#include <sys/param.h>

#include "cli/util/duration.h"
#include "cli/view/cause.h"
#include "cli/view/why.h"

/* A sound commit is programmed well within this, unless its worker has to wait for a CPU. */
#define SLOW_PROGRAMMING_NS NS_PER_MS

struct why {
	const struct summary *summary;
	const struct motion *motion;
	struct sentence *cause, *advice;
};

/* Whoever held @frame, as far as the links can be told apart. */
const char *either_of_link(enum link link, const struct frame *frame)
{
	const struct present *present = &frame->present;

	if (link == LINK_COMPOSITOR && frame->hidden_fence)
		return "The GPU or the compositor";
	if (link == LINK_COMPOSITOR && !present_is_joined(present))
		return "The compositor, or the display under it,";
	if (link == LINK_DRIVER && (frame->hidden_fence || (present->flags & FRAME_FLIP_FENCED)))
		return "The GPU or the display driver";
	return NULL;
}

static const char *name_of_link(enum link link, const struct frame *frame)
{
	if (links[link].is_program && frame->present.process.comm[0])
		return frame->present.process.comm;
	return either_of_link(link, frame) ?: links[link].name;
}

/* Returns false if the scheduler's times are unknown, or do not cover the delay. */
static bool say_what_submitter_did(const struct frame *late, struct sentence *advice)
{
	const struct present *present = &late->present;
	int64_t span_ns = commit_submit_ns(present) - present->cpu_since_ns;
	int64_t ran_ns = MIN(present->ran_ns, span_ns);

	if (!present->cpu_since_ns || span_ns < late->late_ns || !is_known(present->ran_ns) ||
	    !is_known(present->waited_ns))
		return false;
	if (ran_ns > late->late_ns / 2)
		say(advice,
		    "It was busy: at worst it ran for %.0f of the %.0f ms since its last commit. "
		    "Profile it, or give it less to do.",
		    (double)ran_ns / NS_PER_MS, (double)span_ns / NS_PER_MS);
	else
		say(advice,
		    "It was asleep: at worst for %.0f of the %.0f ms since its last commit. %s",
		    (double)MAX(span_ns - ran_ns - present->waited_ns, 0) / NS_PER_MS,
		    (double)span_ns / NS_PER_MS,
		    late->submitter == LINK_SUBMIT ?
			    "Look for what it waits for. A compositor waits for the programs in its windows, which 'presentstat run' measures." :
			    "Look in its log for what it waits for.");
	return true;
}

static void say_link(const struct why *why, enum link link, const struct frame *example,
		     const char *them)
{
	const struct link_words *words = &links[link];
	const struct present *present = &example->present;
	const char *name = name_of_link(link, example), *advice = words->advice;
	const char *did = example->time.unfinished && words->stopped ? words->stopped : words->did;

	if (link == LINK_COMPOSITOR && example->time.kind == TIME_PAUSED &&
	    why->summary->health != HEALTH_STUTTERING) {
		advice =
			"Unless the window was out of sight just then, look at the compositor's load and log.";
	} else if (link == LINK_COMPOSITOR && example->hidden_fence) {
		advice = "The frame's fence could not be timed, so look at the load of both.";
	} else if (link == example->submitter && say_what_submitter_did(example, why->advice)) {
		advice = "";
	} else if (link == LINK_DRIVER && name != words->name) {
		did = "delayed %s after the submit";
		advice =
			"The fence could not be timed, so look at the GPU's load, and for errors in the kernel log.";
	} else if (link == LINK_DRIVER && !is_known(present->worker_waited_ns) &&
		   present->programmed_ns - example->done_ns[PHASE_SUBMIT] > SLOW_PROGRAMMING_NS &&
		   present->programmed_ns - example->done_ns[PHASE_FLIP_RENDER] >
			   SLOW_PROGRAMMING_NS) {
		did = "programmed %s late: it was slow, or had to wait for a CPU";
		advice = "Look for other load on the CPUs, and for errors in the kernel log.";
	}
	say(why->cause, "%s ", name);
	say(why->cause, did, them);
	say(why->advice, "%s", advice);
}

static double sum_of(const double values[LINK_COUNT])
{
	double sum = 0;

	for (enum link link = 0; link < LINK_COUNT; link++)
		sum += values[link];
	return sum;
}

/* Each is said only if it goes with most of the time that was lost. */
static void say_clues(const struct why *why, enum link link)
{
	const struct charges *charges = &why->motion->charges;
	double most_ns = sum_of(charges->ns) / 2;

	if (charges->clue_ns[CLUE_FORCED_REFRESHES] > most_ns) {
		say(why->cause,
		    ". Other commits, such as the cursor's, forced refreshes between the frames, which defeats variable refresh");
		*why->advice = (struct sentence){
			"See whether it stops while the mouse is still, and the window is alone on its display."
		};
	} else if (link == LINK_COMPOSITOR && charges->clue_ns[CLUE_OTHER_COMMITS] > most_ns) {
		say(why->cause,
		    ". Meanwhile it showed other commits, such as the cursor's or another window's");
		*why->advice = (struct sentence){
			"See whether it stops while the mouse and the other windows are still."
		};
	} else if (charges->clue_ns[CLUE_LOST_DIRECT] > most_ns &&
		   2 * why->summary->direct_frames >
			   why->summary->frames - why->motion->paces.slowdown.frames) {
		say(why->cause, ". The window had lost direct scanout then, and was composited");
		*why->advice = (struct sentence){
			"Look for what was drawn over it, such as a notification or an overlay."
		};
	} else if (why->summary->period_ns >= PAUSE_NS && link != LINK_GPU) {
		say(why->advice, " Look for something that happens every %s.",
		    duration_format(why->summary->period_ns).text);
	}
}

static void say_costliest_link(const struct why *why)
{
	const struct charges *charges = &why->motion->charges;
	const double *missed = why->summary->missed;
	double all = 0;
	enum link most = 0;

	for (enum link link = 0; link < LINK_COUNT; link++) {
		most = charges->ns[link] > charges->ns[most] ? link : most;
		all += fmax(missed[link], 0);
	}
	say_link(why, most, &charges->worst[most],
		 charges->frames == 1 ? "the frame" : "the frames");
	if (missed[most] < all)
		say(why->cause, ", which cost %.0f of the %.0f missed refreshes", missed[most],
		    all);
	say_clues(why, most);
}

static void say_cause_of_pause(const struct why *why)
{
	const struct frame *pause = &why->motion->pauses.frames[0];
	const char *which = why->motion->pauses.count == 1 ? "the pause" : "the longest pause";
	enum link link = link_of_pause(pause);

	if (link == LINK_COUNT)
		return;
	say(why->cause, "%s%s ", why->cause->text[0] ? ". " : "", name_of_link(link, pause));
	say(why->cause,
	    link == LINK_APP ?
		    "drew nothing in %s, though the compositor was ready" :
	    link == LINK_COMPOSITOR ?
		    "kept it waiting in %s, which is a freeze unless the window was out of sight" :
		    "held its frame up in %s",
	    which);
}

static void say_share(const struct why *why, const struct cause_row *row)
{
	const struct causes *causes = &why->motion->causes;
	double hitches = why->summary->hitches, all_ns = 0;

	for (size_t i = 0; i < causes->count; i++)
		all_ns += causes->at[i].lost_ns;
	if (2 * row->steady_ns > row->lost_ns)
		say(why->cause, "%.0f%% of the delay that was examined",
		    100 * row->lost_ns / all_ns);
	else if (row->hitches < hitches)
		say(why->cause, "%.0f of the %.0f hitches", row->hitches, hitches);
	else
		say(why->cause, hitches == 1 ? "the hitch" : "every hitch");
}

/* The costliest that has a name, beside the one that leads the verdict. */
static void say_next_cause(const struct why *why)
{
	const struct cause_row *lead = leading_cause(why->summary);
	struct cause_row next;

	if (!next_cause(why->summary, lead, &next))
		return;
	say(why->cause, "%sIn ", why->cause->text[0] ? ". " : "");
	say_share(why, &next);
	say(why->cause, ", %s", cause_in_words(why->summary, &next).text);
}

static void say_leading_cause(const struct why *why, const struct cause_row *lead)
{
	struct cause_row whole = cause_of_all_links(why->summary, lead);

	say(why->cause, "That cause explains ");
	say_share(why, &whole);
	*why->advice = advice_for(&lead->finding);
}

static void say_cause(const struct why *why)
{
	const struct summary *summary = why->summary;
	const struct motion *motion = why->motion;
	const struct worst *stalls = &summary->subject->stalls;
	const struct charges *charges = &motion->charges;
	const struct tally *slow =
		motion->paces.slowdown.ns ? &motion->paces.slowdown : &motion->all;
	double charged_ns = sum_of(charges->ns);
	/* A window's pause has words of its own while it may yet have been a rest. */
	bool of_pause = motion->paused_beside_motion &&
			!summary->subject->timeline->scope.target_fps &&
			motion->pauses.frames->submitter == LINK_COMPOSITOR &&
			(summary->health == HEALTH_UNEVEN || !motion->pauses.frames->late_ns);

	if (leading_cause(summary))
		return say_leading_cause(why, leading_cause(summary));
	if (stalls->count && 2 * stalls->frames->interval_ns * stalls->count >= charged_ns) {
		say_link(why, link_of_stall(stalls->frames), stalls->frames,
			 stalls->count == 1 ? "the frame" : "the longest");
		return;
	}
	if (fmax(charges->clue_ns[CLUE_DRIFT], motion->skipped_ns) > charged_ns) {
		say(why->cause, "Nobody was late: %s",
		    motion->skipped_ns > charges->clue_ns[CLUE_DRIFT] ?
			    "frames came a little faster than the display shows them, so some were left out" :
			    "frames were submitted evenly, at a rate a little under the display's");
		say(why->advice, "Match the two rates, or switch on variable refresh.");
	} else if (charges->frames > (of_pause && motion->pauses.frames->late_ns) &&
		   (summary->health != HEALTH_SMOOTH || summary->hitches)) {
		say_costliest_link(why);
	} else if (2 * slow->gpu_waits > slow->frames) {
		say(why->cause, "The GPU set %s pace",
		    motion->paces.slowdown.ns ? "the slower" : "that");
		say(why->advice, "%s", links[LINK_GPU].advice);
	}
	if (of_pause)
		say_cause_of_pause(why);
}

/* The rate without its hitches, unless short frames made up for those. */
static double usual_fps(const struct summary *summary)
{
	const struct tally *all = &summary->subject->motion.all;
	double without = all->frames * NS_PER_S / (all->ns - all->lost_ns);

	return without > 1.02 * summary->moving_fps ? without : summary->moving_fps;
}

/* A pause in which the program was seen at work is no rest. */
static bool has_doubtful_pause(const struct motion *motion)
{
	struct finding longest = motion->pauses.kept ?
					 motion_cause_of(motion, motion->pauses.frames) :
					 (struct finding){};

	return motion->paused_beside_motion &&
	       !(is_news(&longest) && motion->pauses.frames->late_ns);
}

static double likely_target(const struct summary *summary)
{
	double fps = summary->moving_s ? usual_fps(summary) : summary->refresh_hz;

	return fps >= 1 && fps <= 10000 ? fps : 60;
}

static void ask_for_target(const struct why *why, double standstills)
{
	say(why->advice, "%sIf it was meant to move all the time, %sadd --fps %.0f.",
	    why->advice->text[0] ? " " : "",
	    !standstills     ? "" :
	    standstills == 1 ? "that was a freeze: " :
			       "those were freezes: ",
	    likely_target(why->summary));
}

/* What would tell more, where the evidence does not. */
static void say_what_is_needed(const struct why *why)
{
	const struct summary *summary = why->summary;
	const struct subject *subject = summary->subject;
	const struct motion *motion = why->motion;
	bool targeted = subject->timeline->scope.target_fps;
	struct sentence *advice = why->advice;

	if (subject->blind || (summary->too_much_missing && !subject->lost)) {
		advice->text[0] = '\0';
	} else if (summary->too_much_missing) {
		*advice = (struct sentence){ "Record it again, and keep the file whole." };
	} else if (motion->rests.frames && !motion->paused_beside_motion) {
		if (!advice->text[0]) {
			say(advice, "If it is a video or a stream, look at what feeds it.");
			ask_for_target(why, 0);
		}
	} else if (!targeted && (has_doubtful_pause(motion) || !summary->moving_s)) {
		ask_for_target(why, summary->moving_s ? (double)motion->pauses.count : 0);
	} else if (summary->health == HEALTH_UNKNOWN) {
		*advice = (struct sentence){ "It takes a second or more of motion." };
	} else if (targeted && summary->mostly_waiting) {
		*advice =
			(struct sentence){ "If that was its start-up, leave it out with --from." };
	} else if (!advice->text[0] && motion->paces.slow_motion.ns) {
		say(advice,
		    "To see who holds it back, give the rate that it should have with --fps.");
	}
}

void say_why(const struct summary *summary, struct sentence *cause, struct sentence *advice)
{
	const struct why why = { summary, &summary->subject->motion, cause, advice };

	say_cause(&why);
	say_next_cause(&why);
	if (cause->text[0])
		say(cause, ".");
	if (summary->health == HEALTH_SMOOTH)
		advice->text[0] = '\0';
	/* A wait for another process's answer looks like a rest. */
	if (summary->health == HEALTH_SMOOTH && why.motion->rests.frames)
		ask_for_target(&why, why.motion->rests.frames);
	else if (summary->health != HEALTH_SMOOTH && summary->health != HEALTH_STUTTERING &&
		 summary->frames)
		say_what_is_needed(&why);
	if (!advice->text[0] && summary->health > HEALTH_SMOOTH && why.motion->judder.ns)
		say(advice,
		    "Choose a frame rate that divides the display's, or switch on variable refresh.");
}
