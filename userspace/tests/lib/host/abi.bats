#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Programs built against an earlier release keep working. See "Compatibility" in docs/contributing/contributing.md.

setup() {
	abi=userspace/tests/lib/abi
	# Without gcc-multilib, Debian's <asm/*.h> are in the 64-bit include directory alone.
	strict=(-Iuapi -Iuserspace/include -idirafter /usr/include/x86_64-linux-gnu
		-Wall -Wextra -Wundef -pedantic -Werror)
}

# exported LIBRARY
exported() {
	nm --dynamic --defined-only --without-symbol-versions "$BUILD/lib/$1.so" |
		awk '$2 != "A" { print $3 }' | sort
}

# listed VERSION_SCRIPT
listed() {
	grep -oP '^\t\K\w+(?=;)' "userspace/lib/$1" | sort
}

# declared HEADER: there, or in the headers that it includes.
declared() {
	gcc -Iuapi -E -P "userspace/include/$1" |
		grep -oP '\bpresentstat_\w+(?=\()' | sort
}

@test "struct layouts, ioctl numbers and constants are those of the stored table" {
	"$abi/describe" layout >"$BATS_TEST_TMPDIR/layout.txt"
	diff -u "$abi/layout.txt" "$BATS_TEST_TMPDIR/layout.txt"
}

@test "the stored table holds on 32 and 64 bits" {
	local bits
	for bits in 32 64; do
		sed -E 's/(.*) = (.*)/_Static_assert((\1) == \2, "\1");/' "$abi/layout.txt" |
			gcc "-m$bits" "${strict[@]}" -Iuserspace -Iuserspace/lib -include presentstat-wayland.h \
				-include pacing/calls.h -fsyntax-only -x c -
	done
}

@test "the uapi header stands alone as C90, and has no unnamed padding" {
	local bits
	for bits in 32 64; do
		gcc "-m$bits" -std=c90 "${strict[@]}" -Wpadded -fsyntax-only -x c - \
			<<<'#include <linux/presentstat.h>'
	done
}

@test "each of the libraries' headers compiles alone, as C and as C++" {
	local header standard
	for header in userspace/include/*.h; do
		for standard in c99 c2x; do
			gcc "-std=$standard" "${strict[@]}" -Wstrict-prototypes -fsyntax-only -x c - \
				<<<"#include <${header##*/}>"
		done
		g++ -std=c++11 "${strict[@]}" -fsyntax-only -x c++ - <<<"#include <${header##*/}>"
	done
}

@test "every function links from C++" {
	local standard
	for standard in c++11 c++20; do
		{
			echo '#include <presentstat-wayland.h>'
			declared presentstat-wayland.h | sed 's/.*/auto *use_& = &;/'
			echo 'int main() {}'
		} | g++ "-std=$standard" "${strict[@]}" -o "$BATS_TEST_TMPDIR/program" -x c++ - \
			-x none "$BUILD"/lib/libpresentstat{-wayland,}.so
	done
}

@test "each library exports what its version script lists" {
	exported libpresentstat | grep -qx presentstat_open_card
	exported libpresentstat-wayland | grep -qx presentstat_window_create
	diff -u <(listed libpresentstat.map) <(exported libpresentstat)
	diff -u <(listed wayland/libpresentstat-wayland.map) <(exported libpresentstat-wayland)
}

@test "each library exports what its headers declare" {
	declared presentstat.h | grep -qx presentstat_open_card
	declared presentstat-wayland.h | grep -qx presentstat_window_create
	diff -u <(declared presentstat.h) <(exported libpresentstat | grep -v _private_)
	diff -u <(comm -13 <(declared presentstat.h) <(declared presentstat-wayland.h)) \
		<(exported libpresentstat-wayland)
}

@test "each library differs from its stored baseline by added functions at most" {
	local name
	for name in libpresentstat{,-wayland}; do
		"$abi/describe" library "$BUILD/lib/$name.so" >"$BATS_TEST_TMPDIR/now.xml"
		grep -q '<function-decl' "$BATS_TEST_TMPDIR/now.xml" || {
			echo "$name.so has no debug information: build it with -g"
			false
		}
		abidiff --no-default-suppression --no-added-syms "$abi/$name.xml" \
			"$BATS_TEST_TMPDIR/now.xml"
	done
}

@test "the stored baselines have no absolute path" {
	run grep "='/" "$abi"/libpresentstat{,-wayland}.xml
	[ "$status" -eq 1 ]
}
