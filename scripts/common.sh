# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# Sourced by the other scripts.

# Not every shell expands the ~ in "make PREFIX=~/.local".
expand_home() {
	if [[ $1/ == \~/* ]]; then echo "$HOME${1#\~}"; else echo "$1"; fi
}

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${PRESENTSTAT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/presentstat}
build=$(cd "$top" && realpath -m "$(expand_home "${BUILD:-build}")")
version=$(sed -n 's/^#define PS_VERSION "\(.*\)"/\1/p' "$top/module/version.h")
debian_keyring=/usr/share/keyrings/debian-archive-keyring.gpg
PATH=$PATH:/usr/sbin:/sbin
export top cache build version debian_keyring

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
	say "$@"
	exit 1
}

# logged LOG COMMAND...: run quietly, and show the end of the log on failure.
logged() {
	local log=$1
	shift
	"$@" >>"$log" 2>&1 && return
	tail -n 40 "$log" >&2
	die "'$*' failed"
}

# quietly COMMAND...: the same, with a log that is not kept.
quietly() {
	local output
	output=$("$@" 2>&1) && return
	tail -n 40 <<<"$output" >&2
	die "'$*' failed"
}

is_root() { [ "$(id -u)" = 0 ]; }

can_be_root() {
	is_root || { command -v sudo >/dev/null && { [ -t 2 ] || sudo -n true 2>/dev/null; }; }
}

as_root() {
	if is_root; then "$@"; else sudo "$@"; fi
}

# Under sudo, nothing of root's may be left in the user's checkout.
as_builder() {
	if is_root && [ "${SUDO_UID-}" = "$(stat -c %u "$top")" ]; then
		runuser -u "$SUDO_USER" -- "$@"
	else
		"$@"
	fi
}

# os_release KEY...
os_release() {
	local key
	for key; do
		sed -n "s/^$key=//p" /etc/os-release 2>/dev/null
	done | tr -d \"\' | paste -sd ' '
}

# apt_mirror LABEL: where this machine's apt gets that archive of Debian's; nothing if it does not.
apt_mirror() {
	# shellcheck disable=SC2016
	{ apt-get indextargets --format '$(REPO_URI)' "Label: $1" 2>/dev/null || true; } | sed -n 1p
}

# apt_with_state DIRECTORY TOOL ARGUMENT...: by the sources.list there. It needs no root, and can
# add a suite without touching the machine's own.
apt_with_state() {
	"$2" -o Dir::State::Lists="$1/lists" -o Dir::Cache="$1/cache" \
		-o Dir::Etc::SourceList="$1/sources.list" -o Dir::Etc::SourceParts=- \
		-o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3 "${@:3}"
}

# Kbuild splits a path at these characters or expands them, and QEMU's options end at a comma.
is_plain_path() { [[ $1 != *[[:space:]:,\;=%\#\$\&\|\<\>\(\)\[\]\*\?\'\"\`\\]* ]]; }

has_old_names() { [[ $(os_release VERSION_CODENAME UBUNTU_CODENAME) =~ bookworm|jammy ]]; }

makes_guests() { [[ $(os_release ID VERSION_ID) == 'debian 1'[23] ]]; }

# need_debian GROUPS [ARGUMENT...]: installs those groups of scripts/packages.sh. On a system where
# guests cannot be made, the calling script starts again in a private Debian root, with ARGUMENTs.
need_debian() {
	local path needed
	for path in "$top" "$build" "$cache"; do
		is_plain_path "$path" ||
			die "the kernel's build system cannot work in '$path':" \
				"use a path with no spaces or punctuation"
	done
	[ "$(uname -m)" = x86_64 ] || die "guests run this machine's programs, so it must be an x86-64"
	read -ra needed <<<"$1"
	makes_guests || exec "$top/scripts/root/private" --groups "$1" "$top/scripts/${0##*/}" "${@:2}"
	"$top/scripts/deps" "${needed[@]}"
}
