/* SPDX-License-Identifier: MIT */
/* Chrome's trace events: a process for each subject, and a thread for each of its tracks. */
#ifndef CLI_EXPORT_TRACE_H
#define CLI_EXPORT_TRACE_H

#include "cli/export/export.h"
#include "cli/view/hitch.h"

#define TRACE_LANES 32
#define TRACE_THREADS 128

/* In the order in which they are shown. */
enum {
	TRACK_EVENTS,
	TRACK_HITCHES,
	TRACK_SCREEN,
	TRACK_DRAWING,
	/* The first of TRACE_LANES, so that the chains of hitches which overlap each have one. */
	TRACK_CHAIN,
	/* Likewise, for frames in flight, for those on their way to the wire, and for their steps.
	 */
	TRACK_PENDING = TRACK_CHAIN + TRACE_LANES,
	TRACK_SENT = TRACK_PENDING + TRACE_LANES,
	TRACK_STEPS = TRACK_SENT + TRACE_LANES,
	/* Lanes for the sampled threads that find all TRACE_THREADS tracks taken. */
	TRACK_OTHER_THREADS = TRACK_STEPS + TRACE_LANES,
	TRACK_THREADS = TRACK_OTHER_THREADS + TRACE_LANES,
	TRACK_COUNT = TRACK_THREADS + TRACE_THREADS
};

/* A subject's user_data. */
struct trace_process {
	/* 0 until it has an event. */
	int pid;
	bool used[TRACK_COUNT];
	/* The end of each track's latest slice. */
	int64_t busy_until_ns[TRACK_COUNT];
	/* The threads that have a track, and the time of the latest evidence in the trace. */
	int thread_count;
	int64_t tids[TRACE_THREADS], evidence_ns;
	/* They wait for their causes. */
	size_t hitch_count, hitch_capacity;
	struct hitch hitches[];
};

struct trace_track {
	struct export_job *job;
	struct trace_process *process;
	int index;
};

void trace_begin(struct export_job *job);
void trace_end(struct export_job *job);

struct trace_track trace_track(struct export_job *job, struct subject *subject, int index);
/* Moves @track to the first of @count tracks that is free from @start_ns, if there is one. */
bool trace_find_free(struct trace_track *track, int count, int64_t start_ns);

/* A name is printable text. A slice follows the earlier ones, or lies inside. */
void trace_slice(struct trace_track track, const char *name, int64_t start_ns, int64_t end_ns);
void trace_instant(struct trace_track track, const char *name, int64_t time_ns);
void trace_counter(struct trace_track track, const char *name, int64_t time_ns);

/* These add an argument to the latest event, under a key that needs no escapes. trace_key()
 * returns where to write its value. */
struct buffer *trace_key(struct trace_track track, const char *key);
/* UNKNOWN, NULL and "" are null. */
void trace_int(struct trace_track track, const char *key, int64_t value);
void trace_text(struct trace_track track, const char *key, const char *text);

void trace_name_track(struct trace_track track, const char *name);
/* Names the process, and the tracks before TRACK_THREADS that it has used. */
void trace_name(struct trace_track track, const char *name, const char *label);

#endif
