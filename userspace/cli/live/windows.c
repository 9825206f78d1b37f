// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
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
#define MOST_PATIENCE_NS (64 * NS_PER_S)
#define X_VARIABLES 5
#define X_FAREWELL_MS 500
#define X_BEHIND_NS (250 * NS_PER_MS)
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
	if (!source->journal && !windows->reading.of_command) {
		message("a relay of another release is running; its windows are left out");
		windows->unread |= 1 << UNMEASURED_RELAY_VERSION;
	}
	/* Another run's program is none of ours. */
	if (source->journal && source->journal->source != SOURCE_XWAYLAND &&
	    windows->reading.of_command && !source->is_own && source != windows->x_source) {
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
	else if (source != windows->x_source)
		windows->unread |= 1 << UNMEASURED_RELAY_ENDED;
	if (error || source != windows->x_source)
		close_once(&source->socket);
	else
		sampler_listen(windows->reading.sampler, EAR_X11, source->socket);
	return true;
}

static bool has_ended(const struct source *source)
{
	if (source->lifeline < 0)
		return source->socket < 0;
	return poll(&(struct pollfd){ .fd = source->lifeline }, 1, 0) > 0;
}

static bool is_relays(const struct windows *windows, const char *name)
{
	return selection_takes_windows(windows->reading.selection) &&
	       !strncmp(name, READER_SOCKET_PREFIX, strlen(READER_SOCKET_PREFIX));
}

/* Returns false if nobody listens there, and we never read a relay of that name. */
static bool connect_to(struct windows *windows, const char *name)
{
	struct sockaddr_un address;
	struct stat status = {};
	struct source *source;
	bool was_read = false;
	int fd;

	if (!socket_address(&address, getenv("XDG_RUNTIME_DIR") ?: "", name) ||
	    (!stat(address.sun_path, &status) && !S_ISSOCK(status.st_mode)))
		return true;
	/* A later relay can have the inode, and even the name, of one that has ended. */
	for (source = windows->reading.sources; source; source = source->next) {
		if (strcmp(source->name, name) != 0)
			continue;
		if (source->inode == status.st_ino && !has_ended(source))
			return true;
		was_read = true;
	}
	fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (connect(fd, (void *)&address, sizeof(address))) {
		close(fd);
		return was_read;
	}
	if (!peer_is_this_user(fd)) {
		close(fd);
		return true;
	}
	source = add_source(windows, fd);
	source->inode = status.st_ino;
	snprintf(source->name, sizeof(source->name), "%s", name);
	return true;
}

void windows_expect(struct windows *windows, const char *name)
{
	const char *number = name + strnlen(name, strlen(READER_SOCKET_PREFIX));

	if (is_relays(windows, name) && number[0] && !number[strspn(number, "0123456789")] &&
	    !connect_to(windows, name))
		windows->unread |= 1 << UNMEASURED_RELAY_ENDED;
}

void windows_rescan(struct windows *windows)
{
	const char *directory = getenv("XDG_RUNTIME_DIR") ?: "";
	DIR *names =
		selection_takes_windows(windows->reading.selection) ? opendir(directory) : NULL;
	const struct dirent *name;

	while (names && (name = readdir(names))) {
		if (is_relays(windows, name->d_name))
			connect_to(windows, name->d_name);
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
							"XAUTHLOCALHOSTNAME", "HOME",
							"XDG_RUNTIME_DIR" };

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
	struct rlimit size;
	int64_t stamp;
	int socket;
	pid_t pid;

	if (windows->x_display < 0 || windows->x_source || now_ns < windows->x_due_ns)
		return;
	windows->x_due_ns = now_ns + (of_command && now_ns - windows->reading.opened_ns < EAGER_NS ?
					      EAGER_STEP_NS :
					      IDLE_NS);
	stamp = x11_server_stamp(windows->x_display);
	if ((stamp == windows->x_stamp && now_ns < windows->x_retry_ns) || !x_is_running(windows))
		return;
	if (stamp != windows->x_stamp)
		windows->x_patience_ns = 0;
	windows->x_stamp = stamp;
	snprintf(number, sizeof(number), "%d", windows->x_display);
	snprintf(ancestor, sizeof(ancestor), "%d", of_command ? getpid() : 0);
	list_x_variables(variables);
	pid = !getrlimit(RLIMIT_FSIZE, &size) && size.rlim_max < sizeof(struct journal) ?
		      -EFBIG :
		      helper_start((char *[]){ "presentstat-x11", number, ancestor, NULL },
				   variables, NULL, &socket);
	if (pid < 0) {
		message("X11 programs are not seen: cannot start presentstat-x11: %s",
			pid == -EFBIG ? "ulimit -f is too low for its memory" : strerror(-pid));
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
			     .all_titles = wish->all_titles,
			     .opened_ns = presentstat_now_ns() },
		.due_ns = INT64_MAX,
		.x_display = selection_takes_windows(selection) && !wish->no_x11 ?
				     x11_display_number() :
				     -1,
	};
	if (wish->of_command)
		windows->reading.sampler = sampler_new(feed->sink, feed->data);
	if (wish->relay) {
		sampler_listen(windows->reading.sampler, EAR_RELAY, wish->relay->socket);
		add_source(windows, -1)->is_own = true;
		take_greeting(windows, windows->reading.sources, &wish->relay->greeting);
	}
	windows_rescan(windows);
	await_greetings(windows);
	look_for_x(windows, windows->reading.opened_ns);
	await_greetings(windows);
}

