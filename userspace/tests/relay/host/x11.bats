#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# X11 programs under run, on a server with no display and no module.
# shellcheck disable=SC2016,SC2030,SC2031 # inner shells' variables; each test is a subshell

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	unset WAYLAND_DISPLAY WAYLAND_SOCKET
	export XDG_RUNTIME_DIR=$PWD
	started=()
}

teardown() {
	kill "${started[@]}" 2>/dev/null || true
	kill -CONT "${started[@]}" 2>/dev/null || true
}

start() {
	"$@" 3>&- &
	started+=($!)
}

start_x() {
	start Xvfb "$@" -displayfd 4 -noreset -nolisten tcp -screen 0 64x64x24 4>number 2>/dev/null
	await test -s number
	DISPLAY=:$(<number)
	export DISPLAY
}

# start_measured FRAMES: returns once the program, whose pid is in the file "pid", is drawing.
start_measured() {
	start presentstat run -o r -- sh -c 'echo $$ >pid; exec x-window -w $0 32' "$1" >said 2>report
	runner=$!
	await grep -q ready said
	helper=$(pgrep -f "presentstat-x11 ${DISPLAY#:} $runner\$")
	started+=("$(<pid)" "$helper")
}

@test "without the module, frames have their latency and the X server's times, and the report says so" {
	start_x
	presentstat run -o r -- x-window -s 200 130 32 >own 2>report
	shown r | diff own -
	report_says r '.protocol == "x11" and .times == "reported" and .latency_ms.p50 > 0
		and .compositor == "Xvfb" and .width == 32
		and .missed.app >= 30 and .missed.driver == null'
	tr -s ' \n' ' ' <report | grep 'as the X server reported them.*Loading the module'
}

@test "a server without RECORD gives what is left, and the report says why" {
	start_x -extension RECORD
	presentstat run -o r -- x-window 30 32 >own 2>report
	shown r | diff own -
	report_says r '.frames == 30 and .latency_ms.p50 == null and .missed.app == null'
	tr -s ' \n' ' ' <report | grep 'lacks the RECORD extension'
}

@test "a client that is not the command's is neither recorded nor reported" {
	start_x
	start x-window -w 100000 32 >before
	await grep -q ready before
	start_measured 100000
	start x-window -w 100000 32 >after
	await grep -q ready after
	x-recorded | diff pid -
	kill "$(<pid)"
	wait "$runner" || true
	[ "$(jq 'select(.type == "window").pid' r | uniq)" = "$(<pid)" ]
}

@test "record listens to no client's requests" {
	start_x
	start presentstat record -o r
	start x-window -w 100000 32 >said
	await grep -q window_frame r
	run -0 x-recorded
	[ -z "$output" ]
}

@test "the program goes on while the helper is stopped, and the report says that frames are missing" {
	start_x
	mkfifo go
	start presentstat run -o r -- sh -c 'for frames in 100 20000; do
		x-window -a 0 -w $frames 32; read -r _ <go; done' >said 2>report
	runner=$!
	await grep -q 'done' said
	helper=$(pgrep -f "presentstat-x11 ${DISPLAY#:} $runner\$")
	started+=("$helper")
	kill -STOP "$helper"
	echo >go
	is_done_twice() { [ "$(grep -c 'done' said)" = 2 ]; }
	await is_done_twice
	echo >go
	wait "$runner"
	presentstat report --json r | jq -en 'input | .unmeasured[0].reason == "x_behind"'
}

@test "the program goes on if the helper is killed, and the gap is reported" {
	start_x
	start_measured 300
	kill -KILL "$helper"
	wait "$runner"
	grep 'done' said
	presentstat report --json r | jq -en 'input | .unmeasured != [] and ([.windows[].frames] | add) > 60'
}

@test "presents that come through another connection of the program are heard" {
	start_x
	presentstat run -o r -- x-window -o 60 32 >/dev/null 2>&1
	[ "$(jq -s 'map(select(.type == "window_frame" and .commit_ns)) | length' r)" -ge 30 ]
}

@test "from within a pid namespace, a window is found by its own word, or else counted" {
	local inside=(unshare --map-current-user --pid --fork --mount-proc)
	start_x
	"${inside[@]}" true || skip "this user cannot make a pid namespace"
	start x-window 100000 32 >/dev/null
	"${inside[@]}" presentstat run -o r -- x-window 40 32 >/dev/null 2>&1
	presentstat report --json r | jq -en 'input | .windows | length == 1 and .[0].comm == "x-window"
		and .[0].frames == 40 and .[0].latency_ms.p50 > 0'
	"${inside[@]}" presentstat run -o nameless -- x-window -x 40 32 >/dev/null 2>&1
	presentstat report --json nameless | jq -en 'input | .unmeasured[0] | .reason == "x_owner" and .frames == 40'
}

@test "record, and so top, has a run's latency, once, and goes on with a window that outlives the run" {
	start_x
	start presentstat record -o all
	await test -s all
	start_measured 100000
	await grep -q '"commit_ns":[0-9]' all
	[ "$(jq 'select(.type == "window").window' all | sort -u)" = 1 ]
	kill -KILL "$runner"
	await grep -q '"window_frame","window":2,' all
}

@test "a program that its launcher left, and that was not measured, is named in the report" {
	start_x
	mkfifo never
	presentstat run -o r -- sh -c 'cat never >/dev/null 2>&1 & echo $! >pid; x-window -e 30 32' >/dev/null 2>&1 3>&-
	started+=("$(<pid)")
	presentstat report r | tr -s ' \n' ' ' | grep 'cat was still running when the measurement ended'
	presentstat run -f -o r --duration 2s -- sh -c 'cat never >/dev/null 2>&1 & echo $! >pid' 2>/dev/null 3>&-
	started+=("$(<pid)")
	presentstat report --json r | jq -en 'input | .left_running == "cat" and (.unseen | test("did not draw in time"))'
}

@test "a limit on the size of files that keeps the helper from starting is named" {
	start_x
	(ulimit -f 2000 && presentstat run -o /dev/null -- x-window -e 5 32) 2>&1 | grep 'ulimit -f is too low'
	(ulimit -Sf 2000 && presentstat run -o /dev/null -- x-window -e 5 32) 2>&1 | grep 'X11 window 1'
}
