// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "helpers/relay/cpu_wait.h"
#include "helpers/relay/ids.h"
#include "helpers/relay/surface.h"
#include "protocols/opcodes.h"

#define MAX_DEPTH 16
/* Of one connection, that wait for an answer or behind a frame that does. */
#define MAX_FRAMES 8192
/* weston keeps every request of a hidden window, so past this one gets at most half the ids. */
#define MAX_ASKS 4
/* A frame that is shown so long after its window was hidden has brought it back. */
#define ON_ITS_WAY_NS (NS_PER_S / 2)
#define LATE_ANSWER_NS (2 * NS_PER_MS)
#define USUAL_PERIOD_NS (NS_PER_S / 60)

struct frame {
	struct entry entry;
	struct frame *next;
	struct acquire acquire;
	uint64_t commits_before;
	int64_t cpu_wait_ns;
	/* Feedback objects that are still to answer. They keep it, as does its surface's queue. */
	unsigned int asks;
	bool queued, settled, cached;
	/* A commit of it went unasked or unanswered, so "discarded" may not be the whole truth. */
	bool doubtful;
};

struct surface *surface_new(struct client *client, uint32_t id)
{
	struct surface *surface =
		client->surface_count < MAX_SURFACES ? malloc(sizeof(*surface)) : NULL;

	if (!surface)
		return NULL;
	*surface = (struct surface){ .id = id,
				     .references = 1,
				     .next = client->surfaces,
				     .acquire.sync_file = -1,
				     .slot = -1,
				     .description.created_ns = client->now_ns };
	client->surface_count++;
	return client->surfaces = surface;
}

struct surface *surface_get(struct surface *surface)
{
	if (surface)
		surface->references++;
	return surface;
}

void surface_put(struct surface *surface)
{
	if (surface && !--surface->references)
		free(surface);
}

static const struct surface *root_of(const struct surface *surface)
{
	for (int depth = 0; surface->parent && depth < MAX_DEPTH; depth++)
		surface = surface->parent;
	return surface;
}

static void describe(struct client *client, struct surface *surface)
{
	struct description *description = &surface->description;

	description->flags = (surface->parent ? WINDOW_IS_SUBSURFACE : 0) |
			     (client->was_offered ? 0 : WINDOW_GETS_NO_FEEDBACK) |
			     (client_is_gamescopes(client) ? WINDOW_IS_PREDICTED : 0) |
			     (client->scanout == PS_SCANOUT_TOLD ? 0 : WINDOW_HIDES_SCANOUT);
	memmove(description->title, root_of(surface)->description.title, JOURNAL_TITLE_SIZE);
	if (surface->slot >= 0)
		journal_describe(client->journal, surface->slot, description);
}

/* As late as this, since a cursor often has its picture before its role. */
static bool is_window(struct client *client, struct surface *surface)
{
	if (surface->slot >= 0 || root_of(surface)->ignored)
		return surface->slot >= 0;
	if (!journal_has_room(client->journal)) {
		journal_leave_out(client->journal, LIMIT_WINDOWS, &surface->left_out,
				  client->now_ns);
		return false;
	}
	journal_end_left_out(client->journal, LIMIT_WINDOWS, &surface->left_out);
	describe(client, surface);
	describe_process(&surface->description, client->pid);
	surface->slot = journal_open_window(client->journal, &surface->description);
	return surface->slot >= 0;
}

static void write_entry(struct client *client, const struct surface *surface, struct entry *entry)
{
	entry->slot = surface->slot;
	entry->time_ns = client->now_ns;
	journal_write(client->journal, entry);
}

int64_t surface_waiting_since_ns(const struct surface *surface)
{
	int64_t commit_ns = surface->first ? surface->first->entry.commit_ns : 0;

	if (surface->cached)
		return 0;
	return commit_ns && surface->asked_ns ? MIN(commit_ns, surface->asked_ns) :
						MAX(commit_ns, surface->asked_ns);
}

static void note_waiting(struct client *client, const struct surface *surface)
{
	struct journal_window *window;

	if (surface->slot < 0)
		return;
	window = &client->journal->windows[surface->slot];
	atomic_store_explicit(&window->waiting_since_ns, surface_waiting_since_ns(surface),
			      memory_order_relaxed);
	atomic_store_explicit(&window->pinged_ns, client->pinged_ns, memory_order_relaxed);
}

void surface_note_state(struct client *client, const struct surface *surface, enum entry_kind kind)
{
	write_entry(
		client, surface,
		&(struct entry){ .kind = kind, .commit_ns = surface_waiting_since_ns(surface) });
}

