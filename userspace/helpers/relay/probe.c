// SPDX-License-Identifier: MIT
#include "helpers/relay/probe.h"
#include "helpers/relay/cpu_wait.h"
#include "helpers/relay/ids.h"
#include "helpers/relay/surface.h"
#include "protocols/opcodes.h"

/* Since a window's last shown frame. A hidden one must not keep anybody awake. */
#define MOST_PROBES 8
#define TICKS_END_NS (30 * NS_PER_S)

static bool wants_probe(const struct surface *surface)
{
	return surface->slot >= 0 && !surface->hidden_ns && surface->probes < MOST_PROBES &&
	       surface_waiting_since_ns(surface);
}

static bool is_overdue(const struct client *client, const struct surface *surface)
{
	return wants_probe(surface) &&
	       client->now_ns - surface_waiting_since_ns(surface) >= TICK_NS / 2 &&
	       surface_is_with_compositor(client, surface);
}

static void send_probe(struct client *client)
{
	const struct object *probe = NULL;

	if (!client->probed_ns && !client->to_server->opaque &&
	    !channel_is_blocked(client->to_server))
		probe = id_take(client, KIND_PROBE);
	if (!probe)
		return;
	client->probed_ns = client->now_ns;
	channel_queue(client->to_server,
		      &(struct message){ DISPLAY_ID, WL_DISPLAY_SYNC, 1, &probe->id });
}

bool probe_tick(struct client *client)
{
	bool goes_on = client->committed;

	client->committed = false;
	cpu_wait_read_ns();
	ids_give_up(client);
	for (struct surface *each = client->surfaces; each; each = each->next) {
		if (is_overdue(client, each))
			send_probe(client);
		goes_on |= wants_probe(each) &&
			   client->now_ns - surface_waiting_since_ns(each) < TICKS_END_NS;
	}
	return goes_on;
}

void probe_answered(struct client *client)
{
	for (struct surface *each = client->surfaces; each; each = each->next) {
		if (is_overdue(client, each) &&
		    surface_waiting_since_ns(each) < client->probed_ns) {
			each->probes++;
			surface_note_state(client, each, ENTRY_HELD_BACK);
		}
	}
	client->probed_ns = 0;
}
