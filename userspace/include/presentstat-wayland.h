/* SPDX-License-Identifier: MIT */
/*
 * libpresentstat-wayland: present statistics and the pacer for a Wayland window.
 * The conventions of <presentstat.h> hold here too, and its calls for comparing,
 * the Windows form, recovery and pacing take what these give.
 *
 * A window has an event queue of its own, and commits only for a present queue,
 * so it works beside EGL, Vulkan and toolkits. Any thread may call, but not between
 * its own wl_display_prepare_read() and the read, and none may be inside a call at
 * the destroy. A window is of no use in a forked child.
 *
 * A wait ends with an error that says what happened:
 *
 * -ENOMEDIUM: the window is hidden. The compositor answers, but has not shown a
 *	frame that was presented most of a second ago.
 * -ENOLINK, -ESTALE, -ENODEV: its display was switched off or its cable pulled,
 *	changed its mode, or its card was removed. It takes the module to see these.
 * -EPIPE: the compositor has closed the connection.
 *
 * Only the last is for good. After the others you can go on presenting. The pacer
 * has then given up the frames that were on their way; a token that you hold stays
 * yours.
 */
#ifndef PRESENTSTAT_WAYLAND_H
#define PRESENTSTAT_WAYLAND_H

#include "presentstat.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How many of the latest frames can be waited for. */
#define PRESENTSTAT_WINDOW_HISTORY 256

struct wl_display;
struct wl_surface;
struct presentstat_window;

/**
 * presentstat_window_create() - follow the frames of a surface
 * @display: the connection
 * @surface: the surface; both must outlive the window
 * @window: gets the window
 *
 * It makes one round trip or two, and needs neither the module nor any right to a card.
 *
 * Return: 0; -EPROTOTYPE if either is NULL, as a toolkit gives them on X11;
 * -EPROTONOSUPPORT if the compositor lacks wp_presentation; -EPIPE. After an error,
 * presentstat_pacer_create_timer() still gives a pacer.
 */
int presentstat_window_create(struct wl_display *display, struct wl_surface *surface,
			      struct presentstat_window **window);

/**
 * presentstat_window_destroy() - free a window
 * @window: a window whose pacer and queue are destroyed, or NULL
 */
void presentstat_window_destroy(struct presentstat_window *window);

/**
 * enum presentstat_window_flag - flags of presentstat_window_set_flags()
 * @PRESENTSTAT_WINDOW_NO_HOLD: no present holds a frame that is early. Ask when to
 *	commit, with presentstat_window_time_token() or presentstat_window_time_frame().
 * @PRESENTSTAT_WINDOW_KEEP_TICKING: if a paced frame is not shown within 50 ms of
 *	its deadline, origins go on by a timer until one is. Their tokens are
 *	unsynced, and hidden once that is sure. Keep presenting, at least now and
 *	then. A wait for an origin gives none of the errors that pass.
 */
enum presentstat_window_flag {
	PRESENTSTAT_WINDOW_NO_HOLD = 1 << 0,
	PRESENTSTAT_WINDOW_KEEP_TICKING = 1 << 1
};

/**
 * presentstat_window_set_flags() - choose how the window's calls wait
 * @window: the window
 * @flags: mask of &enum presentstat_window_flag; a new window has none
 *
 * Return: 0; -EINVAL for an unknown flag.
 */
int presentstat_window_set_flags(struct presentstat_window *window, uint32_t flags);

/**
 * presentstat_window_present() - name the frame that you are about to commit
 * @window: the window
 * @id: yours; above 0 and above the last one, with gaps if you like
 *
 * Call it just before eglSwapBuffers(), vkQueuePresentKHR() or the commit. Most
 * compositors call a frame discarded if a commit with no buffer follows it, so
 * before such a commit, call this again with the same id.
 *
 * If the window's pacer has a token that is not presented, this presents it, as
 * presentstat_pacer_present() would. Otherwise it never waits.
 *
 * Return: 0; -EINVAL for a bad id; -EBUSY if the window has a queue; -ENOMEM; -EPIPE.
 */
int presentstat_window_present(struct presentstat_window *window, uint64_t id);

