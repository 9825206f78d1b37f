/* SPDX-License-Identifier: MIT */
/* The signals that end a recording, and the command that it may run. */
#ifndef CLI_CMD_CHILD_H
#define CLI_CMD_CHILD_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/process.h"

struct child {
	/* Readable when child_poll() has news. */
	int signal_fd;
	/* As we were started, and as the command will be. */
	sigset_t original_mask;
	bool ignores_children;
	/* For a stand-in to set: child_poll() stops us for as long as the command has stopped
	 * itself. */
	bool shares_stops;
	/* 0 if no command is running. */
	pid_t pid;
	/* The command as it was at its start. */
	struct process_entry entry;
	/* As a shell would give it, once the command has exited; else -1. */
	int status;
	/* The signal that ended the command, or 0. */
	int fatal_signal;
	/* The latest signal that asked us to stop, or 0. */
	int stop_signal;
	bool command_got_signal;
	/* The latest signal by which an orphan of the command's crashed, or 0. */
	int orphan_crash;
};

/* From here on, signals wait for child_poll(). Returns false after a message. */
bool child_init(struct child *child);

/* Returns 0; or, after a message, the status that a shell gives a command that it cannot run. */
int child_start(struct child *child, char **command, bool stdout_to_stderr);

/* Between child_init() and child_stand_in(), so that no signal meant for the command ends us. */
void child_hold_signals(void);
/* Once it has started: from here on, signals go to the command, and do not stop us. */
void child_stand_in(struct child *child);

/* Whether a stand-in has been stopped, as by Ctrl-Z, since the last call. */
bool child_take_stop(int64_t *from_ns, int64_t *to_ns);

/* Whether a stand-in has got a signal after which it should wait for nothing but the command. */
bool child_is_told_to_end(void);

/* Updates @status and @stop_signal, without blocking but for @shares_stops. */
void child_poll(struct child *child);

/* If a signal ended the command, it ends us too: only then does a script stop at Ctrl-C. */
void child_die_likewise(const struct child *child, const char *name);

/* Returns once the command has exited, a signal has asked us to stop, or @until_ns has come. */
void child_wait(struct child *child, int64_t until_ns);

/* Asks a running command to stop, and waits for it, unless another signal comes first. */
void child_stop(struct child *child);

/*
 * For a stand-in whose time is up: sends SIGTERM to the command and all that it has started, and
 * waits a while for them. @status is then 0, unless one crashed or we were interrupted.
 */
void child_dismiss(struct child *child, const char *name);
/* Only the signal and the wait, which also reach what a command that has ended left running. */
void child_end_descendants(struct child *child);

#endif
