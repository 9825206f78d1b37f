#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The recipe for CI, as the guide has it. In a guest, since a busy host would make anything stutter.

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash
# shellcheck source=userspace/tests/fixtures/support/docs.sh
. userspace/tests/fixtures/support/docs.sh

setup_file() {
	block guide/ci 'Fail on stutter' sh >"$BATS_FILE_TMPDIR/recipe"
	rmmod presentstat
	# The clock leaps while an idle guest waits for a file, so everything is read once beforehand.
	(cd "$BATS_FILE_TMPDIR" && follow_recipe 'window -n 30') || true
}

teardown_file() {
	insmod "$PRESENTSTAT_KO"
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
}

# follow_recipe COMMAND [SCRIPT]: which a wrapper script runs, as it does many a game.
follow_recipe() {
	printf '#!/bin/sh\n%s\nexit 9\n' "$1" >game
	chmod +x game
	sh "${2-recipe}" 3>&-
}

no_weston() {
	! pgrep -f 'weston .*--socket=ci'
}

@test "a healthy program passes, and the compositor is stopped" {
	run -0 follow_recipe window
	report_says run.jsonl '.health == "smooth" and .times == "reported" and .fps > 35 and .unobserved == 0'
	await no_weston
}

@test "with the comparison added, a like build passes, and one that is slower or stutters fails" {
	block guide/ci 'Fail on getting worse' sh | cat recipe - >both
	ln -sf "$(command -v window)" good-game
	run -0 follow_recipe window both
	run -3 follow_recipe 'window -p 20' both
	[[ $output == *'A is better'* ]]
	run -3 follow_recipe 'window -s 200' both
	[[ $output != *'is better'* ]]
}

@test "a program that stutters exits with 3" {
	run -3 follow_recipe 'window -s 200'
	[[ ${lines[-1]} == *'the gate failed'*' is stuttering' ]]
}

@test "a program that fails keeps its status" {
	run -9 follow_recipe 'window -n 30'
}

@test "headless sway fails the gate, and the report says that it sends no feedback" {
	local user=(setpriv --reuid nobody --regid nogroup --clear-groups)
	sway --version | grep -qF ' 1.7' || skip "later releases of sway send feedback"
	XDG_RUNTIME_DIR=$(mktemp -d)
	echo xwayland disable >"$XDG_RUNTIME_DIR/config"
	chown -R nobody "$XDG_RUNTIME_DIR"
	export XDG_RUNTIME_DIR WAYLAND_DISPLAY=wayland-1
	WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 \
		"${user[@]}" sway -c "$XDG_RUNTIME_DIR/config" &>/dev/null 3>&- &
	await test -S "$XDG_RUNTIME_DIR/wayland-1"
	run -3 "${user[@]}" presentstat run --fail-on stuttering -- window -n 60
	kill $!
	[[ $output == *'the compositor sent no feedback'* && $output != *hidden* ]]
}
