#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The verdicts on recordings whose answers are known.

setup() {
	PATH=$BUILD/bin:$PATH
	cd userspace/tests/fixtures/recordings || return
}

# gives NAME FILTER EXPECTED [OPTION...]
gives() {
	output=$(presentstat report --json "${@:4}" "$1.jsonl.gz" | jq -c "(.windows | max_by(.frames)) // .crtcs[0] | $2")
	echo "$1 ${*:4}: $output"
	[ "$output" = "$3" ]
}

# says NAME WORDS [OPTION...]
says() {
	gives "$1" "if .verdict | contains(\"$2\") then true else .verdict end" true "${@:3}"
}

# lacks NAME PATTERN [OPTION...]
lacks() {
	gives "$1" "if .verdict | test(\"$2\"; \"i\") then .verdict else true end" true "${@:3}"
}

@test "every recording has its health and its blame, with and without a target" {
	local name health fps health_with_fps subject blame target count=0
	while read -r name health fps health_with_fps subject blame; do
		gives "$name" "has(\"$subject\") and (.health | test(\"^($health)$\"))" true
		target=()
		[ "$fps" = - ] || target=(--fps "$fps")
		[ "$fps" = - ] || gives "$name" ".health | test(\"^($health_with_fps)$\")" true "${target[@]}"
		[ "$blame" = - ] || gives "$name" \
			".missed | to_entries | max_by(.value) | .value > 0 and (.key | test(\"^($blame)$\"))" true "${target[@]}"
		count=$((count + 1))
	done < <(tail -n +2 answers.tsv)
	[ "$count" -eq "$(find . -name '*.gz' | wc -l)" ]
}

@test "hitches are counted, and periodic ones are called so" {
	gives one-repeat-a-second '[.cadence_breaks, (.hitch_ms_per_s | round)]' '[20,16]'
	says one-repeat-a-second '20 hitches of 17 ms, periodic, one every 1.0 s'
	says crtc-one-repeat-a-second-240hz 'periodic, one every 1.0 s'
	says window-sleeps-125ms-each-second 'periodic, one every 1.0 s'
	says window-sleeps-270ms-every-3s 'periodic, one every 3.0 s'
	gives window-sleeps-270ms-every-3s .period_s 3
	gives limiter-beats-against-display '.verdict | contains("periodic")' false
	gives weston-39-repeats .cadence_breaks 39
	gives short-animations-dropping .cadence_breaks 60
	gives short-animations-healthy .cadence_breaks 0
	gives nvidia-100ms-each-second '[.cadence_breaks, .missed["submit", "gpu", "driver"]]' '[5,25,0,0]'
	gives mpv-24fps-with-freezes '[[.worst_cadence_breaks[].gap], [.worst_pauses[].gap]]' '[[33,15,7,4],[33,15]]'
	gives mpv-24fps-with-freezes .missed.submit $((1 + 4 + 12 + 30)) --fps 24
}

@test "rates and lows are of the time in motion" {
	gives load-screen '[.fps, .low_1_fps, .low_01_fps, .moving_s, .paused_s, .duration_s] | map(round)' \
		'[60,60,60,20,8,28]'
	gives mostly-idle '[.fps, .low_1_fps, .moving_s] | map(round)' '[60,60,3]'
	gives mpv-24fps-healthy '.fps * 10 | round' 240
}

@test "freezes and stalls are named with their length" {
	says hung-for-the-last-27s 'stood still for the last 26.1 s'
	says hung-for-the-last-27s 'kms stopped submitting frames' --fps 60
	says freeze-1100ms 'Stuttering: the picture stood still twice, for up to 1.1 s'
	says video-frozen-2s 'If it was meant to move all the time, those were freezes: add --fps 24'
	says slideshow-with-freezes 'for up to 1.1 s. It averaged 12.3 fps'
	says load-screen 'It averaged 42.9 fps over the whole time'
	says flip-never-completes 'a frame stalled for 40.4 s and never reached the screen'
	gives flip-never-completes '[.stalls, .missed.submit]' '[1,0]'
	says falls-to-30-and-back 'slowed to 30 fps for 6.0 s'
}

