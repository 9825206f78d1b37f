/* SPDX-License-Identifier: MIT */
/* Where frames come from. Whatever a source cannot recover from ends the program. */
#ifndef SENDER_SOURCE_H
#define SENDER_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

#include <presentstat.h>

#include "picture.h"

enum acquired {
	ACQUIRED_NOTHING,
	ACQUIRED_PICTURE,
	/* These two name a frame, but leave pixels that must not be sent. */
	ACQUIRED_TOO_LATE,
	ACQUIRED_ERROR
};

/* The CRTC that is sent. */
struct display {
	uint32_t card;
	uint32_t crtc_index;
	uint32_t crtc_id;
	struct presentstat *handle;
	struct presentstat_reporter *reporter;
};

struct source {
	struct display *display;
	struct picture picture;
	int fd; /* readable when has_news() is worth asking */
	/* Never blocks. */
	bool (*has_news)(struct source *source);
	enum acquired (*acquire)(struct source *source);
	void (*close)(struct source *source);
};

/* A @crtc_id of 0 is the card's first. */
void display_open(struct display *display, uint32_t card, uint32_t crtc_id);
void display_close(struct display *display);
struct presentstat_stats display_stats(const struct display *display);

struct source *monitor_open(struct display *display, const uint8_t *edid);
struct source *grabber_open(struct display *display);

#endif
