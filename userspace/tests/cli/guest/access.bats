#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# record, while its user loses a card and gets it back, as at a switch of user.
# shellcheck disable=SC2016 # jq's variables

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/fixtures/support/await.sh
. userspace/tests/fixtures/support/await.sh

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	"$BUILD/tests/fixtures/tools/flip" --frames 0 >/dev/null 3>&- &
	flipper=$!
	chmod 644 /dev/presentstat/card0
	setpriv --reuid 65534 --regid 65534 --clear-groups presentstat record -o - >r 2>errors 3>&- &
	recorder=$!
	await has_presents 80
	chmod 600 /dev/presentstat/card0
	await grep -q card_removed r
}

teardown() {
	kill -KILL "$flipper" "$recorder" 2>/dev/null || true
	wait "$flipper" || true
	chmod 600 /dev/presentstat/card0
}

has_presents() {
	(($(grep -c '"type":"present"' r) >= $1))
}

@test "record goes on when access returns, with no frame twice and none from the gap" {
	local before
	before=$(grep -c '"type":"present"' r)
	sleep 2
	chmod 644 /dev/presentstat/card0
	await has_presents $((before + 80))
	kill "$recorder"
	wait "$recorder"
	grep 'lost access to /dev/presentstat/card0' errors
	jq -se 'map(select(.type == "card_removed"))[0].time_ns as $lost
		| map(select(.type == "present" and .id)) | (map(.id) | . == unique)
		and all(.time_ns < $lost or .time_ns > $lost + 2e9)' r
	presentstat report --json r | jq -en 'input | [.unmeasured[].reason] == ["card"]
		and (.crtcs | map(select(.frames > 0)) | length == 2 and all(.pauses == 0))'
	run -3 presentstat report --fail-on stuttering r
	[[ $output == *'a card could not be read'* ]]
}

@test "if access never returns, the recording ends cleanly and record exits with 1" {
	local status=0
	kill "$recorder"
	wait "$recorder" || status=$?
	[ $status = 1 ]
	jq -se '.[-2:] | map([.type, .reason]) == [["card_removed", "error"], ["end", "signal"]]' r
	presentstat report r | grep 'a card could not be read'
}
