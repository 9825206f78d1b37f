#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# list, stats and record, judged by the DRM events that a flipping client prints.
# shellcheck disable=SC2016 # jq's variables, and those of inner shells

# shellcheck source=userspace/tests/fixtures/support/await.sh
. userspace/tests/fixtures/support/await.sh
await_seconds=0.05

setup() {
	flip=$BUILD/tests/fixtures/tools/flip
	cd "$BATS_TEST_TMPDIR" || return
	started=()
	off_delay=/sys/module/drm/parameters/vblankoffdelay
	read -r original_off_delay <"$off_delay"
}

teardown() {
	local pid
	for pid in "${started[@]}"; do
		kill -KILL "$pid" 2>/dev/null && { wait "$pid" || true; }
	done
	[ ! -d /sys/module/bochs ] || rmmod bochs
	[ ! -d /sys/module/vgem ] || rmmod vgem
	[ ! -d small ] || umount small
	[ -d /sys/module/vkms ] || modprobe vkms
	[ -d /sys/module/presentstat ] || insmod "$PRESENTSTAT_KO"
	chmod 600 /dev/presentstat/card0
	echo "$original_off_delay" >"$off_delay"
}

# Runs a program in the background, as $last.
start() {
	"$@" <&0 3>&- &
	last=$!
	started+=("$last")
}

# Starts a recording to r, as $recorder, and waits until it runs.
start_recorder() {
	rm -f r
	start presentstat record -o r "$@" 2>errors
	recorder=$last
	await test -s r
}

stop_recorder() {
	kill "-${1:-TERM}" "$recorder"
	wait "$recorder"
}

