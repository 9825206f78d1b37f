#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# presentstat run with no module, on a scripted compositor: the program is never the worse for it.
# shellcheck disable=SC2016 # the variables of inner shells

bats_require_minimum_version 1.5.0
# shellcheck source=userspace/tests/relay/scripted.bash
. userspace/tests/relay/scripted.bash

# start_listener SUBCOMMAND...: in a group of its own, around a program that says which signals it gets.
start_listener() {
	local program='$| = 1; $SIG{$_} = sub { print "@_\n"; exit if "@_" eq "PROF" } for qw(HUP TERM PROF);
		print "ready $$\n"; sleep 1 while 1'
	# Under nohup, record would leave SIGHUP ignored.
	setsid env --default-signal=HUP presentstat "$@" -- perl -e "$program" >said 2>report 3>&- &
	runner=$!
	await grep -q ready said
	await pgrep -P $runner -x signal-witness
	read -r _ stray <said
}

# The program has taken the signal before presentstat sees it, so that two cannot merge into one.
signal_group() {
	kill -STOP $runner
	kill "-$1" -- -$runner
	await grep -q "$1" said
	kill -CONT $runner
}

# heard SIGNAL...: ends the program. Of signals that are pending, the highest number comes last.
heard() {
	kill -PROF "$stray"
	await grep -q PROF said
	[ "$(tail -n +2 said | xargs)" = "$* PROF" ]
}

@test "the program keeps its input, output and status, and the report goes to standard error" {
	start_compositor
	local status=0
	echo in | presentstat run -o run.jsonl -- sh -c 'cat; window -n 30; exit 7' >out 2>report || status=$?
	[ "$status" = 7 ]
	[ "$(<out)" = in ]
	presentstat report run.jsonl | diff - report
	grep -E '^window \([0-9]+\), window 1, "window"$' report
	grep 'Loading the module would' report
	cut -d ' ' -f 1,2 truth | diff - <(shown run.jsonl)
	report_says run.jsonl '.frames == 30 and .times == "reported" and .missed.driver == null'
	[ "$(stat -c %a run.jsonl)" = 600 ]
}

@test "the program gets no file, blocked signal or variable of ours, but for its display" {
	start_compositor
	# A shell blocks every signal while it starts a child.
	local look='ls /proc/$$/fd; env | grep -vE "^(_|WAYLAND_DISPLAY)="; exec grep -E "^Sig(Blk|Ign)" /proc/$$/status'
	sh -c "$look" >plain
	presentstat run -o run.jsonl -- sh -c "$look" >measured
	diff plain measured
}

# The libraries that we load, and a shell does not.
our_libraries() {
	ldd "$BUILD"/bin/presentstat{,-command,-x11} 2>&1 | awk '/=>/ && !/libc\.so/ { print $1 }' | sort -u
}

@test "no library that a launcher sets for the program is loaded into us, and it gets them all" {
	start_compositor
	mkdir stale
	local library
	for library in $(our_libraries); do echo stale >"stale/$library"; done
	[ -e stale/libjson-c.so.5 ]
	cc -shared -fPIC -o overlay.so -x c - <<-'END'
		#include <stdlib.h>
		#include <string.h>
		extern char *program_invocation_short_name;
		__attribute__((constructor)) static void start(void)
		{
			if (strcmp(program_invocation_short_name, "env"))
				abort();
		}
	END
	local launch=(env LD_LIBRARY_PATH="$PWD/stale" LD_PRELOAD="$PWD/overlay.so" PRESENTSTAT_HIDDEN_A=b)
	"${launch[@]}" env >plain
	"${launch[@]}" presentstat run -o run.jsonl.zst -- env | sed s/=wayland-9/=scripted/ | diff plain -
	"${launch[@]}" presentstat run -o run.jsonl.xz -- env -u LD_PRELOAD -u LD_LIBRARY_PATH window -n 5
	report_says run.jsonl.xz '.frames == 5'
}

@test "a static program starts even if the launcher's libc is of no use" {
	mkdir stale
	echo stale >stale/libc.so.6
	echo 'int main(void) { return 7; }' | cc -static -o Xwayland -x c -
	run -7 env LD_LIBRARY_PATH="$PWD/stale" presentstat run -- ./Xwayland
	run -7 env LD_LIBRARY_PATH="$PWD/stale" PATH="$PWD:$PATH" presentstat-xwayland :7
}

@test "a whole path stays one, and gamescope's two variables stay equal" {
	start_compositor
	export WAYLAND_DISPLAY=$XDG_RUNTIME_DIR/scripted
	GAMESCOPE_WAYLAND_DISPLAY=$WAYLAND_DISPLAY presentstat run -o run.jsonl -- sh -ec '
		[ $WAYLAND_DISPLAY = $GAMESCOPE_WAYLAND_DISPLAY ]; env -u XDG_RUNTIME_DIR window -n 3'
	report_says run.jsonl '.frames == 3'
}

