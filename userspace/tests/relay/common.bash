# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016,SC2034 # jq's variables; the tests' own

# shellcheck source=userspace/tests/fixtures/support/await.sh
. userspace/tests/fixtures/support/await.sh

# Other users must be able to run them, and a guest has the build directory where they can.
programs=$BUILD
[ -z "${VM_KERNEL-}" ] || programs=/run/build
PATH=$programs/bin:$programs/tests/fixtures/windows:$PATH

# report_says FILE FILTER [OPTION...]: of its first window.
report_says() {
	presentstat report --json "${@:3}" "$1" | jq -en "input.windows[0] | if ($2) then true else del(.worst_frames) | debug | false end"
}

# shown FILE [WINDOW]: the id and the microsecond of each frame that was shown.
shown() {
	jq -r --argjson window "${2:-1}" 'select(.type == "window_frame" and .window == $window
		and .outcome == "shown") | "\(.id) \(.display_ns / 1000 | floor)"' "$1"
}

# all_joined FILE LEAST: some window has that many shown frames, and every shown frame has the very
# times and refresh of a commit that the module recorded after it.
all_joined() {
	jq -sre --argjson least "$2" '
		(map(select(.type == "present")) | INDEX(.display_ns)) as $commits
		| map(select(.type == "window_frame" and .outcome == "shown"))
		| map(select($commits["\(.display_ns)"] as $commit | .exact and .refresh == $commit.refresh
			and .submit_ns == $commit.submit_ns and .commit_ns < .submit_ns | not)) as $strays
		| if (group_by(.window) | map(length) | max) >= $least and $strays == [] then
			"# \(length) of \(length) joined"
		else "of \(length): \($strays[:3])\n" | halt_error end' "$1" >&3
}

# flipped FILE: the id, the microsecond and the refresh of each frame that was shown.
flipped() {
	jq -r 'select(.type == "window_frame" and .outcome == "shown")
		| "\(.id) \(.display_ns / 1000 | floor) \(.refresh)"' "$1"
}

# shown_as_in TRUTH FILE LEAST: that many frames were shown, each with the time and refresh that the
# scripted compositor printed for it.
shown_as_in() {
	flipped "$2" >frames
	echo "# $(grep -cxFf "$1" frames) of $(wc -l <frames) right" >&3
	[ "$(wc -l <frames)" -ge "$3" ] && ! grep -vxFf "$1" frames
}

# pause SECONDS: with no fork, which under --icount can take seconds.
pause() {
	[ -p "$BATS_TEST_TMPDIR/silence" ] || mkfifo "$BATS_TEST_TMPDIR/silence"
	read -rt "$1" <>"$BATS_TEST_TMPDIR/silence" || true
}
