// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/hash.h>
#include <linux/sched.h>
#include <linux/timekeeping.h>

#include <drm/drm_file.h>
#include <drm/drm_vblank.h>

#include "atomic.h"
#include "evdi.h"
#include "observe.h"
#include "probe.h"
#include "vblank.h"

/* Sets @crtc and @entry for each CRTC of @card in @state, touching none of their states. */
#define ps_for_each_crtc_in_state(card, state, crtc, entry)				\
	for (crtc = (card)->crtcs, entry = (state)->crtcs;				\
	     crtc < (card)->crtcs + (card)->info.crtc_count; crtc++, entry++)		\
		for_each_if(entry->ptr)

#define PS_DIRTYFB_HASH_BITS 6

/* Tasks in a dirtyfb without clips, whose commit looks as if it changed nothing. */
static const struct task_struct *ps_dirtyfb_tasks[1 << PS_DIRTYFB_HASH_BITS];

static const struct task_struct **ps_dirtyfb_slot(void)
{
	return &ps_dirtyfb_tasks[hash_ptr(current, PS_DIRTYFB_HASH_BITS)];
}

void ps_observe_whole_dirtyfb(void)
{
	WRITE_ONCE(*ps_dirtyfb_slot(), current);
}

static bool ps_in_whole_dirtyfb(void)
{
	return READ_ONCE(*ps_dirtyfb_slot()) == current;
}

/* Not before the swap or the state's end: after a clash of locks, DRM tries the commit again. */
static void ps_end_whole_dirtyfb(void)
{
	if (ps_in_whole_dirtyfb())
		WRITE_ONCE(*ps_dirtyfb_slot(), NULL);
}

/* Fills in what the submitter asked for, and who that is. */
struct ps_commit *ps_prepare_commit(struct ps_crtc *crtc, const void *state,
				    const struct ps_plane_changes *planes)
{
	struct ps_commit *commit = ps_tracker_prepare(&crtc->tracker, state);
	struct presentstat_present *present = &commit->entry.present;

	present->changes = planes->changes;
	present->plane_mask = planes->plane_mask;
	present->fb_id = planes->fb_id;
	present->valid = PRESENTSTAT_VALID_PROCESS | (planes->fb_id ? PRESENTSTAT_VALID_FB : 0);
	if ((planes->changes & PRESENTSTAT_CHANGE_FRAME) && !planes->damage_unknown) {
		present->damage_pixels = planes->damage_pixels;
		present->valid |= PRESENTSTAT_VALID_DAMAGE;
	}
	commit->whole_pixels = planes->whole_pixels;

	/* Without the task's lock: a rename can tear the name, but the last byte stays NUL. */
	memcpy(present->comm, current->group_leader->comm, sizeof(present->comm) - 1);
	present->pid = task_tgid_nr(current);
	commit->entry.uid = current_euid();
	if (current->flags & PF_KTHREAD)
		present->flags = PRESENTSTAT_PRESENT_KERNEL;
	return commit;
}

/* Before the check, in which drivers add planes and drop damage of their own accord. */
void ps_observe_commit(struct drm_atomic_state *state, bool blocking)
{
	bool dirtyfb = blocking && ps_in_whole_dirtyfb();
	struct ps_card *card = ps_card_find(state->dev);
	struct __drm_crtcs_state *entry;
	struct ps_crtc *crtc;
	s64 now_ns;

	if (!card)
		return;

	now_ns = ktime_get_ns();
	ps_for_each_crtc_in_state(card, state, crtc, entry) {
		struct presentstat_present *present;
		struct ps_plane_changes planes;
		unsigned long flags;

		ps_read_plane_changes(state, entry->ptr, dirtyfb, &planes);
		if (unlikely(card->evdi) && blocking)
			ps_evdi_find_dirtyfb(state, entry, &planes);
		raw_spin_lock_irqsave(&crtc->lock, flags);
		present = &ps_prepare_commit(crtc, state, &planes)->entry.present;
		present->submit_ns = now_ns;
		present->valid |= PRESENTSTAT_VALID_SUBMIT;
		if (blocking)
			present->flags |= PRESENTSTAT_PRESENT_BLOCKING;
		raw_spin_unlock_irqrestore(&crtc->lock, flags);
	}
}

/* A commit waits for all of its fences, also those on another CRTC's planes. */
static void ps_add_fences(struct ps_crtc *crtc, struct ps_commit *commit,
			  struct drm_atomic_state *state)
{
	ps_for_each_plane_in_state(state, entry)
		if (entry->new_state->fence)
			ps_fences_add(&crtc->fences, commit, entry->new_state->fence);
}

