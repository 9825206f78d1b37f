// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "cli/live/probes.h"
#include "cli/live/records.h"

/* A probe that one thread made and another waited for comes with other flags for each. */
static bool note_if_new(struct given_probes *given, const struct presentstat_probe *probe)
{
	size_t place = given->count % PROBES_REMEMBERED;

	for (size_t i = 0; i < MIN(given->count, PROBES_REMEMBERED); i++) {
		if (given->latest[i].to_ns == probe->to_ns &&
		    given->latest[i].flags == probe->flags)
			return false;
	}
	given->latest[place].to_ns = probe->to_ns;
	given->latest[place].flags = probe->flags;
	given->count++;
	return true;
}

void probes_give(struct given_probes *given, uint32_t card, const struct presentstat_record *record,
		 event_sink *sink, void *data)
{
	const struct presentstat_probed_record *probed = (const void *)record;
	struct event event;

	if (record->type != PRESENTSTAT_RECORD_PRESENT || record->size < sizeof(*probed))
		return;
	for (uint32_t i = 0; i < MIN(probed->probe_count, PRESENTSTAT_MAX_PROBES); i++) {
		if (!note_if_new(given, &probed->probes[i]))
			continue;
		event_from_probe(&event, card, &probed->probes[i]);
		sink(data, &event);
	}
}