# holds FILE EXPRESSION [JQ_OPTION...]: over the array of the file's JSON values, with $events
# from the file "events" as [refresh, microseconds, fb].
holds() {
	: >>events
	jq -se --rawfile text events "${@:3}" '
		def all_of($type): map(select(.type == $type));
		def shown: all_of("present") | map([.refresh, (.display_ns // 0) / 1000, .fb]
			| .[1] |= floor);
		def epochs_are_stated: reduce .[] as $line ({ok: true};
			"\($line.card) \($line.crtc)" as $key
			| if $line.type == "crtc" then .[$key] = $line.epoch
			  elif $line.type == "present" and .[$key] != $line.epoch then .ok = false
			  else . end) | .ok;
		($text / "\n" | .[:-1] | map(. / " " | map(tonumber))) as $events
		| ['"$2"'] | debug | all' "$1"
}

# Replaces the calling shell, so that a background job's pid is the program's.
exec_as_nobody() {
	exec setpriv --reuid 65534 --regid 65534 --clear-groups presentstat "$@"
}

@test "a recording has the client's own events, its name as text, and the command's status" {
	run presentstat record -o r -- \
		sh -c '"$0" --frames 20 --hz 59.94 --name "$1" >events; exit 7' \
		"$flip" $'a"\xff\e\xe2\x82'
	[ "$status" -eq 7 ]
	[[ $output == "presentstat: wrote $(grep -c '"frame"' r) frames in "*" to r" ]]
	[ "$(stat -c %a r)" = 600 ]
	iconv -f UTF-8 -t UTF-8 r >/dev/null
	holds r '($events | length == 20), (shown[1:21] == $events), epochs_are_stated,
		(.[0] | [.type, .format, .kernel, .drivers, "presentstat " + .module_version]
			== ["header", 1, $kernel, ["vkms"], $version]),
		(all_of("present")[1].comm == "a\"\ufffd\u001b\ufffd\ufffd"),
		(all_of("crtc") | map(select(.active))[-1] | [.width, .refresh_hz] == [128, 59.94]),
		(all_of("counters") | map(.cursor_moves) == [0]),
		(.[-1] | [.type, .reason, .status] == ["end", "command", 7]),
		(.[0].start_ns < all_of("present")[0].submit_ns),
		(.[-1].end_ns > all_of("present")[-1].time_ns)' \
		--arg kernel "$(uname -r)" --arg version "$(presentstat --version)"
}

@test "list and stats describe a running display, and never call a silent one healthy" {
	echo 100 >"$off_delay"
	start "$flip" --frames 0 --hz 59.94 >events
	await test -s events
	run presentstat list
	[[ ${lines[1]} == "0 "*" vkms "*" Virtual-"*" 128x96 59.940 Hz "*" vblank "*" on" ]]
	await sh -c 'presentstat stats --json >stats && grep -q "\"presenting\"" stats'
	await sh -c '[ "$(wc -l <events)" -gt $(($0 + 2)) ]' "$(wc -l <events)"
	presentstat list --json >>stats
	holds stats '(.[0].crtcs[0] | .sync == "live", .sync_qpc_time == (.sync_ns / 100 | floor),
			([.present_refresh_count, (.present_ns / 1000 | floor)]
				| IN($events[][:2]))),
		(.[1].crtcs | length == 1, .[0].rate_num / .[0].rate_den == 59.94)'

	kill -STOP "$last"
	await sh -c 'presentstat stats >text && grep -q "State  *no frame shown" text'
	grep -q 'stale: the vblank interrupt is off' text

	rmmod presentstat
	run presentstat stats
	[ "$status" -eq 1 ]
	[[ $output == *"not loaded"*"modprobe presentstat"* ]]
	insmod "$PRESENTSTAT_KO"
	await sh -c 'presentstat stats >text && grep -q "State  *no commits seen" text'
	grep -q 'PresentRefreshCount  *unknown' text
	run presentstat record -o r --duration 100ms
	[ "$status" -eq 0 ]
	[[ $output == *"no commits seen"*"front buffer"* ]]
	holds r '(all_of("crtc") | map([.active, .width]) == [[true, 128]]),
		.[-1].reason == "duration", .[-1].end_ns - .[0].start_ns == 1e8'
}

@test "signals and the duration end the recording and its command" {
	local signal
	for signal in INT TERM; do
		start_recorder
		stop_recorder $signal
		[[ $(tail -n 1 r) == '{"type":"end",'*'"reason":"signal","status":null}' ]]
	done
	start_recorder -- sh -c 'trap ": >stopped; exit 3" TERM; : >ready
		while :; do sleep 0.1; done'
	await test -e ready
	stop_recorder
	[ -e stopped ]
	presentstat record -o - --duration 0.1 -- sleep 1000 | grep '"reason":"duration"'
	run presentstat record -o /dev/null -- sh -c 'kill -KILL $$'
	[ "$status" -eq 137 ]
}

@test "a file is overwritten only with --force, and only once the command runs" {
	seq 10000 >r
	run presentstat record -o r -- touch ran
	[ "$status" -eq 1 ]
	[[ $output == *"already exists"*--force* && ! -e ran ]]
	run sh -c 'presentstat record -o r -f -- ./absent; echo $?
		presentstat record -o new -- ./r; echo $?'
	[[ $output == *"cannot run ./absent"*127*"cannot run ./r"*126 && ! -e new ]]
	seq 10000 | cmp - r
	presentstat record -o r --force -- true
	presentstat record -o - -- echo noise >>r 2>errors
	grep -qx noise errors
	holds r '(map(.type) | .[:6] == .[6:], .[:6] ==
		["header", "card", "crtc", "history", "counters", "end"])'
}

@test "a recording is private, whoever made its file" {
	umask 022
	seq 10 >r
	exits_with 127 presentstat record -o r -f -- ./absent
	[ "$(stat -c %a r)" = 644 ]
	presentstat record -o r -f -- true
	presentstat record -o - -- true >redirected
	mkfifo pipe
	start cat pipe >/dev/null
	presentstat record -o pipe -- true
	[ "$(stat -c %a r redirected pipe | xargs)" = '600 600 644' ]

	chmod 644 /dev/presentstat/card0
	(exec_as_nobody record -o - -- true) >roots 2>errors
	grep -q 'other users may be able to read standard output' errors
	grep -q '"end"' roots
}