void surfaces_set_pinged(struct client *client, int64_t pinged_ns)
{
	client->pinged_ns = pinged_ns;
	for (const struct surface *each = client->surfaces; each; each = each->next)
		note_waiting(client, each);
}

static int fence_of_point(const struct client *client, const struct acquire *acquire)
{
	const struct object *timeline = object_find(client, acquire->timeline_id);

	if (!timeline || timeline->timeline != acquire->timeline)
		return -1;
	return fence_of_timeline(acquire->timeline, acquire->point);
}

bool surface_is_with_compositor(const struct client *client, const struct surface *surface)
{
	struct frame *frame = surface->first;

	if (!frame)
		return true;
	if (frame->acquire.sync_file < 0 && frame->acquire.timeline) {
		int fence = fence_of_point(client, &frame->acquire);
		bool is_rendered = fence >= 0 && !fence_watch(fence);

		file_drop(&fence);
		if (!is_rendered)
			return false;
	}
	return !fence_watch(frame->acquire.sync_file) &&
	       frame->commits_before >= surface->painted_commits;
}

static int64_t ready_ns(const struct client *client, struct frame *frame)
{
	struct acquire *acquire = &frame->acquire;
	bool came_late = acquire->sync_file < 0;
	int64_t time_ns;

	if (came_late && acquire->timeline)
		acquire->sync_file = fence_of_point(client, acquire);
	time_ns = fence_time_ns(acquire->sync_file);
	file_drop(&acquire->sync_file);
	if (time_ns > frame->entry.commit_ns)
		return time_ns;
	/* A timeline forgets the times of old points, and then gives one from long ago. */
	return time_ns && !came_late ? frame->entry.commit_ns : 0;
}

static void settle(struct client *client, struct frame *frame, enum entry_kind kind)
{
	frame->settled = true;
	frame->entry.kind = kind;
	if (frame->entry.flags & ENTRY_FENCED)
		frame->entry.ready_ns = ready_ns(client, frame);
}

static void free_if_unused(struct frame *frame)
{
	if (!frame->queued && !frame->asks)
		free(frame);
}

static void publish_first(struct client *client, struct surface *surface)
{
	struct frame *frame = surface->first;

	if (!frame->settled)
		settle(client, frame, ENTRY_UNOBSERVED);
	if (is_window(client, surface))
		write_entry(client, surface, &frame->entry);
	if (frame->entry.kind == ENTRY_SHOWN &&
	    (frame->entry.commit_ns > surface->hidden_ns ||
	     frame->entry.display_ns - surface->hidden_ns >= ON_ITS_WAY_NS))
		surface->hidden_ns = surface->probes = 0;
	surface->first = frame->next;
	if (!surface->first)
		surface->last = NULL;
	client->frame_count--;
	frame->queued = false;
	free_if_unused(frame);
}

static void publish(struct client *client, struct surface *surface)
{
	while (surface->first && (surface->first->settled || client->frame_count > MAX_FRAMES))
		publish_first(client, surface);
	note_waiting(client, surface);
}

static bool ask(struct client *client, struct surface *surface, struct frame *frame)
{
	struct object *feedback = frame->asks < MAX(MAX_ASKS, client->spare_count) ?
					  id_take(client, KIND_FEEDBACK) :
					  NULL;

	frame->entry.flags &= ~ENTRY_UNASKED;
	if (!feedback && client->was_offered)
		frame->entry.flags |= ENTRY_UNASKED;
	if (!feedback)
		return false;
	feedback->surface = surface_get(surface);
	feedback->frame = frame;
	frame->asks++;
	channel_queue(client->to_server,
		      &(struct message){ client->presentation, WP_PRESENTATION_FEEDBACK, 2,
					 (uint32_t[]){ surface->id, feedback->id } });
	return true;
}

static void take_buffer(struct client *client, struct surface *surface, struct frame *frame,
			const struct object *buffer)
{
	struct description *description = &surface->description;

	frame->acquire = surface->acquire;
	surface->acquire = (struct acquire){ .sync_file = -1 };
	if (frame->acquire.is_explicit || !buffer || buffer->kind != KIND_SHM_BUFFER)
		frame->entry.flags = ENTRY_FENCED;
	if (frame->acquire.timeline && frame->acquire.sync_file < 0)
		frame->acquire.sync_file = fence_of_point(client, &frame->acquire);
	else if (!frame->acquire.is_explicit && buffer)
		frame->acquire.sync_file = fence_of_dmabuf(buffer->dmabuf);
	fence_watch(frame->acquire.sync_file);
	if (buffer &&
	    (buffer->width != description->width || buffer->height != description->height)) {
		description->width = buffer->width;
		description->height = buffer->height;
		describe(client, surface);
	}
}

