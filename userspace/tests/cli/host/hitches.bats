#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Hitches, their causes and rests in the page and the trace, on scripted recordings of a window.

bats_require_minimum_version 1.5.0

setup() {
	PATH=$BUILD/bin:$PATH
	cd "$BATS_TEST_TMPDIR" || return
	name=shader
	wchan=futex_wait_queue
}

# game FRAMES EVERY KIND: a window at 100 Hz. Once in EVERY frames, it commits 100 ms late while
# thread $name is busy (KIND is busy), or all sleep in $wchan (asleep). Or it is 10 to 190 ms late,
# and nobody looks (unseen).
game() {
	jq -nc --argjson frames "$1" --argjson every "$2" --arg kind "$3" --arg name "$name" --arg wchan "$wchan" '
	def evidence($from): ($from + 15e6) as $due |
		{type: "evidence_thread", from_ns: $from, pid: 7, tid: 7, name: "game", last_state: "S",
			ran_ns: [2e7, 21e6, 26e6], waited_ns: [0, 0, 0], slices: [20, 21, 26],
			looks: [{time_ns: $due, state: "S", $wchan, slices: 20}]},
		(select($kind == "busy") | {type: "evidence_thread", from_ns: $from, pid: 7, tid: 8, $name,
			last_state: "S", ran_ns: [7e6, 99e6, 99e6], waited_ns: [0, 2e6, 2e6], slices: [1, 3, 3],
			looks: [{time_ns: $due, state: "R", slices: 1}]}),
		{type: "evidence", from_ns: $from, pid: 7, exe: "game", usual_ns: 1e7, overdue_ns: $due,
			to_ns: ($from + 11e7), times_ns: [$from - 2e8, $due, $from + 11e7, $from + 16e7],
			frames: [20, 21, 26], throttled_ns: [0, 0, 0], cpus: 2, processes: 0,
			looks_ns: [$due + (0, 4e6, 12e6, 28e6, 6e7), 0, 0, 0], threads: (if $kind == "busy" then 2 else 1 end)};
	{type: "header", format: 1, start_ns: 1e9},
	{type: "window", window: 1, pid: 7, comm: "game", title: $name, protocol: "wayland", from_ns: 1e9},
	foreach range(1; $frames) as $id ({now: 1e9};
		.last = .now | .now += 1e7 + if $id % $every != 0 then 0
			elif $kind == "unseen" then 1e7 * (1 + $id / $every % 19) else 1e8 end;
		(select($id % $every == 0 and $kind != "unseen") | evidence(.last - 7e6)),
		{type: "window_frame", window: 1, $id, outcome: "shown", period_ns: 1e7,
			asked_ns: (.last - 7e6), callback_ns: (.last + 1e6), commit_ns: (.now - 7e6), display_ns: .now}),
	{type: "end"}'
}

export_both() {
	cat >in
	presentstat export -f -o out.html in
	presentstat export -f -o out.json in
}

# track NAME: the names and milliseconds of its slices.
track() {
	jq -r --arg name "$1" '.traceEvents | (.[] | select(.name == "thread_name" and .args.name == $name).tid) as $tid
		| .[] | select(.tid == $tid and .ph == "X") | "\(.name) \(.dur / 1000)"' out.json
}

runs() {
	sed -n "s/.*data-runs=' \([^']*\)'.*/\1/p" out.html | tr ' ' '\n'
}

@test "a hitch in the page opens from its mark, into its cause, its chain and its threads" {
	local id
	game 350 100 busy | export_both
	[ "$(grep -c "Cause: <bdi>thread shader of game was busy" out.html)" -eq 3 ]
	for id in 0 1 2; do
		grep "<a href='#hitch-0-$id'><path class='submit'" out.html
		grep "<div id='hitch-0-$id'" out.html
	done
	grep '>callback <.*<td>0.0 ms</td><td>8.0 ms<' out.html
	grep '>draw <.*<td>8.0 ms</td><td>102.0 ms<' out.html
	grep '>compositor and driver <.*<td>7.0 ms<' out.html
	grep '>shader<.*<td>92.0</td><td>2.0</td>.*running or ready' out.html
	grep '>game<.*asleep in futex_wait_queue' out.html
	run ! grep -E '>(render|driver) <|were hitches' out.html
}

@test "a trace has each hitch with its cause, its chain and its threads" {
	game 350 100 busy | export_both
	jq -en 'input | [.traceEvents[] | select(.name == "hitch").args] == [(100, 200, 300)
		| {id: ., ms: 100, link: "app", cause: "busy", who: "shader"}]' out.json
	[ "$(track Hitches | grep -c '^hitch: .*shader.* 110$')" -eq 3 ]
	[ "$(track 'Chain 1' | head -n 3 | paste -sd,)" = 'callback 8,draw 102,compositor and driver 7' ]
	[ "$(track 'Thread 8 of 7: shader' | sort | uniq -c | xargs)" = '3 running or ready 95 3 sampled 95' ]
	track 'Thread 7 of 7: game' | grep -x 'asleep in futex_wait_queue 95'
	track Drawing | grep -x 'callback to commit 102'
}

