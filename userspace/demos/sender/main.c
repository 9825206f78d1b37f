// SPDX-License-Identifier: MIT
/* An indirect display's driver: sends each frame in 16-bit colour, and a still screen in 24. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../common/program.h"
#include "pipeline.h"

#define MS_NS INT64_C(1000000)
#define NEVER INT64_MAX
/* Reporting every frame that a long stall missed would be another stall. */
#define MAX_SKIPPED 1024

struct sender {
	struct options options;
	struct source *source;
	struct pipeline pipeline;
	uint64_t last_id;
	uint64_t acquires;
	uint64_t frames_sent;
	int64_t re_encode_ns;
};

static int connect_to(const struct sockaddr_un *address)
{
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (fd < 0 || connect(fd, (const struct sockaddr *)address, sizeof(*address)))
		err(EXIT_FAILURE, "cannot connect to %s", address->sun_path);
	return fd;
}

/* The frames between two acquires were given up for the later one. */
static void report_skipped(struct sender *sender, uint64_t id)
{
	if (id <= sender->last_id)
		return;
	if (sender->last_id) {
		uint64_t count = MIN(id - sender->last_id - 1, MAX_SKIPPED);

		for (uint64_t skipped = id - count; skipped < id; skipped++)
			pipeline_pass_over(&sender->pipeline, skipped, 0,
					   PRESENTSTAT_FRAME_DROPPED);
	}
	sender->last_id = id;
}

static void take_frame(struct sender *sender)
{
	const struct options *options = &sender->options;
	const struct picture *picture = &sender->source->picture;
	enum acquired acquired;

	if (options->stall_ms && ++sender->acquires % options->stall_every == 0)
		sleep_until(presentstat_now_ns() + options->stall_ms * MS_NS);
	if (interrupted())
		return;
	acquired = sender->source->acquire(sender->source);
	if (acquired == ACQUIRED_NOTHING)
		return;

	report_skipped(sender, picture->id);
	sender->re_encode_ns = NEVER;
	if (acquired != ACQUIRED_PICTURE) {
		pipeline_pass_over(&sender->pipeline, picture->id, picture->acquire_ns,
				   acquired == ACQUIRED_ERROR ? PRESENTSTAT_FRAME_ERROR :
								PRESENTSTAT_FRAME_DROPPED);
		return;
	}
	if (pipeline_send(&sender->pipeline, WIRE_RGB565) == PRESENTSTAT_FRAME_COMPLETED)
		sender->frames_sent++;
	if (options->still_ms)
		sender->re_encode_ns = presentstat_now_ns() + options->still_ms * MS_NS;
}

static void re_encode(struct sender *sender)
{
	sender->source->picture.acquire_ns = presentstat_now_ns();
	if (pipeline_send(&sender->pipeline, WIRE_RGB888) != PRESENTSTAT_FRAME_DROPPED)
		sender->re_encode_ns = NEVER;
}

static void wait_for_news(struct sender *sender)
{
	struct pollfd fds[] = { { sender->source->fd, POLLIN, 0 },
				{ sender->pipeline.socket, POLLRDHUP, 0 } };
	int64_t left_ns = MIN(sender->re_encode_ns - presentstat_now_ns(), WAIT_SLICE_NS);

	if (left_ns > 0 && poll(fds, 2, (int)howmany(left_ns, MS_NS)) > 0 && fds[1].revents)
		sender->pipeline.socket_error = EPIPE;
}

static bool is_done(const struct sender *sender)
{
	return interrupted() || sender->pipeline.socket_error ||
	       (sender->options.frames && sender->frames_sent >= sender->options.frames);
}

static int run(struct sender *sender)
{
	int error;

	sender->re_encode_ns = NEVER;
	while (!is_done(sender)) {
		if (sender->source->has_news(sender->source))
			take_frame(sender);
		else if (presentstat_now_ns() >= sender->re_encode_ns)
			re_encode(sender);
		else
			wait_for_news(sender);
	}

	error = sender->pipeline.socket_error;
	if (error == EPIPE) {
		warnx("the receiver has gone");
	} else if (error && error != EINTR) {
		warnx("cannot send: %s", strerror(error));
		return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	struct sender sender;
	const struct options *options = &sender.options;
	struct display display;
	int socket, status;

	memset(&sender, 0, sizeof(sender));
	parse_options(argc, argv, &sender.options);
	display_open(&display, options->card, options->crtc_id);
	sender.source =
		options->evdi ? monitor_open(&display, options->edid) : grabber_open(&display);
	socket = connect_to(&options->receiver);
	pipeline_init(&sender.pipeline, options, sender.source, socket);
	catch_signals();
	printf("sending card %u, CRTC %u\n", display.card, display.crtc_id);
	fflush(stdout);

	status = run(&sender);

	pipeline_destroy(&sender.pipeline);
	sender.source->close(sender.source);
	close(socket);
	display_close(&display);
	return status;
}
