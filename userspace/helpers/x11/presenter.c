// SPDX-License-Identifier: MIT
#include <presentstat.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/present.h>

#include "common/units.h"
#include "helpers/x11/ask.h"
#include "helpers/x11/presenter.h"

#define TICK_NS (PRESENTERS_TICK_MS * NS_PER_MS)
/* Titles change, and so do modes. */
#define DESCRIPTION_LIFE_NS NS_PER_S
/* Since a window's last shown frame. A hidden one must not keep anybody awake. */
#define MOST_PROBES 8

struct presenter {
	struct presenter *next;
	struct presenters *all;
	struct window *window;
	/* In the journal, or -1. */
	int slot;
	bool hidden, left_out, is_resting, seeks_client;
	unsigned int probes;
	int64_t described_ns, placed_ns, heard_ns;
	struct place place;
	struct presents presents;
};

static void leave_out(struct presenter *presenter, int64_t now_ns)
{
	const struct tree *tree = presenter->all->tree;
	enum owner owner = presenter->window->owner;

	if (!tree->ancestor || owner != OWNER_OTHER)
		journal_leave_out(tree->journal,
				  tree->ancestor && owner == OWNER_UNKNOWN ? LIMIT_OWNER :
									     LIMIT_WINDOWS,
				  &presenter->left_out, now_ns);
}

static void write_frame(void *data, struct entry *entry)
{
	struct presenter *presenter = data;
	struct journal *journal = presenter->all->tree->journal;

	entry->time_ns = presentstat_now_ns();
	if (presenter->slot < 0)
		return leave_out(presenter, entry->time_ns);
	if (entry->kind == ENTRY_SHOWN) {
		presenter->hidden = false;
		presenter->probes = 0;
	}
	entry->slot = presenter->slot;
	entry->period_ns = presenter->place.period_ns;
	memcpy(entry->output, presenter->place.output, sizeof(entry->output));
	journal_write(journal, entry);
}

static struct presenter *presenter_of(struct presenters *presenters, xcb_window_t id)
{
	struct window *window = tree_find(presenters->tree, id);
	struct presenter *presenter =
		window && !window->presenter ? malloc(sizeof(*presenter)) : NULL;

	if (!presenter)
		return window ? window->presenter : NULL;
	*presenter = (struct presenter){
		.next = presenters->first,
		.all = presenters,
		.window = window,
		.slot = -1,
		.presents = { .habits = &presenters->server.habits,
			      .give = write_frame,
			      .data = presenter },
	};
	return presenters->first = window->presenter = presenter;
}

static void take_request(void *data, const struct request *request)
{
	struct presenter *presenter = presenter_of(data, request->window);

	if (presenter && presenter->window->owner == OWNER_COMMAND)
		presents_ask(&presenter->presents, request);
}

static bool read_requests(struct presenters *presenters)
{
	return requests_read(&presenters->tree->requests, take_request, presenters);
}

static void describe(struct presenter *presenter, int64_t now_ns)
{
	struct tree *tree = presenter->all->tree;
	struct description description = { .created_ns = now_ns };

	if (presenter->slot >= 0)
		description = tree->journal->windows[presenter->slot].description;
	tree_describe(tree, presenter->window, &description);
	presenter->described_ns = now_ns;
	presenter->presents.is_recorded = presenter->window->is_recorded;
	ask_size(tree->x, presenter->window->id, &description);
	server_look(&presenter->all->server);
	if (presenter->slot >= 0)
		return journal_describe(tree->journal, presenter->slot, &description);
	if (tree->ancestor && presenter->window->owner == OWNER_UNKNOWN)
		return;
	presenter->slot = journal_open_window(tree->journal, &description);
	if (presenter->slot >= 0)
		journal_end_left_out(tree->journal, LIMIT_WINDOWS, &presenter->left_out);
}