@test "a thread that was busy in only one hitch is listed, but is not named as the cause" {
	game 150 100 busy | export_both
	grep 'Its cause is unknown' out.html
	[ "$(grep -v '<h2>' out.html | grep -c shader)" -eq 1 ]
	grep "^<tr><td class='text'><bdi>shader" out.html
	jq -en 'input | [.traceEvents[] | select(.name | startswith("hitch")).args | [.cause, .who, .why]]
		== [range(2) | ["unknown", null, null]]' out.json
	[ "$(track Hitches)" = 'hitch: cause unknown 110' ]
}

@test "a rest is no hitch and no pause" {
	wchan=do_epoll_wait
	game 350 50 asleep | export_both
	[ "$(grep -c '<title>rest of 0.110 s' out.html)" -eq 6 ]
	[ "$(runs | grep -cx 110000,2)" -eq 6 ]
	run ! grep -E "class='hitch'|pause of|data-mark='|>100 ms<" out.html
	[ "$(track 'On screen' | sort -u | paste -sd,)" = 'on screen 10,rest 110' ]
	jq -en 'input.traceEvents | all(.name | test("hitch|missed|late") | not)
		and ([.[] | select(.name == "Frame time").args.ms] | max == 10)' out.json
}

@test "the names of threads, windows and kernel functions stay text" {
	name=$'</script><i>"\'\\&\e'
	wchan=$'futex<i x=\'"\\'
	game 350 100 busy | export_both
	run ! grep -E $'<i[ >]|\e' out.html
	[ "$(grep -o '</script>' out.html | wc -l)" -eq 1 ]
	grep -F 'Cause: <bdi>thread &#60;/script&#62;&#60;i&#62;&#34;&#39;\&#38;� of game' out.html
	track "Thread 8 of 7: ${name%?}�" | grep sampled
	track 'Thread 7 of 7: game' | grep -F "asleep in $wchan"
	track Hitches | grep -F "${name%?}"
}

@test "the policy allows the page's one script by its hash, and nothing that loads" {
	local hash
	game 350 100 busy | export_both
	hash=$(sed -z 's|.*<script>||; s|</script>.*||' out.html | openssl dgst -sha256 -binary | base64)
	echo "html_script_hash must be sha256-$hash"
	grep -F "\"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-$hash'\"" out.html
	run ! grep -E "innerHTML|src=|href='[^#]|url\(" out.html
}

@test "the zoom has every frame of a short recording" {
	game 350 100 busy | export_both
	[ "$(runs | cut -d, -f1 | sort -n | uniq -c | xargs)" = '345 10000 3 110000' ]
	run ! grep 'one band' out.html
}

@test "the page of a long recording is bounded, says so, and can still zoom in on each hitch" {
	game 130000 43 unseen >in
	presentstat export -o out.html in
	grep 'Hitches, the 100 longest of 3023' out.html
	[ "$(grep "<details class='hitch'>" out.html | grep -c '>200.00 ms<')" -eq 100 ]
	grep 'within 0.25% .* one band' out.html
	[ "$(runs | grep -cE '^[0-9]+,[0-9]+$')" -eq 3023 ]
	# The frames around those that open stand alone.
	[ "$(runs | grep -cx 10000)" -gt 15000 ]
	[ "$(stat -c %s out.html)" -lt 600000 ]
}

@test "in a comparison, each mark opens a hitch of its own recording" {
	game 350 100 busy >a
	game 250 100 unseen >b
	presentstat export -o out.html a b
	[ "$(grep -o "id='hitch[^']*" out.html | cut -c5- | paste -sd' ')" = 'hitch-0-0 hitch-0-1 hitch-0-2 hitch-1-0 hitch-1-1' ]
	[ "$(grep -o "href='#[^']*" out.html | sort -u | wc -l)" -eq 5 ]
}

@test "a trace has no threads of a program that was not chosen, or from outside the time asked for" {
	game 350 100 busy >in
	presentstat export --from 1500ms --to 2500ms -o out.json in
	[ "$(track 'Thread 8 of 7: shader' | grep -c sampled)" -eq 1 ]
	{ sed '$d' in && game 50 100 busy | sed -n 's/"window":1/"window":2/; s/"pid":7/"pid":9/; 2,$p'; } >two
	presentstat export -f --window 2 -o out.json two
	run ! grep sampled out.json
}

@test "a display's hitch has a chain too, and a freeze opens like any other" {
	local recordings=$BATS_TEST_DIRNAME/../../fixtures/recordings
	zcat "$recordings/freeze-1100ms.jsonl.gz" | export_both
	[ "$(grep -c "<details class='hitch'>" out.html)" -eq 2 ]
	grep 'No threads were sampled' out.html
	[ "$(track 'Chain 1' | cut -d' ' -f1 | xargs)" = 'submit driver submit driver' ]
	[ "$(track Hitches | wc -l)" -eq 2 ]
}

@test "the page lists as many hitches as the report counts, with judder left out" {
	local recording count
	for recording in "$BATS_TEST_DIRNAME"/../../fixtures/recordings/{5994-on-60,23976-on-120,window-limiter-62-on-60,window-limiter-58-on-60,mpv-24fps-with-freezes,video-frozen-2s}.jsonl.gz; do
		count=$(presentstat report --json "$recording" | jq '(.windows[0] // .crtcs[0]).cadence_breaks')
		[ "$(presentstat export --format html -o - "$recording" | grep -c "<details class='hitch'>")" -eq "$count" ]
	done
}
