/* SPDX-License-Identifier: MIT */
/* One direction of a connection. It never blocks, and is not read while it has more to send. */
#ifndef RELAY_CHANNEL_H
#define RELAY_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* A message's size has 16 bits. */
#define CHANNEL_IN_SIZE 65536
/* A commit of 8 bytes gains a request of 16, and wp_presentation is bound once. */
#define CHANNEL_OUT_SIZE (3 * CHANNEL_IN_SIZE + 64)
#define CHANNEL_MAX_FDS 512

struct message {
	uint32_t object, opcode;
	/* Of the arguments. */
	uint32_t words;
	const uint32_t *arguments;
};

/* The caller sets the first two, and zeroes the rest. */
struct channel {
	int from, to;
	/* What came was not the protocol. The far end will say so; until then it is only copied. */
	bool opaque;
	/* The far end has stopped reading, though it may have last words. */
	bool deaf;
	/* The last read may have left something behind. */
	bool cut_short;
	/* Who sent the first message, if the socket passes credentials. */
	pid_t sender;
	size_t parsed, held, sent, queued;
	/* Those from @first_new_fd on came with the last read. */
	size_t fd_count, first_new_fd;
	int fds[CHANNEL_MAX_FDS];
	uint32_t in[CHANNEL_IN_SIZE / 4];
	/* Nothing is queued after bytes that are opaque, so messages are aligned. */
	_Alignas(uint32_t) char out[CHANNEL_OUT_SIZE];
};

/* These two return false if the connection has to end. */
bool channel_read(struct channel *channel);
bool channel_flush(struct channel *channel);

/* Gives the next whole message. Call it after each read until it returns false. */
bool channel_next(struct channel *channel, struct message *message);
void channel_queue(struct channel *channel, const struct message *message);
void channel_close_fds(struct channel *channel);

static inline bool channel_is_blocked(const struct channel *channel)
{
	return channel->queued;
}

/* The string at that argument, or NULL if it is not a whole one within the message. */
static inline const char *message_string(const struct message *message, uint32_t index)
{
	uint32_t size = index < message->words ? message->arguments[index] : 0;
	const char *text = (const char *)(message->arguments + index + 1);

	return size && size <= (message->words - index - 1) * 4 && !text[size - 1] ? text : NULL;
}

#endif
