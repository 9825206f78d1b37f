/* SPDX-License-Identifier: MIT */
/* Gives each of a card's connector probes once, though it comes with a commit of every CRTC. */
#ifndef CLI_LIVE_PROBES_H
#define CLI_LIVE_PROBES_H

#include "cli/event/event.h"

/* As many as the module remembers, since the CRTCs' histories are not read in step. */
#define PROBES_REMEMBERED 256

/* Zeroed, it has given none. */
struct given_probes {
	struct {
		int64_t to_ns;
		uint32_t flags;
	} latest[PROBES_REMEMBERED];
	size_t count;
};

/* It takes any record. Call it before the record's own event is given. */
void probes_give(struct given_probes *given, uint32_t card, const struct presentstat_record *record,
		 event_sink *sink, void *data);

#endif
