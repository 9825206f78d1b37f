presentstat-xwayland(1)
; SPDX-License-Identifier: MIT

# NAME

presentstat-xwayland, presentstat-relay, presentstat-x11, presentstat-witness - presentstat's helpers

# SYNOPSIS

*presentstat-xwayland* [_XWAYLAND_ARGUMENT_...]

# DESCRIPTION

*presentstat-xwayland* is in the same directory as *presentstat*(1). The other
four are in libexec/presentstat under the installation's prefix.

*presentstat-xwayland*
	A compositor starts this in place of *Xwayland*(1), so that X11 programs get
	exact times, and not inferred ones. It starts a relay, and then becomes the first other
	Xwayland in PATH, /usr/local/bin or /usr/bin, with the same arguments. If the
	relay cannot start, it says so and Xwayland runs unmeasured. If there is no
	Xwayland, the status is 127. *presentstat doctor* gives the setting for your
	compositor.

*presentstat-relay*
	This passes messages between Wayland programs and their compositor, and notes
	when each frame was committed and shown. *presentstat run* and
	*presentstat-xwayland* start it, and it ends once no program needs it. Killing
	it would disconnect its programs, so it ignores every signal that it can.

*presentstat-x11*
	This listens to the X server's Present events. *presentstat*'s *run*, *top*
	and *record* each start one, which ends with them. That of *run* also hears
	when the command's own clients present, through the RECORD extension.

*presentstat-witness*
	This idles beside a program that *run* or *record* has started, under the
	name signal-witness. A signal that reaches it too went to the whole process
	group, and is not passed on to the program a second time.
	It also continues *run* when a program that had stopped itself goes on.

*presentstat-command*
	*presentstat*(1) becomes this, with LD_LIBRARY_PATH, LD_PRELOAD and the
	loader's other variables hidden, so that they act only on the program that is
	run.

The last four are not for running by hand.

# FILES

$XDG_RUNTIME_DIR/wayland-N, $XDG_RUNTIME_DIR/wayland-N.lock
	The socket to which a program under *presentstat run* connects, and the lock
	that keeps a compositor from taking its name. It lets in the same users as the
	compositor's socket. If that is shared with other users and WAYLAND_DISPLAY is
	a whole path, both files are beside it instead. While the compositor is down,
	the name is a link to the compositor's socket, and the relay's waits as
	wayland-N.aside. The next relay removes what a killed one has left.

$XDG_RUNTIME_DIR/presentstat-N
	The socket by which *top* and *record* find a relay, or the presentstat-x11 of
	a *run*. It answers only its own user.

# SEE ALSO

*presentstat*(1), *Xwayland*(1)

In share/doc/presentstat under the installation's prefix: _docs/reference/windows.md_.
