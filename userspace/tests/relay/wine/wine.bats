#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The X11 programs that need more than the other tests install.

# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash
# shellcheck source=scripts/guest/desktop.sh
. scripts/guest/desktop.sh

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	kill "$compositor_pid"
	wait "$compositor_pid" || true
}

@test "on Xorg, with no set-up, every frame has the time that Present gave its program" {
	mkdir -p xorg.conf.d
	printf '%s\n' 'Section "Device"' 'Identifier "vkms"' 'Driver "modesetting"' \
		'Option "kmsdev" "/dev/dri/card0"' 'Option "AccelMethod" "none"' EndSection >xorg.conf
	/usr/lib/xorg/Xorg :5 vt3 -config "$PWD/xorg.conf" -logfile "$PWD/log" -noreset \
		-xkbdir /usr/share/X11/xkb 3>&- &
	compositor_pid=$!
	export DISPLAY=:5
	await x-window 0 8
	presentstat run -o run.jsonl -- x-window 200 64 >own
	shown run.jsonl | diff own -
	report_says run.jsonl '.comm == "x-window" and .protocol == "x11" and .frames == 200
		and .refresh_hz > 50 and .latency_ms.p50 > 0'
	presentstat export -o run.csv run.jsonl
	[ "$(grep -c '^x-window,' run.csv)" = 199 ]
	presentstat run -- x-window 10 64 copy 2>&1 | grep 'draws without the Present extension'

	# Nobody asked to measure this program, so its title stays out of the file.
	presentstat record -o all.jsonl -- x-window 30 64
	report_says all.jsonl '.comm == "x-window" and .title == null and .frames >= 29'
}

@test "every shown frame of a Direct3D 9Ex program under Wine joins its record" {
	export WINEPREFIX=$PWD/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' HOME=$PWD
	mkdir prefix
	ln -s "$BUILD/wine/prefix/drive_c" prefix/
	cp -a "$BUILD"/wine/prefix/{dosdevices,*.reg,.update-timestamp} prefix/
	start_desktop weston
	presentstat run -o run.jsonl -- wine "$BUILD/wine/d3d9.exe"
	all_joined run.jsonl 50
	presentstat report --json --process d3d9.exe run.jsonl |
		jq -en 'any(input.windows[]; .frames >= 50 and .title == "a Direct3D window")'
}
