// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "cli/analysis/thresholds.h"
#include "cli/cmd/launcher.h"
#include "cli/util/message.h"
#include "cli/util/text.h"
#include "common/units.h"

#define PATIENCE_S 5
/* A game may open its X11 window, and only then load what it is to draw. */
#define LOADING_PATIENCE_S 30
/* By then we have read the command's own frames, and the rest of a pipeline has ended. */
#define SETTLING_NS (500 * NS_PER_MS)

void launcher_note(struct launcher *launcher, const struct event *event)
{
	const struct present *frame = &event->present;

	if (event->kind == EVENT_WINDOW && event->subject.number >= launcher->windows) {
		launcher->open_windows += event->subject.number > launcher->windows;
		launcher->windows = event->subject.number;
		launcher->owner = event->window.process;
	} else if (event->kind == EVENT_WINDOW_STATE && event->state.state == WINDOW_CLOSED) {
		launcher->open_windows--;
	} else if (event->kind == EVENT_WINDOW_FRAME) {
		launcher->last_frame_ns =
			MAX(launcher->last_frame_ns,
			    is_known(frame->submit_ns) ? frame->submit_ns : frame->display_ns);
		if (++launcher->frames >= MOTION_FRAMES && !launcher->drawn_ns)
			launcher->drawn_ns = launcher->last_frame_ns;
	}
}

bool launcher_has_window(const struct launcher *launcher)
{
	return launcher->until_ns && launcher->open_windows;
}

/* What was running before its frames is its own daemon. What came after may be what it launched. */
static bool command_was_the_program(const struct launcher *launcher, const struct aftermath *now)
{
	return launcher->drawn_ns && launcher->drawn_ns < launcher->ended_ns &&
	       now->orphan_ns < launcher->drawn_ns;
}

static void wait_at_least(struct launcher *launcher, int64_t now_ns, int seconds)
{
	launcher->until_ns = MAX(launcher->until_ns, now_ns + seconds * NS_PER_S);
}

static void say_what_is_measured(struct launcher *launcher)
{
	char name[3 * NAME_SIZE];

	text_printable(name, sizeof(name), launcher->owner.comm);
	message("measuring %s until its window closes", name[0] ? name : "what it left");
	launcher->has_found = true;
}

bool launcher_goes_on(struct launcher *launcher, const struct aftermath *now)
{
	if (!launcher->ended_ns) {
		launcher->ended_ns = now->now_ns;
		launcher->x_windows = now->x_windows;
	}
	if (!launcher->until_ns) {
		if (!is_known(now->orphan_ns) || command_was_the_program(launcher, now))
			return false;
		if (now->now_ns - launcher->ended_ns < SETTLING_NS)
			return true;
		message("%s has ended, but left processes; waiting up to %d s for a window",
			now->command, PATIENCE_S);
		wait_at_least(launcher, launcher->ended_ns, PATIENCE_S);
	}
	if (!launcher->has_found && launcher->last_frame_ns > launcher->ended_ns)
		say_what_is_measured(launcher);
	/* Another may follow, as after a splash screen or a change of mode. */
	if (launcher->open_windows)
		launcher->until_ns = now->now_ns + PATIENCE_S * NS_PER_S;
	else if (now->x_windows > launcher->x_windows && !launcher->has_found)
		wait_at_least(launcher, now->now_ns, LOADING_PATIENCE_S);
	launcher->x_windows = now->x_windows;
	return launcher->open_windows ||
	       (is_known(now->orphan_ns) && now->now_ns < launcher->until_ns);
}
