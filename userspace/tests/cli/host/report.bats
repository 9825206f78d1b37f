#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# report, on recordings of real clients on vkms and on small made-up ones.

bats_require_minimum_version 1.5.0

setup() {
	PATH=$BUILD/bin:$PATH
	healthy=$PWD/userspace/tests/fixtures/recordings/mpv-24fps-healthy.jsonl.gz
	freezes=$PWD/userspace/tests/fixtures/recordings/mpv-24fps-with-freezes.jsonl.gz
	recordings=$PWD/userspace/tests/fixtures/recordings
	uneven=$recordings/video-frozen-2s.jsonl.gz
	cd "$BATS_TEST_TMPDIR" || return
}

# gives FILTER EXPECTED REPORT_ARGUMENT...: adding 0 makes every version of jq print 4.0 as 4.
gives() {
	output=$(presentstat report --json "${@:3}" | jq -c "($1) | (.. | numbers) += 0")
	[ "$output" = "$2" ]
}

@test "a report gives the verdict, and then the figures and the worst frames" {
	presentstat report "$freezes" >text
	grep -E '^  Stuttering: 4 hitches .*the longest frame took 551 ms' text
	grep -E '^  Time +10.3 s recorded, 9.4 s in motion, 0.8 s paused' text
	grep -E '^  Displayed +22.53 fps on 59.940 Hz' text
	grep -E ' s +116.78 ms +submit 5 +mpv' text
	presentstat report "$healthy" >text
	run ! grep -F 'ended at' text
}

@test "--from and --to judge a part, by what is usual around it" {
	local file=$recordings/freeze-1100ms.jsonl.gz figures='.crtcs[0] | [.health, .duration_s, .pauses]'
	gives "$figures" '["smooth",4,0]' --to 4s "$file"
	gives "$figures" '["uneven",6,1]' --from 4 --to 10s "$file"
	gives "$figures" '["smooth",7,0]' --from 7000ms --to 14s "$file"
	gives '.crtcs[0] | [.cadence_breaks, .frames]' '[1,59]' --from 1.99 --to 2.99 \
		"$recordings/one-repeat-a-second.jsonl.gz"
	run -1 presentstat report --from 1m30s "$file"
	[[ $output == *"ends after 21.1 s"* ]]
	run -2 presentstat report --from 2 --to 1 "$file"
}

@test "--fail-on exits with 3 on that health, on a worse one, and on nothing judged" {
	run -0 presentstat report --fail-on uneven "$healthy"
	run -3 presentstat report --fail-on uneven "$uneven"
	[[ $output == *Uneven:* ]]
	run -0 presentstat report --fail-on stuttering "$uneven"
	run -3 presentstat report --fail-on uneven --fps 24 "$freezes"
	run -3 presentstat report --fail-on stuttering "$recordings/sway-typing.jsonl.gz"
	run -0 presentstat report --fail-on uneven "$freezes" "$healthy"
	# This one also has a display that is off.
	run -0 presentstat report --fail-on uneven "$recordings/vrr-even-gpu-bound.jsonl.gz"
	run -2 presentstat report --fail-on smooth "$healthy"
}

@test "a gate that fails says why in one line, after the report and apart from the JSON" {
	run -3 presentstat report --fail-on uneven --fps 24 "$freezes"
	[[ ${lines[-1]} =~ ^'presentstat: the gate failed: card 0 '.*' is '(uneven|stuttering)$ ]]
	run -3 --separate-stderr presentstat report --json --fail-on uneven "$recordings/sway-typing.jsonl.gz"
	# shellcheck disable=SC2154 # run sets it
	[ "$stderr" = 'presentstat: the gate failed: nothing could be judged' ]
	jq -en 'input.crtcs' <<<"$output"
	run -0 presentstat report --fail-on uneven "$healthy"
	[[ $output != *gate* ]]
}

@test "events are dated by the clock, in every recording that gives it" {
	TZ=UTC presentstat report "$recordings/weston-39-repeats.jsonl.gz" | grep -E '0.061 s +01:22:41.636 '
	presentstat report "$recordings/nvidia-100ms-each-second.jsonl.gz" | grep -F 'by the clock'
	presentstat report "$recordings/one-repeat-a-second.jsonl.gz" >text
	run ! grep -F 'by the clock' text
}

@test "rates, cards and connectors are taken as people write them" {
	local value
	for value in 59.94 59,94 59.94fps '59.94 FPS' 59.94Hz 5994/100; do
		gives .target_fps 59.94 --fps "$value" "$healthy"
	done
	gives .target_fps 23.976 --fps 23,976 "$healthy"
	run -2 presentstat report --fps 1,000 "$healthy"
	for value in '--card 2' '--card card2' '--card /dev/dri/card2' '--crtc Virtual-2' \
		'--crtc virtual-2' '--crtc card2-Virtual-2'; do
		# shellcheck disable=SC2086 # two words
		gives '.crtcs | map([.card, .frames])' '[[2,201]]' $value "$recordings/vrr-even-gpu-bound.jsonl.gz"
	done
	run -1 presentstat report --crtc DP-9 "$healthy"
	[[ $output == *"no such CRTC"*Virtual-1* ]]
}

@test "overlays do not damage more than the whole screen" {
	zcat "$recordings/weston-animation.jsonl.gz" | sed 's/"damage_pixels":[0-9]*/"damage_pixels":1650000/' >overlays
	gives '.crtcs[0].damage_pixels | [.mean, .mean_percent]' '[1650000,100]' overlays
}

