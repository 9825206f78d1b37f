/* SPDX-License-Identifier: MIT */
/*
 * A compositor that keeps a window waiting is either frozen or has put it out of sight, and few
 * say which. One that still answers a wl_display.sync is not frozen.
 */
#ifndef RELAY_PROBE_H
#define RELAY_PROBE_H

#include "helpers/relay/client.h"

#define TICK_NS (100 * NS_PER_MS)

/* Call it every TICK_NS after a commit, for as long as it returns true. */
bool probe_tick(struct client *client);
void probe_answered(struct client *client);

#endif
