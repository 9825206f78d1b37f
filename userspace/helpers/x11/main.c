// SPDX-License-Identifier: MIT
/*
 * presentstat-x11 NUMBER ANCESTOR: writes a journal of the X display in DISPLAY, whose number that
 * is, until its starter goes. It is a process of its own since every question to an X server can
 * wait for ever.
 */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "helpers/journal/greeting.h"
#include "helpers/x11/tree.h"

static void watch(struct tree *tree)
{
	struct pollfd fds[] = { { .fd = STARTER_FD, .events = POLLIN },
				{ .fd = xcb_get_file_descriptor(tree->x), .events = POLLIN } };

	while (!fds[0].revents && !xcb_connection_has_error(tree->x)) {
		xcb_generic_event_t *event = xcb_poll_for_event(tree->x);

		if (event)
			tree_handle(tree, event);
		else if (!xcb_connection_has_error(tree->x))
			poll(fds, 2, -1);
		free(event);
	}
}

int main(int argc, char **argv)
{
	static struct tree tree;
	struct greeting greeting = {};
	int lifeline[2];

	if (argc != 3 || fcntl(STARTER_FD, F_GETFD) < 0) {
		fputs("presentstat-x11 is started by presentstat's run, record and top.\n", stderr);
		return 2;
	}
	helper_detach(STARTER_FD);
	if (fork())
		return EXIT_SUCCESS;
	tree.x = xcb_connect(NULL, NULL);
	tree.ancestor = strtoul(argv[2], NULL, 10);
	tree.journal = journal_create(SOURCE_X11, strtol(argv[1], NULL, 10), &greeting.journal_fd);
	if (xcb_connection_has_error(tree.x) || !tree.journal || pipe(lifeline) ||
	    !tree_start(&tree))
		return EXIT_FAILURE;
	greeting.lifeline_fd = lifeline[0];
	if (greeting_send(STARTER_FD, &greeting))
		watch(&tree);
	return EXIT_SUCCESS;
}
