// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <poll.h>
#include <presentstat.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cmd/descendants.h"
#include "cli/cmd/relay.h"
#include "cli/util/message.h"
#include "cli/util/text.h"
#include "common/units.h"
#include "helpers/relay/listener.h"

/* For the last answers; and at most, for the relay to see that it is no longer needed. */
#define LINGER_MS 50
#define PATIENCE_MS 500
/* Compositors wait longer than this for an answer before they offer to force a program to quit. */
#define HUNG_NS NS_PER_S

/* The name of a killed relay's socket, once we have taken that over. */
static struct listener taken_name;

static const struct started_relay *start(struct own_relay *relay)
{
	const char *failure;

	*relay = (struct own_relay){ .has_compositor = compositor_is_there(), .lifeline = -1 };
	if (!relay->has_compositor)
		return NULL;
	failure = relay_start(&relay->started, NULL);
	if (failure) {
		message("Wayland windows will not be seen: %s", failure);
		return NULL;
	}
	relay->lifeline = fcntl(relay->started.greeting.lifeline_fd, F_DUPFD_CLOEXEC, 0);
	relay->journal = journal_map(relay->started.greeting.journal_fd);
	return &relay->started;
}

/* Anywhere in it, since Steam puts its own launchers first. */
static bool command_names_flatpak(void)
{
	FILE *words = fopen("/proc/self/cmdline", "re");
	bool found = false;
	char *word = NULL;
	size_t size = 0;

	while (words && !found && getdelim(&word, &size, '\0', words) > 0)
		found = !strcmp(basename(word), "flatpak");
	free(word);
	if (words)
		fclose(words);
	return found;
}

/* An application lets gamescope's socket in by its name, so with ours its layer would fail. */
const struct started_relay *own_relay_start(struct own_relay *relay)
{
	const struct started_relay *started;
	char *gamescope = getenv(GAMESCOPE_VARIABLE);

	if (!gamescope || !command_names_flatpak())
		return start(relay);
	message("frames that gamescope's Vulkan layer sends from a Flatpak will not be seen, since "
		"the sandbox lets in only gamescope's own socket");
	gamescope = must(strdup(gamescope));
	unsetenv(GAMESCOPE_VARIABLE);
	started = start(relay);
	setenv(GAMESCOPE_VARIABLE, gamescope, true);
	free(gamescope);
	return started;
}

/* Returns 0 unless that window is open, and its program had hung while the relay still ran. */
static pid_t hung_in(const struct own_relay *relay, uint32_t slot, struct description *window)
{
	int64_t pinged_ns = relay->journal->windows[slot].pinged_ns;

	if (pinged_ns <= 0 || relay->alive_ns - pinged_ns < HUNG_NS ||
	    !journal_read_window(relay->journal, slot, window) ||
	    (window->flags & WINDOW_IS_CLOSED))
		return 0;
	return (pid_t)window->pid;
}

/*
 * A compositor's "force quit" kills the relay, which it takes for the program. So may a lack of
 * memory, and a program that still answers ends by itself, or connects again.
 */
static void end_hung_programs(const struct own_relay *relay)
{
	pid_t ended[JOURNAL_WINDOWS] = {};

	for (uint32_t slot = 0; slot < JOURNAL_WINDOWS; slot++) {
		struct description window;
		pid_t pid = hung_in(relay, slot, &window), *place = ended;
		char name[3 * sizeof(window.comm)];

		while (*place && *place != pid)
			place++;
		/* Its pid may be another's by now. */
		if (*place || !is_descendant(pid) || kill(pid, SIGTERM))
			continue;
		*place = pid;
		/* One that is stopped would not act on it. */
		kill(pid, SIGCONT);
		text_printable(name, sizeof(name), window.comm);
		message("%s (%d) had stopped answering the compositor, so it was sent SIGTERM",
			name, pid);
	}
}

/* What connects from now on goes straight to the compositor. The lock is held until we end. */
static void take_name(const struct started_relay *started)
{
	if (started->door.sun_path[0] && !taken_name.lock_path[0] &&
	    listener_take_back(&taken_name, &started->door) >= 0 &&
	    symlink(started->compositor.sun_path, started->door.sun_path))
		listener_remove(&taken_name);
}

/* Returns whether it still runs after that long. */
static bool await_end(struct own_relay *relay, int timeout_ms)
{
	struct pollfd lifeline = { .fd = relay->lifeline, .events = POLLIN };
	int64_t now_ns = presentstat_now_ns();
	int ready = poll(&lifeline, 1, timeout_ms);

	if (!ready)
		relay->alive_ns = now_ns;
	if (ready <= 0 || (lifeline.revents & POLLIN))
		return !ready;
	take_name(&relay->started);
	if (!relay->was_killed) {
		relay->was_killed = true;
		message("the relay was killed, as by a compositor's \"force quit\", so the "
			"program's windows lost their connection");
		if (relay->journal)
			end_hung_programs(relay);
	}
	return false;
}

void own_relay_check(struct own_relay *relay)
{
	if (relay->lifeline >= 0)
		await_end(relay, 0);
}

bool own_relay_let_go(struct own_relay *relay)
{
	bool stays;

	if (relay->lifeline >= 0)
		close(relay->started.socket);
	poll(NULL, 0, LINGER_MS);
	stays = relay->lifeline >= 0 && await_end(relay, PATIENCE_MS);
	if (relay->was_killed) {
		listener_remove(&taken_name);
		remove_dead_readers(getenv("XDG_RUNTIME_DIR") ?: "");
	}
	return stays;
}
