// SPDX-License-Identifier: MIT
/* A pacer that knows no display: the same machine, adrift for good. */
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "common/units.h"
#include "kms/deadlock.h"
#include "os.h"
#include "pacing/calls.h"
#include "pacing/pacer.h"

#define LOOK_EVERY_NS (NS_PER_S / 20)

struct timer_pacer {
	struct presentstat_pacer base;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	int fd;
	struct ps_grid grid;
	struct ps_pacer machine;
	struct ps_presenters presenters;
};

static struct timer_pacer *enter(struct presentstat_pacer *pacer)
{
	struct timer_pacer *timer = (struct timer_pacer *)pacer;

	pthread_mutex_lock(&timer->lock);
	return timer;
}

static int leave(struct timer_pacer *timer, int result)
{
	ps_set_timer(timer->fd, ps_pacer_origin_time(&timer->machine, presentstat_now_ns()));
	pthread_cond_broadcast(&timer->changed);
	pthread_mutex_unlock(&timer->lock);
	return result;
}

static void destroy(struct presentstat_pacer *pacer)
{
	struct timer_pacer *timer = (struct timer_pacer *)pacer;

	close(timer->fd);
	pthread_cond_destroy(&timer->changed);
	pthread_mutex_destroy(&timer->lock);
	free(timer);
}

static int set_interval(struct presentstat_pacer *pacer, uint32_t length, uint32_t period,
			uint32_t flags)
{
	struct timer_pacer *timer = enter(pacer);

	return leave(timer, ps_pacer_set_interval(&timer->machine, length, period, flags));
}

static int list_lengths(struct presentstat_pacer *pacer, uint32_t *lengths_us, size_t capacity)
{
	return ps_list_lengths(&((struct timer_pacer *)pacer)->grid, lengths_us, capacity);
}

static int schedule_origin(struct presentstat_pacer *pacer, uint32_t offset_us)
{
	struct timer_pacer *timer = enter(pacer);

	return leave(timer, ps_pacer_schedule_origin(&timer->machine, offset_us));
}

static int schedule_auto(struct presentstat_pacer *pacer, double miss_rate, uint32_t max_period)
{
	struct timer_pacer *timer = enter(pacer);

	return leave(timer, ps_pacer_schedule_auto(&timer->machine, miss_rate, max_period));
}

static int get_pacing(struct presentstat_pacer *pacer, struct presentstat_pacing *pacing)
{
	struct timer_pacer *timer = enter(pacer);
	int err = ps_pacer_get_pacing(&timer->machine, pacing);

	if (!err)
		pacing->grid = PRESENTSTAT_GRID_TIMER;
	return leave(timer, err);
}

static int wait_origin(struct presentstat_pacer *pacer, int64_t timeout_ns,
		       struct presentstat_token *token)
{
	int64_t since_ns = presentstat_now_ns(), end_ns = since_ns + MIN(timeout_ns, PS_LATEST_NS);
	struct timer_pacer *timer = enter(pacer);
	struct ps_pacer *machine = &timer->machine;

	while (timeout_ns >= 0) {
		int64_t now_ns = presentstat_now_ns();
		int err = ps_pacer_take_origin(machine, now_ns, token);
		struct timespec until;

		if (err != -EAGAIN || now_ns >= end_ns)
			return leave(timer, err == -EAGAIN ? -ETIMEDOUT : err);
		if (timeout_ns == PRESENTSTAT_FOREVER && ps_pacer_awaited_token(machine, now_ns) &&
		    ps_is_deadlock(PS_NEED_PRESENT, &timer->presenters, false, since_ns, now_ns))
			return leave(timer, -EDEADLK);
		until = timespec_of(MIN(MIN(ps_pacer_origin_time(machine, now_ns), end_ns),
					now_ns + LOOK_EVERY_NS));
		pthread_cond_clockwait(&timer->changed, &timer->lock, CLOCK_MONOTONIC, &until);
	}
	return leave(timer, -EINVAL);
}

static int present(struct presentstat_pacer *pacer, uint64_t token_id,
		   const struct presentstat_frame *frame, int64_t timeout_ns)
{
	struct timer_pacer *timer = enter(pacer);
	int64_t now_ns = presentstat_now_ns();

	(void)frame;
	ps_presenters_add(&timer->presenters, now_ns);
	if (timeout_ns < 0 || !token_id || token_id != ps_pacer_next_token(&timer->machine))
		return leave(timer, -EINVAL);
	ps_pacer_presented(&timer->machine, token_id, true, now_ns);
	return leave(timer, 0);
}

static int discard(struct presentstat_pacer *pacer, uint64_t token_id)
{
	struct timer_pacer *timer = enter(pacer);

	ps_presenters_add(&timer->presenters, presentstat_now_ns());
	return leave(timer, ps_pacer_discard(&timer->machine, token_id));
}

static int get_token(struct presentstat_pacer *pacer, uint64_t token_id,
		     struct presentstat_token *token)
{
	struct timer_pacer *timer = enter(pacer);

	return leave(timer, ps_pacer_get_token(&timer->machine, token_id, token));
}

static int get_fd(const struct presentstat_pacer *pacer)
{
	return ((const struct timer_pacer *)pacer)->fd;
}

int presentstat_pacer_create_timer(struct presentstat_pacer **pacer)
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
	int fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
	struct timer_pacer *timer = fd < 0 ? NULL : calloc(1, sizeof(*timer));

	if (fd < 0)
		return -errno;
	if (!timer) {
		close(fd);
		return -ENOMEM;
	}
	presentstat_private_pacer_init(&timer->base, &calls);
	timer->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	timer->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	timer->fd = fd;
	timer->presenters.thread = pthread_self();
	ps_grid_guess(&timer->grid, PS_USUAL_PERIOD_NS, presentstat_now_ns());
	ps_grid_set_variable(&timer->grid, true);
	ps_pacer_init(&timer->machine, &timer->grid, false);
	ps_pacer_set_adrift(&timer->machine, true);
	*pacer = &timer->base;
	return 0;
}
