// SPDX-License-Identifier: MIT
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cmd/doctor/access.h"
#include "cli/util/files.h"
#include "cli/cmd/doctor/findings.h"

#define UDEV_RULE "/{etc,run,lib,usr/lib,usr/local/lib}/udev/rules.d/*presentstat*.rules"

static void advise_udev(void)
{
	if (file_matches(UDEV_RULE)) {
		advise("The udev rule is installed, but has not been applied to it:");
		advise("  sudo udevadm control --reload");
		advise("  sudo udevadm trigger --subsystem-match=presentstat");
	} else {
		advise("No udev rule is installed, so only root may. Use sudo, or install the");
		advise("packages or run 'sudo make install', which opens it to the group video.");
	}
}

/* Asks the user database, which a running process does not follow. */
static bool is_enrolled(const struct passwd *user, gid_t group)
{
	int count = 0;
	bool found = false;
	gid_t *groups;

	getgrouplist(user->pw_name, user->pw_gid, NULL, &count);
	groups = must(calloc(count, sizeof(*groups)));
	if (getgrouplist(user->pw_name, user->pw_gid, groups, &count) < 0)
		count = 0;
	for (int i = 0; i < count; i++)
		found |= groups[i] == group;
	free(groups);
	return found;
}

static void advise_group(gid_t gid)
{
	const struct passwd *user = getpwuid(geteuid());
	const struct group *group = getgrgid(gid);

	if (!user || !group) {
		advise("It is open to group %u, which this process is not in.", gid);
	} else if (is_enrolled(user, gid)) {
		advise("You are in the group %s, but this login began before you joined it.",
		       group->gr_name);
		advise("Log in again, or run 'newgrp %s' for one shell.", group->gr_name);
	} else {
		advise("You are not in the group %s. Join it, then log in again:", group->gr_name);
		advise("  sudo usermod -aG %s %s", group->gr_name, user->pw_name);
	}
}

static bool is_in_group(gid_t group)
{
	return group == getegid() || group_member(group);
}

void advise_access(const char *node)
{
	struct stat status;

	if (stat(node, &status)) {
		advise("The cause is unknown: you may not look into its directory either.");
	} else if (!geteuid() || status.st_uid == geteuid() || (status.st_mode & S_IROTH) ||
		   ((status.st_mode & S_IRGRP) && is_in_group(status.st_gid))) {
		advise("Its owner and mode allow it, so something else refuses: an ACL, a");
		advise("container's or service's device policy, SELinux or AppArmor.");
	} else if (status.st_gid && (status.st_mode & S_IRGRP)) {
		advise_group(status.st_gid);
	} else {
		advise_udev();
	}
}
