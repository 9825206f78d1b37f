/* SPDX-License-Identifier: MIT */
/*
 * The present queue: a flip-model swap chain for a program that drives a CRTC.
 * <presentstat-wayland.h> has one for a window, and says how that differs.
 * The conventions of <presentstat.h> hold here too.
 *
 * Atomic KMS cannot commit for a later refresh, so somebody must commit during
 * the refresh before a frame is due. That is presentstat_queue_dispatch(), any
 * call here that presents or waits, or the queue's own thread.
 *
 * Any thread may call any of these, but none may be inside one at the destroy.
 *
 * A queue stops for good at its first fault, hands every buffer back, and from
 * then on gives that fault: -EACCES for lost DRM master, -ESTALE for a modeset,
 * -ENOLINK for a display switched off, -ENODEV for an unplug, -EUSERS if other
 * commits keep it off the CRTC, or whatever else the commit failed with. Make a
 * new queue to go on.
 *
 * A queue belongs to the process that made it. A forked child's copy has the
 * fault -ECHILD, and no call on that copy disturbs the parent.
 *
 * A wait of PRESENTSTAT_FOREVER that only a later present or discard can end
 * gives -EDEADLK, which is no fault and changes nothing. It does so at once if
 * the program has no other thread, and otherwise after 10 seconds, unless
 * another thread is the one that presents.
 */

/* Outside the guard, so that the parts come in their order whichever is included first. */
#include "presentstat.h"

#ifndef PRESENTSTAT_QUEUE_H
#define PRESENTSTAT_QUEUE_H

