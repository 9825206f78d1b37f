// SPDX-License-Identifier: MIT
#include <errno.h>
#include <presentstat.h>
#include <spawn.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/util/child.h"
#include "cli/util/message.h"
#include "cli/util/sleep.h"

#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNAL_BASE 128

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

bool child_init(struct child *child, bool stands_in)
{
	sigset_t signals;

	*child = (struct child){ .status = -1, .stands_in = stands_in };
	/* If our parent left this ignored, the command's status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	/* nohup ignores it, but a signalfd would get it all the same. */
	if (!is_ignored(SIGHUP))
		sigaddset(&signals, SIGHUP);
	if (stands_in) {
		sigaddset(&signals, SIGQUIT);
		sigaddset(&signals, SIGUSR1);
		sigaddset(&signals, SIGUSR2);
	}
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

int child_start(struct child *child, char **command, bool stdout_to_stderr)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int error = 0;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigmask(&attributes, &child->original_mask);
	posix_spawn_file_actions_init(&actions);
	if (stdout_to_stderr)
		error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
	if (!error)
		error = posix_spawnp(&child->pid, command[0], &actions, &attributes, command,
				     environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	if (!error)
		return 0;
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
		/* Ctrl-C goes to the whole process group, and twice often means "abort". */
		child->command_got_signal =
			(info.ssi_signo == SIGINT || info.ssi_signo == SIGQUIT) &&
			info.ssi_code == SI_KERNEL && getpgid(child->pid) == getpgrp();
		if (child->stands_in && child->pid && !child->command_got_signal)
			kill(child->pid, info.ssi_signo);
	}
	/* The others are orphans that came to us. */
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		if (pid != child->pid)
			continue;
		child->pid = 0;
		child->status = WIFSIGNALED(status) ? STATUS_SIGNAL_BASE + WTERMSIG(status) :
						      WEXITSTATUS(status);
	}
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
