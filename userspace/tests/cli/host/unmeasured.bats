#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# What reports and gates make of what a recording lacks, and of very many subjects.
# shellcheck disable=SC2016 # jq's variables

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	PATH=$BUILD/bin:$PATH
}

# recording LINES: ten smooth seconds of window 1, with those lines before the end.
recording() {
	jq -nc 'def frames($window; $count): range(1; $count + 1) | {type: "window_frame",
			window: $window, id: ., outcome: "shown", period_ns: 16e6,
			commit_ns: (1e9 + . * 16e6 - 9e6), display_ns: (1e9 + . * 16e6)};
		def closed($window): {type: "window_state", window: $window, state: "closed"};
		{type: "header", format: 1, start_ns: 1e9}, frames(1; 625), ('"$1"'), {type: "end", end_ns: 11e9}'
}

@test "every view says what was not measured and why, and no gate passes on it" {
	recording empty >whole.jsonl
	recording '{type: "unmeasured", reason: "window_limit", frames: 30, windows: (1, 2), from_ns: 2e9, time_ns: 3e9}' >a.jsonl
	local words='60 frames were not measured between 1.000 s and 2.000 s: too many windows were open at once. 3 windows are'
	presentstat report a.jsonl | xargs | grep "$words"
	presentstat report whole.jsonl a.jsonl | xargs | grep "$words"
	presentstat export -o - --format html a.jsonl | grep "$words"
	presentstat report --json a.jsonl | jq -en 'input.unmeasured | map(del(.note))
		== [{reason: "window_limit", frames: 60, windows: 3, at_least: false}]'
	presentstat report --fail-on uneven whole.jsonl
	run -3 presentstat report --fail-on stuttering a.jsonl
	run -3 presentstat report --fail-on worse whole.jsonl a.jsonl
}

@test "a loss outside the time asked for does not count, and one partly in it has no number" {
	recording '{type: "unmeasured", reason: "a later one", frames: 30, windows: 1, from_ns: 2e9, time_ns: 3e9}' >a.jsonl
	presentstat report --from 3s --fail-on uneven a.jsonl
	presentstat report --from 1500ms --json a.jsonl | jq -en 'input.unmeasured | map(del(.note))
		== [{reason: null, frames: null, windows: null, at_least: true}]'
}

@test "a window that lost all its frames is listed, and fails the gate" {
	recording '(range(2; 100) | frames(.; 1), closed(.)), {type: "window_lost", window: 100, count: 5}, closed(100)' >a.jsonl
	run -3 presentstat report --fail-on stuttering a.jsonl
	[[ $output == *'5 records could not be read in time'*'window 100'*'lost records, and could not be judged' ]]
}

@test "brief windows that are not kept are counted" {
	recording 'range(2; 501) | frames(.; 3), closed(.)' >a.jsonl
	presentstat report --json a.jsonl | jq -en 'input | (.windows | length) == 64 and .forgotten == {windows: 436, frames: 1308}'
	presentstat report a.jsonl | grep '499 other windows drew too few'
}

@test "a recording opens however many windows and removed cards it has" {
	recording 'range(2; 5001) | frames(.; 12), closed(.)' >a.jsonl
	[ "$(presentstat report a.jsonl | grep -c '^[^ ].*window [0-9]*$\|^window [0-9]*$')" = 5000 ]
	recording 'range(1100) | {type: "crtc", card: 0, crtc: 1}, {type: "card_removed", card: 0}' | presentstat report - >/dev/null
}
