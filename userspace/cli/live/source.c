// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "cli/event/keys.h"
#include "cli/live/outcome.h"
#include "cli/live/source.h"
#include "cli/live/x11.h"
#include "cli/util/text.h"

#define NAMING_PATIENCE_NS NS_PER_S
#define EVIDENCE_PATIENCE_NS NS_PER_S
#define LONG_WAIT_NS (250 * NS_PER_MS)

static void give(const struct reading *reading, const struct followed *window, struct event *event)
{
	event->subject.number = window->number;
	reading->feed->sink(reading->feed->data, event);
}

static const struct description *owner_of(const struct followed *window)
{
	return window->x_window.number ? &window->x_window : &window->description;
}

static const char *compositor_of(struct source *source)
{
	const _Atomic uint32_t *flippers = source->journal->flippers;
	pid_t pid = (pid_t)(flippers[FLIPPER_MANAGER] ?: flippers[FLIPPER_LISTENER]);

	if (pid != source->compositor.pid)
		source->compositor = process_entry_of(pid);
	return source->compositor.name;
}

static void give_facts(struct source *source, const struct reading *reading,
		       struct followed *window)
{
	static const enum window_protocol protocols[] = {
		0, [SOURCE_WAYLAND] = PROTOCOL_WAYLAND, [SOURCE_XWAYLAND] = PROTOCOL_XWAYLAND,
		[SOURCE_X11] = PROTOCOL_X11
	};
	const struct description *owner = owner_of(window);
	uint32_t flags = window->description.flags;
	struct event event;
	struct window_facts *facts = &event.window;

	event_init(&event, EVENT_WINDOW);
	facts->process.pid = owner->pid;
	text_copy(facts->process.comm, sizeof(facts->process.comm), owner->comm);
	facts->protocol = protocols[source->journal->source % COUNT_OF(protocols)];
	/* A Wayland window is there only because the user asked to measure its program. */
	if (reading->all_titles || facts->protocol == PROTOCOL_WAYLAND)
		text_copy(facts->title, sizeof(facts->title), owner->title);
	text_copy(facts->compositor, sizeof(facts->compositor), compositor_of(source));
	facts->width = window->description.width;
	facts->height = window->description.height;
	facts->subsurface = !!(flags & WINDOW_IS_SUBSURFACE);
	facts->feedback = !(flags & WINDOW_GETS_NO_FEEDBACK);
	facts->tells_direct = !(flags & WINDOW_HIDES_SCANOUT);
	facts->predicts = !!(flags & WINDOW_IS_PREDICTED);
	facts->lacks_record = !!(flags & WINDOW_LACKS_RECORD);
	facts->module = reading->has_module;
	facts->from_ns = window->from_ns;
	if (!memcmp(facts, &window->facts, sizeof(*facts)))
		return;
	window->facts = *facts;
	give(reading, window, &event);
}

static void give_state(const struct reading *reading, struct followed *window,
		       enum window_state_name state, int64_t time_ns, int64_t waiting_since_ns)
{
	struct event event;

	if (window->interest != INTEREST_FOLLOWED)
		return;
	event_init(&event, EVENT_WINDOW_STATE);
	event.time_ns = known_time(time_ns);
	event.state = (struct window_state){ state, known_time(waiting_since_ns) };
	give(reading, window, &event);
	if (state == WINDOW_CLOSED)
		window->interest = INTEREST_NONE;
}

/* One whose slot is taken keeps its description. */
static void refresh_description(const struct source *source, uint32_t slot, struct followed *window)
{
	struct description description;

	if (journal_read_window(source->journal, slot, &description) &&
	    description.number == window->description.number)
		window->description = description;
}

static bool is_left_to_a_run(const struct source *source, const struct reading *reading,
			     const struct followed *window)
{
	return source->journal->source == SOURCE_X11 &&
	       x11_a_run_has(source, reading->sources, window->description.pid);
}

/* The same frames can come from Xwayland's relay and from Present; the relay's are better. */
static enum interest interest_in(struct source *source, struct reading *reading,
				 struct followed *window, int64_t since_ns)
{
	bool can_wait = !reading->is_final && reading->now_ns - since_ns < NAMING_PATIENCE_NS;
	const struct source *twin = x11_twin_of(source, reading->sources);
	const struct description *owner;

