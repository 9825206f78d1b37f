/* SPDX-License-Identifier: MIT */
/*
 * A queue at about 60 Hz, with the module's record of each frame. It is in a window if a compositor
 * runs, and else on vkms.
 */
#ifndef TESTS_SCREEN_H
#define TESTS_SCREEN_H

#include "windows/desk.h"

struct screen {
	/* One of these is NULL. */
	struct stage *stage;
	struct desk *desk;
	struct presentstat_queue *queue;
	struct presentstat_pacer *pacer;
	int64_t period_ns;
	/* A test's ids count from here. */
	uint64_t base;
};

void screen_open(struct screen *screen);
void screen_close(struct screen *screen);
void screen_make_queue(struct screen *screen, uint32_t length, uint32_t flags);

struct presentstat_frame screen_frame(struct screen *screen, uint64_t id);
/* Once the frame has left the queue. Its outcome is 0 if it was never shown. */
struct presentstat_present screen_record(struct screen *screen, uint64_t id);
/* Skips the test where that cannot be done. */
void screen_switch(struct screen *screen, bool on);

#endif
