// SPDX-License-Identifier: GPL-2.0
#include <linux/gfp.h>
#include <linux/pid_namespace.h>
#include <linux/poll.h>
#include <linux/sched/signal.h>
#include <linux/timekeeping.h>
#include <linux/uaccess.h>
#include <linux/wait.h>

#include "probe.h"
#include "reader.h"

#define PS_KNOWN_TYPES \
	(PS_PRESENT_TYPES | PS_REPORT_TYPES | PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_LOST))

static unsigned int ps_stream_count(const struct ps_card *card)
{
	return 2 * card->info.crtc_count;
}

static bool ps_is_followed(const struct ps_reader *reader, const struct ps_stream *stream)
{
	return (reader->crtc_mask & BIT(stream->crtc - reader->card->crtcs)) &&
	       (!stream->reports || (reader->type_mask & PS_REPORT_TYPES));
}

static u64 ps_stream_head(const struct ps_stream *stream)
{
	return stream->reports ? READ_ONCE(stream->crtc->reports.head) :
				 READ_ONCE(stream->crtc->tracker.ring.head);
}

static bool ps_stream_is_due(const struct ps_sleeper *sleeper)
{
	const struct ps_reader *reader = container_of(sleeper->queue, struct ps_reader, queue);
	const struct ps_stream *stream = container_of(sleeper, struct ps_stream, sleeper);
	const struct ps_tracker *tracker = &stream->crtc->tracker;
	u64 written = ps_stream_head(stream) - stream->armed_head;

	/* The wake-up itself would date the record. */
	if (ps_reader_is_denied(reader))
		return READ_ONCE(reader->card->gone);
	if (stream->reports ||
	    (READ_ONCE(reader->type_mask) & PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_PRESENT)))
		return written;
	/* It has to step over the presents that it leaves out, before they count as lost. */
	return READ_ONCE(tracker->stats.epoch) != stream->armed_epoch ||
	       written >= tracker->ring.capacity / 2;
}

/* Call before looking at the rings: the next record after that wakes the file's queue. */
static void ps_reader_arm(struct ps_reader *reader)
{
	unsigned int i;

	for (i = 0; i < ps_stream_count(reader->card); i++) {
		struct ps_stream *stream = &reader->streams[i];

		if (!ps_is_followed(reader, stream) || !list_empty_careful(&stream->sleeper.link))
			continue;
		stream->armed_head = ps_stream_head(stream);
		stream->armed_epoch = READ_ONCE(stream->crtc->tracker.stats.epoch);
		ps_waitlist_arm(&stream->crtc->waitlist, &stream->sleeper);
	}
}

/* Without the reader's lock, which a user can hold for ever in a page fault. */
static void ps_reader_set_denied(struct ps_grant *grant, bool denied)
{
	struct ps_reader *reader = container_of(grant, struct ps_reader, grant);
	struct ps_crtc *crtc;
	unsigned int i;

	/* devtmpfs takes all rights from a node that it removes, but the last records are owed. */
	if (READ_ONCE(reader->card->gone))
		return;

	for (i = 0; !denied && i < ps_stream_count(reader->card); i++)
		WRITE_ONCE(reader->streams[i].first_live, ps_stream_head(&reader->streams[i]));
	/* What was written meanwhile must have become history before it can be read. */
	smp_store_release(&grant->denied, denied);

	ps_queue_wake(&reader->queue);
	ps_for_each_crtc(reader->card, crtc)
		ps_waitlist_kick(&crtc->waitlist);
}

static size_t ps_reader_size(const struct ps_card *card)
{
	return sizeof(struct ps_reader) + ps_stream_count(card) * sizeof(struct ps_stream);
}

struct ps_reader *ps_reader_create(struct ps_card *card, struct file *file)
{
	struct ps_reader *reader;
	unsigned int i;
	int ret;

	/*
	 * Not kmalloc: freeing the large slabs of many files makes the page allocator
	 * empty this CPU's lists in one go, with interrupts off.
	 */
	reader = alloc_pages_exact(ps_reader_size(card), GFP_KERNEL_ACCOUNT | __GFP_ZERO);
	if (!reader)
		return ERR_PTR(-ENOMEM);

