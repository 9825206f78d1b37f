#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The recording that run keeps without -o, and report and export with no file.
# shellcheck disable=SC2016,SC2119 # the variables of inner shells; any compositor will do

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/relay/scripted.bash
. userspace/tests/relay/scripted.bash

runs=state/presentstat

kept() {
	(cd $runs && echo *)
}

last_says() {
	presentstat report --json 2>note | jq -en "input | $1" >/dev/null
}

# On a busy machine, run may have stopped waiting for the process that writes.
run_and_keep() {
	presentstat run "$@" 2>report
	await no_keeper
}

no_keeper() {
	[ -z "$(keeper_pid)" ]
}

keeper_pid() {
	local pid
	for pid in $(pgrep -x presentstat-kee); do
		! grep -qsxz "XDG_RUNTIME_DIR=$XDG_RUNTIME_DIR" "/proc/$pid/environ" || echo "$pid"
	done
}

@test "run keeps a private recording with no title, and report and export take it" {
	start_compositor
	(umask 0 && run_and_keep -- window -n 30 -t secret)
	grep -x "presentstat: the recording is kept in $PWD/$runs/run-1.jsonl.zst" report
	[ "$(stat -c %a state $runs $runs/* | xargs)" = '700 700 600' ]
	zstd -dc $runs/run-1.jsonl.zst >plain
	run -1 grep secret plain
	presentstat report 2>note | diff - <(sed 's/, "secret"//; /^presentstat:/,$d' report)
	grep -E "^presentstat: this is the last run, of window, started [-0-9]+ [:0-9]+: $PWD/$runs/run-1.jsonl.zst$" note
	presentstat export -o last.csv 2>note
	grep 'the last run' note
	presentstat export -o named.csv plain
	cmp last.csv named.csv
	run -1 presentstat export -f --format html -o $runs/run-1.jsonl.zst
}

@test "nothing is kept with -o, even if that is /dev/null, or for a command that cannot be run" {
	start_compositor
	presentstat run -o run.jsonl -- window -n 3
	presentstat run -o /dev/null -- sh -c 'echo output; window -n 3' >/dev/null 2>report
	run -1 grep -e output -e kept report
	run -127 presentstat run -- ./absent
	await no_keeper
	[ ! -e state ]
	run -1 presentstat report
	[[ $output == *"no run is kept in $PWD/$runs"* ]]
	run -1 presentstat export -o page.html
	[ ! -e page.html ]
}

@test "a gate needs a file, and standard input needs its -" {
	start_compositor
	presentstat run -o run.jsonl -- window -n 7
	run_and_keep -- window -n 3
	run -2 presentstat report --fail-on stuttering
	run -2 presentstat report --fail-on worse run.jsonl
	presentstat report --json - <run.jsonl | jq -en 'input.windows[0].frames == 7'
	last_says '.windows[0].frames == 3' <run.jsonl
	grep 'Standard input was not read' note
}

@test "five runs are kept, and one with no frame displaces none and does not hide them" {
	start_compositor
	mkdir -p $runs
	touch target $runs/{notes,run-01.jsonl.zst,run-2.jsonl}
	ln -s "$PWD/target" $runs/run-3.jsonl.zst
	echo stale >$runs/run-4-draft.jsonl.zst
	mkfifo $runs/run-5.jsonl.zst
	for frames in {6..11}; do run_and_keep -- window -n "$frames"; done
	for _ in 12 13; do run_and_keep -- true; done
	[ "$(LC_ALL=C kept)" = "$(echo notes run-{01,10,11,13-no-frames}.jsonl.zst run-2.jsonl run-{3,5,7,8,9}.jsonl.zst)" ]
	[ ! -s target ]
	last_says .unseen
	grep "The last run that has is $PWD/$runs/run-11.jsonl.zst" note
}

@test "a run outlasts any number of others, and is the last once it ends" {
	start_compositor
	start_run -- window -w
	await last_says '.windows[0].frames > 0'
	grep 'still running' note
	local others=()
	for _ in {1..7}; do
		presentstat run -- window -n 3 2>/dev/null 3>&- &
		others+=($!)
	done
	wait "${others[@]}"
	await last_says '.windows[0].frames == 3'
	kill $runner
	exits_with 143 wait $runner
	await no_keeper
	last_says '.windows[0].frames >= 58 and (.truncated | not)'
	[ "$(kept | wc -w)" = 5 ]
}

