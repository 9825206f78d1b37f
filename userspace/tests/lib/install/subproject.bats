#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The tarball of the libraries alone, in a project whose settings are not ours.

# shellcheck source=userspace/tests/lib/embedding.bash
. userspace/tests/lib/embedding.bash

setup_file() {
	make -s dist-library BUILD="$BATS_FILE_TMPDIR"
}

setup() {
	mkdir -p "$BATS_TEST_TMPDIR/a game/subprojects/presentstat"
	cd "$BATS_TEST_TMPDIR/a game" || return
	tar -xzf "$BATS_FILE_TMPDIR"/libpresentstat-*.tar.gz -C subprojects/presentstat --strip-components=1
	write_program
	{
		echo "project('game', 'c', default_options: ['c_std=c99', 'warning_level=3', 'werror=true'])"
		block libraries/embedding 'A meson subproject' meson
	} >meson.build
}

# build_and_install OPTION...: into ./root, even if this machine has presentstat.
build_and_install() {
	meson setup --fatal-meson-warnings --force-fallback-for=presentstat --prefix="$PWD/root" --libdir=lib \
		"$@" build
	meson install -C build
}

installed() { find root ! -type d -printf '%P\n'; }

# only_finds MODULE...: of those that pkg-config has.
only_finds() {
	local module
	mkdir only
	for module; do cp "$(pkg-config --variable=pcfiledir "$module")/$module.pc" only; done
	export PKG_CONFIG_LIBDIR=$PWD/only
}

@test "the subproject links statically, builds no shared library and installs nothing" {
	printf 'long %s = -1;\n' ps_wait ps_ioctl wp_presentation_interface >>program.c
	build_and_install -Db_lto=true
	[ "$(installed)" = bin/program ]
	[ -z "$(find build -name '*.so.*' -type f)" ]
	[[ $(readelf --dynamic root/bin/program) != *libpresentstat* ]]
	run_program root/bin/program
}

@test "its shared libraries are installed only if that is asked for" {
	sed -i "s/fallback: 'presentstat'/&, static: false/" meson.build
	build_and_install
	[ "$(installed)" = bin/program ]
	ldd build/program | grep 'libpresentstat-wayland.so.0 => .*/subprojects/'
	run_program build/program
	build_and_install --reconfigure -Dpresentstat:install=true
	rm -r build
	run_program env LD_LIBRARY_PATH="$PWD/root/lib" root/bin/program
}

@test "with libdrm alone it gives libpresentstat, which can go into a shared library" {
	only_finds libdrm
	echo '#include <presentstat.h>
		int has_cards(void) { return presentstat_list_cards(NULL, 0) > 0; }' >engine.c
	sed -i '2,$d' meson.build
	cat >>meson.build <<-'EOF'
		shared_library('engine', 'engine.c', dependencies: dependency('presentstat', static: true))
		assert(not dependency('presentstat-wayland', required: false).found())
	EOF
	build_and_install
	nm build/libengine.so | grep -i ' t presentstat_list_cards$'
}

@test "libwayland without wayland-protocols leaves the window library out, unless it is demanded" {
	only_finds libdrm wayland-client libffi
	meson setup build subprojects/presentstat
	[[ $(meson introspect --targets build) != *presentstat-wayland* ]]
	run meson setup -Dwayland=enabled other subprojects/presentstat
	[[ $status != 0 && $output == *'"wayland-protocols" not found'* ]]
}

@test "by itself the tarball installs both kinds of library, which pkg-config finds" {
	local flags
	build_and_install subprojects/presentstat
	ls root/lib/libpresentstat{,-wayland}.{a,so.0}
	read -ra flags < <(PKG_CONFIG_PATH=root/lib/pkgconfig pkg-config --define-variable=prefix=root \
		--cflags --libs presentstat-wayland)
	gcc program.c "${flags[@]}"
	run_program env LD_LIBRARY_PATH=root/lib ./a.out
}