@test "a launcher's command needs no --, no #! line, and may be missing" {
	echo 'echo "$1"' >script && chmod +x script
	[ "$(presentstat run ./script --fps)" = --fps ]
	run -127 presentstat run -o run.jsonl -- ./absent
	[ ! -e run.jsonl ]
	run -2 presentstat run
}

@test "a signal goes to the program, whose answer decides the status" {
	start_compositor
	start_run -- bash -c 'trap "kill \$!; exit 9" TERM; window -w & wait'
	kill -TERM $runner
	exits_with 9 wait $runner
	grep 'Frames  *[0-9]* shown' report
	run -137 presentstat run -- sh -c 'kill -KILL $$'
}

@test "any signal that would end run goes to the program instead, and the report follows" {
	ulimit -c 0
	local signal
	for signal in ALRM VTALRM PROF IO PWR XCPU XFSZ PIPE ABRT SEGV RTMIN RTMIN+3 RTMAX; do
		rm -f said
		start_run -- env --default-signal bash -c "trap 'exit 9' $signal; echo ready; while :; do sleep 0.05; done"
		kill -$signal $runner
		exits_with 9 wait $runner
		grep 'No frames seen' report
	done
}

@test "the program inherits the dispositions, mask and limits that run was given" {
	start_compositor
	local given=(prlimit --nofile=100: --cpu=1000: env --block-signal={USR1,CHLD,RTMIN})
	local look=(grep -hE '^(Sig(Blk|Ign)|Max)' /proc/self/{status,limits}) way
	for way in --{ignore,default}-signal; do
		"${given[@]}" "$way" "${look[@]}" >plain
		"${given[@]}" "$way" presentstat run -- "${look[@]}" | diff plain -
	done
	run -7 env --ignore-signal=CHLD presentstat run -- sh -c 'exit 7'
}

@test "so it does an alarm, and a wish to die with its parent" {
	local left
	left=$(perl -e 'alarm 1000; exec @ARGV' presentstat run -- perl -e 'print alarm 0')
	((left > 900))
	setpriv --pdeathsig KILL presentstat run -- setpriv --dump | grep 'death signal: KILL'
}

@test "run ends by the signal that ended the program, after the report and with no core" {
	ending() { perl -e 'system @ARGV; print $?' presentstat run -- "$@" 2>report; }
	[ "$(ending sh -c 'exit 139')" = $((139 << 8)) ]
	[ "$(ending sh -c 'kill -TERM $$')" = 15 ]
	ulimit -Sc hard
	[ "$(ending sh -c 'ulimit -c 0; kill -SEGV $$')" = 11 ]
	[[ $(<report) == 'No frames seen'*'sh was ended by a signal: Segmentation fault' ]]
}

@test "a signal to the whole process group reaches the program once" {
	start_listener run
	signal_group HUP
	kill -TERM $runner
	await grep -q TERM said
	heard HUP TERM
	wait $runner
	run -1 pgrep -g $runner
}

@test "so it does under record" {
	start_compositor
	start_run -- window -w
	local other=$runner
	rm said
	start_listener record -o group.jsonl
	signal_group HUP
	await grep -q wrote report
	kill -TERM $runner
	wait $runner
	heard HUP
	kill $other
}

@test "the time for which Ctrl-Z stops both run and the program is left out" {
	start_compositor
	# In a job of its own, whose parent could continue it.
	set -m
	start_run -o run.jsonl -- window -w
	set +m
	kill -TSTP -- -$runner
	await grep -q '^State:.T' /proc/$runner/status
	pause 2
	kill -CONT -- -$runner
	await grep -q '"stopped"' run.jsonl
	local frames=$(($(wc -l <run.jsonl) + 90))
	await awk "END { exit NR < $frames }" run.jsonl
	kill $runner
	await grep -q Ctrl-Z report
	report_says run.jsonl '.frames > 100 and .paused_s < 1.5 and .frame_time_ms.max < 1500'
}

is_stopped() {
	grep -q '^State:.T' "/proc/$1/status"
}

