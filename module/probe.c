// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/sched.h>
#include <linux/timekeeping.h>

#include <drm/drm_device.h>
#include <drm/drm_modeset_lock.h>

#include "probe.h"

atomic_t ps_probed_cards;

/* Needs the card's probe_lock. */
static void ps_update_following(struct ps_card *card, s64 now_ns)
{
	bool follows;

	ps_delays_expire(&card->delays, now_ns);
	follows = ps_delays_follow_locking(&card->delays);
	if (follows == card->follows_locking)
		return;
	WRITE_ONCE(card->follows_locking, follows);
	atomic_add(follows ? 1 : -1, &ps_probed_cards);
}

static bool ps_name_probe(struct ps_card *card, const struct drm_connector *connector,
			  struct presentstat_probe *facts)
{
	unsigned long flags;
	unsigned int i;

	raw_spin_lock_irqsave(&card->connector_lock, flags);
	for (i = 0; i < PS_MAX_CONNECTORS; i++) {
		if (card->connectors[i].registered != connector)
			continue;
		facts->connector_id = card->connectors[i].id;
		memcpy(facts->connector, card->connectors[i].name, sizeof(facts->connector));
		break;
	}
	raw_spin_unlock_irqrestore(&card->connector_lock, flags);
	return facts->connector_id;
}

/* @connector is only compared: a compiler may change what a static function is passed. */
void ps_observe_probe(const struct drm_connector *connector)
{
	struct ps_probe probe = {
		.facts.flags = current->flags & PF_KTHREAD ? PRESENTSTAT_PROBE_KERNEL : 0,
		.facts.pid = task_tgid_nr(current),
		.uid = current_euid(),
	};
	struct ps_card *card;
	unsigned long flags;

	if (!connector)
		return;

	/* Without the task's lock: a rename can tear the name, but the last byte stays NUL. */
	memcpy(probe.facts.comm, current->group_leader->comm, sizeof(probe.facts.comm) - 1);
	list_for_each_entry_rcu(card, &ps_cards, link, true) {
		if (!ps_name_probe(card, connector, &probe.facts))
			continue;
		raw_spin_lock_irqsave(&card->probe_lock, flags);
		probe.facts.from_ns = ktime_get_ns();
		ps_delays_probe_begins(&card->delays, task_pid_nr(current), &probe);
		ps_update_following(card, probe.facts.from_ns);
		raw_spin_unlock_irqrestore(&card->probe_lock, flags);
		return;
	}
}

/* A context does not say which device it is for, so every card that is probed hears of it. */
void ps_observe_locking(enum ps_locking step)
{
	pid_t tid = task_pid_nr(current);
	struct ps_card *card;
	unsigned long flags;

	list_for_each_entry_rcu(card, &ps_cards, link, true) {
		if (!READ_ONCE(card->follows_locking))
			continue;
		raw_spin_lock_irqsave(&card->probe_lock, flags);
		if (step == PS_LOCKING_BACKS_OFF)
			ps_delays_backs_off(&card->delays, tid);
		else
			ps_delays_locking_begins(&card->delays, tid, ktime_get_ns());
		raw_spin_unlock_irqrestore(&card->probe_lock, flags);
	}
}

/* Only the calling thread changes its context's list. The device is not looked into. */
static bool ps_has_connection_lock(const struct ps_card *card,
				   const struct drm_modeset_acquire_ctx *ctx)
{
	const struct drm_modeset_lock *lock;

	list_for_each_entry(lock, &ctx->locked, head)
		if (lock == &card->drm->mode_config.connection_mutex)
			return true;
	return false;
}

/* The locks are still held, so a probe has ended here before any thread that it delayed goes on. */
void ps_observe_unlocking(const struct drm_modeset_acquire_ctx *ctx)
{
	struct ps_card *card;

	list_for_each_entry_rcu(card, &ps_cards, link, true) {
		unsigned long flags;
		bool has_lock;
		s64 now_ns;

		if (!READ_ONCE(card->follows_locking))
			continue;

		has_lock = ps_has_connection_lock(card, ctx);
		raw_spin_lock_irqsave(&card->probe_lock, flags);
		now_ns = ktime_get_ns();
		ps_delays_locking_ends(&card->delays, task_pid_nr(current), has_lock, now_ns);
		ps_update_following(card, now_ns);
		raw_spin_unlock_irqrestore(&card->probe_lock, flags);
	}
}

/* Needs the CRTC's lock. */
void ps_probe_explain(struct ps_crtc *crtc, struct ps_commit *commit,
		      const struct drm_modeset_acquire_ctx *ctx)
{
	struct ps_card *card = crtc->card;
	pid_t tid = task_pid_nr(current);
	struct ps_probe_span span;

	raw_spin_lock(&card->probe_lock);
	ps_update_following(card, ktime_get_ns());
	if (ctx && ps_has_connection_lock(card, ctx))
		ps_delays_has_lock(&card->delays, tid);
	span = ps_delays_claim(&card->delays, tid, current->start_time, crtc - card->crtcs);
	raw_spin_unlock(&card->probe_lock);

	/* Every program probes before it sets a mode, and no frame is late for that. */
	if (!commit->epoch_reason)
		commit->entry.probes = span;
}

/* Returns false if the probe at that position of a span is no longer remembered. */
bool ps_probe_get(struct ps_card *card, u32 position, struct ps_probe *copy)
{
	const struct ps_probe *probe;

	raw_spin_lock_irq(&card->probe_lock);
	probe = ps_delays_kept(&card->delays, position);
	if (probe)
		*copy = *probe;
	raw_spin_unlock_irq(&card->probe_lock);
	return probe;
}

void ps_probe_retire(struct ps_card *card)
{
	if (card->follows_locking)
		atomic_dec(&ps_probed_cards);
}
