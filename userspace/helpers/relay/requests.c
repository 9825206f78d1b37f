// SPDX-License-Identifier: MIT
#include <string.h>

#include "helpers/relay/sandbox.h"
#include "helpers/relay/surface.h"
#include "protocols/opcodes.h"

#define OPCODES 7
#define FIRST_SERVER_ID 0xff000000

struct call {
	struct client *client;
	const struct message *message;
	const uint32_t *arguments;
	/* What it was sent to, or the object that it made. */
	struct object *object;
	/* That object's. */
	struct surface *surface;
};

struct rule {
	/* The least that its arguments can take. */
	uint32_t words;
	/* What its first argument makes, which belongs to the same surface as its maker. */
	enum kind makes;
	/* Or to the surface in its second argument. */
	bool names_surface;
	/* It is called only for an object that has a surface. */
	void (*on_surface)(const struct call *call);
	void (*follow)(const struct call *call);
};

static struct surface *surface_at(const struct client *client, uint32_t id)
{
	const struct object *object = object_find(client, id);

	return object && object->kind == KIND_SURFACE ? object->surface : NULL;
}

/* A client that uses an id before it is free gets it back, if it is not in use just now. */
static struct object *make(struct client *client, uint32_t id, enum kind kind)
{
	const struct object *old = object_find(client, id);

	if (id <= DISPLAY_ID || (old && old->kind >= KIND_PRESENTATION && old->kind != KIND_SPARE))
		return NULL;
	return object_add(client, id, kind);
}

static void bind(const struct call *call)
{
	static const char *const interfaces[KIND_COUNT] = {
		[KIND_FIXES] = WL_FIXES_STRING,
		[KIND_COMPOSITOR] = WL_COMPOSITOR_STRING,
		[KIND_SUBCOMPOSITOR] = WL_SUBCOMPOSITOR_STRING,
		[KIND_SEAT] = WL_SEAT_STRING,
		[KIND_WM_BASE] = XDG_WM_BASE_STRING,
		[KIND_SHM] = WL_SHM_STRING,
		[KIND_DMABUF] = ZWP_LINUX_DMABUF_V1_STRING,
		[KIND_SYNCOBJ] = WP_LINUX_DRM_SYNCOBJ_MANAGER_V1_STRING,
		[KIND_EXPLICIT_SYNC] = ZWP_LINUX_EXPLICIT_SYNCHRONIZATION_V1_STRING,
		[KIND_SECURITY_MANAGER] = WP_SECURITY_CONTEXT_MANAGER_V1_STRING,
		[KIND_PIXEL_MANAGER] = WP_SINGLE_PIXEL_BUFFER_MANAGER_V1_STRING,
	};
	const char *name = message_string(call->message, 1);

	for (enum kind kind = 0; name && kind < KIND_COUNT; kind++) {
		if (interfaces[kind] && !strcmp(name, interfaces[kind]))
			make(call->client, call->arguments[call->message->words - 1], kind);
	}
}

static void destroy_registry(const struct call *call)
{
	const struct object *registry = object_find(call->client, call->arguments[0]);

	/* Its globals may still be on their way. */
	if (registry && registry->kind == KIND_REGISTRY)
		object_remove(call->client, registry->id);
	if (call->client->registry == call->arguments[0])
		call->client->registry = 0;
}

static void create_surface(const struct call *call)
{
	call->object->surface = surface_new(call->client, call->object->id);
}

static void attach(const struct call *call)
{
	call->surface->attached = true;
	call->surface->buffer = call->arguments[0];
}

static void frame(const struct call *call)
{
	call->surface->wants_callback = true;
	call->object->commits = call->surface->commits;
}

static void commit(const struct call *call)
{
	surface_commit(call->client, call->surface);
}

static void get_subsurface(const struct call *call)
{
	surface_set_parent(call->client, call->surface,
			   surface_at(call->client, call->arguments[2]));
}

static void destroy_subsurface(const struct call *call)
{
	surface_hide(call->client, call->surface);
	surface_set_parent(call->client, call->surface, NULL);
}

static void set_sync(const struct call *call)
{
	surface_set_synchronised(call->client, call->surface, true);
}

static void set_desync(const struct call *call)
{
	surface_set_synchronised(call->client, call->surface, false);
}

static void set_cursor(const struct call *call)
{
	struct surface *cursor = surface_at(call->client, call->arguments[1]);

	if (cursor)
		cursor->ignored = true;
}

static void pong(const struct call *call)
{
	surfaces_set_pinged(call->client, 0);
}

static void get_popup(const struct call *call)
{
	call->surface->ignored = true;
}

static void hide(const struct call *call)
{
	surface_hide(call->client, call->surface);
}

static void set_title(const struct call *call)
{
	surface_set_title(call->client, call->surface, message_string(call->message, 0) ?: "");
}

static void create_shm_buffer(const struct call *call)
{
	call->object->width = call->arguments[2];
	call->object->height = call->arguments[3];
}