	reader->card = card;
	reader->viewer = ps_viewer_current();
	reader->crtc_mask = U32_MAX;
	reader->type_mask = U32_MAX;
	ps_queue_init(&reader->queue);
	mutex_init(&reader->blocking);
	mutex_init(&reader->lock);
	for (i = 0; i < ps_stream_count(card); i++) {
		struct ps_stream *stream = &reader->streams[i];

		ps_stream_init(stream, &card->crtcs[i / 2], i % 2);
		INIT_LIST_HEAD(&stream->sleeper.link);
		stream->sleeper.queue = &reader->queue;
		stream->sleeper.is_due = ps_stream_is_due;
	}

	ret = ps_grant_open(&reader->grant, file, ps_reader_set_denied);
	if (ret) {
		free_pages_exact(reader, ps_reader_size(card));
		return ERR_PTR(ret);
	}
	return reader;
}

void ps_reader_destroy(struct ps_reader *reader)
{
	unsigned int i;

	ps_grant_close(&reader->grant);
	for (i = 0; i < ps_stream_count(reader->card); i++)
		ps_waitlist_disarm(&reader->streams[i].crtc->waitlist, &reader->streams[i].sleeper);
	mutex_destroy(&reader->lock);
	mutex_destroy(&reader->blocking);
	free_pages_exact(reader, ps_reader_size(reader->card));
}

static bool ps_is_withheld(struct ps_reader *reader, struct ps_stream *stream, u64 sequence)
{
	struct ps_lookup seen = ps_stream_look(stream, sequence, NULL);

	return seen.found && !ps_reader_may_read(reader, stream, sequence, seen.owner);
}

/* Stands for the records from the stream's position up to @end. */
static u64 ps_make_lost(struct ps_reader *reader, struct ps_stream *stream, u64 end, u32 reason)
{
	reader->out.lost = (struct presentstat_lost) {
		.header = {
			.type = PRESENTSTAT_RECORD_LOST,
			.size = sizeof(reader->out.lost),
			.crtc_id = stream->crtc->tracker.stats.crtc_id,
			.sequence = stream->next,
			.time_ns = ktime_get_ns(),
		},
		.count = end - stream->next,
		.reason = reason,
		.types = stream->reports ? PS_REPORT_TYPES : PS_PRESENT_TYPES,
	};
	return reader->out.lost.count;
}

static u64 ps_make_withheld(struct ps_reader *reader, struct ps_stream *stream)
{
	u64 end = stream->next + 1;

	while (ps_is_withheld(reader, stream, end))
		end++;
	return ps_make_lost(reader, stream, end, PRESENTSTAT_LOST_WITHHELD);
}

/* The tail takes the place of what is private in the entry, so this comes last. */
static void ps_append_probes(struct ps_reader *reader, struct pid_namespace *ns)
{
	struct presentstat_probed_record *out = &reader->out.probed;
	struct ps_probe_span span = reader->out.entry.probes;
	struct ps_probe probe;

	if (!span.count || !ps_viewer_knows(&reader->viewer, reader->out.entry.uid))
		return;

	memset_after(out, 0, record);
	while (span.count--) {
		if (!ps_probe_get(reader->card, span.first++, &probe))
			continue;
		ps_viewer_redact_probe(&reader->viewer, ns, &probe);
		out->probes[out->probe_count++] = probe.facts;
		reader->out.header.size = sizeof(*out);
	}
}

/*
 * Moves past what the filter leaves out, and makes the next record. Returns how
 * far the stream moves once that is delivered, or 0 if there is none.
 */
static u64 ps_peek_stream(struct ps_reader *reader, struct ps_stream *stream)
{
	struct pid_namespace *ns = task_active_pid_ns(current);
	struct ps_lookup seen;

	if (!ps_is_followed(reader, stream) || ps_reader_is_denied(reader))
		return 0;

	for (;; stream->next++) {
		seen = ps_stream_look(stream, stream->next, &reader->out);
		if (stream->next < seen.oldest)
			return ps_make_lost(reader, stream, seen.oldest, PRESENTSTAT_LOST_OVERRUN);
		if (!seen.found)
			return 0;
		if (!ps_reader_may_read(reader, stream, stream->next, seen.owner))
			return ps_make_withheld(reader, stream);
		if (reader->type_mask & PRESENTSTAT_TYPE_BIT(reader->out.header.type))
			break;
	}

	if (stream->reports) {
		ps_viewer_redact_report(&reader->viewer, ns, &reader->out.report, seen.owner);
	} else {
		ps_viewer_redact(&reader->viewer, ns, &reader->out.entry);
		ps_append_probes(reader, ns);
	}
	return 1;
}

