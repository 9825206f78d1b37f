// SPDX-License-Identifier: MIT
/*
 * Xwayland has no vblanks. A window's count (msc) goes up at each frame callback, and its time
 * (ust) is that callback's. A synced frame completes at the next callback. An unsynced flip
 * completes as soon as the compositor has it, with the count and time of the callback before.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <xcb/present.h>

#include "helpers/x11/presents.h"
#include "helpers/x11/stamp.h"

/* The second is PresentOptionAsyncMayTear, which older headers lack. */
#define ASYNC_OPTIONS (XCB_PRESENT_OPTION_ASYNC | 16)
/* After a second with no callback, Xwayland completes a frame by itself. Its clock is coarse. */
#define GIVES_UP_NS (998 * NS_PER_MS)
/* A server with no vblanks, such as Xwayland 22 with no GPU, counts by a timer. */
#define TIMER_PERIOD_NS (16666 * NS_PER_US)
#define MOST_DEFERRED 1000
/* A running compositor answers a commit within the first, and one that takes the second stalled. */
#define ANSWER_NS (2 * NS_PER_MS)
#define STALL_NS (50 * NS_PER_MS)

struct open_frame {
	enum {
		AWAITS_COMPLETION,
		/* A later one has completed. If it was skipped for that one, its own turn is next.
		 */
		PASSED_OVER,
		/* It is unsynced, and only the next completion tells when the count went up. */
		AWAITS_NEXT,
		SETTLED,
		/* The server refused it, or will complete it much later. */
		DROPPED
	} state;
	/* Its stamp is 0 if it was not heard. */
	struct request request;
	struct completion completion;
	bool is_first_of_count;
	struct entry entry;
};

static void give_settled(struct presents *presents)
{
	for (; presents->first < presents->end; presents->first++) {
		struct open_frame *frame = &presents->frames[presents->first];

		if (frame->state < SETTLED)
			return;
		if (frame->state == SETTLED)
			presents->give(presents->data, &frame->entry);
	}
	presents->first = presents->end = 0;
}

static void give_up_on_first(struct presents *presents)
{
	struct open_frame *frame = &presents->frames[presents->first];

	if (frame->state == AWAITS_COMPLETION)
		frame->entry.flags |= ENTRY_UNANSWERED;
	frame->state = SETTLED;
	give_settled(presents);
}

/* Returns a new last frame, or NULL if there is no memory. */
static struct open_frame *append(struct presents *presents)
{
	if (presents->end - presents->first == PRESENTS_MOST_OPEN)
		give_up_on_first(presents);
	if (presents->end == presents->capacity && presents->first > presents->capacity / 2) {
		presents->end -= presents->first;
		memmove(presents->frames, presents->frames + presents->first,
			presents->end * sizeof(*presents->frames));
		presents->first = 0;
	} else if (presents->end == presents->capacity) {
		size_t capacity = 2 * presents->capacity + 4;
		struct open_frame *more = reallocarray(presents->frames, capacity, sizeof(*more));

		if (!more)
			return NULL;
		presents->frames = more;
		presents->capacity = capacity;
	}
	return &presents->frames[presents->end++];
}

void presents_ask(struct presents *presents, const struct request *request)
{
	struct open_frame *frame = append(presents);

	if (!frame)
		return;
	*frame = (struct open_frame){ .request = *request,
				      .entry = { .kind = ENTRY_UNOBSERVED,
						 .commit_ns =
							 request->stamp_ns + STAMP_MIDDLE_NS } };
	presents->owed_since_ns = presents->owed_since_ns ?: frame->entry.commit_ns;
}

/* With no @serial, the first that is not complete. Returns the end if there is none. */
static size_t find_awaiting(const struct presents *presents, const uint32_t *serial)
{
	size_t place = presents->first;

	for (; place < presents->end; place++) {
		const struct open_frame *frame = &presents->frames[place];

		if (serial ? frame->state <= PASSED_OVER && frame->request.serial == *serial :
			     frame->state == AWAITS_COMPLETION)
			break;
	}
	return place;
}

bool presents_await(const struct presents *presents, uint32_t serial)
{
	return find_awaiting(presents, &serial) < presents->end;
}

/* One whose request was not heard is older than those that were. */
static struct open_frame *frame_of(struct presents *presents, uint32_t serial)
{
	size_t place = find_awaiting(presents, &serial);

	if (place < presents->end)
		return &presents->frames[place];
	if (!append(presents))
		return NULL;
	presents->end--;
	place = find_awaiting(presents, NULL);
	memmove(presents->frames + place + 1, presents->frames + place,
		(presents->end++ - place) * sizeof(*presents->frames));
	presents->frames[place] = (struct open_frame){ .entry.kind = ENTRY_UNOBSERVED };
	return &presents->frames[place];
}