/* gamescope in a window puts one black pixel behind the game, and attaches it with every frame. */
static bool repeats_backdrop(struct surface *surface, struct object *buffer)
{
	bool repeats = surface->description.width == 1 && surface->description.height == 1 &&
		       surface->pixel_buffer == buffer->id && buffer->pixel_surface == surface->id;

	surface->pixel_buffer = buffer->id;
	buffer->pixel_surface = surface->id;
	return repeats;
}

static void add_frame(struct client *client, struct surface *surface, bool cached)
{
	struct object *buffer = object_find(client, surface->buffer);
	struct frame *frame;
	bool still_waits =
		surface->asked_ns && client->now_ns - surface->asked_ns >
					     surface->waited_until_ns - surface->waited_from_ns;

	if (buffer && buffer->width == 1 && buffer->height == 1 &&
	    repeats_backdrop(surface, buffer))
		return;
	beats_add_frame(client->beats, &(struct beat_frame){ surface, client->pid, client->server,
							     client->now_ns, surface->period_ns });
	frame = malloc(sizeof(*frame));
	if (!frame)
		return journal_leave_out(client->journal, LIMIT_OBJECTS, NULL, client->now_ns);
	*frame = (struct frame){
		.entry = { .asked_ns = still_waits ? surface->asked_ns : surface->waited_from_ns,
			   .callback_ns = still_waits ? 0 : surface->waited_until_ns,
			   .commit_ns = client->now_ns,
			   .relay_waited_ns = surface->relay_waited_ns },
		.commits_before = surface->commits,
		.cpu_wait_ns = cpu_wait_last_ns(),
		.queued = true,
		.cached = cached,
	};
	surface->waited_from_ns = surface->waited_until_ns = surface->relay_waited_ns = 0;
	take_buffer(client, surface, frame, buffer);
	*(surface->last ? &surface->last->next : &surface->first) = frame;
	surface->last = frame;
	client->frame_count++;
	if (!ask(client, surface, frame))
		settle(client, frame, ENTRY_UNOBSERVED);
}

/* Whose commit makes this surface's take effect. */
static const struct surface *committer_of(const struct surface *surface)
{
	const struct surface *committer = surface;

	for (int depth = 0; surface->parent && depth < MAX_DEPTH; depth++) {
		if (surface->synchronised)
			committer = surface->parent;
		surface = surface->parent;
	}
	return committer;
}

static void set_cached(struct client *client, struct surface *surface, bool cached)
{
	client->cached_surfaces += cached - surface->cached;
	surface->cached = cached;
}

static void release_cached(struct client *client, const struct surface *committer)
{
	for (struct surface *each = client->surfaces; each && client->cached_surfaces;
	     each = each->next) {
		if (!each->cached || committer_of(each) != committer)
			continue;
		set_cached(client, each, false);
		if (each->last && each->last->cached) {
			each->last->cached = false;
			each->last->entry.commit_ns = client->now_ns;
		}
		if (each->asked_ns)
			each->asked_ns = each->last_asked_ns = client->now_ns;
		note_waiting(client, each);
	}
}

void surface_commit(struct client *client, struct surface *surface)
{
	bool cached = committer_of(surface) != surface;

	if (root_of(surface)->ignored)
		return;
	if (surface->attached && surface->buffer)
		add_frame(client, surface, cached);
	else if (surface->attached)
		surface_hide(client, surface);
	/* Most compositors now call the last frame discarded, though they will show it. */
	else if (surface->last && !surface->last->settled)
		surface->last->doubtful = !ask(client, surface, surface->last);
	if (surface->wants_callback) {
		surface->last_asking_commit = surface->commits;
		surface->last_asked_ns = client->now_ns;
		surface->cpu_wait_ns =
			surface->asked_ns ? surface->cpu_wait_ns : cpu_wait_last_ns();
		surface->asked_ns = surface->asked_ns ?: client->now_ns;
	}
	client->committed = true;
	surface->commits++;
	surface->attached = surface->wants_callback = false;
	if (cached)
		set_cached(client, surface, true);
	else
		release_cached(client, surface);
	publish(client, surface);
}

/* Something came late. It may have been sent in time, if the relay could not run to read it. */
static void own_up_to_wait(struct surface *surface, int64_t cpu_wait_before_ns)
{
	int64_t waited_ns = cpu_wait_read_ns() - cpu_wait_before_ns;

	surface->relay_waited_ns = MAX(surface->relay_waited_ns, waited_ns);
}

