#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# gamescope's real Vulkan layer, as in a gamescope session. gamescope itself refuses a software
# driver, so Xvfb and the scripted compositor stand in for it. What that prints is the truth.

# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash

setup_file() {
	local number
	read -r number < <(exec Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 320x240x24 2>/dev/null 3>&- 4>&-)
	export DISPLAY=:$number GAMESCOPE_WAYLAND_DISPLAY=gamescope-0 ENABLE_GAMESCOPE_WSI=1
	export XDG_DATA_DIRS=$GAMESCOPE_LAYER:/usr/share
	xprop -root -format GAMESCOPE_XWAYLAND_SERVER_ID 32c -set GAMESCOPE_XWAYLAND_SERVER_ID 0
	# The clock leaps while an idle guest waits for a file, so the first run does not count.
	BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR setup
	cube fifo 10
	teardown
	cd "$OLDPWD" || return
}

teardown_file() {
	pkill -x Xvfb
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	compositor gamescope-0 gamescope kms >truth 3>&- &
	compositor=$!
	await test -S "$XDG_RUNTIME_DIR/gamescope-0"
}

teardown() {
	kill "$compositor"
	wait "$compositor" || true
	rm -f "$XDG_RUNTIME_DIR/gamescope-0"
}

# cube MODE FRAMES
cube() {
	local -A modes=([mailbox]=1 [fifo]=2)
	presentstat run -o run.jsonl -- vkcube --wsi xcb --width 64 --height 64 \
		--present_mode "${modes[$1]}" --c "$2" 2>report 3>&-
	grep 'Gamescope WSI.*flip: true' report
}

only_window_is() {
	presentstat report --json run.jsonl | jq -en --arg name "$1" 'input.windows | map(.comm) == [$name]'
}

@test "a game is one window under its own name, and each frame has the flip that showed it" {
	cube fifo 300
	only_window_is vkcube
	shown_as_in truth run.jsonl 290
	report_says run.jsonl '.times == "inferred" and .dropped == 0 and .health == "smooth"'
}

@test "of a game that outruns the display, every frame is counted, and none gets a wrong flip" {
	cube mailbox 600
	only_window_is vkcube
	shown_as_in truth run.jsonl 0
	report_says run.jsonl '.frames + .dropped + .unobserved == 600'
	# gamescope keeps the id of each feedback that it discards, and vkcube frees no more.
	grep 'presentstat could not ask' report
}

@test "a game that the layer does not take is seen through the X server, once" {
	presentstat run -o run.jsonl -- x-window 200 64 >/dev/null
	only_window_is x-window
	report_says run.jsonl '.protocol == "x11" and .frames >= 60'
}
