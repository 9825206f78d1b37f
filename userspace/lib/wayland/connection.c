// SPDX-License-Identifier: MIT
/* A window's life, with the library's own queue and globals on the caller's connection. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "commit-timing-client.h"
#include "fifo-client.h"
#include "tearing-client.h"
#include "wayland/frames.h"
#include "wayland/place.h"
#include "wayland/wait.h"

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
	const struct wl_interface *fifo = &wp_fifo_manager_v1_interface;
	const struct wl_interface *timing = &wp_commit_timing_manager_v1_interface;
	struct presentstat_window *window = data;

	window->scanout = ps_scanout_after(window->scanout, interface);
	/* These are mutter and KWin. */
	window->submits_apart |=
		!strcmp(interface, "gtk_shell1") || window->scanout == PS_SCANOUT_NEVER_FLAGGED;
	if (!window->tearing_manager && !strcmp(interface, tearing->name))
		window->tearing_manager = wl_registry_bind(registry, name, tearing, 1);
	if (!window->fifo_manager && !strcmp(interface, fifo->name))
		window->fifo_manager = wl_registry_bind(registry, name, fifo, 1);
	if (!window->timing_manager && !strcmp(interface, timing->name))
		window->timing_manager = wl_registry_bind(registry, name, timing, 1);
	if (window->presentation || strcmp(interface, wp_presentation_interface.name) != 0)
		return;
	window->presentation = wl_registry_bind(registry, name, &wp_presentation_interface,
						ps_presentation_version(version));
	if (window->presentation)
		wp_presentation_add_listener(window->presentation, &listener, window);
}

static void ignore_removal(void *data, struct wl_registry *registry, uint32_t name)
{
	(void)data;
	(void)registry;
	(void)name;
}

static int bind_globals(struct presentstat_window *window)
{
	static const struct wl_registry_listener listener = { take_global, ignore_removal };
	struct wl_registry *registry;
	int err;

	window->events = wl_display_create_queue(window->display);
	window->own_display = window->events ? wl_proxy_create_wrapper(window->display) : NULL;
	if (!window->own_display)
		return -ENOMEM;
	wl_proxy_set_queue((struct wl_proxy *)window->own_display, window->events);
	registry = wl_display_get_registry(window->own_display);
	if (!registry)
		return -ENOMEM;
	wl_registry_add_listener(registry, &listener, window);
	err = wl_display_roundtrip_queue(window->display, window->events) < 0 ? -EPIPE : 0;
	wl_registry_destroy(registry);
	/* The compositor names its clock only now, and a first frame's time may need that. */
	if (!err && window->timing_manager)
		err = wl_display_roundtrip_queue(window->display, window->events) < 0 ? -EPIPE : 0;
	return err ?: window->presentation ? 0 : -EPROTONOSUPPORT;
}

int presentstat_window_create(struct wl_display *display, struct wl_surface *surface,
			      struct presentstat_window **window)
{
	struct presentstat_window *made;
	int err;

	if (!display || !surface)
		return -EPROTOTYPE;
	made = calloc(1, sizeof(*made));
	if (!made)
		return -ENOMEM;
	made->display = display;
	made->surface = surface;
	made->clock = made->loop_fd = -1;
	made->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	made->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	made->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
	made->wake_fd = made->timer_fd < 0 ? -1 : eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	err = made->wake_fd < 0 ? -errno : bind_globals(made);
	if (err) {
		presentstat_window_destroy(made);
		return err;
	}
	made->now_ns = presentstat_now_ns();
	ps_open_cards(made);
	*window = made;
	return 0;
}

void presentstat_window_destroy(struct presentstat_window *window)
{
	if (!window)
		return;
	ps_forget_frames(window);
	if (window->tearing)
		wp_tearing_control_v1_destroy(window->tearing);
	if (window->tearing_manager)
		wp_tearing_control_manager_v1_destroy(window->tearing_manager);
	if (window->fifo_manager)
		wp_fifo_manager_v1_destroy(window->fifo_manager);
	if (window->timing_manager)
		wp_commit_timing_manager_v1_destroy(window->timing_manager);
	if (window->presentation)
		wp_presentation_destroy(window->presentation);
	if (window->ping)
		wl_callback_destroy(window->ping);
	if (window->own_display)
		wl_proxy_wrapper_destroy(window->own_display);
	if (window->events)
		wl_event_queue_destroy(window->events);
	ps_close_cards(window);
	if (window->timer_fd >= 0)
		close(window->timer_fd);
	if (window->wake_fd >= 0)
		close(window->wake_fd);
	if (window->loop_fd >= 0)
		close(window->loop_fd);
	pthread_cond_destroy(&window->changed);
	pthread_mutex_destroy(&window->lock);
	free(window);
}

int presentstat_window_set_flags(struct presentstat_window *window, uint32_t flags)
{
	if (flags & ~(PRESENTSTAT_WINDOW_NO_HOLD | PRESENTSTAT_WINDOW_KEEP_TICKING))
		return -EINVAL;
	ps_enter(window);
	window->flags = flags;
	if (!(flags & PRESENTSTAT_WINDOW_KEEP_TICKING))
		ps_pacer_set_adrift(&window->pacer.machine, false);
	return ps_leave(window, 0);
}

int presentstat_window_set_tearing(struct presentstat_window *window, int allowed)
{
	ps_enter(window);
	if (!window->tearing_manager)
		return ps_leave(window, -EPROTONOSUPPORT);
	if (!window->tearing && allowed)
		window->tearing = wp_tearing_control_manager_v1_get_tearing_control(
			window->tearing_manager, window->surface);
	if (window->tearing)
		wp_tearing_control_v1_set_presentation_hint(window->tearing, !!allowed);
	return ps_leave(window, allowed && !window->tearing ? -ENOMEM : 0);
}
