#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Provokes each finding of the doctor. It needs a guest and a mount namespace of its own:
# it writes over /usr/lib, /etc and more, and ends by locking the kernel down.

# shellcheck source=userspace/tests/fixtures/support/await.sh
. userspace/tests/fixtures/support/await.sh

setup_file() {
	local directory layer
	[ -n "$VM_KERNEL" ]
	modprobe overlay
	for directory in /usr/lib /etc; do
		layer=$BATS_FILE_TMPDIR/${directory##*/}
		mkdir -p "$layer"/{upper,work}
		mount -t overlay overlay $directory \
			-o "lowerdir=$directory,upperdir=$layer/upper,workdir=$layer/work"
	done
	# Whatever the host has installed must not count.
	for directory in /boot /var/lib /lib/modules /{etc,usr/lib}/udev /usr/local/lib; do
		mkdir -p "$directory" && mount -t tmpfs tmpfs "$directory"
	done
	mount -t securityfs securityfs /sys/kernel/security

	version=$(</sys/module/presentstat/version)
	modules=/lib/modules/$(uname -r)
	read -r _ kernel _ <<<"$MODPROBE_OPTIONS"
	ours=$BATS_FILE_TMPDIR/ours.ko other=$BATS_FILE_TMPDIR/other.ko
	export version modules kernel ours other
	objcopy --strip-debug "$PRESENTSTAT_KO" "$ours"
	LC_ALL=C sed "s/${version//./\\.}/${version//[0-9]/9}/g" "$ours" >"$other"
}

setup() {
	top=$PWD
	cd "$BATS_TEST_TMPDIR" || return
	as=()
	user=(setpriv --reuid 4242 --regid 4242)
}

teardown() {
	stop_xorg
	rm -rf "$modules" /boot/config-*
}

# finds STATUS COUNT TEXT...: the doctor has COUNT findings that are not "ok", and says each TEXT.
finds() {
	local pattern
	run "${as[@]}" presentstat doctor
	[ "$status" = "$1" ]
	[ "$(grep -cE '^(problem|unknown)' <<<"$output")" = "$2" ]
	printf -v pattern '%s*' '' "${@:3}"
	# shellcheck disable=SC2053 # the texts, in order
	[[ $output == $pattern ]]
}

install_module() {
	mkdir -p "$modules/updates"
	cp "$1" "$modules/updates/presentstat.ko"
	depmod 2>/dev/null
}

install_headers() {
	mkdir -p "$modules/build"
	cp "$kernel"/build/{Makefile,.config} "$modules/build"
}

modprobe_installed() {
	env -u MODPROBE_OPTIONS modprobe presentstat
}

@test "all is well without headers, and an unsupported driver, a lost node or no card is not" {
	finds 0 0 "loaded, version $version" "card 0 (vkms) can be observed" "is ready"

	modprobe drm_shmem_helper
	insmod "$VM_MODULES/fakegpu.ko" habit=no-flip
	finds 1 1 "ok       card 0" "card 1 (fakegpu) has an unsupported driver"
	rmmod fakegpu

	mount -t tmpfs tmpfs /dev/presentstat
	finds 1 1 "/dev/presentstat/card0 is missing" container
	umount /dev/presentstat

	rmmod vkms
	finds 1 1 "no graphics card" nomodeset
	modprobe vkms
}

@test "a user is led from no permission to a working node" {
	echo 'ada:x:4242:4242::/:/bin/sh' >>/etc/passwd
	as=("${user[@]}" --clear-groups)
	finds 1 1 "no permission to open /dev/presentstat/card0" "No udev rule" "sudo make install"
	run "${as[@]}" presentstat list
	[[ $output == *"no permission"*"group video"*"presentstat doctor"* ]]

	install -Dt /etc/udev/rules.d "$top"/scripts/packaging/*.rules
	finds 1 1 "has not been applied" "udevadm trigger"
	chgrp video /dev/presentstat/card0 && chmod 660 /dev/presentstat/card0
	finds 1 1 "not in the group video" "sudo usermod -aG video ada"
	sed -i -E 's/^(video:.*:).*/\1ada/' /etc/group
	finds 1 1 "in the group video, but" "Log in again"
	as=("${user[@]}" --init-groups)
	finds 0 0 "is ready"
	"${as[@]}" presentstat list

	mount -o remount,bind,nodev /dev
	finds 1 1 "no permission" "something else refuses"
	mount -o remount,bind,dev /dev
}

imitate_nvidia() {
	gpu=/sys/bus/pci/drivers/nvidia/0000:01:00.0
	parameters=/sys/module/nvidia_drm/parameters
	mount -t tmpfs tmpfs /sys/bus/pci/drivers
	mount -t tmpfs tmpfs /sys/module
	mkdir -p $gpu/drm/card1 /sys/module/presentstat
	echo "$version" >/sys/module/presentstat/version
}

# start_xorg DRIVER: a process of that name, which has loaded a library of that name.
start_xorg() {
	cp "$(command -v sleep)" Xorg
	cp "$BUILD/lib/libpresentstat.so.0" "$1"
	LD_PRELOAD=$PWD/$1 ./Xorg 600 3>&- &
	xorg=$!
	await grep -q "$1" "/proc/$xorg/maps"
}

stop_xorg() {
	[ -n "${xorg-}" ] || return 0
	kill "$xorg"
	wait "$xorg" || true
	xorg=
}

@test "NVIDIA's own X driver is not seen, even with modeset" {
	imitate_nvidia
	echo 0x030000 >$gpu/class
	mkdir -p $parameters $gpu/drm/card1/card1-DP-1 && echo Y >$parameters/modeset
	start_xorg modesetting_drv.so
	finds 0 0 "found no Xorg with NVIDIA's own X driver"
	stop_xorg
	start_xorg nvidia_drv.so
	finds 1 1 "problem  Xorg runs NVIDIA's own X driver" "not seen" "Wayland"
	as=("${user[@]}" --init-groups)
	finds 1 1 "unknown  whether Xorg runs NVIDIA's own X driver" "sudo presentstat doctor"
	echo 0x030200 >$gpu/class
	finds 0 0
	umount /sys/module /sys/bus/pci/drivers
}

@test "NVIDIA needs modeset, unless its card has no outputs" {
	imitate_nvidia
	echo 0x030200 >$gpu/class
	finds 0 0
	echo 0x030000 >$gpu/class
	finds 1 1 "nvidia_drm is not loaded" "modeset=1"
	mkdir -p $parameters && echo N >$parameters/modeset && chmod 400 $parameters/modeset
	finds 1 1 "problem  NVIDIA has modeset off" "nvidia_drm.modeset=1"
	as=("${user[@]}" --init-groups)
	finds 1 1 "unknown  whether NVIDIA has modeset on" "could not check everything"
	echo Y >$parameters/modeset && mkdir $gpu/drm/card1/card1-DP-1
	finds 0 0
	umount /sys/module /sys/bus/pci/drivers
}

@test "missing headers, and each option that the module's source insists on, are named" {
	local config options option
	config=/boot/config-$(uname -r)
	rmmod presentstat
	as=("${user[@]}" --clear-groups)
	finds 1 3 "not loaded, nor installed for Linux $(uname -r)" "sudo make load" \
		"no kernel headers" "linux-headers-$(uname -r)" "unknown  the kernel's options"
	install_headers
	mkdir -p "/var/lib/dkms/presentstat/$version"
	finds 1 1 "sudo dkms install presentstat/$version" "headers are installed" "has the options"

	grep -v '^CONFIG_DYNAMIC_FTRACE_WITH_ARGS=' "$modules/build/.config" >"$config"
	finds 1 1 "has the options"
	options=$(grep '^#error' "$top/module/compat.h" | grep -oE 'CONFIG_\w+')
	grep -vwF "$options" "$modules/build/.config" | gzip -1 >"$config"
	finds 1 8 "Boot a kernel"
	for option in $options; do
		grep -qw "lacks.*$option" <<<"$output"
	done
	truncate -s 2000 "$config"
	finds 1 1 "has the options"
}

@test "another version, a module not loaded and ftrace off are found, and the remedies work" {
	local theirs=${version//[0-9]/9}
	install_headers
	install_module "$other"
	finds 1 1 "not loaded, and the one installed is $theirs, not $version"
	modprobe_installed
	finds 1 1 "loaded module is version $theirs, but this program is $version" "make install"

	install_module "$ours"
	rm -r "$modules/build"
	finds 1 1 "loaded module is version $theirs" "sudo rmmod presentstat && sudo modprobe"
	[[ $output != *"make install"* ]]
	rmmod presentstat

	sysctl -q kernel.ftrace_enabled=0
	run modprobe_installed
	[ "$status" = 1 ]
	finds 1 2 "installed, but not loaded" "sudo modprobe presentstat" "kernel.ftrace_enabled=1"
	sysctl -q kernel.ftrace_enabled=1
	modprobe_installed
	finds 0 0

	rmmod presentstat
	echo damaged >"$modules/updates/presentstat.ko"
	finds 1 3 "the one installed is unreadable"
}

@test "a kernel that refuses the module is explained, with or without Secure Boot" {
	local variables=/sys/firmware/efi/efivars
	install_module "$ours"
	umount /sys/kernel/security
	finds 1 2 "unknown  whether the kernel takes only signed modules"
	mount -t securityfs securityfs /sys/kernel/security

	mount -t tmpfs tmpfs /sys/firmware
	mkdir -p $variables
	printf '\6\0\0\0\1' >$variables/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c
	finds 1 1 "installed, but not loaded"

	modprobe_installed
	echo integrity >/sys/kernel/security/lockdown
	finds 0 0
	rmmod presentstat
	run modprobe_installed
	[ "$status" = 1 ]
	as=("${user[@]}" --clear-groups)
	finds 1 2 "refuses unsigned modules (lockdown)" "is unsigned" "Secure Boot is on" \
		"mokutil --import /var/lib/dkms/mok.pub" "Enroll MOK"

	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-384 -nodes -subj /CN=test \
		-keyout key -out certificate
	"$kernel/build/scripts/sign-file" sha256 key certificate "$modules/updates/presentstat.ko"
	mkdir -p /var/lib/shim-signed/mok && touch /var/lib/shim-signed/mok/MOK.der
	finds 1 2 "unknown  whether the kernel trusts the key" \
		"--import /var/lib/shim-signed/mok/MOK.der"
	rm $variables/*
	finds 1 2 "Secure Boot is on is unknown" "mokutil --import" "boot without lockdown="
	umount /sys/firmware

	install_module "$ours"
	echo 1 >/sys/module/module/parameters/sig_enforce
	sysctl -q kernel.modules_disabled=1
	finds 1 3 "(lockdown, module.sig_enforce)" "boot without" "modules_disabled is set"
	[[ $output != *mokutil* ]]
}
