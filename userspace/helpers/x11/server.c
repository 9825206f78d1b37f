// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/process.h"
#include "helpers/x11/ask.h"
#include "helpers/x11/server.h"

#define TRIPLE_BUFFERING_MUTTER 48

static xcb_window_t root_of(xcb_connection_t *x)
{
	return xcb_setup_roots_iterator(xcb_get_setup(x)).data->root;
}

/* Whoever made the socket, which a compositor does for its Xwayland. */
static pid_t listener_of(xcb_connection_t *x)
{
	struct ucred peer = {};

	getsockopt(xcb_get_file_descriptor(x), SOL_SOCKET, SO_PEERCRED, &peer,
		   &(socklen_t){ sizeof(peer) });
	return peer.pid;
}

static void look_at_xwayland(struct server *server)
{
	xcb_connection_t *x = server->x;
	xcb_window_t manager = ask_number(x, root_of(x), ATOM_MANAGER);
	_Atomic uint32_t *flippers = server->journal->flippers;
	char version[JOURNAL_TITLE_SIZE] = "";

	flippers[FLIPPER_LISTENER] = listener_of(x);
	if (ask_shares_our_pids(x)) {
		flippers[FLIPPER_PARENT] = process_entry_of(server->pid).parent;
		flippers[FLIPPER_MANAGER] = manager ? ask_pid(x, manager) : 0;
	}
	server->has_manager = manager;
	server->habits.queues_pictures = manager && ask_text(x, manager, ATOM_MUTTER, version);
	server->habits.fills_queue = strtol(version, NULL, 10) >= TRIPLE_BUFFERING_MUTTER;
}

void server_look(struct server *server)
{
	xcb_connection_t *x = server->x;

	if (!server->is_known) {
		server->is_known = true;
		server->habits.is_xwayland = ask_is_xwayland(x, root_of(x));
		server->pid = ask_shares_our_pids(x) ? ask_pid(x, root_of(x)) : 0;
		if (!server->habits.is_xwayland)
			server->journal->flippers[FLIPPER_MANAGER] = server->pid;
	}
	if (!server->habits.is_xwayland)
		server->habits.is_composited = ask_is_owned(x, ATOM_COMPOSITOR);
	else if (!server->has_manager)
		look_at_xwayland(server);
}

void server_probe(struct server *server, int64_t now_ns)
{
	xcb_connection_t *x = server->x;

	if (!server->has_manager || server->probed_ns)
		return;
	if (!server->probe)
		xcb_create_window(x, 0, server->probe = xcb_generate_id(x), root_of(x), 0, 0, 1, 1,
				  0, XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, 0, NULL);
	server->probe_width = server->probe_width == 2 ? 3 : 2;
	server->probed_ns = now_ns;
	xcb_configure_window(x, server->probe, XCB_CONFIG_WINDOW_WIDTH, &server->probe_width);
	xcb_flush(x);
}
