/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which threads a card's connector probes have delayed. It takes no lock, reads
 * no clock and knows nothing of DRM.
 *
 * A probe holds the card's connection lock. A thread that begins to take locks
 * during a probe, and is found with that lock afterwards, has had to wait for it.
 */
#ifndef PS_DELAYS_H
#define PS_DELAYS_H

#include <linux/time64.h>

#include "ring.h"

#define PS_MAX_LOCKERS 8
#define PS_MAX_DELAYS 16
#define PS_KEPT_PROBES 256
#define PS_LEAST_DELAY_NS NSEC_PER_MSEC
/* A commit that comes this long after a probe was not late for it. */
#define PS_DELAY_LIFE_NS NSEC_PER_SEC

struct ps_probe {
	struct presentstat_probe facts;		/* its pid is that of the initial namespace */
	kuid_t uid;
};

struct ps_locker {
	pid_t tid;
	bool backs_off;
	s64 since_ns;
};

/**
 * struct ps_delay - a probe that a thread made or waited for
 * @tid: the thread; 0 for an empty slot
 * @presumed: the thread was taking locks, but it is not yet known which
 * @told: the CRTCs on which the thread has committed since
 * @probe: the probe
 */
struct ps_delay {
	pid_t tid;
	bool presumed;
	u32 told;
	struct ps_probe probe;
};

/**
 * struct ps_delays - the probes of one card. Zeroed, it has none.
 * @any: some slot of @delays may be in use
 * @prober: the thread that is probing, or 0. DRM's probes take turns.
 * @prober_is_locking: it has begun to take locks
 * @prober_backs_off: it is about to drop them, only to take them again
 * @running: its probe
 * @ended_ns: when the latest probe ended
 * @lockers: threads that began to take locks during a probe, and have not dropped them
 * @delays: what the threads' next commits are to be told
 * @kept_head: how many probes have been given to commits
 * @kept: the latest of those, for readers
 */
struct ps_delays {
	bool any;
	pid_t prober;
	bool prober_is_locking;
	bool prober_backs_off;
	struct ps_probe running;
	s64 ended_ns;
	struct ps_locker lockers[PS_MAX_LOCKERS];
	struct ps_delay delays[PS_MAX_DELAYS];
	u32 kept_head;
	struct ps_probe kept[PS_KEPT_PROBES];
};

void ps_delays_probe_begins(struct ps_delays *delays, pid_t tid, const struct ps_probe *probe);
void ps_delays_locking_begins(struct ps_delays *delays, pid_t tid, s64 now_ns);
void ps_delays_has_lock(struct ps_delays *delays, pid_t tid);
void ps_delays_backs_off(struct ps_delays *delays, pid_t tid);
void ps_delays_locking_ends(struct ps_delays *delays, pid_t tid, bool has_lock, s64 now_ns);
void ps_delays_expire(struct ps_delays *delays, s64 now_ns);
bool ps_delays_follow_locking(const struct ps_delays *delays);

struct ps_probe_span ps_delays_claim(struct ps_delays *delays, pid_t tid, s64 born_ns,
				     unsigned int crtc_index);
const struct ps_probe *ps_delays_kept(const struct ps_delays *delays, u32 position);

#endif
