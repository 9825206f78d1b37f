// SPDX-License-Identifier: GPL-2.0
#include <linux/log2.h>
#include <linux/module.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "card.h"
#include "probe.h"
#include "vblank.h"

/* Written only from the DRM class's callbacks, which its mutex serialises. */
LIST_HEAD(ps_cards);
bool ps_cards_all_met;

#define PS_LEAST_HISTORY 256
#define PS_MOST_HISTORY (1 << 18)

/* 34 s at 240 Hz. */
static unsigned int ps_history = 8192;

static int ps_set_history(const char *text, const struct kernel_param *param)
{
	int ret = param_set_uint_minmax(text, param, PS_LEAST_HISTORY, PS_MOST_HISTORY);

	ps_history = roundup_pow_of_two(ps_history);
	return ret;
}

static const struct kernel_param_ops ps_history_ops = {
	.set = ps_set_history,
	.get = param_get_uint,
};

module_param_cb(history, &ps_history_ops, &ps_history, 0444);
MODULE_PARM_DESC(history, "Records kept for each CRTC, 256 to 262144; rounded up to a power of two");

static void ps_card_release(struct device *node)
{
	struct ps_card *card = container_of(node, struct ps_card, node);
	struct ps_crtc *crtc;

	ps_for_each_crtc(card, crtc) {
		ps_waitlist_fini(&crtc->waitlist);
		ps_tracker_fini(&crtc->tracker);
		ps_report_ring_fini(&crtc->reports);
	}
	kvfree(card);
}

static void ps_crtc_release_fences(struct ps_tracker *tracker, struct ps_commit *commit)
{
	ps_fences_release(&container_of(tracker, struct ps_crtc, tracker)->fences, commit);
}

struct ps_card *ps_card_create(const u32 *crtc_ids, unsigned int crtc_count)
{
	struct ps_card *card = kvzalloc(struct_size(card, crtcs, crtc_count), GFP_KERNEL);
	struct ps_crtc *crtc;

	if (!card)
		return NULL;

	card->info.crtc_count = crtc_count;
	card->info.ring_records = ps_history;
	raw_spin_lock_init(&card->connector_lock);
	raw_spin_lock_init(&card->probe_lock);
	device_initialize(&card->node);
	card->node.release = ps_card_release;

	ps_for_each_crtc(card, crtc) {
		crtc->card = card;
		raw_spin_lock_init(&crtc->lock);
		mutex_init(&crtc->waiter_lock);
		mutex_init(&crtc->report_lock);
		crtc->grabber = INVALID_UID;
		ps_fence_store_init(&crtc->fences, &crtc->lock);
		ps_waitlist_init(&crtc->waitlist, &crtc->tracker.owner);
	}
	ps_for_each_crtc(card, crtc) {
		if (ps_tracker_init(&crtc->tracker, *crtc_ids++, ps_history,
				    ps_crtc_release_fences)) {
			ps_card_put(card);
			return NULL;
		}
	}
	return card;
}

void ps_card_publish(struct ps_card *card)
{
	list_add_tail_rcu(&card->link, &ps_cards);
}

/* Cuts every tie to the DRM device. Readers keep the history. */
void ps_card_retire(struct ps_card *card)
{
	struct ps_crtc *crtc;

	list_del_rcu(&card->link);
	ps_for_each_crtc(card, crtc)
		ps_vblank_detach(crtc);
	synchronize_rcu();
	cancel_delayed_work_sync(&card->snapshot);
	ps_probe_retire(card);

	ps_for_each_crtc(card, crtc) {
		raw_spin_lock_irq(&crtc->lock);
		ps_tracker_unplug(&crtc->tracker, ktime_get_ns());
		raw_spin_unlock_irq(&crtc->lock);
		ps_fence_store_drain(&crtc->fences);
	}

	/* A reader that sees this must also see the last records. */
	smp_store_release(&card->gone, true);
	ps_for_each_crtc(card, crtc)
		ps_waitlist_close(&crtc->waitlist);
}
