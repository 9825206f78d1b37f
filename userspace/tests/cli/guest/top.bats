#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# top in a real terminal.
# shellcheck disable=SC2016 # the variables of inner shells

# shellcheck source=userspace/tests/fixtures/support/await.sh
. userspace/tests/fixtures/support/await.sh
await_seconds=0.25

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	flipper=
	launcher=
}

teardown() {
	[ ! -e pane ] || cat pane
	terminal kill-server || true
	[ -z "$flipper" ] || stop_flipper
	[ ! -d /sys/module/bochs ] || rmmod bochs
	[ ! -d /sys/module/vgem ] || rmmod vgem
	chmod 600 /dev/presentstat/card0
}

terminal() {
	tmux -u -f /dev/null -S socket "$@" 3>&-
}

stop_flipper() {
	kill -KILL "$flipper"
	wait "$flipper" || true
	flipper=
}

# shows PATTERN: the whole pane, as $pane, matches it.
shows() {
	terminal capture-pane -p >pane
	pane=$(<pane)
	# shellcheck disable=SC2053
	[[ $pane == $1 ]]
}

lacks() {
	! shows "$1"
}

# Runs presentstat in a new 80x24 terminal, as $top, under a shell that then reports.
start_top() {
	rm -f pid
	terminal new-session -d -x 80 -y 24 sh -c 'trap "" HUP; before=$(stty -g)
		sh -c "echo \$\$ >pid; exec $0"; echo $? >status
		[ "$(stty -g)" = "$before" ] && echo "restored after $(cat status)" && read -r _' \
		"$launcher presentstat $*"
	await shows '*q quit*'
	top=$(<pid)
}

# Succeeds if top writes nothing while it wakes up four times.
is_silent() {
	local before
	before=$(grep wchar "/proc/$top/io")
	await has_woken $(($(wakeups "$top") + 4))
	[ "$(grep wchar "/proc/$top/io")" = "$before" ]
}

has_woken() {
	(($(wakeups "$top") >= $1))
}

@test "top follows a client through a stall, a reset, resizes and hotplug" {
	modprobe vgem
	"$BUILD/tests/fixtures/tools/flip" --frames 0 --hz 59.94 --hold-while hold --name $'a\e[2J\n\xff%s' \
		>events 3>&- &
	flipper=$!
	await test -s events
	start_top
	await shows "card 0 (vkms)*fps on 59.940 Hz*Last frame from   a�?2J��%s ($flipper)*│*█*"

	: >hold
	await shows '*Stuttering: a frame has been stalled for*'
	rm hold
	await shows '*Stuttering*The GPU finished*GPU [1-9]*│*│*│* g*q quit*'
	terminal send-keys r
	await shows '*GPU 0,*'

	kill -STOP "$flipper"
	await shows 'card 0*has stood*'
	[[ $pane != *Smooth* ]]

	modprobe bochs
	await shows 'card 0 (vkms)*│*bochs*, CRTC *: off*'
	terminal resize-window -x 1 -y 1
	await is_silent
	terminal resize-window -x 7 -y 1
	await shows 'card 0'
	terminal resize-window -x 50 -y 5
	await shows 'card 0*more ↓'
	terminal send-keys -N 9 NPage
	await shows '*bochs*more ↑'
	terminal resize-window -x 80 -y 24
	rmmod bochs
	await lacks '*bochs*'
	await shows 'card 0*q quit*unseen o:compositor'

	await is_silent
	terminal send-keys q
	await shows 'restored after 0'
}

@test "top and report agree on one run" {
	[ -n "$VM_ICOUNT" ] || skip "scripted times hold only under --icount"
	local row
	modprobe vgem
	# Its history must not hold earlier tests' frames.
	rmmod presentstat
	insmod "$PRESENTSTAT_KO"
	# First, since the guest's clock can leap past top's ten seconds while it loads a program.
	start_top
	terminal resize-window -x 200 -y 40
	"$BUILD/tests/fixtures/tools/stream" faults-and-stay 3>&- &
	flipper=$!
	await sh -c 'presentstat stats | grep -q "no frame shown in the last"'
	presentstat record -o r --since 1m
	presentstat report r >text
	await shows '*6 hitches*each second)*pauses 1*Missed refreshes  submit 10, GPU 7, driver 0*q quit*'
	cat text
	grep -F "$(grep -oE '(Uneven|Stuttering): 6 hitches[^;]*' text)" pane
	for row in Displayed Stutter 'Missed refreshes' Frames; do
		grep -Fx -- "$(grep "^  $row  " text)" pane
	done
}

@test "top says that it lost access, rests, and goes on when access returns" {
	chmod 644 /dev/presentstat/card0
	launcher='setpriv --reuid 65534 --regid 65534 --clear-groups'
	start_top
	await shows '*card 0 (vkms)*'
	chmod 600 /dev/presentstat/card0
	await shows '*Access to the cards was lost*'
	await is_silent
	chmod 644 /dev/presentstat/card0
	await shows '*card 0 (vkms)*'
	terminal send-keys q
	await shows '*lost access to /dev/presentstat/card0*restored after 0'
}

@test "on a pipe, top follows a display through a stall and a freeze" {
	modprobe vgem
	"$BUILD/tests/fixtures/tools/flip" --frames 0 --hold-while hold >events 3>&- &
	flipper=$!
	await test -s events
	await_line() { presentstat top | sed -u 400q | grep -m 1 -E "$1"; }
	await_line '^[a-z]+ [0-9.]+ fps, .* \(Virtual-1\)$'
	: >hold
	await_line '^stalled for .* \(Virtual-1\)$'
	rm hold
	await_line '^stuttering .*, GPU late \(Virtual-1\)$'
	kill -STOP "$flipper"
	await_line '^no frame since [0-9:]{8} \(Virtual-1\)$'
	presentstat top --json | head -n 1 | jq -en 'input.crtcs[]
		| select(.connector == "Virtual-1") | .since_frame_s >= 1 and .frames > 0'
}

@test "top restores its terminal on a signal, and ends when it vanishes" {
	start_top top --card 0 --fps 30
	kill -TERM "$top"
	await shows 'restored after 0'
	rm status

	start_top top
	terminal kill-server
	await test -s status
	[ "$(<status)" = 0 ]
}
