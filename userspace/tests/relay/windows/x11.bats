#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# X11 programs on the real compositor that DESKTOP names, with nothing set up. Inferred times are
# judged by the pixels that were flipped.
# shellcheck disable=SC2016 # the variables of inner shells, and jq's

# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash
# shellcheck source=scripts/guest/desktop.sh
. scripts/guest/desktop.sh

# In software these two miss a refresh now and then, and mutter queues its pictures unseen.
share=1 right=99 drifts=0
[[ $DESKTOP != @(kwin|mutter) ]] || share=0.75
[ "$DESKTOP" != mutter ] || right=90
# With no GPU, Xwayland 22 completes frames by a 60 Hz timer, which drifts against the display. That
# makes short hitches of its own, and one of them may begin a compositor's stall.
has_timer=$(Xwayland -version 2>&1 | grep 'Version 22\.' || true)
[ -z "$has_timer" ] || share=0.75 right=80 drifts=2

setup_file() {
	# The test driver has two displays, and can tear.
	if [ "$DESKTOP" = sway ]; then
		insmod "$VM_MODULES/fakegpu.ko" crtcs=2 habit=amdgpu
		DESKTOP_CARD=$(basename /sys/bus/platform/devices/fakegpu/drm/card*)
	fi
	XWAYLAND=Xwayland start_desktop "$DESKTOP"
	export compositor_pid user="${as_desktop_user[*]}" card=${DESKTOP_CARD:-card0}
	export SWAYSOCK=$XDG_RUNTIME_DIR/sway-ipc.65534.$compositor_pid.sock
	# The clock leaps while an idle guest waits for a file, and that would look like a freeze.
	as_user window -n 30
	# Some compositors end an Xwayland that has no clients.
	as_user x-window -u 2000000000 1000 8 >/dev/null &
	as_user presentstat run -o /dev/null -- x-window -d 20 64
}

teardown_file() {
	kill -KILL "$compositor_pid"
	pkill -KILL -x 'logind|dbus-daemon|Xwayland|x-window|mutter-x11-fram' || true
}

setup() {
	cd "$(mktemp -d)" && chmod 777 .
	pause 0
}

teardown() {
	kill -CONT "$compositor_pid"
	pkill -x 'glass|window' || true
	[ "$DESKTOP" != sway ] || as_user swaymsg -q 'output * mode 640x480; focus output left'
}

as_user() {
	$user "$@" 3>&-
}

