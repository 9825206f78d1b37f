/* SPDX-License-Identifier: MIT */
/* Turns the module's structs into events. */
#ifndef CLI_LIVE_RECORDS_H
#define CLI_LIVE_RECORDS_H

#include "cli/event/event.h"

/* Returns false for a type of record that this release does not know. */
bool event_from_record(struct event *event, const struct presentstat_card_info *card,
		       const struct presentstat_record *record);
void event_from_probe(struct event *event, uint32_t card, const struct presentstat_probe *probe);
/* For an epoch whose record is gone. Its display is unknown unless @crtc is of that epoch. */
void event_from_crtc(struct event *event, const struct presentstat_card_info *card,
		     const struct presentstat_crtc_info *crtc, uint32_t epoch);
struct display display_of(const struct presentstat_crtc_info *crtc);

#endif
