#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Completion in a real bash and a real zsh, against --help.

load help

setup() {
	PATH=$BUILD/bin:$PATH
	checkout=$PWD
	expected=$BATS_TEST_TMPDIR/expected
	mkdir "$BATS_TEST_TMPDIR"/{bin,files}
	cd "$BATS_TEST_TMPDIR/files" || return
	touch one.jsonl two.jsonl
}

# offers LINE WORD...: at the end of "presentstat LINE", those words and no others.
offers() {
	local word
	[ $# -gt 1 ]
	for word in "${@:2}"; do
		echo "presentstat $1|$word"
	done >>"$expected"
}

check_in() {
	local lines
	mapfile -t lines < <(cut -d'|' -f1 "$expected" | uniq)
	timeout 120 zsh "$checkout/userspace/tests/cli/host/press-tab.zsh" "$1" \
		"$checkout/userspace/completion" "${lines[@]}" >"$expected.$1"
	diff -u --label expected --label "$1" <(sort -u "$expected") <(sort -u "$expected.$1")
}

# shellcheck disable=SC2046 # One word a line.
@test "bash and zsh offer the commands, options and formats of --help" {
	local command
	offers '' $(help_commands)
	offers - $(help_options)
	for command in $(help_commands); do
		offers "$command -" $(help_options "$command")
	done
	offers 'export --format ' $(help_formats)
	check_in bash
	check_in zsh
}

@test "bash and zsh offer files, cards, CRTCs, processes and the command to run" {
	cat >../bin/presentstat <<-'END'
		#!/bin/sh
		echo 'CARD CRTC  DRIVER'
		echo '0    62    vkms'
		echo '2    36    bochs-drm'
	END
	chmod +x ../bin/presentstat
	cp ../bin/presentstat ../bin/some-player
	cat >../bin/ps <<-'END'
		#!/bin/sh
		printf '%s\n' COMMAND some-game other-game
	END
	chmod +x ../bin/ps
	PATH=$BATS_TEST_TMPDIR/bin:$PATH

	offers 'report ' one.jsonl two.jsonl
	offers 'report --fps 60 one.jsonl t' two.jsonl
	offers 'export --format html o' one.jsonl
	offers 'record -o t' two.jsonl
	offers 'stats --card ' 0 2
	offers 'top --crtc ' 36 62
	offers 'record -o new -- some-pl' some-player
	offers 'run --fps 60 -- some-pl' some-player
	offers 'top --process some-' some-game
	check_in bash
	check_in zsh
}
