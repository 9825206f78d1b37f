// SPDX-License-Identifier: MIT
/*
 * presentstat-relay DIRECTORY COMPOSITOR TAKE X_DISPLAY DOOR_DIRECTORY, as relay_start() runs it. A
 * program dies with its connection, so this process waits for nothing but sockets, and stays while
 * it is needed.
 */
#include <errno.h>
#include <fcntl.h>
#include <presentstat.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/units.h"
#include "helpers/journal/greeting.h"
#include "helpers/relay/door.h"
#include "helpers/relay/heirs.h"
#include "helpers/relay/link.h"
#include "helpers/relay/listener.h"
#include "helpers/relay/sandbox.h"

/* A process has no environment while it is in exec(), so a search that finds none is repeated. */
#define SECOND_SEARCH_MS 30

static struct {
	int epoll;
	struct journal *journal;
	struct greeting greeting;
	/* Our end of the lifeline. */
	int farewell;
	struct door door;
	struct listener readers;
	struct sandboxes sandboxes;
	struct beats beats;
	/* The starter's socket, or a pidfd of a process that may yet connect; or -1. */
	int keeper;
	/* Given up for a moment to turn a connection away when there are no files left. */
	int reserve;
	unsigned int links;
} relay = { .door.listener.fd = -1, .readers.fd = -1, .beats.socket = -1, .keeper = STARTER_FD };

/* @fd is a member of relay, by which handle() tells it from a link's. */
static bool watch(int *fd)
{
	return !epoll_ctl(relay.epoll, EPOLL_CTL_ADD, *fd,
			  &(struct epoll_event){ EPOLLIN, { .ptr = fd } });
}

static void remove_sockets(void)
{
	listener_remove(&relay.door.listener);
	listener_remove(&relay.readers);
}

static int accept_from(int listener)
{
	int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

	if (fd < 0 && (errno == EMFILE || errno == ENFILE)) {
		close(relay.reserve);
		close(accept(listener, NULL, NULL));
		relay.reserve = dup(STDIN_FILENO);
	}
	return fd;
}

/* It owns both sockets. @server is -1 if the client is turned away. */
static bool add_link(int client, int server, struct sandboxes *sandboxes)
{
	struct link *link;

	if (server < 0) {
		file_drop(&client);
		return false;
	}
	link = link_open(relay.epoll, relay.journal, client, server);
	if (!link)
		return false;
	link->client.sandboxes = sandboxes;
	link->client.beats = &relay.beats;
	relay.links++;
	return true;
}

static void accept_client(void)
{
	int client = accept_from(relay.door.listener.fd);

	if (client >= 0)
		add_link(client, door_admit(&relay.door, client), &relay.sandboxes);
	door_check_files(&relay.door);
}

/* It has no way past the relay, so if files are short, it is turned away. */
static void accept_sandboxed_client(void)
{
	const struct sandbox *sandbox = sandboxes_notice(&relay.sandboxes);
	int client;

	if (!sandbox)
		return;
	client = accept_from(sandbox->listener);
	if (!add_link(client, client < 0 ? -1 : sandbox_connect(sandbox), NULL))
		sandboxes_check(&relay.sandboxes);
	door_check_files(&relay.door);
}

static void lose_keeper(void)
{
	pid_t starter = peer_pid(relay.keeper);

	if (starter && relay.door.listener.fd >= 0)
		note_orphans(starter);
	relay.beats.socket = -1;
	file_drop(&relay.keeper);
}

static void handle_own_file(const int *fd)
{
	if (fd == &relay.door.listener.fd)
		accept_client();
	else if (fd == &relay.sandboxes.epoll)
		accept_sandboxed_client();
	else if (fd == &relay.readers.fd)
		greet_reader(accept_from(relay.readers.fd), &relay.greeting);
	else if (fd == &relay.keeper)
		lose_keeper();
	else if (fd == &relay.beats.timer)
		beats_ring(&relay.beats, presentstat_now_ns());
	else
		door_notice(&relay.door);
}

