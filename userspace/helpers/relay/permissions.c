// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "helpers/relay/listener.h"
#include "helpers/relay/permissions.h"

#define ACL "system.posix_acl_access"
#define OWNER_ONLY (S_IRUSR | S_IWUSR)
/* Connecting takes only the right to write. */
#define OTHERS_CONNECT (S_IWGRP | S_IWOTH)
#define ALL_SEARCH (S_IXUSR | S_IXGRP | S_IXOTH)

/* Returns 0 if there is none, and -1 if it cannot be read. */
static int read_acl(const char *path, char *acl, size_t size)
{
	ssize_t length = getxattr(path, ACL, acl, size);

	return length < 0 && (errno == ENODATA || errno == ENOTSUP) ? 0 : (int)length;
}

/* Whether all who can search @directory can reach @path. */
static bool is_as_open(const char *path, const char *directory)
{
	char theirs[PATH_MAX], ours[PATH_MAX];
	struct stat status;

	if (!realpath(path, theirs) || !realpath(directory, ours))
		return false;
	for (char *above = dirname(theirs); strcmp(above, ours) != 0; above = dirname(above)) {
		if (stat(above, &status) || (status.st_mode & ALL_SEARCH) != ALL_SEARCH ||
		    read_acl(above, NULL, 0))
			return false;
		if (!above[1])
			break;
	}
	return true;
}

struct permissions permissions_like(const char *path, const char *directory)
{
	const struct permissions private = { .owner = geteuid(), .group = getegid() };
	struct permissions like = {};
	struct stat status;

	like.acl_size = read_acl(path, like.acl, sizeof(like.acl));
	if (like.acl_size < 0 || stat(path, &status) || !is_as_open(path, directory))
		return private;
	like.owner = status.st_uid;
	like.group = status.st_gid;
	like.mode = status.st_mode & OTHERS_CONNECT;
	return like;
}

static bool change_owner(int node, uid_t owner, gid_t group)
{
	return !fchownat(node, "", owner, group, AT_EMPTY_PATH);
}

/* The socket's own name may be in another user's directory, who could make it a link. */
void permissions_withdraw(int node)
{
	change_owner(node, geteuid(), -1);
	chmod(address_of_node(node).sun_path, OWNER_ONLY);
	/* Even a new socket has one, if its directory hands one down. */
	removexattr(address_of_node(node).sun_path, ACL);
}

void permissions_grant(int node, const struct permissions *permissions)
{
	bool same_group = change_owner(node, -1, permissions->group);

	/* With another group, the same bits would be for other people, unless they are for all. */
	if (permissions->acl_size && same_group)
		setxattr(address_of_node(node).sun_path, ACL, permissions->acl,
			 permissions->acl_size, 0);
	else if (!permissions->acl_size && (same_group || permissions->mode == OTHERS_CONNECT))
		chmod(address_of_node(node).sun_path, OWNER_ONLY | permissions->mode);
	/* Only root can, and only root's program could become that user. */
	change_owner(node, permissions->owner, -1);
}
