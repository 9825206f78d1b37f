// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/units.h"
#include "helpers/journal/greeting.h"

struct envelope {
	struct msghdr message;
	struct iovec text;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(2 * sizeof(int))];
};

static struct cmsghdr *prepare(struct envelope *envelope, const struct greeting *greeting)
{
	*envelope = (struct envelope){
		.message = { .msg_iov = &envelope->text,
			     .msg_iovlen = 1,
			     .msg_control = envelope->control,
			     .msg_controllen = sizeof(envelope->control) },
		.text = { (void *)greeting->display, sizeof(greeting->display) },
	};
	return (struct cmsghdr *)envelope->control;
}

bool greeting_send(int socket, const struct greeting *greeting)
{
	const int fds[] = { greeting->journal_fd, greeting->lifeline_fd };
	struct envelope envelope;
	struct cmsghdr *header = prepare(&envelope, greeting);

	header->cmsg_len = CMSG_LEN(sizeof(fds));
	header->cmsg_level = SOL_SOCKET;
	header->cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(header), fds, sizeof(fds));
	return sendmsg(socket, &envelope.message, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

int greeting_receive(int socket, struct greeting *greeting)
{
	struct envelope envelope;
	struct cmsghdr *header = prepare(&envelope, greeting);
	int fds[2];

	if (recvmsg(socket, &envelope.message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) < 0)
		return errno;
	memcpy(fds, CMSG_DATA(header), sizeof(fds));
	if (header->cmsg_len == CMSG_LEN(sizeof(int)))
		close(fds[0]);
	if (header->cmsg_len != CMSG_LEN(sizeof(fds)))
		return ECONNRESET;
	greeting->display[sizeof(greeting->display) - 1] = '\0';
	greeting->journal_fd = fds[0];
	greeting->lifeline_fd = fds[1];
	return 0;
}

bool socket_address(struct sockaddr_un *address, const char *directory, const char *name)
{
	bool absolute = name[0] == '/';

	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	return (size_t)snprintf(address->sun_path, sizeof(address->sun_path), "%s%s%s",
				absolute ? "" : directory, absolute ? "" : "/",
				name) < sizeof(address->sun_path);
}

bool peer_is_this_user(int socket)
{
	struct ucred peer;

	return !getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) }) &&
	       peer.uid == geteuid();
}

void greet_reader(int reader, const struct greeting *greeting)
{
	if (peer_is_this_user(reader))
		greeting_send(reader, greeting);
	close(reader);
}

static bool is_in(char path[PATH_MAX], const char *base, const char *way, const char *name)
{
	char whole[2 * PATH_MAX];

	snprintf(whole, sizeof(whole), "%s/%s/%s", base, way, name);
	return realpath(whole, path);
}

bool helper_path(char path[PATH_MAX], const char *name)
{
	char own[PATH_MAX];
	ssize_t length = readlink("/proc/self/exe", own, sizeof(own));
	char *slash = length > 0 ? memrchr(own, '/', length) : NULL;

	/* In the build directory, or in a tree that may be staged. */
	if (slash) {
		*slash = '\0';
		if (is_in(path, own, "", name) || is_in(path, own, WAY_TO_HELPERS, name) ||
		    is_in(path, own, WAY_TO_BINDIR, name))
			return true;
	}
	/* In one where either directory is a link. */
	if (is_in(path, HELPERS, "", name) || is_in(path, BINDIR, "", name))
		return true;
	snprintf(path, PATH_MAX, "%s/%s", HELPERS, name);
	return false;
}

static int spawn(pid_t *pid, char *const *argv, char *const *environment, const int *fds, int count)
{
	char path[PATH_MAX];
	posix_spawn_file_actions_t actions;
	int error, above = SERVER_FD + 1;

	if (!helper_path(path, argv[0]))
		return errno;
	for (int i = 0; i < count; i++)
		above = fds[i] < above ? above : fds[i] + 1;
	posix_spawn_file_actions_init(&actions);
	/* In two steps, since one of them may be in the place of another. */
	for (int i = 0; i < count; i++)
		posix_spawn_file_actions_adddup2(&actions, fds[i], above + i);
	for (int i = 0; i < count; i++)
		posix_spawn_file_actions_adddup2(&actions, above + i, STARTER_FD + i);
	error = posix_spawn(pid, path, &actions, NULL, argv, environment);
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

pid_t helper_start(char *const *argv, char *const *environment, const int connection[2],
		   int *socket)
{
	int pair[2], fds[3], error;
	pid_t pid = 0;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair))
		return -errno;
	fds[0] = pair[1];
	if (connection)
		memcpy(fds + 1, connection, 2 * sizeof(int));
	error = spawn(&pid, argv, environment, fds, connection ? 3 : 1);
	close(pair[1]);
	if (error) {
		close(pair[0]);
		return -error;
	}
	*socket = pair[0];
	return pid;
}

static void lift_limit(int resource)
{
	struct rlimit limit;

	if (!getrlimit(resource, &limit))
		setrlimit(resource, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

void helper_lift_file_limit(void)
{
	lift_limit(RLIMIT_NOFILE);
}

/* These were set for the program. */
void helper_lift_limits(void)
{
	helper_lift_file_limit();
	lift_limit(RLIMIT_FSIZE);
	lift_limit(RLIMIT_AS);
	lift_limit(RLIMIT_DATA);
}

void helper_detach(int last_fd)
{
	sigset_t signals;
	int null;

	/* pkill sends us whatever is meant for presentstat. */
	sigfillset(&signals);
	sigprocmask(SIG_SETMASK, &signals, NULL);
	/* Not a session: as a scheduling group, that makes each wake-up a tenth dearer. */
	setpgid(0, 0);
	closefrom(last_fd + 1);
	/* Or a pipeline, and an unmount, would wait for us. */
	null = open("/dev/null", O_RDWR);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	if (null > STDERR_FILENO)
		close(null);
	if (chdir("/"))
		_exit(1);
}
