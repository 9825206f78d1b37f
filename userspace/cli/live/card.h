/* SPDX-License-Identifier: MIT */
/* One open card, narrowed to the selected CRTCs. */
#ifndef CLI_LIVE_CARD_H
#define CLI_LIVE_CARD_H

#include <presentstat.h>
#include <stdbool.h>

#include "cli/live/schedule.h"
#include "cli/util/options.h"

#define CARD_MAX_CRTCS 32

struct card {
	struct presentstat *handle;
	const struct presentstat_card_info *info;
	/* Nothing after this is withheld. */
	int64_t opened_ns;
	/* The selected CRTCs, as they were when the card was opened. There may be none. */
	struct presentstat_crtc_info crtcs[CARD_MAX_CRTCS];
	unsigned int crtc_count;
	struct schedule schedule;
	/* NULL until it is being fed. */
	struct fed_card *fed;
	struct card *next;
};

/* Returns 0 or an error of presentstat_open_card(). */
int card_open(unsigned int number, const struct selection *selection, struct card **card);
void card_close(struct card *card);

bool card_is_supported(const struct card *card);

/* Returns the CRTC's position in @card->crtcs, or -1. */
int card_find_crtc(const struct card *card, uint32_t crtc_id);

/* Delivers the records that are waiting. Returns 0 or a negative errno; -ENODEV after the last. */
int card_read(struct card *card, presentstat_record_fn callback, void *data);

#endif
