/* SPDX-License-Identifier: MIT */
/*
 * Object ids for the relay's own requests. A client that is not told of an object's end never uses
 * its id again, so the relay can, and nothing has to be renumbered. An id that the client has yet
 * to reach would not do: no request takes back a feedback, and a clash ends the connection.
 */
#ifndef RELAY_IDS_H
#define RELAY_IDS_H

#include "helpers/relay/client.h"

/* For an id that the compositor has freed. Returns whether the relay keeps it from the client. */
bool id_keep(struct client *client, uint32_t id);
/* A new object of the relay's own, or NULL if no id is spare. */
struct object *id_take(struct client *client, enum kind kind);
/* For a feedback whose last event has come. */
void id_answered(struct client *client, struct object *feedback);
/* Forgets those that are answered and not freed; gamescope never frees one that it discards. */
void ids_give_up(struct client *client);

#endif