@test "a sound driver, and a repeat that the mode forces, are not blamed" {
	gives i915-vblank-evasion .missed.driver 0
	gives i915-vblank-evasion .missed.driver 0 --fps 72
	gives typing-with-self-refresh .missed.driver 0
	gives typing-with-self-refresh .missed.driver 0 --fps 60
	gives weston-under-cpu-hogs '.missed.driver < .missed.submit / 4' true
	gives 5994-on-60 '[.missed["submit", "gpu", "driver"]]' '[0,0,0]'
	gives 5994-on-60 '[.missed["submit", "gpu", "driver"], .cadence_breaks]' '[0,0,0,0]' --fps 60000/1001
	gives 23976-on-120 .cadence_breaks 0 --fps 24000/1001
}

@test "half the refresh rate, and a display that keeps changing, are pointed out" {
	says half-rate "an even 45 fps, which is half of the display's 90 Hz"
	says half-rate "half of the display's 90 Hz" --fps 90
	gives display-blinking '[.display_changes, any(.notes[]; contains("14 times"))]' '[14,true]'
}

@test "a spell and a slowdown have their own figures, and say when they began" {
	says x11-unplayable-after-25min 'began at 25 min 0 s and lasted 90.6 s, which is 5.7% of the motion'
	says x11-unplayable-after-25min 'about 2 a second'
	gives x11-unplayable-after-25min '.worst_spell | [(.time_s, .lost_ms_per_s | round), .breaks]' '[1500,110,200]'
	TZ=UTC says window-long-app-short-compositor 'began at 2.0 s (10:26:32)'
	says window-vram-full 'beginning at 30.1 s. It averaged 70 fps. The GPU finished'
	gives window-vram-full '[(.slowdown | .time_s, .fps | round), .missed.gpu]' '[30,20,2995]'
}

@test "a steady slow rate is motion, and not typing" {
	says gpu-bound-11fps 'The GPU set that pace'
	lacks gpu-bound-11fps typing
	lacks window-video-at-15fps 'typing|--fps 60'
}

@test "frames of unknown fate are owned up to, and what is known of their time is judged" {
	local name=video-60fps-full-id-pool-compositor-stops-500ms
	says $name 'stood still 4 times, for up to 517 ms; 368 ms could not be judged'
	says $name 'The compositor delayed'
}

@test "what is recorded already is used, and no advice is given without evidence" {
	says vrr-game-cursor-forces-refreshes "cursor's, forced refreshes"
	lacks vrr-game-cursor-forces-refreshes 'limiter|generation'
	lacks vrr-game-cursor-forces-refreshes 'limiter|generation|itself' --fps 60
	says window-halved-while-mouse-moves 'The compositor delayed the frames. Meanwhile it showed other commits'
	lacks window-halved-while-mouse-moves 'lower|itself'
	says window-four-frames-of-lag 'latency was 62 ms'
	says window-compositor-starved 'Waiting for a CPU'
	lacks window-compositor-starved 'itself|extensions'
	lacks window-on-hidden-workspace 'itself|drew nothing'
	lacks window-moved-from-144-to-60 slow
	lacks window-waits-two-callbacks 'compositor' --fps 60
	lacks 24-on-120-as-6-and-4 'generation'
}

@test "what the sampler saw of real programs names their causes, and no decoy" {
	local causes='[.causes[] | [.cause, .who, .hitches]]'
	gives window-waits-for-shader-thread "$causes" '[["busy","dxvk-shader",7],["unknown",null,1]]'
	gives window-starved-by-updatedb "$causes" '[["cpu","updatedb",3],["cpu","updatedb",1],["cpu",null,1]]'
	says window-starved-by-updatedb 'while updatedb had the CPUs'
	gives window-lock-among-decoys "$causes" '[["unknown",null,6]]'
	gives foot-prints-a-log '[.rests, .cadence_breaks, .missed.app, .causes]' '[51,0,0,[]]'
}

@test "a limiter a little over the refresh rate is no better than one a little under" {
	says window-limiter-62-on-60 '16 skips of 16 ms, about 2 a second'
	output=$(presentstat report --json window-limiter-{58,62}-on-60.jsonl.gz | jq -r '.pairs[0].better')
	[ "$output" = neither ]
	output=$(presentstat report --json window-{healthy-control,limiter-62-on-60}.jsonl.gz | jq -r '.pairs[0].better')
	[ "$output" = a ]
}
