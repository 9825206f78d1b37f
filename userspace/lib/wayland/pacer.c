// SPDX-License-Identifier: MIT
/* The calls of presentstat-pacer.h in a window. */
#include <errno.h>
#include <sys/param.h>

#include "wayland/feed.h"
#include "wayland/present.h"
#include "wayland/wait.h"

/* A pacer that keeps ticking waits this long for a frame that is due, and no more. */
#define PATIENCE_NS (NS_PER_S / 20)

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
	if (window->queue)
		ps_queue_forget_tokens(&window->queue->frames);
	window->pacer = (struct ps_window_pacer){ 0 };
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

/* Sets the pacer adrift if its oldest frame is overdue. Returns when to look at that again. */
static int64_t keep_ticking(struct presentstat_window *window)
{
	struct ps_pacer *machine = &window->pacer.machine;
	const struct presentstat_token *oldest = &machine->live->token;
	int64_t limit_ns = MAX(oldest->deadline_ns, oldest->submit_ns) + PATIENCE_NS;

	if (!machine->live_count || !(oldest->flags & PRESENTSTAT_TOKEN_SUBMITTED))
		limit_ns = PS_NEVER;
	if (window->now_ns < limit_ns && !(machine->more_flags & PRESENTSTAT_TOKEN_HIDDEN))
		return limit_ns;
	ps_feed_give_up(window);
	ps_pacer_set_adrift(machine, true);
	return PS_NEVER;
}

static int try_origin(struct presentstat_window *window, void *data, int64_t *again_ns)
{
	struct ps_pacer *machine = &window->pacer.machine;
	const struct origin_wait *wait = data;
	int err;

	/* Then the wait gives that instead. */
	if (window->fault || window->display_news)
		return -EAGAIN;
	if (!machine->more_flags && ps_is_hidden(window, window->unshown_ns))
		machine->more_flags = PRESENTSTAT_TOKEN_HIDDEN;
	if (window->flags & PRESENTSTAT_WINDOW_KEEP_TICKING)
		*again_ns = keep_ticking(window);
	err = ps_pacer_take_origin(machine, window->now_ns, wait->token);
	if (err != -EAGAIN)
		return err;
	*again_ns = MIN(*again_ns, ps_pacer_origin_time(machine, window->now_ns));
	return ps_pacer_awaited_token(machine, window->now_ns) ?
		       ps_need_present(window, wait->since_ns) :
		       -EAGAIN;
}

static bool passes(int err)
{
	return err == -ENOMEDIUM || err == -ENOLINK || err == -ESTALE || err == -ENODEV;
}

static int wait_origin(struct presentstat_pacer *pacer, int64_t timeout_ns,
		       struct presentstat_token *token)
{
	struct presentstat_window *window = enter(pacer);
	struct origin_wait wait = { token, timeout_ns == PRESENTSTAT_FOREVER ? window->now_ns : 0 };
	int64_t end_ns = window->now_ns + MIN(timeout_ns, PS_LATEST_NS);
	int err = ps_wait(window, timeout_ns, try_origin, &wait);

	while (passes(err) && !window->fault && (window->flags & PRESENTSTAT_WINDOW_KEEP_TICKING))
		err = ps_wait(window, MAX(end_ns - window->now_ns, 0), try_origin, &wait);
	/* An event loop that never dispatches has only this call to quieten its fd. */
	if (err && !window->dispatched_ns)
		ps_acknowledge(window);
	return ps_leave(window, err);
}

static int present(struct presentstat_pacer *pacer, uint64_t token_id,
		   const struct presentstat_frame *frame, int64_t timeout_ns)
{
	struct presentstat_window *window = enter(pacer);

	return ps_leave(window,
			token_id ? ps_present_frame(window, frame, token_id, timeout_ns) : -EINVAL);
}

static int discard(struct presentstat_pacer *pacer, uint64_t token_id)
{
	struct presentstat_window *window = enter(pacer);

	ps_presenters_add(&window->presenters, window->now_ns);
	return ps_leave(window, ps_pacer_discard(&window->pacer.machine, token_id));
}

static int get_token(struct presentstat_pacer *pacer, uint64_t token_id,
		     struct presentstat_token *token)
{
	struct presentstat_window *window = enter(pacer);

	ps_catch_up(window);
	return ps_leave(window, ps_pacer_get_token(&window->pacer.machine, token_id, token));
}

static int get_fd(const struct presentstat_pacer *pacer)
{
	struct presentstat_window *window = enter((struct presentstat_pacer *)pacer);

	return ps_leave(window, ps_loop_fd(window));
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
	window->presenters = (struct ps_presenters){ .thread = pthread_self() };
	ps_pacer_init(&own->machine, &window->grid, false);
	own->machine.latch = &window->latch;
	*pacer = &own->base;
	return ps_leave(window, 0);
}
