/* SPDX-License-Identifier: GPL-2.0 */
/* A reader's place in one of a CRTC's two rings, which look alike from here. */
#ifndef PS_STREAM_H
#define PS_STREAM_H

#include "card.h"

#define PS_PRESENT_TYPES (PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_PRESENT) | \
			  PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_EPOCH))
#define PS_REPORT_TYPES PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_FRAME_REPORT)

union ps_record {
	struct presentstat_record header;
	struct presentstat_lost lost;
	struct presentstat_report_record report;
	struct presentstat_probed_record probed;
	struct ps_entry entry;
};

struct ps_stream {
	struct ps_crtc *crtc;
	bool reports;
	u64 first_live;		/* what came before this sequence is history */
	u64 next;
	struct ps_sleeper sleeper;
	u64 armed_head;		/* the ring's, when the sleeper was armed */
	u32 armed_epoch;
};

/* A ring's extent; and whose one of its records is, and when it was written. */
struct ps_lookup {
	u64 oldest;
	u64 head;
	bool found;
	kuid_t owner;
	s64 time_ns;
};

void ps_stream_init(struct ps_stream *stream, struct ps_crtc *crtc, bool reports);
struct ps_lookup ps_stream_look(struct ps_stream *stream, u64 sequence, union ps_record *copy);

#endif
