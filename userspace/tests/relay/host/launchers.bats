#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# presentstat run around a command that is not itself the program: a launcher, a wrapper, a variable.
# shellcheck disable=SC2016,SC2119 # the variables of inner shells; any compositor will do

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/relay/scripted.bash
. userspace/tests/relay/scripted.bash

# launch SCRIPT [OPTION...]: in it, "told WORDS" waits until run has said those, and "stay" is a daemon.
launch() {
	presentstat run -o run.jsonl "${@:2}" -- bash -c 'exec >said 2>&1
		told() { until grep -q "$1" report; do sleep 0.05; done; }
		stay() { echo $BASHPID >>strays; exec sleep 1000; }
		'"$1" 2>report 3>&- &
	runner=$!
}

frames_of_windows() {
	presentstat report --json run.jsonl | jq -c '[.windows[].frames]'
}

@test "what a launcher leaves is measured until its window closes, and the status is the launcher's" {
	start_compositor
	launch '(told waiting; exec window -n 120) & exit 7'
	exits_with 7 wait $runner
	grep -x 'presentstat: bash has ended, but left processes; waiting up to 5 s for a window' report
	grep -x 'presentstat: measuring window until its window closes' report
	run -1 grep 'left a program running' report
	[ "$(frames_of_windows)" = '[120]' ]
	jq -se '.[-1] | .reason == "command" and .status == 7' run.jsonl
}

@test "a splash window does not end the wait, before the launcher's end or after it" {
	start_compositor
	launch 'window -n 40; (told waiting; window -n 20; exec window -n 60) &'
	wait $runner
	[ "$(frames_of_windows)" = '[40,20,60]' ]
	rm run.jsonl report
	launch '(told waiting; exec window -n 60) & window -n 2'
	wait $runner
	[ "$(frames_of_windows)" = '[2,60]' ]
}

@test "a daemon that never draws is waited for only a while, and left running" {
	start_compositor
	launch 'stay & exit 4'
	exits_with 4 wait $runner
	grep 'waiting up to' report
	grep 'No frames seen' report
	kill -0 "$(<strays)"
}

@test "nothing is waited for after a program that drew, or where no window could open" {
	launch 'stay &'
	wait $runner
	run -1 grep waiting report
	start_compositor
	rm run.jsonl
	launch 'stay & window -n 30'
	wait $runner
	run -1 grep waiting report
}

@test "a signal ends the wait, and neither changes the status nor reaches what was left" {
	start_compositor
	launch '(echo $BASHPID >strays; told waiting; exec window -w) & exit 7'
	await grep -qs ready said
	kill -TERM $runner
	exits_with 7 wait $runner
	grep 'Frames  *[0-9]* shown' report
	grep 'left a program running' report
	kill -0 "$(<strays)"
}

@test "there is no wait after a signal that ended the launcher" {
	start_compositor
	launch 'stay & wait'
	await test -s strays
	kill -TERM $runner
	exits_with 143 wait $runner
	run -1 grep waiting report
}

@test "nohup's run outlasts a hangup while it waits" {
	start_compositor
	trap '' HUP
	launch '(told waiting; kill -HUP $PPID; exec window -n 120) &'
	wait $runner
	[ "$(frames_of_windows)" = '[120]' ]
}

@test "a duration stops a program that was launched, but no daemon, and the status is the launcher's" {
	start_compositor
	launch '(echo $BASHPID >pid; exec window) & exit 7' --duration 4s
	exits_with 7 wait $runner
	run -1 kill -0 "$(<pid)"
	jq -se '.[-1].reason == "duration"' run.jsonl
	rm run.jsonl
	launch 'stay & exit 4' --duration 2s
	exits_with 4 wait $runner
	kill -0 "$(<strays)"
	jq -se '.[-1].reason == "duration"' run.jsonl
}

@test "an X11 program is still the command's once its launcher has gone" {
	start_x
	launch '(told waiting; exec setsid x-window 60 32) &'
	wait $runner
	grep 'measuring x-window until' report
	report_says run.jsonl '.comm == "x-window" and .frames > 0'
}

@test "the program is named, and not its wrapper" {
	start_compositor
	presentstat run -- timeout 1000 window -n 20
	presentstat export -o page.html 2>note
	grep 'the last run, of window,' note
	grep 'a run of <bdi>window<' page.html
	start_x
	run -0 presentstat run -o run.jsonl -- timeout 1000 x-window 5 32 copy
	[[ $output == 'No frames seen in a window of x-window: it is an X11 program'* ]]
	[ "$(presentstat report run.jsonl)" = "$output" ]
}

@test "NAME=VALUE before the command is the program's variable, as in a shell" {
	mkdir bin
	printf '#!/bin/sh\necho "$A|$B_2|${C-unset}|$*"\n' >bin/1=game && chmod +x bin/1=game
	run -0 --separate-stderr presentstat run -- A=0 'A=x y=z' B_2= PATH="$PWD/bin" 1=game C=3
	[ "$output" = 'x y=z||unset|C=3' ]
	run -127 presentstat run PATH=/nowhere true
	run -2 presentstat run -- A=1
}

@test "such a variable can choose the compositor or the X server, but does not act on run" {
	start_compositor
	WAYLAND_DISPLAY=absent presentstat run -- WAYLAND_DISPLAY=scripted XDG_STATE_HOME="$PWD/other" window -n 5
	[ ! -e other ]
	presentstat report --json | jq -en 'input.windows[0].frames == 5'
	start_x
	echo 'static void __attribute__((constructor)) start(void) { extern char *__progname;
		if (__progname[0] != 0x78) __builtin_trap(); }' | cc -shared -fPIC -o only-x.so -x c -
	env -u DISPLAY presentstat run -o run.jsonl.zst -- DISPLAY="$DISPLAY" LD_PRELOAD="$PWD/only-x.so" x-window 30 32
	report_says run.jsonl.zst '.protocol == "x11" and .frames > 0'
}
