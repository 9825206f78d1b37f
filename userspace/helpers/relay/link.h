/* SPDX-License-Identifier: MIT */
/* One client's connection and its twin to the compositor. */
#ifndef RELAY_LINK_H
#define RELAY_LINK_H

#include "helpers/relay/client.h"

/* One of a link's two sockets, or with no channels its timer. Its address is what epoll gives back.
 */
struct side {
	struct link *link;
	struct channel *in, *out;
	uint32_t events;
};

struct link {
	int epoll, timer;
	bool ticks;
	struct side sides[2], timer_side;
	struct client client;
	struct channel requests, events;
};

/* It owns both sockets, even if it returns NULL. */
struct link *link_open(int epoll, struct journal *journal, int client_fd, int server_fd);
/* For what epoll said of @side. Returns false if the link has to be closed. */
bool link_serve(struct side *side, uint32_t events);
void link_close(struct link *link);

#endif