/* A blocking commit waits for its fences, and drops them, before the swap. */
void ps_observe_fence_wait(struct drm_atomic_state *state)
{
	struct ps_card *card = ps_card_find(state->dev);
	struct __drm_crtcs_state *entry;
	struct ps_crtc *crtc;

	if (!card)
		return;

	ps_for_each_crtc_in_state(card, state, crtc, entry) {
		struct ps_commit *commit;
		unsigned long flags;

		raw_spin_lock_irqsave(&crtc->lock, flags);
		commit = ps_tracker_prepared(&crtc->tracker, state);
		if (commit)
			ps_add_fences(crtc, commit, state);
		raw_spin_unlock_irqrestore(&crtc->lock, flags);
	}
}

/*
 * Event addresses are recycled quickly. The completion of the drm_crtc_commit
 * lives until both the event and the state are gone.
 */
static const void *ps_event_key(const struct drm_pending_event *event)
{
	return event->completion ?: (const void *)event;
}

static noinline void ps_describe_first_epoch(struct ps_crtc *crtc, struct __drm_crtcs_state *entry)
{
	struct presentstat_display display;

	ps_read_display(crtc->card, entry->ptr, entry->old_state, &display);
	ps_tracker_first_epoch(&crtc->tracker, &display, ktime_get_ns());
}

/* For a CRTC that the driver added in its check, or a commit that began before the card was met. */
static noinline struct ps_commit *ps_prepare_late(struct ps_crtc *crtc,
						  struct drm_atomic_state *state,
						  struct __drm_crtcs_state *entry)
{
	struct ps_plane_changes planes;

	ps_read_plane_changes(state, entry->ptr, false, &planes);
	return ps_prepare_commit(crtc, state, &planes);
}

/* A mode can also be changed while the CRTC is off, which begins no epoch. */
static bool ps_same_but_for_power(const struct presentstat_display *a,
				  const struct presentstat_display *b)
{
	return a->rate_num == b->rate_num && a->rate_den == b->rate_den && a->width == b->width &&
	       a->height == b->height && a->connector_id == b->connector_id;
}

static void ps_describe_modeset(struct ps_crtc *crtc, struct ps_commit *commit,
				struct __drm_crtcs_state *entry)
{
	struct presentstat_present *present = &commit->entry.present;

	ps_read_display(crtc->card, entry->ptr, entry->new_state, &commit->display);
	if (commit->epoch_reason == PRESENTSTAT_EPOCH_ON && !crtc->tracker.open_modesets &&
	    !ps_same_but_for_power(&commit->display, &crtc->tracker.display))
		commit->epoch_reason = PRESENTSTAT_EPOCH_MODESET;
	if (!(commit->display.flags & PRESENTSTAT_DISPLAY_ACTIVE)) {
		present->changes = 0;
		present->damage_pixels = 0;
		present->valid &= ~PRESENTSTAT_VALID_DAMAGE;
	} else if (present->changes & PRESENTSTAT_CHANGE_FRAME) {
		present->damage_pixels = commit->whole_pixels;
		present->valid |= PRESENTSTAT_VALID_DAMAGE;
	}
}

static void ps_open(struct ps_crtc *crtc, struct drm_atomic_state *state,
		    struct __drm_crtcs_state *entry)
{
	u32 epoch_reason = ps_read_epoch_reason(state, entry->old_state, entry->new_state);
	const struct drm_crtc_state *new = entry->new_state;
	struct ps_commit *commit;

	if (unlikely(!crtc->tracker.stats.epoch))
		ps_describe_first_epoch(crtc, entry);
	if (!epoch_reason && (state->legacy_cursor_update || !new->active)) {
		crtc->tracker.stats.cursor_moves += new->active;
		ps_tracker_discard(&crtc->tracker);
		return;
	}

	commit = ps_tracker_prepared(&crtc->tracker, state) ?: ps_prepare_late(crtc, state, entry);
	commit->epoch_reason = epoch_reason;
	if (epoch_reason)
		ps_describe_modeset(crtc, commit, entry);
	if (new->async_flip)
		commit->entry.present.flags |= PRESENTSTAT_PRESENT_ASYNC;
	if (new->vrr_enabled)
		commit->entry.present.flags |= PRESENTSTAT_PRESENT_VRR;
	commit->event = new->event ? ps_event_key(&new->event->base) : NULL;
	commit->completion_ends_programming = new->no_vblank && new->commit;
	ps_add_fences(crtc, commit, state);
	WRITE_ONCE(crtc->armed_state, NULL);
	ps_cpu_time_of_submitter(&crtc->submitter, commit);
	ps_probes_of_submitter(crtc, commit, state->acquire_ctx);
	ps_tracker_open(&crtc->tracker, ktime_get_ns());
}