static void create_pixel(const struct call *call)
{
	call->object->width = call->object->height = 1;
}

/* The planes of a buffer are rendered together, so the first stands for all. */
static void add_plane(const struct call *call)
{
	int fd = client_take_file(call->client, FILE_DMABUF);

	if (call->object->dmabuf < 0)
		call->object->dmabuf = fd;
	else
		file_drop(&fd);
}

static void create(const struct call *call)
{
	call->object->width = call->arguments[0];
	call->object->height = call->arguments[1];
}

static void create_immed(const struct call *call)
{
	struct object *params = object_find(call->client, call->message->object);

	call->object->width = call->arguments[1];
	call->object->height = call->arguments[2];
	call->object->dmabuf = params->dmabuf;
	params->dmabuf = -1;
}

/* The compositor confirms the end only of objects that the client made. */
static void destroy_buffer(const struct call *call)
{
	if (call->object->id >= FIRST_SERVER_ID)
		object_remove(call->client, call->object->id);
}

static void import_timeline(const struct call *call)
{
	int fd = client_take_file(call->client, FILE_TIMELINE);

	call->object->timeline = timeline_import(fd);
	file_drop(&fd);
}

static void set_acquire_point(const struct call *call)
{
	const struct object *timeline = object_find(call->client, call->arguments[0]);
	struct acquire *acquire = &call->surface->acquire;

	acquire->is_explicit = true;
	acquire->timeline_id = call->arguments[0];
	acquire->timeline = timeline ? timeline->timeline : 0;
	acquire->point = (uint64_t)call->arguments[1] << 32 | call->arguments[2];
}

static void set_acquire_fence(const struct call *call)
{
	struct acquire *acquire = &call->surface->acquire;

	file_drop(&acquire->sync_file);
	acquire->is_explicit = true;
	acquire->sync_file = client_take_file(call->client, FILE_SYNC_FILE);
}

static void create_listener(const struct call *call)
{
	struct client *client = call->client;

	if (client->sandboxes && !sandboxes_adopt(client->sandboxes, client->to_server))
		note_bypass(client->journal, BYPASS_FEW_FILES);
}

