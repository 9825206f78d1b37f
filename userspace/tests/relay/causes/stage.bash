# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# Sourced in a guest: sway, a slow disk and a limited cgroup. Only this set-up is root's.

# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash
# shellcheck source=scripts/guest/desktop.sh
. scripts/guest/desktop.sh
PATH=$programs/tests/fixtures/game:$PATH

set_stage() {
	modprobe null_blk gb=1 memory_backed=1 irqmode=2 completion_nsec=3000000
	mount -t cgroup2 none /sys/fs/cgroup
	echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
	mkdir /sys/fs/cgroup/limited
	echo 50000 150000 >/sys/fs/cgroup/limited/cpu.max
	XWAYLAND=Xwayland start_desktop sway
	modprobe virtio_gpu modeset=1
	chown nobody /dev/nullb0 /dev/dri/renderD128
	chmod 777 "$VM_OUT"
	export compositor_pid user="${as_desktop_user[*]}"
	as_user window -n 30
	# Xwayland would end with its last client. And the clock leaps while a file is first read.
	as_user x-window -u 2000000000 1000 8 >/dev/null &
	play /dev/null -n 1 -x 1 hog
	play /dev/null -n 1 gpu
}

clear_stage() {
	kill -KILL "$compositor_pid"
	pkill -KILL -x 'Xwayland|x-window' || true
}

as_user() {
	$user "$@" 3>&-
}

# play FILE OPTION... FAULT: what run says goes to $VM_OUT/said, and what the game prints to
# $BATS_FILE_TMPDIR/printed.
play() {
	(
		[ "${*: -1}" != quota ] || echo $BASHPID >/sys/fs/cgroup/limited/cgroup.procs
		as_user presentstat run -f -o "$1" -- game -f /dev/nullb0 -p "$compositor_pid" "${@:2}"
	) >"$BATS_FILE_TMPDIR/printed" 2>"$VM_OUT/said"
}
