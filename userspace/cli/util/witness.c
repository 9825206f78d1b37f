// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <presentstat.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/util/units.h"
#include "cli/util/witness.h"

#define NAME "signal-witness"
/* A service manager signals its processes one by one. */
#define PATIENCE_NS (20 * NS_PER_MS)
/* timeout(1) signals us and then the group, which a program would take for one signal. */
#define SAME_SIGNAL_NS (100 * NS_PER_MS)

struct question {
	int number;
	pid_t sender;
};

static int witness_socket = -1;
static pid_t witness_pid;

/* A signal that pkill or pidof sent to us by name must not look like one to the group. */
static void change_name(void)
{
	int fd = open("/proc/self/cmdline", O_RDONLY);
	size_t size = 0;
	char text[4096];

	for (ssize_t length; (length = read(fd, text, sizeof(text))) > 0;)
		size += length;
	close(fd);
	memset(program_invocation_name, 0, size);
	snprintf(program_invocation_name, size, NAME);
	prctl(PR_SET_NAME, NAME);
	/* This hides /proc/PID/exe. */
	prctl(PR_SET_DUMPABLE, 0);
}

static bool has_come(const struct question *question)
{
	sigset_t wanted;
	siginfo_t info;

	sigemptyset(&wanted);
	sigaddset(&wanted, question->number);
	while (sigtimedwait(&wanted, &info, &(struct timespec){ .tv_nsec = PATIENCE_NS }) > 0) {
		if (info.si_pid == question->sender)
			return true;
	}
	return false;
}

static _Noreturn void testify(int socket)
{
	struct question question, last = {};
	int64_t last_ns = 0;
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	dup2(socket, STDIN_FILENO);
	closefrom(STDIN_FILENO + 1);
	change_name();
	while (recv(STDIN_FILENO, &question, sizeof(question), 0) > 0) {
		bool is_repeat = question.number == last.number && question.sender == last.sender &&
				 presentstat_now_ns() - last_ns < SAME_SIGNAL_NS;
		bool seen = has_come(&question);

		if (seen) {
			last = question;
			last_ns = presentstat_now_ns();
		}
		send(STDIN_FILENO, &(bool){ seen || is_repeat }, sizeof(bool), 0);
	}
	_exit(0);
}

void witness_start(void)
{
	int pair[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair))
		return;
	witness_pid = fork();
	if (!witness_pid)
		testify(pair[1]);
	close(pair[1]);
	if (witness_pid > 0)
		witness_socket = pair[0];
	else
		close(pair[0]);
}

bool witness_saw(int number, pid_t sender)
{
	struct question question = { number, sender };
	bool seen = false;

	if (send(witness_socket, &question, sizeof(question), MSG_NOSIGNAL) < 0)
		return false;
	/* The group may have been stopped, and only we continued. */
	kill(witness_pid, SIGCONT);
	while (recv(witness_socket, &seen, sizeof(seen), 0) < 0 && errno == EINTR)
		continue;
	return seen;
}
