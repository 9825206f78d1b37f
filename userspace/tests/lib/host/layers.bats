#!/usr/bin/env bats
# SPDX-License-Identifier: MIT

# dependencies FILE...: prints "USER DEFINER" for each pair of objects where one needs the other.
dependencies() {
	nm --print-file-name --extern-only "$@" | awk '
		{ object = $1; sub(/:[0-9a-f]*$/, "", object); sub(/.*[:\/]/, "", object) }
		$(NF - 1) == "U" { needs[object " " $NF]; next }
		{ definer[$NF] = object }
		END {
			for (pair in needs) {
				split(pair, part, " ")
				if (part[2] in definer) print part[1], definer[part[2]]
			}
		}'
}

@test "no files of the library call each other in a circle" {
	dependencies "$BUILD/lib/libpresentstat-objects.a" >"$BATS_TEST_TMPDIR/pairs"
	grep -q '^kms_loop.* kms_commit' "$BATS_TEST_TMPDIR/pairs"
	tsort "$BATS_TEST_TMPDIR/pairs" >/dev/null
}

@test "no files of the library for windows call or include each other in a circle" {
	dependencies "$BUILD"/lib/libpresentstat-wayland.so.*.p/*.o >"$BATS_TEST_TMPDIR/pairs"
	grep -q '^wayland_wait.c.o wayland_frames.c.o' "$BATS_TEST_TMPDIR/pairs"
	(cd userspace/lib/wayland && grep '^#include "wayland/' ./*.[ch]) |
		sed -E 's|^./(\w+).*/(\w+).*|wayland_\1.c.o wayland_\2.c.o|' >>"$BATS_TEST_TMPDIR/pairs"
	tsort "$BATS_TEST_TMPDIR/pairs" >/dev/null
}

@test "the relay's opcodes are those of the protocols, and it needs no libwayland" {
	userspace/protocols/list-opcodes | diff -u userspace/protocols/opcodes.h -
	[[ $(readelf --dynamic "$BUILD/bin/presentstat-relay") != *wayland* ]]
}

@test "libpresentstat needs nothing of Wayland" {
	readelf --dynamic --dyn-syms --wide "$BUILD/lib/libpresentstat.so" >"$BATS_TEST_TMPDIR/needs"
	grep -q 'NEEDED.*libdrm' "$BATS_TEST_TMPDIR/needs"
	run grep -E 'NEEDED.*wayland| wl_' "$BATS_TEST_TMPDIR/needs"
	[ "$status" -eq 1 ]
}

# It links with the archive too, where the linker would find them without a word.
@test "the library for windows has no copies of libpresentstat's public functions" {
	nm --defined-only "$BUILD/lib/libpresentstat-wayland.so" >"$BATS_TEST_TMPDIR/symbols"
	grep -q ' t ps_' "$BATS_TEST_TMPDIR/symbols"
	run grep ' t presentstat_[a-z0-9_]*$' "$BATS_TEST_TMPDIR/symbols"
	[ "$status" -eq 1 ]
}

@test "the library for windows is refused by the loader beside the libpresentstat of 0.1.0" {
	cd "$BATS_TEST_TMPDIR"
	sed '/^};/q' "$OLDPWD/userspace/lib/libpresentstat.map" >old.map
	gcc -shared -o libpresentstat.so.0 -Wl,-soname,libpresentstat.so.0,--version-script=old.map \
		-Wl,--whole-archive "$BUILD/lib/libpresentstat-objects.a" -Wl,--no-whole-archive -ldrm
	run env LD_LIBRARY_PATH="$PWD" "$BUILD/bin/presentstat-pace" --window
	[[ $status == 1 && $output == *"PRESENTSTAT_0.2.0' not found"*libpresentstat-wayland* ]]
}