static bool has_callbacks(const struct presents *presents)
{
	return presents->habits->is_xwayland && presents->has_real_counts;
}

static bool is_flip(const struct open_frame *frame)
{
	return frame->completion.mode == XCB_PRESENT_COMPLETE_MODE_FLIP;
}

static void set_clue(const struct presents *presents, struct open_frame *frame, int64_t clue_ns,
		     unsigned int flags)
{
	if (!presents->is_recorded)
		return;
	frame->entry.clue_ns = clue_ns;
	frame->entry.flags |= flags;
}

static void set_shown(struct open_frame *frame, int64_t display_ns)
{
	frame->entry.kind = ENTRY_SHOWN;
	frame->entry.display_ns = display_ns;
	/* Half a millisecond was added to its stamp. */
	if (frame->request.stamp_ns <= display_ns)
		frame->entry.commit_ns = MIN(frame->entry.commit_ns, display_ns - 1);
}

static void set_called_back(const struct presents *presents, struct open_frame *frame,
			    int64_t callback_ns)
{
	set_clue(presents, frame, callback_ns,
		 ENTRY_CALLED_BACK | (presents->habits->queues_pictures ? ENTRY_TAKES_TURNS : 0));
}

/* For a frame that no callback tells of, and that was in its window from @drawn_ns. */
static void set_drawn(const struct presents *presents, struct open_frame *frame, int64_t drawn_ns)
{
	const struct habits *habits = presents->habits;

	if (habits->is_xwayland || habits->is_composited || is_flip(frame))
		set_clue(presents, frame, drawn_ns,
			 habits->queues_pictures || (!habits->is_xwayland && is_flip(frame)) ?
				 ENTRY_TAKES_TURNS :
				 0);
}

/* If it was committed with the last callback under way, it asked for none of its own. */
static bool is_drawn_without_callback(const struct habits *habits, const struct open_frame *frame)
{
	int64_t early_ns = frame->completion.ust_ns - frame->request.stamp_ns;

	if (habits->queues_pictures)
		return habits->fills_queue && frame->is_first_of_count && early_ns >= STALL_NS;
	return early_ns >= 0 && early_ns < ANSWER_NS;
}

/* @next is the next frame that was not skipped, or NULL. */
static void settle_unsynced(struct presents *presents, struct open_frame *frame,
			    const struct open_frame *next)
{
	const struct completion *own = &frame->completion;
	bool next_is_unsynced = next && next->state == AWAITS_NEXT;
	int64_t callbacks = next ? (int64_t)(next->completion.msc - own->msc) : -1;

	frame->state = SETTLED;
	if (callbacks == !next_is_unsynced)
		frame->entry.kind = ENTRY_DISCARDED;
	else
		set_shown(frame, callbacks == 1 ? next->completion.ust_ns : own->heard_ns);

	if (has_callbacks(presents) && frame->entry.kind == ENTRY_SHOWN && callbacks == 1)
		set_called_back(presents, frame, next->completion.ust_ns);
	else if (!has_callbacks(presents) || frame->entry.kind == ENTRY_SHOWN)
		set_drawn(presents, frame, frame->request.stamp_ns);
	else if (is_drawn_without_callback(presents->habits, frame))
		set_clue(presents, frame, own->ust_ns, ENTRY_CALLED_BACK | ENTRY_TAKES_TURNS);
}

static bool is_unsynced(const struct presents *presents, const struct open_frame *frame)
{
	const struct request *request = &frame->request;

	return (request->options & ASYNC_OPTIONS) &&
	       (frame->completion.ust_ns < request->stamp_ns ||
		(has_callbacks(presents) && is_flip(frame) &&
		 (request->target_msc < frame->completion.msc ||
		  presents->last_taken.msc == frame->completion.msc)));
}

/* To a program that waits for it, the last frame's completion is what a frame callback is. */
static void note_what_program_waited_for(struct presents *presents, struct open_frame *frame)
{
	const struct request *request = &frame->request;
	const struct completion *before =
		presents->last.msc == frame->completion.msc ? &presents->earlier : &presents->last;
	uint64_t deferred = request->target_msc - before->msc - 1;
	bool was_queued = presents->last_was_queued;
	struct entry *entry = &frame->entry;

	if (!request->stamp_ns || !presents->last_was_synced)
		return;
	if (deferred <= MOST_DEFERRED)
		entry->deferred = deferred;
	presents->last_was_queued = presents->last_taken.ust_ns >= request->stamp_ns + NS_PER_MS;
	if (was_queued || presents->last_was_queued)
		return;
	entry->asked_ns = presents->last_commit_ns;
	entry->callback_ns = presents->last_taken.ust_ns;
	entry->commit_ns = MAX(entry->commit_ns, entry->callback_ns);
}

