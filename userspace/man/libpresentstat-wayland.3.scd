libpresentstat-wayland(3)
; SPDX-License-Identifier: MIT

# NAME

libpresentstat-wayland - present statistics and frame pacing for a Wayland window

# SYNOPSIS

*#include <presentstat-wayland.h>*

*cc* _program.c_ *$(pkg-config --cflags --libs presentstat-wayland)*

# DESCRIPTION

The library tells a program when its window's frames reached the screen, and
paces them. It commits only for a queue, so it works beside EGL, Vulkan and
toolkits. The header documents every function, field and error, and the
conventions of *libpresentstat*(3) hold here too.

The compositor must have the wp_presentation protocol. The kernel module is
optional: where it saw a frame's flip, the time is the kernel's. Otherwise the
time is the compositor's, and the sample has *PRESENTSTAT_SAMPLE_REPORTED*.

*A window*
	*presentstat_window_create*() follows the frames of a surface, until
	*presentstat_window_destroy*().

*Presenting*
	Call *presentstat_window_present*() just before each swap or commit, to give
	the frame an id. *presentstat_window_present_at*() does the same, and waits
	until a commit will be shown at the refresh that is nearest to a given time.
	*presentstat_window_set_tearing*() lets the compositor show frames without
	waiting for a refresh.

*Statistics*
	*presentstat_window_get_sample*() reads the window's statistics, which
	*presentstat_compare*() and *presentstat_sample_to_d3d*() take.

*Waits*
	*presentstat_window_wait_for_present*() says what became of a frame, and
	*presentstat_window_wait_for_vblank*() waits for the next vblank of the
	window's display.

*The pacer*
	*presentstat_pacer_create_window*() makes a pacer for the calls of
	_presentstat-pacer.h_. When *presentstat_pacer_present*() returns, commit at
	once. *presentstat_window_set_flags*() can keep a present from waiting, and
	origins coming while the window is hidden. *presentstat_window_time_token*()
	and *presentstat_window_time_frame*() then say when to commit.

*The queue*
	*presentstat_queue_create_window*() makes a queue for the calls of
	_presentstat-queue.h_, for a program that has buffers of its own.

Any thread may call, but not between its own *wl_display_prepare_read*() and the
read, and none may be inside a call when the window is destroyed. A window is of
no use in a forked child.

# RETURN VALUE

A call that can fail returns a negative errno, which *presentstat_strerror*()
explains. Any wait can end with one of these:

*-ENOMEDIUM*
	The window is hidden. The compositor answers, but does not show its frames.

*-ENOLINK*, *-ESTALE*, *-ENODEV*
	Its display was switched off or unplugged, changed its mode, or lost its
	card. It takes the module to see these.

*-EPIPE*
	The compositor has closed the connection.

Only the last is permanent. After the others you can go on presenting. The pacer
has then given up the frames that were on their way; a token that you hold stays
yours.

# SEE ALSO

*presentstat*(1), *libpresentstat*(3)

In share/doc/presentstat under the installation's prefix: _docs/libraries/wayland.md_.
