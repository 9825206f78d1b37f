#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# What can be installed and packaged without touching this machine.

# shellcheck source=userspace/tests/fixtures/support/docs.sh
. userspace/tests/fixtures/support/docs.sh

setup_file() {
	scripts/deps compiler library command manuals wayland sender tests deb rpm arch install-test baseline
	# Other jobs run the programs of the usual build directory, and a new prefix links them again.
	export BUILD=$BATS_FILE_TMPDIR/build
	export STAGED=$BATS_FILE_TMPDIR/staged
	export PKG_CONFIG_PATH=$STAGED/usr/lib/pkgconfig LD_LIBRARY_PATH=$STAGED/usr/lib
	VERSION=$(scripts/version)
	export VERSION
	make -s -j"$(nproc)" install DESTDIR="$STAGED" PREFIX=/usr
}

# build_example NAME ARGUMENT...: with the caller's compiler and module, out of the checkout.
build_example() {
	local name=$1 flags
	shift
	read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$STAGED pkg-config --cflags --libs "${module-presentstat}")
	# shellcheck disable=SC2046
	"${compiler[@]}" -Wall -Werror -o "$name" "$@" "${flags[@]}" $(pkg-config --cflags --libs libdrm)
}

# build_examples SOURCE...
build_examples() {
	local source name
	cp -r "$@" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
	for source in *.c; do
		build_example "${source%.c}" "$source"
	done
	build_example pace/run pace/*.c common/*.c
	build_example player/run player/*.c common/*.c
	build_example sender/run sender/*.c common/program.c -levdi -lzstd
	build_example receiver/run receiver/*.c sender/wire.c common/program.c -lzstd
	for name in */main.c; do
		[ -x "${name%/*}/run" ]
	done
	pace/run --help | grep -i usage
}

# build_as_told SOURCE: by the commands in its header comment, as if the staged /usr were the real one.
build_as_told() {
	sed -n '1,/^ \*\//s/^ \*\t//p' "$1" >commands
	grep '^cc ' commands
	rm -f a.out
	CPATH=$STAGED/usr/include LIBRARY_PATH=$STAGED/usr/lib bash -e commands
	ldd a.out | grep -F "libpresentstat-wayland.so.0 => $STAGED/usr/lib/"
}

# holds_the_staged_files EXCEPT: the paths on standard input do, but for those that match EXCEPT.
holds_the_staged_files() {
	sed -E 's|^/||; s|\.gz$||' | sort >"$BATS_TEST_TMPDIR/packed"
	diff /dev/null <(comm -13 "$BATS_TEST_TMPDIR/packed" \
		<(find "$STAGED" ! -type d -printf '%P\n' | grep -vE "$1" | sort))
}

# finds_its_helpers COMMAND: run complains if it has no witness.
finds_its_helpers() {
	run env -u DISPLAY WAYLAND_DISPLAY=/none "$1" run -- sh -c 'exit 7'
	[[ $status == 7 && $output != *presentstat-witness* ]]
}

@test "the installed command runs on the installed library, with no path into the checkout" {
	"$STAGED/usr/bin/presentstat" --version | grep -F "$VERSION"
	ldd "$STAGED/usr/libexec/presentstat/presentstat-command" | grep -F "libpresentstat.so.0 => $STAGED/usr/lib/"
	[ "$(readelf -d "$STAGED/usr/libexec/presentstat/presentstat-command" | grep -c 'R.*PATH')" = 0 ]
	finds_its_helpers "$STAGED/usr/bin/presentstat"
	[ "$(pkg-config --modversion presentstat)" = "$VERSION" ]
	run grep -rIl -e "$PWD" -e "$STAGED" -e '@[A-Z_]\+@' "$STAGED"
	[ "$status" = 1 ]
}

@test "the library for windows is installed, and runs on the installed libpresentstat" {
	local library=$STAGED/usr/lib/libpresentstat-wayland.so
	ldd "$library" | grep -F "libpresentstat.so.0 => $STAGED/usr/lib/"
	[ "$(readelf -d "$library" | grep -c 'R.*PATH')" = 0 ]
	[ "$(pkg-config --modversion presentstat-wayland)" = "$VERSION" ]
}

