// SPDX-License-Identifier: MIT
#include <presentstat.h>
#include <stdlib.h>
#include <xcb/present.h>

#include "common/units.h"
#include "helpers/x11/ask.h"
#include "helpers/x11/tree.h"

#define MAX_WINDOWS 65536
#define MAX_DEPTH 64
/* Titles change, and windows move to other displays. */
#define DESCRIPTION_LIFE_NS 1000000000

struct window {
	xcb_window_t id, parent;
	struct window *next;
	/* An id that is reused quickly can be selected on twice. Only this one's events count. */
	xcb_present_event_t selection;
	bool is_root, mapped, hidden, left_out, is_of_command;
	/* In the journal: as what Xwayland has a surface for, and for its own frames; or -1. */
	int surface_slot, slot;
	int64_t described_ns;
	uint32_t period_ns;
};

static struct window **link_to(struct tree *tree, xcb_window_t id)
{
	struct window **link = &tree->windows[(id ^ id >> 16) % TREE_BUCKETS];

	while (*link && (*link)->id != id)
		link = &(*link)->next;
	return link;
}

static struct window *find(struct tree *tree, xcb_window_t id)
{
	return *link_to(tree, id);
}

/* The window and those around it, without the root. Returns how many. */
static int lineage(struct tree *tree, struct window *window, struct window *line[MAX_DEPTH])
{
	int count = 0;

	for (; window && !window->is_root && count < MAX_DEPTH; window = find(tree, window->parent))
		line[count++] = window;
	return count;
}

static void describe(struct tree *tree, struct window *window, struct description *description)
{
	struct window *line[MAX_DEPTH];
	int count = lineage(tree, window, line);

	for (int i = 0; i < count && !ask_title(tree->x, line[i]->id, description->title); i++)
		continue;
	if (count && line[count - 1]->surface_slot >= 0)
		description->outer =
			tree->journal->windows[line[count - 1]->surface_slot].description.number;
	if (description->pid)
		return;
	describe_process(description, ask_pid(tree->x, window->id));
	if (descends_from(description->pid, tree->ancestor)) {
		description->flags |= WINDOW_IS_OF_COMMAND;
		tree->journal->clients++;
	}
}

/* A window manager puts a frame of its own around the program's window. */
static struct window *content_of(struct tree *tree, struct window *outer)
{
	uint32_t within_client = xcb_get_setup(tree->x)->resource_id_mask;
	struct window *content = outer, *line[MAX_DEPTH];
	int least = MAX_DEPTH;

	for (int bucket = 0; bucket < TREE_BUCKETS; bucket++) {
		for (struct window *each = tree->windows[bucket]; each; each = each->next) {
			int count = (each->id ^ outer->id) & ~within_client ?
					    lineage(tree, each, line) :
					    0;

			if (count && count < least && line[count - 1] == outer) {
				least = count;
				content = each;
			}
		}
	}
	return content;
}

static void mark(struct tree *tree, int slot, enum entry_kind kind)
{
	if (slot >= 0)
		journal_write(tree->journal, &(struct entry){ .slot = slot,
							      .kind = kind,
							      .time_ns = presentstat_now_ns() });
}

/* @mapped_ns is 0 for a window that was there before us. */
static void set_mapped(struct tree *tree, struct window *window, bool mapped, int64_t mapped_ns)
{
	struct description description = { .flags = WINDOW_HAS_SURFACE, .created_ns = mapped_ns };
	const struct window *parent = window ? find(tree, window->parent) : NULL;

	if (!window || window->mapped == mapped)
		return;
	window->mapped = mapped;
	mark(tree, window->surface_slot, ENTRY_CLOSED);
	window->surface_slot = -1;
	if (!mapped || !parent || !parent->is_root)
		return;
	ask_size(tree->x, window->id, &description);
	describe(tree, content_of(tree, window), &description);
	window->surface_slot = journal_open_window(tree->journal, &description);
}

