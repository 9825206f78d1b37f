#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The manual pages against --help and the headers.

load help

setup() {
	PATH=$BUILD/bin:$PATH
	page=$BATS_TEST_TMPDIR/presentstat.1.scd
	awk -f userspace/man/command.awk docs/reference/command.md >"$page"
}

# terms SECTION [PAGE]: the lines that head its entries.
terms() {
	sed -n "/^# $1\$/,/^# /p" "${2-$page}" | grep -B1 -P '^\t' | grep '^\*'
}

options_in() {
	grep -oP '[*[ ]\K--?\w[\w-]*' | sort -u
}

@test "scdoc accepts every page" {
	local source
	for source in "$page" userspace/man/*.scd; do
		scdoc <"$source" >"$BATS_TEST_TMPDIR/roff"
		grep -q '^\.SH NAME' "$BATS_TEST_TMPDIR/roff"
	done
}

@test "presentstat(1) has the commands of --help, each with its options" {
	local command
	help_commands | grep -qx record
	diff -u <(help_commands) <(terms COMMANDS | grep -oP '^\*\K\w+' | sort)
	for command in $(help_commands); do
		echo "$command"
		diff -u <(presentstat "$command" --help | grep -oP '^  \K--?\w[\w-]*' | grep -vxe -h | sort) \
			<(terms COMMANDS | grep "^\*$command\b" | options_in)
	done
}

@test "presentstat(1) explains every option and format, and no other option" {
	local command format
	diff -u <({
		help_options
		for command in $(help_commands); do help_options "$command"; done
	} | sort -u) <(terms OPTIONS | options_in)
	help_formats | grep -qx html
	for format in $(help_formats); do
		grep -F "*$format*" "$page"
	done
}

@test "presentstat(4) has every ioctl" {
	diff -u <(grep -oP '^#define \KPRESENTSTAT_IOCTL_(?!TYPE)\w+' uapi/linux/presentstat.h) \
		<(terms IOCTLS userspace/man/presentstat.4.scd | tr -d '*')
}

@test "the functions, constants and documents that the pages name exist" {
	local name names
	names=$(grep -ohP '\*\K(presentstat|PRESENTSTAT)_\w+' userspace/man/*.scd)
	for name in $names; do
		echo "$name"
		grep -qw "$name" uapi/linux/presentstat.h userspace/include/presentstat*.h
	done
	names=$(grep -ohP '_\K[A-Za-z/-]+\.md' "$page" userspace/man/*.scd)
	for name in $names; do
		ls "$name"
	done
}
