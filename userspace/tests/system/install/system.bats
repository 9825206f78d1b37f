#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Installation on a fresh Debian 12: first in a chroot, then in a guest that boots it.
# The clone is of HEAD: commit a change to have it tested there.

here=userspace/tests/system/install

setup_file() {
	export WORK=$BATS_FILE_TMPDIR
	[ "$(id -u)" = 0 ] || return 0
	scripts/deps vm bootstrap install-test
	FRESH=$("$here/fresh-root")
	export FRESH
	make -s deb
	mkdir "$WORK/release"
	git archive 8c80efd | tar -x -C "$WORK/release"
	env -u BUILD make -s -C "$WORK/release" deb
	copy_root "$WORK/chroot"
}

setup() {
	[ "$(id -u)" = 0 ] || skip "debootstrap and chroot need root"
}

copy_root() {
	cp -a --reflink=auto "$FRESH" "$1"
	mkdir "$1"/srv/{,released-}debs
	cp "$BUILD"/deb/*.deb "$1/srv/debs"
	cp "$WORK"/release/build/*.deb "$1/srv/released-debs"
}

in_chroot() {
	"$here/in-root" "$WORK/chroot" bash -ec "$1" 2>&1
}

# add_kernel RELEASE SED_SCRIPT FILE: the stock kernel's headers, with one file edited.
add_kernel() {
	in_chroot "mkdir /lib/modules/$1
		cp -aT /usr/src/linux-headers-*-amd64 /usr/src/$1
		ln -s /usr/src/$1 /lib/modules/$1/build
		sed -i '$2' /usr/src/$1/$3"
}

# passed CHECK: the guest said so.
passed() {
	grep -qx "passed $1" "$WORK/guest.log" && return
	sed -n "/^checking $1\$/,/^failed/p" "$WORK/guest.log" | tail -n 40
	false
}

# It also leaves the released module's objects in the compiler's cache.
@test "the released packages install, and can be purged" {
	# shellcheck disable=SC2016 # the inner shell's
	in_chroot 'dpkg -i /srv/released-debs/*.deb
		dkms status | grep -x "presentstat/0.1.0, .*: installed"
		cd /usr/share/doc/libpresentstat-dev/examples
		cc -o /srv/pace pace/*.c common/*.c $(pkg-config --cflags --libs presentstat libdrm)
		cd /
		dpkg --purge presentstat-{dkms,tools} libpresentstat{0,-wayland0,-dev}'
}

@test "kernels that cannot have the module fail neither our packages nor their own hooks" {
	local kernel hooks
	add_kernel 5.10.0-old '' .config
	add_kernel 6.1.0-bare /CONFIG_DYNAMIC_FTRACE=/d .config
	add_kernel 6.99.0-changed '1i #error an interface has changed' include/generated/autoconf.h
	run in_chroot 'dpkg -i /srv/debs/*.deb'
	[ "$status" = 0 ]
	grep 'not built for 5.10.0-old, which is older' <<<"$output"
	grep 'not built for 6.1.0-bare, which .* lacks' <<<"$output"
	grep 'the build for 6.99.0-changed failed' <<<"$output"
	in_chroot 'dkms status' | grep -x 'presentstat/.*-amd64, x86_64: installed'

	for kernel in 5.10.0-old 6.1.0-bare 6.99.0-changed; do
		for hooks in postinst.d header_postinst.d; do
			in_chroot "run-parts --exit-on-error --regex '^(dkms|presentstat)$' \
				--arg=$kernel /etc/kernel/$hooks" | grep "^presentstat: .* for $kernel"
		done
	done
}

@test "a kernel that comes later gets the module" {
	add_kernel 6.1.0-later '' .config
	in_chroot 'run-parts --exit-on-error --arg=6.1.0-later /etc/kernel/header_postinst.d
		test -f /lib/modules/6.1.0-later/updates/dkms/presentstat.ko'
}

@test "the guest boots three times and its kernel does not warn" {
	copy_root "$WORK/guest"
	# Emulated compiling takes minutes, so the guest's DKMS finds the chroot's objects cached.
	cp -a "$WORK/chroot/root/.cache" "$WORK/guest/root/"
	cp "$WORK/chroot/srv/pace" "$WORK/guest/srv/"
	"$here/boot-root" "$WORK/guest" "$WORK/guest.log"
	[ "$(grep -cx 'passed quiet_kernel' "$WORK/guest.log")" = 3 ]
}

@test "packages: they install and DKMS builds the module" { passed packages_install; }
@test "packages: the module is loaded after a reboot" { passed packages_loaded; }
@test "packages: group video records modetest and others are refused" { passed packages_record; }
@test "packages: the user at the seat needs no group" { passed seat_access; }
@test "packages: make install and uninstall refuse to touch them" { passed packages_guarded; }
@test "packages: purging leaves nothing" { passed packages_purge; }
@test "clone: sudo make install-userspace touches neither DKMS nor udev" { passed clone_userspace; }
@test "clone: sudo make load gives a node and leaves nothing of root's" { passed clone_load; }
@test "clone: sudo make install loads the module and leaves nothing of root's" { passed clone_install; }
@test "clone, deleted: the module is loaded after a reboot" { passed clone_loaded; }
@test "clone, deleted: group video records modetest and others are refused" { passed clone_record; }
@test "clone: sudo make uninstall leaves nothing" { passed clone_uninstall; }
@test "upgrade: the packages of 8c80efd install, and a script and a program use them" { passed released; }
@test "upgrade: today's packages replace them, and doctor asks for a reload" { passed upgrade; }
@test "upgrade: the script, the program and the recording work unchanged" { passed upgraded; }
@test "upgrade: purging leaves nothing of either" { passed upgraded_purge; }
