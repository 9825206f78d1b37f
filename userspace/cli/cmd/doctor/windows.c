// SPDX-License-Identifier: MIT
/* Says how X11 programs can be measured exactly under this user's compositor. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cmd/doctor/checks.h"
#include "cli/live/windows.h"

#define WRAPPER "presentstat-xwayland"

/* By the process behind its socket, or by its session. */
static bool compositor_is(const char *name)
{
	static struct description process;

	if (!process.pid)
		describe_process(&process, compositor_pid());
	return strcasestr(process.comm, name) ||
	       strcasestr(getenv("XDG_CURRENT_DESKTOP") ?: "", name);
}

static void advise_wrapper(const char *wrapper)
{
	if (compositor_is("weston")) {
		advise("Put this in weston.ini, and log in again:");
		advise("  [xwayland]");
		advise("  path=%s", wrapper);
	} else if (compositor_is("gnome") || compositor_is("mutter")) {
		advise("That needs Xwayland to be started through %s,", wrapper);
		advise("which mutter cannot be told to do: the path is compiled into it.");
	} else if (compositor_is("kwin") || compositor_is("KDE") || compositor_is("Hyprland")) {
		advise("This compositor looks for Xwayland in its PATH. Run this, and log in again:");
		advise("  sudo ln -s %s /usr/local/bin/Xwayland", wrapper);
		if (!compositor_is("Hyprland"))
			advise("That gains nothing on KWin 6.3, which does not say when it shows X11 windows.");
	} else {
		advise("If the compositor is built on wlroots, as sway is, start it with:");
		advise("  WLR_XWAYLAND=%s", wrapper);
	}
}

static bool xwayland_is_relayed(void)
{
	struct windows windows;
	bool relayed = false;

	windows_open(&windows, &(struct selection){}, &(struct window_wish){ .no_x11 = true },
		     NULL);
	for (const struct source *source = windows.reading.sources; source; source = source->next)
		relayed |= source->journal && source->journal->source == SOURCE_XWAYLAND &&
			   (source->journal->has_shown || !source->journal->written);
	windows_close(&windows);
	return relayed;
}

void check_windows(struct findings *findings)
{
	char path[PATH_MAX];

	if (!compositor_is_there())
		return;
	if (!helper_path(path, "presentstat-relay") || access(path, X_OK)) {
		found_problem(findings, "%s is missing", path);
		advise("Without it, 'presentstat run' sees no Wayland window. Install again.");
		return;
	}
	found_ok("'presentstat run' can see the windows of Wayland programs");
	if (xwayland_is_relayed()) {
		found_ok("Xwayland is behind a relay, so X11 programs get exact times");
	} else if (getenv("DISPLAY")) {
		found_hint(
			"X11 programs get inferred times; for exact ones, put Xwayland behind a relay");
		advise_wrapper(helper_path(path, WRAPPER) ? path : WRAPPER);
		advise("This hint stays until Xwayland has started, as for the first X11 program.");
	}
}
