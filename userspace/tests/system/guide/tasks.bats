#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The guide's commands, as they are printed there, on weston.

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash
# shellcheck source=userspace/tests/fixtures/support/docs.sh
. userspace/tests/fixtures/support/docs.sh
# shellcheck source=scripts/guest/weston.sh
. scripts/guest/weston.sh

setup() {
	export HOME=$BATS_TEST_TMPDIR
	unset XDG_STATE_HOME DISPLAY
	cd || return
}

teardown() {
	pkill -x window || true
	[ -z "${weston_pid-}" ] || stop_weston
}

# follow PAGE HEADING LANGUAGE [SED_SCRIPT]
follow() {
	block "${@:1:3}" | sed "${4-}" >script
	[ -s script ] && sh -e script 3>&-
}

# write_program NAME COMMAND
write_program() {
	printf '#!/bin/sh\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

@test "a game: it is run, also as Steam would, looked at, and compared" {
	start_weston card0
	write_program game 'exec window -s 150 -n 250'
	run -0 follow guide/game 'Run it' sh
	[[ $output == *'Stuttering: '* ]]
	run -0 follow guide/game 'In Steam' sh 's|%command%|./game 2>/dev/null|'
	[[ $output == *'Stuttering: '* ]]
	follow guide/game 'Look closer' sh
	grep -q Stuttering game.html
	write_program game '[ -e after.jsonl ] || exec window -s 150 -n 250; exec window -n 250'
	run -0 follow guide/game 'Did a change help?' sh
	[[ $output == *'B is better'* ]]
}

@test "a desktop: it is watched and recorded, and a stutter is saved afterwards" {
	start_weston card0
	window -s 100 3>&- &
	run -0 follow guide/desktop 'Record it' sh
	[[ $output == *'Stuttering: '*'weston submitted the frames late'* ]]
	run -0 follow guide/rare-stutter 'It has just happened' sh
	[[ $output == *'Stuttering: '*'by the clock'* ]]
	{ await grep -qs Stuttering screen >&2 && echo q; } | TERM=xterm LC_ALL=C.UTF-8 \
		script -eqfc "stty rows 24 cols 80; $(block guide/desktop 'Watch it' sh)" screen >/dev/null
}

@test "a desktop: the line for a bar is like the example" {
	start_weston card0
	ln -s "$(command -v window)" game
	presentstat run --duration 20s -- ./game &>/dev/null 3>&- &
	local runner=$!
	presentstat top | head -n 30 | tee lines
	has_lines_like "$(block guide/desktop 'A status bar' text)" "$(<lines)"
	wait $runner
}

@test "a rare stutter: a part of a long run is judged and cut out" {
	start_weston card0
	presentstat run --duration 275s -- window -p 25 2>/dev/null
	run -0 follow guide/rare-stutter 'Cut it out' sh
	[[ $output == *'30.0 s'* ]]
	report_says part.jsonl.zst '.frames >= 745 and .frames <= 755 and .title == null'
}

@test "a rare stutter: the module takes the longer history" {
	local parameter
	block guide/rare-stutter 'It has just happened' conf >presentstat.conf
	parameter=$(modprobe -C presentstat.conf -c | sed -n 's/^options presentstat //p')
	rmmod presentstat
	insmod "$PRESENTSTAT_KO" "$parameter"
	presentstat record -o - --duration 10ms | jq -se 'any(.ring_records == 8 * 8192)'
}

@test "real hardware: the three commands show the module, the join and the fences" {
	modprobe vgem
	WESTON_RENDERER=--backend=drm-backend.so start_weston card0
	run -0 follow guide/hardware '1. The module' sh
	[ "${lines[-1]}" = "$(block guide/hardware '1. The module' text)" ]
	# Vulkan in software has no fences, so a client that has them stands in for the cube.
	write_program vkcube-wayland 'exec window -d'
	PATH=$PWD:$PATH run -0 follow guide/hardware '2. The join' sh
	has_lines_like "$(block guide/hardware '2. The join' text)" "$output"
	report_says check.jsonl '.frames > 100 and .exact_frames == .frames'
	run -0 follow guide/hardware '3. The fences' sh
	echo "# $output" >&3
	has_lines_like "$(block guide/hardware '3. The fences' text)" "$output"
	jq -en 'input | .timed == .shown and .waited > 0 and .impossible == 0' <<<"$output"
}
