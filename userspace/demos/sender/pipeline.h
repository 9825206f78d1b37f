/* SPDX-License-Identifier: MIT */
/* Converts, compresses and sends the source's picture, and reports what became of it. */
#ifndef SENDER_PIPELINE_H
#define SENDER_PIPELINE_H

#include <zstd.h>

#include "options.h"
#include "source.h"

struct pipeline {
	const struct options *options;
	struct source *source;
	struct presentstat_reporter *reporter;
	int socket;
	int socket_error; /* an errno as from wire_write(), after which nothing can be sent */
	bool dropped_last;
	ZSTD_CCtx *zstd;
	uint8_t *converted;
	uint8_t *packet;
};

void pipeline_init(struct pipeline *pipeline, const struct options *options, struct source *source,
		   int socket);
void pipeline_destroy(struct pipeline *pipeline);

enum presentstat_frame_status pipeline_send(struct pipeline *pipeline, enum wire_format format);
/* Reports a frame that never entered the pipeline. An @acquire_ns of 0 means not acquired. */
void pipeline_pass_over(struct pipeline *pipeline, uint64_t id, int64_t acquire_ns,
			enum presentstat_frame_status status);

#endif
