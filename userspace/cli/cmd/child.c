// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <presentstat.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cmd/child.h"
#include "cli/cmd/descendants.h"
#include "cli/util/message.h"
#include "cli/util/sleep.h"
#include "helpers/journal/greeting.h"
#include "helpers/witness/question.h"

#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNAL_BASE 128
/* To finish the recording, once the command is gone and we are told to stop. */
#define GRACE_S 5
#define DISMISSAL_PATIENCE_S 10
/* Where no shell could continue us, the kernel does not stop us at all. */
#define LEAST_STOP_NS (50 * NS_PER_MS)
#define WITNESS_STEP_MS 50

static volatile sig_atomic_t stood_in_for, in_grace;
/* The command has been waited for, so its pid may be another's. */
static volatile sig_atomic_t was_reaped;
static volatile sig_atomic_t told_to_end, under_nohup;
/* We have stopped the command, so the next SIGCONT is passed on whatever the witness says. */
static volatile sig_atomic_t owes_continue;
/* SIGINT or SIGTERM, once somebody else has asked us to stop. */
static volatile sig_atomic_t interruption;
/* When we were last stopped, as by Ctrl-Z, and went on; 0 once that has been taken. */
static _Atomic int64_t stopped_from_ns, stopped_to_ns;

/*
 * Nothing in a signal says whether it was sent to us alone or to our whole process group. So an
 * idle process, the witness, stays in the group, and is asked whether it got the signal too.
 */
static int witness_socket;
/* Positive from its start to its stop. */
static pid_t witness_pid;

static void witness_start(void)
{
	sigset_t all, before;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);
	witness_pid = helper_start((char *[]){ "presentstat-witness", NULL }, (char *[]){ NULL },
				   NULL, &witness_socket);
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (witness_pid < 0)
		message("Ctrl-C will reach the command twice: cannot start presentstat-witness: %s",
			strerror(-witness_pid));
}

static bool witness_ask(int number, pid_t sender)
{
	struct question question = { number, sender };

	return witness_pid > 0 &&
	       send(witness_socket, &question, sizeof(question), MSG_NOSIGNAL) > 0;
}

/* Returns the signal that holds a child of ours stopped, or 0. */
static int stopped_by(pid_t pid, int flags)
{
	siginfo_t info = {};

	return waitid(P_PID, pid, &info, WSTOPPED | WNOHANG | flags) ? 0 : info.si_status;
}

/* A "no" takes 20 ms. A handler may call this, if no other that does can interrupt it. */
static bool witness_saw(int number, pid_t sender)
{
	struct pollfd answer = { .fd = witness_socket, .events = POLLIN };
	bool seen = false;

	if (!witness_ask(number, sender))
		return false;
	/* We may have been continued without it. Otherwise, SIGCONT would cost it a SIGTSTP. */
	do {
		if (stopped_by(witness_pid, WNOWAIT))
			kill(witness_pid, SIGCONT);
	} while (poll(&answer, 1, WITNESS_STEP_MS) <= 0);
	while (recv(witness_socket, &seen, sizeof(seen), 0) < 0 && errno == EINTR)
		continue;
	return seen;
}

static void witness_stop(void)
{
	pid_t pid = witness_pid;

	if (pid <= 0)
		return;
	witness_pid = 0;
	if (!waitpid(pid, NULL, WNOHANG) && !kill(pid, SIGKILL))
		waitpid(pid, NULL, 0);
	close(witness_socket);
}

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

/* A terminal, a shell's job control and timeout(1) signal the group; twice often means "abort". */
static bool got_it_too(pid_t pid, int number, pid_t sender)
{
	return witness_saw(number, sender) && getpgid(pid) == getpgrp();
}

static bool is_crash(int number)
{
	return number == SIGSEGV || number == SIGABRT || number == SIGBUS || number == SIGILL ||
	       number == SIGFPE || number == SIGTRAP || number == SIGSYS;
}

/* Every signal that can be caught, and would otherwise end us. */
static void list_passed_on(sigset_t *signals)
{
	static const int others[] = { SIGKILL, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU,
				      SIGCONT, SIGCHLD, SIGURG,	 SIGWINCH };

	sigfillset(signals);
	for (size_t i = 0; i < COUNT_OF(others); i++)
		sigdelset(signals, others[i]);
}

