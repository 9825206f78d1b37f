// SPDX-License-Identifier: MIT
#include <presentstat.h>
#include <stdlib.h>
#include <xcb/present.h>

#include "helpers/x11/ask.h"
#include "helpers/x11/owner.h"
#include "helpers/x11/tree.h"

#define MAX_WINDOWS 65536
#define MAX_DEPTH 64

static struct window **link_to(struct tree *tree, xcb_window_t id)
{
	struct window **link = &tree->windows[(id ^ id >> 16) % TREE_BUCKETS];

	while (*link && (*link)->id != id)
		link = &(*link)->next;
	return link;
}

struct window *tree_find(struct tree *tree, xcb_window_t id)
{
	return *link_to(tree, id);
}

/* The window and those around it, without the root. Returns how many. */
static int lineage(struct tree *tree, struct window *window, struct window *line[MAX_DEPTH])
{
	int count = 0;

	for (; window && !window->is_root && count < MAX_DEPTH;
	     window = tree_find(tree, window->parent))
		line[count++] = window;
	return count;
}

static uint32_t client_of(const struct tree *tree, uint32_t resource)
{
	return resource & ~xcb_get_setup(tree->x)->resource_id_mask;
}

/*
 * For where the server's pids are not ours: what the window, or one of the same process around it,
 * says of itself. If that is what the server says, the process is outside our namespace.
 */
static enum owner meet_by_claim(struct tree *tree, struct window *window)
{
	struct window *line[MAX_DEPTH];
	int count = lineage(tree, window, line);
	uint32_t outer_pid = ask_pid(tree->x, window->id), claim = 0;

	for (int i = 0; i < count && !claim; i++) {
		if (ask_pid(tree->x, line[i]->id) == outer_pid)
			claim = ask_number(tree->x, line[i]->id, ATOM_PID);
	}
	if (!claim)
		return window->is_new ? OWNER_UNKNOWN : OWNER_OTHER;
	window->pid = claim == outer_pid ? 0 : claim;
	return is_of_command(window->pid, tree->ancestor) ? OWNER_COMMAND : OWNER_OTHER;
}

static void meet(struct tree *tree, struct window *window)
{
	const struct window *parent = tree_find(tree, window->parent);

	if (window->owner != OWNER_UNKNOWN)
		return;
	if (parent && parent->owner != OWNER_UNKNOWN &&
	    client_of(tree, parent->id) == client_of(tree, window->id)) {
		window->owner = parent->owner;
		window->pid = parent->pid;
		window->is_recorded = parent->is_recorded;
		return;
	}
	if (tree->has_foreign_pids) {
		window->owner = meet_by_claim(tree, window);
	} else {
		window->pid = ask_pid(tree->x, window->id);
		window->owner =
			is_of_command(window->pid, tree->ancestor) ? OWNER_COMMAND : OWNER_OTHER;
	}
	window->is_recorded =
		window->owner == OWNER_COMMAND && requests_add_client(&tree->requests, window->id);
}

void tree_meet_client(struct tree *tree, struct window *window, uint32_t resource)
{
	uint32_t client = client_of(tree, resource), pid;

	if (!window || !window->is_recorded || client == client_of(tree, window->id) ||
	    client == window->other_client)
		return;
	window->other_client = client;
	pid = ask_pid(tree->x, resource);
	if (pid == ask_pid(tree->x, window->id) ||
	    (!tree->has_foreign_pids && is_of_command(pid, tree->ancestor)))
		requests_add_client(&tree->requests, resource);
}

static bool ask_title(struct tree *tree, const struct window *window, char *title)
{
	return ask_text(tree->x, window->id, ATOM_TITLE, title) ||
	       ask_text(tree->x, window->id, ATOM_OLD_TITLE, title);
}

void tree_describe(struct tree *tree, struct window *window, struct description *description)
{
	struct window *line[MAX_DEPTH];
	int count = lineage(tree, window, line);

	for (int i = 0; i < count && !ask_title(tree, line[i], description->title); i++)
		continue;
	if (count && line[count - 1]->surface_slot >= 0)
		description->outer =
			tree->journal->windows[line[count - 1]->surface_slot].description.number;
	if (description->pid)
		return;
	meet(tree, window);
	describe_process(description, window->pid);
	if (window->owner == OWNER_COMMAND) {
		description->flags |=
			WINDOW_IS_OF_COMMAND | (window->is_recorded ? 0 : WINDOW_LACKS_RECORD);
		tree->journal->clients++;
	}
}

