/* SPDX-License-Identifier: MIT */
/* A window's state, and its frames. Unless it says otherwise, a call needs the lock. */
#ifndef WAYLAND_FRAMES_H
#define WAYLAND_FRAMES_H

#include <presentstat-wayland.h>
#include <pthread.h>

#include "common/units.h"
#include "pacing/calls.h"
#include "pacing/pacer.h"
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
	/* For an event loop, once that has been asked for; else -1. */
	int loop_fd;
	struct ps_pacer machine;
	struct ps_presenters presenters;
};

struct presentstat_window {
	/* Constant once it is made. */
	struct wl_display *display;
	struct wl_surface *surface;
	struct wl_event_queue *queue;
	/* What is made through it has its events on that queue. */
	struct wl_display *own_display;
	struct wp_presentation *presentation;
	enum ps_scanout scanout;
	struct ps_cadence cadence;
	/* Of the last frame that was synced, or 0. */
	int64_t synced_ns;
	struct wp_tearing_control_manager_v1 *tearing_manager;
	int timer_fd, wake_fd;
	struct presentstat *cards[PS_MAX_CARDS];
	unsigned int card_count;

	pthread_mutex_t lock;
	int clock;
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
	/* Frames presented before this have been given up as hidden. */
	int64_t hidden_ns;
	/* Tells a hidden window from a frozen compositor: on its way, and when it came back. */
	struct wl_callback *ping;
	int64_t pong_ns;

	struct ps_place place;
	struct ps_grid grid;
	struct ps_latch latch;
	int64_t series_ns;
	uint32_t series_epoch;
	struct ps_window_pacer pacer;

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
	return ps_frame_at(window, window->presented - 1)->facts.id;
}

void ps_open_cards(struct presentstat_window *window);
void ps_close_cards(struct presentstat_window *window);
/* Returns 0, or once what has happened to the display. @stats is zeroed if there are none. */
int ps_check_display(struct presentstat_window *window, struct presentstat_stats *stats);

int ps_ask(struct presentstat_window *window, uint64_t id, uint64_t token_id, int64_t due_ns);
void ps_settle(struct presentstat_window *window);
void ps_forget_frames(struct presentstat_window *window);

#endif
