/* SPDX-License-Identifier: MIT */
/* A CRTC's queue, for its pacer. */
#ifndef KMS_QUEUE_H
#define KMS_QUEUE_H

#include "kms/engine.h"
#include "pacing/calls.h"

/* The engine's lock guards all of it. An observer's has no length. */
struct ps_kms_queue {
	struct presentstat_queue base;
	struct ps_engine engine;
	struct ps_series series;
	bool has_pacer;
	/* presentstat_queue_dispatch() has run since a wait for an origin last came back empty. */
	bool dispatched;
};

static inline int leave(struct ps_engine *engine, int result)
{
	ps_engine_leave(engine);
	return result;
}

/* An @observer's pacer destroys its queue. */
int ps_kms_pacer_open(struct presentstat_queue *queue, bool observer,
		      struct presentstat_pacer **pacer);

#endif
