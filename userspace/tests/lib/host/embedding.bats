#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The static libraries and dlopen, as docs/libraries/embedding.md has them.

# shellcheck source=userspace/tests/lib/embedding.bash
. userspace/tests/lib/embedding.bash

top=$PWD

setup() {
	export CPATH=$top/uapi:$top/userspace/include LIBRARY_PATH=$BUILD/lib
	unset LD_LIBRARY_PATH
	cd "$BATS_TEST_TMPDIR" || return
}

# defined FILE...
defined() {
	nm --extern-only --defined-only --without-symbol-versions "$@" | awk 'NF == 3 && $2 != "A" { print $3 }' |
		sort
}

# build_loader COMPILER...: its status is 0 if it has the library, and 3 if it does without.
build_loader() {
	block libraries/embedding 'Loading with dlopen' c >loader.c
	echo 'int main(void) { return load_presentstat() ? !window_create : 3; }' >>loader.c
	"$@" -Wall -Wextra -Werror -o loader loader.c
}

@test "each archive defines what its shared library exports, and else only private names" {
	local name
	for name in "$BUILD"/lib/libpresentstat{,-wayland}; do
		diff -u <(defined --dynamic "$name.so" | grep -v '^presentstat_private_') \
			<(defined "$name.a" | grep -v '^presentstat_private_')
	done
}

@test "the archives take no protocol from the program, but for libwayland's" {
	local archives=("$BUILD"/lib/libpresentstat{-wayland,}.a)
	gcc -shared -o whole.so -Wl,--no-undefined,--whole-archive "${archives[@]}" -Wl,--no-whole-archive \
		-lwayland-client -ldrm -pthread
	nm whole.so | grep ' presentstat_private_wp_presentation_interface$'
}

@test "a program with our internal names and protocols of its own links statically, and makes a window" {
	write_program
	# As numbers, on which the library would crash if it took them for its own.
	defined "$BUILD"/lib/{libpresentstat-objects.a,libpresentstat-wayland.so.*.p/*.o} \
		"$BUILD/protocols/libprotocols.a" | grep -v '^presentstat_' | sed 's/.*/long & = -1;/' >>program.c
	grep -q ' wp_fifo_v1_interface =' program.c
	grep -q ' ps_pacer_init =' program.c
	block libraries/embedding 'Static linking' sh | bash -e
	[[ $(readelf --dynamic a.out) != *libpresentstat* ]]
	run_program ./a.out
}

@test "the loader of the docs finds the calls of both libraries, as C and as C++" {
	build_loader gcc -std=c99
	[[ $(readelf --dynamic loader) != *libpresentstat* ]]
	LD_LIBRARY_PATH=$BUILD/lib ./loader
	build_loader g++ -x c++
	LD_LIBRARY_PATH=$BUILD/lib ./loader
}

@test "the loader of the docs does without a library that is missing or older than its headers" {
	mkdir newer
	cp "$top"/userspace/include/*.h newer
	sed -i 's/^#define PRESENTSTAT_VERSION_MICRO .*/& + 1/' newer/presentstat-version.h
	build_loader gcc -Inewer
	run env LD_LIBRARY_PATH="$BUILD/lib" ./loader
	[ "$status" = 3 ]
	[[ $(PATH=$PATH:/sbin ldconfig -p) != *libpresentstat-wayland* ]] || skip 'the library is installed'
	build_loader gcc
	run ./loader
	[ "$status" = 3 ]
}
