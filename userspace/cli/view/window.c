// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "cli/analysis/blame.h"
#include "cli/util/text.h"
#include "cli/view/window.h"

const char *window_times(const struct subject *subject)
{
	int64_t exact = subject->window.exact_frames;

	if (!subject->frames)
		return NULL;
	return exact == subject->frames ? "exact" : exact ? "mixed" : "reported";
}

const char *window_program(const struct subject *subject)
{
	const char *comm = subject->window.facts.process.comm;

	return comm[0] ? comm : "The program";
}

/* Whoever may have held a frame that the compositor had. */
static const char *holder(const struct frame *frame)
{
	if (frame->hidden_fence)
		return "The GPU or the compositor";
	return frame->present.route.exact > 0 ? "The compositor" :
						"The compositor, or the display under it,";
}

bool say_window_cause(const struct subject *subject, enum cause cause, const struct frame *example,
		      const char *them, struct verdict *verdict)
{
	if (cause == CAUSE_SUBMIT) {
		say(&verdict->cause,
		    example->time.unfinished ? "%s stopped drawing" : "%s itself drew %s late",
		    window_program(subject), them);
		say(&verdict->advice,
		    "Look in the program for work or waits, and for other load on the CPUs.");
	} else if (cause == CAUSE_COMPOSITOR) {
		say(&verdict->cause, "%s delayed %s", holder(example), them);
		say(&verdict->advice, "%s",
		    example->time.kind == TIME_PAUSED ?
			    "Unless the window was out of sight just then, look at the compositor's load and log." :
		    example->hidden_fence ?
			    "Try a lower resolution or quality, and look at the compositor's load." :
			    "Look at the compositor's load and extensions, or make the window full screen.");
	}
	return cause == CAUSE_SUBMIT || cause == CAUSE_COMPOSITOR;
}

void say_cause_of_pause(const struct subject *subject, struct sentence *out)
{
	const struct frame *pause = &subject->motion.pauses.frames[0];
	const char *which = subject->motion.pauses.count == 1 ? "the pause" : "the longest pause";
	enum cause cause = cause_of_pause(pause);

	if (cause == CAUSE_COUNT)
		return;
	say(out, "%s", out->text[0] ? ". " : "");
	if (cause == CAUSE_SUBMIT)
		say(out, "%s drew nothing in %s, though the compositor was ready",
		    window_program(subject), which);
	else if (cause == CAUSE_COMPOSITOR)
		say(out,
		    "%s kept it waiting in %s, which is a freeze unless the window was out of sight",
		    holder(pause), which);
	else
		say(out, "The %s held its frame up in %s",
		    cause == CAUSE_GPU ? "GPU" : "display driver", which);
}

void say_why_window_has_no_frames(const struct subject *subject, struct sentence *out)
{
	int64_t frames = subject_frame_count(subject);

	if (!frames) {
		say(out, "No frames seen: %s",
		    subject->lost ? "records were lost" : "it drew nothing in this time");
		return;
	}
	say(out, "Not judged: it drew %" PRId64 " frame%s, but ", frames, plural(frames));
	if (!subject->window.facts.feedback)
		say(out,
		    "this compositor does not tell when frames are shown: it lacks wp_presentation");
	else if (subject->dropped)
		say(out, "none was seen on screen, as when a window is hidden");
	else
		say(out, "the compositor was not heard to show any");
}

struct sentence window_caveat(const struct subject *subject)
{
	const struct window *window = &subject->window;
	int64_t reported = subject->frames - window->exact_frames;
	struct sentence out = {};

	if (window->facts.protocol == PROTOCOL_X11 && subject->frames)
		say(&out,
		    "%s Nobody is blamed, since X11 does not tell when a frame was drawn. On "
		    "Xwayland, 'presentstat doctor' says how to get exact times and blame.",
		    reported ? "Times are as the X server reported them." : "Times are exact.");
	else if (reported && window->facts.module <= 0 && !window->exact_frames)
		say(&out,
		    "Times are as the compositor reported them. Loading the module would check them "
		    "against the display, count refreshes, and tell the compositor from the display "
		    "driver. 'presentstat doctor' says what is missing.");
	else if (reported && !window->exact_frames)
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

struct sentence why_unseen(const struct analysis *analysis)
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
		    analysis->header.command[0] ? analysis->header.command : "the program",
		    reasons[analysis->unseen]);
	return out;
}

struct sentence about_minor_windows(const struct analysis *analysis)
{
	struct sentence out = {};
	int64_t count = 0;

	for (size_t i = 0; i < analysis->count; i++)
		count += analysis->subjects[i]->window.minor;
	if (count)
		say(&out, "%" PRId64 " other window%s drew too few frames to judge.", count,
		    plural(count));
	return out;
}