@test "SIGTSTP, SIGCONT and SIGWINCH reach the program once, whether sent to run or to its group" {
	local program='$| = 1; $SIG{$_} = sub { print "@_\n"; exit if "@_" eq "PROF" } for qw(TSTP CONT WINCH PROF);
		print "ready $$\n"; sleep 1 while 1' target signal count=1
	set -m
	start_run -- perl -e "$program"
	set +m
	catches_stop() { ((0x$(sed -n 's/^SigCgt:.//p' /proc/$runner/status) >> ($(kill -l TSTP) - 1) & 1)); }
	await catches_stop
	read -r _ stray <said
	for target in $runner -$runner; do
		for signal in TSTP CONT WINCH; do
			kill -$signal -- "$target"
			await awk "END { exit NR <= $count }" said
			count=$((count + 1))
			[ $signal != TSTP ] || await is_stopped $runner
		done
	done
	# It is passed on after all the others.
	kill -PROF $runner
	wait $runner
	[ "$(tail -n +2 said | xargs)" = 'TSTP CONT WINCH TSTP CONT WINCH PROF' ]
}

@test "run stops with a program that stops itself, and SIGCONT to either continues both" {
	local target
	for target in run program; do
		rm -f said
		start_run -- sh -c 'echo ready $$; kill -STOP $$; exit 7'
		read -r _ stray <said
		await is_stopped $runner
		if [ $target = run ]; then kill -CONT $runner; else kill -CONT "$stray"; fi
		await grep -q 'No frames seen' report
		exits_with 7 wait $runner
	done
	run -0 presentstat run --duration 500ms -- sh -c 'kill -STOP $$'
}

@test "SIGUSR1 and SIGUSR2 from the program go on to run's parent" {
	local parent='$SIG{$_} = sub { print "@_\n" } for qw(USR1 USR2); system @ARGV' signal
	for signal in USR1 USR2; do
		[ "$(perl -e "$parent" presentstat run -- sh -c "kill -$signal \$PPID")" = $signal ]
	done
}

@test "a signal to every process that is called presentstat reaches the program" {
	start_listener run
	[ ! "/proc/$(pgrep -P $runner -x signal-witness)/exe" -ef /proc/$runner/exe ]
	pkill -HUP -g $runner presentstat
	await grep -q HUP said
	pkill -TERM -g $runner -f presentstat
	await grep -q TERM said
	heard HUP TERM
	wait $runner
}

@test "the relay's socket has a name that sandboxes let in, and takes no other's" {
	start_compositor
	local name='echo $WAYLAND_DISPLAY; flock -n $XDG_RUNTIME_DIR/$WAYLAND_DISPLAY.lock true || window -n 1'
	run -0 --separate-stderr presentstat run -o run.jsonl -- sh -c "$name"
	[ "$output" = wayland-9 ]
	report_says run.jsonl '.frames == 1'
	await no_relay
	touch "$XDG_RUNTIME_DIR"/wayland-{9.lock,8}
	[ "$(presentstat run -- sh -c "$name")" = wayland-7 ]
	await test ! -e "$XDG_RUNTIME_DIR/wayland-7.lock"
	touch "$XDG_RUNTIME_DIR"/wayland-{2..7}
	[ "$(presentstat run -- sh -c "$name")" = wayland-10 ]
	rm "$XDG_RUNTIME_DIR"/wayland-{9.lock,{2..8}}
}

@test "the program goes on, and can connect again, after the recorder is killed" {
	start_compositor
	start_run -- sh -ec 'window -w -n 90; sleep 0.5; window -n 5; echo again'
	kill -KILL $runner
	await grep -q again said
}

@test "no signal that can be ignored ends the relay under a program" {
	start_compositor
	start_run -- window -w -n 120
	for signal in HUP INT QUIT TERM USR1 ALRM TSTP RTMIN; do kill -$signal "$(relay_pid)"; done
	wait $runner
	grep 'Frames  *120 shown' report
}

@test "a full disk costs the recording, but neither the program nor the report" {
	start_compositor
	run -0 presentstat run -o /dev/full -- window -n 40
	[[ $output == *'No space left'*' 40 shown'* ]]
}

@test "behind an output that nobody reads, the program runs, and still gets its signals" {
	start_compositor
	mkfifo stalled
	exec 5<>stalled
	start_run -o stalled -- bash -c 'trap "echo stopped; exit" TERM; window -r -n 5000; echo ready; while :; do sleep 0.1; done' 5<&-
	await grep -q 'pipe_w' "/proc/$runner/wchan"
	kill $runner
	await grep -q stopped said
	exec 5<&-
	wait $runner
}

@test "what a program leaves running keeps its relay, and is found by record" {
	start_compositor
	run -0 presentstat run -- sh -c '(until [ -e go ]; do sleep 0.1; done; exec window -w) >said 2>&1 3>&- &'
	[[ $output == *'left a program running'* ]]
	touch go
	await grep -q ready said
	presentstat record -o past.jsonl --since 1min
	kill "$(jq 'select(.type == "window").pid' past.jsonl)"
	report_says past.jsonl '.frames >= 58 and .lost == 0'
}

