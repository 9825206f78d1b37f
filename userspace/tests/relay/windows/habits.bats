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

# start_compositor HABIT [kms]
start_compositor() {
	compositor scripted "$@" >truth 3>&- &
	compositor=$!
	await test -S "$XDG_RUNTIME_DIR/scripted"
}

# play HABIT OPTION...
play() {
	start_compositor "$1" kms
	presentstat run -f -o run.jsonl -- window "${@:2}"
}

is_the_truth() {
	flipped run.jsonl | diff truth -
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
	report_says run.jsonl '.direct_frames == 60'
}

@test "as mutter: refreshes are DRM's, not the compositor's own" {
	play mutter -n 60
	is_the_truth
}

@test "as KWin: refreshes are counted though the compositor gives 0, and direct scanout is unknown" {
	play kwin -n 60
	is_the_truth
	report_says run.jsonl '.direct_frames == null and .times == "exact"'
}

@test "as KWin: a latch that is far before the submit leaves the program's hitches the program's" {
	play kwin -n 5
	for sleep in 20 24 28; do
		presentstat run -f -o run.jsonl -- window -n 220 -s $sleep
		report_says run.jsonl '.cadence_breaks == 5 and .missed.app >= 5 and (.missed | add) == .missed.app'
	done
}

@test "as mutter and KWin: frames that queue behind barriers are all shown, and are smooth" {
	for habit in mutter kwin; do
		[ $habit = mutter ] || teardown
		play $habit -n 120 -a 3
		is_the_truth
		report_says run.jsonl '.frames == 120 and .dropped == 0 and .health == "smooth"'
	done
}

@test "as Hyprland: a frame that is answered a flip too soon is never called exact" {
	play hyprland -n 80 -b
	jq -r 'select(.exact) | "\(.id) \(.display_ns / 1000 | floor) \(.refresh)"' run.jsonl >exact
	[ "$(grep -cvxFf truth exact)" = 0 ]
	[ -z "$(shown run.jsonl | cut -d ' ' -f 2 | uniq -d)" ]
	report_says run.jsonl '.frames >= 30 and .dropped >= 39 and .times != "exact"'
}

@test "as gamescope: predicted times give way to the flips that follow them" {
	play gamescope -n 60
	is_the_truth
	report_says run.jsonl '.times == "inferred" and .direct_frames == null and any(.notes[]; test("inferred"))'
}

@test "as gamescope: so they do if the relay reads answers only after its flip" {
	start_compositor gamescope kms
	chrt --fifo --pid 10 "$compositor"
	pause 0
	mkfifo said
	presentstat run -f -o run.jsonl -- window -w -a 3 -n 240 >said &
	{
		read -r _
		relay=$(pgrep -nx presentstat-rel)
		for _ in {1..20}; do
			kill -STOP "$relay"
			pause 0.014
			kill -CONT "$relay"
			pause 0.041
		done
		read -r _
	} <said
	wait $!
	shown_as_in truth run.jsonl 235
	jq -se 'any(.type == "window_frame" and .answer_ns > .display_ns)' run.jsonl
}

@test "as gamescope in a window: its predictions are kept, and called reported" {
	start_compositor gamescope
	presentstat run -o run.jsonl -- window -f -n 60 >told
	diff told <(shown run.jsonl)
	report_says run.jsonl '.times == "reported" and any(.notes[]; test("match no flip"))'
}

@test "as gamescope: measuring goes on, though it frees no feedback that it discards" {
	play gamescope -n 1500 -b -f >/dev/null
	report_says run.jsonl '.dropped >= 745 and .unobserved <= 2'
}

# during WAIT ACTION OPTION...: does that to the compositor three times, once the window is running.
during() {
	pause 0
	mkfifo said
	# Or this shell's own work would make frames late.
	chrt --fifo --pid 10 "$compositor"
	# A timer that happened to tick at the latch would make hitches of its own.
	read -r _ flipped_us _ <truth
	chrt --fifo 10 presentstat run -f -o run.jsonl -- window -w -o "$flipped_us" "${@:3}" >said &
	{
		read -r _
		pause 0.2
		for _ in 1 2 3; do
			kill "-$2" "$compositor"
			pause "$1"
			kill "-${2/STOP/CONT}" "$compositor"
			pause 1.2
		done
		read -r _
	} <said
	wait $!
	rm said
}

@test "as gamescope: its freezes are its own, and a game's stalls the game's" {
	play gamescope -n 1
	during 0.2 STOP -a 3 -n 360
	report_says run.jsonl '.times == "inferred" and .missed.compositor >= 30 and .missed.app == 0'
	presentstat run -f -o run.jsonl -- window -a 3 -s 150 -n 300
	report_says run.jsonl '.missed.app >= 30 and .missed.compositor == 0'
}

@test "as mutter: a covered window is nobody's fault, whatever its program waits for" {
	play mutter -n 30
	for loop in '' '-a 1' '-a 3' '-p 60'; do
		# shellcheck disable=SC2086
		during 1 USR1 -n 500 $loop
		report_says run.jsonl '.health == "smooth" and (.missed | add) == 0 and .pauses == 0
			and (.hidden_s - 3 | fabs) < 0.3 and any(.notes[]; test("covered or minimised"))'
	done
}

@test "as mutter: a window that is suspended 3 s after it was covered is hidden from the start" {
	play mutter -n 30
	during 3.5 USR1 -n 950 -a 3
	report_says run.jsonl '.health == "smooth" and (.missed | add) == 0 and (.hidden_s - 10.5 | fabs) < 0.3'
}

@test "a player on a timer, which frees few ids, still has every freeze of its compositor" {
	play mutter -n 30
	for seconds in 0.2 0.28; do
		during $seconds STOP -n 500 -p 60
		report_says run.jsonl '.health == "stuttering" and .cadence_breaks == 3 and .missed.app == 0
			and .missed.compositor >= 150 * '$seconds' and any(.notes[]; test("object id"))'
	done
}

@test "a quota on the program and its relay is not the compositor's fault" {
	[ -e /proc/self/schedstat ] || skip "this kernel has no CONFIG_SCHED_INFO"
	play mutter -n 30
	mkdir cgroup
	mount -t cgroup2 none cgroup
	echo +cpu >cgroup/cgroup.subtree_control
	mkdir cgroup/game
	echo '130000 200000' >cgroup/game/cpu.max
	# shellcheck disable=SC2016
	presentstat record -f -o run.jsonl -- sh -c 'echo $$ >cgroup/game/cgroup.procs
		exec presentstat run -- sh -c "while :; do :; done & window -n 150; kill \$!" 2>/dev/null'
	umount cgroup
	report_says run.jsonl '.missed.cpu >= 20 and .missed.compositor <= .missed.cpu / 10'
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

@test "for explicit sync the relay opens the compositor's GPU, and no other" {
	modprobe -a vgem virtio_gpu
	play mutter -x -n 5
	presentstat run -- window -x -w >said 3>&- &
	await grep -q ready said
	[ "$(readlink "/proc/$(pgrep -nx presentstat-rel)"/fd/* | grep /dev/dri)" = \
		"/dev/dri/$(basename /sys/bus/pci/drivers/virtio-pci/*/drm/renderD*)" ]
	kill $!
	wait $! || true
}
