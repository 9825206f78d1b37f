/* SPDX-License-Identifier: GPL-2.0 */
/* The history of one CRTC. It knows no readers and no locks: its owner serialises. */
#ifndef PS_RING_H
#define PS_RING_H

#include <linux/presentstat.h>
#include <linux/uidgid.h>

/* Positions among the probes that the card keeps. Few commits have any, so they lie apart. */
struct ps_probe_span {
	u32 first;
	u32 count;
};

/**
 * struct ps_entry - a record, with what decides who may read it
 * @header: common to all records
 * @present: pids are those of the initial namespace
 * @cpu: the tail of @present
 * @epoch: an epoch record
 * @uid: the submitter's; invalid for a record that is nobody's
 * @completer_uid: that of the thread in present.completer_tid
 * @probes: those that delayed the commit
 */
struct ps_entry {
	union {
		struct presentstat_record header;
		struct {
			struct presentstat_present present;
			struct presentstat_cpu_times cpu;
		};
		struct presentstat_epoch epoch;
	};
	kuid_t uid;
	kuid_t completer_uid;
	struct ps_probe_span probes;
};

struct ps_ring {
	struct ps_entry *entries;
	u64 head;	/* the sequence of the next record */
	u32 capacity;	/* a power of two */
};

int ps_ring_init(struct ps_ring *ring, u32 capacity);
void ps_ring_fini(struct ps_ring *ring);
void ps_ring_push(struct ps_ring *ring, const struct ps_entry *entry);
const struct ps_entry *ps_ring_get(const struct ps_ring *ring, u64 sequence);

static inline u64 ps_ring_oldest(const struct ps_ring *ring)
{
	return ring->head > ring->capacity ? ring->head - ring->capacity : 0;
}

#endif
