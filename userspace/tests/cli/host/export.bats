#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# presentstat export, on scripted recordings of a 100 Hz display.

setup() {
	PATH=$BUILD/bin:$PATH
	mkdir "$BATS_TEST_TMPDIR/work"
	cd "$BATS_TEST_TMPDIR/work" || return
	crtc=38
	name='"game"'
}

header() {
	echo '{"type":"header","format":1}'
	epoch 1
}

epoch() {
	printf '{"type":"crtc","card":0,"crtc":%d,"epoch":%d,"driver":"vkms",' "$crtc" "$1"
	echo '"connector":"DP-1","clock":"vblank","period_ns":10000000}'
	epoch=$1
}

# frame ID SUBMIT_MS DISPLAY_MS [READY_MS]: a DISPLAY_MS that is a word is the outcome.
frame() {
	printf '{"type":"present","card":0,"crtc":%d,"epoch":%d,"id":%d,"changes":["frame"],' \
		"$crtc" "$epoch" "$1"
	printf '"pid":7,"comm":%s,"submit_ns":%d000000,' "$name" "$2"
	[ -z "${4-}" ] || printf '"ready_ns":%d000000,' "$4"
	case $3 in
	[a-z]*) printf '"outcome":"%s"}\n' "$3" ;;
	*) printf '"outcome":"shown","refresh":%d,"display_ns":%d000000}\n' $(($3 / 10)) "$3" ;;
	esac
}

# Frame 4 waits two refreshes for its fence, 5 one for the driver; 6 is submitted three late.
# The last frame time, which is never judged, is that of frame 7.
stutter() {
	header
	frame 1 1002 1010
	frame 2 1012 1020
	frame 3 1022 1030 1024
	frame 4 1032 1060 1055
	frame 5 1062 1080 1063
	frame 6 1112 1120
	frame 7 1122 1130
}

# fails STATUS MESSAGE ARGUMENT...: and leaves the directory as it was.
fails() {
	local before
	before=$(find . -type f -exec cksum {} + | sort)
	run presentstat export "${@:3}"
	echo "$status: $output"
	[ "$status" -eq "$1" ]
	[[ $output == *"$2"* ]]
	[ "$(find . -type f -exec cksum {} + | sort)" = "$before" ]
}

@test "bad usage is named" {
	fails 2 "needs a --format" -o out in
	fails 2 "not 'pdf'" --format pdf -o out in
	fails 2 "-o OUT" --format html in
	XDG_STATE_HOME=$PWD fails 1 "no run is kept" --format html -o out
	fails 2 "unexpected argument 'more'" --format perfetto -o out in more
	[ "$(presentstat export --help | wc -L)" -le 80 ]
}

@test "a file is private, and is replaced only with --force" {
	stutter >in
	presentstat export --format html -o out in
	[ "$(stat -c %a out)" = 600 ]
	fails 1 "out already exists" --format mangohud -o out in
	ln -s out link
	presentstat export --format mangohud -o link --force in
	[ -L link ]
	presentstat export --format mangohud -o - - <in | cmp - out
	(umask 022 && presentstat export --format mangohud -o - in >redirected)
	[ "$(stat -c %a redirected)" = 600 ]
	presentstat export --format mangohud -o /dev/null in
	fails 1 "No such file" --format html -o missing/out in
	fails 1 "Is a directory" --format html -o . --force in
}

@test "the recording is never overwritten, under any name" {
	local output_name
	stutter >in
	ln in hard
	ln -s in soft
	for output_name in in ./in hard soft; do
		fails 1 "the recording itself" --format html --force -o "$output_name" in
	done
	fails 1 "the recording itself" --format html --force -o hard - <in
	run bash -c 'presentstat export --format html -o - in >>hard'
	[ "$status" -eq 1 ]
	stutter | cmp - in
}

