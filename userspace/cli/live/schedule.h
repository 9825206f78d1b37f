/* SPDX-License-Identifier: MIT */
/*
 * Chooses when a card is read next. A reader that woke with each flip would compete with the
 * compositor just when that is busiest, so records wait in the module's rings for as long as is
 * safe. It does no I/O.
 */
#ifndef CLI_LIVE_SCHEDULE_H
#define CLI_LIVE_SCHEDULE_H

#include <presentstat.h>

#include "common/units.h"

#define SCHEDULE_LONGEST_NS (250 * NS_PER_MS)
/* The module's ring of frame reports ends at whichever comes first. Card info tells neither. */
#define REPORT_RING_RECORDS 2048
#define REPORT_RING_BYTES (256 * 1024)

/* The caller sets the first, and zeroes the rest. */
struct schedule {
	uint32_t ring_records;
	int64_t read_ns;
	/* How much of a ring the records since then took up, had they all shared one. */
	double filled;
	/* When to read again; 0 if the card is idle, so that its next record should wake us. */
	int64_t due_ns;
};

void schedule_note(struct schedule *schedule, const struct presentstat_record *record);
/* Sets @due_ns, once all that was waiting has been noted. */
void schedule_end_read(struct schedule *schedule, int64_t now_ns);

#endif
