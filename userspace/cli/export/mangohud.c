// SPDX-License-Identifier: MIT
/* MangoHud's log: a row a frame time, as the display had it. */
#include <math.h>

#include "cli/export/csv.h"
#include "cli/util/escape.h"

static void write_head(struct buffer *out, const struct subject *subject)
{
	/* The memory is unknown, but CapFrameX refuses a log in which that is no number. */
	buffer_add(out, "os,cpu,gpu,ram,kernel,driver,cpuscheduler\nLinux,,,0,");
	add_csv_text(out, subject->timeline->header.kernel);
	buffer_add(out, ",");
	add_csv_text(out, subject->driver);
	buffer_add(out, ",\nfps,frametime,elapsed\n");
}

static void add_frame(void *job, struct subject *subject, const struct frame *frame)
{
	struct buffer *out;

	/* A frame time of 0 has no rate, and mangoplot stops at a rate that is no number. */
	if (frame->interval_ns <= 0)
		return;
	out = csv_begin_row(job, subject);
	buffer_add_fixed(out, llround(1e6 * NS_PER_S / frame->interval_ns), 6);
	buffer_add(out, ",");
	buffer_add_fixed(out, frame->interval_ns, 6);
	buffer_add(out, ",");
	buffer_add_int(out, frame->present.display_ns - subject->timeline->origin_ns);
	buffer_add(out, "\n");
	csv_end_row(job, subject);
}

const struct export_format mangohud_format = {
	.name = "mangohud",
	.write_head = write_head,
	.listener = &(const struct listener){ .frame = add_frame },
};