@test "a display with no frames is not called healthy" {
	zcat "$healthy" | head -n 2 >idle
	gives '.crtcs[0] | [.frames, .fps, .health]' '[0,null,"unknown"]' idle
	presentstat report idle | grep -i 'no commits seen.*front buffer'
}

@test "two recordings are compared, also when the CRTC has another id" {
	zcat "$freezes" | sed 's/"crtc":38/"crtc":62/' >other
	gives '.pairs | map([.a.crtc, .b.crtc, .better, (.change.frame_time_max_ms | round)])' \
		'[[38,62,"a",500]]' "$healthy" other
	jq -nc '{type: "header", format: 1}, {type: "crtc", card: 0, crtc: 1, clock: "vblank", period_ns: 8333333},
		(range(1; 400) | {type: "present", card: 0, crtc: 1, id: ., outcome: "shown",
			display_ns: ((. * 1.5 | floor) * 8333333)})' >judder
	presentstat report other "$healthy" >text
	grep -F 'B is better: it was off the pace for 0.0 ms in each second, against 80.1.' text
	grep -E 'Longest frame time.* -500\.' text
	gives '.pairs[0].better' '"neither"' "$healthy" "$healthy"
	gives '.pairs[0].better' null "$healthy" "$recordings/sway-typing.jsonl.gz"
	gives '.pairs[0].better' '"b"' \
		"$recordings"/weston-{frozen-six-times-a-second,39-repeats}.jsonl.gz
	gives '.pairs[0].verdict' '"Neither is clearly better: A was steadier, at 20.0 fps, and B quicker, at 79.9."' \
		"$recordings"/20fps-with-cursor-commits.jsonl.gz judder
	presentstat export -o page.html other "$healthy"
	grep -F "class='better'>B is better" page.html
	[ "$(grep -c "svg class='plot'" page.html)" -eq 2 ]
}

@test "a process name cannot write to the terminal" {
	zcat "$freezes" | sed 's/"mpv"/"\\u001b[2J\\n\\u009b\xff"/' >hostile
	presentstat report hostile >text
	grep -F '[2J' text
	iconv -f UTF-8 -t UTF-8 text >/dev/null
	LC_ALL=C.UTF-8 run ! grep '[[:cntrl:]]' text
}

@test "bad usage and a missing CRTC are refused" {
	run -2 presentstat report "$healthy" "$healthy" "$healthy"
	run -2 presentstat report --fps 0 "$healthy"
	run -2 presentstat report --fps nan "$healthy"
	run -1 presentstat report --crtc 7 "$healthy"
	[[ $output == *"no such CRTC"* ]]
}

@test "a display that is only said to be inactive was off" {
	printf '%s\n' '{"type":"header","format":1}' '{"type":"crtc","card":0,"crtc":1,"active":false}' >off
	gives '.crtcs[0].verdict' '"No commits seen: the display was off."' off
}

# made FRAMES GAP: 60 Hz, where the jq expression GAP gives the refreshes before frame number ".".
made() {
	jq -nc "{type: \"header\", format: 1}, {type: \"crtc\", card: 0, crtc: 1, clock: \"vblank\", period_ns: 16666667},
		foreach range(1; $1) as \$id (60; . + (\$id | $2); {type: \"present\", card: 0, crtc: 1, id: \$id,
			outcome: \"shown\", submit_ns: (. * 16666667 - 8e6), display_ns: (. * 16666667)})"
}

@test "--fail-on worse fails a halved rate, more repeats and a new freeze, and passes their undoing" {
	local pair
	made 1800 1 >even
	made 900 2 >halved
	made 1800 'if . % 13 == 0 then 2 else 1 end' >repeats
	made 1800 'if . % 6 == 0 then 2 else 1 end' >more-repeats
	made 1800 'if . == 900 then 180 else 1 end' >freeze
	made 1800 'if . > 1200 then 2 else 1 end' >falls
	made 1500 'if . > 1200 then 4 else 1 end' >falls-further
	for pair in 'falls falls-further' 'even halved' 'repeats more-repeats' 'even freeze'; do
		run -3 presentstat report --fail-on worse "${pair% *}" "${pair#* }"
		[[ $output == *'A is better'*'the gate failed: card 0, CRTC 1 is worse in B' ]]
		run -0 presentstat report --fail-on worse "${pair#* }" "${pair% *}"
	done
	run -0 presentstat report --fail-on worse repeats repeats
	[[ $output == *'no clear difference'* ]]
	run -3 presentstat report --fail-on worse --fail-on uneven repeats repeats
	run -2 presentstat report --fail-on worse even
	run -2 presentstat run --fail-on worse -- true
}

@test "what is not known passes no gate" {
	made 1800 1 >even
	sed 900,1000d even >holed
	run -3 presentstat report --fail-on worse even holed
	[[ $output == *'was judged in A, but not in B' ]]
	run -3 presentstat report --fail-on worse holed even
	made 1800 'if . == 100 then 6 else 1 end' | sed 900,1000d >uneven
	run -3 presentstat report --fail-on stuttering uneven
	[[ $output == *'Uneven: '*'1.7 s could not be judged'*'may be stuttering'* ]]
	run -3 presentstat report --fail-on worse even uneven
}
