// SPDX-License-Identifier: MIT
/* The calls of presentstat-queue.h on a CRTC. */
#include <errno.h>
#include <stdlib.h>

#include "kms/queue.h"

static struct ps_kms_queue *whole(const struct presentstat_queue *queue)
{
	return (struct ps_kms_queue *)queue;
}

static struct ps_engine *enter(struct presentstat_queue *queue)
{
	ps_engine_enter(&whole(queue)->engine);
	return &whole(queue)->engine;
}

static void destroy(struct presentstat_queue *queue)
{
	ps_engine_close(&whole(queue)->engine);
	free(queue);
}

static int present(struct presentstat_queue *queue, const struct presentstat_frame *frame,
		   int64_t timeout_ns)
{
	struct ps_engine *engine = enter(queue);

	return leave(engine, ps_engine_present(engine, frame, 0, timeout_ns));
}

static int try_acquire(struct ps_engine *engine, void *release)
{
	if (ps_engine_take_released(engine, release))
		return 0;
	if (engine->chain.error)
		return engine->chain.error;
	return engine->chain.queue.waiting_count ? -EAGAIN : PS_NEED_PRESENT;
}

static int acquire(struct presentstat_queue *queue, int64_t timeout_ns,
		   struct presentstat_release *release)
{
	struct ps_engine *engine = enter(queue);

	return leave(engine, ps_engine_wait(engine, timeout_ns, try_acquire, release));
}

static int try_idle(struct ps_engine *engine, void *unused)
{
	(void)unused;
	return engine->chain.queue.waiting_count ? -EAGAIN : engine->chain.error;
}

static int wait_idle(struct presentstat_queue *queue, int64_t timeout_ns)
{
	struct ps_engine *engine = enter(queue);

	return leave(engine, ps_engine_wait(engine, timeout_ns, try_idle, NULL));
}

static int get_sample(struct presentstat_queue *queue, struct presentstat_sample *sample)
{
	struct ps_engine *engine = enter(queue);
	struct presentstat_stats stats;
	int err = ps_engine_advance(engine) ?: ps_engine_read_stats(engine, &stats);

	if (!err) {
		ps_chain_get_stats(&engine->chain, &stats);
		ps_series_add(&whole(queue)->series, &stats, sample);
		ps_estimate_sample(engine->card, sample);
	}
	return leave(engine, err);
}

static int get_fd(const struct presentstat_queue *queue)
{
	return ps_engine_get_fd(&whole(queue)->engine);
}

static int dispatch(struct presentstat_queue *queue)
{
	struct ps_engine *engine = enter(queue);
	int err = ps_engine_advance(engine);

	ps_engine_acknowledge(engine);
	whole(queue)->dispatched = true;
	return leave(engine, err);
}

static int create_pacer(struct presentstat_queue *queue, struct presentstat_pacer **pacer)
{
	return ps_kms_pacer_open(queue, false, pacer);
}

static int open_queue(struct presentstat *handle, const struct presentstat_queue_config *config,
		      struct presentstat_queue **queue)
{
	static const struct ps_queue_calls calls = {
		.destroy = destroy,
		.present = present,
		.acquire = acquire,
		.wait_idle = wait_idle,
		.get_sample = get_sample,
		.get_fd = get_fd,
		.dispatch = dispatch,
		.create_pacer = create_pacer,
	};
	struct ps_kms_queue *opened = calloc(1, sizeof(*opened));
	int err = opened ? ps_engine_open(&opened->engine, handle, config) : -ENOMEM;

	if (err) {
		free(opened);
		return err;
	}
	opened->base.calls = &calls;
	*queue = &opened->base;
	return 0;
}

int presentstat_queue_create(struct presentstat *handle,
			     const struct presentstat_queue_config *config,
			     struct presentstat_queue **queue)
{
	struct presentstat_queue_config filled = *config;
	int length = ps_queue_length(config);

	if (!config->crtc_id || length < 0)
		return -EINVAL;
	filled.length = length;
	return open_queue(handle, &filled, queue);
}

int presentstat_pacer_create_observer(struct presentstat *handle, uint32_t crtc_id,
				      struct presentstat_pacer **pacer)
{
	const struct presentstat_queue_config config = { .crtc_id = crtc_id };
	struct presentstat_queue *queue;
	int err = open_queue(handle, &config, &queue);

	if (err)
		return err;
	err = ps_kms_pacer_open(queue, true, pacer);
	if (err)
		destroy(queue);
	return err;
}
