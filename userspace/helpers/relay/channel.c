// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "helpers/relay/channel.h"

#define HEADER_SIZE 8
/* The kernel's limit, and libwayland's, for one sendmsg(). */
#define MOST_FDS_RECEIVED 253
#define MOST_FDS_SENT 28

/* Returns false if there is no room for the files. */
static bool take_control(struct channel *channel, struct cmsghdr *header)
{
	const int *fds = (const int *)CMSG_DATA(header);
	bool kept = true;

	if (header->cmsg_type == SCM_CREDENTIALS) {
		channel->sender = ((const struct ucred *)CMSG_DATA(header))->pid;
		setsockopt(channel->from, SOL_SOCKET, SO_PASSCRED, &(int){ 0 }, sizeof(int));
	}
	if (header->cmsg_type != SCM_RIGHTS)
		return true;
	for (size_t i = 0; i < (header->cmsg_len - CMSG_LEN(0)) / sizeof(int); i++) {
		kept = channel->fd_count < CHANNEL_MAX_FDS;
		if (kept)
			channel->fds[channel->fd_count++] = fds[i];
		else
			close(fds[i]);
	}
	return kept;
}

bool channel_read(struct channel *channel)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(MOST_FDS_RECEIVED * sizeof(int)) +
					      CMSG_SPACE(sizeof(struct ucred))];
	struct iovec room = { (char *)channel->in + channel->held,
			      CHANNEL_IN_SIZE - channel->held };
	struct msghdr message = { .msg_iov = &room,
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = sizeof(control) };
	ssize_t size = recvmsg(channel->from, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
	bool whole = !(message.msg_flags & MSG_CTRUNC);

	channel->first_new_fd = channel->fd_count;
	if (size <= 0)
		return size && errno == EAGAIN;
	/* A read ends early at files, and where the credentials change. */
	channel->cut_short = (size_t)size == room.iov_len || message.msg_controllen;
	channel->held += size;
	for (struct cmsghdr *header = CMSG_FIRSTHDR(&message); header;
	     header = CMSG_NXTHDR(&message, header))
		whole &= take_control(channel, header);
	return whole;
}

static void queue_bytes(struct channel *channel, const void *bytes, size_t size)
{
	memcpy(channel->out + channel->queued, bytes, size);
	channel->queued += size;
}

bool channel_next(struct channel *channel, struct message *message)
{
	const uint32_t *words = channel->in + channel->parsed / 4;
	size_t left = channel->held - channel->parsed;
	size_t size = left < HEADER_SIZE ? CHANNEL_IN_SIZE : words[1] >> 16;

	channel->opaque |= size < HEADER_SIZE || size % 4;
	if (channel->opaque) {
		queue_bytes(channel, words, left);
		left = 0;
	} else if (size <= left) {
		*message = (struct message){ words[0], words[1] & 0xffff, (size - HEADER_SIZE) / 4,
					     words + 2 };
		channel->parsed += size;
		return true;
	}
	if (left && channel->parsed)
		memmove(channel->in, words, left);
	channel->parsed = 0;
	channel->held = left;
	return false;
}

void channel_queue(struct channel *channel, const struct message *message)
{
	uint32_t *words = (uint32_t *)(channel->out + channel->queued);
	size_t size = HEADER_SIZE + message->words * sizeof(*words);

	words[0] = message->object;
	words[1] = size << 16 | message->opcode;
	memcpy(words + 2, message->arguments, size - HEADER_SIZE);
	channel->queued += size;
}

static void close_first_fds(struct channel *channel, size_t count)
{
	for (size_t i = 0; i < count; i++)
		close(channel->fds[i]);
	channel->fd_count -= count;
	memmove(channel->fds, channel->fds + count, channel->fd_count * sizeof(int));
}

void channel_close_fds(struct channel *channel)
{
	close_first_fds(channel, channel->fd_count);
}

/* A file may come before its message but not after, so a surplus goes ahead with single bytes. */
static ssize_t send_with_fds(struct channel *channel)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(MOST_FDS_SENT * sizeof(int))] = {};
	size_t count = MIN(channel->fd_count, MOST_FDS_SENT);
	struct iovec bytes = { channel->out + channel->sent,
			       count < channel->fd_count ? 1 : channel->queued - channel->sent };
	struct msghdr message = { .msg_iov = &bytes,
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = CMSG_SPACE(count * sizeof(int)) };
	struct cmsghdr *header = (struct cmsghdr *)control;
	ssize_t sent;

	header->cmsg_len = CMSG_LEN(count * sizeof(int));
	header->cmsg_level = SOL_SOCKET;
	header->cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(header), channel->fds, count * sizeof(int));
	sent = sendmsg(channel->to, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
	if (sent > 0)
		close_first_fds(channel, count);
	return sent;
}

bool channel_flush(struct channel *channel)
{
	while (channel->sent < channel->queued && !channel->deaf) {
		ssize_t sent = channel->fd_count ? send_with_fds(channel) :
						   send(channel->to, channel->out + channel->sent,
							channel->queued - channel->sent,
							MSG_DONTWAIT | MSG_NOSIGNAL);

		if (sent >= 0)
			channel->sent += sent;
		else if (errno == EPIPE || errno == ECONNRESET)
			channel->deaf = true;
		else
			return errno == EAGAIN;
	}
	if (channel->deaf)
		channel_close_fds(channel);
	channel->sent = channel->queued = 0;
	return true;
}
