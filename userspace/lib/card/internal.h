/* SPDX-License-Identifier: MIT */
/* What the library's files share. None of it is exported. */
#ifndef PRESENTSTAT_INTERNAL_H
#define PRESENTSTAT_INTERNAL_H

#include <pthread.h>
#include <stdbool.h>

#include "common/clock.h"
#include "pacing/fit.h"
#include "presentstat.h"

#define PS_NODE_DIR "/dev/presentstat"
#define PS_MAX_CRTCS 32

/* The run of samples since a CRTC's latest disjoint one. start_ns is 0 before the first. */
struct ps_series {
	int64_t start_ns;
	uint32_t epoch;
};

/* What the flips of one epoch tell of vblanks that DRM does not count. */
struct ps_estimate {
	uint32_t epoch;
	/* The last frame that was looked at. */
	uint64_t present_id;
	/* The last vblank that was said to have passed. */
	uint64_t passed;
	struct ps_fit fit;
};

struct ps_crtc {
	uint32_t id;
	struct ps_series series;
	/* One thread may sample while others wait. Zeros are a new mutex in glibc and musl. */
	pthread_mutex_t lock;
	struct ps_estimate estimate;
};

struct presentstat {
	int fd;
	int drm_fd; /* the caller's primary node or lease, or -1 */
	struct presentstat_card_info info;
	struct ps_crtc crtcs[PS_MAX_CRTCS];
};

/* cards.c */
int ps_explain_missing_node(unsigned int card);

/* handle.c */
int ps_open_card(unsigned int card, int access_mode, struct presentstat **handle);
int ps_reopen_card(const struct presentstat *handle, struct presentstat **copy);
int ps_ioctl(const struct presentstat *handle, unsigned long request, void *argument);
struct ps_crtc *ps_find_crtc(struct presentstat *handle, uint32_t crtc_id);

/* drm.c: -EBADF if the handle has no DRM fd that reaches the CRTC. */
int ps_enable_vblanks(const struct presentstat *handle, uint32_t crtc_id);

/* sample.c: reading does not use up the disjoint mark. */
int ps_read_stats(const struct presentstat *handle, uint32_t crtc_id,
		  struct presentstat_stats *stats);
void ps_series_add(struct ps_series *series, const struct presentstat_stats *stats,
		   struct presentstat_sample *sample);

/* estimate.c */
bool ps_has_uncounted_vblanks(const struct presentstat *handle,
			      const struct presentstat_stats *stats);
/*
 * Brings the CRTC's estimate up to @stats. Returns -EOPNOTSUPP for any other kind of display and
 * under variable refresh, and -ENODATA until a flip has given the phase.
 */
int ps_estimate_vblanks(struct presentstat *handle, const struct presentstat_stats *stats,
			struct ps_estimate *copy);
/* The same for one who reads the records anyway. */
void ps_estimate_add(struct presentstat *handle, const struct presentstat_present *present,
		     struct ps_estimate *copy);
/* Fills in the counts that a sample lacks, if they can be estimated. */
void ps_estimate_sample(struct presentstat *handle, struct presentstat_sample *sample);

/* vblank.c: @stats must hold a vblank and a period. */
struct presentstat_vblank ps_predict_vblank(const struct presentstat_stats *stats);

/* records.c: returns the number delivered, or -EPROTO at one that is not whole. */
int ps_deliver_records(const void *buffer, size_t size, presentstat_record_fn callback, void *data);

#endif /* PRESENTSTAT_INTERNAL_H */
