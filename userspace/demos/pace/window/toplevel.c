// SPDX-License-Identifier: MIT
#include <err.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "toplevel.h"
#include "xdg-shell-client.h"

#define WIDTH 256
#define HEIGHT 32
#define SQUARE 32
#define BUFFER_SIZE (WIDTH * HEIGHT * 4)
#define NS_PER_PIXEL 4000000

/* Each of the few events that matter has a name of its own, or is told apart by its object. */
static int handle(const void *unused, void *proxy, uint32_t opcode, const struct wl_message *event,
		  union wl_argument *arguments);

static void *hear(void *proxy, void *data)
{
	wl_proxy_add_dispatcher(proxy, handle, NULL, data);
	return proxy;
}

static void take_global(struct window *window, struct wl_registry *registry, uint32_t name,
			const char *interface)
{
	if (!strcmp(interface, wl_compositor_interface.name))
		window->compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 1);
	else if (!strcmp(interface, wl_shm_interface.name))
		window->shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
	else if (!strcmp(interface, xdg_wm_base_interface.name))
		window->shell =
			hear(wl_registry_bind(registry, name, &xdg_wm_base_interface, 1), window);
}

static int handle(const void *unused, void *proxy, uint32_t opcode, const struct wl_message *event,
		  union wl_argument *arguments)
{
	struct window *window = wl_proxy_get_user_data(proxy);

	(void)unused;
	(void)opcode;
	if (!strcmp(event->name, "release")) {
		((struct window_buffer *)wl_proxy_get_user_data(proxy))->busy = false;
	} else if (!strcmp(event->name, "global")) {
		take_global(window, proxy, arguments[0].u, arguments[1].s);
	} else if (!strcmp(event->name, "ping")) {
		xdg_wm_base_pong(proxy, arguments[0].u);
	} else if (!strcmp(event->name, "close")) {
		window->closed = true;
	} else if (!strcmp(event->name, "configure") && proxy != window->toplevel) {
		xdg_surface_ack_configure(proxy, arguments[0].u);
		window->configured = true;
	}
	return 0;
}

static bool make_buffers(struct window *window)
{
	int fd = memfd_create("window", MFD_CLOEXEC), size = WINDOW_BUFFERS * BUFFER_SIZE;
	char *pixels = fd < 0 || ftruncate(fd, size) ?
			       MAP_FAILED :
			       mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	struct wl_shm_pool *pool;

	if (pixels == MAP_FAILED) {
		warn("cannot make the window's buffers");
		return false;
	}
	pool = wl_shm_create_pool(window->shm, fd, size);
	for (int i = 0; i < WINDOW_BUFFERS; i++) {
		struct window_buffer *buffer = &window->buffers[i];

		buffer->pixels = (uint32_t *)(pixels + i * BUFFER_SIZE);
		buffer->buffer =
			hear(wl_shm_pool_create_buffer(pool, i * BUFFER_SIZE, WIDTH, HEIGHT,
						       WIDTH * 4, WL_SHM_FORMAT_XRGB8888),
			     buffer);
	}
	wl_shm_pool_destroy(pool);
	close(fd);
	return true;
}

bool window_open(struct window *window, const char *title)
{
	int err;

	*window = (struct window){ .display = wl_display_connect(NULL) };
	if (!window->display) {
		warn("cannot connect to a Wayland compositor");
		return false;
	}
	hear(wl_display_get_registry(window->display), window);
	wl_display_roundtrip(window->display);
	if (!window->compositor || !window->shm || !window->shell) {
		warnx("the compositor has no desktop windows");
		return false;
	}
	window->surface = wl_compositor_create_surface(window->compositor);
	window->toplevel =
		hear(xdg_surface_get_toplevel(hear(
			     xdg_wm_base_get_xdg_surface(window->shell, window->surface), window)),
		     window);
	xdg_toplevel_set_title(window->toplevel, title);
	wl_surface_commit(window->surface);
	while (!window->configured && wl_display_dispatch(window->display) >= 0)
		continue;
	err = presentstat_window_create(window->display, window->surface, &window->statistics);
	if (err)
		warnx("cannot follow the window: %s", presentstat_strerror(err));
	return !err && make_buffers(window);
}

void window_close(struct window *window)
{
	presentstat_window_destroy(window->statistics);
	if (window->buffers->pixels)
		munmap(window->buffers->pixels, (size_t)WINDOW_BUFFERS * BUFFER_SIZE);
	if (window->display)
		wl_display_disconnect(window->display);
}

static struct window_buffer *free_buffer(struct window *window)
{
	int result = wl_display_dispatch_pending(window->display);

	for (; result >= 0; result = wl_display_dispatch(window->display)) {
		for (int i = 0; i < WINDOW_BUFFERS; i++) {
			if (!window->buffers[i].busy)
				return &window->buffers[i];
		}
	}
	return NULL;
}

static void fill_square(struct window_buffer *buffer, int value)
{
	for (int row = 0; row < SQUARE; row++)
		memset(buffer->pixels + row * WIDTH + buffer->x, value, SQUARE * sizeof(uint32_t));
}

int window_draw(struct window *window, int64_t time_ns)
{
	int32_t travel = WIDTH - SQUARE, along = time_ns / NS_PER_PIXEL % (2 * travel);
	struct window_buffer *buffer = free_buffer(window);

	if (!buffer)
		return -EPIPE;
	fill_square(buffer, 0);
	buffer->x = along < travel ? along : 2 * travel - along;
	fill_square(buffer, 0xff);
	buffer->busy = true;
	wl_surface_attach(window->surface, buffer->buffer, 0, 0);
	wl_surface_damage(window->surface, 0, 0, WIDTH, HEIGHT);
	return 0;
}

void window_commit(struct window *window)
{
	wl_surface_commit(window->surface);
	wl_display_flush(window->display);
}