/* A server that would not have us is asked less and less often, until another takes its place. */
static void lose_x(struct windows *windows)
{
	bool was_watched = windows->x_source->journal;

	windows->x_patience_ns =
		was_watched ? 0 : MIN(MAX(2 * windows->x_patience_ns, IDLE_NS), MOST_PATIENCE_NS);
	windows->x_retry_ns = windows->reading.now_ns + windows->x_patience_ns;
	if (was_watched)
		windows->x_lost_ns = windows->x_source->limits.until_ns;
	sampler_listen(windows->reading.sampler, EAR_X11, -1);
	windows->x_source = NULL;
}

static void remove_ended(struct windows *windows)
{
	for (struct source **link = &windows->reading.sources, *source; (source = *link);) {
		if (!has_ended(source) || !source_is_drained(source)) {
			link = &source->next;
			continue;
		}
		source_close_windows(source, &windows->reading);
		if (source == windows->x_source)
			lose_x(windows);
		*link = source->next;
		free_source(source);
	}
}

/* Another run's program is none of ours. */
static void give_unread(struct windows *windows)
{
	const struct reading *reading = &windows->reading;

	for (int reason = 0; reason < UNMEASURED_REASON_COUNT && !reading->of_command; reason++) {
		if (windows->unread & 1 << reason)
			give_unmeasured(reading->feed, reason, UNCOUNTED, windows->read_ns,
					reason == UNMEASURED_RELAY_VERSION ? INT64_MAX :
									     presentstat_now_ns());
	}
	windows->unread = 0;
	windows->read_ns = reading->now_ns;
}

/* Xwayland's surfaces go before the X server's frames, which give way to them. */
static bool read_sources(struct windows *windows)
{
	struct source *x = windows->x_source;
	bool busy = false;

	for (struct source *source = windows->reading.sources; source; source = source->next)
		busy |= !hear(windows, source);
	give_unread(windows);
	for (struct source *source = windows->reading.sources; source; source = source->next) {
		if (source->journal && source != x)
			busy |= source_read(source, &windows->reading);
		if (source->journal && source->is_own)
			windows->connections = source->journal->clients;
	}
	if (x && x->journal) {
		if (windows->x_lost_ns && x11_had_windows(x))
			give_unmeasured(windows->reading.feed, UNMEASURED_X_SERVER, UNCOUNTED,
					windows->x_lost_ns, x->greeted_ns);
		windows->x_lost_ns = 0;
		busy |= source_read(x, &windows->reading);
		if (x->journal->clients && !windows->reading.last_number)
			x11_name_program(x, windows->x_program);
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
	sampler_serve(reading->sampler, NULL);
	look_for_x(windows, now_ns);
	busy = read_sources(windows);
	remove_ended(windows);
	windows->due_ns =
		reading->sources ? now_ns + (busy ? SCHEDULE_LONGEST_NS : IDLE_NS) : INT64_MAX;
	if (windows->x_display >= 0 && !windows->x_source)
		windows->due_ns = MIN(windows->due_ns, windows->x_due_ns);
	/* History that is held back still needs its commits. */
	if (now_ns - windows->reading.opened_ns > FLIPS_KEPT_NS)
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

/* The helper takes what the server still has for it, and ends. Returns whether it did so in time.
 */
static bool dismiss_x(struct source *x)
{
	close_once(&x->socket);
	return poll(&(struct pollfd){ .fd = x->lifeline }, 1, X_FAREWELL_MS) > 0;
}

/* What it wrote after the recording's end is not read, however old the frames are. */
static bool x_wrote_late(const struct source *x, int64_t end_ns)
{
	struct entry next;

	for (uint64_t position = x->position; journal_read(x->journal, position, &next);
	     position++) {
		if (next.kind == ENTRY_SHOWN)
			return next.display_ns < end_ns - X_BEHIND_NS;
	}
	return false;
}

void windows_stop_sampling(struct windows *windows)
{
	sampler_free(windows->reading.sampler);
	windows->reading.sampler = NULL;
}

void windows_finish(struct windows *windows)
{
	struct reading *reading = &windows->reading;
	struct source *x = windows->x_source;
	bool dismisses = reading->now_ns && x && x->journal && !reading->is_final;
	bool is_behind = dismisses && !dismiss_x(x);

	reading->is_final = true;
	/* If nothing was ever read, there is nobody to give it to. */
	if (reading->now_ns)
		read_sources(windows);
	if (is_behind || (dismisses && x_wrote_late(x, reading->feed->end_ns)))
		give_unmeasured(reading->feed, UNMEASURED_X_BEHIND, UNCOUNTED, x->passed_ns,
				INT64_MAX);
}

void windows_close(struct windows *windows)
{
	windows_stop_sampling(windows);
	windows_finish(windows);
	while (windows->reading.sources) {
		struct source *source = windows->reading.sources;

		windows->reading.sources = source->next;
		free_source(source);
	}
}
