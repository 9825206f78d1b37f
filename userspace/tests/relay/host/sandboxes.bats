#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Programs that reach a scripted compositor by another socket: a sandbox's, or gamescope's.
# shellcheck disable=SC2016 # the variables of inner shells

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash
PATH=$programs/tests/relay/host:$PATH

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	unset DISPLAY WAYLAND_SOCKET WAYLAND_DISPLAY GAMESCOPE_WAYLAND_DISPLAY
	XDG_RUNTIME_DIR=$(mktemp -d)
	export XDG_RUNTIME_DIR
	mkfifo go
}

only_compositor_is_left() {
	[ "$(find "$XDG_RUNTIME_DIR" -mindepth 1 ! -name 'scripted*')" = '' ]
}

teardown() {
	# For whatever still waits.
	echo 1<>go
	kill "$compositor" || true
	await only_compositor_is_left
	rm -r "$XDG_RUNTIME_DIR"
}

# start_compositor HABIT VARIABLE
start_compositor() {
	compositor scripted "$1" >truth 3>&- &
	compositor=$!
	await test -S "$XDG_RUNTIME_DIR/scripted"
	export "$2=scripted"
}

measure() {
	presentstat run -f -o run.jsonl -- "$@" 3>&-
}

@test "a program in a sandbox is measured, under its own name" {
	start_compositor wlroots WAYLAND_DISPLAY
	measure enclose "$PWD/box" window -n 30 2>report
	cut -d ' ' -f 1,2 truth | diff - <(shown run.jsonl)
	report_says run.jsonl '.frames == 30'
	grep -E '^window \([0-9]+\), window 1' report
}

@test "it sees the same globals as without us, also in a run inside a run" {
	start_compositor wlroots WAYLAND_DISPLAY
	enclose | grep security_context
	enclose "$PWD/plain" enclose >alone
	run -1 grep security_context alone
	measure enclose "$PWD/once" enclose | diff alone -
	measure presentstat run -o inner.jsonl -- enclose "$PWD/twice" sh -c 'enclose; window -n 60' | diff alone -
	report_says run.jsonl '.frames == 60'
	report_says inner.jsonl '.frames + .unobserved == 60'
}

@test "beside a sandbox, no socket of the relay's leads into it, and its own leads nowhere else" {
	start_compositor wlroots WAYLAND_DISPLAY
	enclose >open
	measure enclose "$PWD/box" sh -c 'echo ready; read -r _ <go' >said &
	await grep -q ready said
	# The kernel still lists the name that the compositor's listener had.
	local name
	name=$(grep -oF "$XDG_RUNTIME_DIR/.presentstat" /proc/net/unix)
	run -1 compgen -G "$name*"
	[ "$(find "$XDG_RUNTIME_DIR" -type s ! -name 'presentstat-*' -printf '%f\n' | sort | xargs)" = 'scripted wayland-9' ]
	WAYLAND_DISPLAY=wayland-9 enclose | diff open -
	WAYLAND_DISPLAY=$PWD/box enclose | diff <(grep -v security_context open) -
	echo >go
	wait $!
}

@test "the relay stays for a sandbox that has yet to connect, whatever its environment" {
	start_compositor wlroots WAYLAND_DISPLAY
	# No descendant of the command's, as with what a portal starts.
	measure sh -c 'echo ready; read -r _ <go' >said 2>report &
	local runner=$!
	await grep -q ready said
	mkfifo later
	WAYLAND_DISPLAY=wayland-9 enclose "$PWD/box" sh -c 'echo enclosed; read -r _ <later; window -n 3' >said 3>&- &
	await grep -q enclosed said
	echo >go
	wait $runner
	echo >later
	wait $!
	grep 'left a program running' report
}

@test "a sandbox cannot reach a compositor that has taken the place of its own" {
	start_compositor wlroots WAYLAND_DISPLAY
	measure enclose "$PWD/box" sh -c 'echo ready; read -r _ <go; ! enclose' >said &
	local runner=$!
	await grep -q ready said
	kill "$compositor"
	wait "$compositor" || true
	rm "$XDG_RUNTIME_DIR/scripted"
	start_compositor wlroots WAYLAND_DISPLAY
	echo >go
	wait $runner
	[ "$(<said)" = ready ]
}

@test "under gamescope only its own variable changes, and what connects by that is measured" {
	start_compositor gamescope GAMESCOPE_WAYLAND_DISPLAY
	local look='env | grep -v ^_='
	for empty in '' WAYLAND_DISPLAY=; do
		env DISPLAY=far:0 $empty sh -c "$look" | sed s/=scripted/=wayland-9/ >expected
		env DISPLAY=far:0 $empty presentstat run -f -o run.jsonl -- sh -c "$look" | diff expected -
	done
	measure sh -c 'WAYLAND_DISPLAY=$GAMESCOPE_WAYLAND_DISPLAY exec window -n 30'
	report_says run.jsonl '.frames + .unobserved == 30 and .times == "reported"
		and any(.notes[]; test("predictions"))'
}

@test "in a compositor inside gamescope, gamescope's variable is left alone" {
	start_compositor wlroots WAYLAND_DISPLAY
	[ "$(GAMESCOPE_WAYLAND_DISPLAY=gamescope-0 measure printenv {,GAMESCOPE_}WAYLAND_DISPLAY | xargs)" = 'wayland-9 gamescope-0' ]
}

@test "the relay stays for any process that has its name as gamescope's" {
	start_compositor gamescope GAMESCOPE_WAYLAND_DISPLAY
	measure sh -c 'echo ready; read -r _ <go' >said 2>report &
	local runner=$!
	await grep -q ready said
	mkfifo later
	GAMESCOPE_WAYLAND_DISPLAY=wayland-9 sh -c 'echo started; read -r _ <later; WAYLAND_DISPLAY=wayland-9 window -n 3' >said 3>&- &
	await grep -q started said
	echo >go
	wait $runner
	echo >later
	wait $!
}

@test "a Flatpak keeps the name by which it lets gamescope's socket in, and run says what that costs" {
	start_compositor gamescope GAMESCOPE_WAYLAND_DISPLAY
	ln -s "$(command -v printenv)" flatpak
	[ "$(measure env ./flatpak GAMESCOPE_WAYLAND_DISPLAY 2>report)" = scripted ]
	grep 'from a Flatpak will not be seen' report
}
