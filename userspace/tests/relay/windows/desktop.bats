#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Real clients on the real compositor that DESKTOP names.
# shellcheck disable=SC2016 # the variables of inner shells

# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash
# shellcheck source=scripts/guest/desktop.sh
. scripts/guest/desktop.sh

# In software these two animate a window's opening slowly, take a refresh or two to wake up, and
# miss one now and then.
share=1 from=0 least=30
[[ $DESKTOP != @(kwin|mutter) ]] || share=0.75 from=1s least=28

setup_file() {
	start_desktop "$DESKTOP"
	export compositor_pid user="${as_desktop_user[*]}"
	# The clock leaps while an idle guest waits for a file, and that would look like a freeze.
	as_user presentstat run -- sh -c 'window -n 30 & window -n 30; wait'
}

teardown_file() {
	kill -KILL "$compositor_pid"
	pkill -KILL -x 'logind|dbus-daemon|Xwayland' || true
}

setup() {
	cd "$(mktemp -d)" && chmod 777 .
}

teardown() {
	kill -CONT "$compositor_pid"
	pkill -x window || true
}

as_user() {
	$user "$@" 3>&-
}

measure() {
	as_user presentstat run -o run.jsonl -- "$@"
}

# beside_animation FAULT FRAMES: measures a window while that function is called with its pid.
beside_animation() {
	as_user window -t neighbour &
	measure_during "$@"
}

# measure_during FAULT FRAMES [OPTIONS]
measure_during() {
	local pid
	pause 0
	[ -p said ] || mkfifo -m 666 said
	as_user presentstat run -f -o run.jsonl -- sh -c 'echo $$; exec window -w -n $0' "${*:2}" >said &
	{
		read -r pid
		read -r _
		"$1" "$pid"
		read -r _
	} <said
	wait $!
}

# Five times, each in another phase of the refresh.
stop_briefly() {
	local wait
	for wait in 0.3 0.304 0.307 0.311 0.314; do
		pause "$wait"
		kill -STOP "$1"
		pause 0.12
		kill -CONT "$1"
	done
}

stop_compositor() {
	stop_briefly "$compositor_pid"
}

@test "beside an animating window, 1,000 healthy frames are nobody's fault" {
	beside_animation true 1005
	all_joined run.jsonl 1000
	if [ "$share" = 1 ]; then
		report_says run.jsonl '.health == "smooth" and .cadence_breaks == 0 and (.missed | add) == 0'
	else
		report_says run.jsonl '(.missed | add) == .missed.compositor and .missed.compositor < 10' --from 2s
	fi
}

@test "beside an animating window, a client that is stopped for 120 ms is the app's fault" {
	beside_animation stop_briefly 220
	report_says run.jsonl ".missed.app >= $least and .missed.app >= $share * (.missed | add)"' and
		(.verdict | test(": window was stopped"))' --from "$from"
}

@test "beside an animating window, a compositor that is stopped for 120 ms is at fault itself" {
	beside_animation stop_compositor 220
	report_says run.jsonl ".missed.compositor >= 30 and .missed.compositor >= $share * (.missed | add)"' and
		.missed.app == 0 and (.causes[0] | .link == "compositor" and .cause == "stopped")' --from "$from"
}

# These loop as Mesa's FIFO does, as a driver that waits for feedback, and on frame callbacks.
loops=('-a 3' '-a 1' '')

# It is started beforehand, since the clock leaps while a program is loaded.
prepare_cover() {
	$user window -c 3>&- &
	cover=$!
	await grep -q '^State:.T' "/proc/$cover/status"
}

cover_for_seconds() {
	pause 1
	kill -CONT "$cover"
	pause "$seconds"
	kill -KILL "$cover"
}

# once_open FILTER: of the time from the 30th frame. In software, a window is slow to open.
once_open() {
	report_says run.jsonl "$1" --from "$(jq -s '.[0].start_ns as $start
		| map(select(.type == "window_frame" and .outcome == "shown"))[30].display_ns - $start
		| . / 1e6 | floor' run.jsonl)ms"
}

no_hitch='.health == "smooth" and .pauses == 0 and .cadence_breaks == 0 and (.missed | add) == 0'

@test "a window that is covered for 1 s or 5 s has no hitch for it" {
	[[ $DESKTOP == @(kwin|mutter) ]] || skip "it is for the compositors of GNOME and KDE"
	prepare_cover
	seconds=1 cover_for_seconds
	for loop in "${loops[@]}"; do
		for seconds in 1 5; do
			prepare_cover
			measure_during cover_for_seconds $((240 + 60 * seconds)) "$loop"
			if [ "$DESKTOP" = kwin ]; then
				# It goes on showing the window, and may miss a refresh as it opens the cover.
				once_open '.pauses == 0 and .missed.app == 0 and (.missed | add) < 6'
			else
				once_open "$no_hitch and .hidden_s > $seconds - 0.3"
			fi
		done
	done
}

@test "a window that is minimised for 1 s or 5 s has no hitch for it" {
	[[ $DESKTOP == @(kwin|mutter) ]] || skip "it cannot minimise"
	as_user presentstat run --duration 3s -- window -m 30
	for loop in "${loops[@]}"; do
		for seconds in 1 5; do
			# shellcheck disable=SC2086
			as_user presentstat run -f -o run.jsonl --duration $((3 + seconds))s -- window -m 170 $loop
			once_open "$no_hitch"
		done
	done
}

