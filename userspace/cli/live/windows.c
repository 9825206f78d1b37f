// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/live/windows.h"
#include "cli/live/x11.h"
#include "cli/util/message.h"

/* Nothing wakes us for a frame, and a journal holds seconds of them at any rate. */
#define IDLE_NS NS_PER_S
#define FLIPS_KEPT_NS (5 * NS_PER_S)
/* A program that is being run may be about to start Xwayland. */
#define EAGER_NS (10 * NS_PER_S)
#define EAGER_STEP_NS (100 * NS_PER_MS)
#define X_VARIABLES 4
#define GREETING_TRIES 100
#define GREETING_STEP_MS 10

static struct source *add_source(struct windows *windows, int socket)
{
	struct source *source = must(calloc(1, sizeof(*source)));

	source->socket = socket;
	source->lifeline = -1;
	source->next = windows->reading.sources;
	return windows->reading.sources = source;
}

static void close_once(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static void free_source(struct source *source)
{
	close_once(&source->socket);
	close_once(&source->lifeline);
	if (source->journal)
		journal_unmap(source->journal);
	free(source);
}

static void take_greeting(struct windows *windows, struct source *source,
			  const struct greeting *greeting)
{
	source->lifeline = greeting->lifeline_fd;
	source->journal = journal_map(greeting->journal_fd);
	source->greeted_ns = presentstat_now_ns();
	close(greeting->journal_fd);
	if (!source->journal && !windows->reading.of_command)
		message("a relay of another release is running; its windows are left out");
	/* Another run's program is none of ours. */
	if (source->journal && source->journal->source == SOURCE_WAYLAND &&
	    windows->reading.of_command && !source->is_own) {
		journal_unmap(source->journal);
		source->journal = NULL;
	}
}

/* Returns false if the greeting is still to come. */
static bool hear(struct windows *windows, struct source *source)
{
	struct greeting greeting;
	int error;

	if (source->lifeline >= 0 || source->socket < 0)
		return true;
	error = greeting_receive(source->socket, &greeting);
	if (error == EAGAIN)
		return false;
	if (!error)
		take_greeting(windows, source, &greeting);
	if (error || source != windows->x_source)
		close_once(&source->socket);
	return true;
}

static void connect_to(struct windows *windows, const char *directory, const struct dirent *name)
{
	struct sockaddr_un address;
	int fd;

	for (const struct source *source = windows->reading.sources; source;
	     source = source->next) {
		if (source->inode == name->d_ino)
			return;
	}
	fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (socket_address(&address, directory, name->d_name) &&
	    !connect(fd, (void *)&address, sizeof(address)) && peer_is_this_user(fd))
		add_source(windows, fd)->inode = name->d_ino;
	else
		close(fd);
}

void windows_rescan(struct windows *windows)
{
	const char *directory = getenv("XDG_RUNTIME_DIR") ?: "";
	DIR *names =
		selection_takes_windows(windows->reading.selection) ? opendir(directory) : NULL;
	const struct dirent *name;

	while (names && (name = readdir(names))) {
		if (!strncmp(name->d_name, READER_SOCKET_PREFIX, strlen(READER_SOCKET_PREFIX)))
			connect_to(windows, directory, name);
	}
	if (names)
		closedir(names);
}

/* Under a compositor, connecting would start an Xwayland that nobody has asked for. */
static bool x_is_running(const struct windows *windows)
{
	for (const struct source *source = windows->reading.sources; source;
	     source = source->next) {
		if (source->journal && source->journal->source == SOURCE_XWAYLAND &&
		    source->journal->x_display == windows->x_display)
			return true;
	}
	return !compositor_is_there() || x11_has_clients(windows->x_display);
}

/* No more than it needs: with WAYLAND_DISPLAY it would keep a relay, and launchers preload things.
 */
static void list_x_variables(char *variables[X_VARIABLES + 1])
{
	static const char *const names[X_VARIABLES] = { "DISPLAY", "XAUTHORITY",
							"XAUTHLOCALHOSTNAME", "HOME" };

	for (int i = 0; i < X_VARIABLES; i++) {
		if (getenv(names[i]))
			*variables++ = getenv(names[i]) - strlen(names[i]) - 1;
	}
	*variables = NULL;
}

static void look_for_x(struct windows *windows, int64_t now_ns)
{
	bool of_command = windows->reading.of_command;
	char number[16], ancestor[16], *variables[X_VARIABLES + 1];
	int socket;
	pid_t pid;

	if (windows->x_display < 0 || windows->x_source || now_ns < windows->x_due_ns)
		return;
	windows->x_due_ns =
		now_ns +
		(of_command && now_ns - windows->opened_ns < EAGER_NS ? EAGER_STEP_NS : IDLE_NS);
	if (!x_is_running(windows))
		return;
	snprintf(number, sizeof(number), "%d", windows->x_display);
	snprintf(ancestor, sizeof(ancestor), "%d", of_command ? getpid() : 0);
	list_x_variables(variables);
	pid = helper_start((char *[]){ "presentstat-x11", number, ancestor, NULL }, variables, NULL,
			   &socket);
	if (pid < 0) {
		message("X11 programs are not seen: cannot start presentstat-x11: %s",
			strerror(-pid));
		windows->x_display = -1;
		return;
	}
	while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
		continue;
	windows->x_source = add_source(windows, socket);
}

static void await_greetings(struct windows *windows)
{
	int tries = GREETING_TRIES;

	for (struct source *source = windows->reading.sources; source; source = source->next) {
		while (!hear(windows, source) && tries-- > 0)
			poll(&(struct pollfd){ .fd = source->socket, .events = POLLIN }, 1,
			     GREETING_STEP_MS);
	}
}

void windows_open(struct windows *windows, const struct selection *selection,
		  const struct window_wish *wish, struct feed *feed)
{
	*windows = (struct windows){
		.reading = { .feed = feed,
			     .selection = selection,
			     .of_command = wish->of_command,
			     .all_titles = wish->all_titles },
		.due_ns = INT64_MAX,
		.opened_ns = presentstat_now_ns(),
		.x_display = selection_takes_windows(selection) && !wish->no_x11 ?
				     x11_display_number() :
				     -1,
	};
	if (wish->relay) {
		add_source(windows, -1)->is_own = true;
		take_greeting(windows, windows->reading.sources, &wish->relay->greeting);
	}
	windows_rescan(windows);
	await_greetings(windows);
	look_for_x(windows, windows->opened_ns);
	await_greetings(windows);
}

static bool has_ended(const struct source *source)
{
	if (source->lifeline < 0)
		return source->socket < 0;
	return poll(&(struct pollfd){ .fd = source->lifeline }, 1, 0) > 0;
}

static void remove_ended(struct windows *windows)
{
	for (struct source **link = &windows->reading.sources, *source; (source = *link);) {
		if (!has_ended(source) || !source_is_drained(source)) {
			link = &source->next;
			continue;
		}
		source_close_windows(source, &windows->reading);
		/* A server that would not have us is not asked again. */
		if (source == windows->x_source) {
			windows->x_display = source->journal ? windows->x_display : -1;
			windows->x_source = NULL;
		}
		*link = source->next;
		free_source(source);
	}
}

/* Xwayland's surfaces go before the X server's frames, which give way to them. */
static bool read_sources(struct windows *windows)
{
	struct source *x = windows->x_source;
	bool busy = false;

	for (struct source *source = windows->reading.sources; source; source = source->next)
		busy |= !hear(windows, source);
	for (struct source *source = windows->reading.sources; source; source = source->next) {
		if (source->journal && source != x)
			busy |= source_read(source, &windows->reading);
		if (source->journal && source->is_own)
			windows->connections = source->journal->clients;
	}
	if (x && x->journal) {
		busy |= source_read(x, &windows->reading);
		windows->x_windows = MAX(windows->x_windows, x->journal->clients);
	}
	return busy;
}

void windows_read(struct windows *windows, int64_t now_ns, bool has_module)
{
	struct reading *reading = &windows->reading;
	bool busy;

	reading->now_ns = now_ns;
	reading->has_module = has_module;
	look_for_x(windows, now_ns);
	busy = read_sources(windows);
	remove_ended(windows);
	windows->due_ns =
		reading->sources ? now_ns + (busy ? SCHEDULE_LONGEST_NS : IDLE_NS) : INT64_MAX;
	if (windows->x_display >= 0 && !windows->x_source)
		windows->due_ns = MIN(windows->due_ns, windows->x_due_ns);
	/* History that is held back still needs its commits. */
	if (now_ns - windows->opened_ns > FLIPS_KEPT_NS)
		flips_forget(&reading->feed->flips, now_ns - FLIPS_KEPT_NS);
}

bool windows_have_source(const struct windows *windows)
{
	for (const struct source *source = windows->reading.sources; source;
	     source = source->next) {
		if (source->journal)
			return true;
	}
	return false;
}

void windows_finish(struct windows *windows)
{
	windows->reading.is_final = true;
	/* If nothing was ever read, there is nobody to give it to. */
	if (windows->reading.now_ns)
		read_sources(windows);
}

void windows_close(struct windows *windows)
{
	windows_finish(windows);
	while (windows->reading.sources) {
		struct source *source = windows->reading.sources;

		windows->reading.sources = source->next;
		free_source(source);
	}
}
