// SPDX-License-Identifier: MIT
/*
 * presentstat-witness: says whether it got a signal, which it leaves blocked until it is asked. It
 * is a file of its own, and takes another name, so that what is sent to presentstat by name misses
 * it.
 */
#include <fcntl.h>
#include <poll.h>
#include <presentstat.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "helpers/journal/greeting.h"
#include "helpers/witness/question.h"

#define NAME "signal-witness"
/* A service manager signals its processes one by one. */
#define PATIENCE_NS 20000000
/* timeout(1) signals its child and then the group, which a program would take for one signal. */
#define SAME_SIGNAL_NS 100000000
#define WAKE_STEP_MS 50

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

static bool is_stopped(pid_t pid)
{
	char path[32], line[128] = "";
	const char *name_end;
	ssize_t length;
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	length = read(fd, line, sizeof(line) - 1);
	close(fd);
	name_end = length > 0 ? strrchr(line, ')') : NULL;
	return name_end && (name_end[2] == 'T' || name_end[2] == 't');
}

/* Only its parent is told when a process goes on, and that is stopped. */
static void wake_with(pid_t pid, pid_t starter)
{
	while (pid && !poll(&(struct pollfd){ STARTER_FD, POLLIN, 0 }, 1, WAKE_STEP_MS)) {
		if (!is_stopped(pid) && getppid() == starter)
			kill(starter, SIGCONT);
	}
}

static void testify(void)
{
	struct question question, last = {};
	int64_t last_ns = 0;
	pid_t starter = getppid();

	while (recv(STARTER_FD, &question, sizeof(question), 0) > 0) {
		bool is_repeat = question.number == last.number && question.sender == last.sender &&
				 presentstat_now_ns() - last_ns < SAME_SIGNAL_NS;
		bool seen;

		if (question.number == QUESTION_WAKE) {
			wake_with(question.sender, starter);
			continue;
		}
		seen = has_come(&question);
		/* A program may have stopped again, and one SIGCONT too many is the lesser harm. */
		is_repeat &= question.number != SIGCONT;
		if (seen) {
			last = question;
			last_ns = presentstat_now_ns();
		}
		send(STARTER_FD, &(bool){ seen || is_repeat }, sizeof(bool), 0);
	}
}

int main(int argc, char **argv)
{
	if (argc != 1 || fcntl(STARTER_FD, F_GETFD) < 0) {
		fputs("presentstat-witness is started by presentstat's run and record.\n", stderr);
		return 2;
	}
	strncpy(argv[0], NAME, strlen(argv[0]));
	prctl(PR_SET_NAME, NAME);
	closefrom(STARTER_FD + 1);
	for (int fd = 0; fd < STARTER_FD; fd++)
		close(fd);
	testify();
	return 0;
}
