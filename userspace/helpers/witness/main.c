// SPDX-License-Identifier: MIT
/*
 * presentstat-witness: says whether it got a signal, which it leaves blocked until it is asked. It
 * is a file of its own, and takes another name, so that what is sent to presentstat by name misses
 * it.
 */
#include <fcntl.h>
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

static void testify(void)
{
	struct question question, last = {};
	int64_t last_ns = 0;

	while (recv(STARTER_FD, &question, sizeof(question), 0) > 0) {
		bool is_repeat = question.number == last.number && question.sender == last.sender &&
				 presentstat_now_ns() - last_ns < SAME_SIGNAL_NS;
		bool seen = has_come(&question);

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
