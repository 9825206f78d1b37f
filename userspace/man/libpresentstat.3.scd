libpresentstat(3)
; SPDX-License-Identifier: MIT

# NAME

libpresentstat - present statistics, frame pacing and frame reports for DRM

# SYNOPSIS

*#include <presentstat.h>*

*cc* _program.c_ *$(pkg-config --cflags --libs presentstat)*

# DESCRIPTION

The library tells a program what reached the screen, and when. It needs the
kernel module and access to its node, *presentstat*(4). The headers document
every function, field and error.

*Statistics* (_presentstat.h_)
	*presentstat_open_card*() or *presentstat_open_drm*() gives a handle.
	*presentstat_get_sample*() reads a CRTC's statistics, *presentstat_compare*()
	counts repeats and drops between two samples, and
	*presentstat_sample_to_d3d*() gives Windows' D3DPRESENTSTATS.

*Waits and records* (_presentstat.h_)
	*presentstat_wait_for_present*() and *presentstat_wait_for_vblank*() block. An
	event loop polls *presentstat_get_fd*() and calls *presentstat_dispatch*().

*The present queue* (_presentstat-queue.h_)
	*presentstat_queue_create*() makes a flip-model swap chain for a program that
	drives a CRTC. A frame can wait for its time (*PRESENTSTAT_FRAME_TIMED*), or
	not wait for a refresh at all (*PRESENTSTAT_FRAME_UNSYNCED*).

*The pacer* (_presentstat-pacer.h_)
	*presentstat_pacer_create*() makes a pacer, which says when to begin each
	frame and shows it when it is due. For a Wayland window, see
	*libpresentstat-wayland*(3). Under any other compositor, use
	*presentstat_pacer_create_observer*(), and one with no display
	*presentstat_pacer_create_timer*().

*The reporter* (_presentstat-reporter.h_)
	With *presentstat_reporter_open*(), an indirect display's driver says what it
	did with each frame.

*The version* (_presentstat-version.h_)
	*PRESENTSTAT_VERSION_NUMBER* is that of the headers, and
	*presentstat_get_version*() gives that of the library that was loaded.

Times are CLOCK_MONOTONIC nanoseconds. A timeout is relative. With 0 the call
returns at once, and with *PRESENTSTAT_FOREVER* it never times out. Signals
neither end nor lengthen a wait. Zero what you do not set in a struct that you
pass in.

Threads may share a handle, except that they must take turns to sample one CRTC,
and none may be inside a call when the handle is closed.

# RETURN VALUE

A call that can fail returns a negative errno and leaves its results alone.
*presentstat_strerror*() says what the error means here: -ENOPKG, for one, is
that the module is not loaded.

# SEE ALSO

*presentstat*(1), *libpresentstat-wayland*(3), *presentstat*(4)

In share/doc/presentstat under the installation's prefix: _docs/libraries/statistics.md_,
and the pages beside it.
