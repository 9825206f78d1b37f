/* SPDX-License-Identifier: MIT */
/* A window's state. Unless it says otherwise, a call that takes it needs the lock. */
#ifndef WAYLAND_STATE_H
#define WAYLAND_STATE_H

#include <presentstat-wayland.h>
#include <pthread.h>

#include "common/units.h"
#include "pacing/calls.h"
#include "pacing/chain.h"
#include "pacing/variable.h"
#include "kms/deadlock.h"
#include "presentation-client.h"
#include "window/cadence.h"
#include "window/scanout.h"

#define PS_MAX_CARDS 16
/* One for the frame's commit, and the rest for commits with no buffer. */
#define PS_MAX_ASKS 4

struct ps_frame {
	/* Its outcome is 0 until it is settled. */
	struct presentstat_window_frame facts;
	struct presentstat_window *window;
	struct wl_proxy *feedbacks[PS_MAX_ASKS];
	/* The compositor's word: 0 while it has not answered. */
	enum presentstat_outcome answer;
	int64_t period_ns;
	/* Its time is a vblank's, so it did not tear. */
	bool synced;
	/* The caller's wl_output, if it has bound one. It is only ever compared. */
	const void *output;
	uint64_t token_id;
	/* For a frame with a time: the refresh that it was held for, or 0. */
	int64_t due_ns;
	/* From when the compositor owes an answer, which is later if it holds the frame for a time.
	 */
	int64_t owed_ns;
	/* By when it had been committed, which is the caller's next call; 0 until then. */
	int64_t committed_ns;
	/* The window's queue committed it, and still holds it. */
	bool queued;
};

/* Where the window was last shown. */
struct ps_place {
	/* NULL if the module has not seen it there. */
	struct presentstat *card;
	uint32_t crtc_id, card_epoch;
	const void *output;
	/* The window's own, which rises with each change of place. */
	uint32_t epoch;
	/* The last frame's refresh, as DRM counted it or as its time suggests; and that time. */
	uint64_t refresh;
	int64_t time_ns;
	bool counted, variable;
	/* Some frame there has had a vblank's time. */
	bool synced;
};

struct ps_window_pacer {
	struct presentstat_pacer base;
	struct presentstat_window *window;
	bool exists;
	struct ps_pacer machine;
};

struct ps_window_queue {
	struct presentstat_queue base;
	struct presentstat_window *window;
	struct presentstat_queue_config config;
	struct ps_queue frames;
	/* Each is NULL if the compositor lacks it. */
	struct wp_fifo_v1 *fifo;
	struct wp_commit_timer_v1 *timer;
	/* In place of @fifo: the last commit's frame callback, until the compositor has taken that.
	 */
	struct wl_callback *barrier;
	/* The surface, for that callback to come on our event queue. */
	struct wl_surface *surface;
	pthread_t thread;
	bool threaded, stopping;
	/* A buffer or room has come since the last dispatch; and the counts at the last call's end.
	 */
	bool has_news;
	unsigned int seen_waiting, seen_released;
};

struct presentstat_window {
	/* Constant once it is made. */
	struct wl_display *display;
	struct wl_surface *surface;
	struct wl_event_queue *events;
	/* What is made through it has its events on that queue. */
	struct wl_display *own_display;
	struct wp_presentation *presentation;
	enum ps_scanout scanout;
	/* The compositor submits from a thread of its own, so a record does not show its latch. */
	bool submits_apart;
	struct wp_tearing_control_manager_v1 *tearing_manager;
	struct wp_fifo_manager_v1 *fifo_manager;
	struct wp_commit_timing_manager_v1 *timing_manager;
	int timer_fd, wake_fd;
	struct presentstat *cards[PS_MAX_CARDS];
	unsigned int card_count;

	pthread_mutex_t lock;
	int clock;
	/* A mask of enum presentstat_window_flag. */
	uint32_t flags;
	/* For an event loop, once that has been asked for; else -1. */
	int loop_fd;
	/* The last dispatch, after which the loop knows of any origin that was due. */
	int64_t dispatched_ns;
	struct wp_tearing_control_v1 *tearing;
	/* -EPIPE once the connection is gone. */
	int fault;
	/* What a sample found to have happened to the display, which the next wait gives. */
	int display_news;
	int64_t now_ns;

	/* A ring. Those from @settled to @presented are still open. */
	struct ps_frame frames[PRESENTSTAT_WINDOW_HISTORY];
	uint64_t presented, settled, frames_shown;
	/* The last that was shown; its id is 0 if there is none. */
	struct presentstat_window_frame shown;
	/* Since when the first frame after that has been owed, or 0. */
	int64_t unshown_ns;
	/* Frames presented before this have been given up as hidden. */
	int64_t hidden_ns;
	/* Tells a hidden window from a frozen compositor: on its way, and when it came back. */
	struct wl_callback *ping;
	int64_t pong_ns;

	struct ps_place place;
	struct ps_grid grid;
	struct ps_latch latch;
	/* These stand in for the module. @synced_ns is of the last frame if it was synced, or 0. */
	struct ps_cadence cadence;
	struct ps_variable variable;
	int64_t synced_ns;
	int64_t series_ns;
	uint32_t series_epoch;
	struct ps_window_pacer pacer;
	/* NULL if the caller commits. */
	struct ps_window_queue *queue;
	struct ps_presenters presenters;

	/* Of the callers that wait, one reads the connection and the others sleep on @changed. */
	pthread_cond_t changed;
	bool reading;
};

static inline struct ps_frame *ps_frame_at(struct presentstat_window *window, uint64_t position)
{
	return &window->frames[position % PRESENTSTAT_WINDOW_HISTORY];
}

static inline uint64_t ps_last_id(struct presentstat_window *window)
{
	return window->queue ? window->queue->frames.submitted_id :
			       ps_frame_at(window, window->presented - 1)->facts.id;
}

#endif
