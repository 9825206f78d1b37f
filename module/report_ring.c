// SPDX-License-Identifier: GPL-2.0
#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/vmalloc.h>

#include "report_ring.h"

/* A user's first report allocates the bytes, and in one piece that would hold the CPU too long. */
#define PS_CHUNK_BYTES SZ_4K
#define PS_CHUNKS (PS_REPORT_RING_BYTES / PS_CHUNK_BYTES)

static_assert(sizeof(struct presentstat_report_record) <= PS_CHUNK_BYTES);

struct ps_report_slot {
	s64 time_ns;
	u32 offset;
	u32 size;
	kuid_t owner;
};

struct ps_report_storage {
	struct ps_report_slot slots[PS_REPORT_RING_RECORDS];
	u8 *chunks[PS_CHUNKS];
};

static void ps_report_storage_free(struct ps_report_storage *storage)
{
	unsigned int i;

	for (i = 0; i < PS_CHUNKS; i++)
		kfree(storage->chunks[i]);
	vfree(storage);
}

static struct ps_report_storage *ps_report_storage_alloc(void)
{
	struct ps_report_storage *storage = vzalloc(sizeof(*storage));
	unsigned int i;

	if (!storage)
		return NULL;

	for (i = 0; i < PS_CHUNKS; i++) {
		cond_resched();
		storage->chunks[i] = kzalloc(PS_CHUNK_BYTES, GFP_KERNEL);
		if (!storage->chunks[i]) {
			ps_report_storage_free(storage);
			return NULL;
		}
	}
	return storage;
}

void ps_report_ring_fini(struct ps_report_ring *ring)
{
	if (ring->storage)
		ps_report_storage_free(ring->storage);
}

static u8 *ps_report_bytes(const struct ps_report_ring *ring, u32 offset)
{
	return ring->storage->chunks[offset / PS_CHUNK_BYTES % PS_CHUNKS] + offset % PS_CHUNK_BYTES;
}

static struct ps_report_slot *ps_report_slot(const struct ps_report_ring *ring, u64 sequence)
{
	return &ring->storage->slots[sequence % PS_REPORT_RING_RECORDS];
}

/* How much of a record lies before the end of its chunk; the rest is in the next one. */
static u32 ps_first_part(const struct ps_report_slot *slot)
{
	return min_t(u32, slot->size, PS_CHUNK_BYTES - slot->offset % PS_CHUNK_BYTES);
}

/* Gives @record its sequence. Records must come in order of time. */
int ps_report_ring_push(struct ps_report_ring *ring, struct presentstat_report_record *record,
			kuid_t owner)
{
	u32 end = ring->head_offset + record->header.size, first;
	struct ps_report_slot *slot;

	if (!ring->storage)
		ring->storage = ps_report_storage_alloc();
	if (!ring->storage)
		return -ENOMEM;

	while (ring->oldest < ring->head &&
	       (ring->head - ring->oldest == PS_REPORT_RING_RECORDS ||
		end - ps_report_slot(ring, ring->oldest)->offset > PS_REPORT_RING_BYTES))
		ring->oldest++;

	record->header.sequence = ring->head;
	slot = ps_report_slot(ring, ring->head++);
	*slot = (struct ps_report_slot) {
		.time_ns = record->header.time_ns,
		.offset = ring->head_offset,
		.size = record->header.size,
		.owner = owner,
	};
	first = ps_first_part(slot);
	memcpy(ps_report_bytes(ring, slot->offset), record, first);
	memcpy(ps_report_bytes(ring, slot->offset + first), (u8 *)record + first,
	       slot->size - first);
	ring->head_offset = end;
	return 0;
}

/* Returns false for a record that is overwritten or not yet written. @copy may be NULL. */
bool ps_report_ring_get(const struct ps_report_ring *ring, u64 sequence,
			struct presentstat_report_record *copy, kuid_t *owner, s64 *time_ns)
{
	const struct ps_report_slot *slot;
	u32 first;

	if (sequence < ring->oldest || sequence >= ring->head)
		return false;

	slot = ps_report_slot(ring, sequence);
	*owner = slot->owner;
	*time_ns = slot->time_ns;
	if (copy) {
		first = ps_first_part(slot);
		memcpy(copy, ps_report_bytes(ring, slot->offset), first);
		memcpy((u8 *)copy + first, ps_report_bytes(ring, slot->offset + first),
		       slot->size - first);
	}
	return true;
}
