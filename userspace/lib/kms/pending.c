// SPDX-License-Identifier: MIT
/* The flip that is pending: its record, its end, and the life of its two fences. */
#include <unistd.h>

#include "kms/engine.h"

const struct ps_pending ps_nothing_pending = {
	.frame.in_fence_fd = -1,
	.retry_ns = PS_NEVER,
	.out_fence_fd = -1,
};

void ps_close_fence(int32_t *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static void end_pending(struct ps_engine *engine)
{
	struct ps_pending *pending = &engine->pending;

	if (pending->out_fence_fd >= 0)
		ps_engine_unwatch(engine, pending->out_fence_fd);
	if (pending->rendering)
		ps_engine_unwatch(engine, pending->frame.in_fence_fd);
	pending->rendering = pending->committed = false;
	ps_close_fence(&pending->out_fence_fd);
	ps_close_fence(&pending->frame.in_fence_fd);
	pending->retry_ns = PS_NEVER;
	pending->overtaken = 0;
	pending->flip = (struct ps_flip){ 0 };
}

static struct ps_flip flip_of(const struct presentstat_present *present)
{
	uint32_t valid = present->valid;

	if (present->outcome == PRESENTSTAT_OUTCOME_SHOWN && !(valid & PRESENTSTAT_VALID_DISPLAY))
		return (struct ps_flip){ .outcome = PRESENTSTAT_OUTCOME_UNOBSERVED };
	return (struct ps_flip){
		.outcome = present->outcome,
		.display_ns = valid & PRESENTSTAT_VALID_DISPLAY ? present->display_ns : 0,
		.ready_ns = valid & PRESENTSTAT_VALID_READY ? present->ready_ns : 0,
		.programmed_ns = valid & PRESENTSTAT_VALID_PROGRAMMED ? present->programmed_ns : 0,
		.refresh = valid & PRESENTSTAT_VALID_REFRESH ? present->refresh : 0,
		.has_refresh = valid & PRESENTSTAT_VALID_REFRESH,
		.software_time = present->flags & PRESENTSTAT_PRESENT_SOFTWARE_TIME,
	};
}

/* A legacy cursor moves many times a refresh, and keeps nobody out. */
static bool takes_a_turn(const struct presentstat_present *present)
{
	return (present->changes & PRESENTSTAT_CHANGE_FRAME) ||
	       !(present->changes & PRESENTSTAT_CHANGE_CURSOR);
}

/* By time, because a commit of the framebuffer that is on screen has no present id. */
void ps_engine_take_record(struct ps_engine *engine, const struct presentstat_present *present)
{
	struct ps_pending *pending = &engine->pending;

	if (pending->retry_ns != PS_NEVER && !pending->rendering) {
		pending->retry_ns = 0;
		pending->overtaken += takes_a_turn(present);
	}
	if (!pending->committed || !(present->valid & PRESENTSTAT_VALID_SUBMIT) ||
	    present->submit_ns < pending->before_ns || present->submit_ns > pending->after_ns)
		return;
	/* Another thread's commit can fall between the same times. */
	if (!pending->flip.outcome || present->fb_id == pending->frame.fb_id)
		pending->flip = flip_of(present);
	if (pending->out_fence_fd < 0 && takes_a_turn(present))
		ps_engine_land(engine);
}

void ps_engine_land(struct ps_engine *engine)
{
	struct ps_flip *flip = &engine->pending.flip;

	if (!engine->pending.committed)
		return;
	if (!flip->outcome)
		flip->outcome = PRESENTSTAT_OUTCOME_UNOBSERVED;
	ps_chain_flipped(&engine->chain, flip);
	end_pending(engine);
	ps_engine_notify(engine);
}

void ps_engine_fail(struct ps_engine *engine, int error)
{
	if (engine->chain.error)
		return;
	if (engine->pending.flip.outcome)
		ps_engine_land(engine);
	ps_chain_fail(&engine->chain, error, engine->pending.retry_ns != PS_NEVER);
	end_pending(engine);
	/* A card that is gone polls readable for ever. */
	ps_engine_unwatch(engine, engine->card->fd);
	ps_engine_notify(engine);
}

bool ps_engine_take_released(struct ps_engine *engine, struct presentstat_release *release)
{
	struct ps_released released;

	if (!ps_queue_take_released(&engine->chain.queue, &released))
		return false;
	ps_close_fence(&released.fence_fd);
	*release = released.release;
	return true;
}