@test "bad input writes nothing, and keeps the old file" {
	local format
	{ stutter && echo broken && frame 8 1132 1140; } >in
	echo old >old
	for format in html perfetto presentmon mangohud; do
		fails 1 "line 10" --format "$format" -o new in
		fails 1 "line 10" --format "$format" -o old --force in
		[ -z "$(presentstat export --format "$format" -o - in)" ]
	done
}

@test "a failed write keeps the old file" {
	stutter >in
	echo old >old
	(
		trap '' XFSZ
		ulimit -f 1
		fails 1 "cannot write to old" --format html -o old --force in
	)
	fails 1 "No space left" --format html -o /dev/full in
}

@test "an interrupted export leaves no file" {
	local pid feed status=0
	mkfifo in
	presentstat export --format html -o out in 3>&- &
	pid=$!
	# This returns once the export has its draft and has opened its input.
	exec {feed}>in
	kill "$pid"
	wait "$pid" || status=$?
	exec {feed}>&-
	[ "$status" -eq 143 ]
	[ "$(ls -A)" = in ]
}

@test "the CSV formats take the only CRTC with frames, or list the choices" {
	local format
	{ stutter && crtc=40 && epoch 1; } >one
	{ cat one && frame 1 1002 1010 && frame 2 1032 1040; } >two
	header >none
	for format in presentmon mangohud; do
		presentstat export --format "$format" -o "$format" one
		fails 1 "choose one" --format "$format" -o out two
		[[ $output == *"--card 0 --crtc 38"*"--card 0 --crtc 40"* ]]
		presentstat export --format "$format" --crtc 38 -o - two | cmp - "$format"
		fails 1 "no frame times" --format "$format" -o out none
	done
	fails 1 "no such CRTC" --format html --card 1 -o out two
	[ "$(presentstat export --format html -o - two | grep -c '<section>')" -eq 2 ]
	[ "$(presentstat export --format html --crtc 40 -o - two | grep -c '<section>')" -eq 1 ]
}

interrupted() {
	header
	frame 1 1002 1010
	frame 2 1012 1030 1025
	frame 3 1032 superseded
	frame 4 1034 1040
	echo '{"type":"lost","card":0,"crtc":38,"count":3}'
	frame 8 1072 1080
	frame 9 1082 unobserved
	epoch 2
	frame 10 3002 3010
	frame 11 3012 3020
}

@test "presentmon drops only what was never shown, and measures nothing across a hole" {
	local same=game,7,0x0000000000000026,Other,1,NA flip='0,Hardware: Legacy Flip'
	interrupted | presentstat export --format presentmon -o out -
	diff - out <<-END
		Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,PresentFlags,Dropped,TimeInSeconds,msInPresentAPI,msBetweenPresents,AllowsTearing,PresentMode,msUntilRenderComplete,msUntilDisplayed,msBetweenDisplayChange
		$same,0,0.010000000,NA,10.000000,$flip,13.000000,18.000000,20.000000
		$same,1,0.030000000,NA,20.000000,$flip,NA,NA,NA
		$same,0,0.032000000,NA,2.000000,$flip,NA,6.000000,10.000000
		$same,NA,0.080000000,NA,10.000000,$flip,NA,NA,NA
		$same,0,2.010000000,NA,10.000000,$flip,NA,8.000000,10.000000
	END
}

@test "mangohud has the display's frame times, and only finite rates" {
	{ interrupted && frame 12 3014 3020; } | presentstat export --format mangohud -o out -
	diff - out <<-END
		os,cpu,gpu,ram,kernel,driver,cpuscheduler
		Linux,,,0,,vkms,
		fps,frametime,elapsed
		50.000000,20.000000,28000000
		100.000000,10.000000,38000000
		100.000000,10.000000,2018000000
	END
}

@test "the format comes from the file's name, in either case, and may be compressed" {
	local pair
	stutter >in
	for pair in html:a.HTML perfetto:a.json presentmon:a.csv mangohud:a.mangohud.csv; do
		presentstat export -o "${pair#*:}" in
		presentstat export --format "${pair%:*}" -o - in | cmp - "${pair#*:}"
	done
	presentstat export --format HTML -o - in | cmp - a.HTML
	presentstat export -o a.json.gz in
	zcat a.json.gz | cmp - a.json
}

