// SPDX-License-Identifier: MIT
/*
 * presentstat-x11 NUMBER ANCESTOR: writes a journal of the X display in DISPLAY, whose number that
 * is, until its starter goes. It is a process of its own since every question to an X server can
 * wait for ever.
 */
#include <fcntl.h>
#include <poll.h>
#include <presentstat.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/units.h"
#include "helpers/journal/greeting.h"
#include "helpers/relay/listener.h"
#include "helpers/x11/ask.h"
#include "helpers/x11/presenter.h"

static void handle(struct presenters *presenters, xcb_generic_event_t *event)
{
	presenters_handle(presenters, event);
	tree_handle(presenters->tree, event);
	if (event->response_type == XCB_UNMAP_NOTIFY)
		presenters_note_hidden(presenters);
	free(event);
}

static void watch(struct tree *tree, int readers, const struct greeting *greeting)
{
	struct presenters presenters = { .tree = tree,
					 .server = { .x = tree->x, .journal = tree->journal },
					 .beats = { .socket = -1, .timer = -1 } };
	struct pollfd fds[] = { { .fd = STARTER_FD, .events = POLLIN },
				{ .fd = xcb_get_file_descriptor(tree->x), .events = POLLIN },
				{ .fd = readers, .events = POLLIN },
				{ .events = POLLIN } };

	if (tree->ancestor)
		beats_start(&presenters.beats, STARTER_FD, true);
	fds[3].fd = presenters.beats.timer;
	while (!fds[0].revents && !xcb_connection_has_error(tree->x)) {
		xcb_generic_event_t *event = fds[1].revents ? xcb_poll_for_event(tree->x) :
							      xcb_poll_for_queued_event(tree->x);
		int64_t now_ns;

		if (fds[2].revents)
			greet_reader(accept4(readers, NULL, NULL, SOCK_CLOEXEC), greeting);
		fds[1].revents = fds[2].revents = 0;
		if (event) {
			handle(&presenters, event);
			continue;
		}
		now_ns = presentstat_now_ns();
		if (fds[3].revents)
			beats_ring(&presenters.beats, now_ns);
		fds[3].revents = 0;
		beats_flush(&presenters.beats);
		if (presenters.tick_ns && now_ns >= presenters.tick_ns)
			presenters_tick(&presenters, now_ns);
		else if (!xcb_connection_has_error(tree->x))
			poll(fds, COUNT_OF(fds), presenters.tick_ns ? PRESENTERS_TICK_MS / 2 : -1);
	}
	ask_anything(tree->x);
	for (xcb_generic_event_t *event; (event = xcb_poll_for_queued_event(tree->x));)
		handle(&presenters, event);
}

int main(int argc, char **argv)
{
	static struct tree tree;
	struct greeting greeting = {};
	const char *directory = getenv("XDG_RUNTIME_DIR");
	struct listener readers = {};
	int lifeline[2];

	if (argc != 3 || fcntl(STARTER_FD, F_GETFD) < 0) {
		fputs("presentstat-x11 is started by presentstat's run, record and top.\n", stderr);
		return 2;
	}
	helper_detach(STARTER_FD);
	helper_lift_limits();
	helper_ask_for_short_slices();
	umask(S_IRWXG | S_IRWXO);
	if (fork())
		return EXIT_SUCCESS;
	tree.x = xcb_connect(NULL, NULL);
	tree.ancestor = strtoul(argv[2], NULL, 10);
	tree.journal = journal_create(SOURCE_X11, strtol(argv[1], NULL, 10), &greeting.journal_fd);
	if (xcb_connection_has_error(tree.x) || !tree.journal || pipe(lifeline) ||
	    !tree_start(&tree))
		return EXIT_FAILURE;
	greeting.lifeline_fd = lifeline[0];
	/* What it hears of a command is more than top and record can. */
	if (!tree.ancestor || !directory || !listen_for_readers(&readers, directory))
		readers.fd = -1;
	if (greeting_send(STARTER_FD, &greeting))
		watch(&tree, readers.fd, &greeting);
	listener_remove(&readers);
	return EXIT_SUCCESS;
}
