// SPDX-License-Identifier: MIT
/*
 * enclose SOCKET COMMAND...: becomes the command, with a security context for its compositor that
 * listens at that path. It asks for one as Flatpak does, and the context ends with the command.
 * With no arguments, it prints the globals that it sees.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <wayland-client.h>

#include "security-context-client.h"

static struct wp_security_context_manager_v1 *manager;

static void print_global(void *data, struct wl_registry *registry, uint32_t name,
			 const char *interface, uint32_t version)
{
	(void)data;
	(void)registry;
	(void)name;
	printf("%s %u\n", interface, version);
}

static void bind_manager(void *data, struct wl_registry *registry, uint32_t name,
			 const char *interface, uint32_t version)
{
	(void)data;
	(void)version;
	if (!strcmp(interface, wp_security_context_manager_v1_interface.name))
		manager = wl_registry_bind(registry, name,
					   &wp_security_context_manager_v1_interface, 1);
}

static void create_context(const char *path)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), lifeline[2];
	struct wp_security_context_v1 *context;

	if (!manager)
		errx(1, "the compositor offers no security context");
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", path);
	if (bind(listener, (void *)&address, sizeof(address)) || listen(listener, 0) ||
	    pipe(lifeline) || fcntl(lifeline[1], F_SETFD, FD_CLOEXEC))
		err(1, "cannot listen at %s", path);
	context = wp_security_context_manager_v1_create_listener(manager, listener, lifeline[1]);
	wp_security_context_v1_set_sandbox_engine(context, "org.test");
	wp_security_context_v1_set_app_id(context, "org.test.Enclosed");
	wp_security_context_v1_commit(context);
	wp_security_context_v1_destroy(context);
}

int main(int argc, char **argv)
{
	const struct wl_registry_listener listener = { .global = argc > 1 ? bind_manager :
									    print_global };
	struct wl_display *display = wl_display_connect(NULL);

	if (argc == 2)
		errx(2, "usage: enclose [SOCKET COMMAND...]");
	if (!display)
		err(1, "cannot connect");
	wl_registry_add_listener(wl_display_get_registry(display), &listener, NULL);
	if (wl_display_roundtrip(display) < 0)
		err(1, "the connection broke");
	if (argc == 1)
		return 0;
	create_context(argv[1]);
	if (wl_display_roundtrip(display) < 0)
		err(1, "the context was refused");
	setenv("WAYLAND_DISPLAY", argv[1], 1);
	execvp(argv[2], argv + 2);
	err(127, "cannot run %s", argv[2]);
}
