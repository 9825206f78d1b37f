/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module's shadow of a DRM device. Open files keep it alive after the
 * device is gone, so it holds copies, and no reference to anything of DRM's.
 */
#ifndef PS_CARD_H
#define PS_CARD_H

#include <linux/cdev.h>
#include <linux/device.h>
#include <linux/mutex.h>
#include <linux/rculist.h>
#include <linux/spinlock.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "cpu_time.h"
#include "delays.h"
#include "fence.h"
#include "report_ring.h"
#include "tracker.h"
#include "waitlist.h"

/* DRM names both in 32-bit masks. */
#define PS_MAX_CRTCS 32
#define PS_MAX_CONNECTORS 32

struct drm_connector;
struct drm_device;
struct drm_vblank_crtc;
struct ps_reader;

/* The latest page flip ioctl on a driver that is not atomic. */
struct ps_legacy_flip {
	const struct task_struct *task;		/* only compared */
	s64 submit_ns;
	u32 fb_id;
	bool async;
};

/**
 * struct ps_reporter - the one who reports a CRTC's frames
 * @reader: the file of its latest report; NULL once that is closed
 * @pid: the process that made that report
 * @highest_id: the highest id that anybody has reported
 * @taken_id: what that was when it took over
 */
struct ps_reporter {
	const struct ps_reader *reader;
	pid_t pid;
	u64 highest_id;
	u64 taken_id;
};

/**
 * struct ps_crtc - the shadow of a CRTC
 * @lock: guards @tracker, @fences, @submitter, @flip and @vblank. Raw, since hooks
 *	may not sleep even on PREEMPT_RT.
 * @card: the card that it belongs to
 * @vblank: DRM's counter; NULL if there is none, or the card is gone
 * @waiter_lock: guards @vblank_entry and @vblank_waiters, and also @vblank
 * @vblank_entry: on the queue that DRM wakes at each vblank, while there are waiters
 * @vblank_waiters: how many tasks wait for a vblank
 * @woken_count: the count at the latest vblank that had any
 * @waitlist: who waits for its records and vblanks
 * @tracker: its commits
 * @fences: the fence references of its commits
 * @armed_state: key of a state that is armed, and whose hw_done would add nothing
 * @submitter: the thread of its last commit
 * @flip: what the next flip asked for, if the driver is not atomic
 * @grabber: the user who last grabbed one of its frames from evdi, or invalid
 * @report_lock: guards the rest; no hook takes it, so reporters cannot delay one
 * @reporter: who makes @reports
 * @reports: its frame reports
 */
struct ps_crtc {
	raw_spinlock_t lock;
	struct ps_card *card;
	struct drm_vblank_crtc *vblank;
	struct mutex waiter_lock;
	struct wait_queue_entry vblank_entry;
	unsigned int vblank_waiters;
	u64 woken_count;
	struct ps_waitlist waitlist;
	struct ps_tracker tracker;
	struct ps_fence_store fences;
	const void *armed_state;
	struct ps_submitter submitter;
	struct ps_legacy_flip flip;
	kuid_t grabber;
	struct mutex report_lock;
	struct ps_reporter reporter;
	struct ps_report_ring reports;
};

struct ps_connector {
	const struct drm_connector *registered;		/* or NULL */
	u32 id;		/* 0 for an empty slot */
	char name[PRESENTSTAT_NAME_SIZE];
};

/**
 * struct ps_card - the shadow of a DRM device
 * @link: in the RCU list of cards that hooks can find
 * @drm: the device. Only a key, except in a hook on it, or while one of its
 *	connectors is registered.
 * @info: what PRESENTSTAT_IOCTL_GET_CARD returns
 * @evdi: its driver is evdi
 * @legacy: its driver is not atomic
 * @blind: a commit has completed unseen
 * @gone: the device has been unregistered
 * @snapshot: describes the CRTCs that no commit has described
 * @registered_connectors: guarded by the DRM class's mutex
 * @connector_lock: guards @connectors; nests inside a CRTC's lock
 * @connectors: by DRM's connector index
 * @probe_lock: guards the next two; nests inside a CRTC's lock
 * @follows_locking: it is counted in ps_probed_cards
 * @delays: its connector probes
 * @node: /dev/presentstat/cardN; its reference count is the card's
 * @cdev: the node's file operations
 * @crtcs: by DRM's CRTC index
 */
struct ps_card {
	struct list_head link;
	struct drm_device *drm;
	struct presentstat_card_info info;
	bool evdi;
	bool legacy;
	bool blind;
	bool gone;
	struct delayed_work snapshot;
	unsigned int registered_connectors;
	raw_spinlock_t connector_lock;
	struct ps_connector connectors[PS_MAX_CONNECTORS];
	raw_spinlock_t probe_lock;
	bool follows_locking;
	struct ps_delays delays;
	struct device node;
	struct cdev cdev;
	struct ps_crtc crtcs[];
};

#define ps_for_each_crtc(card, crtc) \
	for (crtc = (card)->crtcs; crtc < (card)->crtcs + (card)->info.crtc_count; crtc++)

extern struct list_head ps_cards;
/* At load, the class names the connectors that exist one by one, while cards are in use. */
extern bool ps_cards_all_met;

struct ps_card *ps_card_create(const u32 *crtc_ids, unsigned int crtc_count);
void ps_card_publish(struct ps_card *card);
void ps_card_retire(struct ps_card *card);

/* The caller is in an RCU read section, or in a callback of the DRM class. */
static inline struct ps_card *ps_card_find(const struct drm_device *drm)
{
	struct ps_card *card;

	list_for_each_entry_rcu(card, &ps_cards, link, true)
		if (card->drm == drm)
			return card;
	return NULL;
}

static inline void ps_card_put(struct ps_card *card)
{
	put_device(&card->node);
}

static inline struct ps_crtc *ps_card_crtc(struct ps_card *card, u32 crtc_id)
{
	struct ps_crtc *crtc;

	ps_for_each_crtc(card, crtc)
		if (crtc->tracker.stats.crtc_id == crtc_id)
			return crtc;
	return NULL;
}

#endif