/* Xwayland copies at once, or else at the count before the one that the frame is meant for. */
static int64_t time_of_copy(const struct presents *presents, const struct open_frame *frame)
{
	const struct completion *own = &frame->completion, *earlier = &presents->earlier;
	int64_t commit_ns = frame->entry.commit_ns;

	if (!has_callbacks(presents) || !frame->request.stamp_ns)
		return own->ust_ns;
	if (frame->request.target_msc == own->msc && earlier->msc + 1 < own->msc)
		return own->ust_ns - 1;
	if (frame->request.target_msc == own->msc &&
	    commit_ns + X11_STAMP_ERROR_NS <= earlier->ust_ns)
		return earlier->ust_ns;
	return MIN(MAX(commit_ns, earlier->ust_ns + 1), own->ust_ns - 1);
}

static void settle_synced(struct presents *presents, struct open_frame *frame)
{
	int64_t ust_ns = frame->completion.ust_ns, last_ns = presents->last_taken.ust_ns;
	bool follows_timeout = presents->timed_out;

	note_what_program_waited_for(presents, frame);
	if (ust_ns != last_ns)
		presents->timed_out = has_callbacks(presents) && frame->request.stamp_ns &&
				      ust_ns - MAX(frame->request.stamp_ns, last_ns) >= GIVES_UP_NS;
	if (presents->timed_out) {
		frame->entry.flags |= ENTRY_UNANSWERED;
		return;
	}
	set_shown(frame, ust_ns);
	if (presents->habits->is_xwayland && !is_flip(frame)) {
		frame->entry.flags |= follows_timeout ? ENTRY_WAS_HELD : 0;
		frame->entry.copied_ns = time_of_copy(presents, frame);
		memcpy(frame->entry.others_ns, frame->completion.others_ns,
		       sizeof(frame->entry.others_ns));
	}
	if (has_callbacks(presents)) {
		set_called_back(presents, frame, ust_ns);
		frame->entry.answer_ns = presents->is_recorded ? ust_ns : 0;
	} else if (is_flip(frame) && !presents->habits->is_xwayland) {
		frame->entry.flags &= ~ENTRY_NO_FLIP;
	} else {
		set_drawn(presents, frame, ust_ns);
	}
}

static void take(struct presents *presents, struct open_frame *frame)
{
	size_t next;

	frame->entry.flags |= ENTRY_NO_FLIP;
	frame->is_first_of_count = frame->completion.msc != presents->last_taken.msc;
	if (frame->is_first_of_count)
		presents->earlier = presents->last_taken;
	if (is_unsynced(presents, frame)) {
		frame->state = AWAITS_NEXT;
		frame->entry.answer_ns = has_callbacks(presents) ? frame->completion.heard_ns : 0;
		presents->timed_out = false;
	} else {
		settle_synced(presents, frame);
	}
	for (struct open_frame *each = presents->frames + presents->first; each < frame; each++) {
		if (each->state == AWAITS_NEXT)
			settle_unsynced(presents, each, frame);
		else if (each->state == AWAITS_COMPLETION)
			each->state = PASSED_OVER;
		else if (each->state == PASSED_OVER && frame->is_first_of_count)
			each->state = DROPPED;
	}
	presents->last_taken = frame->completion;
	presents->last_commit_ns = frame->entry.commit_ns;
	presents->last_was_synced = frame->state == SETTLED;
	next = find_awaiting(presents, NULL);
	if (!presents->timed_out)
		presents->owed_since_ns =
			next < presents->end ? presents->frames[next].entry.commit_ns : 0;
}

void presents_complete(struct presents *presents, const struct completion *completion)
{
	struct open_frame *frame = frame_of(presents, completion->serial);

	if (!frame)
		return;
	presents->has_real_counts |= (int64_t)completion->msc !=
				     (completion->ust_ns + TIMER_PERIOD_NS / 2) / TIMER_PERIOD_NS;
	frame->completion = *completion;
	frame->state = SETTLED;
	if (completion->mode == XCB_PRESENT_COMPLETE_MODE_SKIP)
		frame->entry.kind = ENTRY_DISCARDED;
	else if (completion->ust_ns)
		take(presents, frame);
	presents->last = *completion;
	give_settled(presents);
	if (presents->first == presents->end && !presents->timed_out)
		presents->owed_since_ns = 0;
}

void presents_rest(struct presents *presents, bool even_if_awaited)
{
	if (!even_if_awaited && find_awaiting(presents, NULL) < presents->end)
		return;
	for (size_t place = presents->first; place < presents->end; place++) {
		if (presents->frames[place].state == AWAITS_NEXT)
			settle_unsynced(presents, &presents->frames[place], NULL);
		else if (presents->frames[place].state == PASSED_OVER)
			presents->frames[place].state = DROPPED;
	}
	give_settled(presents);
}

void presents_end(struct presents *presents)
{
	presents_rest(presents, true);
	while (presents->first < presents->end)
		give_up_on_first(presents);
	free(presents->frames);
}