static void keep_described(struct presenter *presenter, int64_t now_ns)
{
	const struct presenters *all = presenter->all;
	const struct window *window = presenter->window;
	bool is_stale =
		!presenter->described_ns || now_ns - presenter->described_ns > DESCRIPTION_LIFE_NS;

	if (is_stale || (presenter->slot < 0 && window->owner != OWNER_UNKNOWN &&
			 journal_has_room(all->tree->journal)))
		describe(presenter, now_ns);
	if (is_stale || (window->is_recorded && all->moved_ns > presenter->placed_ns &&
			 now_ns - presenter->placed_ns > TICK_NS / 2)) {
		ask_place(all->tree->x, window->id, &presenter->place);
		presenter->placed_ns = now_ns;
	}
}

/* A driver may present through a connection of its own. An idle pixmap's id tells which. */
static void seek_client(struct presenter *presenter, bool seeks)
{
	xcb_connection_t *x = presenter->all->tree->x;

	if (presenter->seeks_client == seeks)
		return;
	presenter->seeks_client = seeks;
	xcb_present_select_input(x, presenter->window->selection, presenter->window->id,
				 XCB_PRESENT_EVENT_MASK_COMPLETE_NOTIFY |
					 (seeks ? XCB_PRESENT_EVENT_MASK_IDLE_NOTIFY : 0));
	xcb_flush(x);
}

static void publish_wait(const struct presenter *presenter)
{
	if (presenter->slot >= 0)
		atomic_store_explicit(
			&presenter->all->tree->journal->windows[presenter->slot].waiting_since_ns,
			presenter->presents.owed_since_ns, memory_order_relaxed);
}

static void add_to_beat(struct presenter *presenter, int64_t now_ns)
{
	struct presenters *all = presenter->all;

	all->beats.server = all->server.pid;
	beats_add_frame(&all->beats,
			&(struct beat_frame){ presenter, presenter->window->pid,
					      all->tree->journal->flippers[FLIPPER_MANAGER], now_ns,
					      presenter->place.period_ns });
}

static void complete(struct presenters *presenters,
		     const xcb_present_complete_notify_event_t *event)
{
	struct presenter *presenter = event->kind == XCB_PRESENT_COMPLETE_KIND_PIXMAP ?
					      presenter_of(presenters, event->window) :
					      NULL;
	struct completion completion = { .serial = event->serial,
					 .mode = event->mode,
					 .msc = event->msc,
					 .ust_ns = event->ust * NS_PER_US,
					 .heard_ns = presentstat_now_ns() };

	if (!presenter || event->event != presenter->window->selection)
		return;
	keep_described(presenter, completion.heard_ns);
	if (presenter->window->is_recorded) {
		while (!presents_await(&presenter->presents, event->serial) &&
		       read_requests(presenters))
			continue;
		seek_client(presenter, !presents_await(&presenter->presents, event->serial));
		presenters->tick_ns = presenters->tick_ns ?: completion.heard_ns + TICK_NS;
		memcpy(completion.others_ns,
		       tree_decoration_of(presenters->tree, presenter->window)->drawn_ns,
		       sizeof(completion.others_ns));
	}
	if (!tree_is_viewable(presenters->tree, presenter->window))
		completion.mode = XCB_PRESENT_COMPLETE_MODE_SKIP;
	if (presenter->window->owner == OWNER_COMMAND)
		add_to_beat(presenter, completion.heard_ns);
	presenter->heard_ns = completion.heard_ns;
	presenter->is_resting = false;
	presents_complete(&presenter->presents, &completion);
	publish_wait(presenter);
}

static void mark(const struct presenter *presenter, enum entry_kind kind)
{
	if (presenter->slot >= 0)
		journal_write(presenter->all->tree->journal,
			      &(struct entry){ .slot = presenter->slot,
					       .kind = kind,
					       .commit_ns = presenter->presents.owed_since_ns,
					       .time_ns = presentstat_now_ns() });
}

