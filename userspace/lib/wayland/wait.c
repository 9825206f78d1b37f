// SPDX-License-Identifier: MIT
#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/param.h>

#include "os.h"
#include "wayland/feed.h"
#include "wayland/frames.h"
#include "wayland/place.h"
#include "wayland/wait.h"

/* A frame with no answer after this long may be hidden, so the compositor is asked if it runs. */
#define PING_AFTER_NS (NS_PER_S / 2)
/* One that has just woken from a freeze answers that first. */
#define HIDDEN_AFTER_PONG_NS (NS_PER_S / 4)
/* Nothing on the connection says that a display has gone. */
#define LOOK_EVERY_NS (NS_PER_S / 20)
/* The loop's fd does not see the connection, so it fires this often a period while a flip is due.
 */
#define LOOKS_PER_PERIOD 16

/* When to look for news from the compositor that has been expected since @due_ns. */
static int64_t look_time(const struct presentstat_window *window, int64_t due_ns)
{
	if (window->now_ns - due_ns > LOOK_EVERY_NS)
		return window->now_ns + LOOK_EVERY_NS / 4;
	return MAX(due_ns, window->now_ns + (int64_t)window->grid.period_ns / LOOKS_PER_PERIOD);
}

static int64_t pacer_look_time(struct presentstat_window *window)
{
	struct ps_pacer *machine = &window->pacer.machine;
	int64_t origin_ns = ps_pacer_origin_time(machine, window->now_ns);
	const struct presentstat_token *token = &machine->live->token;

	/* A program that leaves an origin is woken for the next. */
	if (origin_ns <= window->dispatched_ns)
		return window->dispatched_ns + (int64_t)window->grid.period_ns;
	if (origin_ns != PS_NEVER || !machine->live_count ||
	    !(token->flags & PRESENTSTAT_TOKEN_SUBMITTED))
		return origin_ns;
	return look_time(window, ps_pacer_hold_time(machine, token->id) ?:
					 ps_grid_ceil(&window->grid, token->submit_ns));
}

static int64_t queue_look_time(struct presentstat_window *window, struct ps_window_queue *queue)
{
	const struct ps_frame *first = ps_frame_at(window, window->settled);
	const struct ps_queue *frames = &queue->frames;
	int64_t commit_ns = ps_feed_time(window), since_ns;

	queue->has_news |= frames->waiting_count < queue->seen_waiting ||
			   frames->released_count > queue->seen_released;
	queue->seen_waiting = frames->waiting_count;
	queue->seen_released = frames->released_count;
	if (queue->has_news || !frames->committed)
		return queue->has_news ? window->now_ns : commit_ns;
	since_ns = MAX(first->facts.present_ns, window->shown.display_ns);
	/* A frame that waits for a callback must not wait for the flip too. */
	if (commit_ns != PS_NEVER || !ps_queue_next(frames))
		since_ns = MAX(ps_grid_ceil(&window->grid, since_ns + 1), first->due_ns);
	return MIN(commit_ns, look_time(window, since_ns));
}

static int64_t loop_time(struct presentstat_window *window)
{
	if (window->fault)
		return window->now_ns;
	return MIN(pacer_look_time(window),
		   window->queue ? queue_look_time(window, window->queue) : PS_NEVER);
}

void ps_acknowledge(struct presentstat_window *window)
{
	struct ps_window_queue *queue = window->queue;

	if (!queue)
		return;
	queue->has_news = false;
	queue->seen_waiting = queue->frames.waiting_count;
	queue->seen_released = queue->frames.released_count;
}

void ps_enter(struct presentstat_window *window)
{
	struct ps_frame *last;

	pthread_mutex_lock(&window->lock);
	window->now_ns = presentstat_now_ns();
	last = ps_frame_at(window, window->presented - 1);
	last->committed_ns = last->committed_ns ?: window->now_ns;
}

int ps_leave(struct presentstat_window *window, int result)
{
	if (window->loop_fd >= 0)
		ps_set_timer(window->loop_fd, loop_time(window));
	/* Another thread's wait may depend on what this call has done. */
	if (window->reading)
		eventfd_write(window->wake_fd, 1);
	pthread_cond_broadcast(&window->changed);
	pthread_mutex_unlock(&window->lock);
	return result;
}

