// SPDX-License-Identifier: MIT
/*
 * Plays 23.976 fps in a plain Wayland window, and says when each frame was shown.
 *
 *	xdg=$(pkg-config --variable=pkgdatadir wayland-protocols)/stable/xdg-shell/xdg-shell.xml
 *	wayland-scanner client-header $xdg xdg-shell-client.h
 *	wayland-scanner private-code $xdg xdg-shell.c
 *	cc window.c xdg-shell.c $(pkg-config --cflags --libs presentstat-wayland)
 */
#include <err.h>
#include <inttypes.h>
#include <presentstat-wayland.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wayland-client.h>

#include "xdg-shell-client.h"

#define SIZE 128
#define FRAMES 72
#define FRAME_NS (INT64_C(1000000000) * 1001 / 24000)

static struct wl_compositor *compositor;
static struct wl_shm *shm;
static struct xdg_wm_base *shell;

static void take_global(void *data, struct wl_registry *registry, uint32_t name,
			const char *interface, uint32_t version)
{
	if (!strcmp(interface, "wl_compositor"))
		compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 1);
	else if (!strcmp(interface, "wl_shm"))
		shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
	else if (!strcmp(interface, "xdg_wm_base"))
		shell = wl_registry_bind(registry, name, &xdg_wm_base_interface, 1);
}

static void ignore_removal(void *data, struct wl_registry *registry, uint32_t name)
{
}

static void answer_ping(void *data, struct xdg_wm_base *base, uint32_t serial)
{
	xdg_wm_base_pong(base, serial);
}

static void accept_configure(void *configured, struct xdg_surface *surface, uint32_t serial)
{
	xdg_surface_ack_configure(surface, serial);
	*(int *)configured = 1;
}

static struct wl_surface *open_window(struct wl_display *display)
{
	static const struct wl_registry_listener on_registry = { take_global, ignore_removal };
	static const struct xdg_wm_base_listener on_shell = { answer_ping };
	static const struct xdg_surface_listener on_surface = { accept_configure };
	static int configured;
	struct wl_surface *surface;
	struct xdg_surface *role;

	wl_registry_add_listener(wl_display_get_registry(display), &on_registry, NULL);
	wl_display_roundtrip(display);
	if (!compositor || !shm || !shell)
		errx(1, "the compositor has no desktop windows");
	xdg_wm_base_add_listener(shell, &on_shell, NULL);
	surface = wl_compositor_create_surface(compositor);
	role = xdg_wm_base_get_xdg_surface(shell, surface);
	xdg_surface_add_listener(role, &on_surface, &configured);
	xdg_surface_get_toplevel(role);
	wl_surface_commit(surface);
	while (!configured && wl_display_dispatch(display) >= 0)
		continue;
	return surface;
}

/* The film is a black picture. */
static struct wl_buffer *make_picture(void)
{
	FILE *pixels = tmpfile();

	if (!pixels || ftruncate(fileno(pixels), SIZE * SIZE * 4))
		err(1, "cannot make a picture");
	return wl_shm_pool_create_buffer(wl_shm_create_pool(shm, fileno(pixels), SIZE * SIZE * 4),
					 0, SIZE, SIZE, SIZE * 4, WL_SHM_FORMAT_XRGB8888);
}

static void check(int result)
{
	if (result < 0)
		errx(1, "%s", presentstat_strerror(result));
}

int main(void)
{
	struct wl_display *display = wl_display_connect(NULL);
	struct presentstat_window *window;
	struct wl_surface *surface;
	struct wl_buffer *picture;
	int64_t start_ns;

	if (!display)
		err(1, "cannot connect to a Wayland compositor");
	surface = open_window(display);
	picture = make_picture();
	check(presentstat_window_create(display, surface, &window));

	start_ns = presentstat_now_ns();
	for (uint64_t id = 1; id <= FRAMES; id++) {
		int64_t time_ns = start_ns + (int64_t)id * FRAME_NS;
		struct presentstat_window_frame frame;

		wl_surface_attach(surface, picture, 0, 0);
		wl_surface_damage(surface, 0, 0, SIZE, SIZE);
		check(presentstat_window_present_at(window, id, time_ns));
		wl_surface_commit(surface);

		check(presentstat_window_wait_for_present(window, id, PRESENTSTAT_FOREVER, &frame));
		if (frame.outcome == PRESENTSTAT_OUTCOME_SHOWN)
			printf("frame %" PRIu64 " was shown %+.1f ms from its time (%s)\n", id,
			       (frame.display_ns - time_ns) / 1e6,
			       frame.flags & PRESENTSTAT_WINDOW_FRAME_EXACT ? "exact" : "reported");
		wl_display_dispatch_pending(display);
	}
	presentstat_window_destroy(window);
	wl_display_disconnect(display);
	return 0;
}
