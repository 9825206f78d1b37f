/* SPDX-License-Identifier: GPL-2.0 */
/* An open file: its rights, its filter and its place in each ring. */
#ifndef PS_READER_H
#define PS_READER_H

#include <linux/mutex.h>

#include "access.h"
#include "account.h"
#include "stream.h"

struct poll_table_struct;

#define ps_padding_is_dirty(arg) memchr_inv(&(arg)->padding, 0, sizeof((arg)->padding))

/**
 * struct ps_reader - an open file
 * @card: its card
 * @viewer: its rights
 * @grant: whether it still has them
 * @queue: its pollers and blocked readers
 * @blocking: held by the read() that sleeps on @queue, so that a record wakes only one
 * @lock: guards the rest, except what is constant in @streams
 * @crtc_mask: the CRTCs that it reads
 * @type_mask: the record types that it reads
 * @overfull: a poller has been refused, and there is still no room
 * @turn: the stream to read from next, so that a busy one starves no other
 * @out: the record on its way to the user
 * @streams: for each CRTC in order, its presents and then its frame reports
 */
struct ps_reader {
	struct ps_card *card;
	struct ps_viewer viewer;
	struct ps_grant grant;
	struct ps_queue queue;
	struct mutex blocking;
	struct mutex lock;
	u32 crtc_mask;
	u32 type_mask;
	bool overfull;
	unsigned int turn;
	union ps_record out;
	struct ps_stream streams[];
};

static inline struct ps_stream *ps_reader_presents(struct ps_reader *reader, struct ps_crtc *crtc)
{
	return &reader->streams[2 * (crtc - reader->card->crtcs)];
}

static inline bool ps_reader_is_denied(const struct ps_reader *reader)
{
	/* Pairs with ps_reader_set_denied(). */
	return smp_load_acquire(&reader->grant.denied);
}

/* Ask after looking at the record, which may have been written since access was lost. */
static inline bool ps_reader_may_read(const struct ps_reader *reader,
				      const struct ps_stream *stream, u64 sequence, kuid_t owner)
{
	if (ps_reader_is_denied(reader))
		return false;
	return sequence >= READ_ONCE(stream->first_live) ||
	       ps_viewer_sees_history(&reader->viewer, owner);
}

struct ps_reader *ps_reader_create(struct ps_card *card, struct file *file);
void ps_reader_destroy(struct ps_reader *reader);
ssize_t ps_reader_read(struct ps_reader *reader, char __user *buffer, size_t size, bool nonblock);
__poll_t ps_reader_poll(struct ps_reader *reader, struct poll_table_struct *table);
int ps_reader_set_filter(struct ps_reader *reader, const struct presentstat_filter *filter);
int ps_reader_seek(struct ps_reader *reader, const struct presentstat_seek *seek);

#endif