@test "a command outlives a failure of the output, and ends as it would have" {
	local target game='trap ": >stopped; exit" TERM; : >ready; until [ -e quit ]; do sleep 0.1; done'
	start "$flip" --frames 0 --hz 200 >events
	mkdir small
	mount -t tmpfs -o size=8k tmpfs small
	mkfifo pipe
	start head -n 1 pipe >/dev/null
	for target in small/r pipe; do
		rm -f errors quit
		status=0
		start presentstat record -o $target -- sh -c "$game; : >finished" 2>errors
		await grep -qs 'cannot write to' errors
		await grep -q 'the command (pid [0-9]*) goes on' errors
		: >quit
		wait "$last" || status=$?
		[[ $status -eq 1 && -e finished && ! -e stopped ]]
		rm finished
	done

	rm errors quit ready
	start presentstat record -o /dev/full -- sh -c "$game" 2>errors
	await test -e ready
	await grep -q 'goes on' errors
	kill "$last"
	exits_with 1 wait "$last"
	[ -e stopped ]

	run presentstat record -o /dev/full --duration 1s -- sleep 1000
	[ "$status" -eq 1 ]
}

@test "a killed recording tells of a stall, and of whether it was over" {
	local file
	modprobe vgem
	start "$flip" --frames 0 --hold-while hold >events
	start_recorder
	for file in hung hung.gz; do
		start presentstat record -o $file
		await sh -c 'zcat -f "$0" 2>/dev/null | grep -q "\"present\""' $file
		: >hold
		# The first such line can come before the wait is long enough for report to call it a stall.
		await sh -c 'zcat -f "$0" | grep -c "\"oldest_open_ns\":[0-9]" | grep -qvx "[01]"' $file
		kill -KILL "$last"
		exits_with 137 wait "$last"
		presentstat report --json $file >json
		holds json '.[0].truncated, (.[0].crtcs[0] | .stalled_ns > 1e8, .stalls >= 1,
			.health == "stuttering", (.verdict | contains("stalled")))'
		await sh -c 'tail -n 1 r | grep -q "\"oldest_open_ns\":[0-9]"'
		rm hold
		await sh -c 'tail -n 1 r | grep -q "\"present\""'
	done
	exits_with 137 stop_recorder KILL
	presentstat report --json r >json
	holds json '.[0].crtcs[0] | .stalls >= 2, (.stalled_ns // 0) == 0'
}

@test "the recorder does not wake with each flip" {
	[ -n "$VM_ICOUNT" ] || skip "only under --icount do the flips keep their rate"
	local before flips
	start_recorder
	# Counted while it flips, since the clock leaps while a program is loaded.
	start "$flip" --frames 0 --hz 240 >events
	await test -s events
	flips=$(wc -l <events) before=$(wakeups "$recorder")
	await awk "END { exit NR < $flips + 480 }" events
	((4 * ($(wakeups "$recorder") - before) < $(wc -l <events) - flips))
	kill "$last"
	exits_with 143 wait "$last"
	stop_recorder
	holds r '($events - shown == [])'
}

@test "the recorder keeps up with a flood, even on the smallest ring" {
	[ -n "$VM_ICOUNT" ] || skip "only under --icount can the host not hold the recorder up"
	rmmod presentstat
	insmod "$PRESENTSTAT_KO" history=256
	modprobe bochs
	start_recorder --card 1
	"$flip" --card 1 --frames 3000 >/dev/null
	stop_recorder
	rmmod presentstat
	[ "$(grep -c '"type":"lost"' r)" = 0 ]
	(($(grep -c '"type":"present"' r) > 3000))
}

@test "a user with too many nodes open is told so" {
	chmod 644 /dev/presentstat/card0
	run setpriv --reuid 65534 --regid 65534 --clear-groups bash -c '
		for _ in {1..256}; do exec {node}</dev/presentstat/card0; done
		presentstat record -o -'
	[[ $status -eq 1 && $output == *"too many"*"nodes open"*fuser* ]]
}

