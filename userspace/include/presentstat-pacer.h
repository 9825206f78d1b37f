/* SPDX-License-Identifier: MIT */
/*
 * The pacer: says when to begin each frame, and shows it when it is due.
 * The conventions of <presentstat.h> hold here too, as do the queue's
 * rules for threads and faults.
 *
 * Set an interval and schedule the origin. Then, for each frame: wait for the
 * origin, read input, render, and present with the origin's token. Discard a
 * token that you do not present, and take buffers back with
 * presentstat_queue_acquire().
 */

/* Outside the guard, so that the parts come in their order whichever is included first. */
#include "presentstat.h"

#ifndef PRESENTSTAT_PACER_H
#define PRESENTSTAT_PACER_H

#ifdef __cplusplus
extern "C" {
#endif

#define PRESENTSTAT_MAX_PERIOD 4
#define PRESENTSTAT_MAX_LENGTH_US 1000000
#define PRESENTSTAT_MAX_RATE 10000
/* How many of the latest tokens have statistics. */
#define PRESENTSTAT_TOKEN_HISTORY 64
/* Success, but not in force until an origin is scheduled (S_FALSE). */
#define PRESENTSTAT_PENDING 1
/* For auto mode: one miss in 17 s at 60 fps, which 'presentstat report' still calls smooth. */
#define PRESENTSTAT_DEFAULT_MISS_RATE 0.001

struct presentstat_pacer;

/**
 * enum presentstat_interval_flag - flags of presentstat_pacer_set_interval()
 * @PRESENTSTAT_INTERVAL_60FPS_PLUS: the length is a ceiling. A frame that is
 *	ready early is shown at the next refresh, and the next origin follows it.
 *	Auto mode ignores the length: frames come at the highest even rate that they fit.
 */
enum presentstat_interval_flag {
	PRESENTSTAT_INTERVAL_60FPS_PLUS = 1 << 0
};

/**
 * enum presentstat_grid - what the intervals begin on
 * @PRESENTSTAT_GRID_VBLANK: the display's vblanks, at their measured period
 * @PRESENTSTAT_GRID_VARIABLE: the pacer's own times, which the display follows
 * @PRESENTSTAT_GRID_TIMER: a timer, at the mode's period on a display that has no
 *	vblanks, or that of presentstat_pacer_create_timer()
 */
enum presentstat_grid {
	PRESENTSTAT_GRID_VBLANK = 1,
	PRESENTSTAT_GRID_VARIABLE = 2,
	PRESENTSTAT_GRID_TIMER = 3
};

/**
 * struct presentstat_pacing - the settings in force
 * @interval_ns: the interval's actual length; auto mode may lengthen it
 * @offset_ns: the origin's actual offset; in auto mode, the latest choice
 * @refreshes: in an interval; 0 on a variable grid, or for a rate kept on average
 * @period: intervals from a frame's origin to its deadline; likewise
 * @flags: mask of &enum presentstat_interval_flag
 * @grid: &enum presentstat_grid
 * @pending: 1 if these wait for an origin to be scheduled, or a change waits
 *	for a frame to flip; else 0
 * @padding: reserved
 */
struct presentstat_pacing {
	int64_t interval_ns;
	int64_t offset_ns;
	uint32_t refreshes;
	uint32_t period;
	uint32_t flags;
	uint32_t grid;
	uint32_t pending;
	uint32_t padding[3];
};

/**
 * enum presentstat_token_flag - bits of &presentstat_token.flags
 * @PRESENTSTAT_TOKEN_SUBMITTED: submit_ns and margin_ns are known
 * @PRESENTSTAT_TOKEN_SHOWN: display_ns is known
 * @PRESENTSTAT_TOKEN_MISSED: it was shown after its deadline
 * @PRESENTSTAT_TOKEN_DISCARDED: it will never be shown
 * @PRESENTSTAT_TOKEN_OTHER_RATE: the interval in force is over 0.1% off the one
 *	that you asked for; presentstat_pacer_get_pacing() gives it
 * @PRESENTSTAT_TOKEN_AFTER_GAP: its deadline is more than an interval after the
 *	last frame's refresh, so that frame stays on screen too long
 * @PRESENTSTAT_TOKEN_UNSYNCED: its times are a timer's and not the display's. It
 *	may never be called shown or discarded.
 * @PRESENTSTAT_TOKEN_HIDDEN: the compositor runs, but does not show the window
 * @PRESENTSTAT_TOKEN_SURPLUS: the rate is above the display's, and this frame has
 *	no refresh. It is discarded already: advance your world, but draw nothing.
 *
 * The last five are known at the origin.
 */
enum presentstat_token_flag {
	PRESENTSTAT_TOKEN_SUBMITTED = 1 << 0,
	PRESENTSTAT_TOKEN_SHOWN = 1 << 1,
	PRESENTSTAT_TOKEN_MISSED = 1 << 2,
	PRESENTSTAT_TOKEN_DISCARDED = 1 << 3,
	PRESENTSTAT_TOKEN_OTHER_RATE = 1 << 4,
	PRESENTSTAT_TOKEN_AFTER_GAP = 1 << 5,
	PRESENTSTAT_TOKEN_UNSYNCED = 1 << 6,
	PRESENTSTAT_TOKEN_HIDDEN = 1 << 7,
	PRESENTSTAT_TOKEN_SURPLUS = 1 << 8
};

/**
 * struct presentstat_token - one frame, from its origin to the screen
 * @id: dense from 1
 * @origin_ns: when its origin was scheduled
 * @begin_ns: when the caller got it
 * @deadline_ns: the refresh at which it is due
 * @submit_ns: when it was presented
 * @margin_ns: from then, or from its fence once that is known, to the deadline
 * @display_ns: when it was shown
 * @flags: mask of &enum presentstat_token_flag
 * @padding: reserved
 */
struct presentstat_token {
	uint64_t id;
	int64_t origin_ns;
	int64_t begin_ns;
	int64_t deadline_ns;
	int64_t submit_ns;
	int64_t margin_ns;
	int64_t display_ns;
	uint32_t flags;
	uint32_t padding[5];
};

/**
 * presentstat_pacer_create() - pace the frames of a queue
 * @queue: a queue with no other pacer, which must outlive this one. It should
 *	be as long as the period.
 * @pacer: gets the pacer
 *
 * Return: 0; -EBUSY if the queue has a pacer.
 */
int presentstat_pacer_create(struct presentstat_queue *queue, struct presentstat_pacer **pacer);

/**
 * presentstat_pacer_create_observer() - get origins only, at a display's vblanks
 * @handle: the card, which must outlive the pacer
 * @crtc_id: the CRTC, or 0 for the first that is on
 * @pacer: gets the pacer
 *
 * It cannot know when its frames are shown. So it never throttles, its tokens
 * need no discarding, and a change takes effect at the next origin. For a
 * Wayland window, use presentstat_pacer_create_window() instead.
 *
 * Return: 0; -ENOLINK if the display is off.
 */
int presentstat_pacer_create_observer(struct presentstat *handle, uint32_t crtc_id,
				      struct presentstat_pacer **pacer);

/**
 * presentstat_pacer_create_timer() - get origins from a timer
 * @pacer: gets the pacer
 *
 * This keeps a loop running where no other pacer can be had, as in an X11 window.
 * It accepts any length, and every token has PRESENTSTAT_TOKEN_UNSYNCED. Its
 * present ignores the frame, which may be NULL, and never waits.
 *
 * Return: 0 or a negative errno.
 */
int presentstat_pacer_create_timer(struct presentstat_pacer **pacer);

/**
 * presentstat_pacer_destroy() - free a pacer
 * @pacer: the pacer, or NULL
 */
void presentstat_pacer_destroy(struct presentstat_pacer *pacer);

/**
 * presentstat_pacer_set_interval() - set the frame interval (SetFrameIntervalX)
 * @pacer: the pacer
 * @length_us: snapped to a whole number of refreshes, if within 2% of one. With
 *	variable refresh on, any length from the mode's period up.
 * @period: intervals from a frame's origin to its deadline, from 1 to
 *	PRESENTSTAT_MAX_PERIOD. At most that many frames can be in progress at once.
 * @flags: mask of &enum presentstat_interval_flag
 *
 * Once frames run, a change takes effect when the next frame presented flips.
 *
 * Return: 0; PRESENTSTAT_PENDING; -EINVAL, which changes nothing, also for a
 * length that is not above the scheduled offset.
 */
int presentstat_pacer_set_interval(struct presentstat_pacer *pacer, uint32_t length_us,
				   uint32_t period, uint32_t flags);

/**
 * presentstat_pacer_set_rate() - set any frame rate, which is kept on average
 * @pacer: the pacer
 * @fps: frames a second, from 1 to PRESENTSTAT_MAX_RATE
 * @period: as for presentstat_pacer_set_interval(), which this replaces
 *
 * Each deadline is the refresh that is nearest to the frame's own time. At a rate
 * above the display's, some tokens have PRESENTSTAT_TOKEN_SURPLUS.
 *
 * Return: as presentstat_pacer_set_interval().
 */
int presentstat_pacer_set_rate(struct presentstat_pacer *pacer, double fps, uint32_t period);

/**
 * presentstat_pacer_list_lengths() - ask which lengths the display supports
 * @pacer: the pacer
 * @lengths_us: gets the lengths of one refresh, two, and so on
 * @capacity: how many fit there
 *
 * Return: the number of lengths, which may exceed @capacity.
 */
int presentstat_pacer_list_lengths(struct presentstat_pacer *pacer, uint32_t *lengths_us,
				   size_t capacity);

/**
 * presentstat_pacer_schedule_origin() - start origins (ScheduleFrameEventX)
 * @pacer: a pacer with an interval
 * @offset_us: how far into its interval an origin comes, out of the length that
 *	was asked for. The deadline stays.
 *
 * Return: 0; -EINVAL without an interval, or unless the offset is below its length.
 */
int presentstat_pacer_schedule_origin(struct presentstat_pacer *pacer, uint32_t offset_us);

/**
 * presentstat_pacer_schedule_auto() - start origins that come as late as is safe
 * @pacer: a pacer with an interval
 * @miss_rate: the share of frames that may miss, from 0.001 to 0.5
 * @max_period: the longest period to choose, from 1 to PRESENTSTAT_MAX_PERIOD
 *
 * The pacer chooses offset and period from the render times that it sees. While
 * frames do not fit the interval, it lengthens that by whole refreshes.
 *
 * Return: 0; -EINVAL; -EOPNOTSUPP for an observer.
 */
int presentstat_pacer_schedule_auto(struct presentstat_pacer *pacer, double miss_rate,
				    uint32_t max_period);

/**
 * presentstat_pacer_get_pacing() - read the settings in force
 * @pacer: the pacer
 * @pacing: gets them
 *
 * Return: 0; -EINVAL without an interval.
 */
int presentstat_pacer_get_pacing(struct presentstat_pacer *pacer,
				 struct presentstat_pacing *pacing);

/**
 * presentstat_pacer_wait_origin() - wait to begin a frame (WaitFrameEventX)
 * @pacer: the pacer
 * @timeout_ns: how long to wait
 * @token: gets the frame's token
 *
 * No origin comes while a frame that has missed its deadline is not on screen,
 * unless auto mode in a window has already given it another refresh.
 * A caller that is late gets an origin that has passed if half of the time to
 * its deadline is left; else it waits for the next.
 *
 * Return: 0; -ETIMEDOUT; -EINVAL if no origin is scheduled; -EDEADLK if an
 * earlier token must be presented or discarded first; the queue's fault.
 */
int presentstat_pacer_wait_origin(struct presentstat_pacer *pacer, int64_t timeout_ns,
				  struct presentstat_token *token);

/**
 * presentstat_pacer_present() - queue a frame for its deadline (PresentX)
 * @pacer: the pacer
 * @token_id: the oldest token that is neither presented nor discarded
 * @frame: the frame
 * @timeout_ns: how long to wait if the queue is full
 *
 * If the frame is refused, the token stays live: present it again, or discard it.
 *
 * Return: as presentstat_queue_present(); -EINVAL for another token;
 * -EOPNOTSUPP for an observer.
 */
int presentstat_pacer_present(struct presentstat_pacer *pacer, uint64_t token_id,
			      const struct presentstat_frame *frame, int64_t timeout_ns);

/**
 * presentstat_pacer_discard() - give a token up
 * @pacer: the pacer
 * @token_id: a token that is not presented
 *
 * Return: 0; -EINVAL for another token.
 */
int presentstat_pacer_discard(struct presentstat_pacer *pacer, uint64_t token_id);

/**
 * presentstat_pacer_get_token() - read what has become of a token
 * @pacer: the pacer
 * @token_id: the token
 * @token: gets its statistics
 *
 * Return: 0; -ENODATA unless it is among the last PRESENTSTAT_TOKEN_HISTORY.
 */
int presentstat_pacer_get_token(struct presentstat_pacer *pacer, uint64_t token_id,
				struct presentstat_token *token);

/**
 * presentstat_pacer_get_fd() - get the file descriptor for an event loop
 * @pacer: the pacer
 *
 * When it polls readable, call presentstat_pacer_wait_origin() with a timeout of 0.
 *
 * Return: as presentstat_queue_get_fd(), and the same descriptor if there is a queue.
 */
int presentstat_pacer_get_fd(const struct presentstat_pacer *pacer);

#ifdef __cplusplus
}
#endif

#endif /* PRESENTSTAT_PACER_H */