@test "so does a daemon that overwrites its environment, as Chromium does" {
	start_compositor
	local daemon='$0 = "daemon" x 100000; exit if fork; select undef, undef, undef, 0.1 until -e "go"; exec qw(window -w -n 1)'
	presentstat run -- perl -e "$daemon" >said 3>&-
	touch go
	await grep -qx 'done' said
}

@test "so does such a grandchild, whose parent ends later, or whose run was killed" {
	start_compositor
	export late='$0 = "late" x 100000; open PID, ">pid"; print PID $$; close PID;
		select undef, undef, undef, 0.1 until -e "go"; exec qw(window -w -n 1)'
	connects_late() {
		# The relay's pidfd names the process that it now stays for.
		await grep -qsx "Pid:.$(<pid)" "/proc/$(relay_pid)/fdinfo/"{4..20}
		touch go
		await grep -qx 'done' said
		await no_relay
		rm go pid
	}
	presentstat run -- sh -c '(until [ -e fork ]; do sleep 0.1; done; perl -e "$late" &) &' >said 3>&-
	touch fork
	await test -s pid
	connects_late
	presentstat run -- sh -c 'exec perl -e "$late"' >said 3>&- &
	await test -s pid
	kill -KILL $!
	connects_late
}

# Succeeds if it can connect.
export knock='use Socket; socket(S, AF_UNIX, SOCK_STREAM, 0); $_ = $ENV{WAYLAND_DISPLAY};
	exit !connect(S, sockaddr_un(m{^/} ? $_ : "$ENV{XDG_RUNTIME_DIR}/$_"))'

@test "while the compositor is down a program cannot connect, and then it is measured again" {
	start_compositor
	start_run -o run.jsonl -- sh -c 'echo ready; until [ -e go ]; do sleep 0.1; done; window -n 5'
	refused() { ! WAYLAND_DISPLAY=wayland-9 perl -e "$knock"; }
	for way in crash exit; do
		kill -KILL "$compositor"
		exits_with 137 wait "$compositor"
		[ $way = crash ] || rm "$XDG_RUNTIME_DIR/scripted"
		await test -L "$XDG_RUNTIME_DIR/wayland-9"
		refused
		[[ $way == crash || ! -S $XDG_RUNTIME_DIR/wayland-9 ]]
		start_compositor
		await test ! -L "$XDG_RUNTIME_DIR/wayland-9"
	done
	touch go
	wait $runner
	report_says run.jsonl '.frames == 5'
}

@test "a program that waits for a restarting compositor gets it" {
	start_compositor
	start_run -- sh -c 'window -w; until [ -e down ]; do sleep 0.1; done
		until perl -e "$knock"; do echo waiting; sleep 0.1; done; window -n 5'
	kill -KILL "$compositor"
	exits_with 137 wait "$compositor"
	touch down
	await grep -q waiting said
	start_compositor
	wait $runner
}

@test "the report says that a program may have gone past the relay as the compositor came back" {
	start_compositor
	start_run -o run.jsonl -- sh -c 'echo ready; until [ -e go ]; do sleep 0.1; done; window -n 5; echo drawn'
	kill -KILL "$compositor"
	exits_with 137 wait "$compositor"
	rm "$XDG_RUNTIME_DIR/scripted"
	await test -L "$XDG_RUNTIME_DIR/wayland-9"
	# So that the program is the quicker of the two.
	stray=$(relay_pid)
	kill -STOP "$stray"
	start_compositor
	await perl -e "$knock"
	touch go
	await grep -q drawn said
	kill -CONT "$stray"
	stray=''
	wait $runner
	[[ $(xargs <report) == *'past the relay'*'Frames may be missing: the compositor was away'* ]]
	jq -se 'map(select(.type == "unmeasured") | [.reason, .frames, .time_ns]) == [["compositor_away", null, null]]
		and .[-1].unseen == "bypassed"' run.jsonl
}

@test "a relay that is short of files lets programs go past it, says so, and measures again later" {
	start_compositor
	export crowd='use Socket; my @held;
		for (1 .. 40) {
			socket(my $s, AF_UNIX, SOCK_STREAM, 0);
			connect($s, sockaddr_un("$ENV{XDG_RUNTIME_DIR}/$ENV{WAYLAND_DISPLAY}")) or die;
			syswrite $s, pack "LSSL", 1, 0, 12, 2;
			sysread $s, my $answer, 99 or die "connection $_ was turned away";
			push @held, $s;
		}
		exit !!system qw(window -n 3)'
	prlimit --nofile=64 presentstat run -o run.jsonl -- sh -ec 'perl -e "$crowd"
		while [ -L $XDG_RUNTIME_DIR/$WAYLAND_DISPLAY ]; do sleep 0.1; done; window -n 5'
	report_says run.jsonl '.frames == 5'
	presentstat report --json run.jsonl | jq -en 'input.unmeasured
		| map(.reason) == ["file_limit"] and (.[0].note | test("short of files"))'
}