/* Unlocks a CRTC that had @head at the time of locking, and wakes readers of new records. */
static void ps_unlock_and_wake(struct ps_crtc *crtc, u64 head, unsigned long flags)
	__releases(&crtc->lock)
{
	bool wrote = crtc->tracker.ring.head != head;

	raw_spin_unlock_irqrestore(&crtc->lock, flags);
	if (wrote)
		ps_waitlist_changed(&crtc->waitlist);
}

void ps_observe_swap(struct drm_atomic_state *state)
{
	struct ps_card *card = ps_card_find(state->dev);
	struct __drm_crtcs_state *entry;
	struct ps_crtc *crtc;

	ps_end_whole_dirtyfb();
	if (!card)
		return;

	ps_for_each_crtc_in_state(card, state, crtc, entry) {
		unsigned long flags;
		u64 head;

		raw_spin_lock_irqsave(&crtc->lock, flags);
		head = crtc->tracker.ring.head;
		ps_open(crtc, state, entry);
		ps_unlock_and_wake(crtc, head, flags);
	}
}

/* A cursor update in place: no swap and no event. */
void ps_observe_async_update(struct drm_atomic_state *state)
{
	struct ps_card *card = ps_card_find(state->dev);
	struct __drm_crtcs_state *entry;
	struct ps_crtc *crtc;

	if (!card || !state->legacy_cursor_update)
		return;

	ps_for_each_crtc_in_state(card, state, crtc, entry) {
		unsigned long flags;

		raw_spin_lock_irqsave(&crtc->lock, flags);
		crtc->tracker.stats.cursor_moves++;
		raw_spin_unlock_irqrestore(&crtc->lock, flags);
	}
}

static inline void ps_programmed(struct ps_commit *commit, bool armed)
{
	s64 now_ns;

	if (ps_commit_is_programmed(commit))
		return;
	now_ns = ktime_get_ns();
	ps_commit_set_programmed(commit, now_ns, armed);
	ps_cpu_time_programmed(commit, now_ns);
}

/* i915 calls this while it evades the vblank, so it must stay short. */
void ps_observe_arm(struct drm_crtc *drm_crtc, struct drm_pending_event *event)
{
	struct ps_card *card = ps_card_find(drm_crtc->dev);
	struct ps_commit *commit;
	struct ps_crtc *crtc;
	unsigned long flags;

	if (!card || drm_crtc->index >= card->info.crtc_count)
		return;

	crtc = &card->crtcs[drm_crtc->index];
	raw_spin_lock_irqsave(&crtc->lock, flags);
	commit = ps_tracker_by_event(&crtc->tracker, ps_event_key(event));
	if (commit) {
		ps_programmed(commit, true);
		if (!commit->fence_count && !commit->epoch_reason)
			WRITE_ONCE(crtc->armed_state, commit->state);
	}
	raw_spin_unlock_irqrestore(&crtc->lock, flags);
}

static void ps_hardware_done(struct ps_crtc *crtc, struct ps_commit *commit)
{
	ps_programmed(commit, false);
	if (commit->fence_count)
		ps_fences_release_if_signalled(&crtc->fences, commit);
	if (commit->epoch_reason)
		ps_tracker_modeset_done(&crtc->tracker, commit, ktime_get_ns());
}

void ps_observe_hw_done(struct drm_atomic_state *state)
{
	struct ps_card *card = ps_card_find(state->dev);
	struct __drm_crtcs_state *entry;
	struct ps_crtc *crtc;

	if (!card)
		return;

	ps_for_each_crtc_in_state(card, state, crtc, entry) {
		struct ps_commit *commit;
		unsigned long flags;
		u64 head;

		if (READ_ONCE(crtc->armed_state) == state)
			continue;

		raw_spin_lock_irqsave(&crtc->lock, flags);
		head = crtc->tracker.ring.head;
		commit = ps_tracker_by_state(&crtc->tracker, state);
		if (commit)
			ps_hardware_done(crtc, commit);
		ps_unlock_and_wake(crtc, head, flags);
	}
}

