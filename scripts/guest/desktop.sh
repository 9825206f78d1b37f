# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# Sourced in a guest: a real compositor on vkms. Its Xwayland is $XWAYLAND, or behind the relay.

# shellcheck source=scripts/guest/weston.sh
. scripts/guest/weston.sh

# await_desktop SOCKET
await_desktop() {
	local tries=6000
	compositor_pid=$!
	export WAYLAND_DISPLAY=$1
	until [ -S "$1" ]; do
		if ((!tries--)) || ! kill -0 "$compositor_pid"; then
			cat "$VM_OUT/desktop.log" >&2
			return 1
		fi
		sleep 0.1
	done
}

start_weston_desktop() {
	start_weston card0 --xwayland
	compositor_pid=$weston_pid
}

# It refuses to be root. So do its clients then, since a relay serves only its own user.
start_sway_desktop() {
	local card=${DESKTOP_CARD:-card0}
	export XDG_RUNTIME_DIR=/run/nobody
	as_desktop_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
	install -d -m 700 -o nobody "$XDG_RUNTIME_DIR"
	chown nobody /dev/{dri,presentstat}/"$card"
	start_seatd
	chmod 666 /run/seatd.sock
	printf '%s\n' 'output * mode 640x480' 'default_border none' 'swaybg_command -' \
		'for_window [title=".*"] floating enable' >/tmp/sway.conf
	WLR_RENDERER=pixman WLR_BACKENDS=drm WLR_LIBINPUT_NO_DEVICES=1 WLR_DRM_DEVICES=/dev/dri/$card \
		WLR_XWAYLAND=$(command -v "$XWAYLAND") \
		"${as_desktop_user[@]}" sway -c /tmp/sway.conf &>"$VM_OUT/desktop.log" 3>&- &
	await_desktop "$XDG_RUNTIME_DIR/wayland-1"
}

# One bus serves as the system's and the session's.
start_logind() {
	DBUS_SYSTEM_BUS_ADDRESS=$(dbus-daemon --session --fork --print-address 3>&- 4>&-)
	export DBUS_SYSTEM_BUS_ADDRESS DBUS_SESSION_BUS_ADDRESS=$DBUS_SYSTEM_BUS_ADDRESS
	export XDG_SESSION_ID=guest HOME=/tmp
	read -r _ < <(exec "$BUILD/tests/fixtures/windows/logind" 3>&- 4>&- 2>/dev/null)
}

start_kwin_desktop() {
	start_logind
	mkdir /tmp/wrapper
	ln -s "$(command -v "$XWAYLAND")" /tmp/wrapper/Xwayland
	PATH=/tmp/wrapper:$PATH KWIN_COMPOSE=Q KWIN_DRM_DEVICES=/dev/dri/card0 kwin_wayland --drm \
		--xwayland --no-lockscreen --no-global-shortcuts --no-kactivities \
		&>"$VM_OUT/desktop.log" 3>&- &
	await_desktop "$XDG_RUNTIME_DIR/wayland-0"
}

start_mutter_desktop() {
	local x11=()
	# It cannot be given another Xwayland.
	[ "$XWAYLAND" = Xwayland ] || x11=(--no-x11)
	start_logind
	# What udev would have noted of the card.
	mkdir -p /run/udev/{data,tags/seat}
	printf '%s\n' I:1 G:seat Q:seat V:1 >/run/udev/data/c226:0
	touch /run/udev/tags/seat/c226:0
	# In software, each frame of a window's animation takes a tenth of a second.
	MUTTER_DEBUG_DISABLE_ANIMATIONS=1 GSETTINGS_BACKEND=memory mutter --wayland "${x11[@]}" \
		&>"$VM_OUT/desktop.log" 3>&- &
	await_desktop "$XDG_RUNTIME_DIR/wayland-0" || return
	# Its cookie is written before its first answer.
	"$BUILD/tests/fixtures/windows/window" -n 1
	XAUTHORITY=$(compgen -G "$XDG_RUNTIME_DIR/.mutter-Xwaylandauth.*" || true)
	export XAUTHORITY
}

# start_scripted_desktop HABIT
start_scripted_desktop() {
	"$BUILD/tests/fixtures/windows/compositor" scripted "$1" kms &>"$VM_OUT/desktop.log" 3>&- &
	await_desktop "$XDG_RUNTIME_DIR/scripted"
}

# start_desktop NAME: sets compositor_pid, and as_desktop_user to what runs a command as its user.
start_desktop() {
	local XWAYLAND=${XWAYLAND:-presentstat-xwayland}
	as_desktop_user=(env)
	install -d -m 1777 /tmp/.X11-unix
	"start_${1%:*}_desktop" "${1#*:}"
	export DISPLAY=:0
}