/* By kind and opcode. A file takes no room in a message. */
/* clang-format off */
static const struct rule rules[KIND_COUNT][OPCODES] = {
	[KIND_DISPLAY][WL_DISPLAY_SYNC] = { 1, .makes = KIND_CALLBACK },
	[KIND_DISPLAY][WL_DISPLAY_GET_REGISTRY] = { 1, .makes = KIND_REGISTRY },
	[KIND_REGISTRY][WL_REGISTRY_BIND] = { 5, .follow = bind },
	[KIND_FIXES][WL_FIXES_DESTROY_REGISTRY] = { 1, .follow = destroy_registry },
	[KIND_COMPOSITOR][WL_COMPOSITOR_CREATE_SURFACE] =
		{ 1, KIND_SURFACE, .follow = create_surface },
	[KIND_SURFACE][WL_SURFACE_ATTACH] = { 3, .on_surface = attach },
	[KIND_SURFACE][WL_SURFACE_FRAME] = { 1, KIND_CALLBACK, .on_surface = frame },
	[KIND_SURFACE][WL_SURFACE_COMMIT] = { 0, .on_surface = commit },
	[KIND_SUBCOMPOSITOR][WL_SUBCOMPOSITOR_GET_SUBSURFACE] =
		{ 3, KIND_SUBSURFACE, true, .on_surface = get_subsurface },
	[KIND_SUBSURFACE][WL_SUBSURFACE_DESTROY] = { 0, .on_surface = destroy_subsurface },
	[KIND_SUBSURFACE][WL_SUBSURFACE_SET_SYNC] = { 0, .on_surface = set_sync },
	[KIND_SUBSURFACE][WL_SUBSURFACE_SET_DESYNC] = { 0, .on_surface = set_desync },
	[KIND_SEAT][WL_SEAT_GET_POINTER] = { 1, .makes = KIND_POINTER },
	[KIND_POINTER][WL_POINTER_SET_CURSOR] = { 4, .follow = set_cursor },
	[KIND_WM_BASE][XDG_WM_BASE_GET_XDG_SURFACE] =
		{ 2, KIND_XDG_SURFACE, .names_surface = true },
	[KIND_WM_BASE][XDG_WM_BASE_PONG] = { 1, .follow = pong },
	[KIND_XDG_SURFACE][XDG_SURFACE_GET_TOPLEVEL] = { 1, .makes = KIND_TOPLEVEL },
	[KIND_XDG_SURFACE][XDG_SURFACE_GET_POPUP] = { 3, .on_surface = get_popup },
	[KIND_TOPLEVEL][XDG_TOPLEVEL_DESTROY] = { 0, .on_surface = hide },
	[KIND_TOPLEVEL][XDG_TOPLEVEL_SET_TITLE] = { 1, .on_surface = set_title },
	[KIND_SHM][WL_SHM_CREATE_POOL] = { 2, .makes = KIND_POOL },
	[KIND_POOL][WL_SHM_POOL_CREATE_BUFFER] =
		{ 6, KIND_SHM_BUFFER, .follow = create_shm_buffer },
	[KIND_DMABUF][ZWP_LINUX_DMABUF_V1_CREATE_PARAMS] = { 1, .makes = KIND_PARAMS },
	[KIND_DMABUF][ZWP_LINUX_DMABUF_V1_GET_DEFAULT_FEEDBACK] =
		{ 1, .makes = KIND_DMABUF_FEEDBACK },
	[KIND_DMABUF][ZWP_LINUX_DMABUF_V1_GET_SURFACE_FEEDBACK] =
		{ 2, .makes = KIND_DMABUF_FEEDBACK },
	[KIND_PARAMS][ZWP_LINUX_BUFFER_PARAMS_V1_ADD] = { 5, .follow = add_plane },
	[KIND_PARAMS][ZWP_LINUX_BUFFER_PARAMS_V1_CREATE] = { 4, .follow = create },
	[KIND_PARAMS][ZWP_LINUX_BUFFER_PARAMS_V1_CREATE_IMMED] =
		{ 5, KIND_DMABUF_BUFFER, .follow = create_immed },
	[KIND_DMABUF_BUFFER][WL_BUFFER_DESTROY] = { 0, .follow = destroy_buffer },
	[KIND_SYNCOBJ][WP_LINUX_DRM_SYNCOBJ_MANAGER_V1_GET_SURFACE] =
		{ 2, KIND_SYNCOBJ_SURFACE, .names_surface = true },
	[KIND_SYNCOBJ][WP_LINUX_DRM_SYNCOBJ_MANAGER_V1_IMPORT_TIMELINE] =
		{ 1, KIND_TIMELINE, .follow = import_timeline },
	[KIND_SYNCOBJ_SURFACE][WP_LINUX_DRM_SYNCOBJ_SURFACE_V1_SET_ACQUIRE_POINT] =
		{ 3, .on_surface = set_acquire_point },
	[KIND_EXPLICIT_SYNC][ZWP_LINUX_EXPLICIT_SYNCHRONIZATION_V1_GET_SYNCHRONIZATION] =
		{ 2, KIND_SYNC_SURFACE, .names_surface = true },
	[KIND_SYNC_SURFACE][ZWP_LINUX_SURFACE_SYNCHRONIZATION_V1_SET_ACQUIRE_FENCE] =
		{ 0, .on_surface = set_acquire_fence },
	[KIND_SECURITY_MANAGER][WP_SECURITY_CONTEXT_MANAGER_V1_CREATE_LISTENER] =
		{ 1, .follow = create_listener },
	[KIND_PIXEL_MANAGER][WP_SINGLE_PIXEL_BUFFER_MANAGER_V1_CREATE_U32_RGBA_BUFFER] =
		{ 5, KIND_SHM_BUFFER, .follow = create_pixel },
};
/* clang-format on */

/* Returns whether the call goes on, now with the new object. */
static bool make_for(struct call *call, const struct rule *rule)
{
	struct surface *surface = rule->names_surface ?
					  surface_at(call->client, call->arguments[1]) :
					  call->object->surface;

	if (call->arguments[0] == call->object->id)
		return false;
	/* The new object may replace one that holds the surface. */
	surface_get(surface);
	call->object = make(call->client, call->arguments[0], rule->makes);
	if (call->object)
		call->object->surface = surface;
	else
		surface_put(surface);
	return call->object;
}

static void count_frames_of_unfollowed(const struct call *call)
{
	struct object *object = call->object;

	if (call->message->opcode == WL_SURFACE_ATTACH) {
		object->has_buffer = call->arguments[0];
	} else if (call->message->opcode == WL_SURFACE_COMMIT && object->has_buffer) {
		object->has_buffer = false;
		journal_leave_out(call->client->journal, LIMIT_SURFACES, &object->left_out,
				  call->client->now_ns);
	}
}

void follow_request(struct client *client, const struct message *message)
{
	struct call call = { .client = client,
			     .message = message,
			     .arguments = message->arguments,
			     .object = object_find(client, message->object) };
	const struct rule *rule;

	if (!call.object || message->opcode >= OPCODES)
		return;
	rule = &rules[call.object->kind][message->opcode];
	if (message->words < rule->words || (rule->makes && !make_for(&call, rule)))
		return;
	call.surface = call.object->surface;
	if (rule->follow)
		rule->follow(&call);
	else if (rule->on_surface && call.surface && !call.surface->closed)
		rule->on_surface(&call);
	else if (call.object->kind == KIND_SURFACE && !call.surface)
		count_frames_of_unfollowed(&call);
}
