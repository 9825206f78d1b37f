// SPDX-License-Identifier: MIT
#include <presentstat.h>
#include <stdlib.h>
#include <string.h>

#include "helpers/relay/surface.h"

struct object *object_add(struct client *client, uint32_t id, enum kind kind)
{
	struct object **bucket = &client->objects[id % OBJECT_BUCKETS], *object;
	bool is_own = kind >= KIND_PRESENTATION;
	unsigned int most = kind == KIND_SURFACE || kind == KIND_COMPOSITOR ? MAX_COUNTING_OBJECTS :
									      MAX_OBJECTS;

	object_remove(client, id);
	object = is_own || client->object_count < most ? malloc(sizeof(*object)) : NULL;
	if (!object) {
		journal_leave_out(client->journal, LIMIT_OBJECTS, NULL, client->now_ns);
		return NULL;
	}
	*object = (struct object){ .id = id, .kind = kind, .next = *bucket, .dmabuf = -1 };
	(*(is_own ? &client->own_count : &client->object_count))++;
	return *bucket = object;
}

void object_remove(struct client *client, uint32_t id)
{
	struct object **link = &client->objects[id % OBJECT_BUCKETS], *object;

	while (*link && (*link)->id != id)
		link = &(*link)->next;
	object = *link;
	if (!object)
		return;
	*link = object->next;
	(*(object->kind >= KIND_PRESENTATION ? &client->own_count : &client->object_count))--;
	client->answered_count -= object->kind == KIND_ANSWERED;
	if (object->frame)
		feedback_lost(client, object);
	if (object->kind == KIND_SURFACE && object->surface)
		surface_close(client, object->surface);
	journal_end_left_out(client->journal, LIMIT_SURFACES, &object->left_out);
	surface_put(object->surface);
	file_drop(&object->dmabuf);
	timeline_release(object->timeline);
	free(object);
}

static void drop_first_files(struct client *client, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		file_drop(&client->files[i].fd);
	client->file_count -= count;
	memmove(client->files, client->files + count, client->file_count * sizeof(*client->files));
}

void client_free(struct client *client)
{
	while (client->surfaces)
		surface_close(client, client->surfaces);
	for (int bucket = 0; bucket < OBJECT_BUCKETS; bucket++) {
		while (client->objects[bucket])
			object_remove(client, client->objects[bucket]->id);
	}
	drop_first_files(client, client->file_count);
}

void client_note_files(struct client *client, const int *fds, size_t count)
{
	for (size_t i = 0; i < count && client->file_count < MAX_FILES; i++) {
		enum file_kind kind = file_kind_of(fds[i]);

		if (kind == FILE_OTHER)
			continue;
		client->files[client->file_count].kind = kind;
		client->files[client->file_count++].fd = file_keep(fds[i]);
	}
}

int client_take_file(struct client *client, enum file_kind kind)
{
	for (unsigned int i = 0; i < client->file_count; i++) {
		int fd = client->files[i].fd;

		if (client->files[i].kind != kind)
			continue;
		client->old_files -= i < client->old_files;
		memmove(client->files + i, client->files + i + 1,
			(--client->file_count - i) * sizeof(*client->files));
		return fd;
	}
	return -1;
}

void note_bypass(struct journal *journal, enum journal_bypass why)
{
	if (!journal->bypassed_ns[why])
		journal->bypassed_ns[why] = presentstat_now_ns();
}

void client_age_files(struct client *client)
{
	if (client->old_files)
		drop_first_files(client, client->old_files);
	client->old_files = client->file_count;
}
