// SPDX-License-Identifier: GPL-2.0
#include <linux/sched.h>

#include "stream.h"

void ps_stream_init(struct ps_stream *stream, struct ps_crtc *crtc, bool reports)
{
	stream->crtc = crtc;
	stream->reports = reports;
	stream->first_live = ps_stream_look(stream, 0, NULL).head;
	stream->next = stream->first_live;
}

/* Interrupts are off for no longer than one record takes to copy. */
static struct ps_lookup ps_look_at_present(struct ps_crtc *crtc, u64 sequence,
					   union ps_record *copy)
{
	const struct ps_ring *ring = &crtc->tracker.ring;
	const struct ps_entry *entry;
	struct ps_lookup seen = {};

	raw_spin_lock_irq(&crtc->lock);
	seen.oldest = ps_ring_oldest(ring);
	seen.head = ring->head;
	entry = ps_ring_get(ring, sequence);
	if (entry) {
		seen.found = true;
		seen.owner = entry->uid;
		seen.time_ns = entry->header.time_ns;
		if (copy)
			copy->entry = *entry;
	}
	raw_spin_unlock_irq(&crtc->lock);
	return seen;
}

static struct ps_lookup ps_look_at_report(struct ps_crtc *crtc, u64 sequence,
					  union ps_record *copy)
{
	struct ps_lookup seen = {};

	mutex_lock(&crtc->report_lock);
	seen.oldest = crtc->reports.oldest;
	seen.head = crtc->reports.head;
	seen.found = ps_report_ring_get(&crtc->reports, sequence, copy ? &copy->report : NULL,
					&seen.owner, &seen.time_ns);
	mutex_unlock(&crtc->report_lock);
	return seen;
}

/* @copy may be NULL. Every walk of a ring comes through here, so this is where it yields. */
struct ps_lookup ps_stream_look(struct ps_stream *stream, u64 sequence, union ps_record *copy)
{
	cond_resched();
	return stream->reports ? ps_look_at_report(stream->crtc, sequence, copy) :
				 ps_look_at_present(stream->crtc, sequence, copy);
}
