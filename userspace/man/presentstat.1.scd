presentstat(1)
; SPDX-License-Identifier: MIT

# NAME

presentstat - show what reached the screen, and when

# SYNOPSIS

*presentstat* _COMMAND_ [_OPTIONS_]

# DESCRIPTION

*presentstat* says whether a window or a display stutters, and why. Its kernel
module sees the commits of whoever drives a display, but not a program that
draws straight into the front buffer. A Wayland program's windows are seen if
*run* started it, and an X11 program's if it uses the Present extension. Without
the module, windows have the times that their compositor reports.

On a terminal, _COMMAND_ defaults to *top*.

# COMMANDS

*run* [*-o* _FILE_] [*-f*] [*--fps* _RATE_] [*--duration* _T_] [*--fail-on* _HEALTH_] *--* [_NAME_=_VALUE_...] _PROGRAM_...
	Run the program, and then say on standard error whether its windows
	stuttered, whose fault that was, and if it can be told, why: a busy thread, the
	disk, or a wait for a CPU, for example. The recording is kept (see *FILES*), or
	written to _FILE_; *-o /dev/null* keeps none. If writing it fails, the program
	runs on. SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1 and SIGUSR2 are passed on to
	the program. If the program is a launcher, which ends before anything has drawn
	but leaves processes, *run* gives those 5 s to open a window, and measures until
	that closes.

*list* [*--card* _N_] [*--crtc* _ID_] [*--json*]
	List each CRTC with its driver, connector and mode.

*stats* [*--card* _N_] [*--crtc* _ID_] [*--json*]
	Show each CRTC's present statistics (D3DPRESENTSTATS) as of now.

*record* *-o* _FILE_ [*-f*] [*--card* _N_] [*--crtc* _ID_] [*--process* _NAME_] [*--duration* _T_] [*--since* _T_] [*--* _PROGRAM_...]
	Record displays and your windows as JSON Lines, until Ctrl-C, the duration or
	the program's exit. A _FILE_ that ends in .gz, .zst or .xz is compressed. The
	file is made private to its owner, because screen timing can betray typing.
	If the recording fails, as on a full disk, the program is left running.

*top* [*--card* _N_] [*--crtc* _ID_] [*--process* _NAME_] [*--fps* _RATE_] [*--json*]
	Say, live, whether the last ten seconds of each display and window stuttered.
	*q* quits, *r* forgets the past and *a* shows all that did not fit; Up, Down,
	PgUp and PgDn scroll. On a pipe each update is one short line, and with *--json* it is one line that is shaped
	like that of *report --json*.

*report* [*--card* _N_] [*--crtc* _ID_] [*--process* _NAME_] [*--window* _N_] [*--fps* _RATE_] [*--from* _T_] [*--to* _T_] [*--fail-on* _HEALTH_] [*--json*] [_FILE_ [_OTHER_FILE_]]
	Say whether a recording stutters and why, or which of two is better.

*export* *-o* _OUT_ [*--format* _FORMAT_] [*-f*] [*--card* _N_] [*--crtc* _ID_] [*--process* _NAME_] [*--window* _N_] [*--fps* _RATE_] [*--from* _T_] [*--to* _T_] [_FILE_ [_OTHER_FILE_]]
	Convert a recording for a browser or another tool, or make a page that
	compares two.

*doctor*
	Find what keeps presentstat from working on this machine, and give the
	remedy. It changes nothing and needs no root. The status is 0 if all is well.

A file named *-* is standard input or output. *report* and *export* need no
module, and read files that gzip, zstd or xz has compressed. With no _FILE_, they
take the recording that the last *run* kept, and say which that is; *--fail-on*
needs a _FILE_.

# OPTIONS

*--card* _N_
	Only the card with this number or name in /dev/dri. The default is all cards.

*--crtc* _ID_
	Only this CRTC, by the id or the connector that *list* shows. The default is
	all CRTCs.

*--process* _NAME_
	Only the windows of the process with this name or pid. Naming only windows
	leaves out the displays, and naming only displays leaves out the windows.

*--window* _N_
	Only the window that has this number in the report.

*--json*
	Print JSON. What is unknown is null.

*--fps* _RATE_
	The picture should move at this rate all the time, such as 60 or 24000/1001.
	A slower frame is then a hitch, and so is a pause.

*--from* _T_
	Leave out the recording's first _T_.

*--to* _T_
	Leave out what comes after the recording's first _T_.

*--fail-on* _HEALTH_
	Exit with 3 if the last recording named is *uneven* or *stuttering*, as
	given, or worse; or if nothing in it can be judged. Where a recording made by
	*run* has frames of windows, only its windows count. *run* judges what it has
	just measured, unless the program failed. A line on standard error says why
	the gate failed. With two recordings, *report* also takes *worse*, and then
	exits with 3 if the second is clearly worse than the first.

*-o*, *--output* _FILE_
	Write to _FILE_.

*-f*, *--force*
	Overwrite the output if it exists.

*--duration* _T_
	Stop after _T_, and stop the program too. _T_ is a time such as 500ms, 30s,
	1m30s or 1h; a bare number is seconds. *run* sends SIGTERM to the program and
	to all that it has started, and waits up to 10 s for them. It kills nothing.

*--since* _T_
	Begin _T_ ago, from the history of the module and of running relays. Without
	*--duration* or a program, save that and exit.

*--format* _FORMAT_
	*html* (a self-contained page with verdict and plots), *perfetto* (Chrome
	trace JSON), *presentmon* (PresentMon's v1 CSV), *mangohud* (MangoHud's
	log) or *recording* (the part that the other options choose, with no titles).
	A CSV holds one window or CRTC. The default follows the output's name: .html,
	.json, .csv, .mangohud.csv or .jsonl.

*-h*, *--help*
	List the commands; after a command, its options.

*--version*
	Show the version.

# FILES

_$XDG_STATE_HOME/presentstat/_, or else _~/.local/state/presentstat/_
	The recordings that *run* keeps without *-o*: the last five with frames of the
	program, and the last one with none. They are private and have no window titles.
	One that reaches 100 MB loses its older half. They can be deleted at any time.

# EXIT STATUS

0 for success, 1 for an error, 2 for bad usage and 3 for *--fail-on*.
*run* passes on the program's status, and so does *record* when the program's
exit ends the recording: 128 + N if signal N killed it, 126 if it could not be
run, and 127 if it was not found. *run* ends by that signal itself, which a shell
shows as the same number. A program that *run --duration* has stopped counts as a
success, whatever it exits with, unless it crashes.

# EXAMPLES

Say whether a video stutters, and whose fault that is:

```
presentstat run -- mpv clip.mkv
```

For a game in Steam, set its launch options to the first line. Play, and then run
the second:

```
presentstat run -- %command%
presentstat report
```

Fail a CI job if a game stutters in its first 30 seconds:

```
presentstat run --duration 30s --fail-on stuttering -- ./game
```

Save the stutter that just happened, and explain it:

```
presentstat record -o run.jsonl --since 30s
presentstat report run.jsonl
```

Make a page of it:

```
presentstat export -o run.html run.jsonl
```

# SEE ALSO

*presentstat-xwayland*(1), *libpresentstat*(3), *presentstat*(4)

In share/doc/presentstat under the installation's prefix: _cli.md_ (every
figure and JSON key), _windows.md_, _analysis.md_, _recording.md_ and _exports.md_.
