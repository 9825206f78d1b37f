// SPDX-License-Identifier: MIT
/*
 * Waking and waiting. Whoever is in the library does its work, so one call can use up the event
 * that another thread, or the caller's event loop, sleeps for. The wake fd stands in for that
 * event.
 */
#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <unistd.h>

#include "kms/engine.h"
#include "os.h"

#define SOURCES 5
/* Nothing announces that the program's other threads have ended, so such a wait looks. */
#define DEADLOCK_CHECK_NS NS_PER_S

/* An origin that is due is announced once. If nobody takes it, the timer waits for the next. */
static int64_t next_origin_time(struct ps_engine *engine)
{
	struct ps_pacer *pacer = &engine->chain.pacer;
	struct presentstat_pacing pacing;
	int64_t origin_ns, announced_ns = engine->announced_origin_ns;

	engine->announced_origin_ns = 0;
	if (engine->chain.error || (engine->threaded && !engine->waiters))
		return PS_NEVER;
	origin_ns = ps_pacer_origin_time(pacer, engine->now_ns);
	if (origin_ns > engine->now_ns || ps_pacer_get_pacing(pacer, &pacing))
		return origin_ns;
	if (origin_ns != announced_ns)
		ps_engine_notify(engine);
	engine->announced_origin_ns = origin_ns;
	return engine->now_ns + pacing.interval_ns -
	       (engine->now_ns - origin_ns) % pacing.interval_ns;
}

/* Setting a timer also takes back its expiry, so it is never read. */
static void set_timer(struct ps_engine *engine)
{
	int64_t origin_ns = next_origin_time(engine), commit_ns = ps_engine_commit_time(engine);
	int64_t time_ns = engine->stopping ? 1 : MAX(MIN(origin_ns, commit_ns), 1);

	if (time_ns != engine->timer_ns)
		ps_set_timer(engine->timer_fd, time_ns);
	engine->timer_ns = time_ns;
}

void ps_engine_acknowledge(struct ps_engine *engine)
{
	next_origin_time(engine);
	engine->news = false;
	if (!engine->polling)
		ps_engine_set_wake(engine, false);
}

void ps_engine_enter(struct ps_engine *engine)
{
	ps_engine_check_fork(engine);
	pthread_mutex_lock(&engine->lock);
	engine->now_ns = presentstat_now_ns();
}

void ps_engine_leave(struct ps_engine *engine)
{
	set_timer(engine);
	if (engine->news && !engine->threaded)
		ps_engine_set_wake(engine, true);
	pthread_mutex_unlock(&engine->lock);
}

static uint32_t ready_sources(const struct ps_engine *engine)
{
	struct epoll_event events[SOURCES];
	int count = epoll_wait(engine->epoll_fd, events, SOURCES, 0);
	uint32_t ready = 0;

	for (int i = 0; i < count; i++)
		ready |= events[i].data.u32;
	return ready;
}

int ps_engine_advance(struct ps_engine *engine)
{
	uint32_t ready = ready_sources(engine);

	/* The module writes a commit's record before DRM signals its fence. */
	if (ready & (PS_SOURCE_NODE | PS_SOURCE_FENCE))
		ps_engine_read_records(engine);
	if ((ready & PS_SOURCE_RENDERED) && engine->pending.rendering)
		engine->pending.retry_ns = 0;
	if (ready & PS_SOURCE_FENCE)
		ps_engine_land(engine);
	if (ready & PS_SOURCE_TIMER)
		engine->timer_ns = 0;

	engine->now_ns = presentstat_now_ns();
	ps_engine_commit(engine);
	if (engine->chain.pacer.scheduled)
		ps_engine_sync(engine);
	engine->now_ns = presentstat_now_ns();
	return engine->chain.error;
}

/* Polls beside the queue's thread, if there is one, so that an origin need not pass through it. */
static int poll_until(struct ps_engine *engine, int64_t deadline_ns)
{
	struct pollfd fds[] = { { engine->epoll_fd, POLLIN, 0 }, { engine->wake_fd, POLLIN, 0 } };
	struct timespec timeout = timespec_of(deadline_ns - engine->now_ns);
	int err = 0;

	ps_engine_set_wake(engine, false);
	engine->polling = true;
	pthread_mutex_unlock(&engine->lock);
	if (ppoll(fds, 2, deadline_ns == PS_NEVER ? NULL : &timeout, NULL) < 0 && errno != EINTR)
		err = -errno;
	pthread_mutex_lock(&engine->lock);
	engine->polling = false;
	pthread_cond_broadcast(&engine->changed);
	return err;
}

static int sleep_until(struct ps_engine *engine, int64_t deadline_ns)
{
	struct timespec deadline = timespec_of(deadline_ns);
	int err = 0;

	engine->waiters++;
	set_timer(engine);
	if (!engine->polling)
		err = poll_until(engine, deadline_ns);
	else if (deadline_ns == PS_NEVER)
		pthread_cond_wait(&engine->changed, &engine->lock);
	else
		pthread_cond_clockwait(&engine->changed, &engine->lock, CLOCK_MONOTONIC, &deadline);
	engine->waiters--;
	return err;
}

static int sleep_in_need(struct ps_engine *engine, enum ps_need need, int64_t since_ns)
{
	if (ps_is_deadlock(need, &engine->presenters, engine->threaded, since_ns, engine->now_ns))
		return -EDEADLK;
	return sleep_until(engine, engine->now_ns + DEADLOCK_CHECK_NS);
}

int ps_engine_wait(struct ps_engine *engine, int64_t timeout_ns,
		   int (*attempt)(struct ps_engine *engine, void *data), void *data)
{
	int64_t deadline_ns, start_ns = engine->now_ns;
	int err;

	if (timeout_ns < 0)
		return -EINVAL;
	deadline_ns = ps_deadline(start_ns, timeout_ns);
	do {
		ps_engine_advance(engine);
		err = attempt(engine, data);
		if (err <= 0 && err != -EAGAIN)
			return err;
		if (engine->now_ns >= deadline_ns)
			return -ETIMEDOUT;
		if (err > 0 && deadline_ns == PS_NEVER)
			err = sleep_in_need(engine, err, start_ns);
		else
			err = sleep_until(engine, deadline_ns);
	} while (!err);
	return err;
}

int ps_engine_get_fd(const struct ps_engine *engine)
{
	if (engine->pid != getpid() || engine->epoll_fd < 0)
		return -ECHILD;
	return engine->threaded ? -EINVAL : engine->epoll_fd;
}
