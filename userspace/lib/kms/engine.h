/* SPDX-License-Identifier: MIT */
/* Drives a chain of pacing/ with a real clock, a real display and any number of threads. */
#ifndef KMS_ENGINE_H
#define KMS_ENGINE_H

#include <pthread.h>
#include <sys/types.h>

#include "common/units.h"
#include "kms/plane.h"
#include "kms/deadlock.h"
#include "card/internal.h"
#include "pacing/chain.h"

/* What an event of the epoll fd comes from. */
enum ps_source {
	PS_SOURCE_TIMER = 1 << 0,
	PS_SOURCE_NODE = 1 << 1,
	PS_SOURCE_FENCE = 1 << 2,
	PS_SOURCE_WAKE = 1 << 3,
	PS_SOURCE_RENDERED = 1 << 4
};

/* The frame that the chain counts as committed. */
struct ps_pending {
	struct presentstat_frame frame;
	/* When to offer it again to a CRTC that was busy; else PS_NEVER. */
	int64_t retry_ns;
	/* The commits of others that reached the screen while it was kept out. */
	unsigned int overtaken;
	/* An unsynced frame is offered only once its fence has signalled. */
	bool rendering;
	/* DRM has it. If it tears it has no out-fence, and its record ends it. */
	bool committed;
	int32_t out_fence_fd;
	/* Its record is the one submitted between these times. */
	int64_t before_ns;
	int64_t after_ns;
	struct ps_flip flip;
};

struct ps_engine {
	/* Constant once it is open. The card is opened again, to leave the caller its records. */
	struct presentstat *card;
	pid_t pid;
	uint32_t crtc_id;
	uint32_t epoch;
	presentstat_commit_fn commit;
	void *commit_data;
	struct ps_plane plane;
	int epoll_fd;
	int timer_fd;
	int wake_fd;
	bool threaded;
	pthread_t thread;

	/* Guards the rest. */
	pthread_mutex_t lock;
	struct ps_chain chain;
	struct ps_pending pending;
	/* The time that the chain has been brought up to. */
	int64_t now_ns;
	int64_t synced_ns;
	int64_t timer_ns;
	int64_t announced_origin_ns;
	struct ps_presenters presenters;

	/* Of the callers that wait, one polls and the others sleep on @changed. */
	pthread_cond_t changed;
	unsigned int waiters;
	bool polling;
	bool wake_is_set;
	/* Something has happened that the caller's event loop may not have seen. */
	bool news;
	bool stopping;
};

/* Each file calls only those above it. Unless it says otherwise, a call needs the lock. */

/* wake.c */
int ps_engine_watch(const struct ps_engine *engine, int fd, enum ps_source source);
void ps_engine_unwatch(const struct ps_engine *engine, int fd);
void ps_engine_set_wake(struct ps_engine *engine, bool set);
/* Tells the waiters and the event loop to look again. */
void ps_engine_notify(struct ps_engine *engine);
void ps_engine_close_loop_fds(struct ps_engine *engine);

/* pending.c */
extern const struct ps_pending ps_nothing_pending;
void ps_close_fence(int32_t *fd);
void ps_engine_take_record(struct ps_engine *engine, const struct presentstat_present *present);
/* The out-fence has signalled, or there is none and the record has come or been lost. */
void ps_engine_land(struct ps_engine *engine);
void ps_engine_fail(struct ps_engine *engine, int error);
bool ps_engine_take_released(struct ps_engine *engine, struct presentstat_release *release);

/* display.c */
void ps_engine_read_records(struct ps_engine *engine);
/* Stops the engine, and returns its fault, if the display is no longer what it was. */
int ps_engine_read_stats(struct ps_engine *engine, struct presentstat_stats *stats);
/* Gives the grid a recent vblank, unless it has one. */
void ps_engine_sync(struct ps_engine *engine);

/* commit.c */
int64_t ps_engine_commit_time(const struct ps_engine *engine);
void ps_engine_commit(struct ps_engine *engine);

/* fork.c, without the lock. Cuts a forked child's copy off from the parent's, and stops it. */
void ps_engine_check_fork(struct ps_engine *engine);

/* loop.c. These two take and drop the lock. */
void ps_engine_enter(struct ps_engine *engine);
void ps_engine_leave(struct ps_engine *engine);
/* Takes in what has happened and commits what is due. Returns the fault. */
int ps_engine_advance(struct ps_engine *engine);
/* The event loop is awake, and about to look. */
void ps_engine_acknowledge(struct ps_engine *engine);
/*
 * Repeats @attempt while it gives -EAGAIN or an enum ps_need. Returns its result, -ETIMEDOUT or
 * -EDEADLK.
 */
int ps_engine_wait(struct ps_engine *engine, int64_t timeout_ns,
		   int (*attempt)(struct ps_engine *engine, void *data), void *data);
int ps_engine_get_fd(const struct ps_engine *engine);

/* present.c */
int ps_engine_present(struct ps_engine *engine, const struct presentstat_frame *frame,
		      uint64_t token_id, int64_t timeout_ns);

/* thread.c, without the lock. */
int ps_engine_start_thread(struct ps_engine *engine);
void ps_engine_stop_thread(struct ps_engine *engine);

/* engine.c, likewise. A @config with no length makes an observer. A failed open needs no close. */
int ps_engine_open(struct ps_engine *engine, struct presentstat *handle,
		   const struct presentstat_queue_config *config);
void ps_engine_close(struct ps_engine *engine);

#endif
