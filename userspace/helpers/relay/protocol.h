/* SPDX-License-Identifier: MIT */
/* Follows the few messages that tell of frames. All others pass as they are, known or not. */
#ifndef RELAY_PROTOCOL_H
#define RELAY_PROTOCOL_H

#include "helpers/relay/client.h"

void follow_request(struct client *client, const struct message *message);
/* Returns whether the client is to get it. */
bool follow_event(struct client *client, const struct message *message);

/* The string at that argument, or NULL if it is not a whole one within the message. */
static inline const char *message_string(const struct message *message, uint32_t index)
{
	uint32_t size = index < message->words ? message->arguments[index] : 0;
	const char *text = (const char *)(message->arguments + index + 1);

	return size && size <= (message->words - index - 1) * 4 && !text[size - 1] ? text : NULL;
}

#endif
