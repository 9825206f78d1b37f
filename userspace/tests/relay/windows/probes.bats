#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# A 90 ms connector probe on the test driver, whose own times for it are the truth.
# shellcheck disable=SC2016 # jq's variables

# shellcheck source=userspace/tests/relay/common.bash
. userspace/tests/relay/common.bash
# shellcheck source=scripts/guest/desktop.sh
. scripts/guest/desktop.sh

device=/sys/bus/platform/devices/fakegpu

setup_file() {
	insmod "$VM_MODULES/fakegpu.ko"
}

teardown_file() {
	await rmmod fakegpu 2>/dev/null
}

setup() {
	DESKTOP_CARD=$(basename "$device"/drm/card*)
	connectors=(/sys/class/drm/"$DESKTOP_CARD"-*)
	compositor_pid=
	cd "$(mktemp -d)" && chmod 777 .
	export XDG_STATE_HOME=$PWD/state
	mkfifo -m 666 said
}

teardown() {
	[ -n "$compositor_pid" ] || return 0
	kill "$compositor_pid"
	wait "$compositor_pid" || true
}

# This shell is the prober. It sets from_ns and to_ns to the driver's times.
probe() {
	echo 90 >/sys/module/fakegpu/parameters/detect_ms
	echo detect >"${connectors[0]}/status"
	read -r from_ns to_ns <"$device/detect"
	echo 0 >/sys/module/fakegpu/parameters/detect_ms
}

# probe_beside COMMAND...: probes once the command has printed a line, and waits for its end.
probe_beside() {
	"$@" >said 3>&- &
	{
		read -r _
		probe
		cat >rest
	} <said
	wait $!
}

# holds FILE FILTER: of all its lines, with the driver's times as $from and $to.
holds() {
	echo "The driver probed from $from_ns to $to_ns."
	grep -C 2 '"probe"' "$1" || true
	jq -se --argjson from "$from_ns" --argjson to "$to_ns" --argjson shell "$BASHPID" "$2" "$1"
}

# has_probe_before FILE TYPE: one line has the probe, before any such line that it can have delayed.
has_probe_before() {
	holds "$1" '(map(.type == "probe" and .held_up) | indices(true)) as $places | .[$places[0]] as $probe
		| ($places | length) == 1 and $probe.by_submitter == false and $probe.pid == $shell
		and ($probe.connector | test("^Virtual-"))
		and $probe.from_ns <= $from and $to <= $probe.to_ns
		and $probe.to_ns - $probe.from_ns < $to - $from + 2e7
		and (map(.type == "'"$2"'" and .display_ns > $to) | index(true)) > $places[0]'
}

@test "beside plain flips a probe delays nothing, and has no line" {
	probe_beside presentstat record --card "${DESKTOP_CARD#card}" -o plain.jsonl -- \
		"$programs/tests/fixtures/tools/flip" --card fakegpu --frames 60
	holds plain.jsonl '(map(select(.type == "present" and .submit_ns > $from and .display_ns < $to))
		| length) >= 3 and all(.type != "probe" or .held_up == false and .by_submitter == false)'
	presentstat report --json plain.jsonl | jq -en 'input.crtcs[0] | .frames >= 60 and .causes == []'
}

@test "under sway the same probe holds up a commit, and run, its kept recording and record say so" {
	start_desktop sway
	# Otherwise sway would start Xwayland for the command, and that outlives it with the card open.
	unset DISPLAY
	# The clock leaps while an idle guest waits for a file, so everything is read once beforehand.
	"${as_desktop_user[@]}" presentstat run -o /dev/null -- window -n 30 3>&-

	probe_beside "${as_desktop_user[@]}" presentstat run -o run.jsonl -- window -w -n 120
	has_probe_before run.jsonl present
	has_probe_before run.jsonl window_frame
	presentstat record --card "${DESKTOP_CARD#card}" --since 1000h -o history.jsonl
	has_probe_before history.jsonl present
	presentstat report run.jsonl
	presentstat report --json run.jsonl | jq -en 'input | [.windows[0], .crtcs[0]]
		| map(.causes[0] | [.cause, .link, .hitches, (.who | test("^Virtual-"))])
			== [["probe", "compositor", 1, true], ["probe", "submit", 1, true]]
		and all(.verdict | test("^Uneven: the kernel probed Virtual-. for 9. ms, and held up sway[.]"))'
	presentstat report --json history.jsonl | jq -en 'input.crtcs[0].causes | any(.cause == "probe")'

	probe_beside "${as_desktop_user[@]}" presentstat run -- window -w -n 120
	await zstd -qdfo kept.jsonl "$XDG_STATE_HOME/presentstat/run-1.jsonl.zst"
	has_probe_before kept.jsonl window_frame
}
