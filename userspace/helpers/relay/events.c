// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "helpers/relay/ids.h"
#include "helpers/relay/listener.h"
#include "helpers/relay/probe.h"
#include "helpers/relay/surface.h"
#include "protocols/opcodes.h"
#include "window/join.h"

/* Another clock drifts from ours, or is set. */
#define OFFSET_LIFE_NS (NS_PER_S / 10)
/* gamescope latches at least 1.65 ms before the refresh that it predicts. */
#define PREDICTION_ERROR_NS NS_PER_MS

static bool bind_presentation(struct client *client, uint32_t id)
{
	uint32_t arguments[8] = {
		client->global, sizeof(WP_PRESENTATION_STRING), [6] = client->presentation_version,
		id
	};

	if (!object_add(client, id, KIND_PRESENTATION))
		return false;
	memcpy(&arguments[2], WP_PRESENTATION_STRING, sizeof(WP_PRESENTATION_STRING));
	channel_queue(client->to_server,
		      &(struct message){ client->registry, WL_REGISTRY_BIND, 8, arguments });
	client->presentation = id;
	client->clock = -1;
	return true;
}

/* Returns whether the relay keeps the id. */
static bool delete_id(struct client *client, uint32_t id)
{
	if (id <= DISPLAY_ID || id == client->presentation)
		return false;
	if (client->presentation)
		return id_keep(client, id);
	object_remove(client, id);
	return !client->to_server->opaque && client->registry && bind_presentation(client, id);
}

static void follow_registry(struct client *client, const struct message *message)
{
	const char *name =
		message->opcode == WL_REGISTRY_GLOBAL ? message_string(message, 1) : NULL;

	if (name)
		client->scanout = ps_scanout_after(client->scanout, name);
	if (name && !strcmp(name, WP_PRESENTATION_STRING)) {
		client->presentation_version =
			ps_presentation_version(message->arguments[message->words - 1]);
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

/*
 * gamescope answers just before it paints, and then waits for its flip, so the first flip after the
 * answer shows the frame. If we read that too late to tell, we go by the prediction instead. That
 * may be stale, and lead to the flip of the frame before.
 */
static void leave_clue(const struct client *client, struct entry *answer)
{
	answer->clue_ns = MIN(client->now_ns, answer->display_ns - PREDICTION_ERROR_NS);
	answer->flags = ENTRY_NO_FLIP | ENTRY_CALLED_BACK |
			(answer->clue_ns < client->now_ns ? ENTRY_TAKES_TURNS : 0);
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
		if (client_is_gamescopes(client))
			leave_clue(client, &answer);
		else if (arguments[6] & WP_PRESENTATION_FEEDBACK_KIND_ZERO_COPY)
			answer.flags = ENTRY_DIRECT;
	} else if (message->opcode != WP_PRESENTATION_FEEDBACK_DISCARDED) {
		return;
	}
	answer.answer_ns = client->now_ns;
	feedback_answered(client, feedback, &answer);
	id_answered(client, feedback);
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

static void take_main_device(const struct message *message)
{
	dev_t device;

	if (message->words < 1 + sizeof(device) / 4 || message->arguments[0] != sizeof(device))
		return;
	memcpy(&device, message->arguments + 1, sizeof(device));
	timelines_use_device(device);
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
	case KIND_WM_BASE:
		if (opcode == XDG_WM_BASE_PING && !client->pinged_ns)
			surfaces_set_pinged(client, client->now_ns);
		return true;
	case KIND_DMABUF_FEEDBACK:
		if (opcode == ZWP_LINUX_DMABUF_FEEDBACK_V1_MAIN_DEVICE)
			take_main_device(message);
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
	case KIND_PROBE:
		probe_answered(client);
		return false;
	case KIND_ANSWERED:
		return false;
	default:
		if (object && object->surface && !object->surface->closed)
			follow_surface(client, object, message);
		return true;
	}
}
