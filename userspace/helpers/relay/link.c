// SPDX-License-Identifier: MIT
#include <presentstat.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "helpers/relay/link.h"
#include "helpers/relay/listener.h"
#include "helpers/relay/probe.h"

/*
 * Edges are cheaper than levels, and asking again gives a new one if a read left something behind.
 * A side of which we want nothing leaves the set, or its hang-up would keep waking us.
 */
static bool update_interest(struct side *side)
{
	uint32_t events = (channel_is_blocked(side->in) ? 0 : EPOLLIN | EPOLLRDHUP | EPOLLET) |
			  (channel_is_blocked(side->out) ? EPOLLOUT | EPOLLET : 0);
	int operation = !events ? EPOLL_CTL_DEL : side->events ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;

	if (events == side->events && !(events && side->in->cut_short))
		return true;
	side->in->cut_short = false;
	side->events = events;
	return !epoll_ctl(side->link->epoll, operation, side->in->from,
			  &(struct epoll_event){ events, { .ptr = side } });
}

/* It is made at the first commit, since most connections draw nothing. A link can do without. */
static void set_ticking(struct link *link, bool ticks)
{
	const struct timespec every = { .tv_nsec = ticks ? TICK_NS : 0 };

	if (link->timer < 0) {
		link->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
		epoll_ctl(link->epoll, EPOLL_CTL_ADD, link->timer,
			  &(struct epoll_event){ EPOLLIN, { .ptr = &link->timer_side } });
	}
	link->ticks = ticks;
	timerfd_settime(link->timer, 0, &(struct itimerspec){ every, every }, NULL);
}

struct link *link_open(int epoll, struct journal *journal, int client_fd, int server_fd)
{
	struct link *link = calloc(1, sizeof(*link));

	if (!link) {
		close(client_fd);
		close(server_fd);
		return NULL;
	}
	link->epoll = epoll;
	link->timer = -1;
	link->timer_side.link = link;
	link->requests.from = link->events.to = client_fd;
	link->requests.to = link->events.from = server_fd;
	link->requests.sender = peer_pid(client_fd);
	link->sides[0] = (struct side){ link, &link->requests, &link->events, 0 };
	link->sides[1] = (struct side){ link, &link->events, &link->requests, 0 };
	link->client.journal = journal;
	link->client.to_server = &link->requests;
	journal->clients++;
	journal->flippers[FLIPPER_LISTENER] = link->events.sender = peer_pid(server_fd);
	/* KWin's socket is made by another process. */
	setsockopt(server_fd, SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof(int));
	if (object_add(&link->client, DISPLAY_ID, KIND_DISPLAY) &&
	    update_interest(&link->sides[0]) && update_interest(&link->sides[1]))
		return link;
	link_close(link);
	return NULL;
}

static void pass_requests(struct client *client, struct channel *channel)
{
	struct message message;

	client->pid = channel->sender;
	client_note_files(client, channel->fds + channel->first_new_fd,
			  channel->fd_count - channel->first_new_fd);
	while (channel_next(channel, &message)) {
		follow_request(client, &message);
		channel_queue(channel, &message);
	}
	client_age_files(client);
}

static void pass_events(struct client *client, struct channel *channel)
{
	struct message message;

	client->server = channel->sender;
	while (channel_next(channel, &message)) {
		if (follow_event(client, &message))
			channel_queue(channel, &message);
	}
}

static void tick(struct link *link)
{
	uint64_t count;

	link->client.now_ns = presentstat_now_ns();
	if (read(link->timer, &count, sizeof(count)) > 0 && !probe_tick(&link->client))
		set_ticking(link, false);
}

bool link_serve(struct side *side, uint32_t events)
{
	struct link *link = side->link;

	if (side == &link->timer_side) {
		tick(link);
		side = &link->sides[0];
	} else if ((events & ~EPOLLOUT) && !channel_is_blocked(side->in)) {
		if (!channel_read(side->in))
			return false;
		side->in->cut_short |= !!(events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR));
		link->client.now_ns = presentstat_now_ns();
		(side->in == &link->requests ? pass_requests : pass_events)(&link->client,
									    side->in);
	}
	if (!channel_flush(side->in) || !channel_flush(side->out))
		return false;
	if (link->client.committed && !link->ticks)
		set_ticking(link, true);
	return update_interest(&link->sides[0]) && update_interest(&link->sides[1]);
}

void link_close(struct link *link)
{
	link->client.now_ns = presentstat_now_ns();
	client_free(&link->client);
	channel_close_fds(&link->requests);
	channel_close_fds(&link->events);
	for (struct side *side = link->sides; side < link->sides + 2; side++) {
		/* Closing is not enough if a launcher still has the socket that we took over. */
		epoll_ctl(link->epoll, EPOLL_CTL_DEL, side->in->from, NULL);
		close(side->in->from);
	}
	file_drop(&link->timer);
	free(link);
}
