// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "cli/analysis/store.h"
#include "cli/util/buffer.h"

#define MAX_NAMES 1024

static void add_probe(struct store *store, const struct event *event)
{
	if (event->probe.held_up <= 0 && event->probe.by_submitter <= 0)
		return;
	store->probes = store->probes ?: must(calloc(PROBES_KEPT, sizeof(*store->probes)));
	store->probes[store->probe_count++ % PROBES_KEPT] =
		(struct kept_probe){ event->subject.card, event->time_ns, event->probe };
}

static bool rises(const int64_t values[MOMENT_COUNT])
{
	return values[MOMENT_BASE] <= values[MOMENT_DUE] &&
	       values[MOMENT_DUE] <= values[MOMENT_CAME] &&
	       values[MOMENT_CAME] <= values[MOMENT_AFTER];
}

/* The rules take it that time runs forward, and that only the late frame came in a delay. */
static bool is_sound(const struct evidence *head, const struct thread_evidence *threads)
{
	bool sound = head->usual_ns && rises(head->times_ns) && rises(head->frames) &&
		     (head->is_slow || gain(head->frames, MOMENT_DUE, MOMENT_CAME) <= 1);

	for (int i = 0; i < MAX_LOOKS && head->looks_ns[i]; i++)
		sound &= head->looks_ns[i] >=
			 (i ? head->looks_ns[i - 1] : head->times_ns[MOMENT_DUE]);
	for (int i = 0; i < head->threads; i++)
		sound &= rises(threads[i].ran_ns) && rises(threads[i].waited_ns) &&
			 rises(threads[i].slices);
	return sound;
}

/* One that lacks lines may lack the second candidate, so it is of no use. */
static const struct evidence_set *complete(struct store *store, const struct evidence *head)
{
	struct evidence_set *draft = store->draft, **place;
	bool is_whole = draft->head.threads == head->threads &&
			draft->head.rivals == head->rivals && head->threads <= MAX_THREADS_GIVEN &&
			head->rivals <= MAX_RIVALS;

	draft->head = (struct evidence){};
	store->skipped = MIN(store->skipped + head->skipped, EVENT_MAX_VALUE);
	store->lacks_threads |= head->lacks_threads;
	if (head->throttled_ns[MOMENT_AFTER])
		store->throttled_ns = head->times_ns[MOMENT_AFTER];
	if (!is_whole || !is_sound(head, draft->threads))
		return NULL;
	store->sets = store->sets ?: must(calloc(EVIDENCE_KEPT, sizeof(void *)));
	place = &store->sets[store->set_count++ % EVIDENCE_KEPT];
	*place = must(realloc(*place, evidence_set_size(head->threads)));
	memcpy(*place, draft, evidence_set_size(head->threads));
	(*place)->head = *head;
	return *place;
}

const struct evidence_set *store_add(struct store *store, const struct event *event)
{
	struct evidence_set *draft;

	if (event->kind == EVENT_PROBE) {
		add_probe(store, event);
		return NULL;
	}
	draft = store->draft =
		store->draft ?: must(calloc(1, evidence_set_size(MAX_THREADS_GIVEN)));
	if (draft->head.from_ns != event->time_ns)
		draft->head = (struct evidence){ .from_ns = event->time_ns };
	if (event->kind == EVENT_EVIDENCE)
		return complete(store, &event->evidence);
	if (event->kind == EVENT_EVIDENCE_THREAD)
		draft->threads[draft->head.threads++ % MAX_THREADS_GIVEN] = event->thread;
	else
		draft->rivals[draft->head.rivals++ % MAX_RIVALS] = event->rival;
	return NULL;
}

const char *store_name(struct store *store, const char *name)
{
	for (size_t i = 0; i < store->name_count; i++) {
		if (!strcmp(store->names[i], name))
			return store->names[i];
	}
	if (!name[0] || store->name_count == MAX_NAMES)
		return NULL;
	store->names =
		array_grow(store->names, store->name_count, &store->name_capacity, sizeof(void *));
	return store->names[store->name_count++] = must(strdup(name));
}

void store_free(struct store *store)
{
	for (uint64_t i = 0; i < MIN(store->set_count, EVIDENCE_KEPT); i++)
		free(store->sets[i]);
	for (size_t i = 0; i < store->name_count; i++)
		free(store->names[i]);
	free(store->sets);
	free(store->probes);
	free(store->draft);
	free(store->names);
}