static void handle(const struct epoll_event *event)
{
	struct side *side = event->data.ptr;

	if ((uintptr_t)event->data.ptr - (uintptr_t)&relay < sizeof(relay)) {
		handle_own_file(event->data.ptr);
	} else if (!link_serve(side, event->events)) {
		door_check(&relay.door);
		sandboxes_check(&relay.sandboxes);
		link_close(side->link);
		relay.links--;
	}
	beats_flush(&relay.beats);
}

static void serve(void)
{
	/* One at a time, so that none can be of a link that has just closed. */
	struct epoll_event event;

	for (int searches = 0;;) {
		bool unneeded = !relay.links && relay.keeper < 0 && !relay.sandboxes.first;

		if (unneeded && relay.door.listener.fd >= 0) {
			relay.keeper = find_heir(relay.door.listener.address.sun_path);
			unneeded = relay.keeper < 0 || !watch(&relay.keeper);
		}
		searches = unneeded ? searches + 1 : 0;
		if (searches == 2)
			return;
		if (epoll_wait(relay.epoll, &event, 1, unneeded ? SECOND_SEARCH_MS : -1) > 0)
			handle(&event);
	}
}

static bool open_door(const char *directory, const char *compositor)
{
	if (!door_open(&relay.door, relay.journal, directory, compositor) ||
	    !watch(&relay.door.listener.fd))
		return false;
	/* Without these, a change is noticed only at the next connection. */
	watch(&relay.door.changes);
	watch(&relay.door.timer);
	snprintf(relay.greeting.display, sizeof(relay.greeting.display), "%s",
		 basename(relay.door.listener.address.sun_path));
	return true;
}

static bool set_up(const char *directory, bool take, const char *x_display)
{
	int lifeline[2],
		number = x_display[0] && x_display[1] ? strtol(x_display + 1, NULL, 10) : -1;

	umask(S_IRWXG | S_IRWXO);
	relay.reserve = dup(STDIN_FILENO);
	relay.epoll = epoll_create1(EPOLL_CLOEXEC);
	relay.journal = journal_create(x_display[0] ? SOURCE_XWAYLAND : SOURCE_WAYLAND, number,
				       &relay.greeting.journal_fd);
	relay.sandboxes = (struct sandboxes){ epoll_create1(EPOLL_CLOEXEC), directory, NULL };
	if (!relay.journal || pipe(lifeline) || !watch(&relay.keeper) ||
	    !watch(&relay.sandboxes.epoll))
		return false;
	/* Only run has a sampler, and it never starts Xwayland's relay. */
	if (!x_display[0]) {
		beats_start(&relay.beats, STARTER_FD, false);
		watch(&relay.beats.timer);
	}
	relay.greeting.lifeline_fd = lifeline[0];
	relay.farewell = lifeline[1];
	return (!take || add_link(CLIENT_FD, SERVER_FD, &relay.sandboxes)) &&
	       listen_for_readers(&relay.readers, directory) && watch(&relay.readers.fd);
}

/* The status of the first process is 0 or an errno. */
int main(int argc, char **argv)
{
	pid_t pid = -1;
	int error;

	if (argc != 6 || fcntl(STARTER_FD, F_GETFD) < 0) {
		fputs("presentstat-relay is started by 'presentstat run' and presentstat-xwayland.\n",
		      stderr);
		return 2;
	}
	helper_detach(argv[3][0] ? SERVER_FD : STARTER_FD);
	helper_lift_limits();
	helper_ask_for_short_slices();
	if (set_up(argv[1], argv[3][0], argv[4]) && (!argv[2][0] || open_door(argv[5], argv[2])) &&
	    greeting_send(STARTER_FD, &relay.greeting))
		pid = fork();
	error = pid < 0 ? errno : 0;
	if (!pid)
		serve();
	if (pid <= 0)
		remove_sockets();
	return pid ? error : write(relay.farewell, "", 1) < 0;
}
