// SPDX-License-Identifier: MIT
#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/timerfd.h>

#include "wayland/wait.h"

/* A frame with no answer after this long may be hidden, so the compositor is asked if it runs. */
#define PING_AFTER_NS (NS_PER_S / 2)
/* One that has just woken from a freeze answers that first. */
#define HIDDEN_AFTER_PONG_NS (NS_PER_S / 4)
/* Nothing on the connection says that a display has gone. */
#define LOOK_EVERY_NS (NS_PER_S / 20)
/* A pacer's fd does not see the connection, so it fires this often a period while a flip is due. */
#define LOOKS_PER_PERIOD 16

static void set_timer(int fd, int64_t time_ns)
{
	struct itimerspec timer = { .it_value = timespec_of(
					    time_ns == PS_NEVER ? 0 : MAX(time_ns, 1)) };

	timerfd_settime(fd, TFD_TIMER_ABSTIME, &timer, NULL);
}

/* For the caller's event loop. */
static int64_t next_look_ns(struct presentstat_window *window)
{
	struct ps_pacer *machine = &window->pacer.machine;
	int64_t origin_ns = ps_pacer_origin_time(machine, window->now_ns);
	const struct presentstat_token *token = &machine->live->token;
	int64_t due_ns;

	if (window->fault)
		return window->now_ns;
	if (origin_ns != PS_NEVER || !machine->live_count ||
	    !(token->flags & PRESENTSTAT_TOKEN_SUBMITTED))
		return origin_ns;
	due_ns = ps_pacer_hold_time(machine, token->id) ?:
			 ps_grid_ceil(&window->grid, token->submit_ns);
	if (window->now_ns - due_ns > LOOK_EVERY_NS)
		return window->now_ns + LOOK_EVERY_NS / 4;
	return MAX(due_ns, window->now_ns + (int64_t)window->grid.period_ns / LOOKS_PER_PERIOD);
}

void ps_enter(struct presentstat_window *window)
{
	pthread_mutex_lock(&window->lock);
	window->now_ns = presentstat_now_ns();
}

int ps_leave(struct presentstat_window *window, int result)
{
	if (window->pacer.loop_fd >= 0)
		set_timer(window->pacer.loop_fd, next_look_ns(window));
	/* Another thread's wait may depend on what this call has done. */
	if (window->reading)
		eventfd_write(window->wake_fd, 1);
	pthread_cond_broadcast(&window->changed);
	pthread_mutex_unlock(&window->lock);
	return result;
}

/* Sleeps with the lock dropped. A timer fd has none of the slack that poll()'s own timeout has. */
static void read_until(struct presentstat_window *window, int64_t until_ns)
{
	struct wl_display *display = window->display;
	struct pollfd fds[] = { { wl_display_get_fd(display), POLLIN, 0 },
				{ window->wake_fd, POLLIN, 0 },
				{ window->timer_fd, POLLIN, 0 } };
	bool sleeps = until_ns > window->now_ns;
	eventfd_t count;

	if (wl_display_prepare_read_queue(display, window->queue))
		return;
	if (sleeps) {
		set_timer(window->timer_fd, until_ns);
		if (wl_display_flush(display) < 0 && errno == EAGAIN)
			fds[0].events |= POLLOUT;
	}
	window->reading = true;
	pthread_mutex_unlock(&window->lock);
	if (poll(fds, sleeps ? 3 : 1, sleeps ? -1 : 0) > 0 && (fds[0].revents & ~POLLOUT))
		wl_display_read_events(display);
	else
		wl_display_cancel_read(display);
	pthread_mutex_lock(&window->lock);
	window->reading = false;
	if (fds[1].revents)
		eventfd_read(window->wake_fd, &count);
	pthread_cond_broadcast(&window->changed);
}

static int take_in(struct presentstat_window *window)
{
	wl_display_dispatch_queue_pending(window->display, window->queue);
	window->now_ns = presentstat_now_ns();
	ps_settle(window);
	if (wl_display_get_error(window->display))
		window->fault = -EPIPE;
	return window->fault;
}

