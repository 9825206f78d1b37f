#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# A newcomer's first commands, in a Debian 13 that has only git and make; then in the same system,
# made to look like others. Each test goes on from the one before.
# The clone is of HEAD: commit a change to have it tested here.
# shellcheck disable=SC2016

setup_file() {
	[ "$(id -u)" = 0 ] || return 0
	scripts/deps bootstrap install-test
	export ROOT=$BATS_FILE_TMPDIR/root
	scripts/root/create trixie "$ROOT" git make
	git clone -q --bare "file://$PWD" "$ROOT/srv/presentstat.git"
	inside 'git config --system safe.directory "*"; useradd -m user'
}

setup() {
	[ "$(id -u)" = 0 ] || skip "debootstrap and chroot need root"
}

inside() {
	scripts/root/enter "$ROOT" bash -ec "$1" 2>&1
}

as_user() {
	scripts/root/enter --user 1000:1000:1000 "$ROOT" env -C /home/user HOME=/home/user \
		bash -ec "$1" 2>&1
}

# disguise ID [ID_LIKE]
disguise() {
	rm "$ROOT/etc/os-release"
	printf '%s\n' "ID=$1" "ID_LIKE=\"${2-}\"" VERSION_ID=44 >"$ROOT/etc/os-release"
}

demo_ran() {
	grep -x '  Smooth: an even 59.9 fps.' <<<"$output"
	grep -x '  mpv submitted the frame late.' <<<"$output"
	[ "$status" = 0 ]
}

@test "Debian 13: without root, make names what is missing" {
	run as_user 'git clone -q file:///srv/presentstat.git; make -C presentstat'
	[[ $status != 0 && $output == *'sudo apt install gcc libc6-dev meson '*' scdoc'* ]]
}

@test "Debian 13: make installs what it needs, also for a staged installation" {
	inside 'git clone -q file:///srv/presentstat.git /root/presentstat; cd /root/presentstat
		make -s; build/bin/presentstat --version
		make install DESTDIR=/tmp/staged; test -f /tmp/staged/usr/local/share/man/man1/presentstat.1'
}

@test "Debian 13: make demo" {
	run inside 'make -C /root/presentstat demo'
	demo_ran
}

@test "with a space in the checkout's path, the demo is refused before anything is written" {
	run as_user 'git clone -q file:///srv/presentstat.git "My Projects/ps"; make -C "My Projects/ps" demo'
	[[ $status != 0 && $output == *"cannot work in '/home/user/My Projects/ps'"* ]]
	[ -z "$(as_user 'git -C "My Projects/ps" status --porcelain --ignored')" ]
	[ "$(ls "$ROOT/home/user")" = $'My Projects\npresentstat' ]
	[ ! -e "$ROOT/home/user/.cache" ]
}

@test "a user installs under their home from there, deletes the checkout and reads a recording" {
	run as_user 'make -C "My Projects/ps" install'
	[[ $status != 0 && $output == *'cannot write to /usr/local/bin'*'PREFIX=$HOME/.local'* ]]
	cp userspace/tests/fixtures/recordings/mpv-24fps-with-freezes.jsonl.gz "$ROOT/tmp/run.jsonl.gz"
	cp userspace/examples/statistics.c "$ROOT/tmp"
	as_user 'make -s -C "My Projects/ps" install-userspace PREFIX=$HOME/.local; rm -rf "My Projects"'
	as_user '.local/bin/presentstat report --fps 24 /tmp/run.jsonl.gz' | grep '^  Stuttering'
	as_user 'export PKG_CONFIG_PATH=.local/lib/pkgconfig
		cc -o /tmp/statistics /tmp/statistics.c $(pkg-config --cflags --libs presentstat)'
	as_user 'make -C presentstat uninstall-userspace "PREFIX=~/.local"'
	[ -z "$(find "$ROOT/home/user/.local" ! -type d)" ]
}

@test "elsewhere, make names what is missing in the words of the package manager" {
	inside 'apt-get install -y --no-install-recommends sudo debootstrap binutils
		echo "user ALL=NOPASSWD: ALL" >/etc/sudoers.d/user
		mkdir /opt/held
		mv /usr/bin/{apt,apt-*,dpkg,dpkg-*,qemu-*,weston,mpv} /usr/sbin/debootstrap \
			/usr/lib/*/pkgconfig/json-c.pc /etc/debian_version /opt/held'
	disguise cachyos arch
	run as_user 'make -C presentstat'
	[[ $status != 0 && $output == *$'sudo pacman -S --needed json-c\n'* && $output != *apt* ]]
	disguise unheard-of
	run as_user 'make -C presentstat install PREFIX=$HOME/.local'
	[[ $status != 0 && $output == *'apt install libjson-c-dev'*dnf*pacman* ]]
	disguise fedora
	run as_user 'make -C presentstat'
	[[ $status != 0 && $output == *$'sudo dnf install json-c-devel\n'* ]]
	inside 'mv /opt/held/json-c.pc /usr/share/pkgconfig'
	as_user 'make -s -C presentstat'
}

@test "elsewhere, make demo runs in a private Debian root and leaves the user's files the user's" {
	install /dev/stdin "$ROOT/usr/bin/dnf" <<-'END'
		#!/bin/sh
		[ "$*" = 'install -y debootstrap' ] && mv /opt/held/debootstrap /usr/sbin
	END
	# The kernel has been fetched once already.
	inside 'mv /root/.cache /home/user; chown -R user: /home/user/.cache
		sed -i "s| /root/| /home/user/|" /home/user/.cache/presentstat/kernels/*/build/Makefile'
	run as_user "umask 077; DEBIAN_MIRROR=$(cut -d ' ' -f 2 "$ROOT/etc/apt/sources.list") make -C presentstat demo"
	demo_ran
	as_user 'cd presentstat; build/bin/presentstat report --fps 24 build/demo/mpv.jsonl' | grep Stuttering
	[ -z "$(find "$ROOT/home/user/presentstat" ! -uid 1000)" ]
}
