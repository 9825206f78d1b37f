// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "cli/live/card.h"
#include "cli/util/message.h"

static int select_crtcs(struct card *card, const struct selection *selection)
{
	uint32_t mask = 0;

	for (uint32_t index = 0; index < card->info->crtc_count && index < CARD_MAX_CRTCS;
	     index++) {
		struct presentstat_crtc_info crtc;
		int error = presentstat_get_crtc_info(card->handle, index, &crtc);

		if (error)
			return error;
		if (!selection_has(selection, card->info->card, crtc.crtc_id,
				   crtc.display.connector))
			continue;
		card->crtcs[card->crtc_count++] = crtc;
		mask |= 1u << index;
	}
	return presentstat_set_filter(card->handle, mask, 0);
}

int card_open(unsigned int number, const struct selection *selection, struct card **opened)
{
	struct card *card = must(calloc(1, sizeof(*card)));
	int error = presentstat_open_card(number, &card->handle);

	if (!error) {
		card->opened_ns = presentstat_now_ns();
		card->info = presentstat_get_card_info(card->handle);
		card->schedule.ring_records = card->info->ring_records;
		error = select_crtcs(card, selection);
	}
	if (error) {
		card_close(card);
		return error;
	}
	*opened = card;
	return 0;
}

void card_close(struct card *card)
{
	presentstat_close(card->handle);
	free(card);
}

bool card_is_supported(const struct card *card)
{
	return card->info->features & PRESENTSTAT_FEATURE_PRESENTS;
}

int card_find_crtc(const struct card *card, uint32_t crtc_id)
{
	for (unsigned int i = 0; i < card->crtc_count; i++) {
		if (card->crtcs[i].crtc_id == crtc_id)
			return i;
	}
	return -1;
}

int card_read(struct card *card, presentstat_record_fn callback, void *data)
{
	/* Enough to empty full rings, yet a client that flips flat out cannot keep us here. */
	int64_t budget =
		2 * ((int64_t)card->info->ring_records + REPORT_RING_RECORDS) * card->crtc_count;
	int count;

	do {
		count = presentstat_dispatch(card->handle, callback, data);
		budget -= count;
	} while (count > 0 && budget > 0);
	return count < 0 ? count : 0;
}
