// SPDX-License-Identifier: MIT
/*
 * ask-portal COMMAND...: in a Flatpak, has its portal run the command in another sandbox, as Steam
 * does with a game. It ends when that does, and fails if that did.
 */
#include <err.h>
#include <string.h>
#include <systemd/sd-bus.h>

#define PORTAL "org.freedesktop.portal.Flatpak"
#define OBJECT "/org/freedesktop/portal/Flatpak"

static int check(int result)
{
	if (result < 0)
		errx(1, "cannot ask the portal: %s", strerror(-result));
	return result;
}

static int take_status(sd_bus_message *signal, void *status, sd_bus_error *error)
{
	(void)error;
	return check(sd_bus_message_read(signal, "uu", NULL, status));
}

static void append_string(sd_bus_message *call, const char *text)
{
	check(sd_bus_message_append_array(call, 'y', text, strlen(text) + 1));
}

int main(int argc, char **argv)
{
	uint32_t status = UINT32_MAX;
	sd_bus_message *call;
	sd_bus *bus;

	check(sd_bus_open_user(&bus));
	check(sd_bus_match_signal(bus, NULL, NULL, OBJECT, PORTAL, "SpawnExited", take_status,
				  &status));
	check(sd_bus_message_new_method_call(bus, &call, PORTAL, OBJECT, PORTAL, "Spawn"));
	append_string(call, "/");
	check(sd_bus_message_open_container(call, 'a', "ay"));
	for (int i = 1; i < argc; i++)
		append_string(call, argv[i]);
	check(sd_bus_message_close_container(call));
	/* No files, variables, flags or options. */
	check(sd_bus_message_append(call, "a{uh}a{ss}ua{sv}", 0, 0, 0, 0));
	check(sd_bus_call(bus, call, UINT64_MAX, NULL, NULL));
	while (status == UINT32_MAX) {
		if (!check(sd_bus_process(bus, NULL)))
			check(sd_bus_wait(bus, UINT64_MAX));
	}
	return !!status;
}
