// SPDX-License-Identifier: MIT
/* The keeper reads the header's line, then events as they are in memory, and answers in words. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/cmd/keeper.h"
#include "cli/recording/kept.h"
#include "cli/recording/write.h"
#include "cli/util/sleep.h"
#include "helpers/journal/greeting.h"

/* Over ten minutes of a window and a display at 60 Hz. */
#define MOST_BACKLOG_BYTES ((size_t)32 << 20)
/* For a keeper that is at work, in each second. */
#define SENDING_PATIENCE_NS (250 * NS_PER_MS)
#define FINAL_PATIENCE_NS (2 * NS_PER_S)
#define READ_BYTES (1 << 16)

/* Each message begins with one of these bytes. */
enum order {
	ORDER_FLUSH = EVENT_KIND_COUNT,
	ORDER_FLUSH_DRAWN
	/* The lower ones are the kind of an event that follows. */
};

static off_t most_bytes(void)
{
	struct rlimit limit = { RLIM_INFINITY, RLIM_INFINITY };

	getrlimit(RLIMIT_FSIZE, &limit);
	return (off_t)MIN(limit.rlim_cur, KEPT_MOST_BYTES);
}

static void obey(FILE *orders, struct kept *kept)
{
	struct event event;
	int order;

	while ((order = getc_unlocked(orders)) != EOF) {
		if (order >= ORDER_FLUSH) {
			if (!kept_flush(kept, order == ORDER_FLUSH_DRAWN))
				return;
		} else if (fread_unlocked(&event, event_types[order].size, 1, orders)) {
			kept_add(kept, &event);
		}
	}
}

static void keep(int socket)
{
	static char block[READ_BYTES];
	char *header_line = NULL;
	struct kept kept;
	FILE *orders;

	dup2(socket, STARTER_FD);
	helper_detach(STARTER_FD);
	dup2(STARTER_FD, STDERR_FILENO);
	prctl(PR_SET_NAME, "presentstat-keeper");
	orders = must(fdopen(STARTER_FD, "r"));
	setvbuf(orders, block, _IOFBF, sizeof(block));
	if (getline(&header_line, &(size_t){ 0 }, orders) <= 0)
		return;
	if (kept_open(&kept, header_line, most_bytes())) {
		obey(orders, &kept);
		if (kept_close(&kept))
			return remedy("'presentstat report' and 'presentstat export' read it "
				      "until the next run without -o.");
	}
	remedy("Choose a file with -o FILE, or none with -o /dev/null.");
}

void keeper_start(struct keeper *keeper)
{
	int pair[2] = { -1, -1 };
	pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) ? -1 : fork();

	if (!pid) {
		keep(pair[1]);
		_exit(EXIT_SUCCESS);
	}
	if (pid < 0) {
		message("the recording is not kept: cannot start a process: %s", strerror(errno));
		close(pair[0]);
	}
	close(pair[1]);
	*keeper = (struct keeper){ .is_started = pid > 0, .socket = pair[0] };
}

static bool takes_more(const struct keeper *keeper)
{
	return keeper->is_started && !keeper->has_ended && !keeper->was_left_behind;
}

void keeper_add(struct keeper *keeper, const struct event *event)
{
	if (!takes_more(keeper))
		return;
	keeper->has_news = true;
	if (event->kind == EVENT_HEADER) {
		write_line(&keeper->backlog, event);
		return;
	}
	buffer_add_bytes(&keeper->backlog, &(char){ (char)event->kind }, 1);
	buffer_add_bytes(&keeper->backlog, event, event_types[event->kind].size);
}

/* Returns whether the keeper took any of it. */
static bool send_some(struct keeper *keeper)
{
	struct buffer *backlog = &keeper->backlog;
	ssize_t count = send(keeper->socket, backlog->data + keeper->sent,
			     backlog->length - keeper->sent, MSG_DONTWAIT | MSG_NOSIGNAL);

	if (count < 0 && errno != EAGAIN) {
		keeper->has_ended = true;
		backlog->length = 0;
	}
	if (count <= 0)
		return false;
	keeper->sent += count;
	/* Only once it is the smaller part, or a long backlog would be moved again and again. */
	if (keeper->sent >= backlog->length - keeper->sent) {
		backlog->length -= keeper->sent;
		memmove(backlog->data, backlog->data + keeper->sent, backlog->length);
		keeper->sent = 0;
	}
	return true;
}

/* Returns false if the time ran out first. */
static bool await(const struct keeper *keeper, short events, int64_t until_ns)
{
	struct pollfd socket = { .fd = keeper->socket, .events = events };

	do
		poll_until(&socket, 1, until_ns);
	while (!socket.revents && presentstat_now_ns() < until_ns);
	return socket.revents;
}

static void send_until(struct keeper *keeper, int64_t until_ns)
{
	while (keeper->backlog.length && await(keeper, POLLOUT, until_ns) && send_some(keeper))
		continue;
}

void keeper_flush(struct keeper *keeper, bool program_drew)
{
	if (takes_more(keeper) && keeper->has_news)
		buffer_add_bytes(&keeper->backlog,
				 &(char){ program_drew ? ORDER_FLUSH_DRAWN : ORDER_FLUSH }, 1);
	keeper->has_news = false;
	/* One that has taken nothing since the last time is not waited for. */
	if (keeper->backlog.length && send_some(keeper) && keeper->backlog.length)
		send_until(keeper, presentstat_now_ns() + SENDING_PATIENCE_NS);
	keeper->was_left_behind |= keeper->backlog.length - keeper->sent > MOST_BACKLOG_BYTES;
}

/* Returns false if the time ran out before its end. */
static bool hear(const struct keeper *keeper, struct buffer *words, int64_t until_ns)
{
	char block[256];

	while (await(keeper, POLLIN, until_ns)) {
		ssize_t count = recv(keeper->socket, block, sizeof(block), MSG_DONTWAIT);

		if (count <= 0)
			return true;
		buffer_add_bytes(words, block, count);
	}
	return false;
}

void keeper_finish(struct keeper *keeper)
{
	int64_t until_ns = presentstat_now_ns() + FINAL_PATIENCE_NS;
	struct buffer words = {};
	bool has_ended;

	if (!keeper->is_started)
		return;
	send_until(keeper, until_ns);
	shutdown(keeper->socket, SHUT_WR);
	has_ended = hear(keeper, &words, until_ns);
	fputs(buffer_string(&words), stderr);
	if (keeper->was_left_behind || keeper->backlog.length)
		message("the recording is not kept to its end: the state directory was too slow");
	else if (!has_ended && !words.length)
		message("the recording is not kept yet: the state directory does not answer");
	else if (!words.length)
		message("the recording may not be kept to its end: its writer was killed");
	close(keeper->socket);
	buffer_free(&words);
	buffer_free(&keeper->backlog);
}
