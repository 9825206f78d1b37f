#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# What run says of a few causes, and of real programs that rest, as an ordinary user under sway.
# shellcheck disable=SC2016 # jq's variables

# shellcheck source=userspace/tests/relay/causes/stage.bash
. userspace/tests/relay/causes/stage.bash
here=userspace/tests/relay/causes

setup_file() {
	set_stage
	cp "$here"/{print-log,slide.qml} /tmp
}

teardown_file() {
	clear_stage
}

setup() {
	run=$VM_OUT/$BATS_TEST_NUMBER.jsonl
}

# measure COMMAND...: the clock leaps while a program's files are first read, unless the guest is busy.
measure() {
	local spinner
	chrt --idle 0 sh -c 'while :; do :; done' 3>&- &
	spinner=$!
	as_user env HOME=/tmp "${@:1:$#-1}" 1 &>/dev/null
	kill "$spinner"
	as_user presentstat run -o "$run" -- HOME=/tmp "$@"
}

blames_nobody() {
	report_says "$run" '.health != "stuttering" and .rests >= 10 and .cadence_breaks == 0 and .causes == []
		and ([.missed[]] | add) == 0 and (.verdict | test("draw on demand") and (test("late|delayed") | not))'
}

@test "the verdict leads with the thread that was busy, and each hitch has it" {
	play "$run" -n 5 -e 40 -l 60 -d spin worker
	cat "$VM_OUT/said"
	grep -E '^  Stuttering: thread dxvk-shader of game was busy for up to [0-9]+ ms[.]' "$VM_OUT/said"
	[ "$(grep -c ' ms  app [0-9]* *dxvk-shader: busy$' "$VM_OUT/said")" -ge 5 ]
	report_says "$run" '.causes | length == 1 and (.[0] | del(.lost_ms))
		== {cause: "busy", link: "app", who: "dxvk-shader", hitches: 5}'
}

@test "an X11 window's is named too, also if it draws ahead" {
	# By the phase of its timer, Xwayland 22 may halve the rate midway. Among all those late frames
	# the loader is too rare to be named, so such a run only has to name nothing else.
	for _ in {1..8}; do
		play "$run" -n 5 -l 90 -x 2 loader
		report_says "$run" 'all(.causes[]; .cause == "unknown" or [.cause, .who] == ["disk", "loader"])'
		if report_says "$run" '.slowdown_s == 0'; then break; fi
	done
	report_says "$run" '.protocol == "x11" and (.causes[0] | .who == "loader" and .hitches >= 4)'
}

@test "a recording names the process that had the CPUs, and no other" {
	setsid bash -c 'printf bystander >/proc/self/comm; while :; do read -rt 0.05 <> <(:); done' 3>&- &
	play "$run" -n 5 -l 80 hog
	pkill -x bystander
	report_says "$run" '.causes[0] | .cause == "cpu" and .who == "updatedb"'
	jq -se 'map(select(.type == "evidence_process").comm) | unique == ["updatedb"]' "$run"
}

@test "a freeze in which the program is at work is a hitch however long, and is named" {
	play "$run" -n 1 -l 3000 -L 3000 disk
	report_says "$run" '.cadence_breaks == 1 and (.causes[0] | .cause == "disk" and .lost_ms > 2900)
		and (.verdict | test("--fps") | not)'
}

@test "a slowdown has its cause, and so has judder" {
	play "$run" -S -e 120 -l 32 busy
	report_says "$run" '.slowdown_s > 3 and (.causes[0] | [.cause, .who]) == ["busy", "game"]
		and (.verdict | test(": the main thread of game was busy in every frame"))'
	play "$run" -S -e 120 -l 22 busy
	report_says "$run" '.judder_s > 2 and (.causes[0] | [.cause, .who]) == ["busy", "game"]'
	play "$run" -S -e 120 -l 32 lock
	report_says "$run" '.slowdown_s > 3 and all(.causes[]; .cause == "unknown")'
}

@test "a game that sleeps or waits for a lock amid its motion stutters" {
	for fault in sleep lock '-s lock' '-x 1 lock'; do
		# shellcheck disable=SC2086
		play "$run" -t 0 -n 8 -l 100 -L 100 $fault
		# Xwayland 22's timer drifts against the display, and then adds a hitch that is not the game's.
		report_says "$run" '.health == "stuttering" and .rests == 0
			and ([.causes[] | select(.link == "app").hitches] | add) == 8
			and (.cadence_breaks == 8 or .protocol == "x11")'
	done
}

@test "one that idles in its event loop rests, unless it has a target; and a long stream that does is uneven" {
	play "$run" -t 0 -n 12 -l 100 -L 100 rest
	blames_nobody
	report_says "$run" '.health == "smooth"'
	report_says "$run" '.health == "stuttering" and .rests == 0' --fps 60
	play "$run" -t 0 -n 3 -e 120 -l 100 -L 100 rest
	report_says "$run" '.health == "uneven" and .causes == [] and (.verdict | test("had nothing to draw"))'
}

@test "foot that prints a log does not stutter, and nobody is blamed" {
	measure foot -W 40x6 bash -c '/tmp/print-log $0 10 100' 200
	blames_nobody
}

@test "nor does a Qt animation with 100 ms between its runs" {
	measure env QT_QPA_PLATFORM=wayland QT_QUICK_BACKEND=software /usr/lib/qt6/bin/qml /tmp/slide.qml -- 8
	blames_nobody
	report_says "$run" '.health == "smooth"'
}
