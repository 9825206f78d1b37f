#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# top on windows, with no module: its lines, its JSON, a small terminal, and the guide's recipes.
# shellcheck disable=SC2016 # the variables of inner shells, and jq's

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash
# shellcheck source=userspace/tests/fixtures/support/docs.sh
. userspace/tests/fixtures/support/docs.sh

# A busy host can make anything stutter.
judged='^(smooth|uneven|stuttering) [0-9.]+ fps, '

setup() {
	[ ! -d /dev/presentstat ] || skip "the module is loaded, so displays would be measured too"
	unset DISPLAY WAYLAND_SOCKET
	XDG_RUNTIME_DIR=$(mktemp -d)
	export XDG_RUNTIME_DIR WAYLAND_DISPLAY=scripted XDG_STATE_HOME=$XDG_RUNTIME_DIR/state
	cd "$XDG_RUNTIME_DIR" || return
	started=() user=()
}

teardown() {
	[ "$PWD" = "${XDG_RUNTIME_DIR-}" ] || return 0
	tail -n 24 lines errors pane 2>/dev/null || true
	[ ! -S socket ] || tmux -S socket kill-server || true
	kill "${started[@]}" 2>/dev/null || true
	kill -CONT "${started[@]}" 2>/dev/null || true
	await no_relay
	rm -r "$XDG_RUNTIME_DIR"
}

no_relay() {
	! compgen -G "$XDG_RUNTIME_DIR/presentstat-*" >/dev/null
}

start() {
	"${user[@]}" "$@" 3>&- &
	last=$!
	started+=("$last")
}

start_compositor() {
	start compositor scripted wlroots >/dev/null
	await test -S scripted
}

# play ARGUMENT...: a window, whose pid is $game.
play() {
	start presentstat run -o /dev/null -- window "$@" &>/dev/null
	game=$(await pgrep -P "$last" -x window)
	started+=("$game")
}

says() {
	tail -n 1 lines | grep -E "$1"
}

# overhear PROGRAM: from now on, what it prints is also added to "lines".
overhear() {
	mkdir -p bin
	printf '#!/bin/sh\n%s "$@" | tee -a %s/lines\n' "$(command -v "$1")" "$PWD" >"bin/$1"
	chmod +x "bin/$1"
	: >lines
}

# Prints the pid of each top that this test has started, however indirectly.
tops() {
	local pid
	for pid in $(pgrep -f '^[^ ]*presentstat[^ ]* top'); do
		grep -qsxzF "XDG_RUNTIME_DIR=$XDG_RUNTIME_DIR" "/proc/$pid/environ" && echo "$pid"
	done | grep ''
}

no_top() {
	! tops
}

@test "the line waits for a game, and follows it through a freeze to its end" {
	start presentstat top >lines 2>errors
	await says '^nothing to measure$'
	start_compositor
	play -s 100 -t secret
	await says '^stuttering [0-9.]+ fps, longest [0-9.]+ m?s.* \(window\)$'
	kill -STOP "$game"
	await says '^no frame since [0-9:]{8} \(window\)$'
	kill -KILL "$game"
	await says '^nothing to measure$'
	[ "$(grep -c 'not loaded' errors)" = 1 ]
	run ! grep secret lines
}

@test "top ends quietly when its reader goes, and not so on a full disk" {
	start_compositor
	play -w
	await compgen -G 'presentstat-*'
	run -0 --separate-stderr bash -o pipefail -c 'presentstat top | head -n 1'
	# shellcheck disable=SC2154 # run sets it
	[[ $stderr != *write* ]]
	run -1 sh -c 'presentstat top --json >/dev/full'
	[[ ${lines[-1]} == *'cannot write to standard output: No space left on device' ]]
	run -1 presentstat top --card 0
}

@test "each line of JSON has a report's keys and three more, and the recipe reads it" {
	start_compositor
	presentstat run -o recording -- window -n 70
	presentstat report --json recording >report.json
	play -t $'a"\e\nb'
	start presentstat top --json --fps 30 >lines
	await grep -q '"frames":[1-9][0-9]' lines
	grep -m 1 '"frames":[1-9][0-9]' lines | jq -en --slurpfile report report.json '
		input | $report[0] as $report | keys == ($report + {unix_ms: 0, line: 0} | keys)
		and (.windows[0] | keys) == ($report.windows[0] + {since_frame_s: 0} | keys)
		and .windows[0].title == "a\"\u001b\nb" and (.line | test("\\(window\\)"))
		and .target_fps == 30 and .truncated == false and (.unix_ms / 1000 - now | fabs) < 600'
	block guide/desktop 'In a script' sh >script
	timeout 60 sh script | grep -m 1 -E '^\["window","[a-z]+",[0-9.]+\]$'
}

