/* SPDX-License-Identifier: MIT */
/* Keeps a monitor for every subject of some events, as cards come and go. */
#ifndef CLI_CMD_TOP_BOARD_H
#define CLI_CMD_TOP_BOARD_H

#include "cli/cmd/top/monitor.h"

/* The caller sets the target, and zeroes the rest. */
struct board {
	double target_fps;
	struct header header;
	/* The latest; a card's subjects all come just after it. */
	struct event card;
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
void board_draw(struct board *board, struct page *page, int64_t now_ns);
void board_free(struct board *board);

#endif
