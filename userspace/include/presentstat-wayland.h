/* SPDX-License-Identifier: MIT */
/*
 * libpresentstat-wayland: present statistics and the pacer for a Wayland window.
 * The conventions of <presentstat.h> hold here too, and its calls for comparing,
 * the Windows form, recovery and pacing take what these give.
 *
 * A window has an event queue of its own, and neither attaches nor commits, so it
 * works beside EGL, Vulkan and toolkits. Any thread may call, but not between its
 * own wl_display_prepare_read() and the read, and none may be inside a call at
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
 * It makes one round trip, and needs neither the module nor any right to a card.
 *
 * Return: 0; -EPROTONOSUPPORT if the compositor lacks wp_presentation; -EPIPE.
 */
int presentstat_window_create(struct wl_display *display, struct wl_surface *surface,
			      struct presentstat_window **window);

/**
 * presentstat_window_destroy() - free a window
 * @window: a window whose pacer is destroyed, or NULL
 */
void presentstat_window_destroy(struct presentstat_window *window);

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
 * Return: 0; -EINVAL for a bad id; -ENOMEM; -EPIPE.
 */
int presentstat_window_present(struct presentstat_window *window, uint64_t id);

/**
 * presentstat_window_present_at() - the same, for a frame that has a time
 * @window: the window
 * @id: as for presentstat_window_present(), but new
 * @time_ns: when it should be shown
 *
 * Waits until a commit will be shown at the refresh that is nearest to @time_ns,
 * or as soon after as can be. Commit at once, with a swap interval of 0.
 *
 * Return: as presentstat_window_present(); -EINVAL for a time that is not above 0.
 */
int presentstat_window_present_at(struct presentstat_window *window, uint64_t id, int64_t time_ns);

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
 * Return: 0; -ETIMEDOUT; -ESRCH if that id was not presented; -ENODATA if it is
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
 * presentstat_pacer_present() takes only the id from its frame, or one above the last
 * if that is NULL. It holds a frame that is early, whatever its timeout; when it
 * returns, commit at once, with a swap interval of 0.
 * presentstat_pacer_wait_origin() gives the errors of any wait, and its own.
 *
 * The window's display is known once a frame has been shown. Until then any
 * length is accepted, and the lengths that are listed are a guess. On another
 * display, a length becomes the nearest whole number of refreshes.
 *
 * Return: 0; -EBUSY if the window has a pacer.
 */
int presentstat_pacer_create_window(struct presentstat_window *window,
				    struct presentstat_pacer **pacer);

#ifdef __cplusplus
}
#endif

#endif /* PRESENTSTAT_WAYLAND_H */