# measure_during ACTION FRAMES [OPTION...]: ACTION is called once the window is under way.
measure_during() {
	local glass
	[ -p said ] || mkfifo -m 666 said
	glass "${card#card}" >truth 3>&- &
	glass=$!
	as_user presentstat run -f -o run.jsonl -- x-window -w "${@:3}" "$2" 96 >said 2>report &
	{
		read -r _
		"$1"
		read -r _
	} <said
	wait $!
	kill "$glass"
	# The window before may still have been on the screen.
	jq -sc 'if .[0].id > .[1].id then .[1:][] else .[] end' truth >own-truth
	[ -s own-truth ]
	jq -c --slurpfile truth own-truth --arg run "${*:2}" 'select(.type == "window_frame") | .id as $id
		| (first($truth[] | select(.id == $id)).display_ns // null) as $true
		| select(.display_ns or $true) | {$run, id, off: (if .display_ns and $true then .display_ns - $true else .outcome end)}' \
		run.jsonl >scores
	cat scores >>"$BATS_FILE_TMPDIR/scores"
}

# mostly_right FILE: of the frames that were on the screen, or are said to have been.
mostly_right() {
	jq -sre --argjson least "$right" 'map(select(.off != 0)) as $wrong
		| "# \(length - ($wrong | length)) of \(length) have the right refresh" as $score
		| if length >= 990 and ($wrong | length) <= length * (100 - $least) / 100 then
			$score, ($wrong | group_by(.run)[] | "#   \(length) wrong with \(.[0].run)")
		else "\($score): \($wrong | group_by(.run) | map([length, .[:4]]))\n" | halt_error end' "$1" >&3
}

needs_callbacks() {
	[ -z "$has_timer" ] || skip "this Xwayland counts by a timer"
}

needs_sway() {
	[ "$DESKTOP" = sway ] || skip "only sway is told to change its displays"
}

stop_compositor() {
	local wait
	for wait in 0.3 0.304 0.307 0.311 0.314; do
		pause "$wait"
		kill -STOP "$compositor_pid"
		pause 0.12
		kill -CONT "$compositor_pid"
	done
}

@test "1,000 healthy frames are nobody's fault, and have the refreshes that showed them" {
	measure_during true 1010 -u 2600
	mostly_right scores
	report_says run.jsonl '.protocol == "x11" and .inferred_frames >= 1000
		and .latency_ms.p50 > 0 and (.notes[0] | test("inferred"))'
	if [ "$share" = 1 ]; then
		report_says run.jsonl '.health == "smooth" and .cadence_breaks == 0 and (.missed | add) == 0'
	else
		report_says run.jsonl '(.missed | add) == .missed.compositor + .missed.cpu and (.missed | add) < 10' --from 3s
	fi
}

@test "a program's stalls are its own, whether it waits for each frame or queues two" {
	for ahead in 1 2; do
		measure_during true 230 -u 4400 -s 130 -a $ahead
		report_says run.jsonl ".missed.app >= 20 and .missed.app >= $share * (.missed | add)"' and
			(.causes[0] | .link == "app" and .cause == "sleep")'
	done
}

@test "a stopped compositor's stalls are the compositor's, whatever the program waits for" {
	for ahead in 1 2 0; do
		measure_during stop_compositor $((ahead ? 220 : 600)) -u 5200 -a $ahead
		report_says run.jsonl ".missed.compositor >= 28 and .missed.compositor >= $share * (.missed | add)
			and .missed.app <= $drifts"' and (.verdict | test("The GPU or the compositor delayed| was stopped"))' --from 2s
	done
}

@test "a compositor that is stopped for longer than Xwayland waits is still at fault" {
	stop_for_long() {
		kill -STOP "$compositor_pid"
		pause 2.5
		kill -CONT "$compositor_pid"
	}
	measure_during stop_for_long 330 -u 1900
	report_says run.jsonl '.pauses == 1 and .hidden_s < 0.01 and .missed.app == 0
		and .worst_pauses[0].waited_for == "compositor"'
}

@test "unsynced, copied, decorated and slow frames are inferred too, beside another animation" {
	needs_callbacks
	# If it came up later, it could cover the painted number.
	read -r _ < <(as_user window -w)
	measure_during true 500 -u 6100 -a 0
	measure_during true 130 -u 21000 -a 0
	measure_during true 150 -u 3700 -c
	measure_during true 130 -u 27000 -a 0 -c
	measure_during true 150 -u 2200 -d
	measure_during true 150 -u 13500
	measure_during true 150 -u 3300 -f
	report_says run.jsonl '.times == "inferred"'
}

@test "a window that is out of sight has no hitch for it" {
	needs_callbacks
	case $DESKTOP in
	sway)
		hide() { as_user swaymsg -q 'workspace elsewhere' && pause 3 && as_user swaymsg -q 'workspace back_and_forth'; }
		measure_during hide 200 -u 2000
		;;
	kwin | mutter) as_user presentstat run -o run.jsonl --duration 8s -- x-window -m 170 100000 96 >/dev/null ;;
	*) skip "it cannot hide a window" ;;
	esac
	report_says run.jsonl '.health == "smooth" and .pauses == 0 and .hidden_s > 2' --from 2s
}

@test "a window is followed to another display, while the first goes on animating" {
	needs_sway
	as_user window &
	move() { as_user swaymsg -q '[title="an X window"] move container to output right'; }
	measure_during move 400 -u 2900
	[ "$(jq 'select(.type == "window_frame").crtc // empty' run.jsonl | uniq | wc -l)" = 2 ]
}

@test "144 and 240 Hz are smooth, and stalls there are the program's" {
	needs_sway
	needs_callbacks
	for hz in 144 240; do
		as_user swaymsg -q "output * mode --custom 640x480@${hz}Hz"
		measure_during true 400 -u 1300
		report_says run.jsonl ".times == \"inferred\" and .fps > 0.97 * $hz and .health == \"smooth\""
		measure_during true 400 -u 2300 -s 40 -a 0
		report_says run.jsonl '.missed.app >= 0.95 * (.missed | add) and .missed.app > 30'
	done
}

@test "variable refresh and tearing are followed" {
	needs_sway
	needs_callbacks
	as_user swaymsg -q 'output * adaptive_sync on'
	measure_during true 200 -u 23000 -a 0 -f
	as_user swaymsg -q 'output * adaptive_sync off'
	report_says run.jsonl '.times == "inferred" and .vrr_frames > 150'
	as_user swaymsg -q 'output * allow_tearing yes; output * max_render_time off; for_window [title="an X window"] allow_tearing yes'
	measure_during true 400 -u 7000 -a 0 -f
	report_says run.jsonl '.times == "inferred" and .async_frames > 300 and .fps > 100'
}

@test "over all of those runs, frames have the refreshes that showed them" {
	mostly_right "$BATS_FILE_TMPDIR/scores"
}