#ifdef __cplusplus
extern "C" {
#endif

#define PRESENTSTAT_QUEUE_MAX_LENGTH 16
/* Frames that can be in a queue, on screen or waiting to be acquired, together. */
#define PRESENTSTAT_QUEUE_MAX_BUFFERS 64
#define PRESENTSTAT_MAX_SYNC_INTERVAL 4

struct presentstat_queue;

/**
 * enum presentstat_frame_flag - bits of &presentstat_frame.flags; one at most
 * @PRESENTSTAT_FRAME_IMMEDIATE: it claims no refresh of its own, and is never
 *	shown if a newer frame is queued by its turn. It does not tear.
 * @PRESENTSTAT_FRAME_REPLACE: it takes the place of the frame queued before it,
 *	unless that one is committed already
 * @PRESENTSTAT_FRAME_TIMED: it is shown at the refresh that is nearest to its
 *	time_ns, or as soon after as can be. It is never shown if a newer timed
 *	frame is due by then too.
 * @PRESENTSTAT_FRAME_UNSYNCED: it does not wait for a refresh, and tears where
 *	the driver can (D3DPRESENT_INTERVAL_IMMEDIATE). It also replaces, so that
 *	a queue of 2 is never full.
 */
enum presentstat_frame_flag {
	PRESENTSTAT_FRAME_IMMEDIATE = 1 << 0,
	PRESENTSTAT_FRAME_REPLACE = 1 << 1,
	PRESENTSTAT_FRAME_TIMED = 1 << 2,
	PRESENTSTAT_FRAME_UNSYNCED = 1 << 3
};

/**
 * struct presentstat_frame - a frame to present
 * @id: the caller's; above 0 and above the last one, with gaps if it likes
 * @fb_id: the framebuffer
 * @in_fence_fd: a sync file that signals when it is rendered, or -1 for none;
 *	0 is a file descriptor like any other. It stays the caller's.
 * @sync_interval: the refreshes that it stays on screen at least, from 1 to
 *	PRESENTSTAT_MAX_SYNC_INTERVAL. The pacer ignores it, as do timed and
 *	unsynced frames.
 * @flags: mask of &enum presentstat_frame_flag. A paced frame can only be
 *	immediate, and is then not held for its deadline.
 * @data: the caller's
 * @time_ns: when to show a timed frame; 0 for any other
 * @padding: must be zero
 */
struct presentstat_frame {
	uint64_t id;
	uint32_t fb_id;
	int32_t in_fence_fd;
	uint32_t sync_interval;
	uint32_t flags;
	void *data;
	int64_t time_ns;
	uint64_t padding;
};

/**
 * typedef presentstat_commit_fn - commits a frame in place of the queue
 * @frame: the frame; its fence lasts for the call
 * @out_fence_fd: pass this address as the CRTC's OUT_FENCE_PTR
 * @data: &presentstat_queue_config.data
 *
 * Make one non-blocking atomic commit that is no modeset. It runs on whichever
 * thread advances the queue, and must not call the queue or its pacer. DRM gives
 * a tearing flip no fence, so for an unsynced frame it may stay unset.
 *
 * Return: 0, with the fence set; -EBUSY, to be called again a little later; any
 * other negative errno stops the queue.
 */
typedef int (*presentstat_commit_fn)(const struct presentstat_frame *frame, int32_t *out_fence_fd,
				     void *data);

/**
 * enum presentstat_queue_flag - bits of &presentstat_queue_config.flags
 * @PRESENTSTAT_QUEUE_THREAD: a thread of the library advances the queue, so
 *	that frames are committed on time while the caller renders
 */
enum presentstat_queue_flag {
	PRESENTSTAT_QUEUE_THREAD = 1 << 0
};

/**
 * struct presentstat_queue_config - what a queue drives; zero what you do not set
 * @crtc_id: a CRTC that is on
 * @plane_id: the plane whose framebuffer changes, or 0 for the CRTC's primary
 * @length: how many frames may wait for the screen, up to
 *	PRESENTSTAT_QUEUE_MAX_LENGTH; 0 for 3
 * @flags: mask of &enum presentstat_queue_flag
 * @commit: the caller's own commit, or NULL
 * @data: passed to @commit
 * @padding: must be zero
 */
struct presentstat_queue_config {
	uint32_t crtc_id;
	uint32_t plane_id;
	uint32_t length;
	uint32_t flags;
	presentstat_commit_fn commit;
	void *data;
	uint64_t padding[4];
};

/**
 * enum presentstat_release_flag - bits of &presentstat_release.flags
 * @PRESENTSTAT_RELEASE_DISPLAY_VALID: display_ns is known
 * @PRESENTSTAT_RELEASE_REFRESH_VALID: refresh is known
 */
enum presentstat_release_flag {
	PRESENTSTAT_RELEASE_DISPLAY_VALID = 1 << 0,
	PRESENTSTAT_RELEASE_REFRESH_VALID = 1 << 1
};

/**
 * struct presentstat_release - a buffer that is free again, and its frame's fate
 * @id: the frame's
 * @refresh: the vblank count at which it was shown
 * @display_ns: when it was shown
 * @fb_id: the frame's
 * @outcome: &enum presentstat_outcome: shown; superseded, if a flag dropped it;
 *	after a fault flushed, or unobserved if it was committed
 * @flags: mask of &enum presentstat_release_flag
 * @padding: reserved
 * @data: the frame's
 */
struct presentstat_release {
	uint64_t id;
	uint64_t refresh;
	int64_t display_ns;
	uint32_t fb_id;
	uint32_t outcome;
	uint32_t flags;
	uint32_t padding[5];
	void *data;
};

/**
 * presentstat_queue_create() - make a queue (CreateSwapChain)
 * @handle: the card, which must outlive the queue. Without a commit callback it
 *	must come from a DRM fd that is master or a lease, with
 *	DRM_CLIENT_CAP_ATOMIC set.
 * @config: what it drives
 * @queue: gets the queue
 *
 * Return: 0; -EINVAL for a bad @config; -EBADF if the handle has no such DRM fd;
 * -ENOLINK if the display is off; -EOPNOTSUPP if the driver or fd is not atomic.
 */
int presentstat_queue_create(struct presentstat *handle,
			     const struct presentstat_queue_config *config,
			     struct presentstat_queue **queue);

/**
 * presentstat_queue_destroy() - free a queue, dropping the frames that wait
 * @queue: a queue whose pacer is destroyed, or NULL
 *
 * The last frame committed stays on screen.
 */
void presentstat_queue_destroy(struct presentstat_queue *queue);

/**
 * presentstat_queue_present() - queue a frame (Present)
 * @queue: the queue
 * @frame: the frame
 * @timeout_ns: how long to wait if the queue is full
 *
 * A frame that is refused takes no id, and its buffer stays the caller's.
 *
 * Return: 0; -EAGAIN if the queue is full and @timeout_ns is 0, else -ETIMEDOUT;
 * -EINVAL for a bad frame; -EBADF for a bad fence; -ENOBUFS if too many buffers
 * wait to be acquired; the queue's fault.
 */
int presentstat_queue_present(struct presentstat_queue *queue,
			      const struct presentstat_frame *frame, int64_t timeout_ns);

/**
 * presentstat_queue_acquire() - get a buffer back
 * @queue: the queue
 * @timeout_ns: how long to wait for one
 * @release: gets the buffer
 *
 * Each frame that was accepted comes back once: when a later one has taken its
 * place, or at a fault.
 *
 * Return: 0; -ETIMEDOUT; -EDEADLK if no frame is queued to take another's place;
 * the queue's fault, once every buffer is back.
 */
int presentstat_queue_acquire(struct presentstat_queue *queue, int64_t timeout_ns,
			      struct presentstat_release *release);

/**
 * presentstat_queue_wait_idle() - wait until no frame waits for the screen
 * @queue: the queue
 * @timeout_ns: how long to wait
 *
 * Return: 0; -ETIMEDOUT; the queue's fault.
 */
int presentstat_queue_wait_idle(struct presentstat_queue *queue, int64_t timeout_ns);

/**
 * presentstat_queue_get_sample() - presentstat_get_sample() in the caller's ids
 * @queue: the queue
 * @sample: gets the statistics; the first are disjoint
 *
 * Return: 0; the queue's fault.
 */
int presentstat_queue_get_sample(struct presentstat_queue *queue,
				 struct presentstat_sample *sample);

/**
 * presentstat_queue_get_fd() - get the file descriptor for an event loop
 * @queue: a queue without a thread
 *
 * When it polls readable, call presentstat_queue_dispatch(), and then ask with a
 * timeout of 0 for whatever you wait for: a buffer, room, or the pacer's origin.
 *
 * Return: a descriptor that lasts as long as @queue; -EINVAL if it has a thread;
 * -ECHILD in a forked child.
 */
int presentstat_queue_get_fd(const struct presentstat_queue *queue);

/**
 * presentstat_queue_dispatch() - note flips and make commits that are due
 * @queue: the queue
 *
 * Never blocks.
 *
 * Return: 0; the queue's fault.
 */
int presentstat_queue_dispatch(struct presentstat_queue *queue);

/**
 * enum presentstat_advice - what to do about a late frame
 * @PRESENTSTAT_ADVICE_NONE: nothing
 * @PRESENTSTAT_ADVICE_CATCH_UP: skip so many frames without rendering them, or
 *	present so many as immediate
 * @PRESENTSTAT_ADVICE_RESTART: work out afresh when frames are due
 */
enum presentstat_advice {
	PRESENTSTAT_ADVICE_NONE = 0,
	PRESENTSTAT_ADVICE_CATCH_UP = 1,
	PRESENTSTAT_ADVICE_RESTART = 2
};

/**
 * struct presentstat_recovery - recovers from glitches
 * @queue_length: set this to the queue's length, and zero the rest
 * @sync_interval: the refreshes that a frame stands for; 0 for 1
 * @holdoff: presents to go until another recovery may start
 * @frames: after PRESENTSTAT_ADVICE_CATCH_UP, how many frames
 * @padding: reserved
 */
struct presentstat_recovery {
	uint32_t queue_length;
	uint32_t sync_interval;
	uint32_t holdoff;
	uint32_t frames;
	uint64_t padding[2];
};

/**
 * presentstat_recovery_check() - see whether the frame on screen came late
 * @recovery: the state; call this once for each present
 * @sample: fresh statistics
 * @expected_refresh: the refresh at which the sample's present was due
 *
 * Frames already queued are as late as that one, so after one recovery it
 * starts no other for the lateness plus the queue's length in presents.
 *
 * Return: &enum presentstat_advice; a restart if the sample is disjoint or the
 * frame over a second late.
 */
enum presentstat_advice presentstat_recovery_check(struct presentstat_recovery *recovery,
						   const struct presentstat_sample *sample,
						   uint64_t expected_refresh);

#ifdef __cplusplus
}
#endif

#endif /* PRESENTSTAT_QUEUE_H */
