/* SPDX-License-Identifier: MIT */
/* Finds this user's relays and X server as they come and go, and feeds their windows' events. */
#ifndef CLI_LIVE_WINDOWS_H
#define CLI_LIVE_WINDOWS_H

#include "cli/live/source.h"
#include "helpers/start.h"

/* Zeroed, it asks for all selected windows, as a recording may have them. */
struct window_wish {
	/* Only those of this process's descendants, and of the relay started for them, if any. */
	bool of_command;
	const struct started_relay *relay;
	/* Also those of X11 programs that the user never named. */
	bool all_titles;
	bool no_x11;
};

struct windows {
	struct reading reading;
	/* When windows_read() should next run. */
	int64_t due_ns;
	/* Since the last reading: the reasons, as bits, for which a relay could not be read. */
	unsigned int unread;
	int64_t read_ns;
	/* The X display, or -1 if there is none to watch; and when to look at it next. */
	int x_display;
	int64_t x_due_ns;
	struct source *x_source;
	/* A server that would not have us: which it was, when to ask again, and the wait after
	 * that. */
	int64_t x_stamp, x_retry_ns, x_patience_ns;
	/* When we last lost a server that we had watched, or 0. */
	int64_t x_lost_ns;
	/* Of the command: its connections to the relay, and its X windows. */
	uint32_t connections, x_windows;
	/* The process of the newest of those windows. */
	char x_program[NAME_SIZE];
};

void windows_open(struct windows *windows, const struct selection *selection,
		  const struct window_wish *wish, struct feed *feed);
/* Call it before the next, and before the relay's socket is closed. */
void windows_stop_sampling(struct windows *windows);
/* Gives all that was held back. Closing does that too. */
void windows_finish(struct windows *windows);
void windows_close(struct windows *windows);

void windows_rescan(struct windows *windows);
/* That file has appeared in the runtime directory, though it may be gone again. */
void windows_expect(struct windows *windows, const char *name);
/* The cards, if it @has_module, have been read up to @now_ns. */
void windows_read(struct windows *windows, int64_t now_ns, bool has_module);
bool windows_have_source(const struct windows *windows);

#endif