static void end(struct presenters *presenters, struct window *window)
{
	struct presenter **link = &presenters->first, *presenter;
	struct journal *journal = presenters->tree->journal;

	while (window->is_recorded && read_requests(presenters))
		continue;
	presenter = window->presenter;
	if (!presenter)
		return;
	if (!presenter->described_ns)
		describe(presenter, presentstat_now_ns());
	beats_close_window(&presenters->beats, presenter, presentstat_now_ns());
	presents_end(&presenter->presents);
	mark(presenter, ENTRY_CLOSED);
	journal_end_left_out(journal,
			     window->owner == OWNER_UNKNOWN && presenters->tree->ancestor ?
				     LIMIT_OWNER :
				     LIMIT_WINDOWS,
			     &presenter->left_out);
	while (*link != presenter)
		link = &(*link)->next;
	*link = presenter->next;
	window->presenter = NULL;
	free(presenter);
}

static bool wants_probe(const struct presenter *presenter)
{
	return presenter->presents.owed_since_ns && presenter->all->server.has_manager &&
	       presenter->probes < MOST_PROBES && !presenter->hidden;
}

static void take_probes_answer(struct presenters *presenters)
{
	for (struct presenter *each = presenters->first; each; each = each->next) {
		if (wants_probe(each) &&
		    each->presents.owed_since_ns < presenters->server.probed_ns - TICK_NS / 2) {
			each->probes++;
			mark(each, ENTRY_HELD_BACK);
		}
	}
	presenters->server.probed_ns = 0;
	presenters->tick_ns = presenters->tick_ns ?: presentstat_now_ns() + TICK_NS;
}

void presenters_tick(struct presenters *presenters, int64_t now_ns)
{
	bool has_asked = false, goes_on = false;

	for (struct presenter *each = presenters->first; each; each = each->next) {
		int64_t quiet_ns = now_ns - each->heard_ns;

		if (!each->window->is_recorded || (each->is_resting && !wants_probe(each)))
			continue;
		goes_on |= !each->is_resting;
		if (quiet_ns < TICK_NS / 2)
			continue;
		if (!has_asked)
			ask_anything(presenters->tree->x);
		has_asked = true;
		while (read_requests(presenters))
			continue;
		if (quiet_ns >= TICK_NS)
			presents_rest(&each->presents, false);
		/* A slow program's next frame may yet be the one that is kept waiting. */
		each->is_resting = quiet_ns > DESCRIPTION_LIFE_NS;
		publish_wait(each);
		if (wants_probe(each) && now_ns - each->presents.owed_since_ns > TICK_NS / 2)
			server_probe(&presenters->server, now_ns);
	}
	presenters->tick_ns = goes_on ? now_ns + TICK_NS : 0;
}

void presenters_note_hidden(struct presenters *presenters)
{
	for (struct presenter *each = presenters->first; each; each = each->next) {
		if (!each->hidden && !tree_is_viewable(presenters->tree, each->window)) {
			presents_rest(&each->presents, true);
			each->hidden = true;
			mark(each, ENTRY_HIDDEN);
		}
	}
}

void presenters_handle(struct presenters *presenters, const xcb_generic_event_t *event)
{
	const xcb_ge_generic_event_t *generic = (const void *)event;
	const xcb_present_idle_notify_event_t *idle = (const void *)event;
	const xcb_configure_notify_event_t *changed = (const void *)event;
	struct tree *tree = presenters->tree;
	bool is_presents = event->response_type == XCB_GE_GENERIC &&
			   generic->extension == tree->present_opcode;

	if (is_presents && generic->event_type == XCB_PRESENT_COMPLETE_NOTIFY)
		complete(presenters, (const void *)event);
	else if (is_presents && generic->event_type == XCB_PRESENT_IDLE_NOTIFY)
		tree_meet_client(tree, tree_find(tree, idle->window), idle->pixmap);
	else if (event->response_type == XCB_DESTROY_NOTIFY && tree_find(tree, changed->window))
		end(presenters, tree_find(tree, changed->window));
	else if (event->response_type != XCB_CONFIGURE_NOTIFY)
		return;
	else if (changed->window == presenters->server.probe)
		take_probes_answer(presenters);
	else
		presenters->moved_ns = presentstat_now_ns();
}