static void ps_complete(struct ps_crtc *crtc, struct ps_commit *commit,
			struct drm_pending_event *event, s64 timestamp_ns, enum ps_sender sender)
{
	struct ps_completion done = { .now_ns = ktime_get_ns(), .timestamp_ns = timestamp_ns };
	/* The key matched, so this is the event of a CRTC state. */
	const struct drm_event_vblank *vbl =
		&container_of(event, struct drm_pending_vblank_event, base)->event.vbl;

	if (sender == PS_SENT_BY_VBLANK_CODE ||
	    (sender == PS_SENT_BY_ANYBODY && (timestamp_ns || vbl->sequence))) {
		done.has_sequence = vbl->base.type == DRM_EVENT_FLIP_COMPLETE;
		done.sequence = vbl->sequence;
		ps_vblank_get_completion(crtc, &done);
	}
	if (in_task() && !(current->flags & PF_KTHREAD)) {
		done.tid = task_pid_nr(current);
		done.uid = current_euid();
		done.grabbed = crtc->card->evdi && ps_evdi_in_grab();
		if (done.grabbed)
			WRITE_ONCE(crtc->grabber, done.uid);
	}
	ps_tracker_complete(&crtc->tracker, commit, &done);
}

/* Every event of every kind passes here, and only the vblank code says whose it is. */
void ps_observe_event(struct drm_device *drm, struct drm_pending_event *event, s64 timestamp_ns,
		      enum ps_sender sender)
{
	const void *key = ps_event_key(event);
	struct ps_card *card;
	struct ps_crtc *crtc;

	if (!event->completion && event->event && event->event->type != DRM_EVENT_FLIP_COMPLETE)
		return;
	card = ps_card_find(drm);
	if (!card)
		return;

	ps_for_each_crtc(card, crtc) {
		struct ps_commit *commit;
		unsigned long flags;

		if (!READ_ONCE(crtc->tracker.stats.open_commits))
			continue;

		raw_spin_lock_irqsave(&crtc->lock, flags);
		commit = ps_tracker_by_event(&crtc->tracker, key);
		if (commit)
			ps_complete(crtc, commit, event, timestamp_ns, sender);
		raw_spin_unlock_irqrestore(&crtc->lock, flags);
		if (commit) {
			ps_waitlist_changed(&crtc->waitlist);
			return;
		}
	}
}

/* The hook runs before DRM completes flip_done, so it has missed a commit that is open after. */
static bool ps_completed_unseen(const struct ps_commit *commit, struct __drm_crtcs_state *entry)
{
	return entry->commit && commit->event == &entry->commit->flip_done &&
	       READ_ONCE(entry->commit->flip_done.done);
}

static void ps_state_ends(struct ps_crtc *crtc, struct drm_atomic_state *state,
			  struct __drm_crtcs_state *entry)
{
	struct ps_commit *commit = ps_tracker_by_state(&crtc->tracker, state);

	if (ps_tracker_prepared(&crtc->tracker, state))
		ps_tracker_discard(&crtc->tracker);
	if (!commit)
		return;

	/* On some drivers the state ends before the flip does. */
	commit->state = NULL;
	if (ps_state_to_destroy(entry) != entry->old_state) {
		ps_tracker_abort(&crtc->tracker, commit, ktime_get_ns());
	} else if (!commit->event) {
		ps_tracker_abandon(&crtc->tracker, commit, ktime_get_ns());
	} else if (ps_completed_unseen(commit, entry)) {
		WRITE_ONCE(crtc->card->blind, true);
		commit->entry.present.flags |= PRESENTSTAT_PRESENT_BLIND;
		ps_tracker_abandon(&crtc->tracker, commit, ktime_get_ns());
	}
}

/* The end of every state, refused or not. Its new states may have been freed already. */
void ps_observe_clear(struct drm_atomic_state *state)
{
	struct ps_card *card = ps_card_find(state->dev);
	struct __drm_crtcs_state *entry;
	struct ps_crtc *crtc;

	/* A dirtyfb that failed before its swap must not pass for the task's next one. */
	if (!kref_read(&state->ref))
		ps_end_whole_dirtyfb();
	if (!card)
		return;

	ps_for_each_crtc_in_state(card, state, crtc, entry) {
		unsigned long flags;
		u64 head;

		/* The usual case. Whatever this state left there was written before it ended. */
		if (!READ_ONCE(crtc->tracker.prepared) &&
		    !READ_ONCE(crtc->tracker.stats.open_commits))
			continue;

		raw_spin_lock_irqsave(&crtc->lock, flags);
		head = crtc->tracker.ring.head;
		ps_state_ends(crtc, state, entry);
		ps_unlock_and_wake(crtc, head, flags);
	}
}
