#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# A scripted compositor on vkms, with the habits of real ones. What it prints is the truth.

# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export WAYLAND_DISPLAY=scripted
}

teardown() {
	kill "$compositor"
	wait "$compositor" || true
	rm -f "$XDG_RUNTIME_DIR/scripted"
}

# play HABIT OPTION...
play() {
	compositor scripted "$1" kms >truth 3>&- &
	compositor=$!
	await test -S "$XDG_RUNTIME_DIR/scripted"
	presentstat run -o run.jsonl -- window "${@:2}"
}

is_the_truth() {
	jq -r 'select(.type == "window_frame" and .outcome == "shown")
		| "\(.id) \(.display_ns / 1000 | floor) \(.refresh)"' run.jsonl | diff truth -
}

@test "as weston: frames that are replaced are discarded, and the rest have DRM's times and counts" {
	play weston -n 80 -b -e
	is_the_truth
	all_joined run.jsonl 30
}

@test "the frame that is under way when the duration ends is shown and exact, and no later one is kept" {
	play weston -n 1
	presentstat run -f -o run.jsonl --duration 3s -- window
	jq -se '(.[0].start_ns + 3e9) as $deadline | map(select(.type == "window_frame"))[-1] as $last
		| $last.commit_ns <= $deadline and $last.display_ns > $deadline
		and all(.[] | select(.type == "present"); .submit_ns <= $deadline)' run.jsonl
	report_says run.jsonl '.health == "smooth" and .times == "exact" and .lost == 0 and .unobserved == 0'
}

@test "as wlroots: an empty commit after each frame loses none" {
	play wlroots -n 60 -e
	is_the_truth
	all_joined run.jsonl 60
}

@test "as mutter: refreshes are DRM's, not the compositor's own" {
	play mutter -n 60
	is_the_truth
}

@test "as KWin: refreshes are counted though the compositor gives 0, and direct scanout is told" {
	play kwin -n 60
	is_the_truth
	report_says run.jsonl '.direct_frames == 60 and .times == "exact"'
}

@test "as Hyprland: a frame that is answered a flip too soon is never called exact" {
	play hyprland -n 80 -b
	jq -r 'select(.exact) | "\(.id) \(.display_ns / 1000 | floor) \(.refresh)"' run.jsonl >exact
	[ "$(grep -cvxFf truth exact)" = 0 ]
	[ -z "$(shown run.jsonl | cut -d ' ' -f 2 | uniq -d)" ]
	report_says run.jsonl '.frames >= 30 and .dropped >= 39 and .times != "exact"'
}

@test "as gamescope: predicted times are kept, and called reported" {
	play gamescope -n 60
	awk '{ printf "%d %.0f\n", $1, $2 + 300 }' truth | diff - <(shown run.jsonl)
	report_says run.jsonl '.times == "reported" and any(.notes[]; test("match no flip"))'
}

late_fences_are_the_gpus() {
	modprobe -a vgem virtio_gpu
	# Once, so that it is in memory.
	play "$@" -n 5
	presentstat run -f -o run.jsonl -- window "${@:2}" -n 220
	report_says run.jsonl '.cadence_breaks == 5 and .missed.gpu >= 25 and .missed_maybe_gpu == 0
		and .missed.app + .missed.compositor + .missed.driver == 0 and (.verdict | test("The GPU"))'
}

@test "a late implicit fence is the GPU's fault" {
	late_fences_are_the_gpus mutter -d
}

@test "a late point of explicit sync is the GPU's fault" {
	late_fences_are_the_gpus mutter -x
}
