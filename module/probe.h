/* SPDX-License-Identifier: GPL-2.0 */
/* Follows connector probes, and the modeset locking that goes on beside them. */
#ifndef PS_PROBE_H
#define PS_PROBE_H

#include "card.h"

struct drm_modeset_acquire_ctx;

enum ps_locking {
	PS_LOCKING_BEGINS,
	PS_LOCKING_BACKS_OFF,
};

/* How many cards follow locking. While none does, its hooks return at once. */
extern atomic_t ps_probed_cards;

/* These run in hooks, by the rules of observe.h. */
void ps_observe_probe(const struct drm_connector *connector);
void ps_observe_locking(enum ps_locking step);
void ps_observe_unlocking(const struct drm_modeset_acquire_ctx *ctx);
void ps_probe_explain(struct ps_crtc *crtc, struct ps_commit *commit,
		      const struct drm_modeset_acquire_ctx *ctx);

/* Call in the submitting thread, for a commit that opens. @ctx may be NULL. */
static inline void ps_probes_of_submitter(struct ps_crtc *crtc, struct ps_commit *commit,
					  const struct drm_modeset_acquire_ctx *ctx)
{
	if (unlikely(READ_ONCE(crtc->card->delays.any)))
		ps_probe_explain(crtc, commit, ctx);
}

bool ps_probe_get(struct ps_card *card, u32 position, struct ps_probe *copy);
/* No hook can find the card any more. */
void ps_probe_retire(struct ps_card *card);

#endif
