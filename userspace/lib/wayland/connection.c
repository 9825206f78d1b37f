// SPDX-License-Identifier: MIT
/* The library's own queue and globals, on the caller's connection. */
#include <errno.h>
#include <string.h>

#include "wayland/window.h"

static int take_clock(const void *unused, void *proxy, uint32_t opcode,
		      const struct wl_message *message, union wl_argument *arguments)
{
	struct presentstat_window *window = wl_proxy_get_user_data(proxy);

	(void)unused;
	(void)opcode;
	(void)message;
	window->clock = (int)arguments[0].u;
	return 0;
}

/* No wl_output, since the caller's surface would then be told that it has entered that one too. */
static void take_global(void *data, struct wl_registry *registry, uint32_t name,
			const char *interface, uint32_t version)
{
	struct presentstat_window *window = data;

	(void)version;
	if (!window->tearing_manager && !strcmp(interface, ps_tearing_manager.name))
		window->tearing_manager = wl_registry_bind(registry, name, &ps_tearing_manager, 1);
	if (window->presentation || strcmp(interface, ps_presentation.name) != 0)
		return;
	window->presentation = wl_registry_bind(registry, name, &ps_presentation, 1);
	if (window->presentation)
		wl_proxy_add_dispatcher(window->presentation, take_clock, NULL, window);
}

static void ignore_removal(void *data, struct wl_registry *registry, uint32_t name)
{
	(void)data;
	(void)registry;
	(void)name;
}

int ps_connect(struct presentstat_window *window)
{
	static const struct wl_registry_listener listener = { take_global, ignore_removal };
	struct wl_registry *registry;
	int err;

	window->queue = wl_display_create_queue(window->display);
	window->own_display = window->queue ? wl_proxy_create_wrapper(window->display) : NULL;
	if (!window->own_display)
		return -ENOMEM;
	wl_proxy_set_queue((struct wl_proxy *)window->own_display, window->queue);
	registry = wl_display_get_registry(window->own_display);
	if (!registry)
		return -ENOMEM;
	wl_registry_add_listener(registry, &listener, window);
	err = wl_display_roundtrip_queue(window->display, window->queue) < 0 ? -EPIPE : 0;
	wl_registry_destroy(registry);
	return err ?: window->presentation ? 0 : -EPROTONOSUPPORT;
}

static void destroy(struct wl_proxy *proxy, uint32_t opcode)
{
	if (proxy)
		wl_proxy_marshal_flags(proxy, opcode, NULL, 1, WL_MARSHAL_FLAG_DESTROY);
}

void ps_disconnect(struct presentstat_window *window)
{
	destroy(window->tearing, PS_TEARING_DESTROY);
	destroy(window->tearing_manager, PS_TEARING_MANAGER_DESTROY);
	destroy(window->presentation, PS_PRESENTATION_DESTROY);
	if (window->ping)
		wl_callback_destroy(window->ping);
	if (window->own_display)
		wl_proxy_wrapper_destroy(window->own_display);
	if (window->queue)
		wl_event_queue_destroy(window->queue);
}
