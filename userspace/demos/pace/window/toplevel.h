/* SPDX-License-Identifier: MIT */
/* A Wayland window that shows a bouncing square, in shared memory. */
#ifndef PACE_TOPLEVEL_H
#define PACE_TOPLEVEL_H

#include <presentstat-wayland.h>
#include <stdbool.h>
#include <wayland-client.h>

/* One for each frame on its way, the one on screen, and one to draw in. */
#define WINDOW_BUFFERS (PRESENTSTAT_MAX_PERIOD + 2)

struct window {
	struct wl_display *display;
	struct wl_compositor *compositor;
	struct wl_shm *shm;
	struct xdg_wm_base *shell;
	struct wl_surface *surface;
	struct xdg_toplevel *toplevel;
	struct presentstat_window *statistics;
	bool configured, closed;
	struct window_buffer {
		struct wl_buffer *buffer;
		uint32_t *pixels;
		int32_t x;
		bool busy;
	} buffers[WINDOW_BUFFERS];
};

/* Says why it fails. Close @window either way. */
bool window_open(struct window *window, const char *title);
void window_close(struct window *window);

/* Draws the scene as it is at @time_ns, and attaches it. Returns 0 or -EPIPE. */
int window_draw(struct window *window, int64_t time_ns);
void window_commit(struct window *window);

#endif