@test "kill -9, a full disk and a closed pipe leave whole lines" {
	start "$flip" --frames 0 --hz 200 >events
	start_recorder
	await grep -q '"present"' r
	exits_with 137 stop_recorder KILL
	holds r '(all_of("present") | length > 0), all_of("end") == []'

	mkdir small
	mount -t tmpfs -o size=8k tmpfs small
	run presentstat record -o small/r
	[ "$status" -eq 1 ]
	[[ $output == *"cannot write to small/r: No space left on device"* ]]
	holds small/r '(all_of("present") | length > 10)'
	[ "$(tail -c 2 small/r)" = '}' ]

	run bash -c 'set -o pipefail; presentstat record -o - | head -n 1'
	[ "$status" -eq 1 ]
	[[ $output == *"Broken pipe"* ]]
}

@test "a compressed recording is whole after a kill and on a full disk" {
	local pair
	start "$flip" --frames 0 --hz 200 >events
	for pair in gz:zcat zst:zstdcat; do
		start presentstat record -o "r.${pair%:*}"
		await sh -c "${pair#*:} r.${pair%:*} 2>/dev/null | grep -c present | grep -q ..."
		kill -KILL "$last"
		exits_with 137 wait "$last"
		"${pair#*:}" "r.${pair%:*}" >plain
		(($(wc -c <plain) > 4 * $(wc -c <"r.${pair%:*}")))
		presentstat report --json "r.${pair%:*}" >json
		holds json '.[0].truncated, .[0].crtcs[0].frames == $frames' \
			--argjson frames "$(grep '"frame"' plain | grep -c '"shown"')"
	done
	mkdir small
	mount -t tmpfs -o size=32k tmpfs small
	run presentstat record -o small/r.gz
	[ "$status" -eq 1 ]
	zcat small/r.gz >plain
	holds plain '(all_of("present") | length > 10)'
}

@test "a CRTC can be named by its connector" {
	start "$flip" --frames 0 >events
	await test -s events
	presentstat list --card card0 --crtc "$(presentstat list | grep -om1 'Virtual-[0-9]*')" | grep ' on$'
	run presentstat stats --crtc DP-9
	[[ $status -eq 1 && $output == *"no CRTC drives DP-9"* ]]
}