@test "an export can be of a part" {
	stutter | presentstat export --format mangohud --from 50ms --to 100ms -o out -
	[ "$(tail -n +4 out | cut -d, -f2 | xargs)" = '30.000000 20.000000' ]
}

@test "a CSV warns of lost records, but never in the file, even with standard error closed" {
	local format
	interrupted >in
	for format in presentmon mangohud; do
		presentstat export --format "$format" -o "$format" in 2>errors
		grep -F '3 records were lost' errors
		presentstat export --format "$format" -o closed -f in 2>&-
		cmp closed "$format"
	done
}

@test "perfetto shows a frame's stages, and marks each miss with its cause" {
	stutter | presentstat export --format perfetto --fps 100 -o out -
	run jq -r '.traceEvents[] | select(.args.refreshes) | "\(.name) \(.args.id) \(.args.refreshes)"' out
	[ "$output" = $'missed: gpu 4 2\nmissed: driver 5 1\nmissed: submit 6 3' ]
	[ "$(jq -c '[.traceEvents[] | select(.name == "hitch").args.ms + 0]' out)" = '[20,10,30]' ]
	jq -r '.traceEvents[].args.labels // empty' out | grep '^Stuttering: 3 hitches'
	run jq -r '.traceEvents[] | select(.ph == "X" and .args.span == null and .ts > 1030000 and .ts < 1060000) |
		"\(.name) \(.ts) \(.dur)"' out
	[ "$output" = $'late frame 1032000 28000\nwaiting for the GPU 1032000 23000\nready 1055000 5000' ]
}

@test "perfetto's slices nest and no frame is left out, however frames overlap" {
	local id
	{
		header
		for id in {1..40}; do
			frame "$id" $((1000 + id)) $((1100 + 10 * id)) $((980 + 20 * id))
		done
		frame 41 1200 1300
		frame 42 1250 1600
		frame 43 1700 1690
		frame 44 1710 flushed
	} | presentstat export --format perfetto -o out -
	jq -en 'input | [.traceEvents[] | select(.name | endswith("frame")) | .args.id] | sort == [range(1; 45)]' out
	jq -en 'input | [.traceEvents[] | select(.ph == "X")] | all(.dur >= 0) and
		([group_by(.tid)[] | .[] as $a | .[] |
		  select($a.ts < .ts and .ts < $a.ts + $a.dur and $a.ts + $a.dur < .ts + .dur)] == [])' out
	jq -en 'input | .traceEvents | ([.[] | select(.ph == "X" or .ph == "i") | .tid] | unique) ==
		([.[] | select(.name == "thread_name") | .tid] | sort)' out
}

@test "the page marks each miss with its cause, and needs nothing else" {
	stutter | presentstat export --format html --fps 100 -o out -
	grep -F "class='health stuttering'" out
	grep "class='gpu'.*GPU late: 30.0 ms at 0.058 s" out
	grep "class='driver'.*driver late: 20.0 ms at 0.078 s" out
	grep "class='submit'.*submitted late: 40.0 ms at 0.118 s" out
	run grep -Ei "<script |src=|href='[^#]|url\(|\b(nan|inf)\b" out
	[ "$status" -eq 1 ]
}

@test "the page does not call an empty recording smooth, or show 0 for what it did not look for" {
	header | presentstat export --format html -o empty -
	grep -F "class='health unknown'" empty
	grep -i "no commits seen" empty
	{ header && frame 1 1002 1010; } | presentstat export --format html -o - - | grep "Hitches.*unknown"
}

