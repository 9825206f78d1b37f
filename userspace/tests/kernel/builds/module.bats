#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The module compiles, with no warning, where no guest runs it.

setup_file() {
	scripts/deps kernel cross
}

# compiles KERNEL TEXT_IN_THE_OBJECT
compiles() {
	local tree
	tree=$(scripts/module "$1" 2>"$BATS_TEST_TMPDIR/log") || ! grep -v modpost "$BATS_TEST_TMPDIR/log"
	readelf -h -p .comment -p .modinfo "$tree/presentstat.ko" | grep -E "$2"
}

@test "for 7.2" {
	compiles 7.2 'vermagic=7\.2'
}

@test "for arm64" {
	compiles arm64 'Machine: +AArch64'
}

@test "with clang" {
	compiles clang 'clang version'
}

@test "a plain make in a clean checkout builds the module and nothing else" {
	cp -r Kbuild Makefile kunit module uapi "$BATS_TEST_TMPDIR"
	make -s -C "$(scripts/kernel 6.1)/build" -j"$(nproc)" M="$BATS_TEST_TMPDIR" modules
	[ "$(cd "$BATS_TEST_TMPDIR" && echo ./*.ko)" = ./presentstat.ko ]
}

@test "a missing kernel option stops the build with its name" {
	local option without=$BATS_TEST_TMPDIR/without.h
	for option in DYNAMIC_FTRACE DRM_KMS_HELPER FSNOTIFY; do
		printf '#undef CONFIG_%s\n' "$option" "${option}_MODULE" >"$without"
		BUILD=$BATS_TEST_TMPDIR run scripts/module 6.1 "CFLAGS_MODULE=-include $without"
		[ "$status" != 0 ]
		grep -E "presentstat needs a kernel built with .*CONFIG_$option" <<<"$output"
	done
}

@test "a hooked function whose type has changed stops the build" {
	local changed=$BATS_TEST_TMPDIR/changed.h
	cat >"$changed" <<-'END'
		#include <drm/drm_atomic.h>
		int commit_with_flags(unsigned int flags, struct drm_atomic_state *state);
		#define drm_atomic_commit commit_with_flags
	END
	BUILD=$BATS_TEST_TMPDIR run scripts/module 6.1 "CFLAGS_module/hooks.o=-include $changed"
	[ "$status" != 0 ]
	grep -F 'PS_HOOK(drm_atomic_commit,' <<<"$output"
}

@test "make module uses clang for a kernel that was built with it" {
	make -s module BUILD="$BATS_TEST_TMPDIR" KERNEL_RELEASE=lto KERNEL_BUILD="$(scripts/kernel lto)/build"
	readelf -p .comment "$BATS_TEST_TMPDIR/kernel/lto/presentstat.ko" | grep 'clang version'
}

@test "make module works in a checkout whose path has a space, and writes nothing beside it" {
	local checkout="$BATS_TEST_TMPDIR/home/My Projects"
	mkdir -p "$checkout"
	cp -r Kbuild Makefile module scripts uapi "$checkout"
	make -s -C "$checkout" module BUILD=build KERNEL_RELEASE=6.1 KERNEL_BUILD="$(scripts/kernel 6.1)/build"
	readelf -p .modinfo "$checkout/build/kernel/6.1/presentstat.ko" | grep -F vermagic=6.1
	[ "$(ls "$BATS_TEST_TMPDIR/home")" = 'My Projects' ]
}