static void ps_next_turn(struct ps_reader *reader)
{
	reader->turn = (reader->turn + 1) % ps_stream_count(reader->card);
}

/* As ps_peek_stream(), for the first stream in turn that has a record; the turn stays there. */
static u64 ps_peek(struct ps_reader *reader)
{
	unsigned int i;

	for (i = 0; i < ps_stream_count(reader->card); i++) {
		u64 step = ps_peek_stream(reader, &reader->streams[reader->turn]);

		/* Access can go during the look, and even a lost record would count frames. */
		if (ps_reader_is_denied(reader))
			return 0;
		if (step)
			return step;
		ps_next_turn(reader);
	}
	return 0;
}

/* Returns 0 if there is nothing to read. */
static ssize_t ps_deliver(struct ps_reader *reader, char __user *buffer, size_t size)
{
	size_t done = 0;
	u64 step;

	while ((step = ps_peek(reader))) {
		size_t length = min_t(size_t, reader->out.header.size, sizeof(reader->out));

		if (length > size - done)
			return done ?: -EINVAL;
		if (copy_to_user(buffer + done, &reader->out, length))
			return done ?: -EFAULT;
		done += length;
		reader->streams[reader->turn].next += step;
		ps_next_turn(reader);
	}
	return done;
}

static bool ps_card_is_gone(const struct ps_card *card)
{
	/* Pairs with ps_card_retire(). Ask before looking at the rings, or their end is missed. */
	return smp_load_acquire(&card->gone);
}

static ssize_t ps_try_read(struct ps_reader *reader, char __user *buffer, size_t size, bool arm)
{
	bool gone;
	ssize_t ret;

	if (mutex_lock_interruptible(&reader->lock))
		return -ERESTARTSYS;
	if (arm)
		ps_reader_arm(reader);
	gone = ps_card_is_gone(reader->card);
	ret = ps_deliver(reader, buffer, size);
	mutex_unlock(&reader->lock);

	if (ret)
		return ret;
	if (gone)
		return -ENODEV;
	return ps_reader_is_denied(reader) ? -EACCES : -EAGAIN;
}

static ssize_t ps_blocking_read(struct ps_reader *reader, char __user *buffer, size_t size)
{
	DEFINE_WAIT_FUNC(wait, woken_wake_function);
	ssize_t ret;

	if (mutex_lock_interruptible(&reader->blocking))
		return -ERESTARTSYS;
	add_wait_queue(&reader->queue.reader, &wait);
	while ((ret = ps_try_read(reader, buffer, size, true)) == -EAGAIN) {
		if (signal_pending(current)) {
			ret = -ERESTARTSYS;
			break;
		}
		wait_woken(&wait, TASK_INTERRUPTIBLE, MAX_SCHEDULE_TIMEOUT);
	}
	remove_wait_queue(&reader->queue.reader, &wait);
	mutex_unlock(&reader->blocking);
	return ret;
}

ssize_t ps_reader_read(struct ps_reader *reader, char __user *buffer, size_t size, bool nonblock)
{
	ssize_t ret = ps_try_read(reader, buffer, size, false);

	if (ret != -EAGAIN || nonblock)
		return ret;
	ret = ps_grant_add_waiter(&reader->grant);
	if (ret)
		return ret;
	ret = ps_blocking_read(reader, buffer, size);
	ps_grant_remove_waiter(&reader->grant);
	return ret;
}

