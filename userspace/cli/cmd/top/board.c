// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "cli/cmd/top/board.h"
#include "cli/event/keys.h"
#include "cli/util/buffer.h"
#include "cli/view/lack.h"

static struct monitor *find_monitor(struct board *board, const struct subject_id *id)
{
	for (size_t i = 0; i < board->count; i++) {
		if (same_subject(&board->monitors[i].id, id))
			return &board->monitors[i];
	}
	board->monitors =
		array_grow(board->monitors, board->count, &board->capacity, sizeof(struct monitor));
	monitor_init(&board->monitors[board->count], id, &board->card);
	return &board->monitors[board->count++];
}

/* @gone is a window, or a card. */
static void remove_monitors(struct board *board, const struct subject_id *gone)
{
	size_t kept = 0;

	for (size_t i = 0; i < board->count; i++) {
		const struct subject_id *id = &board->monitors[i].id;

		if (gone->kind == SUBJECT_CARD ?
			    id->kind == SUBJECT_DISPLAY && id->card == gone->card :
			    same_subject(id, gone))
			monitor_free(&board->monitors[i]);
		else
			board->monitors[kept++] = board->monitors[i];
	}
	board->count = kept;
}

static void add_unmeasured(struct board *board, const struct event *event)
{
	lacks_add(&board->lacks, &event->unmeasured, event->time_ns);
	board->lack_shown_ns[event->unmeasured.reason] = 0;
}

const char *board_add(void *data, const struct event *event)
{
	struct board *board = data;

	if (event->kind == EVENT_HEADER)
		board->header = event->header;
	else if (event->kind == EVENT_UNMEASURED)
		add_unmeasured(board, event);
	else if (event->kind == EVENT_CARD)
		memcpy(&board->card, event, event_types[EVENT_CARD].size);
	else if (event->kind == EVENT_CARD_REMOVED ||
		 (event->kind == EVENT_WINDOW_STATE && event->state.state == WINDOW_CLOSED))
		remove_monitors(board, &event->subject);
	else if (event->kind != EVENT_END)
		monitor_add(find_monitor(board, &event->subject), event);
	return NULL;
}

void board_reset(struct board *board)
{
	board->lacks = (struct lacks){};
	for (size_t i = 0; i < board->count; i++)
		monitor_reset(&board->monitors[i]);
}

bool board_is_settled(const struct board *board)
{
	for (size_t i = 0; i < board->count; i++) {
		if (!board->monitors[i].settled)
			return false;
	}
	return true;
}

static bool is_minor(const struct board *board, const struct monitor *monitor)
{
	for (size_t i = 0; i < board->count; i++) {
		if (gives_way(monitor->rank, board->monitors[i].rank))
			return true;
	}
	return false;
}

static void add_panels(const struct board *board, struct page *page, enum subject_kind kind,
		       bool active)
{
	for (const struct monitor *monitor = board->monitors;
	     monitor < board->monitors + board->count; monitor++) {
		if (monitor->id.kind != kind || monitor->active != active ||
		    is_minor(board, monitor))
			continue;
		for (size_t i = 0; i < monitor->page.count; i++)
			page_add(page, monitor->page.lines[i].tone, "%s",
				 monitor->page.lines[i].text);
	}
}

/* A loss may be noticed long after it happened, so its time on the screen counts from then. */
static void add_lacks(struct board *board, struct page *page, int64_t now_ns)
{
	for (int reason = 0; reason < UNMEASURED_REASON_COUNT; reason++) {
		int64_t *shown_ns = &board->lack_shown_ns[reason];

		*shown_ns = *shown_ns ?: now_ns;
		if (now_ns - *shown_ns > MONITOR_RECENT_NS)
			board->lacks.of[reason] = (struct lack){};
		if (!board->lacks.of[reason].any)
			continue;
		page_add(page, TONE_WARNING, "%s", about_lack(&board->lacks, reason, UNKNOWN).text);
		page_fold(page, 0);
	}
}

void board_draw(struct board *board, struct page *page, int64_t now_ns)
{
	add_lacks(board, page, now_ns);
	if (!board->count) {
		page_add(
			page, TONE_WARNING,
			"No CRTC to show. Waiting for a card, for the module to be loaded, or for a window.");
		return;
	}
	for (size_t i = 0; i < board->count; i++)
		monitor_draw(&board->monitors[i], &board->header, board->target_fps, now_ns,
			     page->width);
	for (int active = 1; active >= 0; active--) {
		add_panels(board, page, SUBJECT_WINDOW, active);
		add_panels(board, page, SUBJECT_DISPLAY, active);
	}
}

void board_free(struct board *board)
{
	for (size_t i = 0; i < board->count; i++)
		monitor_free(&board->monitors[i]);
	free(board->monitors);
}
