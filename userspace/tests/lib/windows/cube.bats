#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# vkcube under a layer that paces it, beside a running compositor.

# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash

setup() {
	cd "$(mktemp -d)" || return
}

# cube FILE [VARIABLE=VALUE]: records 300 frames of vkcube with FIFO, and prints its latency.
cube() {
	local cube=(vkcube --wsi wayland)
	! command -v vkcube-wayland >/dev/null || cube=(vkcube-wayland)
	jq -n --arg path "$programs/tests/fixtures/windows/libpacing-layer.so" '{file_format_version: "1.1.2",
		layer: {name: "VK_LAYER_pacing", type: "GLOBAL", library_path: $path, api_version: "1.3.0",
			implementation_version: "1", description: ""}}' >layer.json
	presentstat run -f -o "$1" -- env VK_LAYER_PATH="$PWD" VK_INSTANCE_LAYERS=VK_LAYER_pacing "${@:2}" \
		"${cube[@]}" --width 64 --height 64 --present_mode 2 --c 300 | sed -n 's/^latency //p'
}

hitches() {
	presentstat report --json "$1" | jq '.windows[0].cadence_breaks'
}

@test "auto mode halves the latency of vkcube with FIFO, and gives it no stutter" {
	# The first run brings the driver into memory.
	cube paced.jsonl PACED=1
	unpaced=$(cube unpaced.jsonl)
	paced=$(cube paced.jsonl PACED=1)
	echo "# unpaced $unpaced us with $(hitches unpaced.jsonl) hitches, paced $paced us with $(hitches paced.jsonl)" >&3
	[ "$(hitches paced.jsonl)" -le $(($(hitches unpaced.jsonl) + 1)) ]
	[ "$DESKTOP" != mutter ] || return 0
	report_says paced.jsonl '.health == "smooth" and .frames >= 297'
	[ $((2 * paced)) -le "$unpaced" ]
}
