// SPDX-License-Identifier: MIT
/* The calls of presentstat-queue.h. */
#include <errno.h>
#include <stdlib.h>

#include "kms/queue.h"

#define DEFAULT_LENGTH 3

int ps_queue_open(struct presentstat *handle, const struct presentstat_queue_config *config,
		  struct presentstat_queue **queue)
{
	struct presentstat_queue *opened = calloc(1, sizeof(*opened));
	int err = opened ? ps_engine_open(&opened->engine, handle, config) : -ENOMEM;

	if (err)
		free(opened);
	else
		*queue = opened;
	return err;
}

int presentstat_queue_create(struct presentstat *handle,
			     const struct presentstat_queue_config *config,
			     struct presentstat_queue **queue)
{
	struct presentstat_queue_config whole = *config;

	if (!config->crtc_id || config->length > PRESENTSTAT_QUEUE_MAX_LENGTH ||
	    (config->flags & ~PRESENTSTAT_QUEUE_THREAD))
		return -EINVAL;
	if (config->padding[0] || config->padding[1] || config->padding[2] || config->padding[3])
		return -EINVAL;
	whole.length = config->length ?: DEFAULT_LENGTH;
	return ps_queue_open(handle, &whole, queue);
}

void presentstat_queue_destroy(struct presentstat_queue *queue)
{
	if (queue)
		ps_engine_close(&queue->engine);
	free(queue);
}

int presentstat_queue_present(struct presentstat_queue *queue,
			      const struct presentstat_frame *frame, int64_t timeout_ns)
{
	int err;

	ps_engine_enter(&queue->engine);
	err = ps_engine_present(&queue->engine, frame, 0, timeout_ns);
	ps_engine_leave(&queue->engine);
	return err;
}

static int try_acquire(struct ps_engine *engine, void *release)
{
	if (ps_engine_take_released(engine, release))
		return 0;
	if (engine->chain.error)
		return engine->chain.error;
	return engine->chain.queue.waiting_count ? -EAGAIN : PS_NEED_PRESENT;
}

int presentstat_queue_acquire(struct presentstat_queue *queue, int64_t timeout_ns,
			      struct presentstat_release *release)
{
	int err;

	ps_engine_enter(&queue->engine);
	err = ps_engine_wait(&queue->engine, timeout_ns, try_acquire, release);
	ps_engine_leave(&queue->engine);
	return err;
}

static int try_idle(struct ps_engine *engine, void *unused)
{
	(void)unused;
	return engine->chain.queue.waiting_count ? -EAGAIN : engine->chain.error;
}

int presentstat_queue_wait_idle(struct presentstat_queue *queue, int64_t timeout_ns)
{
	int err;

	ps_engine_enter(&queue->engine);
	err = ps_engine_wait(&queue->engine, timeout_ns, try_idle, NULL);
	ps_engine_leave(&queue->engine);
	return err;
}

int presentstat_queue_get_sample(struct presentstat_queue *queue, struct presentstat_sample *sample)
{
	struct ps_engine *engine = &queue->engine;
	struct presentstat_stats stats;
	int err;

	ps_engine_enter(engine);
	err = ps_engine_advance(engine);
	if (!err)
		err = ps_engine_read_stats(engine, &stats);
	if (!err) {
		ps_chain_get_stats(&engine->chain, &stats);
		ps_series_add(&queue->series, &stats, sample);
		ps_estimate_sample(engine->card, sample);
	}
	ps_engine_leave(engine);
	return err;
}

int presentstat_queue_get_fd(const struct presentstat_queue *queue)
{
	return ps_engine_get_fd(&queue->engine);
}

int presentstat_queue_dispatch(struct presentstat_queue *queue)
{
	int err;

	ps_engine_enter(&queue->engine);
	err = ps_engine_advance(&queue->engine);
	ps_engine_acknowledge(&queue->engine);
	queue->dispatched = true;
	ps_engine_leave(&queue->engine);
	return err;
}