/**
 * presentstat_window_present_at() - the same, for a frame that has a time
 * @window: the window
 * @id: as for presentstat_window_present(), but new
 * @time_ns: when it should be shown
 *
 * Waits until a commit will be shown at the refresh that is nearest to @time_ns,
 * or as soon after as can be. Commit at once.
 *
 * Return: as presentstat_window_present(); -EINVAL for a time that is not above 0.
 */
int presentstat_window_present_at(struct presentstat_window *window, uint64_t id, int64_t time_ns);

/**
 * struct presentstat_window_timing - two ways to have a frame shown when it is due
 * @commit_ns: present and commit it at this time, which may have passed
 * @target_ns: or do so at once, and have the driver show it no sooner than this,
 *	as with the targetTime of VK_EXT_present_timing
 * @padding: reserved
 */
struct presentstat_window_timing {
	int64_t commit_ns;
	int64_t target_ns;
	uint64_t padding[2];
};

/**
 * presentstat_window_time_frame() - ask when to commit a frame that has a time
 * @window: the window
 * @time_ns: as for presentstat_window_present_at()
 * @timing: gets the times
 *
 * Return: 0; -EINVAL for a time that is not above 0; -EPIPE.
 */
int presentstat_window_time_frame(struct presentstat_window *window, int64_t time_ns,
				  struct presentstat_window_timing *timing);

/**
 * presentstat_window_time_token() - ask when to commit a paced frame
 * @window: the window
 * @token_id: a token that is not presented
 * @timing: gets the times
 *
 * Call it once the frame is rendered, since auto mode takes that as the end of
 * its work. Until you present it, you can begin later frames, up to the period.
 *
 * Return: 0; -EINVAL for another token; -EPIPE.
 */
int presentstat_window_time_token(struct presentstat_window *window, uint64_t token_id,
				  struct presentstat_window_timing *timing);

/**
 * presentstat_window_set_tearing() - let frames be shown without waiting for a refresh
 * @window: the window
 * @allowed: 1 to allow it from the next commit on, or 0
 *
 * This is D3DPRESENT_INTERVAL_IMMEDIATE for a program that commits its own
 * buffers. The compositor decides, and mostly tears only in full screen. With
 * Vulkan, choose VK_PRESENT_MODE_IMMEDIATE_KHR instead: the driver makes this
 * request itself, and the compositor disconnects a program that makes it twice.
 *
 * Return: 0; -EPROTONOSUPPORT if the compositor never tears; -ENOMEM.
 */
int presentstat_window_set_tearing(struct presentstat_window *window, int allowed);

/**
 * presentstat_window_get_sample() - presentstat_get_sample() for a window
 * @window: the window
 * @sample: gets the statistics, in your ids
 *
 * Never waits. The first sample is disjoint, as is the first after the window has
 * reached another display, or that display has changed. Its crtc_id is 0 unless
 * the module has seen the window there, and its epoch is the window's own.
 * Without the module, a move between displays of one rate shows only if you have
 * bound their wl_output, as toolkits do.
 *
 * Return: 0; -EPIPE.
 */
int presentstat_window_get_sample(struct presentstat_window *window,
				  struct presentstat_sample *sample);

/**
 * enum presentstat_window_frame_flag - bits of &presentstat_window_frame.flags
 * @PRESENTSTAT_WINDOW_FRAME_EXACT: the module saw its flip, so that display_ns is
 *	the kernel's and not only the compositor's word
 * @PRESENTSTAT_WINDOW_FRAME_REFRESH_VALID: refresh is DRM's count
 * @PRESENTSTAT_WINDOW_FRAME_DIRECT: the compositor scanned it out with no copy.
 *	KWin and gamescope do not tell, so it is never set there
 */
enum presentstat_window_frame_flag {
	PRESENTSTAT_WINDOW_FRAME_EXACT = 1 << 0,
	PRESENTSTAT_WINDOW_FRAME_REFRESH_VALID = 1 << 1,
	PRESENTSTAT_WINDOW_FRAME_DIRECT = 1 << 2
};

