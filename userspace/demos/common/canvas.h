/* SPDX-License-Identifier: MIT */
/* A dumb buffer that shows a bouncing square. */
#ifndef EXAMPLES_CANVAS_H
#define EXAMPLES_CANVAS_H

#include <stddef.h>
#include <stdint.h>

struct canvas {
	uint32_t fb_id;
	uint32_t handle;
	uint32_t width, height, pitch;
	uint8_t *pixels;
	size_t size;
	/* Where the square is in this buffer. */
	uint32_t x, y;
};

/* Returns 0 or a negative errno. Destroy @canvas either way. */
int canvas_create(struct canvas *canvas, int drm_fd, uint32_t width, uint32_t height);
void canvas_destroy(struct canvas *canvas, int drm_fd);

/* Draws the scene as it is at @time_ns, touching only what has moved. */
void canvas_draw(struct canvas *canvas, int64_t time_ns);

#endif