/* Our own crash, failed write, limit or alarm. A terminal's signals come from the kernel too. */
static bool is_about_us(int number, const siginfo_t *info)
{
	if (info->si_code > 0)
		return is_crash(number) || number == SIGXCPU || number == SIGALRM;
	return info->si_pid == getpid();
}

static void send_to(pid_t pid, int number, const siginfo_t *info)
{
	if (info->si_code == SI_QUEUE)
		sigqueue(pid, number, info->si_value);
	else
		kill(pid, number);
}

static void begin_grace(void)
{
	if (!in_grace)
		alarm(GRACE_S);
	in_grace = true;
}

static bool has_ended(void)
{
	siginfo_t ended = {};

	return was_reaped || waitid(P_PID, stood_in_for, &ended, WEXITED | WNOHANG | WNOWAIT) ||
	       ended.si_pid;
}

static bool is_to_pass_on(int number, const siginfo_t *info)
{
	return !got_it_too(stood_in_for, number, info->si_pid) && info->si_pid != stood_in_for;
}

static void pass_on_once(int number, const siginfo_t *info)
{
	if (is_to_pass_on(number, info))
		send_to(stood_in_for, number, info);
}

/* As an X server tells its parent that it is ready. To init, these two are orders. */
static void send_up(int number, const siginfo_t *info)
{
	pid_t parent = getppid();

	if (parent > 1 && !witness_saw(number, info->si_pid))
		send_to(parent, number, info);
}

/* In a handler, since an output that nobody reads can hold us up for any time. */
static void pass_on(int number, siginfo_t *info, void *context)
{
	int error = errno;

	(void)context;
	if (is_about_us(number, info)) {
		if (is_crash(number) || (number == SIGALRM && in_grace)) {
			signal(number, SIG_DFL);
			raise(number);
		}
		return;
	}
	if ((number == SIGINT || number == SIGTERM) && info->si_pid != stood_in_for)
		interruption = number;
	told_to_end |= interruption || number == SIGQUIT || (number == SIGHUP && !under_nohup);
	if ((number == SIGUSR1 || number == SIGUSR2) && info->si_pid == stood_in_for)
		send_up(number, info);
	else if (!has_ended())
		pass_on_once(number, info);
	else if (number != SIGHUP || !under_nohup)
		begin_grace();
	errno = error;
}

/* For SIGCONT and SIGWINCH, which ask nobody to end. */
static void pass_on_harmless(int number, siginfo_t *info, void *context)
{
	int error = errno;

	(void)context;
	if (has_ended() || (witness_pid > 0 && info->si_pid == witness_pid)) {
		errno = error;
		return;
	}
	if (is_to_pass_on(number, info) || (number == SIGCONT && owes_continue))
		send_to(stood_in_for, number, info);
	if (number == SIGCONT)
		owes_continue = false;
	errno = error;
}

/* Stops us just as the signal would have. All signals must be blocked. */
static void stop_by(int number)
{
	int64_t from_ns = presentstat_now_ns();
	struct sigaction action;
	sigset_t only, before;
	bool has_action = !sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL }, &action);

	sigemptyset(&only);
	sigaddset(&only, number);
	raise(number);
	sigprocmask(SIG_UNBLOCK, &only, &before);
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (has_action)
		sigaction(number, &action, NULL);
	stopped_from_ns = from_ns;
	stopped_to_ns = presentstat_now_ns();
}

static void pass_on_stop(int number, siginfo_t *info, void *context)
{
	int error = errno;
	bool passes = !has_ended() && is_to_pass_on(number, info);
	sigset_t pending;

	(void)context;
	/* A SIGCONT that came while we asked the witness undoes it. */
	sigpending(&pending);
	if (!sigismember(&pending, SIGCONT)) {
		if (passes) {
			owes_continue = true;
			send_to(stood_in_for, number, info);
		}
		stop_by(number);
	}
	errno = error;
}

/* Nothing else tells who sent the signal: such a process stands in the call that sent it. */
static bool stopped_itself(pid_t pid)
{
	char path[32], line[32] = "";
	long call = -1;
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/syscall", pid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	if (read(fd, line, sizeof(line) - 1) > 0)
		call = strtol(line, NULL, 10);
	close(fd);
	return call == SYS_kill || call == SYS_tkill || call == SYS_tgkill;
}

/* Whoever stops the command from outside knows its pid, and to us that is a hang to measure. */
static void share_stop(pid_t pid)
{
	sigset_t all, before;
	int number;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);
	number = stopped_by(pid, 0);
	if (number && stopped_itself(pid) && witness_ask(QUESTION_WAKE, pid)) {
		stop_by(number);
		witness_ask(QUESTION_WAKE, 0);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
}