@test "--since gives each old epoch its own mode, and says how far history reaches" {
	rmmod presentstat
	insmod "$PRESENTSTAT_KO"
	"$flip" --frames 5 --hz 100 >events
	"$flip" --frames 5 --hz 200 >>events
	run presentstat record -o r --since 1h
	[ "$status" -eq 0 ]
	[[ $output == *"history reaches back only"*"when the module met the card"* ]]
	holds r '($events - shown == []), epochs_are_stated, .[-1].reason == "history",
		(all_of("crtc") | map(.refresh_hz // empty)[-2:] == [100, 200]),
		all_of("history")[0].from_ns == all_of("crtc")[0].time_ns,
		all_of("counters")[0].cursor_moves == null'

	presentstat record -o r -f --since 1h -- "$flip" --frames 5 >>events
	holds r '($events | length == 15), ($events - shown == []), .[-1].reason == "command"'
	sleep 0.1
	run presentstat record -o r -f --since 50ms
	[ "$output" = "presentstat: wrote 0 frames to r" ]
}

@test "a recorder that falls behind the ring counts what it lost" {
	modprobe bochs
	start_recorder --card 1
	kill -STOP "$recorder"
	"$flip" --card 1 --frames $(($(jq '.ring_records // empty' r) + 104)) >/dev/null
	kill -CONT "$recorder"
	stop_recorder
	grep -q 'records were lost' errors
	sed -n '/"lost"/,+2p' r >after
	holds after 'map(.type) == ["lost", "crtc", "present"], epochs_are_stated,
		.[0].reason == "overrun", .[0].sequence + .[0].count == .[2].sequence,
		.[2].id > 100'
}

@test "cards come and go, also the only one, and a number is reused" {
	start_recorder
	modprobe bochs
	await grep -q '"card":1' r
	"$flip" --card 1 --frames 3 >/dev/null
	rmmod bochs vkms
	[ ! -e /dev/presentstat ]
	modprobe vkms
	await sh -c '[ "$(grep -c "\"type\":\"card\"" r)" -eq 3 ]'
	# Both changes are over before the recorder hears of the first.
	kill -STOP "$recorder"
	rmmod vkms
	modprobe vkms
	"$flip" --frames 3 >events
	kill -CONT "$recorder"
	stop_recorder
	holds r '(map(select(.card == 0 and (.type | startswith("card"))).type)
			== ["card", "card_removed", "card", "card_removed", "card"]),
		(map(select(.card == 1)) | .[-1].reason == "unplugged",
			(all_of("present") | map(.id // empty) == [1, 2, 3, 4]),
			(all_of("present") | any(.refresh)) == (all_of("crtc")[-1].clock == "vblank")),
		($events - shown == []), epochs_are_stated'
}

@test "a user is told what is missing, gets cards as they are granted, and no history of root's" {
	run presentstat record -o r --crtc 9999
	[ "$status" -eq 1 ]
	[[ $output == *"no such CRTC: 9999"*"presentstat list"* && ! -e r ]]
	run presentstat stats --card 9
	[[ $status -eq 1 && $output == *"no such card: 9"*"presentstat list"* ]]
	run exec_as_nobody list
	[[ $status -eq 1 && $output == *"no permission to open /dev/presentstat/card0"*sudo* ]]

	"$flip" --frames 3 >events
	chmod 644 /dev/presentstat/card0
	(exec_as_nobody record -o - --since 1h) >r 2>errors
	grep -q 'were withheld' errors
	holds r 'all_of("present") == [], (all_of("lost") | map(.reason) | unique == ["withheld"])'

	start exec_as_nobody record -o - >live 2>errors
	recorder=$last
	await test -s live
	modprobe bochs
	await grep -q 'no permission to open /dev/presentstat/card1' errors
	chmod 644 /dev/presentstat/card1
	await grep -q '"card":1' live
	"$flip" --frames 3 >events
	stop_recorder
	holds live '($events - shown == []), all_of("lost") == []'
}

@test "a terminal shows progress, and Ctrl-C ends the recording" {
	mkfifo keys
	exec {keys}<>keys
	start script -qefc 'exec presentstat record -o r' screen <&"$keys" >/dev/null
	await grep -qs 'recording: [1-9][0-9]* s, [0-9]* frames' screen
	printf '\003' >&"$keys"
	await grep -q '"reason":"signal"' r
	wait "$last"
	grep -q $'\r\e\\[Kpresentstat: ' screen
}

@test "doctor hints at a slow clock source and at split-lock mitigation, and a recording names the clock" {
	local source=/sys/devices/system/clocksource/clocksource0/current_clocksource
	cd "$BATS_TEST_TMPDIR"
	mkdir kernel
	# with CLOCK FLAG MITIGATION COMMAND...
	with() {
		echo "$1" >clock
		printf 'model name\t: A "CPU"\nflags\t\t: fpu %s sse\n' "$2" >cpuinfo
		echo "$3" >kernel/split_lock_mitigate
		# shellcheck disable=SC2016
		unshare --mount sh -ec 'mount --bind clock "$0"; mount --bind cpuinfo /proc/cpuinfo
			mount --bind kernel /proc/sys/kernel; "$@"' "$source" "${@:4}"
	}
	hints() { with "$@" presentstat doctor | grep -o '^hint .*\(clock source is [a-z_]*\|split lock\)' | sed 's/.* //' | xargs; }
	[ "$(hints hpet split_lock_detect 1)" = 'hpet lock' ]
	[ "$(hints acpi_pm split_lock_detect 0)" = acpi_pm ]
	[ "$(hints tsc split_lock_detected 1)" = '' ]
	with hpet sse2 0 presentstat record -o r --duration 1ms
	presentstat report r | tr -s ' \n' ' ' | grep -E 'Recorded on 20[0-9-]{8} .*A "CPU".* clock source hpet'
}