__poll_t ps_reader_poll(struct ps_reader *reader, struct poll_table_struct *table)
{
	__poll_t events = 0;

	mutex_lock(&reader->lock);
	/* epoll ignores the first answer and asks again, without saying who it is. */
	if (reader->overfull || (table && table->_qproc))
		reader->overfull = !ps_queue_add_poller(&reader->queue, reader->grant.file, table);
	if (reader->overfull)
		events = EPOLLERR;
	if (ps_queue_has_pollers(&reader->queue))
		ps_reader_arm(reader);

	if (ps_card_is_gone(reader->card))
		events |= EPOLLHUP | EPOLLERR;
	if (ps_peek(reader))
		events |= EPOLLIN | EPOLLRDNORM;
	else if (ps_reader_is_denied(reader))
		events |= EPOLLERR;
	mutex_unlock(&reader->lock);
	return events;
}

/* Ends a change of position or filter, which can give another thread something to read. */
static int ps_reader_unlock_changed(struct ps_reader *reader, int ret)
{
	mutex_unlock(&reader->lock);
	ps_queue_wake(&reader->queue);
	return ret;
}

int ps_reader_set_filter(struct ps_reader *reader, const struct presentstat_filter *filter)
{
	if (ps_padding_is_dirty(filter) || (filter->type_mask & ~PS_KNOWN_TYPES) ||
	    (u64)filter->crtc_mask >> reader->card->info.crtc_count)
		return -EINVAL;

	if (mutex_lock_interruptible(&reader->lock))
		return -ERESTARTSYS;
	reader->crtc_mask = filter->crtc_mask ?: U32_MAX;
	WRITE_ONCE(reader->type_mask, filter->type_mask ?: U32_MAX);
	return ps_reader_unlock_changed(reader, 0);
}

/*
 * The time of a withheld record decides nothing here, so neither the result nor
 * the duration can betray it. A bisection would have to look at it.
 */
static u64 ps_find_time(struct ps_reader *reader, struct ps_stream *stream, u64 head, s64 time_ns)
{
	u64 sequence;

	for (sequence = head; sequence; sequence--) {
		struct ps_lookup seen = ps_stream_look(stream, sequence - 1, NULL);

		if (!seen.found)
			break;
		if (ps_reader_may_read(reader, stream, sequence - 1, seen.owner) &&
		    seen.time_ns < time_ns)
			break;
	}
	return sequence;
}

static int ps_seek_stream(struct ps_reader *reader, struct ps_stream *stream,
			  const struct presentstat_seek *seek)
{
	struct ps_lookup seen = ps_stream_look(stream, 0, NULL);

	switch (seek->whence) {
	case PRESENTSTAT_SEEK_OLDEST:
		stream->next = seen.oldest;
		break;
	case PRESENTSTAT_SEEK_END:
		stream->next = seen.head;
		break;
	case PRESENTSTAT_SEEK_SEQUENCE:
		if (stream->reports)
			break;
		if (seek->position > seen.head)
			return -EINVAL;
		stream->next = seek->position;
		break;
	case PRESENTSTAT_SEEK_TIME:
		stream->next = ps_find_time(reader, stream, seen.head, seek->position);
		break;
	}
	return 0;
}

static bool ps_seek_is_valid(const struct presentstat_seek *seek)
{
	switch (seek->whence) {
	case PRESENTSTAT_SEEK_OLDEST:
	case PRESENTSTAT_SEEK_END:
		return !seek->position;
	case PRESENTSTAT_SEEK_SEQUENCE:
		return seek->crtc_id;
	case PRESENTSTAT_SEEK_TIME:
		return seek->position <= S64_MAX;
	default:
		return false;
	}
}

int ps_reader_seek(struct ps_reader *reader, const struct presentstat_seek *seek)
{
	unsigned int i;
	int ret = 0;

	if (ps_padding_is_dirty(seek) || !ps_seek_is_valid(seek))
		return -EINVAL;
	if (seek->crtc_id && !ps_card_crtc(reader->card, seek->crtc_id))
		return -ENOENT;

	if (mutex_lock_interruptible(&reader->lock))
		return -ERESTARTSYS;
	for (i = 0; i < ps_stream_count(reader->card) && !ret; i++) {
		struct ps_stream *stream = &reader->streams[i];

		if (!seek->crtc_id || seek->crtc_id == stream->crtc->tracker.stats.crtc_id)
			ret = ps_seek_stream(reader, stream, seek);
	}
	return ps_reader_unlock_changed(reader, ret);
}