stop_compositor_for_long() {
	stop_compositor
	pause 0.3
	kill -STOP "$compositor_pid"
	pause 1
	kill -CONT "$compositor_pid"
}

@test "a stopped compositor alone is at fault, whatever the program waits for" {
	for loop in "${loops[@]}"; do
		measure_during stop_compositor_for_long 400 "$loop"
		once_open '.hidden_s == 0 and .pauses == 1 and .worst_pauses[0].waited_for == "compositor"
			and all(.worst_cadence_breaks[].missed; add == .compositor and .compositor >= 6)'
	done
}

# Five times, for 200 ms each, nothing else can run.
hog_cpu() {
	local wait
	for wait in 0.3 0.304 0.307 0.311 0.314; do
		pause "$wait"
		chrt --fifo --pid 50 $BASHPID
		for ((end = ${EPOCHREALTIME/./} + 200000; ${EPOCHREALTIME/./} < end; )); do :; done
		chrt --other --pid 0 $BASHPID
	done
}

@test "beside a real-time hog, a window's report and its CRTC's agree, and neither names the driver" {
	[ "$DESKTOP" = weston ] || skip "only weston submits from the thread that waits"
	[ -e /proc/self/schedstat ] || skip "this kernel has no CONFIG_SCHED_INFO"
	beside_animation hog_cpu 220
	presentstat report --json run.jsonl | jq -en 'input | [.windows[0], .crtcs[0]] | map({health, missed, verdict})
		| debug | .[0].health == .[1].health and all(.[]; .missed.cpu >= 30 and .missed.driver == 0
			and (.verdict | test("[Ww]ait(ing|ed) for a CPU") and (test("driver") | not)))'
}

@test "an shm client's own feedback has the same times, with empty commits or without" {
	measure window -n 100 -f >own
	shown run.jsonl | diff own -
	rm run.jsonl
	measure window -n 105 -e
	all_joined run.jsonl 100
}

@test "weston-presentation-shm's own feedback agrees" {
	measure sh -c 'stdbuf -oL weston-presentation-shm -f | head -n 105' >own
	all_joined run.jsonl 100
	sed -E '1d; s/^ *([0-9]+):.*p2p +([0-9]+) us.*/\1 \2/' own >steps
	shown run.jsonl | awk 'NR > 1 { print $1, $2 - last } { last = $2 }' >ours
	[ "$(tail -n 100 steps | grep -cxFf ours)" = 100 ]
}

@test "every shown frame of mpv joins its record" {
	measure mpv --no-config --really-quiet --vo=wlshm --profile=sw-fast --ao=null --frames=48 \
		av://lavfi:testsrc2=size=160x120:rate=24
	all_joined run.jsonl 30
	report_says run.jsonl '.comm == "mpv" and (.title | test("testsrc2"))'
}

@test "mpv, which goes on drawing, loses none of its compositor's freezes" {
	pause 0
	as_user presentstat run -o run.jsonl -- mpv --no-config --vo=wlshm --profile=sw-fast --ao=null \
		--term-status-msg='at ${=time-pos}' --frames=200 av://lavfi:testsrc2=size=160x120:rate=24 \
		&>said &
	await grep -q 'at 1\.' said
	for _ in 1 2 3; do
		kill -STOP "$compositor_pid"
		pause 0.9
		kill -CONT "$compositor_pid"
		pause 1
	done
	wait $!
	report_says run.jsonl '.health == "stuttering" and .unobserved <= 12 and .hidden_s == 0
		and ([.worst_cadence_breaks[].missed | select(.compositor >= 45)] | length) == 3'
}

@test "every shown frame of an EGL client joins its record" {
	measure sh -c 'stdbuf -oL weston-simple-egl | grep -m 1 frames'
	all_joined run.jsonl 30
}

@test "every shown frame of vkcube joins its record, with FIFO and with mailbox" {
	local cube=(vkcube --wsi wayland)
	! command -v vkcube-wayland || cube=(vkcube-wayland)
	cube+=(--width 64 --height 64 --present_mode)
	# Those that are still queued when it exits are never shown.
	measure "${cube[@]}" 2 --c 70
	all_joined run.jsonl 55
	rm run.jsonl
	measure "${cube[@]}" 1 --c 1000
	all_joined run.jsonl 10
	report_says run.jsonl '.frames + .dropped + .unobserved == 1000 and .dropped > 0 and .unobserved <= 4'
}

@test "every shown frame of an X11 client joins its record through the wrapper, under its own name" {
	[ "$DESKTOP" != mutter ] || skip "mutter cannot be given the wrapper"
	as_user x-window 1 32
	as_user x-window 100000 48 >/dev/null &
	measure x-window 100 64 >/dev/null
	pkill x-window
	# It never answers for Xwayland's surfaces, so Present has to do.
	[ "$DESKTOP" != kwin ] || {
		report_says run.jsonl '.protocol == "x11" and .frames >= 95 and .times == "inferred"'
		return
	}
	all_joined run.jsonl 50
	presentstat report --json run.jsonl | jq -en 'input.windows | debug | length == 1
		and (.[0] | .comm == "x-window" and .title == "an X window" and .protocol == "xwayland")'
	as_user presentstat doctor | grep '^ok .*Xwayland is behind a relay'
}