	if (x11_is_of_a_run(source)) {
		if (twin && twin->journal->has_shown)
			return INTEREST_NONE;
	} else if (is_left_to_a_run(source, reading, window)) {
		return INTEREST_LEFT_TO_RUN;
	} else if (twin && source->journal->source == SOURCE_X11) {
		if (x11_is_named_in(twin, window->description.outer))
			return INTEREST_NONE;
		if (can_wait)
			return INTEREST_UNDECIDED;
	} else if (source->journal->source == SOURCE_XWAYLAND) {
		if (!source->journal->has_shown)
			return can_wait ? INTEREST_UNDECIDED : INTEREST_NONE;
		if (!(twin && x11_name_surface(window, source, twin)) && can_wait)
			return INTEREST_UNDECIDED;
	}
	owner = owner_of(window);
	if (reading->of_command ?
		    source->is_own || (owner->flags & WINDOW_IS_OF_COMMAND) :
		    selection_has_window(reading->selection, 0, owner->pid, owner->comm))
		return INTEREST_FOLLOWED;
	return window->description.created_ns ? INTEREST_NONE : INTEREST_NAMELESS;
}

static void decide(struct source *source, struct reading *reading, struct followed *window,
		   int64_t since_ns)
{
	window->interest = interest_in(source, reading, window, since_ns);
	if (window->interest != INTEREST_FOLLOWED)
		return;
	window->number = ++reading->last_number;
	window->from_ns = since_ns;
	give_facts(source, reading, window);
}

static struct followed *window_in(struct source *source, const struct reading *reading,
				  uint32_t slot, uint32_t number)
{
	struct followed *window = &source->windows[slot % JOURNAL_WINDOWS];

	if (window->description.number != number) {
		give_state(reading, window, WINDOW_CLOSED, UNKNOWN, UNKNOWN);
		*window = (struct followed){ .description.number = number,
					     .last_id = number > source->old_window ? 0 : UNKNOWN };
	}
	if (window->interest == INTEREST_UNDECIDED)
		refresh_description(source, slot, window);
	return window;
}

static struct journal_place place_in(const struct source *source, const struct reading *reading)
{
	return (struct journal_place){ source->journal, source->position, &reading->feed->flips,
				       reading->is_final ? INT64_MAX :
							   reading->now_ns - SETTLE_NS };
}

/* Returns false if it has to wait. */
static bool give_frame(const struct source *source, const struct reading *reading,
		       struct followed *window, const struct entry *entry)
{
	const struct journal_place place = place_in(source, reading);
	struct event event;

	/* Evidence goes before the frames that it is about. */
	if (!reading->is_final && reading->now_ns - entry->time_ns < EVIDENCE_PATIENCE_NS &&
	    sampler_owes(reading->sampler, owner_of(window)->pid, entry->time_ns))
		return false;
	if (!frame_of_entry(&place, entry, &window->trail, &event))
		return false;
	give(reading, window, &event);
	return true;
}

static void give_loss(const struct reading *reading, const struct followed *window, int64_t count,
		      int64_t time_ns)
{
	struct event event;

	if (window->interest != INTEREST_FOLLOWED)
		return;
	event_init(&event, EVENT_WINDOW_LOST);
	event.lost.count = count;
	event.time_ns = known_time(time_ns);
	give(reading, window, &event);
}

/* Claims what the window did that we missed, up to @now. Returns false if it has to wait. */
static bool catch_up(struct source *source, struct reading *reading, struct followed *window,
		     const struct progress *now)
{
	struct missed *missed = &source->missed;
	int64_t frames = MAX(known_time(now->frames), 0);
	int64_t count = MIN(MAX(frames - window->last_id, 0), missed->count.frames);

	if (is_known(window->last_id) && frames > window->last_id &&
	    window->interest == INTEREST_UNDECIDED) {
		decide(source, reading, window,
		       MAX(MAX(known_time(window->description.created_ns), missed->from_ns),
			   reading->feed->from_ns));
		if (window->interest == INTEREST_UNDECIDED)
			return false;
	}
	if (is_known(window->last_id) && window->interest != INTEREST_NAMELESS &&
	    (frames > window->last_id || now->marks > window->marks)) {
		missed->count.frames -= count;
		missed->count.windows -= count && !window->last_id && missed->count.windows;
		give_loss(reading, window, count, now->time_ns);
	}
	window->last_id = MAX(window->last_id, frames);
	window->marks = now->marks;
	return true;
}

static void add_missed(struct source *source, struct frame_count count, int64_t until_ns)
{
	struct missed *missed = &source->missed;

	if (!missed->count.frames)
		missed->from_ns = source->passed_ns;
	missed->until_ns = until_ns;
	missed->count.frames = MIN(missed->count.frames + MAX(count.frames, 0), EVENT_MAX_VALUE);
	missed->count.windows = MIN(missed->count.windows + MAX(count.windows, 0), EVENT_MAX_VALUE);
}