# Runs a copy of the window, since other users may not reach the build directory.
prepare_for_nobody() {
	[ "$(id -u)" = 0 ] || skip "it takes root to be another user"
	nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	shared=$XDG_RUNTIME_DIR/shared
	mkdir -m 755 "$shared"
	chmod 711 "$XDG_RUNTIME_DIR"
	cp "$(command -v window)" "$BUILD"/lib/libpresentstat*.so.0 "$shared"
	chmod a+rx "$shared"/*
	nobodys_window=("${nobody[@]}" env LD_LIBRARY_PATH="$shared" "$shared/window" -n 5)
}

@test "a program may change to any user whom the compositor's socket lets in, and to no other" {
	prepare_for_nobody
	start_compositor
	local socket=$XDG_RUNTIME_DIR/scripted change
	# setxattr() of a list that lets in user 65534.
	local acl='require "syscall.ph"; my ($name, $list) = ("system.posix_acl_access",
		pack "V(vvV)*", 2, 1, 6, -1, 2, 6, 65534, 4, 0, -1, 16, 6, -1, 32, 0, -1);
		syscall(SYS_setxattr(), $ARGV[0], $name, $list, length $list, 0) and die $!'
	by_mode() { chmod 666 "$socket"; }
	by_owner() { chown 65534 "$socket"; }
	by_group() { chgrp 65534 "$socket" && chmod 660 "$socket"; }
	by_list() { perl -e "$acl" "$socket"; }
	for change in by_mode by_owner by_group by_list; do
		chown 0:0 "$socket"
		chmod 600 "$socket"
		run -1 presentstat run -- "${nobody[@]}" perl -e "$knock"
		$change
		presentstat run -f -o run.jsonl -- "${nobodys_window[@]}"
		report_says run.jsonl '.frames == 5'
		[ $change = by_mode ] ||
			run -1 presentstat run -- setpriv --reuid=1234 --regid=1234 --clear-groups perl -e "$knock"
	done
}

@test "the relay's socket follows a change of the compositor's, and the journal stays private" {
	prepare_for_nobody
	start_compositor
	chmod 600 "$XDG_RUNTIME_DIR/scripted"
	start_run -- window -w
	chmod 666 "$XDG_RUNTIME_DIR/scripted"
	await env WAYLAND_DISPLAY=wayland-9 "${nobodys_window[@]}"
	[ "$(stat -c %a "$XDG_RUNTIME_DIR"/presentstat-*)" = 600 ]
	# It comes before the relay has seen the change.
	kill -STOP "$(relay_pid)"
	chmod 600 "$XDG_RUNTIME_DIR/scripted"
	local ask='use Socket; $| = 1; socket(S, AF_UNIX, SOCK_STREAM, 0); connect(S, sockaddr_un($ARGV[0])) or die;
		syswrite S, pack "LSSL", 1, 0, 12, 2; print "asked\n"; exit !sysread S, $_, 99'
	"${nobody[@]}" perl -e "$ask" "$XDG_RUNTIME_DIR/wayland-9" >asked 3>&- &
	await test -s asked
	kill -CONT "$(relay_pid)"
	exits_with 1 wait $!
	run -1 env WAYLAND_DISPLAY=wayland-9 "${nobody[@]}" perl -e "$knock"
	kill $runner
}

@test "the directory of the compositor's socket counts, and not the runtime directory" {
	prepare_for_nobody
	XDG_RUNTIME_DIR=$shared start_compositor
	chmod 666 "$shared/scripted"
	mkdir -m 700 private
	XDG_RUNTIME_DIR=$PWD/private WAYLAND_DISPLAY=$shared/scripted presentstat run -o run.jsonl -- "${nobodys_window[@]}"
	report_says run.jsonl '.frames == 5'
	ln -s shared/scripted "$XDG_RUNTIME_DIR"
	presentstat run -- "${nobodys_window[@]}"
	chmod 700 "$shared"
	run -1 presentstat run -- "${nobody[@]}" perl -e "$knock"
}

@test "a killed relay is told of, costs the verdict, and leaves a way to the compositor" {
	start_compositor
	start_run -o run.jsonl -- sh -c 'window -w; until [ -e go ]; do sleep 0.1; done; window -n 5'
	await awk 'END { exit NR < 200 }' run.jsonl
	kill -KILL "$(relay_pid)"
	await grep -q 'presentstat: the relay was killed' report
	await test -L "$XDG_RUNTIME_DIR/wayland-9"
	touch go
	wait $runner
	no_relay
	run -1 grep SIGTERM report
	report_says run.jsonl '.health != "smooth" and (.notes | any(test("relay was killed")))'
}

@test "so it is when the program ends at once" {
	start_compositor
	start_run -- window -w
	kill -KILL "$(relay_pid)"
	exits_with 1 wait $runner
	grep 'presentstat: the relay was killed' report
	no_relay
}

@test "the next relay takes back the names that a killed one left" {
	start_compositor
	start_run -- window -w
	kill -STOP $runner
	kill -KILL "$(relay_pid)" $runner
	await flock -n "$XDG_RUNTIME_DIR/wayland-9.lock" true
	[ "$(presentstat run -- printenv WAYLAND_DISPLAY)" = wayland-9 ]
}

# force_quit PING: stops the program, and kills the relay once run has seen it so for over a second.
force_quit() {
	start_compositor
	start_run -- sh -c 'echo $$ >pid; exec window -w'
	stray=$(<pid)
	kill -STOP "$stray"
	await grep -q '^State:.T' "/proc/$stray/status"
	[ "$1" = unpinged ] || kill -USR2 "$compositor"
	local woken=$(($(wakeups $runner) + 8))
	has_looked() { pause 1 && (($(wakeups $runner) > woken)); }
	pause 3
	await has_looked
	kill -KILL "$(relay_pid)"
	await grep -q 'the relay was killed' report
}

@test "force quit ends a program that had hung, by SIGTERM" {
	force_quit pinged
	await grep -q "window ($stray) had stopped answering.*SIGTERM" report
	exits_with 143 wait $runner
	run -1 grep Smooth report
}

@test "it sends nothing to one that owed no answer" {
	force_quit unpinged
	kill -CONT "$stray"
	exits_with 1 wait $runner
	run -1 grep SIGTERM report
}

@test "a child that run had from the start is not the program's" {
	start_compositor
	run -0 bash -c 'sleep 1000 &>/dev/null 3>&- & echo $! >pid; exec presentstat run -- true'
	stray=$(<pid)
	await no_relay
}

@test "without its witness, run says what that means and goes on" {
	cp "$BUILD"/bin/presentstat{,-command} .
	# Or it would find one that is installed.
	touch presentstat-witness
	LD_LIBRARY_PATH=$BUILD/lib run -7 ./presentstat run -- sh -c 'exit 7'
	[[ $output == *'cannot start presentstat-witness'* ]]
}

@test "the relay stays for any process that is given its name or its path, but none of another runtime directory" {
	start_compositor
	XDG_RUNTIME_DIR=/elsewhere WAYLAND_DISPLAY=wayland-9 sleep 1000 3>&- &
	stray=$!
	local heir
	for name in wayland-9 "$XDG_RUNTIME_DIR/wayland-9"; do
		rm -f go
		WAYLAND_DISPLAY=$name sh -c 'echo ready; until [ -e go ]; do sleep 0.1; done; window -n 1' >"said-${#name}" 3>&- &
		heir=$!
		await grep -q ready "said-${#name}"
		presentstat run -- true
		touch go
		wait $heir
		await no_relay
	done
}

@test "a compositor with no wp_presentation runs the program, and the report says what is missing" {
	start_compositor none
	run -0 presentstat run -- window -n 20
	[[ $output == *'Not judged: it drew 20 frames'*'lacks wp_presentation'* ]]
}

@test "where no frame is seen, the report says why" {
	run -0 presentstat run -- true
	[[ $output == 'No frames seen in a window of true: no Wayland compositor'* ]]
	start_compositor
	run -0 presentstat run -o run.jsonl -- true
	[[ $output == *'already running'*sandbox* ]]
	presentstat report --json run.jsonl | jq -en 'input | .windows == [] and (.unseen | test("sandbox"))'
	run -3 presentstat report --fail-on stuttering run.jsonl
	run -0 presentstat run -- window -n 0
	[[ $output == *'connected to the compositor, but drew nothing'* ]]
	run -0 env -u XDG_RUNTIME_DIR WAYLAND_DISPLAY="$XDG_RUNTIME_DIR/scripted" presentstat run -- window -n 1
	[[ $output == *'XDG_RUNTIME_DIR is not set'*'relay could not be started'* ]]
}

# after_duration SCRIPT: prints run's wait status. run is stopped until SCRIPT calls "ready", so that
# no load on the machine can bring the SIGTERM before the script has set its traps.
after_duration() {
	perl -e 'system @ARGV; print $?' presentstat run --duration 1s -- \
		bash -c 'kill -STOP $PPID; exec >&2; export runner=$PPID; ready() { kill -CONT $runner; }
			idle() { ready; while :; do sleep 0.05; done; }; export -f ready idle; '"$1" 2>report 3>&-
}

@test "--duration ends the measurement, and then the program, which is no failure" {
	start_compositor
	run -0 presentstat run --duration 3s -o run.jsonl -- window
	[[ $output != *signal* && $output != *running* ]]
	jq -se '(.[0].start_ns + 3e9) as $deadline | map(select(.type == "window_frame")) as $frames
		| (.[-1] | .reason == "duration" and .status == null and .end_ns >= $deadline
			and .end_ns == ([$deadline, $frames[].display_ns] | max))
		and all($frames[]; .commit_ns <= $deadline and .outcome == "shown")' run.jsonl
	report_says run.jsonl '.frames > 0 and .lost == 0 and .unobserved == 0'
}

@test "no status with which a program answers that SIGTERM is a failure" {
	[ "$(after_duration idle)" = 0 ]
	for code in 0 143; do
		[ "$(after_duration "trap 'exit $code' TERM; idle")" = 0 ]
		run -1 grep SIGTERM report
	done
	for code in 4 255; do
		[ "$(after_duration "trap 'exit $code' TERM; idle")" = 0 ]
		grep "exited with $code after SIGTERM" report
	done
}

@test "a crash on the way out is a failure, also behind a wrapper" {
	ulimit -c 0
	export crash='trap "while kill -0 \$gone 2>&-; do sleep 0.05; done; kill -ABRT \$\$" TERM; idle'
	[ "$(after_duration "$crash")" = 6 ]
	grep 'ended by a signal: Aborted' report
	[ "$(after_duration 'trap : TERM; bash -c "$crash"; exit $?')" = $((134 << 8)) ]
	[ "$(after_duration 'gone=$$ bash -c "$crash"; echo next')" = $((134 << 8)) ]
	grep 'crashed after SIGTERM: Aborted' report
}

@test "all that a wrapper started is stopped and waited for, but no child that run had from the start" {
	export slow='trap "sleep 0.5; touch saved; exit" TERM; idle'
	[ "$(after_duration 'sleep 1000 & kill -STOP $!; (setsid sleep 1000 &); bash -c "$slow"; touch next')" = 0 ]
	[ -e saved ]
	[ ! -e next ]
	run -1 grep running report
	run -0 bash -c 'sleep 1000 &>/dev/null 3>&- & echo $! >pid; exec presentstat run --duration 100ms -- sleep 1000'
	stray=$(<pid)
	[[ $(ps -o state= "$stray") == [RS] && $output != *running* ]]
}

@test "a program that ignores SIGTERM is named and left running" {
	[ "$(after_duration 'trap "" TERM; echo $$ >pid; ready; exec sleep 1000')" = 0 ]
	stray=$(<pid)
	kill -0 "$stray"
	grep "pid $stray has not ended after SIGTERM" report
}

@test "Ctrl-C while the program or its child shuts down still ends run by SIGINT" {
	export interrupt='trap "while kill -0 \$gone 2>&-; do sleep 0.05; done; (kill -INT \$runner)" TERM; echo $$ >pid; idle'
	[ "$(after_duration "$interrupt")" = 2 ]
	kill -KILL "$(<pid)"
	[ "$(after_duration 'gone=$$ bash -c "$interrupt"; echo next')" = 2 ]
	stray=$(<pid)
	grep 'No frames seen' report
}

@test "a program that ends before the duration keeps its status" {
	run -4 presentstat run --duration 1h -o run.jsonl -- sh -c 'exit 4'
	jq -se '.[-1] | .reason == "command" and .status == 4' run.jsonl
	run -143 presentstat run --duration 1h -- sh -c 'kill $$'
	run -2 presentstat run --duration 0 -- true
}

@test "--fail-on exits with 3 and says why, unless the program failed" {
	start_compositor
	run -3 presentstat run --fail-on uneven -o run.jsonl -- window -n 250 -s 200
	[[ ${lines[-1]} =~ ^'presentstat: the gate failed: window ('.*' is '(uneven|stuttering)$ ]]
	presentstat report --fail-on uneven run.jsonl 2>&1 | diff - <(echo "$output")
	run -3 presentstat run --fail-on stuttering --duration 100ms -- sleep 1000
	[[ ${lines[-1]} == *'the gate failed: no frame was seen'* ]]
	run -7 presentstat run --fail-on stuttering -- sh -c 'exit 7'
	[[ $output != *gate* ]]
	run -2 presentstat run --fail-on worse -- touch started
	[ ! -e started ]
}

@test "record finds a relay that starts later, and selects by process" {
	start_compositor
	cp "$(command -v window)" other
	start_run -- window -w
	presentstat record -o all.jsonl -- presentstat run -- sh -c 'LD_LIBRARY_PATH=$0 ./other -n 90' "$BUILD/lib"
	presentstat record -o one.jsonl --since 1min --process other
	kill $runner
	presentstat report --json all.jsonl | jq -en '[input.windows[].comm] | sort == ["other", "window"]'
	presentstat report --json --process other all.jsonl | jq -en '[input.windows[].frames] == [90]'
	[ "$(grep -c '"window"' one.jsonl)" = 0 ]
}

@test "a run inside a run is measured by both" {
	start_compositor
	presentstat run -o outer.jsonl -- presentstat run -o inner.jsonl -- window -n 60
	report_says inner.jsonl '.frames >= 40 and .frames + .unobserved == 60'
	report_says outer.jsonl '.frames >= 40'
}

@test "another user cannot read a relay, even if its socket lets them in" {
	[ "$(id -u)" = 0 ] || skip "it takes root to be another user"
	start_compositor
	start_run -- window -w
	[ "$(stat -c %a "$XDG_RUNTIME_DIR"/{presentstat,wayland}-* | sort -u)" = 600 ]
	chmod -R a+rwx "$XDG_RUNTIME_DIR"
	local greeting='use Socket; socket(S, AF_UNIX, SOCK_SEQPACKET, 0); connect(S, sockaddr_un($ARGV[0])) or die; print sysread(S, $_, 99)'
	[ "$(perl -e "$greeting" "$XDG_RUNTIME_DIR"/presentstat-*)" = 64 ]
	[ "$(setpriv --reuid=nobody perl -e "$greeting" "$XDG_RUNTIME_DIR"/presentstat-*)" = 0 ]
	kill $runner
}

@test "top shows a relay's window, and keeps its title as text" {
	start_compositor
	start_run -- window -w -t $'a\e[2Jb'
	tmux -u -f /dev/null -S socket new-session -d -x 100 -y 40 presentstat top 3>&-
	shows() { tmux -S socket capture-pane -p | grep "$1"; }
	await shows 'window 1, "a.*\[2Jb"'
	await shows 'Frames  *[0-9]* shown'
	kill $runner
	await shows 'Waiting for'
	tmux -S socket kill-server
}

@test "no title or name reorders or breaks a line of a report, a page or an export" {
	start_compositor
	local override=$'\xe2\x80\xae' separator=$'\xe2\x80\xa8' format
	ln -s "$(command -v window)" "a${override}b"
	presentstat run -o run.jsonl -- "./a${override}b" -n 30 -t "c${override}d${separator}שלום" 2>all
	grep '^ab .*"cd.*שלום"$' all
	# As another recorder may have written it.
	sed 's/"cd/"c\\u202e\\u2028d/' run.jsonl >other.jsonl
	presentstat report --json other.jsonl >>all
	for format in html csv perfetto; do presentstat export --format $format -o - other.jsonl | cat >>all; done
	run -1 grep -a -e "$override" -e "$separator" all run.jsonl
}

@test "the wrapper becomes Xwayland with its own pid and arguments, even under that name" {
	mkdir link real
	ln -s "$(command -v presentstat-xwayland)" link/Xwayland
	printf '#!/bin/sh\necho $$ "$@"\n' >real/Xwayland && chmod +x real/Xwayland
	PATH=$PWD/link:$PWD/real:$PATH WAYLAND_SOCKET=99 Xwayland :7 -rootless >out 2>error &
	wait $!
	[ "$(<out)" = "$! :7 -rootless" ]
	grep 'Xwayland is not measured' error
}

@test "doctor gives the line that puts Xwayland behind a relay" {
	start_compositor
	export DISPLAY=:77
	XDG_CURRENT_DESKTOP=sway presentstat doctor | grep -x " *WLR_XWAYLAND=$BUILD/bin/presentstat-xwayland"
	XDG_CURRENT_DESKTOP=KDE presentstat doctor | grep 'ln -s .*presentstat-xwayland /usr/local/bin/Xwayland'
	XDG_CURRENT_DESKTOP=ubuntu:GNOME presentstat doctor | grep 'mutter cannot'
}

@test "with no module, a recording still has the machine, the compositor and the window's size" {
	start_compositor
	presentstat run -o r -- window -n 20 2>report
	jq -se --argjson cpus "$(getconf _NPROCESSORS_ONLN)" '.[0].cpus == $cpus' r
	report_says r '.compositor == "compositor" and .width == 64 and .height == 64'
	grep -E '^  Window +64x64 pixels, on compositor$' report
	grep "^Recorded on $(date -d "@$(jq -s '.[0].start_unix_ns / 1e9 | floor' r)" +%F) " report
}