void surface_called_back(struct client *client, const struct object *callback)
{
	struct surface *surface = callback->surface;

	if (!surface->asked_ns)
		return;
	surface->painted_commits = callback->commits + 1;
	if (2 * (client->now_ns - surface->asked_ns) > 3 * (surface->period_ns ?: USUAL_PERIOD_NS))
		own_up_to_wait(surface, surface->cpu_wait_ns);
	surface->cpu_wait_ns = cpu_wait_last_ns();
	if (client->now_ns - surface->asked_ns >=
	    surface->waited_until_ns - surface->waited_from_ns) {
		surface->waited_from_ns = surface->asked_ns;
		surface->waited_until_ns = client->now_ns;
	}
	surface->asked_ns =
		callback->commits >= surface->last_asking_commit ? 0 : surface->last_asked_ns;
	note_waiting(client, surface);
}

void feedback_answered(struct client *client, struct object *feedback, const struct entry *answer)
{
	struct surface *surface = feedback->surface;
	struct frame *frame = feedback->frame;

	feedback->frame = NULL;
	frame->asks--;
	frame->doubtful |= answer->kind == ENTRY_UNOBSERVED;
	if (frame->settled) {
		free_if_unused(frame);
		return;
	}
	frame->entry.answer_ns = answer->answer_ns;
	if (answer->kind == ENTRY_SHOWN) {
		if (answer->answer_ns - answer->display_ns > LATE_ANSWER_NS)
			own_up_to_wait(surface, frame->cpu_wait_ns);
		surface->period_ns = answer->period_ns;
		frame->entry.display_ns = answer->display_ns;
		frame->entry.period_ns = answer->period_ns;
		if (answer->clue_ns)
			frame->entry.clue_ns = MAX(answer->clue_ns, frame->entry.commit_ns);
		frame->entry.flags = (frame->entry.flags & ~ENTRY_UNASKED) | answer->flags;
		settle(client, frame, ENTRY_SHOWN);
	} else if (!frame->asks) {
		settle(client, frame, frame->doubtful ? ENTRY_UNOBSERVED : ENTRY_DISCARDED);
	}
	publish(client, surface);
}

void feedback_lost(struct client *client, struct object *feedback)
{
	feedback_answered(client, feedback, &(struct entry){ .kind = ENTRY_UNOBSERVED });
}

void surface_hide(struct client *client, struct surface *surface)
{
	for (struct surface *each = client->surfaces; each; each = each->next) {
		if ((each != surface && root_of(each) != surface) || each->hidden_ns ||
		    each->slot < 0)
			continue;
		each->hidden_ns = client->now_ns;
		surface_note_state(client, each, ENTRY_HIDDEN);
	}
}

void surface_set_title(struct client *client, struct surface *surface, const char *title)
{
	size_t length = strnlen(title, JOURNAL_TITLE_SIZE - 1);

	/* A long one is cut between characters. */
	while (length && (title[length] & 0xc0) == 0x80)
		length--;
	snprintf(surface->description.title, JOURNAL_TITLE_SIZE, "%.*s", (int)length, title);
	for (struct surface *each = client->surfaces; each; each = each->next) {
		if (each->slot >= 0 && root_of(each) == surface)
			describe(client, each);
	}
}

void surface_set_synchronised(struct client *client, struct surface *surface, bool synchronised)
{
	surface->synchronised = synchronised;
	release_cached(client, surface);
}

void surface_set_parent(struct client *client, struct surface *surface, struct surface *parent)
{
	surface_get(parent);
	surface_put(surface->parent);
	surface->parent = parent;
	surface_set_synchronised(client, surface, parent);
}

void surface_close(struct client *client, struct surface *surface)
{
	struct entry closed = { .kind = ENTRY_CLOSED,
				.commit_ns = surface_waiting_since_ns(surface) };
	struct surface **link = &client->surfaces;

	if (surface->closed)
		return;
	beats_close_window(client->beats, surface, client->now_ns);
	while (surface->first) {
		if (!surface->first->settled)
			surface->first->entry.flags |= ENTRY_UNANSWERED;
		publish_first(client, surface);
	}
	if (surface->slot >= 0)
		write_entry(client, surface, &closed);
	journal_end_left_out(client->journal, LIMIT_WINDOWS, &surface->left_out);
	while (*link != surface)
		link = &(*link)->next;
	*link = surface->next;
	client->surface_count--;
	set_cached(client, surface, false);
	file_drop(&surface->acquire.sync_file);
	surface_put(surface->parent);
	surface->parent = NULL;
	surface->slot = -1;
	surface->closed = true;
}