/* Returns false if it has to wait. */
static bool take_entry(struct source *source, struct reading *reading, const struct entry *entry)
{
	static const enum window_state_name states[] = { [ENTRY_HELD_BACK] = WINDOW_HELD_BACK,
							 [ENTRY_HIDDEN] = WINDOW_HIDDEN,
							 [ENTRY_CLOSED] = WINDOW_CLOSED };
	struct followed *window = window_in(source, reading, entry->slot, entry->window);
	int64_t since_ns = known_time(entry->commit_ns ?: entry->time_ns);
	bool is_frame = entry_is_frame(entry);

	if (entry->kind >= COUNT_OF(states) || entry->id > EVENT_MAX_VALUE ||
	    (is_frame && entry->id <= MAX(window->last_id, 0)))
		return true;
	if (!catch_up(source, reading, window,
		      &(struct progress){ .frames = entry->frames,
					  .marks = entry->marks,
					  .time_ns = entry->time_ns }))
		return false;
	if (!is_frame) {
		const struct journal_place place = place_in(source, reading);

		window->marks = MAX(known_time(entry->marks), 0) + 1;
		if (entry->kind != ENTRY_HELD_BACK || answer_was_compositors(&place))
			give_state(reading, window, states[entry->kind], entry->time_ns,
				   entry->commit_ns);
		return true;
	}
	if (window->interest == INTEREST_UNDECIDED && since_ns >= reading->feed->from_ns) {
		decide(source, reading, window, since_ns);
		if (window->interest == INTEREST_UNDECIDED)
			return false;
	}
	if (window->interest == INTEREST_FOLLOWED && !give_frame(source, reading, window, entry))
		return false;
	window->last_id = entry->id;
	if (window->interest == INTEREST_NAMELESS)
		add_missed(source, (struct frame_count){ 1, entry->id == 1 }, entry->time_ns);
	return true;
}

/*
 * For each window that has no entry left to read, its slot tells what became of it. Returns the
 * position by which all the others have had an entry, or UINT64_MAX if one has to wait.
 */
static uint64_t catch_up_by_slots(struct source *source, struct reading *reading)
{
	uint64_t horizon = 0;
	struct progress now;

	for (uint32_t slot = 0; slot < JOURNAL_WINDOWS; slot++) {
		struct followed *window;

		if (!journal_read_progress(source->journal, slot, &now))
			continue;
		horizon = MAX(horizon, now.end);
		if (now.end > source->position)
			continue;
		window = window_in(source, reading, slot, now.number);
		if (!catch_up(source, reading, window, &now))
			horizon = UINT64_MAX;
		else if (now.is_closed)
			give_state(reading, window, WINDOW_CLOSED, now.time_ns, UNKNOWN);
	}
	return horizon;
}

/* Without this, a window whose last frames were overwritten would seem to have stood still. */
static void doubt_open_windows(const struct source *source, const struct reading *reading)
{
	struct progress now;

	for (uint32_t slot = 0; slot < JOURNAL_WINDOWS; slot++) {
		const struct followed *window = &source->windows[slot];

		if (!journal_read_progress(source->journal, slot, &now) ||
		    now.number != window->description.number || now.frames != window->last_id ||
		    now.marks != window->marks || now.is_closed)
			give_loss(reading, window, 0, UNKNOWN);
	}
}

static void give_missed(struct source *source, const struct reading *reading)
{
	struct missed *missed = &source->missed;

	if (missed->count.frames)
		give_unmeasured(reading->feed, UNMEASURED_OVERRUN, missed->count, missed->from_ns,
				missed->until_ns);
	missed->count = (struct frame_count){};
}

/* What came before @next was gone before we looked, and may be older than the recording. */
static void begin_at(struct source *source, const struct reading *reading, const struct entry *next)
{
	const struct feed *feed = reading->feed;
	bool all_within = source->journal->first_ns >= feed->from_ns && !source->passed_ns &&
			  next->time_ns <= feed->end_ns;

	source->old_window = next->newest_window;
	for (uint32_t slot = 0; slot < JOURNAL_WINDOWS; slot++)
		source->windows[slot].last_id = UNKNOWN;
	if (next->time_ns < feed->from_ns)
		return;
	source->has_begun = true;
	source->reach_ns = known_time(next->time_ns);
	give_unmeasured(feed, UNMEASURED_HISTORY, all_within ? next->before : UNCOUNTED,
			feed->from_ns, next->time_ns);
}

static struct frame_count total_before(const struct entry *entry)
{
	return (struct frame_count){ MAX(known_time(entry->before.frames), 0),
				     MAX(known_time(entry->before.windows), 0) };
}