@test "manual pages, the docs that they name and completions are where their readers look" {
	cd "$STAGED/usr/share"
	grep '^\.TH' man/man1/presentstat.1
	grep '^\.TH' man/man3/libpresentstat.3
	grep '^\.TH' man/man3/libpresentstat-wayland.3
	grep '^\.TH' man/man4/presentstat.4
	grep -ohP '\\fI\K[a-z/\\-]+\\?&?\.(\\&)?md' man/man?/* | tr -d '\\&' | sort -u >"$BATS_TEST_TMPDIR/pages"
	grep -x docs/reference/json.md "$BATS_TEST_TMPDIR/pages"
	(cd doc/presentstat && xargs ls) <"$BATS_TEST_TMPDIR/pages"
	(cd doc/presentstat && links_hold)
	bash -c '. bash-completion/completions/presentstat && complete -p presentstat'
	grep '^#compdef presentstat' zsh/site-functions/_presentstat
}

@test "each helper is in its place, and has a manual page that names it" {
	local helper
	[ "$(ls "$STAGED/usr/bin")" = $'presentstat\npresentstat-xwayland' ]
	for helper in presentstat-{relay,witness,x11,xwayland}; do
		[[ -x $STAGED/usr/bin/$helper || -x $STAGED/usr/libexec/presentstat/$helper ]]
		grep -A3 '^\.SH NAME' "$STAGED/usr/share/man/man1/$helper.1" | tr -d '\134' | grep -w "$helper"
	done
}

@test "every example for a display builds as C through pkg-config" {
	compiler=(gcc)
	build_examples userspace/examples/*.c userspace/demos/*/
}

@test "every example for a display builds as C++ through pkg-config" {
	compiler=(g++ -std=gnu++20 -x c++)
	build_examples userspace/examples/*.c userspace/demos/*/
}

