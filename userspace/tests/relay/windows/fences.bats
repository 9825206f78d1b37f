#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# weston takes dma-bufs only with its OpenGL renderer, which compiles shaders as windows appear.

# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash
# shellcheck source=scripts/guest/weston.sh
. scripts/guest/weston.sh

teardown() {
	stop_weston
}

@test "on weston, beside an animating window, a late vgem fence is the GPU's fault" {
	cd "$BATS_TEST_TMPDIR"
	modprobe vgem
	WESTON_RENDERER=--backend=drm-backend.so start_weston card0
	window -t neighbour 3>&- &
	window -d -n 30
	presentstat run -o run.jsonl -- window -d -n 220
	all_joined run.jsonl 200
	report_says run.jsonl '.missed.app == 0 and .missed.gpu >= 25
		and any(.causes[]; .cause == "gpu_wait" and .hitches >= 4)
		and any(.worst_cadence_breaks[]; .missed.gpu >= 5 and (.missed | add) == .missed.gpu)'
}
