/* SPDX-License-Identifier: MIT */
/* Keeps the latest evidence and probes, for the frames that follow them. Zeroed, it is empty. */
#ifndef CLI_ANALYSIS_STORE_H
#define CLI_ANALYSIS_STORE_H

#include "cli/event/event.h"

#define EVIDENCE_KEPT 256
#define PROBES_KEPT 256

/* An evidence line, with the lines that belong to it. */
struct evidence_set {
	struct evidence head;
	struct process_evidence rivals[MAX_RIVALS];
	struct thread_evidence threads[];
};

struct kept_probe {
	int64_t card, to_ns;
	struct probe probe;
};

struct store {
	/* Two rings, which are NULL until they are needed. */
	struct evidence_set **sets;
	struct kept_probe *probes;
	uint64_t set_count, probe_count;
	/* The lines that wait for their evidence line. */
	struct evidence_set *draft;
	/* When a quota was last seen to run out, or 0. */
	int64_t throttled_ns;
	/* Late frames that the sampler had to pass over, and whether it left threads out. */
	int64_t skipped;
	bool lacks_threads;
	char **names;
	size_t name_count, name_capacity;
};

/* Takes a probe or any line of evidence. Returns the set that it completes, or NULL. */
const struct evidence_set *store_add(struct store *store, const struct event *event);
/* A copy that lasts as long as the store. It is NULL for "", and past a thousand names. */
const char *store_name(struct store *store, const char *name);
void store_free(struct store *store);

/* The newest is 0. They return NULL past the oldest. */
static inline const struct evidence_set *store_set(const struct store *store, uint64_t age)
{
	return age < store->set_count && age < EVIDENCE_KEPT ?
		       store->sets[(store->set_count - 1 - age) % EVIDENCE_KEPT] :
		       NULL;
}

static inline const struct kept_probe *store_probe(const struct store *store, uint64_t age)
{
	return age < store->probe_count && age < PROBES_KEPT ?
		       &store->probes[(store->probe_count - 1 - age) % PROBES_KEPT] :
		       NULL;
}

static inline size_t evidence_set_size(int64_t threads)
{
	return sizeof(struct evidence_set) + (size_t)threads * sizeof(struct thread_evidence);
}

#endif
