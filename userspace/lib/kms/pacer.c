// SPDX-License-Identifier: MIT
/* The pacer of a queue, and the observer. */
#include <errno.h>
#include <stdlib.h>

#include "kms/queue.h"

struct queue_pacer {
	struct presentstat_pacer base;
	struct ps_kms_queue *queue;
	/* Its queue is its own, and presents nothing. */
	bool observer;
	/* The latest present's token if it was refused, or 0. The engine's lock guards it. */
	uint64_t refused_id;
};

static struct queue_pacer *whole(const struct presentstat_pacer *pacer)
{
	return (struct queue_pacer *)pacer;
}

static struct ps_engine *enter(struct presentstat_pacer *pacer)
{
	ps_engine_enter(&whole(pacer)->queue->engine);
	return &whole(pacer)->queue->engine;
}

static void destroy(struct presentstat_pacer *pacer)
{
	struct ps_engine *engine;

	engine = enter(pacer);
	ps_chain_reset_pacer(&engine->chain);
	whole(pacer)->queue->has_pacer = false;
	ps_engine_leave(engine);
	if (whole(pacer)->observer)
		presentstat_queue_destroy(&whole(pacer)->queue->base);
	free(pacer);
}

static int set_interval(struct presentstat_pacer *pacer, uint32_t length_us, uint32_t period,
			uint32_t flags)
{
	struct ps_engine *engine = enter(pacer);
	struct presentstat_stats stats;
	/* Which lengths are valid depends on variable refresh, as it is now. */
	int err = ps_engine_read_stats(engine, &stats);

	if (!err)
		err = ps_pacer_set_interval(&engine->chain.pacer, length_us, period, flags);
	return leave(engine, err);
}

static int list_lengths(struct presentstat_pacer *pacer, uint32_t *lengths_us, size_t capacity)
{
	struct ps_engine *engine = enter(pacer);

	return leave(engine, ps_list_lengths(&engine->chain.grid, lengths_us, capacity));
}

/* The first origin is worked out on leaving, so the grid must be true by then. */
static int start_origins(struct ps_engine *engine, int err)
{
	if (!err)
		ps_engine_sync(engine);
	return leave(engine, err ?: engine->chain.error);
}

static int schedule_origin(struct presentstat_pacer *pacer, uint32_t offset_us)
{
	struct ps_engine *engine = enter(pacer);

	return start_origins(engine, ps_pacer_schedule_origin(&engine->chain.pacer, offset_us));
}

static int schedule_auto(struct presentstat_pacer *pacer, double miss_rate, uint32_t max_period)
{
	struct ps_engine *engine = enter(pacer);

	return start_origins(engine,
			     ps_pacer_schedule_auto(&engine->chain.pacer, miss_rate, max_period));
}

static int get_pacing(struct presentstat_pacer *pacer, struct presentstat_pacing *pacing)
{
	struct ps_engine *engine = enter(pacer);

	return leave(engine, ps_pacer_get_pacing(&engine->chain.pacer, pacing));
}

struct origin_wait {
	const struct presentstat_pacer *pacer;
	struct presentstat_token *token;
};

static int try_origin(struct ps_engine *engine, void *data)
{
	const struct origin_wait *wait = data;
	struct ps_chain *chain = &engine->chain;
	int err = chain->error ?: ps_pacer_take_origin(&chain->pacer, engine->now_ns, wait->token);
	uint64_t token_id;

	if (err != -EAGAIN)
		return err;
	token_id = ps_pacer_awaited_token(&chain->pacer, engine->now_ns);
	if (!token_id)
		return -EAGAIN;
	/* A token that is left behind has each later one refused. */
	return token_id <= whole(wait->pacer)->refused_id ? PS_NEED_RETRY : PS_NEED_PRESENT;
}

static int wait_origin(struct presentstat_pacer *pacer, int64_t timeout_ns,
		       struct presentstat_token *token)
{
	struct ps_engine *engine = enter(pacer);
	int err = ps_engine_wait(engine, timeout_ns, try_origin,
				 &(struct origin_wait){ pacer, token });

	/* An event loop that never dispatches has only this call to quieten its fd. */
	if (err && !whole(pacer)->queue->dispatched)
		ps_engine_acknowledge(engine);
	if (err)
		whole(pacer)->queue->dispatched = false;
	return leave(engine, err);
}

static int present(struct presentstat_pacer *pacer, uint64_t token_id,
		   const struct presentstat_frame *frame, int64_t timeout_ns)
{
	struct ps_engine *engine;
	int err;

	if (whole(pacer)->observer)
		return -EOPNOTSUPP;
	if (!token_id)
		return -EINVAL;
	engine = enter(pacer);
	err = ps_engine_present(engine, frame, token_id, timeout_ns);
	whole(pacer)->refused_id = err ? token_id : 0;
	return leave(engine, err);
}

static int discard(struct presentstat_pacer *pacer, uint64_t token_id)
{
	struct ps_engine *engine = enter(pacer);

	ps_presenters_add(&engine->presenters, engine->now_ns);
	return leave(engine,
		     engine->chain.error ?: ps_pacer_discard(&engine->chain.pacer, token_id));
}

static int get_token(struct presentstat_pacer *pacer, uint64_t token_id,
		     struct presentstat_token *token)
{
	struct ps_engine *engine = enter(pacer);

	return leave(engine, ps_pacer_get_token(&engine->chain.pacer, token_id, token));
}

static int get_fd(const struct presentstat_pacer *pacer)
{
	return ps_engine_get_fd(&whole(pacer)->queue->engine);
}

static const struct ps_pacer_calls calls = {
	.destroy = destroy,
	.set_interval = set_interval,
	.list_lengths = list_lengths,
	.schedule_origin = schedule_origin,
	.schedule_auto = schedule_auto,
	.get_pacing = get_pacing,
	.wait_origin = wait_origin,
	.present = present,
	.discard = discard,
	.get_token = get_token,
	.get_fd = get_fd,
};

int ps_kms_pacer_open(struct presentstat_queue *queue, bool observer,
		      struct presentstat_pacer **pacer)
{
	struct queue_pacer *created = calloc(1, sizeof(*created));
	struct ps_engine *engine;

	if (!created)
		return -ENOMEM;
	presentstat_private_pacer_init(&created->base, &calls);
	created->queue = (struct ps_kms_queue *)queue;
	created->observer = observer;
	engine = enter(&created->base);
	if (created->queue->has_pacer) {
		free(created);
		return leave(engine, -EBUSY);
	}
	created->queue->has_pacer = true;
	*pacer = &created->base;
	return leave(engine, 0);
}
