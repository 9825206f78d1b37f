// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "cli/util/text.h"
#include "cli/view/lack.h"
#include "common/units.h"

static const char *const causes[UNMEASURED_REASON_COUNT] = {
	[0] = "the recording gives no reason that this release knows",
	[UNMEASURED_OVERRUN] =
		"presentstat fell behind, and they were overwritten before it read them",
	[UNMEASURED_HISTORY] = "the history of windows does not reach back that far",
	[UNMEASURED_WINDOWS] = "too many windows were open at once",
	[UNMEASURED_SURFACES] = "a program had too many surfaces at once",
	[UNMEASURED_OBJECTS] = "a program had more objects than presentstat follows",
	[UNMEASURED_RELAY_ENDED] =
		"a program under 'presentstat run' ended before it could be read",
	[UNMEASURED_RELAY_VERSION] = "a program ran under another release of presentstat",
	[UNMEASURED_X_SERVER] =
		"the X server had windows before presentstat was connected to it again",
	[UNMEASURED_COMPOSITOR_AWAY] =
		"the compositor was away, and what connected as it came back may not have been measured",
	[UNMEASURED_FILES] =
		"the relay ran short of files (ulimit -Hn), so connections may have gone past it, or failed",
	[UNMEASURED_X_OWNER] =
		"presentstat is in a pid namespace, and cannot tell whose an X11 window is unless it has _NET_WM_PID",
	[UNMEASURED_X_BEHIND] =
		"the X server, or the helper that listens to it, had fallen behind at the end",
	[UNMEASURED_SIZE] = "the recording reached its limit on size, so its start was cut off",
	[UNMEASURED_CARD] = "a card could not be read, as after a switch of user",
};

struct sentence about_lack(const struct lacks *lacks, enum unmeasured_reason reason,
			   int64_t origin_ns)
{
	const struct lack *lack = &lacks->of[reason];
	struct sentence out = {};

	if (!lack->any)
		return out;
	if (lack->frames)
		say(&out, "%s%" PRId64 " frame%s not measured", lack->uncounted ? "At least " : "",
		    lack->frames, lack->frames == 1 ? " was" : "s were");
	else
		say(&out, "Frames %s missing", reason == UNMEASURED_SIZE ? "are" : "may be");
	if (is_known(origin_ns) && lack->from_ns >= origin_ns && lack->until_ns > lack->from_ns)
		say(&out, " between %.3f s and %.3f s",
		    (double)(lack->from_ns - origin_ns) / NS_PER_S,
		    (double)(lack->until_ns - origin_ns) / NS_PER_S);
	say(&out, ": %s.", causes[reason]);
	if (lack->windows)
		say(&out, " %s%" PRId64 " window%s missing, wholly or in part.",
		    lack->uncounted ? "At least " : "", lack->windows,
		    lack->windows == 1 ? " is" : "s are");
	return out;
}
