#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The demo, judged by what its clients themselves report.

setup_file() {
	export DEMO=$BATS_FILE_TMPDIR/demo
	scripts/demo "$DEMO" >"$DEMO.txt"
}

@test "the demo prints weston's present statistics" {
	grep -E 'PresentCount +[0-9]{3}' "$DEMO.txt"
	grep -E 'SyncRefreshCount +[0-9]+ \(live\)' "$DEMO.txt"
}

@test "every frame of weston-presentation-shm is recorded at the refresh and time that it reports" {
	sed -E 's/.*p2p +([0-9]+) us.*seq ([0-9]+).*/{"gap_us": \1, "refresh": \2}/' \
		"$DEMO/weston-client.txt" >"$BATS_TEST_TMPDIR/client.json"
	run jq -sc --slurpfile client "$BATS_TEST_TMPDIR/client.json" '
		map(select(.type == "present" and .outcome == "shown" and .comm == "weston"
			and (.changes | index("frame")) and .refresh != null))
		| INDEX(.refresh) as $shown
		| $client | map(.us = ($shown["\(.refresh)"].display_ns / 1000 | floor))
		| [length, ([range(1; length) as $i | select(.[$i].us - .[$i - 1].us != .[$i].gap_us)]
			| length)]' "$DEMO/weston.jsonl"
	[ "$output" = '[300,0]' ]
}

@test "the demo ends with reports, which blame mpv's freeze on mpv, and with their pages" {
	[ "$(grep -c '^  Displayed .* on 59.940 Hz' "$DEMO.txt")" = 3 ]
	grep -F '<svg' "$(tail -n 1 "$DEMO.txt" | sed 's/^ *//')" >/dev/null
	"$BUILD/bin/presentstat" report --json --fps 24 "$DEMO/mpv.jsonl" | jq -en 'input.crtcs[0]
		| .frames > 100 and .missed.gpu == 0
		and (.worst_cadence_breaks[0] | .comm == "mpv" and .missed.submit >= 10)'
}

@test "the demo shows what its captions say and no more, however busy the host is" {
	grep -E '^  (Smooth|Uneven|Stuttering)' "$DEMO.txt" >"$BATS_TEST_TMPDIR/verdicts"
	cat "$BATS_TEST_TMPDIR/verdicts"
	grep -x '  Smooth: an even 59.9 fps.' "$BATS_TEST_TMPDIR/verdicts"
	grep -xE '  Stuttering: the picture stood still once, for (2[89].|3[0-5].) ms. It averaged 2[23](\..)? fps.' \
		"$BATS_TEST_TMPDIR/verdicts"
	[ "$(grep -cE 'Stutter +hitches (0, .* pauses 0|1, .* pauses 1|[3-6], .* pauses 0)(,|$)' "$DEMO.txt")" = 3 ]
}

@test "the demo names the thread that made a window stutter, beside a healthy one" {
	grep -A 2 -E '^mpv \([0-9]+\), window 1, "video"$' "$DEMO.txt" >"$BATS_TEST_TMPDIR/video"
	grep -E '^  Stuttering: thread (mpv/)?vo of mpv was busy for ' "$BATS_TEST_TMPDIR/video"
	grep -A 1 '^weston-presenta .*, window 2' "$DEMO.txt" | grep -x '  Smooth: an even 59.9 fps.'
}
