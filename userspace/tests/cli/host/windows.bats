#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Windows in reports, comparisons and exports, from recordings that are made up here.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	PATH=$BUILD/bin:$PATH
}

# recording COMMAND LATE: a game that is late at that frame, a video, a tooltip and their display.
recording() {
	jq -nc --arg command "$1" --argjson late "$2" '
		def at($refresh): 1e9 + $refresh * 16e6;
		def frame($window; $id; $refresh): {type: "window_frame", window: $window, id: $id,
			outcome: "shown", commit_ns: (at($refresh) - 9e6), display_ns: at($refresh),
			refresh: $refresh, period_ns: 16e6, submit_ns: (at($refresh) - 5e6)};
		{type: "header", format: 1, start_ns: 1e9, command: $command},
		{type: "window", window: 1, pid: 11, comm: "=game", title: "<b>\u001b[2J\",x", protocol: "wayland"},
		{type: "window", window: 2, pid: 12, comm: "video", protocol: "wayland"},
		{type: "window", window: 3, pid: 11, comm: "=game", protocol: "wayland"},
		frame(3; 1; 1),
		(range(1; 201) | frame(1; .; if . >= $late then . + ($ENV.LOST // "6" | tonumber) else . end)
			+ if . == 20 then {flags: ["direct"]} else {} end),
		(range(1; 101) | (frame(2; 2 * . - 1; 2 * .) | .outcome = "discarded" | .commit_ns -= 1e6
			| del(.display_ns, .refresh)), frame(2; 2 * .; 2 * .)),
		(range(1; 207) | {type: "present", card: 0, crtc: 38, id: ., outcome: "shown", refresh: .,
			period_ns: 16e6, submit_ns: (at(.) - 5e6), display_ns: at(.), comm: "weston"}),
		{type: "end", end_ns: at(207)}'
}

@test "a window is judged by itself, though its display is smooth" {
	recording '' 100 >a.jsonl
	presentstat report --json a.jsonl | jq -en 'input | .crtcs[0].health == "smooth"
		and ([.windows[] | [.pid, .health, .frames, .dropped, .times]] == [[11, "uneven", 200, 0, "exact"],
			[12, "smooth", 100, 100, "exact"], [11, "unknown", 1, 0, "exact"]])
		and .windows[0].missed == {app: 6, gpu: 0, compositor: 0, driver: 0, cpu: null}
		and .windows[0].latency_ms.p50 == 9 and .windows[0].direct_frames == 1'
	run -0 presentstat report a.jsonl
	[[ $output == *'=game itself drew the frame late'*'card 0'*'1 other window drew too few'* ]]
}

@test "a report on several windows begins with a line for each, the worst first" {
	recording game 100 | jq -c 'if .window then .window = 4 - .window else . end' >a.jsonl
	run -0 presentstat report a.jsonl
	[[ ${lines[1]} == *' uneven '*' =game (11), window 3'* && ${lines[2]} == *' smooth '*' video (12), window 2' ]]
	presentstat export -o - --format html a.jsonl | grep -A 4 '<h3>Windows' | grep -o 'uneven\|smooth' | paste -s |
		grep -x $'uneven\tsmooth'
	run -0 presentstat report --window 2 a.jsonl
	[[ ${lines[0]} == 'video (12), window 2' ]]
}

@test "a compositor that sends no feedback is not taken for a hidden window" {
	recording game 999 | jq -c 'select(.type != "present") | if .outcome then .outcome = "discarded"
		| del(.display_ns, .refresh) else . end' >a.jsonl
	run -0 presentstat report --window 1 a.jsonl
	[[ $output == *'the compositor sent no feedback'* && $output != *hidden* ]]
}

@test "a rate that is another display's is pointed out" {
	recording game 999 | sed '1a{"type":"crtc","card":0,"crtc":39,"period_ns":32000000}' >a.jsonl
	presentstat report --json a.jsonl | jq -en '[input.windows[:2][] | any(.notes[]; test("another display"))]
		== [false, true]'
}

@test "the least that a window's frame needs is enough" {
	recording '' 100 | jq -c 'select(.type == "header" or (.type == "window_frame" and .window == 1))
		| del(.period_ns, .submit_ns, .flags)' >a.jsonl
	presentstat report --json a.jsonl | jq -en 'input.windows[0] | .frames == 200 and .cadence_breaks == 1
		and .missed.app > 0 and .missed.compositor == 0 and .pid == null'
}

@test "a process is selected by name or pid, and one that is not there is refused" {
	recording '' 100 >a.jsonl
	for selection in '--process video' '--process /usr/bin/VIDEO' '--process 12' '--window 2'; do
		# shellcheck disable=SC2086
		presentstat report --json $selection a.jsonl | jq -en 'input | .crtcs == [] and [.windows[].pid] == [12]'
	done
	presentstat report --json --crtc 38 a.jsonl | jq -en 'input | .windows == [] and (.crtcs | length) == 1'
	run -1 presentstat report --process absent a.jsonl
	[[ $output == *'no such window'*'--window 2 is video (12)'* ]]
}

@test "the report on a run is of its windows, and so is its gate" {
	recording game 999 | jq -c 'select(.type != "present" or .id < 50 or .id > 199)
		| if .type == "present" and .id > 199 then .id -= 150 else . end' >a.jsonl
	run -0 presentstat report --fail-on uneven a.jsonl
	[[ $output != *'card 0'* ]]
	run -3 presentstat report --fail-on uneven --card 0 a.jsonl
}

@test "a comparison pairs windows by their programs" {
	LOST=30 recording game 100 >a.jsonl
	recording game 999 | jq -c 'if .window then .window = 4 - .window else . end' >b.jsonl
	presentstat report --json a.jsonl b.jsonl | jq -en '[input.pairs[] | [.a.window, .b.window, .better]]
		== [[1, 3, "b"], [2, 2, "neither"]]'
}

@test "PresentMon's rows are the application's, with Dropped and PresentMode" {
	recording game 100 >a.jsonl
	run -1 presentstat export -o a.csv a.jsonl
	[[ $output == *'one window'*'--window 1'*'--window 2'* && $output != *'--window 3'* ]]
	presentstat export -o a.csv --process 11 a.jsonl
	[ "$(cut -d , -f 2,7,12,14 a.csv | sort | uniq -c | tr -s ' ')" = "\
 198 11,0,Composed: Copy with CPU GDI,9.000000
 1 11,0,Hardware: Independent Flip,9.000000
 1 ProcessID,Dropped,PresentMode,msUntilDisplayed" ]
	run ! grep '^=' a.csv
	presentstat export --format presentmon -o - --window 2 - <a.jsonl >b.csv
	[ "$(grep -c '^video,12,.*,NA,1,' b.csv)" = 99 ]
	presentstat export -o b.mangohud.csv --window 2 a.jsonl
	[ "$(grep -c '^31.250000,32.000000,' b.mangohud.csv)" = 99 ]
}

@test "a CSV of what record wrote is the display's, as it was before there were windows" {
	recording '' 100 >a.jsonl
	run -0 presentstat export -o a.csv a.jsonl
	[[ $output == *--process* ]]
	[ "$(cut -d , -f 1 a.csv | sort -u)" = $'Application\nweston' ]
}

@test "a title stays text in a report, a page and a trace" {
	recording game 100 >a.jsonl
	presentstat report a.jsonl >text
	presentstat export -o a.html a.jsonl
	presentstat export -o a.json a.jsonl
	run ! grep -F -e $'\e' -e '\u001b' text a.html a.json
	grep -F '&#60;b&#62;' a.html
	run ! grep -F '<b>' a.html
	jq -en 'input.traceEvents | any(.name == "missed: app" and .args.refreshes == 6)
		and any(.name == "in the compositor" and .dur == 4000) and any(.args.name // "" | test("<b>"))' a.json
}

@test "frames that are missing from a window's lines are lost, and doubled ones are refused" {
	recording game 999 >a.jsonl
	jq -c 'select(.window != 1 or .id == null or .id < 50 or .id > 55)' a.jsonl | presentstat report --json - |
		jq -en 'input.windows[0] | .lost == 6 and .cadence_breaks == 0'
	sed 20p a.jsonl >b.jsonl
	run -1 presentstat report b.jsonl
	[[ $output == *'line 21'*doubled* ]]
}
