/* SPDX-License-Identifier: MIT */
/* Follows the selected cards and windows as they come and go, and feeds their events. */
#ifndef CLI_LIVE_WATCH_H
#define CLI_LIVE_WATCH_H

#include "cli/live/cards.h"
#include "cli/live/feed.h"
#include "cli/live/windows.h"

struct watch;

/*
 * Returns NULL after a message. @feed is first used in watch_dispatch(). A card that takes the
 * number of an earlier one is added only after that one's removal.
 */
struct watch *watch_open(const struct selection *selection, const struct window_wish *wish,
			 struct feed *feed);
void watch_close(struct watch *watch);

/*
 * Sleeps until watch_dispatch() should run, @fd is readable, a signal is handled or @until_ns has
 * come. Returns what poll() says of @fd.
 */
short watch_wait(const struct watch *watch, int fd, int64_t until_ns);

/* Never blocks. Also call it once at the start, and about once a second to report refusals. */
void watch_dispatch(struct watch *watch);

/* Whether a card was closed because we lost access to it, and none has been opened since. */
bool watch_lost_access(const struct watch *watch);

struct windows *watch_windows(struct watch *watch);

/* The first of the open cards. */
struct card *watch_cards(const struct watch *watch);

#endif
