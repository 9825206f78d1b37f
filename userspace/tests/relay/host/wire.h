/* SPDX-License-Identifier: MIT */
/* A link in this process, with the test as both its client and its compositor. */
#ifndef TESTS_WIRE_H
#define TESTS_WIRE_H

#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "helpers/relay/link.h"
#include "helpers/relay/sandbox.h"
#include "support/check.h"

#define UNUSED __attribute__((unused))
#define WORDS(...) (const uint32_t[]){ __VA_ARGS__ }, ARRAY_SIZE(((uint32_t[]){ __VA_ARGS__ }))
/* An object, an opcode and the arguments. */
#define REQUEST(...) wire_say(wire.client, WORDS(__VA_ARGS__))
#define EVENT(...) wire_say(wire.server, WORDS(__VA_ARGS__))

#define WIRE_FILES 8

/* The ids of wire_connect(). */
enum {
	REGISTRY = 2,
	COMPOSITOR,
	SUBCOMPOSITOR,
	SEAT,
	WM_BASE,
	SHM,
	POOL,
	BUFFER,
	SURFACE,
	XDG_SURFACE,
	TOPLEVEL,
	FREE_ID,
	PRESENTATION = 100
};

static struct {
	int epoll, client, server, journal_fd;
	struct journal *journal;
	/* NULL once it has closed. */
	struct link *link;
	struct sandboxes sandboxes;
	uint64_t read;
} wire;

/* What a sandbox's engine has: the two files of create_listener, and what keeps the second open. */
struct engine {
	int files[2], lifeline;
};

static inline struct engine engine_start(void)
{
	int listener = socket(AF_UNIX, SOCK_STREAM, 0), ends[2];

	/* The kernel makes a name up. */
	assert_ok(bind(listener, &(struct sockaddr){ .sa_family = AF_UNIX }, sizeof(sa_family_t)));
	assert_ok(listen(listener, 0));
	assert_ok(pipe(ends));
	return (struct engine){ { listener, ends[1] }, ends[0] };
}

static inline void engine_stop(const struct engine *engine)
{
	close(engine->files[0]);
	close(engine->files[1]);
	close(engine->lifeline);
}

static inline void wire_turn(void)
{
	struct epoll_event event;

	for (int turns = 0; wire.link && epoll_wait(wire.epoll, &event, 1, 0) > 0; turns++) {
		assert_true(turns < 10000);
		if (link_serve(event.data.ptr, event.events))
			continue;
		link_close(wire.link);
		wire.link = NULL;
	}
}

static inline int wire_open(UNUSED void **state)
{
	int client[2], server[2];

	assert_ok(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, client));
	assert_ok(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, server));
	wire.epoll = epoll_create1(0);
	wire.client = client[0];
	wire.server = server[0];
	wire.read = 0;
	wire.journal = journal_create(SOURCE_WAYLAND, -1, &wire.journal_fd);
	wire.link = link_open(wire.epoll, wire.journal, client[1], server[1]);
	wire.sandboxes = (struct sandboxes){ epoll_create1(0), P_tmpdir, NULL };
	if (!wire.link)
		return -1;
	wire.link->client.sandboxes = &wire.sandboxes;
	/* Time passes only when a test says so. */
	wire.link->ticks = true;
	return 0;
}

static inline int wire_close(UNUSED void **state)
{
	if (wire.link)
		link_close(wire.link);
	journal_unmap(wire.journal);
	close(wire.journal_fd);
	close(wire.client);
	close(wire.server);
	sandboxes_check(&wire.sandboxes);
	assert_null(wire.sandboxes.first);
	close(wire.sandboxes.epoll);
	return close(wire.epoll);
}

static inline void wire_say(int fd, const uint32_t *words, size_t count)
{
	uint32_t message[2048];

	memcpy(message, words, count * 4);
	message[1] |= count * 4 << 16;
	assert_int_equal(send(fd, message, count * 4, MSG_NOSIGNAL), count * 4);
	wire_turn();
}

