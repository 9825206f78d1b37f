// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/timekeeping.h>

#include <drm/drm_file.h>
#include <drm/drm_framebuffer.h>
#include <drm/drm_vblank.h>

#include "atomic.h"
#include "legacy.h"
#include "observe.h"
#include "probe.h"

/* Only its connectors know what such a CRTC drives, so they must all have been met. */
static struct ps_card *ps_find_legacy_card(struct drm_device *drm)
{
	struct ps_card *card = ps_card_find(drm);

	return card && card->legacy && READ_ONCE(ps_cards_all_met) ? card : NULL;
}

/* No lock of DRM's is held yet, and the flip may still be refused for many reasons. */
void ps_observe_flip_ioctl(struct drm_device *drm,
			   const struct drm_mode_crtc_page_flip_target *flip)
{
	struct ps_card *card = ps_find_legacy_card(drm);
	struct ps_crtc *crtc = card ? ps_card_crtc(card, flip->crtc_id) : NULL;
	unsigned long flags;

	if (!crtc)
		return;

	raw_spin_lock_irqsave(&crtc->lock, flags);
	crtc->flip = (struct ps_legacy_flip) {
		.task = current,
		.submit_ns = ktime_get_ns(),
		.fb_id = flip->fb_id,
		.async = flip->flags & DRM_MODE_PAGE_FLIP_ASYNC,
	};
	raw_spin_unlock_irqrestore(&crtc->lock, flags);
}

static struct drm_crtc *ps_drm_crtc(struct ps_crtc *crtc)
{
	return drm_crtc_from_index(crtc->card->drm, crtc - crtc->card->crtcs);
}

static void ps_describe_first_epoch(struct ps_crtc *crtc, struct drm_crtc *drm_crtc)
{
	struct presentstat_display display;

	if (crtc->tracker.stats.epoch)
		return;
	ps_read_display(crtc->card, drm_crtc, NULL, &display);
	ps_tracker_first_epoch(&crtc->tracker, &display, ktime_get_ns());
}

static void ps_open_flip(struct ps_crtc *crtc, struct drm_pending_event *pending)
{
	struct drm_crtc *drm_crtc = ps_drm_crtc(crtc);
	/* Another task's ioctl, now waiting for the CRTC, can have overwritten this one's. */
	bool noted = crtc->flip.task == current;
	struct ps_plane_changes planes = {
		.changes = PRESENTSTAT_CHANGE_FRAME,
		.plane_mask = drm_plane_mask(drm_crtc->primary),
		.fb_id = noted ? crtc->flip.fb_id : 0,
		.damage_pixels = drm_crtc->mode.hdisplay * (u64)drm_crtc->mode.vdisplay,
	};
	struct presentstat_present *present;
	struct ps_commit *commit;

	if (planes.fb_id && drm_crtc->primary->fb && drm_crtc->primary->fb->base.id == planes.fb_id)
		planes = (struct ps_plane_changes) { .fb_id = planes.fb_id };

	ps_describe_first_epoch(crtc, drm_crtc);
	commit = ps_prepare_commit(crtc, NULL, &planes);
	commit->event = pending;
	present = &commit->entry.present;
	if (noted) {
		present->submit_ns = crtc->flip.submit_ns;
		present->valid |= PRESENTSTAT_VALID_SUBMIT;
		if (crtc->flip.async)
			present->flags |= PRESENTSTAT_PRESENT_ASYNC;
	}
	ps_cpu_time_of_submitter(&crtc->submitter, commit);
	ps_probes_of_submitter(crtc, commit, NULL);
	ps_tracker_open(&crtc->tracker, ktime_get_ns());
}

/* The flip has passed DRM's checks and holds the CRTC's lock. The driver can still refuse it. */
void ps_observe_event_reserved(struct drm_device *drm, const struct drm_file *file,
			       struct drm_pending_event *pending, const struct drm_event *event)
{
	struct ps_card *card = ps_find_legacy_card(drm);
	struct ps_crtc *crtc;
	unsigned long flags;

	/* Without room for the event the flip fails, and nothing cancels it. */
	if (!card || event->type != DRM_EVENT_FLIP_COMPLETE ||
	    READ_ONCE(file->event_space) < event->length)
		return;
	crtc = ps_card_crtc(card, container_of(event, struct drm_event_vblank, base)->crtc_id);
	if (!crtc)
		return;

	raw_spin_lock_irqsave(&crtc->lock, flags);
	ps_open_flip(crtc, pending);
	raw_spin_unlock_irqrestore(&crtc->lock, flags);
	ps_waitlist_changed(&crtc->waitlist);
}

void ps_observe_event_cancelled(struct drm_device *drm, struct drm_pending_event *pending)
{
	struct ps_card *card = ps_find_legacy_card(drm);
	struct ps_crtc *crtc;

	if (!card)
		return;

	ps_for_each_crtc(card, crtc) {
		struct ps_commit *commit;
		unsigned long flags;

		raw_spin_lock_irqsave(&crtc->lock, flags);
		commit = ps_tracker_by_event(&crtc->tracker, pending);
		if (commit)
			ps_tracker_abort(&crtc->tracker, commit, ktime_get_ns());
		raw_spin_unlock_irqrestore(&crtc->lock, flags);
		if (commit)
			ps_waitlist_changed(&crtc->waitlist);
	}
}

static void ps_switch(struct ps_crtc *crtc, struct drm_crtc *drm_crtc, bool on)
{
	struct presentstat_display display, before;
	u32 reason = PRESENTSTAT_EPOCH_OFF;

	ps_describe_first_epoch(crtc, drm_crtc);
	before = crtc->tracker.display;
	if (on) {
		ps_read_display(crtc->card, drm_crtc, NULL, &display);
		display.flags |= PRESENTSTAT_DISPLAY_ACTIVE;
		before.flags |= PRESENTSTAT_DISPLAY_ACTIVE;
		reason = memcmp(&display, &before, sizeof(display)) ? PRESENTSTAT_EPOCH_MODESET :
								      PRESENTSTAT_EPOCH_ON;
	} else if (before.flags & PRESENTSTAT_DISPLAY_ACTIVE) {
		/* In a modeset the CRTC has its next mode already. */
		display = before;
		display.flags &= ~PRESENTSTAT_DISPLAY_ACTIVE;
	} else {
		return;
	}
	ps_tracker_new_epoch(&crtc->tracker, &display, reason, current_euid(), ktime_get_ns());
}

/* Such drivers bracket every modeset with these calls; all but nv04, every power change too. */
void ps_observe_vblank_power(struct drm_crtc *drm_crtc, bool on)
{
	struct ps_card *card = ps_find_legacy_card(drm_crtc->dev);
	struct ps_crtc *crtc;
	unsigned long flags;

	if (!card || drm_crtc->index >= card->info.crtc_count)
		return;

	crtc = &card->crtcs[drm_crtc->index];
	raw_spin_lock_irqsave(&crtc->lock, flags);
	ps_switch(crtc, drm_crtc, on);
	raw_spin_unlock_irqrestore(&crtc->lock, flags);
	ps_waitlist_changed(&crtc->waitlist);
}
