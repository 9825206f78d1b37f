#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The recording that run keeps, where it has a display's lines too.

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export WAYLAND_DISPLAY=scripted XDG_STATE_HOME=$PWD compositor=''
}

teardown() {
	[ -n "$compositor" ] || return 0
	kill "$compositor"
	wait "$compositor" || true
	rm -f "$XDG_RUNTIME_DIR/scripted"
}

start_compositor() {
	compositor scripted wlroots kms >truth 3>&- &
	compositor=$!
	await test -S "$XDG_RUNTIME_DIR/scripted"
}

has_ended() {
	presentstat report --json | jq -en 'input.truncated == false'
}

@test "though it states the scheduler's times only once, its report is the one that run printed" {
	[ -e /proc/self/schedstat ] || skip "this kernel has no CONFIG_SCHED_INFO"
	start_compositor
	presentstat run -- window -n 130 -s 100 2>report
	await has_ended
	grep -E 'Missed refreshes +app [1-9].*CPU [0-9]' report
	presentstat report | diff - <(sed 's/, "window"$//; /^presentstat:/,$d' report)
}

@test "its newest part still describes the display, and judges no time that it lacks" {
	start_compositor
	prlimit --fsize=60000: presentstat run -- window -n 600
	await has_ended
	local whole='.lost == 0 and .pauses == 0 and .frames > 50 and .frames < 500
		and .duration_s - .moving_s < 0.5'
	presentstat report --json | jq -en "input.windows[0] | debug | .times == \"exact\" and $whole"
	presentstat report --json --card 0 | jq -en "input | .unmeasured[0].reason == \"size_limit\"
		and (.crtcs[0] | debug | .driver == \"vkms\" and .connector == \"Virtual-1\" and $whole)"
}

@test "a program that drives the display itself has drawn, and one beside a compositor has not" {
	presentstat run -- timeout 1000 "$BUILD/tests/fixtures/tools/stream" off
	await test -e presentstat/run-1.jsonl.zst
	start_compositor
	window -w >said 3>&- &
	await grep -q ready said
	presentstat run -- sleep 1
	kill $!
	await has_ended
	[ -e presentstat/run-2-no-frames.jsonl.zst ]
}