/* From the client. */
static inline void wire_send_files(void *bytes, size_t size, const int *files, size_t count)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(WIRE_FILES * sizeof(int))] = {};
	struct msghdr message = { .msg_iov = &(struct iovec){ bytes, size },
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = CMSG_SPACE(count * sizeof(int)) };
	struct cmsghdr *header = (struct cmsghdr *)control;

	header->cmsg_len = CMSG_LEN(count * sizeof(int));
	header->cmsg_level = SOL_SOCKET;
	header->cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(header), files, count * sizeof(int));
	assert_int_equal(sendmsg(wire.client, &message, 0), size);
	wire_turn();
}

static inline void wire_say_files(const uint32_t *words, size_t count, const int *files,
				  size_t file_count)
{
	uint32_t message[16];

	memcpy(message, words, count * 4);
	message[1] |= count * 4 << 16;
	wire_send_files(message, count * 4, files, file_count);
}

/* Returns how many the compositor got. It drops the messages that they came with. */
static inline size_t wire_hear_files(int files[WIRE_FILES])
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(WIRE_FILES * sizeof(int))];
	char bytes[256];
	struct msghdr message = { .msg_iov = &(struct iovec){ bytes, sizeof(bytes) },
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = sizeof(control) };
	const struct cmsghdr *header = (const struct cmsghdr *)control;

	assert_true(recvmsg(wire.server, &message, 0) > 0 && message.msg_controllen);
	memcpy(files, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
	return (header->cmsg_len - CMSG_LEN(0)) / sizeof(int);
}

/* The first @before words, a string, and then @after unless it is 0. */
static inline void wire_say_text(int fd, const uint32_t *words, size_t before, const char *text,
				 uint32_t after)
{
	uint32_t message[2048] = {};
	size_t count = before + 2 + strlen(text) / 4;

	memcpy(message, words, before * 4);
	message[before] = strlen(text) + 1;
	memcpy(message + before + 1, text, message[before]);
	message[count] = 1;
	message[count + 1] = after;
	wire_say(fd, message, count + !!after + (after > 1));
}

/* Returns the next message's length in words, or 0. */
static inline size_t wire_hear(int fd, uint32_t words[2048])
{
	size_t size;

	if (read(fd, words, 8) != 8)
		return 0;
	size = words[1] >> 16;
	words[1] &= 0xffff;
	assert_true(size == 8 || read(fd, words + 2, size - 8) == (ssize_t)size - 8);
	return size / 4;
}

static inline int wire_drain(int fd)
{
	uint32_t words[2048];
	int count = 0;

	while (wire_hear(fd, words))
		count++;
	return count;
}

/* A window with a buffer. The first of @round_trips gives the id PRESENTATION. */
static inline void wire_connect(int round_trips)
{
	static const char *const globals[] = { "wl_compositor", "wl_subcompositor", "wl_seat",
					       "xdg_wm_base", "wl_shm" };

	REQUEST(1, 1, REGISTRY);
	wire_say_text(wire.server, WORDS(REGISTRY, 0, 77), "wp_presentation", 1);
	for (uint32_t i = 0; i < ARRAY_SIZE(globals); i++)
		wire_say_text(wire.client, WORDS(REGISTRY, 0, i), globals[i], COMPOSITOR + i);
	for (int i = 0; i < round_trips; i++) {
		REQUEST(1, 0, PRESENTATION + i);
		EVENT(PRESENTATION + i, 0, 0);
		EVENT(1, 1, PRESENTATION + i);
	}
	EVENT(PRESENTATION, 0, CLOCK_MONOTONIC);
	REQUEST(SHM, 0, POOL, 4096);
	REQUEST(POOL, 0, BUFFER, 0, 32, 24, 128, 0);
	REQUEST(COMPOSITOR, 0, SURFACE);
	REQUEST(WM_BASE, 2, XDG_SURFACE, SURFACE);
	REQUEST(XDG_SURFACE, 1, TOPLEVEL);
	wire_drain(wire.client);
	wire_drain(wire.server);
}

#endif