@test "the examples in a window build by the commands in their header comments" {
	local source
	cp userspace/examples/wayland/*.c "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR"
	for source in *.c; do
		build_as_told "$source"
	done
}

@test "pkg-config --static is enough for the archives" {
	local flags
	cp userspace/examples/{statistics,wayland/window-sdl}.c "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR"
	export PKG_CONFIG_SYSROOT_DIR=$STAGED
	read -ra flags < <(pkg-config --static --cflags --libs presentstat)
	gcc -static statistics.c "${flags[@]}"
	run ./a.out 63
	[ "$status" = 1 ]
	# Debian has no archive of libwayland, so only ours are taken.
	read -ra flags < <(pkg-config --static --cflags --libs presentstat-wayland |
		sed -E 's/-l(presentstat\S*)/-l:lib\1.a/g')
	gcc -I/usr/include/SDL2 window-sdl.c "${flags[@]}" -lSDL2
	[[ $(readelf --dynamic a.out) != *libpresentstat* ]]
}

@test "presentstat-pace builds with its window through pkg-config" {
	local xdg
	xdg=$(pkg-config --variable=pkgdatadir wayland-protocols)/stable/xdg-shell/xdg-shell.xml
	cp -r userspace/demos/{common,pace} "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR"
	wayland-scanner client-header "$xdg" pace/window/xdg-shell-client.h
	wayland-scanner private-code "$xdg" pace/window/xdg-shell.c
	compiler=(gcc -D_GNU_SOURCE -DWITH_WINDOW)
	module=presentstat-wayland build_example pace/run pace/*.c pace/window/*.c common/*.c
	run env -u WAYLAND_SOCKET WAYLAND_DISPLAY="$PWD/none" pace/run --window
	[[ $status == 1 && $output == *'cannot connect to a Wayland compositor'* ]]
}

@test "the examples of 0.1.0 build unchanged" {
	compiler=(gcc)
	build_examples "$(scripts/baseline)"/userspace/examples/*
}

@test "every file that 0.1.0 installs is installed, wherever its variables say" {
	local places=(PREFIX=/opt/ps BINDIR=/opt/bin LIBDIR=/opt/ps/lib64 INCLUDEDIR=/srv/include
		DATADIR=/opt/ps/data RULESDIR=/opt/rules RPATH=) old
	old=$(scripts/baseline)
	make -s install DESTDIR="$BATS_TEST_TMPDIR/new" "${places[@]}"
	make -s -C "$old" install BUILD=build DESTDIR="$BATS_TEST_TMPDIR/old" "${places[@]}"
	cd "$BATS_TEST_TMPDIR"
	for side in old new; do
		find $side ! -type d ! -path '*/module/*' -printf '%P %y %m\n' |
			sed -E 's/0\.[0-9]+\.[0-9]+/VERSION/' | sort >$side.txt
	done
	grep '^opt/bin/presentstat f 755' old.txt
	diff /dev/null <(comm -23 old.txt new.txt)
	[ "$(readelf -d new/opt/ps/libexec/presentstat/presentstat-command | grep -c 'R.*PATH')" = 0 ]
	PKG_CONFIG_PATH=new/opt/ps/lib64/pkgconfig pkg-config --cflags --libs presentstat |
		grep -E '^-I/srv/include -L/opt/ps/lib64 -lpresentstat *$'
	finds_its_helpers new/opt/bin/presentstat
}

@test "an installation over 0.1.0, or over helpers in BINDIR, leaves nothing of them" {
	local root=$BATS_TEST_TMPDIR/root
	make -s -C "$(scripts/baseline)" install BUILD=build DESTDIR="$root" PREFIX=/usr
	touch "$root"/usr/bin/presentstat-{relay,witness,x11}
	make -s install DESTDIR="$root" PREFIX=/usr
	diff <(find "$STAGED" -printf '%P\n' | sort) <(find "$root" -printf '%P\n' | sort)
}

@test "the command finds its helpers when BINDIR is a link" {
	local home=$BATS_TEST_TMPDIR
	mkdir -p "$home/far/away"
	ln -s far/away "$home/bin"
	# Staged and then copied, since root's installation would change this machine.
	make -s install DESTDIR="$home/staged" PREFIX="$home"
	cp -r "$home/staged$home/libexec" "$home"
	cp "$home/staged$home/bin/presentstat" "$home/bin"
	finds_its_helpers "$home/bin/presentstat"
}

@test "the library builds with none of the command's dependencies" {
	local only=$BATS_TEST_TMPDIR/pkgconfig own=$BATS_TEST_TMPDIR/build
	mkdir "$only"
	cp "$(pkg-config --variable=pcfiledir libdrm)/libdrm.pc" "$only"
	export PKG_CONFIG_LIBDIR=$only
	make -s library BUILD="$own" CFLAGS='-O0 -frecord-gcc-switches'
	# Another compiler means a new set-up, which must not forget the flags.
	make -s library BUILD="$own" CC='env gcc' CPPFLAGS=-DUNUSED
	readelf -p .GCC.command.line "$own/lib/libpresentstat.so" | grep -e -O0
	[ "$(readelf -d "$own/lib/libpresentstat.so" | grep NEEDED | grep -cv 'libc\.\|libdrm\.')" = 0 ]
	# A staged installation names what it lacks, and calls no package manager.
	run make -s install BUILD="$own" DESTDIR="$BATS_TEST_TMPDIR/staged"
	[[ $status != 0 && $output == *'sudo apt install libjson-c-dev libarchive-dev'* ]]
}

@test "the build directory's pkg-config file serves without installing" {
	local flags
	make -s userspace
	read -ra flags < <(PKG_CONFIG_PATH=$BUILD/lib/pkgconfig pkg-config --cflags --libs presentstat)
	cd "$BATS_TEST_TMPDIR"
	gcc "$OLDPWD/userspace/examples/statistics.c" "${flags[@]}"
	read -ra flags < <(PKG_CONFIG_PATH=$BUILD/lib/pkgconfig pkg-config --cflags --libs \
		presentstat-wayland sdl2)
	gcc "$OLDPWD/userspace/examples/wayland/window-sdl.c" "${flags[@]}"
}

@test "another prefix keeps the rules where udev looks, and uninstall takes only what is ours" {
	local root="$BATS_TEST_TMPDIR/a root"
	install -D /dev/null "$root/opt/ps/bin/other"
	make -s install DESTDIR="$root" PREFIX=/opt/ps
	[ -f "$root/etc/udev/rules.d/70-presentstat.rules" ]
	[ -f "$root/etc/modules-load.d/presentstat.conf" ]
	readelf -d "$root/opt/ps/libexec/presentstat/presentstat-command" | grep -F 'runpath: [/opt/ps/lib]'
	readelf -d "$root/opt/ps/lib/libpresentstat-wayland.so" | grep -F 'runpath: [/opt/ps/lib]'
	make -s uninstall DESTDIR="$root" PREFIX=/opt/ps
	[ "$(find "$root" ! -type d -o -name '*presentstat*')" = "$root/opt/ps/bin/other" ]
}

@test "install-userspace leaves out all that is the module's, and uninstall-userspace leaves that" {
	local root=$BATS_TEST_TMPDIR/root
	make -s install-userspace DESTDIR="$root" PREFIX=/usr
	diff <(find "$STAGED" ! -type d -printf '%P\n' | grep -vE '^(etc|usr/src)/|udev|modules-load|dkms' | sort) \
		<(find "$root" ! -type d -printf '%P\n' | sort)
	make -s install DESTDIR="$root" PREFIX=/usr
	make -s uninstall-userspace DESTDIR="$root" PREFIX=/usr
	diff <(find "$STAGED" ! -type d -printf '%P\n' | grep -E '^(etc|usr/src)/|udev|modules-load|dkms' | sort) \
		<(find "$root" ! -type d -printf '%P\n' | sort)
}

@test "a version between releases sorts between them in dpkg, rpm and pacman" {
	local earlier=0.1.0 later
	for later in "$VERSION" 7.9.0 7.9.90 7.10.0; do
		dpkg --compare-versions "$earlier" lt "$later"
		[ "$(rpm --eval "%{lua: print(rpm.vercmp('$earlier', '$later'))}")" = -1 ]
		[ "$(vercmp "$earlier-1" "$later-1")" = -1 ]
		earlier=$later
	done
}

@test "the tarball builds five packages that are clean under lintian" {
	make -s dist
	tar -xzf "$BUILD/presentstat-$VERSION.tar.gz" -C "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR/presentstat-$VERSION"
	env -u BUILD -u PKG_CONFIG_PATH -u LD_LIBRARY_PATH make deb
	ls build/{presentstat-{dkms,tools},libpresentstat{0,-wayland0,-dev}}_"$VERSION"_*.deb
	[[ $(dpkg-deb -f build/libpresentstat0_*.deb Depends) != *wayland* ]]
	[ "$(dpkg-deb -c build/libpresentstat-dev_*.deb | grep -c '/libpresentstat.*\.a$')" = 2 ]
	lintian --allow-root --fail-on error,warning build/deb/*.changes
}

@test "the RPM spec builds five packages that hold every installed file" {
	env -u PKG_CONFIG_PATH -u LD_LIBRARY_PATH make rpm
	ls "$BUILD"/presentstat{,-libs,-wayland-libs,-devel,-dkms}-"$VERSION"-1.*.rpm
	rpm -qpl "$BUILD"/*.rpm | sed 's|/lib64/|/lib/|' | holds_the_staged_files etc/kernel
	[[ $(rpm -qp --list --requires "$BUILD"/presentstat-libs-*.rpm) != *wayland* ]]
	rpm -qp --scripts "$BUILD"/presentstat-dkms-*.rpm | grep dkms-build
}

@test "the PKGBUILD builds two packages that hold every installed file" {
	local package
	env -u PKG_CONFIG_PATH -u LD_LIBRARY_PATH make arch
	ls "$BUILD"/presentstat{,-dkms}-"$VERSION"-1-*.pkg.tar*
	for package in "$BUILD"/*.pkg.tar*; do bsdtar -tf "$package"; done |
		holds_the_staged_files 'etc/kernel|dkms-build'
}