@test "a process's name stays text in every format" {
	local format
	name='"=<b>\"a\",\u001b[m\n"'
	stutter >'<i>'
	for format in html perfetto presentmon; do
		presentstat export --format "$format" --fps 100 -o "$format" '<i>'
	done
	run grep -E $'\e|<b>|<i>' html
	[ "$status" -eq 1 ]
	grep -F '=&#60;b&#62;&#34;a&#34;,�[m�' html
	jq -en 'input | any(.traceEvents[]; .args.process == "=<b>\"a\",\ufffd[m\ufffd")' perfetto
	[ "$(awk -F, '{ print NF }' presentmon | uniq -c | xargs)" = "7 15" ]
	[ "$(tail -n 1 presentmon | cut -d, -f1)" = "\"'=<b>\"\"a\"\"，�[m�\"" ]
}

# two_windows: 3 s at 100 Hz. The first has a hitch at 1.5 s; the second closes at 0.5 s.
two_windows() {
	jq -nc '{type: "header", format: 1, tool_version: "0.1.0", start_ns: 1e9, start_unix_ns: 1e12},
		(1, 2 | {type: "window", window: ., pid: ., comm: "game\(.)", title: "secret", protocol: "wayland", from_ns: 1e9}),
		(range(1; 296) as $id | (1e9 + 1e7 * ($id + (if $id >= 150 then 4 else 0 end))) as $time
			| (1, if $id < 50 then 2 else empty end
				| {type: "window_frame", window: ., $id, outcome: "shown", period_ns: 1e7,
					callback_ns: ($time - 9e6), commit_ns: ($time - 7e6), display_ns: $time}),
			(select($id == 50) | {type: "window_state", window: 2, state: "closed", time_ns: $time})),
		{type: "unmeasured", reason: "overrun", frames: 3, from_ns: 3.5e9, time_ns: 3.6e9},
		{type: "end", end_ns: 4e9}'
}

@test "a whole recording, exported as one, has the same report but for its titles" {
	two_windows >in
	presentstat export -o out.jsonl.zst in
	zstd -dc out.jsonl.zst | jq -se '.[0].tool_version == "0.1.0" and (tostring | test("secret") | not)'
	presentstat report --json in | jq '.windows[].title = null' | diff - <(presentstat report --json out.jsonl.zst | jq .)
	interrupted >in
	presentstat export -o display.jsonl in
	presentstat report --json in | diff - <(presentstat report --json display.jsonl)
}

@test "a part of a recording has what lay within it, at the same time of day, and nothing else" {
	two_windows >in
	presentstat export --from 1s --to 2s -o part.jsonl in
	jq -se 'all(.[].display_ns // empty; . >= 2e9 and . <= 3e9) and all(.window != 2)' part.jsonl
	presentstat report --json part.jsonl | jq -en 'input | (.truncated | not) and .unmeasured == []
		and (.windows | length == 1) and (.windows[0] | .comm == "game1" and .frames == 97 and .lost == 0
			and .duration_s == 1 and [.worst_cadence_breaks[] | .time_s, .unix_ms] == [0.54, 1001540])'
	presentstat export --from 2550ms -o late.jsonl in
	presentstat report --json late.jsonl | jq -en 'input.unmeasured[0] | .reason == "overrun" and .frames == null'
	presentstat export --process game2 -o one.jsonl in
	jq -se '[.[].window // empty] | unique == [2]' one.jsonl
}

@test "a part keeps a commit that is stuck at its end, whether or not that ever completed" {
	local last
	for last in '{"type":"counters","card":0,"crtc":38,"time_ns":9000000000,"oldest_open_ns":1200000000}' \
		"$(epoch=1 frame 8 1200 9000)"; do
		{ stutter && echo "$last"; } >in
		presentstat export -f --from 2s --to 4s -o part.jsonl in
		presentstat report --json part.jsonl | jq -en 'input.crtcs[0] | .health == "stuttering" and .stalls == 1'
	done
}

@test "a trace has a window's time from each callback to its commit" {
	two_windows | presentstat export --window 1 -o out.json -
	jq -en 'input | (.traceEvents? // .) | map(select(.name == "callback to commit").dur) | length == 295 and unique == [2000]' out.json
}