int ps_loop_fd(struct presentstat_window *window)
{
	if (window->queue && window->queue->threaded)
		return -EINVAL;
	if (window->loop_fd < 0)
		window->loop_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
	return window->loop_fd < 0 ? -errno : window->loop_fd;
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

	if (wl_display_prepare_read_queue(display, window->events))
		return;
	if (sleeps) {
		ps_set_timer(window->timer_fd, until_ns);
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
	wl_display_dispatch_queue_pending(window->display, window->events);
	window->now_ns = presentstat_now_ns();
	ps_settle(window);
	if (wl_display_get_error(window->display))
		window->fault = -EPIPE;
	ps_feed(window);
	return window->fault;
}

int ps_sleep(struct presentstat_window *window, int64_t until_ns)
{
	struct timespec until;

	until_ns = MIN(until_ns, ps_feed_time(window));
	until = timespec_of(until_ns);
	if (!window->reading)
		read_until(window, until_ns);
	else if (until_ns > window->now_ns)
		pthread_cond_clockwait(&window->changed, &window->lock, CLOCK_MONOTONIC, &until);
	return take_in(window);
}

int ps_advance(struct presentstat_window *window)
{
	return take_in(window) ?: ps_sleep(window, 0);
}

int ps_catch_up(struct presentstat_window *window)
{
	return take_in(window) ?: window->settled < window->presented ? ps_sleep(window, 0) : 0;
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
		int64_t owed_ns = MAX(frame->owed_ns, frame->queued ? window->shown.display_ns : 0);

		if (!frame->answer && owed_ns > window->hidden_ns)
			return owed_ns;
	}
	/* A caller may wait again for one that has been. */
	return window->settled < window->presented ? window->hidden_ns : 0;
}

bool ps_is_hidden(struct presentstat_window *window, int64_t since_ns)
{
	static const struct wl_callback_listener listener = { take_pong };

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

static void give_up(struct presentstat_window *window)
{
	ps_feed_give_up(window);
	ps_pacer_give_up_presented(&window->pacer.machine);
}

/* The display comes first, since a compositor may die with it. */
int ps_take_news(struct presentstat_window *window)
{
	struct presentstat_stats stats;
	int err = ps_check_display(window, &stats) ?: window->display_news ?: window->fault;

	window->display_news = 0;
	if (err)
		give_up(window);
	return err;
}

/* What keeps a wait from ever ending. */
static int find_obstacle(struct presentstat_window *window, bool needs_compositor)
{
	int err = ps_take_news(window);

	if (err || !needs_compositor || !ps_is_hidden(window, unanswered_since_ns(window)))
		return err;
	window->hidden_ns = window->now_ns;
	window->pacer.machine.more_flags = PRESENTSTAT_TOKEN_HIDDEN;
	give_up(window);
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
		ps_sleep(window, MIN(MIN(again_ns, end_ns), window->now_ns + LOOK_EVERY_NS));
	}
}

int ps_need_present(struct presentstat_window *window, int64_t since_ns)
{
	bool threaded = window->queue && window->queue->threaded;

	return since_ns && ps_is_deadlock(PS_NEED_PRESENT, &window->presenters, threaded, since_ns,
					  window->now_ns) ?
		       -EDEADLK :
		       -EAGAIN;
}

int ps_hold(struct presentstat_window *window, uint64_t token_id, int64_t due_ns)
{
	while (!window->fault && !(window->flags & PRESENTSTAT_WINDOW_NO_HOLD)) {
		/* What becomes of earlier frames meanwhile may change it. */
		int64_t aim_ns = due_ns ?: ps_pacer_hold_time(&window->pacer.machine, token_id);
		int64_t commit_ns = ps_latch_commit_time(&window->latch, &window->grid, aim_ns);

		if (!aim_ns || window->now_ns >= commit_ns)
			break;
		ps_sleep(window, commit_ns);
	}
	return window->fault;
}