bool child_take_stop(int64_t *from_ns, int64_t *to_ns)
{
	*to_ns = atomic_exchange(&stopped_to_ns, 0);
	*from_ns = stopped_from_ns;
	return *to_ns - *from_ns >= LEAST_STOP_NS;
}

bool child_is_told_to_end(void)
{
	return told_to_end || in_grace;
}

void child_hold_signals(void)
{
	sigset_t signals;

	list_passed_on(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
}

void child_stand_in(struct child *child)
{
	struct sigaction action = { .sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART };
	sigset_t signals;

	stood_in_for = child->pid;
	under_nohup = is_ignored(SIGHUP);
	list_passed_on(&signals);
	sigfillset(&action.sa_mask);
	for (int number = 1; number < NSIG; number++) {
		if (sigismember(&signals, number) > 0)
			sigaction(number, &action, NULL);
	}
	action.sa_sigaction = pass_on_harmless;
	sigaction(SIGCONT, &action, NULL);
	sigaction(SIGWINCH, &action, NULL);
	sigaddset(&signals, SIGCONT);
	sigaddset(&signals, SIGWINCH);
	action.sa_sigaction = pass_on_stop;
	if (!is_ignored(SIGTSTP))
		sigaction(SIGTSTP, &action, NULL);
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	/* Or it would take some of them from the handler. */
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	signalfd(child->signal_fd, &signals, 0);
}

bool child_init(struct child *child)
{
	sigset_t signals;

	*child = (struct child){ .status = -1 };
	/* If our parent left this ignored, the command's status would be thrown away. */
	child->ignores_children = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	/* nohup ignores it, but a signalfd would get it all the same. */
	if (!is_ignored(SIGHUP))
		sigaddset(&signals, SIGHUP);
	child->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	if (child->signal_fd < 0) {
		message("cannot wait for signals: %s", strerror(errno));
		return false;
	}
	/* Blocked, these two leave write() to fail with an error that we can name. */
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &signals, &child->original_mask);
	return true;
}

/*
 * As fork(), but the child gets what we were started with and exec() would have kept. The timers
 * become its alone.
 */
static pid_t fork_as_started(const struct child *child)
{
	static const int kinds[] = { ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF };
	struct itimerval timers[COUNT_OF(kinds)] = {};
	int at_parents_death = 0;
	pid_t pid;

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		setitimer(kinds[i], &(struct itimerval){}, &timers[i]);
	prctl(PR_GET_PDEATHSIG, &at_parents_death);
	pid = fork();
	if (pid)
		return pid;
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		setitimer(kinds[i], &timers[i], NULL);
	/* Any other signal is passed on. */
	if (at_parents_death == SIGKILL)
		prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (child->ignores_children)
		signal(SIGCHLD, SIG_IGN);
	sigprocmask(SIG_SETMASK, &child->original_mask, NULL);
	return 0;
}

/* Not posix_spawn(), which leaves two signals ignored, and runs no script that lacks its #! line.
 */
