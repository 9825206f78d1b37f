/* SPDX-License-Identifier: MIT */
/* Chooses a connector, a CRTC and a mode, and remembers what the CRTC showed. */
#ifndef EXAMPLES_OUTPUT_H
#define EXAMPLES_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>

#include <xf86drmMode.h>

#define MAX_CLONES 32

/* A width of 0 keeps the current mode, or takes the preferred one. A rate of 0 is any. */
struct mode_choice {
	unsigned long width, height;
	double hz;
};

struct output {
	uint32_t connector_id;
	uint32_t crtc_id;
	drmModeModeInfo mode;
	drmModeCrtc before;
	uint32_t connectors_before[MAX_CLONES];
	int connector_count_before;
};

/* Exits with EXIT_USAGE unless @text is WxH or WxH@HZ. */
struct mode_choice parse_mode(const char *text);

/* These say why they fail. */
bool output_choose(struct output *output, int drm_fd, const struct mode_choice *choice);
bool output_show(struct output *output, int drm_fd, uint32_t fb_id);
void output_restore(struct output *output, int drm_fd);

#endif
