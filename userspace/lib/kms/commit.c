// SPDX-License-Identifier: MIT
/* Offers DRM the frame that is due, again and again while the CRTC is busy. */
#include <errno.h>
#include <poll.h>

#include "kms/engine.h"

/* The end of another's commit writes a record, but DRM may still be busy just after that. */
#define RETRIES_PER_REFRESH 8
#define UNSYNCED_RETRIES_PER_REFRESH 64
/* DRM has no line to wait in, so a rival that commits at each flip can win for ever. */
#define MOST_OVERTAKEN 30
/* A flip with no fence ends with its record, or after this long if the module did not see it. */
#define UNSEEN_AFTER_NS 100000000

static int64_t give_up_time(const struct ps_pending *pending)
{
	return pending->committed && pending->out_fence_fd < 0 ?
		       pending->after_ns + UNSEEN_AFTER_NS :
		       PS_NEVER;
}

int64_t ps_engine_commit_time(const struct ps_engine *engine)
{
	if (engine->pending.committed)
		return give_up_time(&engine->pending);
	if (engine->pending.retry_ns != PS_NEVER)
		return engine->pending.retry_ns;
	return ps_chain_commit_time(&engine->chain);
}

static void refused(struct ps_engine *engine, int error)
{
	int retries = engine->pending.frame.flags & PRESENTSTAT_FRAME_UNSYNCED ?
			      UNSYNCED_RETRIES_PER_REFRESH :
			      RETRIES_PER_REFRESH;
	struct presentstat_stats stats;

	engine->pending.retry_ns =
		presentstat_now_ns() + (int64_t)(engine->chain.grid.period_ns / retries);
	if (error == -EBUSY && engine->pending.overtaken >= MOST_OVERTAKEN)
		error = -EUSERS;
	/* DRM says EINVAL for a display that has just changed; the module knows better. */
	if (error != -EBUSY && !ps_engine_read_stats(engine, &stats))
		ps_engine_fail(engine, error);
}

/* A tearing flip takes no fence. Returns whether the frame has to wait for its own. */
static bool await_rendering(struct ps_engine *engine)
{
	struct ps_pending *pending = &engine->pending;
	struct pollfd fence = { pending->frame.in_fence_fd, POLLIN, 0 };

	if (pending->rendering)
		ps_engine_unwatch(engine, fence.fd);
	pending->rendering = (pending->frame.flags & PRESENTSTAT_FRAME_UNSYNCED) && fence.fd >= 0 &&
			     !poll(&fence, 1, 0) &&
			     !ps_engine_watch(engine, fence.fd, PS_SOURCE_RENDERED);
	if (pending->rendering)
		pending->retry_ns = PS_LATEST_NS;
	return pending->rendering;
}

static void offer(struct ps_engine *engine)
{
	struct ps_pending *pending = &engine->pending;
	int32_t out_fence_fd = -1;
	int err;

	if (await_rendering(engine))
		return;
	pending->before_ns = presentstat_now_ns();
	err = engine->commit(&pending->frame, &out_fence_fd, engine->commit_data);
	if (err < 0) {
		refused(engine, err);
		return;
	}
	pending->after_ns = presentstat_now_ns();
	pending->retry_ns = PS_NEVER;
	pending->committed = true;
	pending->out_fence_fd = out_fence_fd;
	ps_close_fence(&pending->frame.in_fence_fd);
	if (out_fence_fd < 0 && (pending->frame.flags & PRESENTSTAT_FRAME_UNSYNCED))
		return;
	err = out_fence_fd < 0 ? -EINVAL : ps_engine_watch(engine, out_fence_fd, PS_SOURCE_FENCE);
	if (err)
		ps_engine_fail(engine, err);
}

void ps_engine_commit(struct ps_engine *engine)
{
	struct ps_chain *chain = &engine->chain;
	unsigned int waiting = chain->queue.waiting_count;

	if (give_up_time(&engine->pending) <= engine->now_ns)
		ps_engine_land(engine);
	if (!chain->queue.committed && ps_queue_next(&chain->queue))
		ps_engine_sync(engine);
	if (engine->pending.retry_ns <= engine->now_ns ||
	    ps_chain_take_commit(chain, engine->now_ns, &engine->pending.frame))
		offer(engine);
	if (chain->queue.waiting_count != waiting)
		ps_engine_notify(engine);
}
