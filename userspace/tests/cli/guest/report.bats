#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Scripted streams, recorded and reported.

setup_file() {
	modprobe vgem
}

teardown_file() {
	rmmod vgem
}

# reads SCRIPT FILTER EXPECTED [REPORT_OPTION...]
reads() {
	[ -n "$VM_ICOUNT" ] || skip "scripted times hold only under --icount"
	presentstat record -o "$BATS_TEST_TMPDIR/r" -- "$BUILD/tests/fixtures/tools/stream" "$1"
	output=$(presentstat report --json "${@:4}" "$BATS_TEST_TMPDIR/r" |
		jq -c "def hundredths: . * 100 | round; .crtcs[0] | $2")
	[ "$output" = "$3" ]
}

@test "late fences and late submits are each charged to their cause" {
	reads faults '[(.missed | .cpu //= 0), .late_frames]' '[{"submit":10,"gpu":7,"driver":0,"cpu":0},6]' --fps 60
	rm "$BATS_TEST_TMPDIR/r"
	reads faults '[(.missed | .cpu //= 0), .cadence_breaks]' '[{"submit":10,"gpu":7,"driver":0,"cpu":0},6]'
}

@test "two seconds with the display off are charged nothing" {
	reads off '[.missed["submit", "gpu", "driver"], .cadence_breaks, .pauses, .frames, (.fps | hundredths), .health]' \
		'[0,0,0,0,0,162,6000,"smooth"]' --fps 60
}

@test "a commit 1.2 periods after each flip is 30 fps on 60 Hz, with none dropped" {
	reads half-rate '[(.fps, .refresh_hz | hundredths), .dropped, .missed["submit", "gpu", "driver"], .gaps."2"]' \
		'[3000,6000,0,0,0,0,80]'
}

@test "commits alternately 1 and 12 ms after each flip show a flat 16.67 ms" {
	reads jitter '[(.frame_time_ms[] | hundredths), .gaps."1", .health]' \
		'[1667,1667,1667,1667,80,"smooth"]' --fps 60
}

@test "a new buffer every third refresh, with cursor commits between, is 20 fps" {
	reads cursor '[(.fps | hundredths), .cursor_commits, .missed["submit", "gpu", "driver"]]' '[2000,160,0,0,0]' --fps 20
}

# The first commit of a thread has no scheduler's times, and only a slow one has its worker's.
@test "the benchmark's frames have the keys that record writes" {
	[ -e /proc/self/schedstat ] || skip "this kernel has no CONFIG_SCHED_INFO"
	local keys='map(select(.id))[-1] | del(.worker_waited_ns) | keys_unsorted | join(" ")' recorded
	presentstat record -o "$BATS_TEST_TMPDIR/r" -- "$BUILD/tests/fixtures/tools/flip" --frames 3
	recorded=$(jq -rs "$keys" "$BATS_TEST_TMPDIR/r")
	[[ $recorded == *' display_ns '* ]]
	diff <(echo "$recorded") <("$BUILD/tests/fixtures/tools/recording" 3 | jq -rs "$keys")
}
