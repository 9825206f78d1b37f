// SPDX-License-Identifier: MIT
#include "helpers/relay/ids.h"

/* Enough for a player to go on for eight seconds while its compositor is frozen. */
#define SPARE_IDS 512
#define URGENT_IDS 16
/* Each stays in the compositor's memory until the connection ends. */
#define MOST_GIVEN_UP 65536

/* The client may be another relay, which needs some ids to begin with, and its own back. */
static bool wants(struct client *client, bool is_callback)
{
	if (client->spare_count >= SPARE_IDS || client->own_count >= MAX_BORROWED ||
	    client->given_up >= MOST_GIVEN_UP || client->to_server->opaque)
		return false;
	if (client->spare_count < URGENT_IDS)
		return true;
	if (client->passed_on == URGENT_IDS)
		return is_callback;
	client->passed_on += is_callback;
	return false;
}

bool id_keep(struct client *client, uint32_t id)
{
	const struct object *object = object_find(client, id);
	enum kind kind = object ? object->kind : KIND_NONE;

	object_remove(client, id);
	if (kind <= KIND_PRESENTATION && !wants(client, kind == KIND_CALLBACK))
		return false;
	if (client->spare_count < MAX_BORROWED && object_add(client, id, KIND_SPARE))
		client->spare[client->spare_count++] = id;
	return true;
}

struct object *id_take(struct client *client, enum kind kind)
{
	while (client->spare_count) {
		struct object *object = object_find(client, client->spare[--client->spare_count]);

		/* A client that uses an id before it is free has got it back. */
		if (object && object->kind == KIND_SPARE) {
			object->kind = kind;
			return object;
		}
	}
	return NULL;
}

void id_answered(struct client *client, struct object *feedback)
{
	feedback->kind = KIND_ANSWERED;
	client->answered_count++;
}

void ids_give_up(struct client *client)
{
	for (int bucket = 0; bucket < OBJECT_BUCKETS && client->answered_count; bucket++) {
		for (struct object *object = client->objects[bucket], *next; object;
		     object = next) {
			next = object->next;
			if (object->kind != KIND_ANSWERED)
				continue;
			object_remove(client, object->id);
			client->given_up++;
		}
	}
}
