// SPDX-License-Identifier: MIT
/* The module's view of the CRTC. None of this opens the DRM card. */
#include <err.h>
#include <stdlib.h>

#include "source.h"

static void check(const struct display *display, int result)
{
	if (result < 0)
		errx(EXIT_FAILURE, "card %u: %s", display->card, presentstat_strerror(result));
}

void display_open(struct display *display, uint32_t card, uint32_t crtc_id)
{
	struct presentstat_crtc_info crtc;
	uint32_t index = 0;

	display->card = card;
	check(display, presentstat_open_card(card, &display->handle));
	do {
		if (index == presentstat_get_card_info(display->handle)->crtc_count)
			errx(EXIT_FAILURE, "card %u has no CRTC %u", card, crtc_id);
		check(display, presentstat_get_crtc_info(display->handle, index++, &crtc));
	} while (crtc_id && crtc.crtc_id != crtc_id);

	display->crtc_index = crtc.index;
	display->crtc_id = crtc.crtc_id;
	check(display, presentstat_reporter_open(card, crtc.crtc_id, &display->reporter));
}

void display_close(struct display *display)
{
	presentstat_reporter_close(display->reporter);
	presentstat_close(display->handle);
}

struct presentstat_stats display_stats(const struct display *display)
{
	struct presentstat_sample sample;

	check(display, presentstat_get_sample(display->handle, display->crtc_id, &sample));
	return sample.stats;
}
