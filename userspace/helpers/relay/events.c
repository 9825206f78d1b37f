// SPDX-License-Identifier: MIT
#include <string.h>

#include "helpers/relay/surface.h"
#include "protocols/opcodes.h"
#include "window/join.h"

/* Another clock drifts from ours, or is set. */
#define OFFSET_LIFE_NS (NS_PER_S / 10)
#define SPARE_IDS 16

/* Version 1, since it gives no period under variable refresh, where frames keep to none. */
static bool bind_presentation(struct client *client, uint32_t id)
{
	uint32_t arguments[8] = { client->global, sizeof(WP_PRESENTATION_STRING), [6] = 1, id };

	if (!object_add(client, id, KIND_PRESENTATION))
		return false;
	memcpy(&arguments[2], WP_PRESENTATION_STRING, sizeof(WP_PRESENTATION_STRING));
	channel_queue(client->to_server,
		      &(struct message){ client->registry, WL_REGISTRY_BIND, 8, arguments });
	client->presentation = id;
	client->clock = -1;
	return true;
}

/*
 * Returns whether the relay keeps the id. A client that is not told of its end never uses it again,
 * so the relay has objects of its own without renumbering any.
 */
static bool delete_id(struct client *client, uint32_t id)
{
	const struct object *object = object_find(client, id);
	bool is_own = object && object->kind == KIND_FEEDBACK;

	if (id <= DISPLAY_ID || id == client->presentation)
		return false;
	object_remove(client, id);
	if (!is_own && client->to_server->opaque)
		return false;
	if (!client->presentation)
		return client->registry && bind_presentation(client, id);
	if (!is_own && (client->spare_count >= SPARE_IDS || client->borrowed == MAX_BORROWED))
		return false;
	client->borrowed += !is_own;
	client->spare[client->spare_count++] = id;
	return true;
}

static void follow_registry(struct client *client, const struct message *message)
{
	const char *name =
		message->opcode == WL_REGISTRY_GLOBAL ? message_string(message, 1) : NULL;

	if (name && !strcmp(name, WP_PRESENTATION_STRING)) {
		client->was_offered = true;
		client->registry = message->object;
		client->global = message->arguments[0];
	} else if (message->opcode == WL_REGISTRY_GLOBAL_REMOVE && message->words &&
		   message->arguments[0] == client->global) {
		client->registry = 0;
	}
}

static int64_t to_our_clock(struct client *client, const uint32_t *time)
{
	if (!client->offset_at_ns || client->now_ns - client->offset_at_ns > OFFSET_LIFE_NS) {
		if (presentstat_clock_offset(client->clock, &client->offset_ns))
			return 0;
		client->offset_at_ns = client->now_ns;
	}
	return ps_feedback_time_ns(time, client->offset_ns, client->now_ns);
}

static void follow_feedback(struct client *client, struct object *feedback,
			    const struct message *message)
{
	const uint32_t *arguments = message->arguments;
	struct entry answer = { .kind = ENTRY_DISCARDED };

	if (message->opcode == WP_PRESENTATION_FEEDBACK_PRESENTED && message->words >= 7) {
		answer.display_ns = to_our_clock(client, arguments);
		answer.kind = answer.display_ns ? ENTRY_SHOWN : ENTRY_UNOBSERVED;
		answer.period_ns = ps_feedback_period_ns(arguments[3]);
		answer.flags =
			arguments[6] & WP_PRESENTATION_FEEDBACK_KIND_ZERO_COPY ? ENTRY_DIRECT : 0;
	} else if (message->opcode != WP_PRESENTATION_FEEDBACK_DISCARDED) {
		return;
	}
	if (feedback->frame)
		feedback_answered(client, feedback, &answer);
}

static bool is_suspended(const struct message *configure)
{
	for (uint32_t i = 3; i < configure->words && i - 3 < configure->arguments[2] / 4; i++) {
		if (configure->arguments[i] == XDG_TOPLEVEL_STATE_SUSPENDED)
			return true;
	}
	return false;
}

static void follow_surface(struct client *client, const struct object *object,
			   const struct message *message)
{
	struct surface *surface = object->surface;
	bool hidden = false;

	if (object->kind == KIND_CALLBACK)
		surface_called_back(client, object);
	else if (object->kind == KIND_TOPLEVEL && message->opcode == XDG_TOPLEVEL_CONFIGURE)
		hidden = is_suspended(message);
	else if (object->kind == KIND_SURFACE && message->opcode == WL_SURFACE_ENTER)
		surface->outputs++;
	else if (object->kind == KIND_SURFACE && message->opcode == WL_SURFACE_LEAVE)
		hidden = surface->outputs && !--surface->outputs;
	if (hidden)
		surface_hide(client, surface);
}

static void take_created_buffer(struct client *client, struct object *params, uint32_t id)
{
	struct object *buffer =
		object_find(client, id) ? NULL : object_add(client, id, KIND_DMABUF_BUFFER);

	if (!buffer)
		return;
	buffer->width = params->width;
	buffer->height = params->height;
	buffer->dmabuf = params->dmabuf;
	params->dmabuf = -1;
}

bool follow_event(struct client *client, const struct message *message)
{
	struct object *object = object_find(client, message->object);
	uint32_t opcode = message->opcode;

	switch (object ? object->kind : KIND_NONE) {
	case KIND_DISPLAY:
		return opcode != WL_DISPLAY_DELETE_ID || !message->words ||
		       !delete_id(client, message->arguments[0]);
	case KIND_REGISTRY:
		follow_registry(client, message);
		return true;
	case KIND_PARAMS:
		if (opcode == ZWP_LINUX_BUFFER_PARAMS_V1_CREATED && message->words)
			take_created_buffer(client, object, message->arguments[0]);
		return true;
	case KIND_PRESENTATION:
		if (opcode == WP_PRESENTATION_CLOCK_ID && message->words)
			client->clock = (int)message->arguments[0];
		return false;
	case KIND_FEEDBACK:
		follow_feedback(client, object, message);
		return false;
	default:
		if (object && object->surface && !object->surface->closed)
			follow_surface(client, object, message);
		return true;
	}
}
