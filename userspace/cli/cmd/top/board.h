/* SPDX-License-Identifier: MIT */
/* Keeps a monitor for every subject of some events, as cards come and go. */
#ifndef CLI_CMD_TOP_BOARD_H
#define CLI_CMD_TOP_BOARD_H

#include "cli/cmd/top/monitor.h"
#include "cli/util/put.h"

/* The caller sets the first two, and zeroes the rest. */
struct board {
	double target_fps;
	/* That the page should fit into, or 0 for as many as it takes. */
	size_t rows;
	struct header header;
	/* The latest; a card's subjects all come just after it. */
	struct event card;
	struct recent_probes probes;
	struct lacks lacks;
	/* Since when each has been shown as it is, or 0. */
	int64_t lack_shown_ns[UNMEASURED_REASON_COUNT];
	struct monitor *monitors;
	size_t count, capacity;
};

event_sink board_add;
void board_reset(struct board *board);
/* Whether it would be drawn as it last was. */
bool board_is_settled(const struct board *board);

/* Keep to one of these three, since what has settled is not judged again for another. */
/* Returns false if something was left out for lack of rows. */
bool board_draw(struct board *board, struct page *page, int64_t now_ns);
/* About the subject that is most likely being looked at. */
struct sentence board_line(struct board *board, int64_t now_ns);
/* A report, with that line. */
json_object *board_json(struct board *board, int64_t now_ns);

void board_free(struct board *board);

#endif
