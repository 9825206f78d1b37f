// SPDX-License-Identifier: MIT
/*
 * presentstat, as users start it. A launcher sets LD_LIBRARY_PATH and LD_PRELOAD for its game, and
 * what they name can keep any other program from starting. So this one is linked statically, and
 * becomes presentstat-command with such variables hidden.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "helpers/front/hidden.h"
#include "helpers/journal/greeting.h"

static bool is_to_hide(const char *variable, bool keep_library_path)
{
	if (variable_begins(variable, "LD_LIBRARY_PATH="))
		return !keep_library_path;
	/* One that has the prefix already would lose it. */
	return variable_begins(variable, "LD_") || variable_begins(variable, "MIMALLOC_") ||
	       variable_begins(variable, HIDDEN_PREFIX);
}

/* Returns only if it fails. */
static void become(const char *path, char **argv, bool keep_library_path)
{
	for (char **variable = environ; *variable; variable++) {
		const char *given = *variable;

		if (is_to_hide(given, keep_library_path) &&
		    asprintf(variable, HIDDEN_PREFIX "%s", given) < 0)
			return;
	}
	execv(path, argv);
}

/* By its output, since its status is lost if our parent left SIGCHLD ignored. */
static bool needs_library_path(const char *path)
{
	int output[2];
	bool silent;
	pid_t pid;

	if (!getenv("LD_LIBRARY_PATH") || pipe(output))
		return false;
	pid = fork();
	if (!pid) {
		dup2(output[1], STDOUT_FILENO);
		close(STDERR_FILENO);
		become(path, (char *[]){ "presentstat", "--version", NULL }, false);
		_exit(EXIT_FAILURE);
	}
	close(output[1]);
	silent = pid > 0 && !read(output[0], &(char){ 0 }, 1);
	if (pid > 0)
		waitpid(pid, NULL, 0);
	close(output[0]);
	return silent;
}

int main(int argc, char **argv)
{
	char path[PATH_MAX];

	(void)argc;
	if (helper_path(path, "presentstat-command"))
		become(path, argv, needs_library_path(path));
	err(EXIT_FAILURE, "cannot start %s", path);
}
