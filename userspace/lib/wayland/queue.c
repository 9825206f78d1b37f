// SPDX-License-Identifier: MIT
/* The calls of presentstat-queue.h in a window. */
#include <errno.h>
#include <stdlib.h>

#include "commit-timing-client.h"
#include "fifo-client.h"
#include "os.h"
#include "wayland/present.h"
#include "wayland/wait.h"

struct acquire_wait {
	struct presentstat_release *release;
	/* When it began, if it has no timeout; else 0. */
	int64_t since_ns;
};

static struct presentstat_window *window_of(const struct presentstat_queue *queue)
{
	return ((const struct ps_window_queue *)queue)->window;
}

static struct presentstat_window *enter(const struct presentstat_queue *queue)
{
	ps_enter(window_of(queue));
	return window_of(queue);
}

/* It reads the connection only while it has a frame to commit. */
static void *run(void *data)
{
	struct ps_window_queue *queue = data;
	struct presentstat_window *window = enter(&queue->base);

	pthread_setname_np(pthread_self(), "presentstat");
	while (!queue->stopping && !window->fault) {
		if (ps_queue_next(&queue->frames))
			ps_sleep(window, PS_LATEST_NS);
		else
			pthread_cond_wait(&window->changed, &window->lock);
	}
	ps_leave(window, 0);
	return NULL;
}

/* The frames that the compositor has stay the window's. */
static void disown_frames(struct presentstat_window *window)
{
	for (uint64_t position = window->settled; position < window->presented; position++)
		ps_frame_at(window, position)->queued = false;
}

static void close_queue(struct presentstat_window *window, struct ps_window_queue *queue)
{
	disown_frames(window);
	if (queue->barrier)
		wl_callback_destroy(queue->barrier);
	if (queue->timer)
		wp_commit_timer_v1_destroy(queue->timer);
	if (queue->fifo)
		wp_fifo_v1_destroy(queue->fifo);
	if (queue->surface)
		wl_proxy_wrapper_destroy(queue->surface);
	window->queue = NULL;
	free(queue);
}

static void destroy(struct presentstat_queue *base)
{
	struct presentstat_window *window = enter(base);
	struct ps_window_queue *queue = window->queue;

	queue->stopping = true;
	if (queue->threaded) {
		ps_leave(window, 0);
		pthread_join(queue->thread, NULL);
		ps_enter(window);
	}
	close_queue(window, queue);
	ps_leave(window, 0);
}

static int present(struct presentstat_queue *queue, const struct presentstat_frame *frame,
		   int64_t timeout_ns)
{
	struct presentstat_window *window = enter(queue);

	return ps_leave(window, ps_present_frame(window, frame, 0, timeout_ns));
}

static int try_acquire(struct presentstat_window *window, void *data, int64_t *again_ns)
{
	struct ps_queue *frames = &window->queue->frames;
	const struct acquire_wait *wait = data;
	struct ps_released released;

	(void)again_ns;
	if (window->fault) {
		disown_frames(window);
		ps_queue_flush(frames, false);
	}
	if (!ps_queue_take_released(frames, &released))
		return window->fault		     ?:
			       frames->waiting_count ? -EAGAIN :
						       ps_need_present(window, wait->since_ns);
	*wait->release = released.release;
	return 0;
}

static int acquire(struct presentstat_queue *queue, int64_t timeout_ns,
		   struct presentstat_release *release)
{
	struct presentstat_window *window = enter(queue);
	struct acquire_wait wait = { release,
				     timeout_ns == PRESENTSTAT_FOREVER ? window->now_ns : 0 };

	return ps_leave(window, ps_wait(window, timeout_ns, try_acquire, &wait));
}

static int try_idle(struct presentstat_window *window, void *unused, int64_t *again_ns)
{
	(void)unused;
	(void)again_ns;
	return window->queue->frames.waiting_count ? -EAGAIN : window->fault;
}

static int wait_idle(struct presentstat_queue *queue, int64_t timeout_ns)
{
	struct presentstat_window *window = enter(queue);

	return ps_leave(window, ps_wait(window, timeout_ns, try_idle, NULL));
}

static int get_sample(struct presentstat_queue *queue, struct presentstat_sample *sample)
{
	return presentstat_window_get_sample(window_of(queue), sample);
}

static int get_fd(const struct presentstat_queue *queue)
{
	struct presentstat_window *window = enter(queue);

	return ps_leave(window, ps_loop_fd(window));
}

static int dispatch(struct presentstat_queue *queue)
{
	struct presentstat_window *window = enter(queue);
	int err = ps_advance(window);

	ps_acknowledge(window);
	window->dispatched_ns = window->now_ns;
	return ps_leave(window, err);
}

static int create_pacer(struct presentstat_queue *queue, struct presentstat_pacer **pacer)
{
	return presentstat_pacer_create_window(window_of(queue), pacer);
}

static int open_queue(struct presentstat_window *window, struct ps_window_queue *queue)
{
	queue->frames.submitted_id = ps_last_id(window);
	queue->surface = wl_proxy_create_wrapper(window->surface);
	if (!queue->surface)
		return -ENOMEM;
	wl_proxy_set_queue((struct wl_proxy *)queue->surface, window->events);
	if (window->fifo_manager)
		queue->fifo = wp_fifo_manager_v1_get_fifo(window->fifo_manager, window->surface);
	if (queue->fifo && window->timing_manager)
		queue->timer = wp_commit_timing_manager_v1_get_timer(window->timing_manager,
								     window->surface);
	window->queue = queue;
	window->presenters = (struct ps_presenters){ .thread = pthread_self() };
	queue->threaded = queue->config.flags & PRESENTSTAT_QUEUE_THREAD;
	return queue->threaded ? ps_start_thread(&queue->thread, run, queue) : 0;
}

int presentstat_queue_create_window(struct presentstat_window *window,
				    const struct presentstat_queue_config *config,
				    struct presentstat_queue **queue)
{
	static const struct ps_queue_calls calls = {
		.destroy = destroy,
		.present = present,
		.acquire = acquire,
		.wait_idle = wait_idle,
		.get_sample = get_sample,
		.get_fd = get_fd,
		.dispatch = dispatch,
		.create_pacer = create_pacer,
	};
	int length = ps_queue_length(config), err;
	struct ps_window_queue *made;

	if (length < 0 || config->crtc_id || config->plane_id)
		return -EINVAL;
	ps_enter(window);
	if (window->queue || window->pacer.exists)
		return ps_leave(window, -EBUSY);
	made = malloc(sizeof(*made));
	if (!made)
		return ps_leave(window, -ENOMEM);
	*made = (struct ps_window_queue){
		.base.calls = &calls, .window = window, .config = *config, .frames.length = length
	};
	err = open_queue(window, made);
	if (err)
		close_queue(window, made);
	else
		*queue = &made->base;
	return ps_leave(window, err);
}
