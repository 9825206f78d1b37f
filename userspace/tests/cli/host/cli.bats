#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The command line, as far as it needs no module.

setup() {
	PATH=$BUILD/bin:$PATH
	file=$BATS_TEST_TMPDIR/recording.jsonl
}

# refused MESSAGE ARGUMENT...
refused() {
	local status=0 errors
	errors=$(presentstat "${@:2}" 2>&1 >/dev/null) || status=$?
	echo "presentstat ${*:2}: $status: $errors"
	[ "$status" -eq 2 ]
	[[ $errors == *"$1"*"Try 'presentstat "*"--help'." ]]
	[ ! -e "$file" ]
}

@test "--version gives the module's release" {
	run presentstat --version
	[ "$status" -eq 0 ]
	grep -qF "\"${output#presentstat }\"" module/version.h
}

@test "every command has help that fits 80 columns" {
	local command help
	for command in run list stats record top report doctor; do
		presentstat --help | grep -q "^  $command "
		help=$(presentstat "$command" --help)
		[[ $help == "Usage: presentstat $command"[[:space:]]* ]]
		[ "$(wc -L <<<"$help")" -le 80 ]
	done
}

@test "no command is bad usage" {
	run presentstat
	[ "$status" -eq 2 ]
	[[ $output == Usage:* ]]
}

@test "unknown words are named" {
	refused "unknown command 'lsit'" lsit
	refused "unknown option '--json'" --json
	refused "option '--jsno'" list --jsno
	refused "unknown option '-x'" stats -x
	refused "unknown option '-x'" record --force -xf
	refused "'--json=yes' takes no value" list --json=yes
	refused "unexpected argument 'card0'" stats card0
	refused "unexpected argument 'now'" doctor now
	refused "option '--fix'" doctor --fix
}

@test "bad values are named" {
	local value
	for value in '' -1 1x card 4294967296 99999999999999999999999; do
		refused "--card takes a number" list --card "$value"
	done
	refused "not '0'" stats --crtc 0
	refused "only once" stats --card 0 --card 1
	refused "only once" stats --crtc 1 --crtc 2
	refused "'--card' needs a value" list --card
	refused "--duration takes a time" record -o "$file" --duration 0
	refused "--since takes a time" record -o "$file" --since yesterday
}

@test "record needs a file, and runs only what follows --" {
	refused "-o FILE" record
	refused "-o FILE" record -o ''
	refused "'-o' needs a value" record -o
	refused "a command goes after --" record -o "$file" touch "$file"
	refused "no command after --" record -o "$file" --
}

@test "output that cannot be written is an error" {
	run sh -c 'presentstat --help >/dev/full'
	[ "$status" -eq 1 ]
	[[ $output == *"No space left on device" ]]
}

@test "without the module, each command says how to load it and touches nothing" {
	[ ! -d /sys/module/presentstat ] || skip "the module is loaded on this machine"
	local command
	for command in list 'stats --json' "record -o $file -- touch $file"; do
		# shellcheck disable=SC2086 # several words
		run presentstat $command
		[ "$status" -eq 1 ]
		[[ $output == *"not loaded"*"sudo modprobe presentstat"*"sudo make load"*"presentstat doctor"* ]]
	done
	[ ! -e "$file" ]
}
