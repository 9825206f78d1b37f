# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# Sourced in a guest: weston on a card, with its log in $VM_OUT.

start_seatd() {
	export LIBSEAT_BACKEND=seatd
	[ ! -S /run/seatd.sock ] || return 0
	# It writes a line to that file descriptor once it listens.
	read -r _ < <(SEATD_VTBOUND=0 exec seatd -n 4 4>&1 &>/dev/null 3>&-)
}

# start_weston CARD [OPTION...]: returns once weston takes clients.
start_weston() {
	# Tries, not seconds: under --icount the clock leaps while the guest waits for a file.
	local tries=3000 seat=()
	cat >/tmp/weston.ini <<-END
		[shell]
		startup-animation=none
		panel-position=none
		[xwayland]
		path=$(command -v "${XWAYLAND:-Xwayland}")
		[output]
		name=Virtual-1
		mode=640x480
	END
	export WAYLAND_DISPLAY=weston
	# Debian 12's weston takes a terminal itself. Debian 13's needs a seat daemon.
	if [[ $(weston --version) == 'weston 10.'* ]]; then
		seat=(--tty=2)
	else
		start_seatd
	fi
	: >"$VM_OUT/weston.log"
	weston --backend=drm-backend.so --drm-device="$1" "${seat[@]}" "${WESTON_RENDERER---use-pixman}" \
		--continue-without-input --idle-time=0 --config=/tmp/weston.ini \
		--socket=$WAYLAND_DISPLAY "${@:2}" &>"$VM_OUT/weston.log" 3>&- &
	weston_pid=$!
	# Its socket is there sooner, even if it then fails.
	until grep -q "launching '.*weston-desktop-shell'" "$VM_OUT/weston.log"; do
		if ((!tries--)) || ! kill -0 "$weston_pid" 2>/dev/null; then
			echo 'weston did not start:' | cat - "$VM_OUT/weston.log" >&2
			return 1
		fi
		sleep 0.1
	done
}

stop_weston() {
	kill "$weston_pid"
	wait "$weston_pid"
}
