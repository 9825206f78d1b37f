// SPDX-License-Identifier: MIT
#include "cli/analysis/order.h"

#define WINDOW 64

/* Returns how many ids up to @id have not come. */
static int64_t settle(struct order *order, int64_t id)
{
	int64_t count = id - order->settled_id;
	uint64_t later = count < WINDOW ? order->seen >> count : 0;
	int64_t missing = count;

	for (uint64_t came = order->seen ^ (later ? later << count : 0); came; came &= came - 1)
		missing--;
	order->settled_id = id;
	order->seen = later;
	return order->follows_presents ? missing : 0;
}

/* A frame on screen settles all before it. Any other can close while older ones are still open. */
static int64_t add_frame(struct order *order, const struct present *present)
{
	int64_t missing = 0;
	uint64_t bit;

	if (present->id <= order->settled_id)
		return OUT_OF_ORDER;
	if (present->id - order->settled_id > WINDOW)
		missing = settle(order, present->id - WINDOW);
	bit = UINT64_C(1) << (present->id - order->settled_id - 1);
	if (order->seen & bit)
		return OUT_OF_ORDER;
	order->seen |= bit;
	if (present->outcome == PRESENTSTAT_OUTCOME_SHOWN) {
		missing += settle(order, present->id);
		order->follows_presents = true;
	}
	return missing;
}

int64_t order_add(struct order *order, const struct event *event)
{
	bool is_report = event->kind == EVENT_FRAME_REPORT;
	int64_t *next = is_report ? &order->next_report : &order->next_present;
	int64_t skipped = event->sequence - *next;

	if (event_is_loss(event))
		*(lost_only_reports(event->lost.types) ? &order->follows_reports :
							 &order->follows_presents) = false;
	if (!is_report && !event_has_present(event))
		return 0;
	if (is_known(event->sequence)) {
		if (skipped < 0)
			return OUT_OF_ORDER;
		*next = event->sequence + 1;
	}
	/* Presents go by id, so that a file can do without the commits that are no frames. */
	if (!is_report)
		return event->present.id ? add_frame(order, &event->present) : 0;
	skipped = order->follows_reports && is_known(event->sequence) ? skipped : 0;
	order->follows_reports = is_known(event->sequence);
	return skipped;
}
