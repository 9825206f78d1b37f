// SPDX-License-Identifier: MIT
#include <errno.h>

#include "pacing/calls.h"
#include "pacing/interval.h"

void presentstat_private_pacer_init(struct presentstat_pacer *pacer,
				    const struct ps_pacer_calls *calls)
{
	pacer->calls = calls;
}

void presentstat_pacer_destroy(struct presentstat_pacer *pacer)
{
	if (pacer)
		pacer->calls->destroy(pacer);
}

int presentstat_pacer_set_interval(struct presentstat_pacer *pacer, uint32_t length_us,
				   uint32_t period, uint32_t flags)
{
	if (flags & PS_INTERVAL_ANY_RATE)
		return -EINVAL;
	return pacer->calls->set_interval(pacer, length_us, period, flags);
}

int presentstat_pacer_set_rate(struct presentstat_pacer *pacer, double fps, uint32_t period)
{
	if (!(fps >= 1 && fps <= PRESENTSTAT_MAX_RATE))
		return -EINVAL;
	return pacer->calls->set_interval(pacer, ps_nearest(1e9 / fps), period,
					  PS_INTERVAL_ANY_RATE);
}

int presentstat_pacer_list_lengths(struct presentstat_pacer *pacer, uint32_t *lengths_us,
				   size_t capacity)
{
	return pacer->calls->list_lengths(pacer, lengths_us, capacity);
}

int presentstat_pacer_schedule_origin(struct presentstat_pacer *pacer, uint32_t offset_us)
{
	return pacer->calls->schedule_origin(pacer, offset_us);
}

int presentstat_pacer_schedule_auto(struct presentstat_pacer *pacer, double miss_rate,
				    uint32_t max_period)
{
	return pacer->calls->schedule_auto(pacer, miss_rate, max_period);
}

int presentstat_pacer_get_pacing(struct presentstat_pacer *pacer, struct presentstat_pacing *pacing)
{
	return pacer->calls->get_pacing(pacer, pacing);
}

int presentstat_pacer_wait_origin(struct presentstat_pacer *pacer, int64_t timeout_ns,
				  struct presentstat_token *token)
{
	return pacer->calls->wait_origin(pacer, timeout_ns, token);
}

int presentstat_pacer_present(struct presentstat_pacer *pacer, uint64_t token_id,
			      const struct presentstat_frame *frame, int64_t timeout_ns)
{
	return pacer->calls->present(pacer, token_id, frame, timeout_ns);
}

int presentstat_pacer_discard(struct presentstat_pacer *pacer, uint64_t token_id)
{
	return pacer->calls->discard(pacer, token_id);
}

int presentstat_pacer_get_token(struct presentstat_pacer *pacer, uint64_t token_id,
				struct presentstat_token *token)
{
	return pacer->calls->get_token(pacer, token_id, token);
}

int presentstat_pacer_get_fd(const struct presentstat_pacer *pacer)
{
	return pacer->calls->get_fd(pacer);
}

int presentstat_pacer_create(struct presentstat_queue *queue, struct presentstat_pacer **pacer)
{
	return queue->calls->create_pacer(queue, pacer);
}

void presentstat_queue_destroy(struct presentstat_queue *queue)
{
	if (queue)
		queue->calls->destroy(queue);
}

int presentstat_queue_present(struct presentstat_queue *queue,
			      const struct presentstat_frame *frame, int64_t timeout_ns)
{
	return queue->calls->present(queue, frame, timeout_ns);
}

int presentstat_queue_acquire(struct presentstat_queue *queue, int64_t timeout_ns,
			      struct presentstat_release *release)
{
	return queue->calls->acquire(queue, timeout_ns, release);
}

int presentstat_queue_wait_idle(struct presentstat_queue *queue, int64_t timeout_ns)
{
	return queue->calls->wait_idle(queue, timeout_ns);
}

int presentstat_queue_get_sample(struct presentstat_queue *queue, struct presentstat_sample *sample)
{
	return queue->calls->get_sample(queue, sample);
}

int presentstat_queue_get_fd(const struct presentstat_queue *queue)
{
	return queue->calls->get_fd(queue);
}

int presentstat_queue_dispatch(struct presentstat_queue *queue)
{
	return queue->calls->dispatch(queue);
}
