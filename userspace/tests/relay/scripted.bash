# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# For tests of presentstat run with no module, each in a runtime and a state directory of its own.
# shellcheck disable=SC2034 # the tests' own variables

# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	unset DISPLAY WAYLAND_SOCKET
	XDG_RUNTIME_DIR=$(mktemp -d)
	export XDG_RUNTIME_DIR WAYLAND_DISPLAY=scripted XDG_STATE_HOME=$PWD/state
	compositor='' stray='' x_server=''
}

teardown() {
	[ -z "$stray" ] || kill -KILL "$stray" 2>/dev/null || true
	[ ! -s strays ] || xargs kill -KILL <strays 2>/dev/null || true
	[ -z "$x_server" ] || kill "$x_server"
	[ -z "$compositor" ] || kill "$compositor"
	# Whatever happened, the relay goes and leaves nothing behind.
	await no_relay
	rm -r "$XDG_RUNTIME_DIR"
}

relay_pid() {
	pgrep -f "^presentstat-relay $XDG_RUNTIME_DIR "
}

no_relay() {
	! { compgen -G "$XDG_RUNTIME_DIR/presentstat-*" || compgen -G "$XDG_RUNTIME_DIR/wayland-*"; } >/dev/null
}

start_compositor() {
	compositor scripted "${1:-wlroots}" >truth 3>&- &
	compositor=$!
	await test -S "$XDG_RUNTIME_DIR/scripted"
}

# In place of the compositor.
start_x() {
	Xvfb -displayfd 4 -noreset -nolisten tcp -screen 0 64x64x24 4>number 2>/dev/null 3>&- &
	x_server=$!
	await test -s number
	DISPLAY=:$(<number)
	export DISPLAY
	unset WAYLAND_DISPLAY
}

# start_run ARGUMENT...: returns once a window has had 60 frames; the program writes to "said".
start_run() {
	presentstat run "$@" >said 2>report 3>&- &
	runner=$!
	await grep -q ready said
}
