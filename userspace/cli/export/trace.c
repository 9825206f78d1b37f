// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <sys/param.h>

#include "cli/export/trace.h"
#include "cli/util/escape.h"
#include "cli/util/text.h"

void trace_begin(struct export_job *job)
{
	buffer_add(job->out, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[");
}

/* An event stays open for arguments until the next begins. */
static void close_event(struct export_job *job)
{
	if (job->entries)
		buffer_add(job->out, job->in_arguments ? "}}" : "}");
	job->in_arguments = false;
}

void trace_end(struct export_job *job)
{
	close_event(job);
	buffer_add(job->out, "\n]}\n");
}

struct trace_track trace_track(struct export_job *job, struct subject *subject, int index)
{
	struct trace_process *process = export_state(subject, sizeof(*process));

	/* Thread ids are unique in the whole trace, and none is a process's id. */
	if (!process->pid)
		process->pid = 1 + job->processes++ * (TRACK_COUNT + 1);
	return (struct trace_track){ job, process, index };
}

/* Whole microseconds: with fractions, a reader's rounding can push a slice out of its parent. */
static int64_t to_us(int64_t ns)
{
	return ns / NS_PER_US;
}

static void add_member(struct buffer *out, const char *key, int64_t value)
{
	buffer_add(out, key);
	buffer_add_int(out, value);
}

static struct buffer *open_event(struct trace_track track, const char *phase, const char *name)
{
	struct export_job *job = track.job;
	struct buffer *out = job->out;

	close_event(job);
	buffer_add(out, job->entries ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
	export_count_entry(job);
	buffer_add_bytes(out, phase, 1);
	buffer_add(out, "\",\"name\":");
	add_json_text(out, name);
	add_member(out, ",\"pid\":", track.process->pid);
	add_member(out, ",\"tid\":", track.process->pid + 1 + track.index);
	return out;
}

bool trace_find_free(struct trace_track *track, int count, int64_t start_ns)
{
	for (int index = track->index; index < track->index + count; index++) {
		if (track->process->busy_until_ns[index] <= start_ns) {
			track->index = index;
			return true;
		}
	}
	return false;
}

void trace_slice(struct trace_track track, const char *name, int64_t start_ns, int64_t end_ns)
{
	struct buffer *out = open_event(track, "X", name);
	int64_t *busy_until_ns = &track.process->busy_until_ns[track.index];

	add_member(out, ",\"ts\":", to_us(start_ns));
	add_member(out, ",\"dur\":", to_us(end_ns) - to_us(start_ns));
	track.process->used[track.index] = true;
	*busy_until_ns = MAX(*busy_until_ns, end_ns);
}

void trace_instant(struct trace_track track, const char *name, int64_t time_ns)
{
	add_member(open_event(track, "i", name), ",\"s\":\"t\",\"ts\":", to_us(time_ns));
	track.process->used[track.index] = true;
}

void trace_counter(struct trace_track track, const char *name, int64_t time_ns)
{
	add_member(open_event(track, "C", name), ",\"ts\":", to_us(time_ns));
}

struct buffer *trace_key(struct trace_track track, const char *key)
{
	struct buffer *out = track.job->out;

	buffer_add(out, track.job->in_arguments ? ",\"" : ",\"args\":{\"");
	track.job->in_arguments = true;
	buffer_add(out, key);
	buffer_add(out, "\":");
	return out;
}

void trace_int(struct trace_track track, const char *key, int64_t value)
{
	if (is_known(value))
		buffer_add_int(trace_key(track, key), value);
	else
		buffer_add(trace_key(track, key), "null");
}

void trace_text(struct trace_track track, const char *key, const char *text)
{
	char printable[1024];

	text_printable(printable, sizeof(printable), text ?: "");
	if (printable[0])
		add_json_text(trace_key(track, key), printable);
	else
		trace_int(track, key, UNKNOWN);
}

void trace_name_track(struct trace_track track, const char *name)
{
	open_event(track, "M", "thread_name");
	trace_text(track, "name", name);
}

void trace_name(struct trace_track track, const char *name, const char *label)
{
	static const char *const names[] = { [TRACK_EVENTS] = "Events",
					     [TRACK_HITCHES] = "Hitches",
					     [TRACK_SCREEN] = "On screen",
					     [TRACK_DRAWING] = "Drawing" };
	static const char *const lanes[] = { "Chain", "In flight", "Pipeline", "Steps",
					     "Other threads" };
	char title[32];

	open_event(track, "M", "process_name");
	trace_text(track, "name", name);
	open_event(track, "M", "process_labels");
	trace_text(track, "labels", label);
	for (track.index = 0; track.index < TRACK_THREADS; track.index++) {
		int place = track.index - TRACK_CHAIN;

		if (!track.process->used[track.index])
			continue;
		if (place >= 0)
			snprintf(title, sizeof(title), "%s %d", lanes[place / TRACE_LANES],
				 place % TRACE_LANES + 1);
		trace_name_track(track, place < 0 ? names[track.index] : title);
	}
}
