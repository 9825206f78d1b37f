/* SPDX-License-Identifier: MIT */
/* What the relay knows of one connection: the objects that it follows, and the ids that it owns. */
#ifndef RELAY_CLIENT_H
#define RELAY_CLIENT_H

#include "common/units.h"
#include "helpers/beat.h"
#include "helpers/journal/journal.h"
#include "helpers/relay/channel.h"
#include "helpers/relay/fence.h"
#include "window/scanout.h"

/* Past these limits, messages are still passed on, but what they make is not followed. */
#define MAX_OBJECTS 8192
#define MAX_SURFACES 1024
/* Up to this many objects, the frames of a surface that is not followed are still counted. */
#define MAX_COUNTING_OBJECTS 65536
#define MAX_BORROWED 4096
#define MAX_FILES 64

#define OBJECT_BUCKETS 1024
#define DISPLAY_ID 1

enum kind {
	KIND_NONE,
	KIND_DISPLAY,
	KIND_REGISTRY,
	KIND_FIXES,
	KIND_COMPOSITOR,
	KIND_SURFACE,
	KIND_CALLBACK,
	KIND_SUBCOMPOSITOR,
	KIND_SUBSURFACE,
	KIND_SEAT,
	KIND_POINTER,
	KIND_WM_BASE,
	KIND_XDG_SURFACE,
	KIND_TOPLEVEL,
	KIND_SHM,
	KIND_POOL,
	KIND_SHM_BUFFER,
	KIND_DMABUF,
	KIND_DMABUF_FEEDBACK,
	KIND_PARAMS,
	KIND_DMABUF_BUFFER,
	KIND_SYNCOBJ,
	KIND_SYNCOBJ_SURFACE,
	KIND_TIMELINE,
	KIND_EXPLICIT_SYNC,
	KIND_SYNC_SURFACE,
	KIND_SECURITY_MANAGER,
	KIND_PIXEL_MANAGER,
	/* The relay's own, which the client never hears of. */
	KIND_PRESENTATION,
	KIND_FEEDBACK,
	KIND_ANSWERED,
	KIND_PROBE,
	KIND_SPARE,
	KIND_COUNT
};

struct object {
	uint32_t id;
	enum kind kind;
	struct object *next;
	/* The one that it is, or belongs to. It may be NULL. */
	struct surface *surface;
	/* For a feedback, until it is answered. */
	struct frame *frame;
	/* For a buffer. */
	uint32_t width, height;
	/* For a buffer of one pixel: the surface that last showed it. */
	uint32_t pixel_surface;
	int dmabuf;
	uint32_t timeline;
	/* For a callback: how many commits its surface had had. */
	uint64_t commits;
	/* For a surface that is not followed. */
	bool has_buffer, left_out;
};

/* The caller sets the first six, and zeroes the rest. */
struct client {
	struct journal *journal;
	struct channel *to_server;
	pid_t pid, server;
	/* It may be NULL. */
	struct beats *beats;
	/* NULL for a client that is in one: none of its listeners may be taken over. */
	struct sandboxes *sandboxes;
	/* When the messages at hand were read, which is before the other side has them. */
	int64_t now_ns;

	/* Where wp_presentation is on offer, and its object once it is bound. */
	uint32_t registry, global, presentation;
	bool was_offered;
	uint32_t presentation_version;
	enum ps_scanout scanout;
	int clock;
	/* From that clock to ours. It is unknown if @offset_at_ns is 0. */
	int64_t offset_ns, offset_at_ns;
	/* Ids that are free in the compositor and still taken in the client. */
	uint32_t spare[MAX_BORROWED];
	unsigned int spare_count, own_count, answered_count, given_up, passed_on;
	/* Since the last tick. */
	bool committed;
	/* When the probe that is under way was sent, and the oldest ping with no pong; or 0. */
	int64_t probed_ns, pinged_ns;

	/* Copies of files whose messages have yet to be seen. The first @old_files came earlier. */
	struct {
		enum file_kind kind;
		int fd;
	} files[MAX_FILES];
	unsigned int file_count, old_files;

	struct surface *surfaces;
	unsigned int surface_count, cached_surfaces, frame_count, object_count;
	struct object *objects[OBJECT_BUCKETS];
};

/* Returns NULL past the limit. */
struct object *object_add(struct client *client, uint32_t id, enum kind kind);
void object_remove(struct client *client, uint32_t id);
void client_free(struct client *client);

static inline struct object *object_find(const struct client *client, uint32_t id)
{
	struct object *object = client->objects[id % OBJECT_BUCKETS];

	while (object && object->id != id)
		object = object->next;
	return object;
}

static inline bool client_is_gamescopes(const struct client *client)
{
	return client->scanout == PS_SCANOUT_ALWAYS_FLAGGED;
}

/* The relay knows few of the messages that carry a file, so it tells files apart by kind. */
void client_note_files(struct client *client, const int *fds, size_t count);
/* The oldest of that kind, which the caller then owns; or -1. */
int client_take_file(struct client *client, enum file_kind kind);
/* After each read. A file comes with its message, or at most one read before it. */
void client_age_files(struct client *client);

/* Notes that a program may have connected past the relay. */
void note_bypass(struct journal *journal, enum journal_bypass why);

/* These follow the few messages that tell of frames. All others pass as they are, known or not. */
void follow_request(struct client *client, const struct message *message);
/* Returns whether the client is to get it. */
bool follow_event(struct client *client, const struct message *message);

#endif
