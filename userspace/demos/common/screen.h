/* SPDX-License-Identifier: MIT */
/* A display that is on, with a present queue and buffers for it. */
#ifndef EXAMPLES_SCREEN_H
#define EXAMPLES_SCREEN_H

#include <presentstat.h>

#include "canvas.h"
#include "output.h"

/* Besides those queued: the modeset's, one on screen and one to draw in. */
#define EXTRA_CANVASES 3

struct screen_options {
	uint32_t card;
	struct mode_choice mode;
	uint32_t queue_length;
	uint32_t queue_flags;
};

struct screen {
	int drm_fd;
	struct presentstat *card;
	struct presentstat_queue *queue;
	struct output output;
	bool showing;
	struct canvas canvases[PRESENTSTAT_QUEUE_MAX_LENGTH + EXTRA_CANVASES];
	unsigned int canvas_count;
	unsigned int canvases_used;
};

/* Says why it fails. Close @screen either way. */
bool screen_open(struct screen *screen, const struct screen_options *options);
/* Puts back what the display showed before. */
void screen_close(struct screen *screen);

/*
 * Waits for a free buffer, and makes @frame a frame of it with no id. Its data
 * is the canvas. Returns 0 or the error of presentstat_queue_acquire().
 */
int screen_acquire(struct screen *screen, struct presentstat_frame *frame);
/* Waits for the frames that are queued. Returns as presentstat_queue_wait_idle(). */
int screen_drain(struct screen *screen);

#endif