@test "what was recorded opens after run is killed, or everything is" {
	start_compositor
	local victims
	for victims in run all; do
		rm -rf said state
		start_run -- sh -c 'echo $$ >>strays; exec window -w'
		await last_says '.windows[0].frames >= 50'
		[ $victims = run ] || kill -KILL "$(keeper_pid)" "$(tail -n 1 strays)"
		kill -KILL $runner
		await no_keeper
		last_says '.windows[0].frames >= 50 and .truncated'
		run -1 grep running note
	done
}

@test "at its limit the newest part is kept, and says that its start is cut off" {
	start_compositor
	prlimit --fsize=100000: presentstat run -- sh -c 'window -n 20 -t secret; window -r -n 8000 -t secret' 2>report
	await no_keeper
	[ "$(kept)" = run-1.jsonl.zst ]
	local size
	size=$(stat -c %s $runs/*)
	((size > 40000 && size <= 100000))
	[ "$(stat -c %a $runs/*)" = 600 ]
	zstd -dc $runs/* | jq -se 'map(select(.type == "window_frame")) as $frames
		| ($frames | map(.id) | sort | .[0] > 1 and . == [range(.[0]; 8001)])
		and (map(select(.type == "window")) | length == 1 and .[0].title == null
			and .[0].from_ns > $frames[0].commit_ns - 1e9)
		and .[0].command == "sh" and .[-1].type == "end"'
	last_says '(.windows | map([.window, .comm, .lost])) == [[2, "window", 0]]
		and (.unmeasured | map(.reason) == ["size_limit"] and (.[0].note | test("start was cut off")))'
}

# is_unharmed WORDS [COMMAND...]: the program and its report are as ever, and run says that.
is_unharmed() {
	exits_with 7 "${@:2}" presentstat run -- sh -c 'window -n 20; exit 7' 2>report
	[[ $(<report) == *' 20 shown'*"$1"* ]]
}

@test "without a usable directory, run says why and costs the program nothing" {
	start_compositor
	is_unharmed 'neither XDG_STATE_HOME nor HOME' env -u HOME XDG_STATE_HOME=relative
	run -1 env -u HOME -u XDG_STATE_HOME presentstat report
	is_unharmed 'cannot make /proc/presentstat' env XDG_STATE_HOME=/proc
	touch state
	is_unharmed 'Not a directory'
	ln -sf nowhere state
	is_unharmed "cannot use $PWD/state"
	is_unharmed "kept in $PWD/.local/state/presentstat/" env XDG_STATE_HOME= HOME="$PWD"
}

@test "a full disk costs neither the program nor an earlier run" {
	unshare --map-root-user --mount mount -t tmpfs tmpfs . || skip "it takes a mount namespace to fill a disk"
	start_compositor
	mkdir state
	is_unharmed 'No space left' unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=64k tmpfs state
		presentstat run -- window -n 3 2>/dev/null; cat /dev/zero >state/rest; "$@"; status=$?
		ls state/presentstat >left; exit $status' sh
	[ "$(<left)" = run-1.jsonl.zst ]
}

@test "a stalled directory holds up neither the program nor run's end, and gets the recording later" {
	start_compositor
	mkdir -p $runs
	exec 5<$runs
	flock 5
	is_unharmed 'the state directory does not answer' 5<&-
	flock -u 5
	await last_says '.windows[0].frames == 20 and (.truncated | not)'
}

@test "so it is if the writer stalls midway, with more to write than its socket holds" {
	start_compositor
	start_run -- sh -c 'echo ready; until [ -e go ]; do sleep 0.05; done; window -r -n 5000'
	await last_says .truncated
	keeper_pid >strays
	kill -STOP "$(<strays)"
	touch go
	wait $runner
	grep 'not kept to its end' report
	kill -CONT "$(<strays)"
	await no_keeper
	last_says .truncated
}

@test "under sudo, nothing is left in the user's home" {
	[ "$(id -u)" = 0 ] || skip "it takes root to be another user"
	start_compositor
	install -d -o nobody home
	is_unharmed "$PWD/home belongs to another user" env -u XDG_STATE_HOME HOME="$PWD/home"
	[ -z "$(ls -A home)" ]
	mkdir elsewhere
	ln -s ../elsewhere home/.local
	chown -h nobody home/.local
	is_unharmed 'belongs to another user' env -u XDG_STATE_HOME HOME="$PWD/home"
	[ -z "$(ls -A elsewhere)" ]
}
