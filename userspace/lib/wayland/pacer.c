// SPDX-License-Identifier: MIT
/* Presenting at once, at a time, or by the calls of presentstat-pacer.h. */
#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "wayland/wait.h"

struct origin_wait {
	struct presentstat_token *token;
	/* When it began, if it has no timeout; else 0. */
	int64_t since_ns;
};

static struct presentstat_window *enter(struct presentstat_pacer *pacer)
{
	struct presentstat_window *window = ((struct ps_window_pacer *)pacer)->window;

	ps_enter(window);
	return window;
}

static void destroy(struct presentstat_pacer *pacer)
{
	struct presentstat_window *window = enter(pacer);

	for (uint64_t position = window->settled; position < window->presented; position++)
		ps_frame_at(window, position)->token_id = 0;
	if (window->pacer.loop_fd >= 0)
		close(window->pacer.loop_fd);
	window->pacer = (struct ps_window_pacer){ .loop_fd = -1 };
	ps_leave(window, 0);
}

static int set_interval(struct presentstat_pacer *pacer, uint32_t length_us, uint32_t period,
			uint32_t flags)
{
	struct presentstat_window *window = enter(pacer);

	return ps_leave(window, ps_advance(window) ?:
					ps_pacer_set_interval(&window->pacer.machine, length_us,
							      period, flags));
}

static int list_lengths(struct presentstat_pacer *pacer, uint32_t *lengths_us, size_t capacity)
{
	struct presentstat_window *window = enter(pacer);

	ps_advance(window);
	return ps_leave(window, ps_list_lengths(&window->grid, lengths_us, capacity));
}

static int schedule_origin(struct presentstat_pacer *pacer, uint32_t offset_us)
{
	struct presentstat_window *window = enter(pacer);

	return ps_leave(window, ps_pacer_schedule_origin(&window->pacer.machine, offset_us));
}

static int schedule_auto(struct presentstat_pacer *pacer, double miss_rate, uint32_t max_period)
{
	struct presentstat_window *window = enter(pacer);

	return ps_leave(window,
			ps_pacer_schedule_auto(&window->pacer.machine, miss_rate, max_period));
}

static int get_pacing(struct presentstat_pacer *pacer, struct presentstat_pacing *pacing)
{
	struct presentstat_window *window = enter(pacer);

	return ps_leave(window, ps_pacer_get_pacing(&window->pacer.machine, pacing));
}

static int try_origin(struct presentstat_window *window, void *data, int64_t *again_ns)
{
	struct ps_pacer *machine = &window->pacer.machine;
	const struct origin_wait *wait = data;
	int err;

	/* Then the wait gives that instead. */
	if (window->fault || window->display_news)
		return -EAGAIN;
	err = ps_pacer_take_origin(machine, window->now_ns, wait->token);
	if (err != -EAGAIN)
		return err;
	*again_ns = ps_pacer_origin_time(machine, window->now_ns);
	if (wait->since_ns && ps_pacer_awaited_token(machine, window->now_ns) &&
	    ps_is_deadlock(PS_NEED_PRESENT, &window->pacer.presenters, false, wait->since_ns,
			   window->now_ns))
		return -EDEADLK;
	return -EAGAIN;
}

static int wait_origin(struct presentstat_pacer *pacer, int64_t timeout_ns,
		       struct presentstat_token *token)
{
	struct presentstat_window *window = enter(pacer);
	struct origin_wait wait = { token, timeout_ns == PRESENTSTAT_FOREVER ? window->now_ns : 0 };

	return ps_leave(window, ps_wait(window, timeout_ns, try_origin, &wait));
}

static int present_token(struct presentstat_window *window, uint64_t token_id, uint64_t id)
{
	struct ps_pacer *machine = &window->pacer.machine;
	int64_t due_ns = ps_pacer_hold_time(machine, token_id);
	int err;

	ps_presenters_add(&window->pacer.presenters, window->now_ns);
	if (!token_id || token_id != ps_pacer_next_token(machine) || id <= ps_last_id(window))
		return -EINVAL;
	ps_pacer_presented(machine, token_id, window->now_ns);
	err = due_ns && !window->grid.guessed ? ps_hold(window, due_ns) : window->fault;
	err = err ?: ps_ask(window, id, token_id, 0);
	if (err)
		ps_pacer_give_up_presented(machine);
	return err;
}

/* A caller that only presents must not leave answers to pile up, so each present takes them in. */
int presentstat_window_present(struct presentstat_window *window, uint64_t id)
{
	uint64_t token_id;
	int err;

	ps_enter(window);
	err = ps_advance(window);
	token_id = ps_pacer_next_token(&window->pacer.machine);
	if (!id || id < ps_last_id(window))
		err = -EINVAL;
	else if (!err && token_id && id != ps_last_id(window))
		err = present_token(window, token_id, id);
	else if (!err)
		err = ps_ask(window, id, 0, 0);
	return ps_leave(window, err);
}

int presentstat_window_present_at(struct presentstat_window *window, uint64_t id, int64_t time_ns)
{
	int err;

	ps_enter(window);
	if (id <= ps_last_id(window) || time_ns <= 0 || time_ns > PS_LATEST_NS)
		return ps_leave(window, -EINVAL);
	err = ps_advance(window) ?: ps_hold(window, time_ns);
	return ps_leave(
		window,
		err   ?:
			ps_ask(window, id, 0,
			       window->grid.guessed ? 0 : ps_grid_snap(&window->grid, time_ns)));
}

static int present(struct presentstat_pacer *pacer, uint64_t token_id,
		   const struct presentstat_frame *frame, int64_t timeout_ns)
{
	struct presentstat_window *window = enter(pacer);

	return ps_leave(window, timeout_ns < 0 ?
					-EINVAL :
					present_token(window, token_id,
						      frame ? frame->id : ps_last_id(window) + 1));
}

static int discard(struct presentstat_pacer *pacer, uint64_t token_id)
{
	struct presentstat_window *window = enter(pacer);

	ps_presenters_add(&window->pacer.presenters, window->now_ns);
	return ps_leave(window, ps_pacer_discard(&window->pacer.machine, token_id));
}

static int get_token(struct presentstat_pacer *pacer, uint64_t token_id,
		     struct presentstat_token *token)
{
	struct presentstat_window *window = enter(pacer);

	return ps_leave(window, ps_pacer_get_token(&window->pacer.machine, token_id, token));
}

static int get_fd(const struct presentstat_pacer *pacer)
{
	struct presentstat_window *window = enter((struct presentstat_pacer *)pacer);
	int *fd = &window->pacer.loop_fd;

	if (*fd < 0)
		*fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
	return ps_leave(window, *fd < 0 ? -errno : *fd);
}

int presentstat_pacer_create_window(struct presentstat_window *window,
				    struct presentstat_pacer **pacer)
{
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
	struct ps_window_pacer *own = &window->pacer;

	ps_enter(window);
	if (own->exists)
		return ps_leave(window, -EBUSY);
	own->exists = true;
	presentstat_private_pacer_init(&own->base, &calls);
	own->window = window;
	own->presenters.thread = pthread_self();
	ps_pacer_init(&own->machine, &window->grid, false);
	own->machine.latch = &window->latch;
	*pacer = &own->base;
	return ps_leave(window, 0);
}