static int sleep_until(struct presentstat_window *window, int64_t until_ns)
{
	struct timespec until = timespec_of(until_ns);

	if (!window->reading)
		read_until(window, until_ns);
	else if (until_ns > window->now_ns)
		pthread_cond_clockwait(&window->changed, &window->lock, CLOCK_MONOTONIC, &until);
	return take_in(window);
}

int ps_advance(struct presentstat_window *window)
{
	return take_in(window) ?: sleep_until(window, 0);
}

static void take_pong(void *data, struct wl_callback *ping, uint32_t serial)
{
	struct presentstat_window *window = data;

	(void)serial;
	wl_callback_destroy(ping);
	window->ping = NULL;
	window->pong_ns = presentstat_now_ns();
}

/* When the oldest frame was presented that has no answer and has not been given up; or 0. */
static int64_t unanswered_since_ns(struct presentstat_window *window)
{
	for (uint64_t position = window->settled; position < window->presented; position++) {
		const struct ps_frame *frame = ps_frame_at(window, position);

		if (!frame->answer && frame->facts.present_ns > window->hidden_ns)
			return frame->facts.present_ns;
	}
	/* A caller may wait again for one that has been. */
	return window->settled < window->presented ? window->hidden_ns : 0;
}

static bool is_hidden(struct presentstat_window *window)
{
	static const struct wl_callback_listener listener = { take_pong };
	int64_t since_ns = unanswered_since_ns(window);

	if (!since_ns || window->now_ns - since_ns < PING_AFTER_NS || window->ping)
		return false;
	if (window->pong_ns > since_ns + PING_AFTER_NS)
		return window->now_ns - window->pong_ns > HIDDEN_AFTER_PONG_NS;
	window->ping = wl_display_sync(window->own_display);
	if (window->ping)
		wl_callback_add_listener(window->ping, &listener, window);
	wl_display_flush(window->display);
	return false;
}

/* The display comes first, since a compositor may die with it. */
int ps_take_news(struct presentstat_window *window)
{
	struct presentstat_stats stats;
	int err = ps_check_display(window, &stats) ?: window->display_news ?: window->fault;

	window->display_news = 0;
	if (err)
		ps_pacer_give_up_presented(&window->pacer.machine);
	return err;
}

/* What keeps a wait from ever ending. */
static int find_obstacle(struct presentstat_window *window, bool needs_compositor)
{
	int err = ps_take_news(window);

	if (err || !needs_compositor || !is_hidden(window))
		return err;
	window->hidden_ns = window->now_ns;
	ps_pacer_give_up_presented(&window->pacer.machine);
	return -ENOMEDIUM;
}

int ps_wait(struct presentstat_window *window, int64_t timeout_ns, ps_attempt *attempt, void *data)
{
	int64_t end_ns = window->now_ns + MIN(timeout_ns, PS_LATEST_NS);

	if (timeout_ns < 0)
		return -EINVAL;
	wl_display_flush(window->display);
	for (ps_advance(window);;) {
		int64_t again_ns = PS_NEVER;
		int err = attempt(window, data, &again_ns);

		if (err != -EAGAIN)
			return err;
		err = find_obstacle(window, again_ns == PS_NEVER);
		if (err || window->now_ns >= end_ns)
			return err ?: -ETIMEDOUT;
		sleep_until(window, MIN(MIN(again_ns, end_ns), window->now_ns + LOOK_EVERY_NS));
	}
}

static int64_t release_time_ns(const struct presentstat_window *window, int64_t due_ns)
{
	/* A variable display shows a frame about as soon as the compositor has it. */
	if (window->grid.kind == PRESENTSTAT_GRID_VARIABLE)
		return due_ns - (int64_t)window->grid.period_ns / 8;
	return ps_grid_snap(&window->grid, due_ns) - window->latch.hold_ns;
}

int ps_hold(struct presentstat_window *window, int64_t due_ns)
{
	while (!window->fault && window->now_ns < release_time_ns(window, due_ns))
		sleep_until(window, release_time_ns(window, due_ns));
	return window->fault;
}
