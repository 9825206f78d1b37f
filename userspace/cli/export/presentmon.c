// SPDX-License-Identifier: MIT
/* PresentMon's v1 CSV: a row a frame, shown or not. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/export/csv.h"
#include "cli/util/escape.h"

#define COLUMNS                                                                             \
	"Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,PresentFlags,Dropped," \
	"TimeInSeconds,msInPresentAPI,msBetweenPresents,AllowsTearing,PresentMode,"         \
	"msUntilRenderComplete,msUntilDisplayed,msBetweenDisplayChange\n"

struct swap_chain {
	char address[40];
	/* The frame before the one being written. */
	bool has_previous;
	int64_t epoch, submit_ns;
};

static void write_number(struct buffer *out, bool known, int64_t value, int decimals)
{
	buffer_add(out, known ? "," : ",NA");
	if (known)
		buffer_add_fixed(out, value, decimals);
}

static const char *present_mode(const struct subject *subject, const struct present *present)
{
	if (!subject_is_window(subject))
		return ",Hardware: Legacy Flip";
	if (present->flags & FRAME_DIRECT)
		return ",Hardware: Independent Flip";
	/* A buffer in the CPU's memory has no fence. X11 tells neither. */
	if (subject->facts.protocol == PROTOCOL_X11)
		return ",Other";
	return present->flags & PRESENTSTAT_PRESENT_FENCED ? ",Composed: Flip" :
							     ",Composed: Copy with CPU GDI";
}

static void write_row(struct buffer *out, const struct subject *subject, const struct frame *frame,
		      const struct swap_chain *chain, int64_t time_ns)
{
	const struct present *present = &frame->present;
	bool async = present->flags & PRESENTSTAT_PRESENT_ASYNC,
	     dropped = present_is_dropped(present), committed = is_known(present->submit_ns);

	add_csv_text(out, present->process.comm[0] ? present->process.comm : "<unknown>");
	write_number(out, present->process.pid, present->process.pid, 0);
	buffer_add(out, chain->address);
	write_number(out, async || subject->display.clock == PRESENTSTAT_CLOCK_VBLANK, !async, 0);
	buffer_add(out, ",NA");
	write_number(out, dropped || present->outcome == PRESENTSTAT_OUTCOME_SHOWN, dropped, 0);
	write_number(out, true, time_ns - subject->timeline->origin_ns, 9);
	buffer_add(out, ",NA");
	write_number(out, true, time_ns - chain->submit_ns, 6);
	write_number(out, true, async, 0);
	buffer_add(out, present_mode(subject, present));
	write_number(out, committed && is_known(present->ready_ns),
		     present->ready_ns - present->submit_ns, 6);
	write_number(out, committed && present_is_shown(present),
		     present->display_ns - present->submit_ns, 6);
	write_number(out, is_known(frame->interval_ns), frame->interval_ns, 6);
	buffer_add(out, "\n");
}

static void write_head(struct buffer *out, const struct subject *subject)
{
	(void)subject;
	buffer_add(out, COLUMNS);
}

static void add_frame(void *job, struct subject *subject, const struct frame *frame)
{
	struct swap_chain *chain = export_state(subject, sizeof(*chain));
	const struct present *present = &frame->present;
	/* Without RECORD, X11 tells only when a frame was shown. */
	int64_t time_ns = subject->facts.protocol == PROTOCOL_X11 && !is_known(present->submit_ns) ?
				  present->display_ns :
				  present->submit_ns;

	if (subject_is_window(subject) && !is_known(time_ns) && present_is_dropped(present))
		return;
	if (!chain->address[0])
		snprintf(chain->address, sizeof(chain->address),
			 ",0x%08" PRIX64 "%08" PRIX64 ",Other", subject->id.card,
			 subject->id.number);
	/* CapFrameX would read a row with no msBetweenPresents as a frame of 0 ms at time 0. */
	if (chain->has_previous && chain->epoch == present->epoch && chain->submit_ns <= time_ns) {
		write_row(csv_begin_row(job, subject), subject, frame, chain, time_ns);
		csv_end_row(job, subject);
	}
	chain->has_previous = is_known(time_ns);
	chain->epoch = present->epoch;
	chain->submit_ns = time_ns;
}

static void add_event(void *job, struct subject *subject, const struct event *event)
{
	struct swap_chain *chain = export_state(subject, sizeof(*chain));

	(void)job;
	if (event_is_loss(event) && !lost_only_reports(event->lost.types))
		chain->has_previous = false;
}

const struct export_format presentmon_format = {
	.name = "presentmon",
	.write_head = write_head,
	.listener = &(const struct listener){ .frame = add_frame, .event = add_event },
};
