#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Injects each cause, and counts how it is named. GAME has more options for the game, and SEED gives
# other lengths.
# shellcheck disable=SC2016 # jq's variables

# shellcheck source=userspace/tests/relay/causes/stage.bash
. userspace/tests/relay/causes/stage.bash

# The fault, the game's options, and what may be said: first the whole answer, then less that is true.
rows=(
	'busy||busy game'
	'busy|-s -d reads -d bursts|busy game'
	'busy|-w 12000|busy game'
	'worker|-s|busy dxvk-shader'
	'worker|-d bursts -d streamer|busy dxvk-shader'
	'polled|-d read-bursts|busy dxvk-shader'
	'pool|-d neighbour|busy pool-*,busy pool-0,busy pool-1,busy pool-2'
	'collector|-s -d reads|busy collector'
	'sleep|-d bursts|sleep game'
	'disk|-s -d spin|disk game'
	'loader|-d bursts|disk loader'
	'paging|-d streamer|paging game,disk game'
	'gpu|-d read-bursts|gpu_wait game'
	'hog|-d neighbour|cpu updatedb,cpu null'
	'quota|-l 90 -L 150 -w 500|quota null'
	'stop|-s -d bursts|stopped game'
	'compositor|-d bursts|stopped sway'
	'spinwait||'
	'lock|-d bursts -d neighbour|'
	'lock|-s -d read-bursts|'
	'lock|-d streamer -d reads|'
	'lock|-w 12000 -d spin|'
	'pipe|-s -d streamer -d bursts|'
)

faults=16

setup_file() {
	set_stage
}

teardown_file() {
	clear_stage
}

# side_hitches FILE: the names of those that are no fault's own, and true. The compositor shares a CPU
# with the game's threads, so it can wait for one as a fault begins, or between two. Several CPUs take
# turns, and a thread whose CPU misses its turn is, to the guest, busy.
side_hitches() {
	presentstat export --format perfetto --window 1 -o - "$1" |
		jq --slurpfile faults <(grep '^\[' "$BATS_FILE_TMPDIR/printed") --argjson cpus "$(nproc)" '
			if $faults == [] then error("the game printed no fault") else .traceEvents[] end
			| select(.ph == "X" and (.name | startswith("hitch: ")))
			| . as $hitch | ($faults | map(select(.[0] <= $hitch.ts + $hitch.dur and .[1] >= $hitch.ts))) as $met
			| "\(.args.cause) \(.args.who)"
			| select(. == "cpu null" and ($met == [] or $hitch.args.ms < 20 and $met[0][1] > $hitch.ts + $hitch.dur)
				or $cpus > 1 and $met == [] and IN("busy " + ("game", "present", "sway")))'
}

@test "of 300 hitches or more at most one is named wrongly, and 80% of those that can be named are" {
	local row fault options answers number=0
	for row in "${rows[@]}"; do
		IFS='|' read -r fault options answers <<<"$row"
		number=$((number + 1))
		# shellcheck disable=SC2086
		play "$VM_OUT/$number-$fault.jsonl" -v -n $faults -r $((${SEED:-1} * 100 + number)) $options ${GAME-} "$fault"
		side_hitches "$VM_OUT/$number-$fault.jsonl" >"$BATS_TEST_TMPDIR/others"
		presentstat report --json "$VM_OUT/$number-$fault.jsonl" |
			jq -c --arg row "$fault $options" --arg answers "$answers" --slurpfile others "$BATS_TEST_TMPDIR/others" '
				($answers / ",") as $true
				| ($others - $true | length) as $side
				| def count(which): map(select("\(.cause) \(.who)" | which).hitches) | add // 0;
				.windows[0].causes | {row: $row, nameable: ($true != []), right: count(. == $true[0]),
					less: count(IN($true[1:][])), unknown: count(. == "unknown null"),
					side: $side, wrong: (count(IN($true[], "unknown null") | not) - $side)}'
	done >"$VM_OUT/rows"
	jq -sr '., (group_by(.nameable)[] | [{row: (if .[0].nameable then "with a cause" else "with none" end),
			right: (map(.right) | add), less: (map(.less) | add), unknown: (map(.unknown) | add),
			side: (map(.side) | add), wrong: (map(.wrong) | add)}])
		| .[] | "# \(.row + " " * 36 | .[:36]) right \(.right), less \(.less), unknown \(.unknown), wrong \(.wrong), side \(.side)"' \
		"$VM_OUT/rows" >&3
	# Hitches beyond a row's faults are the stage's, and count only if they are named wrongly.
	jq -se --argjson faults $faults 'def hitches: .right + .less + .unknown + .wrong;
		def injected: [hitches, ([$faults, .right] | max)] | min;
		(map(injected) | add) >= 300 and (map(.wrong) | add) <= 1
		and (map(select(.nameable)) | (map(.right) | add) >= 0.8 * (map(injected) | add))' "$VM_OUT/rows"
}
