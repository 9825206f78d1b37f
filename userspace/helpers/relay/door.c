// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "common/units.h"
#include "helpers/journal/greeting.h"
#include "helpers/relay/client.h"
#include "helpers/relay/door.h"

/*
 * Nothing tells when a socket begins or ceases to listen, so a sign of either is followed by looks
 * at doubling delays. They end if the compositor is there, and otherwise go on at the longest.
 */
#define FIRST_DELAY_NS NS_PER_MS
#define SETTLED_DELAY_NS (100 * NS_PER_MS)
#define LONGEST_DELAY_NS NS_PER_S
/* A compositor that crashes leaves its socket, but closes its lock. */
#define SIGNS (IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB | IN_CLOSE_WRITE)
/* For the files that pass through, up to 28 at a time, and for those who wait to be accepted. */
#define SPARE_FILES 32

static bool has_spare_files(void)
{
	int files[SPARE_FILES], count = 0;

	while (count < SPARE_FILES && (files[count] = eventfd(0, EFD_CLOEXEC)) >= 0)
		count++;
	for (int i = 0; i < count; i++)
		close(files[i]);
	return count == SPARE_FILES;
}

static bool has_queue(const struct door *door)
{
	return poll(&(struct pollfd){ door->listener.fd, POLLIN, 0 }, 1, 0) > 0;
}

static void copy_permissions(struct door *door)
{
	struct permissions wanted = permissions_like(door->compositor.sun_path, door->directory);

	if (!memcmp(&wanted, &door->permissions, sizeof(wanted)))
		return;
	door->permissions = wanted;
	permissions_withdraw(door->node);
	door->has_stale_queue = has_queue(door);
	permissions_grant(door->node, &wanted);
}

static int connect_to_compositor(const struct door *door, int flags)
{
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);

	if (!connect(fd, (const void *)&door->compositor, sizeof(door->compositor)))
		return fd;
	close(fd);
	return -1;
}

/* Each change of place is one step, so that the name is never missing. */
static void bypass(struct door *door, enum journal_bypass why)
{
	const struct listener *listener = &door->listener;

	note_bypass(door->journal, why);
	door->is_bypassed = !symlink(door->compositor.sun_path, listener->aside_path) &&
			    !renameat2(AT_FDCWD, listener->aside_path, AT_FDCWD,
				       listener->address.sun_path, RENAME_EXCHANGE);
	if (!door->is_bypassed)
		unlink(listener->aside_path);
}

static void try_to_return(struct door *door)
{
	int server = has_spare_files() ? connect_to_compositor(door, SOCK_NONBLOCK) : -1;

	if (server < 0)
		return;
	copy_permissions(door);
	door->is_bypassed = rename(door->listener.aside_path, door->listener.address.sun_path);
	close(server);
}

static void look(struct door *door, int64_t delay_ns)
{
	if (door->is_bypassed)
		try_to_return(door);
	else if (socket_is_dead(&door->compositor))
		bypass(door, BYPASS_COMPOSITOR_AWAY);
	else if (!has_spare_files())
		bypass(door, BYPASS_FEW_FILES);
	else
		copy_permissions(door);
	door->delay_ns = door->is_bypassed || delay_ns < SETTLED_DELAY_NS ? delay_ns : 0;
	timerfd_settime(door->timer, 0,
			&(struct itimerspec){ .it_value = timespec_of(door->delay_ns) }, NULL);
}

void door_check(struct door *door)
{
	if (door->listener.fd >= 0)
		look(door, FIRST_DELAY_NS);
}

void door_check_files(struct door *door)
{
	if (!door->is_bypassed && !has_spare_files())
		door_check(door);
}

/* Whether any was of the compositor's socket or lock. */
static bool read_changes(const struct door *door)
{
	_Alignas(struct inotify_event) char bytes[4096];
	ssize_t size = read(door->changes, bytes, sizeof(bytes));
	bool matters = false;

	for (ssize_t at = 0; at < size;) {
		const struct inotify_event *change = (const void *)(bytes + at);

		matters |= !change->len || !strncmp(change->name, door->compositor_name,
						    strlen(door->compositor_name));
		at += sizeof(*change) + change->len;
	}
	return matters;
}

void door_notice(struct door *door)
{
	if (read_changes(door))
		door_check(door);
	else if (read(door->timer, &(uint64_t){ 0 }, sizeof(uint64_t)) > 0)
		look(door, MIN(2 * door->delay_ns, LONGEST_DELAY_NS));
}

int door_admit(struct door *door, int client)
{
	bool may_enter = peer_is_this_user(client);
	int server;

	/* The compositor will see only us, so it cannot refuse another user itself. */
	if (!may_enter) {
		struct permissions entered_by = door->permissions;

		may_enter = !door->has_stale_queue;
		copy_permissions(door);
		may_enter &= !memcmp(&entered_by, &door->permissions, sizeof(entered_by));
	}
	door->has_stale_queue = door->has_stale_queue && has_queue(door);
	server = may_enter ? connect_to_compositor(door, 0) : -1;
	if (server < 0)
		door_check(door);
	return server;
}

static void watch_compositor(struct door *door)
{
	char path[PATH_MAX], *name;

	door->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
	door->changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	if (!realpath(door->compositor.sun_path, path))
		return;
	name = basename(path);
	snprintf(door->compositor_name, sizeof(door->compositor_name), "%.*s", NAME_MAX, name);
	*name = '\0';
	inotify_add_watch(door->changes, path, SIGNS);
}

bool door_open(struct door *door, struct journal *journal, const char *directory,
	       const char *compositor)
{
	struct stat status;

	door->journal = journal;
	door->directory = directory;
	if (!socket_address(&door->compositor, "", compositor) ||
	    !listen_for_clients(&door->listener, directory))
		return false;
	door->node = open(door->listener.address.sun_path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	if (fstat(door->node, &status) || !S_ISSOCK(status.st_mode))
		return false;
	/* Like no others, so that the first are applied. */
	door->permissions.acl_size = -1;
	copy_permissions(door);
	watch_compositor(door);
	if (socket_is_dead(&door->compositor))
		door_check(door);
	return true;
}