static int spawn(struct child *child, char **command, bool stdout_to_stderr)
{
	int failure[2], error = 0;

	if (pipe2(failure, O_CLOEXEC))
		return errno;
	child->pid = fork_as_started(child);
	if (!child->pid) {
		if (!stdout_to_stderr || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
			execvp(command[0], command);
		_exit(write(failure[1], &errno, sizeof(errno)) < 0);
	}
	error = child->pid < 0 ? errno : 0;
	close(failure[1]);
	if (!error && read(failure[0], &error, sizeof(error)) > 0)
		waitpid(child->pid, NULL, 0);
	close(failure[0]);
	child->pid = error ? 0 : child->pid;
	return error;
}

int child_start(struct child *child, char **command, bool stdout_to_stderr)
{
	int error = spawn(child, command, stdout_to_stderr);

	if (!error) {
		/* Only now, so that it sees no signal that the command missed. */
		witness_start();
		child->entry = process_entry_of(child->pid);
		return 0;
	}
	message("cannot run %s: %s", command[0], strerror(error));
	return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

void child_poll(struct child *child)
{
	struct signalfd_siginfo info;
	int status;
	pid_t pid;

	while (read(child->signal_fd, &info, sizeof(info)) == sizeof(info)) {
		if (info.ssi_signo == SIGCHLD)
			continue;
		child->stop_signal = info.ssi_signo;
		child->command_got_signal = got_it_too(child->pid, info.ssi_signo, info.ssi_pid);
	}
	if (child->shares_stops && child->pid)
		share_stop(child->pid);
	/* The others are orphans that came to us. */
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		if (pid != child->pid) {
			if (WIFSIGNALED(status) && is_crash(WTERMSIG(status)))
				child->orphan_crash = WTERMSIG(status);
			continue;
		}
		child->pid = 0;
		was_reaped = true;
		child->fatal_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
		child->status = child->fatal_signal ? STATUS_SIGNAL_BASE + child->fatal_signal :
						      WEXITSTATUS(status);
		witness_stop();
	}
}

void child_die_likewise(const struct child *child, const char *name)
{
	int number = child->fatal_signal;
	sigset_t signals;

	if (!number)
		return;
	/* A shell will put our name to it. */
	if (number != SIGINT && number != SIGPIPE)
		message("%s was ended by a signal: %s", name, strsignal(number));
	/* No core of ours is to pass for the command's. */
	prctl(PR_SET_DUMPABLE, 0);
	signal(number, SIG_DFL);
	sigemptyset(&signals);
	sigaddset(&signals, number);
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	raise(number);
}

void child_wait(struct child *child, int64_t until_ns)
{
	struct pollfd signals = { .fd = child->signal_fd, .events = POLLIN };

	while (child->pid && !child->stop_signal && presentstat_now_ns() < until_ns) {
		poll_until(&signals, 1, until_ns);
		child_poll(child);
	}
}

void child_stop(struct child *child)
{
	if (child->pid && !child->command_got_signal &&
	    kill(child->pid, child->stop_signal ? child->stop_signal : SIGTERM)) {
		message("cannot stop the command (pid %d): %s", child->pid, strerror(errno));
		return;
	}
	child->stop_signal = 0;
	child_wait(child, INT64_MAX);
	if (child->pid)
		message("the command (pid %d) is still running", child->pid);
}

/* Programs answer SIGTERM with statuses of their own, such as mpv's 4, so only a crash counts. */
static void settle_status(struct child *child, const char *name)
{
	int number = child->fatal_signal;

	if (interruption) {
		/* So that a script stops at Ctrl-C, even if our SIGTERM came first. */
		if (child->pid || number == SIGTERM) {
			child->fatal_signal = interruption;
			child->status = STATUS_SIGNAL_BASE + interruption;
		}
		return;
	}
	/* A wrapper gives its child's crash as a status. SIGPIPE comes of a reader that we ended.
	 */
	if (number ? number != SIGTERM && number != SIGPIPE :
		     is_crash(child->status - STATUS_SIGNAL_BASE))
		return;
	if (child->orphan_crash)
		message("a process that %s started crashed after SIGTERM: %s", name,
			strsignal(child->orphan_crash));
	else if (!number && child->status > 0 && child->status != STATUS_SIGNAL_BASE + SIGTERM)
		message("%s exited with %d after SIGTERM, which is no failure", name,
			child->status);
	child->fatal_signal = 0;
	child->status = child->orphan_crash ? STATUS_SIGNAL_BASE + child->orphan_crash : 0;
}

void child_end_descendants(struct child *child)
{
	int64_t until_ns = presentstat_now_ns() + DISMISSAL_PATIENCE_S * NS_PER_S;
	struct pollfd signals = { .fd = child->signal_fd, .events = POLLIN };
	const struct process_entry *command = &child->entry;
	pid_t left;

	/* A shell neither passes SIGTERM on, nor runs its trap, while it waits for a command. */
	descendants_signal(command, witness_pid, SIGTERM);
	/* One that is stopped would not act on it. */
	left = descendants_signal(command, witness_pid, SIGCONT);
	while (left && (child->pid || !interruption) && presentstat_now_ns() < until_ns) {
		poll_until(&signals, 1, until_ns);
		child_poll(child);
		left = child->pid ?: descendants_signal(command, witness_pid, 0);
	}
	/* SIGKILL could cost it data that it is saving. */
	if (left)
		message("pid %d has not ended after SIGTERM, and is left running", left);
}

void child_dismiss(struct child *child, const char *name)
{
	child_poll(child);
	if (!child->pid)
		return;
	child->orphan_crash = 0;
	child_end_descendants(child);
	settle_status(child, name);
}
