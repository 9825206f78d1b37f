// SPDX-License-Identifier: MIT
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cmd/witness.h"
#include "cli/util/message.h"
#include "helpers/journal/greeting.h"
#include "helpers/witness/question.h"

static int witness_socket;
/* Positive from its start to its stop. */
static pid_t witness_pid;

void witness_start(void)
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

bool witness_saw(int number, pid_t sender)
{
	struct question question = { number, sender };
	bool seen = false;

	if (witness_pid <= 0 || send(witness_socket, &question, sizeof(question), MSG_NOSIGNAL) < 0)
		return false;
	/* The group may have been stopped, and only we continued. */
	kill(witness_pid, SIGCONT);
	while (recv(witness_socket, &seen, sizeof(seen), 0) < 0 && errno == EINTR)
		continue;
	return seen;
}

void witness_stop(void)
{
	pid_t pid = witness_pid;

	if (pid <= 0)
		return;
	witness_pid = 0;
	if (!waitpid(pid, NULL, WNOHANG) && !kill(pid, SIGKILL))
		waitpid(pid, NULL, 0);
	close(witness_socket);
}
