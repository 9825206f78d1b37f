// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "cli/live/schedule.h"

/* Records a second that a client may begin to make without warning, as with async flips. */
#define SUDDEN_RATE 32768
/* The rest of the ring is for a rise in the rate, and for waking late. */
#define PLANNED_FILL 0.25

void schedule_note(struct schedule *schedule, const struct presentstat_record *record)
{
	if (record->type == PRESENTSTAT_RECORD_FRAME_REPORT)
		schedule->filled +=
			MAX(1.0 / REPORT_RING_RECORDS, (double)record->size / REPORT_RING_BYTES);
	else
		schedule->filled += 1.0 / schedule->ring_records;
}

void schedule_end_read(struct schedule *schedule, int64_t now_ns)
{
	double longest_ns =
		MIN(SCHEDULE_LONGEST_NS, schedule->ring_records * NS_PER_S / SUDDEN_RATE);

	schedule->due_ns = 0;
	if (schedule->filled) {
		double planned_ns = (now_ns - schedule->read_ns) * PLANNED_FILL / schedule->filled;

		schedule->due_ns = now_ns + (int64_t)MIN(planned_ns, longest_ns);
	}
	schedule->read_ns = now_ns;
	schedule->filled = 0;
}