/* Goes on at @position, whose entry is @next. */
static void skip_to(struct source *source, struct reading *reading, uint64_t position,
		    const struct entry *next)
{
	const struct feed *feed = reading->feed;
	struct frame_count total = total_before(next);

	source->position = position;
	if (!source->has_begun &&
	    source->journal->first_ns < MAX(reading->opened_ns, feed->from_ns)) {
		begin_at(source, reading, next);
	} else if (next->time_ns > feed->end_ns) {
		source->is_spent = true;
		if (source->missed.count.frames)
			doubt_open_windows(source, reading);
		give_missed(source, reading);
		if (MAX(source->journal->first_ns, source->next_ns) > feed->end_ns)
			return;
		doubt_open_windows(source, reading);
		give_unmeasured(feed, UNMEASURED_OVERRUN, UNCOUNTED, source->passed_ns,
				feed->end_ns);
		return;
	} else {
		add_missed(source,
			   (struct frame_count){ total.frames - source->passed.frames,
						 total.windows - source->passed.windows },
			   next->time_ns);
	}
	source->passed = total;
	source->missed.horizon =
		MIN(catch_up_by_slots(source, reading), source->journal->written + 1);
}

static void pass_entry(struct source *source, const struct reading *reading,
		       const struct entry *entry)
{
	source->position++;
	source->passed = total_before(entry);
	source->passed.frames += entry_is_frame(entry);
	source->passed.windows += entry_is_frame(entry) && entry->id == 1;
	source->passed_ns = known_time(entry->time_ns);
	source->has_begun |= entry->time_ns >= reading->feed->from_ns;
}

static void read_entries(struct source *source, struct reading *reading)
{
	const struct feed *feed = reading->feed;
	int64_t until_ns = MIN(feed->end_ns, reading->is_final ? INT64_MAX :
								 MAX(reading->now_ns - SETTLE_NS,
								     feed->from_ns - 1));
	struct entry entry;

	for (int left = JOURNAL_ENTRIES; left && !source_is_drained(source); left--) {
		uint64_t position = MAX(source->position, journal_oldest(source->journal));

		if (!journal_read(source->journal, position, &entry))
			continue;
		if (position > source->position)
			skip_to(source, reading, position, &entry);
		source->next_ns = entry.time_ns;
		if (source->is_spent || entry.time_ns > until_ns ||
		    !take_entry(source, reading, &entry))
			break;
		pass_entry(source, reading, &entry);
	}
	source->has_begun = true;
}

/* What leaves no entry: a new title, a long wait, and a window that has been still all along. */
static void sample_window(struct source *source, struct reading *reading, uint32_t slot)
{
	int64_t waiting_ns = source->journal->windows[slot].waiting_since_ns;
	int64_t now_ns = MIN(reading->now_ns, reading->feed->end_ns);
	struct followed *window = &source->windows[slot];
	const struct description *description = &window->description;
	const struct source *twin;

	if (source->journal->source == SOURCE_WAYLAND && window->interest == INTEREST_UNDECIDED &&
	    description->pid && description->created_ns < reading->feed->from_ns &&
	    !(description->flags & WINDOW_IS_CLOSED))
		decide(source, reading, window, MAX(reading->feed->from_ns, source->reach_ns));
	if (window->interest == INTEREST_LEFT_TO_RUN && !is_left_to_a_run(source, reading, window))
		window->interest = INTEREST_UNDECIDED;
	if (window->interest != INTEREST_FOLLOWED)
		return;
	refresh_description(source, slot, window);
	twin = source->journal->source == SOURCE_XWAYLAND ? x11_twin_of(source, reading->sources) :
							    NULL;
	if (twin && !window->x_window.number)
		x11_name_surface(window, source, twin);
	give_facts(source, reading, window);
	if (waiting_ns > 0 && waiting_ns != window->given_wait_ns &&
	    now_ns - waiting_ns > LONG_WAIT_NS) {
		window->given_wait_ns = waiting_ns;
		give_state(reading, window, WINDOW_WAITING, now_ns, waiting_ns);
	}
}

bool source_read(struct source *source, struct reading *reading)
{
	bool had_any = !source_is_drained(source), is_settled;

	give_left_out(reading->feed, source->journal, &source->limits, reading->now_ns);
	read_entries(source, reading);
	if (source->is_spent)
		return had_any;
	is_settled = catch_up_by_slots(source, reading) != UINT64_MAX &&
		     (source->position >= source->missed.horizon || source_is_drained(source));
	for (uint32_t slot = 0; slot < JOURNAL_WINDOWS; slot++)
		sample_window(source, reading, slot);
	if (!is_settled && reading->is_final && source->missed.count.frames)
		doubt_open_windows(source, reading);
	if (is_settled || reading->is_final)
		give_missed(source, reading);
	return had_any;
}

bool source_is_drained(const struct source *source)
{
	return !source->journal || source->is_spent || source->position >= source->journal->written;
}

void source_close_windows(struct source *source, struct reading *reading)
{
	/* The writer may have left something out between our last reading and its end. */
	if (source->journal)
		give_left_out(reading->feed, source->journal, &source->limits, reading->now_ns);
	give_missed(source, reading);
	for (int slot = 0; slot < JOURNAL_WINDOWS; slot++)
		give_state(reading, &source->windows[slot], WINDOW_CLOSED, UNKNOWN, UNKNOWN);
}