/* A window manager puts a frame of its own around the program's window. */
static struct window *content_of(struct tree *tree, struct window *outer)
{
	struct window *content = outer, *line[MAX_DEPTH];
	int least = MAX_DEPTH;

	for (int bucket = 0; bucket < TREE_BUCKETS; bucket++) {
		for (struct window *each = tree->windows[bucket]; each; each = each->next) {
			int count = client_of(tree, each->id) != client_of(tree, outer->id) ?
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

static void close_surface(struct tree *tree, struct window *window)
{
	if (window->surface_slot >= 0)
		journal_write(tree->journal, &(struct entry){ .slot = window->surface_slot,
							      .kind = ENTRY_CLOSED,
							      .time_ns = presentstat_now_ns() });
	window->surface_slot = -1;
}

/* @mapped_ns is 0 for a window that was there before us. */
static void set_mapped(struct tree *tree, struct window *window, bool mapped, int64_t mapped_ns)
{
	struct description description = { .flags = WINDOW_HAS_SURFACE, .created_ns = mapped_ns };
	const struct window *parent = window ? tree_find(tree, window->parent) : NULL;
	struct window *content;

	if (!window || window->mapped == mapped)
		return;
	window->mapped = mapped;
	close_surface(tree, window);
	if (!mapped || !parent || !parent->is_root)
		return;
	ask_size(tree->x, window->id, &description);
	content = content_of(tree, window);
	tree_describe(tree, content, &description);
	window->surface_slot = journal_open_window(tree->journal, &description);
	window->decoration.place.width = description.width;
	window->decoration.place.height = description.height;
	decoration_note(&window->decoration, mapped_ns);
	if (content != window && content->is_recorded)
		decoration_watch(&window->decoration, tree->x, window->id, content->id);
}

const struct decoration *tree_decoration_of(struct tree *tree, struct window *window)
{
	struct window *line[MAX_DEPTH];
	int count = lineage(tree, window, line);

	return &(count ? line[count - 1] : window)->decoration;
}

bool tree_is_viewable(struct tree *tree, struct window *window)
{
	struct window *line[MAX_DEPTH];
	int count = lineage(tree, window, line);

	while (count && line[count - 1]->mapped)
		count--;
	return !count;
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
				   .is_new = is_new || (parent && tree_find(tree, parent) &&
							tree_find(tree, parent)->is_new),
				   .surface_slot = -1 };
	tree->count++;
	/* At once, so that its first frames are heard. */
	if (tree->ancestor && parent && !tree->has_foreign_pids)
		meet(tree, window);
	xcb_change_window_attributes(tree->x, id, XCB_CW_EVENT_MASK,
				     &(uint32_t){ XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY });
	if (!tree->ancestor || window->owner != OWNER_OTHER)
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
	close_surface(tree, window);
	*link = window->next;
	tree->count--;
	free(window);
}

static void configure(struct tree *tree, struct window *window,
		      const xcb_configure_notify_event_t *event)
{
	struct description description;

	if (window)
		decoration_move(&window->decoration, event);
	if (!window || window->surface_slot < 0)
		return;
	description = tree->journal->windows[window->surface_slot].description;
	ask_size(tree->x, window->id, &description);
	journal_describe(tree->journal, window->surface_slot, &description);
}

void tree_handle(struct tree *tree, const xcb_generic_event_t *event)
{
	const xcb_create_notify_event_t *created = (const void *)event;
	const xcb_reparent_notify_event_t *moved = (const void *)event;
	/* Each of the window events has its window in this place. */
	struct window *window = tree_find(tree, moved->window);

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
		return set_mapped(tree, window, false, 0);
	case XCB_CONFIGURE_NOTIFY:
		return configure(tree, window, (const void *)event);
	case XCB_GE_GENERIC:
		return;
	}
	window = tree_find(tree, decoration_of(tree->x, event));
	if (window)
		decoration_handle(&window->decoration, tree->x, event);
}

bool tree_start(struct tree *tree)
{
	const xcb_query_extension_reply_t *present =
		xcb_get_extension_data(tree->x, &xcb_present_id);

	if (!present || !present->present)
		return false;
	tree->present_opcode = present->major_opcode;
	tree->has_foreign_pids = !ask_shares_our_pids(tree->x);
	if (tree->ancestor)
		requests_start(&tree->requests, tree->x, tree->present_opcode);
	for (xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(tree->x));
	     screens.rem; xcb_screen_next(&screens))
		follow(tree, screens.data->root, XCB_WINDOW_NONE, 0, false);
	return !xcb_connection_has_error(tree->x);
}