static bool is_viewable(struct tree *tree, struct window *window)
{
	struct window *line[MAX_DEPTH];
	int count = lineage(tree, window, line);

	while (count && line[count - 1]->mapped)
		count--;
	return !count;
}

static void note_hidden_windows(struct tree *tree)
{
	for (int bucket = 0; bucket < TREE_BUCKETS; bucket++) {
		for (struct window *each = tree->windows[bucket]; each; each = each->next) {
			if (each->slot >= 0 && !each->hidden && !is_viewable(tree, each)) {
				each->hidden = true;
				mark(tree, each->slot, ENTRY_HIDDEN);
			}
		}
	}
}

/* It selects before it asks, so that no child can slip in between. */
static void follow(struct tree *tree, xcb_window_t id, xcb_window_t parent, int depth, bool is_new)
{
	struct window **link = link_to(tree, id), *window;
	xcb_get_window_attributes_reply_t *attributes;
	xcb_get_window_attributes_cookie_t asked;
	xcb_query_tree_reply_t *children;

	if (*link)
		return;
	window = *link =
		tree->count < MAX_WINDOWS && depth < MAX_DEPTH ? malloc(sizeof(*window)) : NULL;
	if (!window)
		return journal_leave_out(tree->journal, LIMIT_OBJECTS, NULL, presentstat_now_ns());
	*window = (struct window){ .id = id,
				   .parent = parent,
				   .selection = xcb_generate_id(tree->x),
				   .is_root = !parent,
				   .surface_slot = -1,
				   .slot = -1 };
	tree->count++;
	xcb_change_window_attributes(tree->x, id, XCB_CW_EVENT_MASK,
				     &(uint32_t){ XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY });
	xcb_present_select_input(tree->x, window->selection, id,
				 XCB_PRESENT_EVENT_MASK_COMPLETE_NOTIFY);
	asked = xcb_get_window_attributes(tree->x, id);
	children = xcb_query_tree_reply(tree->x, xcb_query_tree(tree->x, id), NULL);
	attributes = xcb_get_window_attributes_reply(tree->x, asked, NULL);
	for (int i = 0; children && i < children->children_len; i++)
		follow(tree, xcb_query_tree_children(children)[i], id, depth + 1, false);
	/* A new window's own events are still to come. */
	if (!is_new && attributes && attributes->map_state != XCB_MAP_STATE_UNMAPPED)
		set_mapped(tree, window, true, 0);
	free(attributes);
	free(children);
}

/* A window manager may have mapped it in its new parent before we listened there. */
static void reparent(struct tree *tree, struct window *window, xcb_window_t parent)
{
	xcb_get_window_attributes_reply_t *attributes = xcb_get_window_attributes_reply(
		tree->x, xcb_get_window_attributes(tree->x, window->id), NULL);

	window->parent = parent;
	if (attributes && attributes->map_state != XCB_MAP_STATE_UNMAPPED)
		set_mapped(tree, window, true, presentstat_now_ns());
	free(attributes);
}

static void forget(struct tree *tree, xcb_window_t id)
{
	struct window **link = link_to(tree, id), *window = *link;

	if (!window)
		return;
	mark(tree, window->surface_slot, ENTRY_CLOSED);
	mark(tree, window->slot, ENTRY_CLOSED);
	journal_end_left_out(tree->journal, LIMIT_WINDOWS, &window->left_out);
	*link = window->next;
	tree->count--;
	free(window);
}

static void resize(struct tree *tree, const struct window *window)
{
	struct description description;

	if (!window || window->surface_slot < 0)
		return;
	description = tree->journal->windows[window->surface_slot].description;
	ask_size(tree->x, window->id, &description);
	journal_describe(tree->journal, window->surface_slot, &description);
}

