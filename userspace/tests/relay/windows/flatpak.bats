#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# A real Flatpak, built offline, on the real compositor that DESKTOP names.
# shellcheck disable=SC2016 # the variables of inner shells

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash
# shellcheck source=scripts/guest/desktop.sh
. scripts/guest/desktop.sh

app=org.test.Game

as_user() {
	$user "$@" 3>&-
}

# The runtime is this system's libraries, for those programs.
install_application() {
	local runtime=org.test.Runtime
	mkdir -p runtime/{files,usr/{bin,lib,lib64}} app/{files/bin,export}
	cp "$@" app/files/bin/
	cp /bin/{sh,sleep} /sbin/ldconfig runtime/usr/bin/
	ldd "$@" /bin/sh | awk '/=> \// { print $3 }' | sort -u | xargs cp -L -t runtime/usr/lib/
	cp -L /lib64/ld-linux-*.so.2 runtime/usr/lib64/
	printf '%s\n' '[Runtime]' name=$runtime >runtime/metadata
	printf '%s\n' '[Application]' name=$app "runtime=$runtime/$(uname -m)/master" command=sh \
		'[Context]' 'sockets=wayland;x11;' >app/metadata
	as_user flatpak build-export --runtime repo runtime
	as_user flatpak build-export repo app
	as_user flatpak --user remote-add --no-gpg-verify local repo
	as_user flatpak --user install --noninteractive local $runtime $app
}

# Flatpak leaves out of its bus proxy's root what it cannot statfs(), and over 9p that is /lib64.
wrap_bus_proxy() {
	export FLATPAK_DBUSPROXY=$PWD/bus-proxy
	printf '#!%s sh\nexec %s %s "$@"\n' "$(command -v busybox)" "$(realpath /lib64/ld-linux-*.so.2)" \
		"$(command -v xdg-dbus-proxy)" | install /dev/stdin "$FLATPAK_DBUSPROXY"
}

setup_file() {
	start_desktop "$DESKTOP"
	export compositor_pid user="${as_desktop_user[*]}"
	setup
	export HOME=$PWD FLATPAK_USER_DIR=$PWD/flatpak
	# Flatpak needs a system bus to find that there are no parental controls. On the
	# compositor's, it would wait for ever for an answer.
	unset DBUS_SESSION_BUS_ADDRESS
	DBUS_SYSTEM_BUS_ADDRESS=$(as_user dbus-daemon --session --fork --print-address 4>&-)
	export DBUS_SYSTEM_BUS_ADDRESS
	wrap_bus_proxy
	install_application "$programs"/tests/{fixtures/windows/{,x-}window,relay/host/{enclose,ask-portal}}
	# The clock leaps while an idle guest waits for a file, and that would look like a freeze.
	measure flatpak run $app -c 'window -n 30'
	cd "$OLDPWD" || return
}

teardown_file() {
	kill -KILL "$compositor_pid"
	pkill -KILL -x 'logind|dbus-daemon|Xwayland' || true
}

setup() {
	cd "$(mktemp -d)" && chmod 777 .
}

measure() {
	as_user presentstat run -f -o run.jsonl -- "$@"
}

# with_portal COMMAND...: on a bus of its own, which starts the portal outside the command.
with_portal() {
	as_user dbus-run-session -- "$@"
}

@test "every frame that it shows is exact, and its window has its own name and pid" {
	measure flatpak run $app -c 'window -n 120' 2>report
	all_joined run.jsonl 100
	report_says run.jsonl '.times == "exact" and .frames + .dropped == 120'
	grep -E '^window \([0-9]{3,}\), window 1, "window"$' report
	run -1 grep -E 'left a program|not measured|may be missing' report
}

@test "it sees the same globals as without us, and not the one for making sandboxes" {
	as_user flatpak run $app -c enclose >alone
	grep wl_compositor alone
	measure flatpak run $app -c enclose | diff alone -
	run -1 grep security_context alone
	as_user "$programs/tests/relay/host/enclose" >outside
	echo "# $(wc -l <alone) of $(wc -l <outside) globals" >&3
	[[ $DESKTOP != @(sway|kwin) ]] || grep security_context outside
}

@test "a window of what its portal starts is measured too" {
	with_portal presentstat run -o run.jsonl -- flatpak run $app -c 'ask-portal window -n 120'
	all_joined run.jsonl 100
}

@test "so is an X11 window of that" {
	[ "$DESKTOP" != mutter ] || skip "this mutter has no Xwayland"
	with_portal presentstat run -o run.jsonl -- flatpak run $app -c 'ask-portal x-window 300 64' 2>report
	report_says run.jsonl '.frames >= 60'
	grep -E '^x-window ' report
}
