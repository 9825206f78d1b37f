/* SPDX-License-Identifier: MIT */
/* Hears chosen clients' requests to present, and nothing else of theirs, through RECORD. */
#ifndef X11_REQUESTS_H
#define X11_REQUESTS_H

#include <xcb/record.h>

#include "helpers/x11/presents.h"

/* Zeroed, it hears nobody. */
struct requests {
	xcb_connection_t *x;
	/* RECORD takes a connection for itself. */
	xcb_connection_t *stream;
	xcb_record_context_t context;
	unsigned int sequence;
	uint8_t present_opcode;
};

typedef void request_sink(void *data, const struct request *request);

/* Leaves @requests zeroed if the server has no RECORD. */
void requests_start(struct requests *requests, xcb_connection_t *x, uint8_t present_opcode);
/* Of the client that owns @resource. Returns false if nobody can be heard. */
bool requests_add_client(const struct requests *requests, uint32_t resource);
/*
 * Gives the next few. Returns false if there were none; it never waits. The server sends them just
 * before its next event or reply to anybody, so they need no wake-up of their own.
 */
bool requests_read(const struct requests *requests, request_sink *sink, void *data);

#endif