@test "an X11 window's title is not printed" {
	start Xvfb -displayfd 1 -screen 0 64x64x24 >number 2>/dev/null
	await test -s number
	DISPLAY=:$(<number)
	export DISPLAY
	unset WAYLAND_DISPLAY
	start x-window 100000 32 &>/dev/null
	start presentstat top --json >lines
	await grep -q '"comm":"x-window","title":null' lines
	tmux -u -f /dev/null -S socket new-session -d presentstat top 3>&-
	await shows '*x-window*X11 window 1, "*'
}

shows() {
	tmux -S socket capture-pane -p >pane
	# shellcheck disable=SC2053
	[[ $(<pane) == $1 ]]
}

@test "two windows and the whole footer fit into 80 by 24" {
	local window='window*  Stuttering: *fps, 1% low*│'
	start_compositor
	play -s 100
	play -s 150
	await compgen -G 'presentstat-*'
	tmux -u -f /dev/null -S socket new-session -d -x 80 -y 24 presentstat top \; set status off 3>&-
	await shows "*$window*$window*"$'\nq quit  r reset  a all\ns:submit g:GPU d:driver*o:compositor'
	tmux -S socket send-keys a
	await shows $'*Missed refreshes*\nq quit  r reset  a fit *more ↓\ns:submit*o:compositor'
	tmux -S socket resize-window -x 40 -y 24
	await shows $'*more ↓\ns:submit*\n*o:compositor'
}

@test "the recipe for swaybar draws the line, and ends with the bar" {
	command -v sway >/dev/null || skip "sway is not installed"
	overhear uniq
	printf '#!/bin/sh\nWAYLAND_DEBUG=1 exec swaybar "$@" 2>%s/requests\n' "$PWD" >bin/bar
	chmod +x bin/bar
	{ echo 'xwayland disable' && block guide/desktop 'A status bar' conf | sed '1a swaybar_command bar'; } >config
	if [ "$UID" = 0 ]; then
		user=(setpriv --reuid nobody --regid nogroup --clear-groups)
		"${user[@]}" presentstat --version || skip "sway refuses root, and others cannot run this build"
		chown -R nobody .
	fi
	start env -u WAYLAND_DISPLAY PATH="$PWD/bin:$PATH" HOME="$PWD" WLR_BACKENDS=headless \
		WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 sway -c config &>errors
	local sway=$last before
	await says '^nothing to measure$'
	await grep -q 'attach(wl_buffer' requests
	start_compositor
	play
	await says "$judged.*\(window\)$"
	before=$(grep -c 'attach(wl_buffer' requests)
	kill -STOP "$game"
	await says '^no frame since'
	redrawn() { (($(grep -c 'attach(wl_buffer' requests) > before)); }
	await redrawn
	tops
	kill "$sway"
	await no_top
}

@test "the recipe for MangoHud shows the line while it is live, and leaves nothing behind" {
	command -v mangohud >/dev/null || skip "MangoHud is not installed"
	local runner file top
	overhear head
	block guide/game 'In MangoHud' sh >bin/with-figures
	chmod +x bin/with-figures
	mkdir -p .config/MangoHud
	block guide/game 'In MangoHud' ini >.config/MangoHud/MangoHud.conf
	start weston --backend=headless-backend.so --use-pixman --socket=scripted --no-config &>/dev/null
	await test -S scripted
	start env -u XDG_CONFIG_HOME PATH="$PWD/bin:$PATH" HOME="$PWD" \
		with-figures vkcube-wayland --width 128 --height 128 &>errors
	runner=$last
	await says '^[a-z ]+ [0-9.]+ fps.* \(vkcube-wayland\)$'

	file=$(sed -zn 's/^FIGURES=//p' "/proc/$(pgrep -P "$runner" vkcube)/environ" | tr -d '\0')
	[ "$(stat -c %a "$file")" = 600 ]
	as_overlay() { FIGURES=$file sh -c "$(sed -n 's/^exec=//p' .config/MangoHud/MangoHud.conf)" | grep .; }
	is_blank() { ! as_overlay; }
	top=$(tops)
	started+=("$top")
	kill -STOP "$top"
	await is_blank
	kill -CONT "$top"
	await as_overlay

	kill "$runner"
	await no_top
	[ ! -e "$file" ]
	run ! grep 'left a program' errors
}
