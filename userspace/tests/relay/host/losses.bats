#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# run, record and top, where they fall behind, and where relays and X servers come and go.
# shellcheck disable=SC2016 # the variables of inner shells, and jq's

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	unset DISPLAY WAYLAND_SOCKET
	XDG_RUNTIME_DIR=$(mktemp -d)
	export XDG_RUNTIME_DIR WAYLAND_DISPLAY=scripted
	started=()
	start compositor scripted wlroots >/dev/null
	await test -S "$XDG_RUNTIME_DIR/scripted"
}

teardown() {
	[ ! -S socket ] || tmux -S socket kill-server || true
	kill "${started[@]}" 2>/dev/null || true
	kill -CONT "${started[@]}" 2>/dev/null || true
	await no_relay
	rm -r "$XDG_RUNTIME_DIR"
}

start() {
	"$@" 3>&- &
	last=$!
	started+=("$last")
}

no_relay() {
	! compgen -G "$XDG_RUNTIME_DIR/presentstat-*" >/dev/null
}

start_recorder() {
	start presentstat record -o r 2>errors
	recorder=$last
	await test -s r
}

stop() {
	kill "$1"
	wait "$1" || true
}

# start_x [:NUMBER]: a server that has no compositor around it.
start_x() {
	rm -f number
	start Xvfb "$@" -displayfd 4 -noreset -nolisten tcp -screen 0 64x64x24 4>number 2>/dev/null
	server=$last
	await test -s number
	DISPLAY=:$(<number)
	export DISPLAY
	unset WAYLAND_DISPLAY
}

@test "run counts the frames of a window that came and went while it was stopped" {
	run -3 presentstat run --fail-on stuttering -o r -- bash -c '
		kill -STOP $PPID; window -t A -n 50; window -t B -r -n 33000; kill -CONT $PPID'
	presentstat report --json r | jq -en 'input.windows | map({(.title): (.frames + .dropped + .unobserved + .lost)})
		| add == {A: 50, B: 33000}'
}

@test "record --since says that history does not reach back" {
	start presentstat run -- sh -c 'window -n 5; window -r -n 33000; echo ready; exec sleep 1000' >said 2>/dev/null
	await_seconds=0.3 await grep -q ready said
	run -0 presentstat record -o r --since 1h
	[[ $output == *'frames were not measured'*'does not reach back'* ]]
	presentstat report --json r | jq -en 'input | .unmeasured[0].reason == "history"
		and .unmeasured[0].frames + ([.windows[] | .frames + .dropped + .unobserved + .lost] | add) == 33005'
	run -0 presentstat record -o now --duration 1ms
	run -1 grep unmeasured now
}

# start_relay TITLE: sets $inode to that of its socket.
start_relay() {
	start presentstat run -- window -t "$1" 2>/dev/null
	runner=$last
	await compgen -G "$XDG_RUNTIME_DIR/presentstat-*"
	inode=$(stat -c %i "$XDG_RUNTIME_DIR"/presentstat-*)
}

@test "record finds a relay whose socket has the inode of one that has just ended" {
	local inode before
	start_relay 0
	start_recorder
	await grep -q '"title":"0"' r
	# Another program can take the inode first, and some file systems never use one again.
	for try in {1..8}; do
		before=$inode
		kill -STOP "$recorder"
		stop "$runner"
		await no_relay
		start_relay "$try"
		kill -CONT "$recorder"
		await grep -q "\"title\":\"$try\"" r
		[ "$inode" != "$before" ] || return 0
	done
	skip "no inode was used again"
}

@test "record and top say that a relay came and went unread" {
	start presentstat run -- window -w >said 2>/dev/null
	await grep -q ready said
	start_recorder
	tmux -u -f /dev/null -S socket new-session -d -x 200 -y 40 sh -c 'sh -c "echo \$\$ >top; exec presentstat top"; :' 3>&-
	shows() { tmux -S socket capture-pane -p | grep "$1"; }
	await shows 'window 1'
	started+=("$(<top)")
	kill -STOP "$recorder" "$(<top)"
	presentstat run -- window -n 5
	one_relay() { [ "$(compgen -G "$XDG_RUNTIME_DIR/presentstat-*" | wc -l)" = 1 ]; }
	await one_relay
	kill -CONT "$recorder" "$(<top)"
	await grep -q '"reason":"relay_ended","frames":null' r
	await shows 'ended before it could be read'
}

@test "record returns to an X server that was away for a while" {
	start_x
	start_recorder
	start x-window 100000 32 >/dev/null 2>&1
	await grep -q '"window_frame","window":1,' r
	stop "$server"
	await grep -q '"closed"' r
	# Long enough for it to have found no server; a shorter time would only weaken the test.
	pause 2.5
	start_x "$DISPLAY"
	start x-window 100000 32 >/dev/null 2>&1
	await grep -q '"window_frame","window":2,' r
}

@test "X11 windows past the limit are counted" {
	start_x
	start_recorder
	# Each takes a place as a child of the root, and another for its frames.
	for _ in {1..135}; do start x-window 100000 8 >/dev/null 2>&1; done
	all_counted() {
		grep -v window_frame r | jq -se 'map(if .type == "unmeasured" then .windows else empty end) as $counts
			| $counts != [] and ($counts | add) + (map(.window // empty) | unique | length) >= 135'
	}
	await all_counted
}
