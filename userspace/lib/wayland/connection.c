// SPDX-License-Identifier: MIT
/* The library's own queue and globals, on the caller's connection. */
#include <errno.h>
#include <string.h>

#include "tearing-client.h"
#include "wayland/window.h"

static void take_clock(void *window, struct wp_presentation *presentation, uint32_t clock)
{
	(void)presentation;
	((struct presentstat_window *)window)->clock = (int)clock;
}

/* No wl_output, since the caller's surface would then be told that it has entered that one too. */
static void take_global(void *data, struct wl_registry *registry, uint32_t name,
			const char *interface, uint32_t version)
{
	static const struct wp_presentation_listener listener = { take_clock };
	const struct wl_interface *tearing = &wp_tearing_control_manager_v1_interface;
	struct presentstat_window *window = data;

	(void)version;
	if (!window->tearing_manager && !strcmp(interface, tearing->name))
		window->tearing_manager = wl_registry_bind(registry, name, tearing, 1);
	if (window->presentation || strcmp(interface, wp_presentation_interface.name) != 0)
		return;
	window->presentation = wl_registry_bind(registry, name, &wp_presentation_interface, 1);
	if (window->presentation)
		wp_presentation_add_listener(window->presentation, &listener, window);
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

void ps_disconnect(struct presentstat_window *window)
{
	if (window->tearing)
		wp_tearing_control_v1_destroy(window->tearing);
	if (window->tearing_manager)
		wp_tearing_control_manager_v1_destroy(window->tearing_manager);
	if (window->presentation)
		wp_presentation_destroy(window->presentation);
	if (window->ping)
		wl_callback_destroy(window->ping);
	if (window->own_display)
		wl_proxy_wrapper_destroy(window->own_display);
	if (window->queue)
		wl_event_queue_destroy(window->queue);
}
