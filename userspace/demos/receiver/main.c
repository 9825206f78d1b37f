// SPDX-License-Identifier: MIT
/* The far end of presentstat-sender. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../common/program.h"
#include "frame.h"

#define PRINTED_PIXELS 4

static const char usage[] =
	"usage: presentstat-receiver [OPTION...] SOCKET\n"
	"Makes SOCKET, and takes the frames of one presentstat-sender until that ends.\n"
	"\n"
	"  --print      a line a frame: its id, its bytes and its first four pixels\n"
	"  --save FILE  at the end, write the last frame as PPM\n"
	"  --help       print this\n";

struct options {
	struct sockaddr_un address;
	bool print;
	const char *save_path;
};

static void parse_options(int argc, char **argv, struct options *options)
{
	static const struct option known[] = {
		{ "print", no_argument, NULL, 'p' },
		{ "save", required_argument, NULL, 's' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};
	int letter;

	memset(options, 0, sizeof(*options));
	while ((letter = getopt_long(argc, argv, "", known, NULL)) != -1) {
		switch (letter) {
		case 'p':
			options->print = true;
			break;
		case 's':
			options->save_path = optarg;
			break;
		case 'h':
			fputs(usage, stdout);
			exit(EXIT_SUCCESS);
		default:
			errx(EXIT_USAGE, "see --help");
		}
	}
	if (optind != argc - 1)
		errx(EXIT_USAGE, "give the path of one socket; see --help");
	options->address = wire_address(argv[optind]);
}

/* Only its owner may connect, and the path is gone afterwards. Returns -1 if interrupted. */
static int accept_sender(const struct sockaddr_un *address)
{
	int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	mode_t mask = umask(0177);
	int sender = -1, error;

	if (listener < 0 || bind(listener, (const struct sockaddr *)address, sizeof(*address)))
		err(EXIT_FAILURE, "cannot make %s", address->sun_path);
	umask(mask);
	if (!listen(listener, 1)) {
		fprintf(stderr, "listening on %s\n", address->sun_path);
		if (!wire_wait(listener, POLLIN))
			sender = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
	}
	error = errno;
	unlink(address->sun_path);
	close(listener);
	if (sender < 0 && error != EINTR)
		errx(EXIT_FAILURE, "cannot accept a sender: %s", strerror(error));
	return sender;
}

static void print_frame(const struct frame *frame)
{
	size_t count = (size_t)frame->first.width * frame->first.height;

	if (frame->first.id)
		printf("%" PRIu64, frame->first.id);
	else
		fputs("unknown", stdout);
	printf(" %" PRIu64, frame->bytes);
	for (size_t i = 0; i < count && i < PRINTED_PIXELS; i++)
		printf(" %06" PRIx32, frame_pixel(frame, i));
	putchar('\n');
	fflush(stdout);
}

/* Leaves the last whole frame in @last, whatever becomes of the next. */
static bool receive_frames(int sender, bool print, struct frame *last)
{
	enum reception reception = RECEIVED_END;
	struct frame next;

	memset(&next, 0, sizeof(next));
	while (!interrupted() && (reception = frame_receive(&next, sender)) == RECEIVED_FRAME) {
		const struct frame spare = *last;
		const char answer = 0;

		*last = next;
		next = spare;
		/* If the sender has gone, the next read says so. */
		wire_write(sender, &answer, sizeof(answer));
		if (print)
			print_frame(last);
	}
	frame_destroy(&next);
	return reception != RECEIVED_FAULT;
}

int main(int argc, char **argv)
{
	struct options options;
	struct frame last;
	bool ok = true;
	int sender;

	parse_options(argc, argv, &options);
	catch_signals();
	memset(&last, 0, sizeof(last));
	sender = accept_sender(&options.address);
	if (sender >= 0) {
		ok = receive_frames(sender, options.print, &last);
		close(sender);
	}

	if (options.save_path && !last.pixels) {
		warnx("no frame came, so %s is not written", options.save_path);
		ok = false;
	} else if (options.save_path && !frame_save(&last, options.save_path)) {
		ok = false;
	}
	if (ferror(stdout)) {
		warnx("cannot write to standard output");
		ok = false;
	}
	frame_destroy(&last);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
