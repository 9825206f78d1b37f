/* SPDX-License-Identifier: MIT */
/* Follows a surface's frames from their commits to the compositor's answers, into the journal. */
#ifndef RELAY_SURFACE_H
#define RELAY_SURFACE_H

#include "helpers/relay/client.h"

/* The fence that the client gave with a buffer. */
struct acquire {
	bool is_explicit;
	int sync_file;
	/* The timeline's object, and its handle, which tells whether it is still the same. */
	uint32_t timeline_id, timeline;
	uint64_t point;
};

struct surface {
	uint32_t id;
	unsigned int references;
	bool closed;
	struct surface *next;

	/* Cursors and menus are no windows. */
	bool ignored;
	/* For a subsurface. While it is synchronised, its parent's commit releases its frames. */
	struct surface *parent;
	bool synchronised, cached;
	int outputs;
	/* When it was said to be out of sight, unless a later commit has been shown; or 0. */
	int64_t hidden_ns;
	unsigned int probes;

	/* For the next commit. */
	bool attached, wants_callback;
	uint32_t buffer;
	struct acquire acquire;

	/* The last buffer of one pixel that it showed. */
	uint32_t pixel_buffer;

	/* The commit that asked for the oldest callback still owed; and the latest that asked. */
	uint64_t commits, last_asking_commit;
	int64_t asked_ns, last_asked_ns;
	/* So many commits are known to have been painted. */
	uint64_t painted_commits;
	/* Of its last shown frame, or 0. */
	int64_t period_ns;
	/* The relay's wait for a CPU: in all, at @asked_ns; and for the next frame's entry. */
	int64_t cpu_wait_ns, relay_waited_ns;
	/* The callback that took longest since the last frame. */
	int64_t waited_from_ns, waited_until_ns;

	/* Frames go to the journal in order, so one that has no answer holds up the rest. */
	struct frame *first, *last;
	/* -1 until it has something for the journal. */
	int slot;
	bool left_out;
	struct description description;
};

/* Returns NULL past the limit. */
struct surface *surface_new(struct client *client, uint32_t id);
/* These two take NULL. */
struct surface *surface_get(struct surface *surface);
void surface_put(struct surface *surface);
void surface_close(struct client *client, struct surface *surface);

/* Call it before the commit is queued. */
void surface_commit(struct client *client, struct surface *surface);
void surface_set_parent(struct client *client, struct surface *surface, struct surface *parent);
void surface_set_synchronised(struct client *client, struct surface *surface, bool synchronised);
void surface_set_title(struct client *client, struct surface *surface, const char *title);
/* Since when the compositor has owed it an answer, or 0. */
int64_t surface_waiting_since_ns(const struct surface *surface);
/* Whether that is for a frame that is neither being rendered nor on its way to the display. */
bool surface_is_with_compositor(const struct client *client, const struct surface *surface);
/* For the kinds that are no frames. */
void surface_note_state(struct client *client, const struct surface *surface, enum entry_kind kind);
void surfaces_set_pinged(struct client *client, int64_t pinged_ns);
/* Also its subsurfaces, until each is next shown. */
void surface_hide(struct client *client, struct surface *surface);
void surface_called_back(struct client *client, const struct object *callback);

/* @answer has the kind and its own time, and for ENTRY_SHOWN the display time, the period, the
 * flags and any clue. */
void feedback_answered(struct client *client, struct object *feedback, const struct entry *answer);
/* For one that went without an answer. */
void feedback_lost(struct client *client, struct object *feedback);

#endif
