// SPDX-License-Identifier: MIT
#include <errno.h>
#include <sys/param.h>

#include "wayland/feed.h"
#include "wayland/frames.h"
#include "wayland/present.h"
#include "wayland/wait.h"

struct submission {
	struct presentstat_frame frame;
	uint64_t token_id;
};

static int try_queue(struct presentstat_window *window, void *data, int64_t *again_ns)
{
	const struct submission *submission = data;
	struct ps_pacer *machine = &window->pacer.machine;
	struct ps_queue *frames = &window->queue->frames;
	/* One frame is enough for the compositor to tell us that the window is back. */
	bool in_vain = submission->token_id && machine->adrift && frames->committed;
	int err = window->fault ?:
			  ps_present(frames, machine, &submission->frame, submission->token_id,
				     in_vain, window->now_ns);

	(void)again_ns;
	ps_feed(window);
	return err;
}

static int queue_frame(struct presentstat_window *window, const struct presentstat_frame *frame,
		       uint64_t token_id, int64_t timeout_ns)
{
	struct submission submission = { *frame, token_id };
	int err;

	if (frame->in_fence_fd != -1 || (!frame->data && !window->queue->config.commit))
		return -EINVAL;
	err = ps_wait(window, timeout_ns, try_queue, &submission);
	return err == -ETIMEDOUT && !timeout_ns ? -EAGAIN : err;
}

static int present_token(struct presentstat_window *window, uint64_t token_id, uint64_t id,
			 bool immediate)
{
	struct ps_pacer *machine = &window->pacer.machine;
	int err;

	if (id <= ps_last_id(window))
		return -EINVAL;
	if (ps_pacer_is_surplus(machine, token_id))
		return window->fault ?: ps_ask(window, id, 0, 0);
	if (token_id != ps_pacer_next_token(machine))
		return -EINVAL;
	ps_pacer_presented(machine, token_id, immediate, window->now_ns);
	err = ps_hold(window, token_id, 0) ?:
		      ps_ask(window, id, token_id, ps_pacer_hold_time(machine, token_id));
	if (err)
		ps_pacer_give_up_presented(machine);
	return err;
}

int ps_present_frame(struct presentstat_window *window, const struct presentstat_frame *frame,
		     uint64_t token_id, int64_t timeout_ns)
{
	const uint32_t unheld = PRESENTSTAT_FRAME_IMMEDIATE | PRESENTSTAT_FRAME_UNSYNCED;

	ps_presenters_add(&window->presenters, window->now_ns);
	if (timeout_ns < 0 || (window->queue && !frame))
		return -EINVAL;
	if (window->queue)
		return queue_frame(window, frame, token_id, timeout_ns);
	return present_token(window, token_id, frame ? frame->id : ps_last_id(window) + 1,
			     frame && (frame->flags & unheld));
}

/* A caller that only presents must not leave answers to pile up, so each present takes them in. */
int presentstat_window_present(struct presentstat_window *window, uint64_t id)
{
	uint64_t token_id;
	int err;

	ps_enter(window);
	err = window->queue ? -EBUSY : ps_catch_up(window);
	token_id = ps_pacer_next_token(&window->pacer.machine);
	if (!id || id < ps_last_id(window))
		err = -EINVAL;
	else if (!err && token_id && id != ps_last_id(window))
		err = ps_present_frame(window, &(struct presentstat_frame){ .id = id }, token_id,
				       0);
	else if (!err)
		err = ps_ask(window, id, 0, 0);
	return ps_leave(window, err);
}

static bool is_time(int64_t time_ns)
{
	return time_ns > 0 && time_ns <= PS_LATEST_NS;
}

int presentstat_window_present_at(struct presentstat_window *window, uint64_t id, int64_t time_ns)
{
	int err;

	ps_enter(window);
	if (id <= ps_last_id(window) || !is_time(time_ns))
		return ps_leave(window, -EINVAL);
	err = window->queue ? -EBUSY : ps_catch_up(window) ?: ps_hold(window, 0, time_ns);
	return ps_leave(window, err ?: ps_ask(window, id, 0, time_ns));
}

/* A @due_ns of 0 is as soon as can be. */
static struct presentstat_window_timing timing_of(struct presentstat_window *window, int64_t due_ns)
{
	if (!due_ns)
		return (struct presentstat_window_timing){ .commit_ns = window->now_ns,
							   .target_ns = window->now_ns };
	return (struct presentstat_window_timing){
		.commit_ns = ps_latch_commit_time(&window->latch, &window->grid, due_ns),
		.target_ns = ps_target_time(window, due_ns),
	};
}

int presentstat_window_time_frame(struct presentstat_window *window, int64_t time_ns,
				  struct presentstat_window_timing *timing)
{
	int err;

	ps_enter(window);
	err = is_time(time_ns) ? ps_catch_up(window) : -EINVAL;
	if (!err)
		*timing = timing_of(window, time_ns);
	return ps_leave(window, err);
}

int presentstat_window_time_token(struct presentstat_window *window, uint64_t token_id,
				  struct presentstat_window_timing *timing)
{
	struct ps_pacer *machine = &window->pacer.machine;
	int err;

	ps_enter(window);
	err = window->fault;
	if (!err && !ps_pacer_is_surplus(machine, token_id))
		err = ps_pacer_rendered(machine, token_id, window->now_ns);
	if (!err)
		*timing = timing_of(window, ps_pacer_hold_time(machine, token_id));
	return ps_leave(window, err);
}
