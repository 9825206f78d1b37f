// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "cli/event/keys.h"
#include "cli/live/unmeasured.h"

/* Another process wrote it, and a recording has to open whatever that says. */
static int64_t in_range(int64_t value)
{
	return value >= 0 && value <= EVENT_MAX_VALUE ? value : UNKNOWN;
}

void give_unmeasured(const struct feed *feed, enum unmeasured_reason reason,
		     struct frame_count count, int64_t from_ns, int64_t until_ns)
{
	struct event event;

	from_ns = MIN(MAX(from_ns, feed->from_ns), feed->end_ns);
	event_init(&event, EVENT_UNMEASURED);
	event.time_ns = in_range(MIN(MAX(until_ns, from_ns), feed->end_ns));
	event.unmeasured = (struct unmeasured){ reason, in_range(count.frames),
						in_range(count.windows), in_range(from_ns) };
	feed->sink(feed->data, &event);
}

static void give_limit(const struct feed *feed, const struct left_out *left_out,
		       enum journal_limit limit, struct limits_told *told)
{
	static const enum unmeasured_reason reasons[] = { [LIMIT_WINDOWS] = UNMEASURED_WINDOWS,
							  [LIMIT_SURFACES] = UNMEASURED_SURFACES,
							  [LIMIT_OBJECTS] = UNMEASURED_OBJECTS,
							  [LIMIT_OWNER] = UNMEASURED_X_OWNER };
	int64_t ended = in_range(left_out->ended), frames = in_range(left_out->frames);
	int64_t windows = in_range(left_out->windows);
	int64_t first_ns = left_out->first_ns, last_ns = left_out->last_ns;
	struct frame_count *before = &told->counts[limit];
	struct frame_count count = { frames - before->frames, windows - before->windows };

	if (count.frames <= 0 || first_ns > feed->end_ns)
		return;
	*before = (struct frame_count){ frames, windows };
	/* The totals cannot be split at either end of the recording. */
	if (!told->until_ns && first_ns < feed->from_ns) {
		count.frames = last_ns < feed->from_ns ? 0 : UNKNOWN;
		count.windows -= ended;
	}
	if (!count.frames && count.windows <= 0)
		return;
	if (last_ns > feed->end_ns || limit == LIMIT_OBJECTS)
		count = UNCOUNTED;
	give_unmeasured(feed, reasons[limit], count, MAX(told->until_ns, first_ns), last_ns);
}

/* A connection that went past the relay stays so, for nobody knows how long. */
static void give_bypass(const struct feed *feed, int64_t from_ns, enum journal_bypass why,
			struct limits_told *told)
{
	static const enum unmeasured_reason reasons[] = {
		[BYPASS_COMPOSITOR_AWAY] = UNMEASURED_COMPOSITOR_AWAY,
		[BYPASS_FEW_FILES] = UNMEASURED_FILES,
	};

	if (!from_ns || from_ns > feed->end_ns || told->bypasses[why])
		return;
	told->bypasses[why] = true;
	give_unmeasured(feed, reasons[why], UNCOUNTED, from_ns, INT64_MAX);
}

void give_left_out(const struct feed *feed, const struct journal *journal, struct limits_told *told,
		   int64_t now_ns)
{
	for (enum journal_limit limit = 0; limit < LIMIT_COUNT && told->until_ns < feed->end_ns;
	     limit++)
		give_limit(feed, &journal->left_out[limit], limit, told);
	for (enum journal_bypass why = 0; why < BYPASS_COUNT; why++)
		give_bypass(feed, journal->bypassed_ns[why], why, told);
	told->until_ns = now_ns;
}