static void describe_presenter(struct tree *tree, struct window *window, int64_t now_ns)
{
	struct description description = { .created_ns = now_ns };

	if (window->slot >= 0)
		description = tree->journal->windows[window->slot].description;
	describe(tree, window, &description);
	if (window->slot >= 0)
		journal_describe(tree->journal, window->slot, &description);
	else
		window->slot = journal_open_window(tree->journal, &description);
	window->is_of_command = description.flags & WINDOW_IS_OF_COMMAND;
	window->period_ns = ask_period_ns(tree->x, window->id) ?: window->period_ns;
	window->described_ns = now_ns;
}

static void complete(struct tree *tree, const xcb_present_complete_notify_event_t *event)
{
	struct window *window = find(tree, event->window);
	struct entry entry = { .kind = ENTRY_DISCARDED, .time_ns = presentstat_now_ns() };

	if (!window || event->event != window->selection ||
	    event->kind != XCB_PRESENT_COMPLETE_KIND_PIXMAP)
		return;
	if (!window->described_ns || entry.time_ns - window->described_ns > DESCRIPTION_LIFE_NS ||
	    (window->slot < 0 && journal_has_room(tree->journal)))
		describe_presenter(tree, window, entry.time_ns);
	if (window->slot < 0) {
		if (!tree->ancestor || window->is_of_command)
			journal_leave_out(tree->journal, LIMIT_WINDOWS, &window->left_out,
					  entry.time_ns);
		return;
	}
	journal_end_left_out(tree->journal, LIMIT_WINDOWS, &window->left_out);
	if (event->mode != XCB_PRESENT_COMPLETE_MODE_SKIP && is_viewable(tree, window)) {
		entry.kind = event->ust ? ENTRY_SHOWN : ENTRY_UNOBSERVED;
		entry.display_ns = event->ust * NS_PER_US;
		entry.period_ns = window->period_ns;
		entry.flags = event->mode == XCB_PRESENT_COMPLETE_MODE_FLIP ? 0 : ENTRY_NO_FLIP;
		window->hidden = false;
	}
	entry.slot = window->slot;
	journal_write(tree->journal, &entry);
}

void tree_handle(struct tree *tree, const xcb_generic_event_t *event)
{
	const xcb_ge_generic_event_t *generic = (const void *)event;
	const xcb_create_notify_event_t *created = (const void *)event;
	const xcb_reparent_notify_event_t *moved = (const void *)event;
	/* Each of the window events has its window in this place. */
	struct window *window = find(tree, moved->window);

	/* Those that a client sent have the top bit set, and prove nothing. */
	switch (event->response_type) {
	case XCB_CREATE_NOTIFY:
		return follow(tree, created->window, created->parent, 0, true);
	case XCB_DESTROY_NOTIFY:
		return forget(tree, moved->window);
	case XCB_REPARENT_NOTIFY:
		if (window)
			return reparent(tree, window, moved->parent);
		return follow(tree, moved->window, moved->parent, 0, false);
	case XCB_MAP_NOTIFY:
		return set_mapped(tree, window, true, presentstat_now_ns());
	case XCB_UNMAP_NOTIFY:
		set_mapped(tree, window, false, 0);
		return note_hidden_windows(tree);
	case XCB_CONFIGURE_NOTIFY:
		return resize(tree, window);
	case XCB_GE_GENERIC:
		if (generic->extension == tree->present_opcode &&
		    generic->event_type == XCB_PRESENT_COMPLETE_NOTIFY)
			complete(tree, (const void *)event);
	}
}

bool tree_start(struct tree *tree)
{
	const xcb_query_extension_reply_t *present =
		xcb_get_extension_data(tree->x, &xcb_present_id);

	if (!present || !present->present)
		return false;
	tree->present_opcode = present->major_opcode;
	for (xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(tree->x));
	     screens.rem; xcb_screen_next(&screens))
		follow(tree, screens.data->root, XCB_WINDOW_NONE, 0, false);
	return !xcb_connection_has_error(tree->x);
}
