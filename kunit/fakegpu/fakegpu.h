/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A DRM driver with no hardware and no pixels. It goes through the real DRM
 * core, and commits and completes flips as one of the real drivers does.
 */
#ifndef FAKEGPU_H
#define FAKEGPU_H

#include <linux/hrtimer.h>

#include <drm/drm_connector.h>
#include <drm/drm_crtc.h>
#include <drm/drm_device.h>
#include <drm/drm_encoder.h>

#include "../../module/compat.h"

#define FAKE_MAX_CRTCS 4

enum fake_commit {
	FAKE_COMMIT_HELPER,
	FAKE_COMMIT_SWAP_ONLY,		/* no setup_commit, tail or hw_done */
	FAKE_COMMIT_LEGACY,
	FAKE_COMMIT_LEGACY_NO_FLIP,
};

/* How the event of a flip is sent. */
enum fake_event {
	FAKE_EVENT_ARMED,
	FAKE_EVENT_FLIP_IRQ,		/* before the vblank is handled, with a count taken there */
	FAKE_EVENT_VBLANK_IRQ,		/* after the vblank is handled */
	FAKE_EVENT_TAIL,		/* by the commit's tail, which waits for the latch */
	FAKE_EVENT_FAKE_VBLANK,
};

struct fake_habit {
	const char *name;
	enum fake_commit commit;
	enum fake_event event;
	u32 counter_mask;		/* of the hardware's frame counter; 0 for no vblanks */
	bool no_timestamps;
	bool disable_immediate;
	bool late_hw_done;
	bool leftover_events;
	bool async_flips;
	bool first_async_waits;		/* an async flip after any other commit is synchronous */
	bool async_cursor;
	bool vrr;
	bool counter_jumps;
	bool count_wraps;
	bool silent_dpms;		/* it does not tell DRM's vblank code */
	bool self_refresh;		/* through DRM's helper */
	bool unseen;			/* it completes commits past the module's hooks */
	const char *driver;		/* the name that DRM gives, if it is not "fakegpu" */
	u32 event_delay_us;		/* the most by which an event follows its flip */
	u32 evasion_us;			/* an update this near to blanking waits for it to begin */
	u32 wake_us;			/* what a panel takes to leave self refresh */
};

/**
 * struct fake_pipe - a CRTC, with its planes, its connector and its "hardware"
 * @crtc: DRM's
 * @primary: DRM's; unused by a legacy device
 * @cursor: likewise
 * @encoder: DRM's
 * @connector: DRM's
 * @scanout: fires as blanking begins, for as long as the pipe is on
 * @async_done: ends an async flip, or sends an event that was delayed
 * @latched: woken when @flip_pending is cleared
 * @event: of the flip that is pending; guarded by the device's event_lock
 * @updated_ns: when the latest update was programmed; commits take turns with it
 * @lock: guards the rest, and is taken under DRM's vblank locks
 * @period_ns: of the mode
 * @blank_ns: of the mode
 * @next_ns: when blanking next begins
 * @vblank_ns: when the latest blanking ends
 * @latch_ns: when the latest flip was latched
 * @frame: the frame counter
 * @latch_frame: the frame counter at @latch_ns
 * @on: it is scanning out
 * @irq_on: DRM wants vblank interrupts
 * @vrr: the front porch stretches, up to one more period, until there is a flip
 * @stretched: it is doing so
 * @flip_pending: a flip waits to be latched
 * @fence: that the hardware itself waits for, before it latches
 */
struct fake_pipe {
	struct drm_crtc crtc;
	struct drm_plane primary;
	struct drm_plane cursor;
	struct drm_encoder encoder;
	struct drm_connector connector;
	struct hrtimer scanout;
	struct hrtimer async_done;
	wait_queue_head_t latched;
	struct drm_pending_vblank_event *event;
	s64 updated_ns;

	raw_spinlock_t lock;
	s64 period_ns;
	s64 blank_ns;
	s64 next_ns;
	s64 vblank_ns;
	s64 latch_ns;
	u32 frame;
	u32 latch_frame;
	bool on;
	bool irq_on;
	bool vrr;
	bool stretched;
	bool flip_pending;
	struct dma_fence *fence;
};

struct fake_device {
	struct drm_device drm;
	const struct fake_habit *habit;
	s64 detect_from_ns;
	s64 detect_to_ns;
	struct fake_pipe pipes[FAKE_MAX_CRTCS];
};

static inline struct fake_pipe *to_fake_pipe(struct drm_crtc *crtc)
{
	return container_of(crtc, struct fake_pipe, crtc);
}

static inline const struct fake_habit *fake_habit(struct drm_device *drm)
{
	return container_of(drm, struct fake_device, drm)->habit;
}

/* habits.c */
const struct fake_habit *fake_find_habit(const char *name);

/* scanout.c */
void fake_pipe_init(struct fake_pipe *pipe);
void fake_pipe_on(struct fake_pipe *pipe, const struct drm_display_mode *mode);
void fake_pipe_off(struct fake_pipe *pipe);
void fake_pipe_set_vrr(struct fake_pipe *pipe, bool vrr);
void fake_pipe_begin_update(struct fake_pipe *pipe);
void fake_pipe_flip(struct fake_pipe *pipe, struct drm_pending_vblank_event *event, bool async);
void fake_pipe_wait(struct fake_pipe *pipe);
void fake_send_now(struct fake_pipe *pipe, struct drm_pending_vblank_event *event);
void fake_fill_vblank_funcs(struct drm_crtc_funcs *funcs, const struct fake_habit *habit);

/* atomic.c and legacy.c */
extern const struct drm_mode_config_funcs fake_atomic_config_funcs;
extern const struct drm_mode_config_helper_funcs fake_atomic_config_helpers;
extern const struct drm_mode_config_funcs fake_legacy_config_funcs;
int fake_atomic_crtc_init(struct drm_device *drm, struct fake_pipe *pipe);
int fake_legacy_crtc_init(struct drm_device *drm, struct fake_pipe *pipe);

#endif
