#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The programs that use the window library, beside a running compositor.

# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash

setup() {
	cd "$(mktemp -d)" || return
}

@test "the plain example keeps a film's time, and report calls that smooth" {
	presentstat run -o run.jsonl -- "$programs/examples/window" >said
	tail -n 60 said | awk '$NF == "(exact)" && $5 < 8.5 && $5 > -8.5 { good++ } END { exit good != 60 }'
	all_joined run.jsonl 70
	report_says run.jsonl '.health == "smooth"'
}

@test "the SDL example is paced beside EGL's own event queue" {
	[ -n "${SWAYSOCK-}" ] || skip "SDL 2.26 crashes on a weston with no seat"
	run "$programs/examples/window-sdl"
	[ "$status" = 0 ]
	[[ ${lines[-1]} == '60 frames: '[0-2]' repeated, 0 dropped' ]]
}

@test "presentstat-pace paces a window" {
	run presentstat-pace --window --length-us 33333 --frames 60
	[ "$status" = 0 ]
	[[ $output == *'interval: 33.'*'frames: 60 shown, '[0-2]' missed'* ]]
}

@test "the SDL example keeps its loop on X11" {
	[ -n "${SWAYSOCK-}" ] || skip "one compositor is enough"
	# shellcheck disable=SC2086
	run $DESKTOP_USER env SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software "$programs/examples/window-sdl"
	[[ $status == 0 && $output == *'pacing by a timer'* ]]
}