/**
 * struct presentstat_window_frame - what became of a frame
 * @id: yours
 * @refresh: the vblank count at which it was shown
 * @present_ns: when it was presented
 * @display_ns: when it was shown, if it was
 * @outcome: &enum presentstat_outcome: shown; superseded, if the compositor
 *	discarded it; or unobserved
 * @flags: mask of &enum presentstat_window_frame_flag
 * @padding: reserved
 */
struct presentstat_window_frame {
	uint64_t id;
	uint64_t refresh;
	int64_t present_ns;
	int64_t display_ns;
	uint32_t outcome;
	uint32_t flags;
	uint64_t padding[3];
};

/**
 * presentstat_window_wait_for_present() - wait until a frame is shown or given up
 * @window: the window
 * @id: a frame that has been presented and committed
 * @timeout_ns: how long to wait
 * @frame: gets what became of it
 *
 * Return: 0; -ETIMEDOUT; -ESRCH if that id was not presented, or a queue has
 * dropped it without a commit; -ENODATA if it is
 * no longer among the last PRESENTSTAT_WINDOW_HISTORY; the errors of any wait.
 */
int presentstat_window_wait_for_present(struct presentstat_window *window, uint64_t id,
					int64_t timeout_ns, struct presentstat_window_frame *frame);

/**
 * presentstat_window_wait_for_vblank() - wait for the next vblank of its display
 * @window: the window
 * @timeout_ns: how long to wait
 * @vblank: gets the vblank, which is predicted unless the module saw it
 *
 * Return: 0; -ETIMEDOUT; -ENODATA until a frame has been shown, since that tells
 * which display it is; -EOPNOTSUPP for variable refresh without DRM's counts; the
 * errors of any wait but -ENOMEDIUM.
 */
int presentstat_window_wait_for_vblank(struct presentstat_window *window, int64_t timeout_ns,
				       struct presentstat_vblank *vblank);

/**
 * presentstat_pacer_create_window() - pace the frames of a window
 * @window: a window with no other pacer, which must outlive this one
 * @pacer: gets the pacer
 *
 * Unless the window has a queue, presentstat_pacer_present() takes only the id and
 * the flags from its frame, or an id one above the last if that is NULL. It holds a
 * frame that is early, whatever its timeout, unless that is immediate or unsynced.
 * When it returns, commit at once.
 * presentstat_pacer_wait_origin() gives the errors of any wait, and its own.
 *
 * The window's display is known once a frame has been shown. Until then any
 * length is accepted, and the lengths that are listed are a guess. A length that
 * does not snap on the display where the window then is, is kept on average; if it
 * is under a refresh, the tokens have PRESENTSTAT_TOKEN_OTHER_RATE.
 *
 * Return: 0; -EBUSY if the window has a pacer.
 */
int presentstat_pacer_create_window(struct presentstat_window *window,
				    struct presentstat_pacer **pacer);

/**
 * presentstat_queue_create_window() - queue the frames of a window
 * @window: a window with no queue or pacer yet, which must outlive this queue
 * @config: as for presentstat_queue_create(), with no CRTC and no plane
 * @queue: gets the queue, which takes the calls of any other
 *
 * This is for a program that has wl_buffers of its own. It takes the surface's
 * fifo-v1 and commit-timing-v1 objects, so it cannot be used with EGL or Vulkan.
 *
 * A frame's data is its wl_buffer, its fb_id any number but 0, and its in_fence_fd
 * -1. A commit callback attaches and commits in place of the queue; it is the
 * place for damage, a new size and explicit sync. It leaves the fence alone, and
 * any error that it returns is the window's for good.
 *
 * Waits give the errors of any wait in a window. A hidden window keeps its queue,
 * less the paced frames that were not committed yet. Frames that the compositor has
 * are shown even if the queue is destroyed; it gets none over 250 ms ahead.
 *
 * Return: 0; -EINVAL for a bad @config; -EBUSY; -ENOMEM.
 */
int presentstat_queue_create_window(struct presentstat_window *window,
				    const struct presentstat_queue_config *config,
				    struct presentstat_queue **queue);

#ifdef __cplusplus
}
#endif

#endif /* PRESENTSTAT_WAYLAND_H */
