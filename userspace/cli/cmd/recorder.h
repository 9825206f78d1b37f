/* SPDX-License-Identifier: MIT */
/* The one loop behind run and record: it follows a watch and a command, and writes the events. */
#ifndef CLI_CMD_RECORDER_H
#define CLI_CMD_RECORDER_H

#include "cli/cmd/child.h"
#include "cli/live/watch.h"
#include "cli/util/output.h"

struct recorder {
	/* The caller sets these, and zeroes the rest. Any of the first five may be missing. */
	const char *path;
	bool force;
	char **command;
	int64_t duration_ns, since_ns;
	/*
	 * For run: signals are the command's, no failure of ours ends the loop, and frames that
	 * are under way at the deadline get their outcome.
	 */
	bool stands_in;
	/* It gets each event, and @tick, if there is one, is called once a second. */
	void (*take)(void *data, const struct event *event);
	void (*tick)(void *data, int64_t elapsed_ns);
	/* If there is one: once the command has ended, the loop goes on for as long as this holds.
	 */
	bool (*goes_on)(void *data, int64_t now_ns);
	void *data;

	/* @deadline_ns is INT64_MAX if there is no duration. */
	int64_t start_ns, deadline_ns;
	/* When the last frame that was committed before the deadline had its outcome. */
	int64_t settled_ns;
	/* A frame that has no time of commit was shown after the deadline. */
	bool shown_past_deadline;
	/* Frames were drawn that belong to no window of the recording. */
	bool left_out_frames;
	struct feed feed;
	struct watch *watch;
	struct output output;
	struct child child;
};

/* Both come first, in either order. They return false after a message. */
bool recorder_watch(struct recorder *recorder, const struct selection *selection,
		    const struct window_wish *wish);
bool recorder_open(struct recorder *recorder);

/* Returns 0; or, with everything closed, the exit status for a command that cannot be run. */
int recorder_start(struct recorder *recorder);
enum end_reason recorder_follow(struct recorder *recorder);
/* Sets the end, and gives all events up to it. */
void recorder_drain(struct recorder *recorder);
/* Gives the end event. Returns whether everything was written. The command may still run. */
bool recorder_close(struct recorder *recorder, struct ending ending);

#endif
