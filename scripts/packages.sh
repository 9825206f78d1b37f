# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# What each job needs, for scripts/deps.

# Prints GROUP PROBE APT DNF PACMAN. A probe is a command, a path, a pkg-config name with ".pc", or
# a file that the linker finds.
packages_anywhere() {
	local release evdi=libevdi-dev
	release=$(uname -r)
	! has_old_names || evdi=libevdi0-dev
	cat <<-END
		compiler  ${compiler[0]:?} gcc             gcc                gcc
		compiler  crt1.o          libc6-dev       glibc-devel        glibc
		library   meson           meson           meson              meson
		library   ninja           ninja-build     ninja-build        ninja
		library   ${pkg_config:?} pkgconf         pkgconf-pkg-config pkgconf
		library   libdrm.pc       libdrm-dev      libdrm-devel       libdrm
		command   libc.a          libc6-dev       glibc-static       glibc
		command   json-c.pc       libjson-c-dev   json-c-devel       json-c
		command   libarchive.pc   libarchive-dev  libarchive-devel   libarchive
		command   libkmod.pc      libkmod-dev     kmod-devel         kmod
		command   libmimalloc.so  libmimalloc-dev mimalloc-devel     mimalloc
		command   ncursesw.pc     libncurses-dev  ncurses-devel      ncurses
		command   xcb-damage.pc   libxcb-damage0-dev libxcb-devel    libxcb
		command   xcb-present.pc  libxcb-present-dev libxcb-devel    libxcb
		command   xcb-randr.pc    libxcb-randr0-dev libxcb-devel     libxcb
		command   xcb-record.pc   libxcb-record0-dev libxcb-devel    libxcb
		command   xcb-res.pc      libxcb-res0-dev libxcb-devel       libxcb
		command   zlib.pc         zlib1g-dev      zlib-devel         zlib
		manuals   scdoc           scdoc           scdoc              scdoc
		sender    libevdi.so      $evdi           libevdi            evdi
		sender    libzstd.pc      libzstd-dev     libzstd-devel      zstd
		tests     cmocka.pc       libcmocka-dev   libcmocka-devel    cmocka
		tests     sdl2.pc         libsdl2-dev     SDL2-devel         sdl2
		tests     vulkan.pc       libvulkan-dev   vulkan-loader-devel vulkan-devel
		wayland   wayland-client.pc libwayland-dev wayland-devel     wayland
		wayland   wayland-protocols.pc wayland-protocols wayland-protocols-devel wayland-protocols
		tests     libsystemd.pc   libsystemd-dev  systemd-devel      systemd-libs
		module    insmod          kmod            kmod               kmod
		clang     clang           clang           clang              clang
		llvm      clang           clang           clang              clang
		llvm      ld.lld          lld             lld                lld
		llvm      llvm-ar         llvm            llvm               llvm
		dkms      dkms            dkms            dkms               dkms
		dkms      openssl         openssl         openssl            openssl
		rpm       rpmbuild        rpm             rpm-build          rpm-tools
		arch      makepkg         makepkg         pacman             pacman
		arch      pacman          pacman-package-manager pacman      pacman
		arch      bsdtar          libarchive-tools bsdtar            libarchive
		arch      fakeroot        fakeroot        fakeroot           fakeroot
		arch      zstd            zstd            zstd               zstd
		bootstrap debootstrap     debootstrap     debootstrap        debootstrap
	END
	# Only a kernel that came in a package has a package of headers.
	if [ -d "/usr/share/doc/linux-image-$release" ] || [ -f "/lib/modules/$release/vmlinuz" ]; then
		echo "headers /lib/modules/$release/build/include linux-headers-$release" \
			"kernel-devel-$release" \
			"$(cat "/lib/modules/$release/pkgbase" 2>/dev/null || echo linux)-headers"
	fi
}

# Prints GROUP PACKAGE..., for the jobs that run on Debian alone.
packages_of_debian() {
	local gcc=14 seat=seatd
	! has_old_names || gcc=12 seat=''
	cat <<-END
		vm gcc-12 make libc6-dev qemu-system-x86 busybox-static cpio kmod xz-utils libelf-dev
		vm pahole debian-archive-keyring
		kernel gcc bc bison flex libssl-dev perl
		demo weston mpv fonts-dejavu-core $seat
		tests lib32gcc-$gcc-dev libc6-dev-i386
		test bats jq procps time tmux openssl abigail-tools g++ zsh bash-completion zstd
		test xvfb sway seatd xwayland mesa-utils-bin libgl1-mesa-dri vulkan-tools mesa-vulkan-drivers
		test mangohud foot
		test qml-qt6 qt6-wayland qml6-module-qtquick qml6-module-qtqml-workerscript
		wine wine wine64 gcc-mingw-w64-x86-64-win32 xserver-xorg-core
		desktops kwin-wayland mutter dbus-daemon flatpak x11-utils
		peers waypipe
		baseline git libyajl-dev
		deb build-essential debhelper
		install-test e2fsprogs g++ git lintian
		cross clang gcc-12-aarch64-linux-gnu
		lint clang-format clang-tidy shellcheck sparse
	END
}
