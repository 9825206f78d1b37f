// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "cli/event/keys.h"
#include "cli/sampler/program.h"
#include "cli/util/text.h"

#define SCANNING_NS (30 * NS_PER_S)
/* A launcher may move the program to another cgroup, or give it a limit. */
#define QUOTA_LIFE_NS (10 * NS_PER_S)
#define LONGEST_AFTERMATH_NS (750 * NS_PER_MS)
/* No rule names a process that filled less of the CPUs than this, in the time lost. */
#define RIVAL_LEAST_SHARE 0.3

/* From each look to the next. Slow frames get theirs at all phases of a frame. */
static const int late_steps_ms[MAX_LOOKS] = { 4, 8, 16, 32, 64, 276, 1100 };
#define SLOW_STEP_FRAMES 1.14

/* NOLINTBEGIN(bugprone-macro-parentheses): a declarator takes none. */
#define FOR_EACH_PROCESS(each, program)                   \
	for (struct threads *each = (program)->processes; \
	     (each) < (program)->processes + COUNT_OF((program)->processes); (each)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static void read_moment(struct program *program, enum moment moment)
{
	struct evidence *evidence = &program->evidence;

	evidence->times_ns[moment] = presentstat_now_ns();
	evidence->frames[moment] = program->frames;
	FOR_EACH_PROCESS (each, program)
		threads_read(each, moment);
	evidence->throttled_ns[moment] = quota_throttled_ns(&program->quota);
}

static void scan_moment(struct program *program, enum moment moment)
{
	program->scans[moment].count = 0;
	if (program->evidence.times_ns[moment] < program->scans_until_ns)
		scan_take(&program->scans[moment]);
}

static void rebase(struct program *program, enum moment moment)
{
	struct evidence *evidence = &program->evidence;
	struct scan old = program->scans[MOMENT_BASE];

	evidence->times_ns[MOMENT_BASE] = evidence->times_ns[moment];
	evidence->frames[MOMENT_BASE] = evidence->frames[moment];
	evidence->throttled_ns[MOMENT_BASE] = evidence->throttled_ns[moment];
	program->scans[MOMENT_BASE] = program->scans[moment];
	program->scans[moment] = old;
	FOR_EACH_PROCESS (each, program)
		threads_rebase(each, moment);
	program->step = STEP_BASED;
	program->next_ns = 0;
	if (moment != MOMENT_AFTER ||
	    evidence->times_ns[moment] - program->quota_found_ns < QUOTA_LIFE_NS)
		return;
	quota_find(&program->quota, (pid_t)evidence->pid);
	program->quota_found_ns = evidence->times_ns[moment];
	evidence->throttled_ns[MOMENT_BASE] = quota_throttled_ns(&program->quota);
}

static void take_base(struct program *program)
{
	read_moment(program, MOMENT_AFTER);
	scan_moment(program, MOMENT_AFTER);
	rebase(program, MOMENT_AFTER);
}

/* The longest that a thread which keeps the frames' pace waited for a CPU, if that was much. */
static double starved_ns(const struct program *program)
{
	const struct evidence *evidence = &program->evidence;
	const int64_t *times_ns = evidence->times_ns;
	int64_t frames = evidence->frames[MOMENT_CAME] - evidence->frames[MOMENT_BASE];
	double lost_ns = evidence_lost_ns(evidence);
	int64_t most_ns = times_ns[MOMENT_DUE] - evidence->overdue_ns;

	for (size_t i = 0; i < COUNT_OF(program->processes); i++) {
		const struct threads *process = &program->processes[i];

		for (const struct thread *each = process->at; each < process->at + process->count;
		     each++) {
			const struct thread_counters *base = &each->at[MOMENT_BASE],
						     *came = &each->at[MOMENT_CAME];
			int64_t waited_ns = came->waited_ns - base->waited_ns;

			if (16 * waited_ns > times_ns[MOMENT_CAME] - times_ns[MOMENT_BASE] ||
			    2 * (came->waited_ns - each->at[MOMENT_DUE].waited_ns) > lost_ns)
				most_ns = each->tid == process->pid ||
							  2 * (came->slices - base->slices) >=
								  frames ?
						  MAX(most_ns, waited_ns) :
						  most_ns;
		}
	}
	return most_ns > lost_ns / (evidence->is_slow ? 4 : 2) ? MIN(most_ns, lost_ns) : 0;
}

struct ranked {
	pid_t pid;
	const struct thread *thread;
	int64_t weight;
};

static int heaviest_first(const void *one, const void *other)
{
	const struct ranked *a = one, *b = other;

	return (a->weight < b->weight) - (a->weight > b->weight);
}

/* Main threads come first, then those that were seen at work, and then the busiest. */
static int64_t weight_of(const struct thread *thread, pid_t pid)
{
	int64_t rank = thread->tid == pid ? 2 : 0;

	for (int i = 0; i < thread->look_count && !rank; i++)
		rank = thread->looks[i].state[0] != 'S';
	return (rank << 56) + thread->at[MOMENT_CAME].ran_ns - thread->at[MOMENT_BASE].ran_ns;
}

static int give_threads(const struct program *program, const struct evidence_sink *sink)
{
	static struct ranked ranked[COUNT_OF(program->processes) * MAX_THREADS];
	struct event event;
	int count = 0;

	for (size_t i = 0; i < COUNT_OF(program->processes); i++) {
		const struct threads *process = &program->processes[i];

		for (const struct thread *each = process->at; each < process->at + process->count;
		     each++) {
			if (each->state)
				ranked[count++] = (struct ranked){ process->pid, each,
								   weight_of(each, process->pid) };
		}
	}
	qsort(ranked, count, sizeof(*ranked), heaviest_first);
	count = MIN(count, MAX_THREADS_GIVEN);
	for (int i = 0; i < count; i++) {
		event_init(&event, EVENT_EVIDENCE_THREAD);
		event.time_ns = program->evidence.from_ns;
		event.thread.pid = ranked[i].pid;
		thread_describe(ranked[i].thread, &event.thread);
		sink->take(sink->data, &event);
	}
	return count;
}

static int give_rivals(const struct program *program, const struct evidence_sink *sink)
{
	const struct evidence *evidence = &program->evidence;
	double waited_ns = starved_ns(program);
	struct process_evidence rivals[MAX_RIVALS];
	struct event event;
	int count = waited_ns ? scan_find_rivals(program->scans, evidence,
						 RIVAL_LEAST_SHARE * waited_ns * evidence->cpus,
						 rivals) :
				0;

	for (int i = 0; i < count; i++) {
		event_init(&event, EVENT_EVIDENCE_PROCESS);
		event.time_ns = evidence->from_ns;
		event.rival = rivals[i];
		sink->take(sink->data, &event);
	}
	return count;
}

static void give(struct program *program, const struct evidence_sink *sink)
{
	const struct evidence *own = &program->evidence;
	struct event event;
	struct evidence *evidence = &event.evidence;

	event_init(&event, EVENT_EVIDENCE);
	event.time_ns = own->from_ns;
	*evidence = *own;
	for (enum moment moment = 0; moment < MOMENT_COUNT; moment++) {
		evidence->frames[moment] = MAX(own->frames[moment] - own->frames[MOMENT_BASE], 0);
		evidence->throttled_ns[moment] =
			MAX(own->throttled_ns[moment] - own->throttled_ns[MOMENT_BASE], 0);
	}
	FOR_EACH_PROCESS (each, program)
		evidence->lacks_threads |= each->lacks_some;
	evidence->skipped = program->skipped;
	program->skipped = 0;
	evidence->threads = give_threads(program, sink);
	evidence->rivals = give_rivals(program, sink);
	sink->take(sink->data, &event);
}

static void end_looking(struct program *program, int64_t to_ns)
{
	struct evidence *evidence = &program->evidence;

	evidence->to_ns = to_ns;
	read_moment(program, MOMENT_CAME);
	FOR_EACH_PROCESS (each, program)
		threads_look_last(each);
	if (starved_ns(program))
		program->scans_until_ns = evidence->times_ns[MOMENT_CAME] + SCANNING_NS;
	scan_moment(program, MOMENT_CAME);
	program->step = STEP_AFTERMATH;
	program->next_ns = evidence->times_ns[MOMENT_CAME] +
			   MIN(2 * evidence->usual_ns * BEAT_AFTER_FRAMES, LONGEST_AFTERMATH_NS);
}

/* If the next frame is late too, the new base must lie before that. */
static void finish(struct program *program, const struct evidence_sink *sink, bool is_healthy)
{
	bool was_looking = program->step == STEP_LOOKING;

	if (program->step < STEP_LOOKING)
		return;
	if (was_looking)
		end_looking(program, program->evidence.is_slow ? presentstat_now_ns() : UNKNOWN);
	read_moment(program, MOMENT_AFTER);
	program->scans[MOMENT_AFTER].count = 0;
	if (!was_looking)
		scan_moment(program, MOMENT_AFTER);
	give(program, sink);
	rebase(program, is_healthy && !was_looking ? MOMENT_AFTER : MOMENT_CAME);
}

static void look(struct program *program)
{
	struct evidence *evidence = &program->evidence;
	int64_t now_ns = presentstat_now_ns(), step_ns = late_steps_ms[program->looks] * NS_PER_MS;

	FOR_EACH_PROCESS (each, program)
		threads_look(each, now_ns);
	evidence->looks_ns[program->looks++] = now_ns;
	if (evidence->is_slow && step_ns)
		step_ns = (int64_t)(SLOW_STEP_FRAMES * evidence->usual_ns);
	program->next_ns = step_ns ? now_ns + step_ns : 0;
}

static void begin(struct program *program, const struct beat_message *message)
{
	struct evidence *evidence = &program->evidence;

	evidence->is_slow = message->signal == BEAT_SLOW;
	evidence->from_ns = message->from_ns;
	evidence->overdue_ns = evidence->is_slow ? message->from_ns : message->due_ns;
	evidence->usual_ns = message->usual_ns;
	memset(evidence->looks_ns, 0, sizeof(evidence->looks_ns));
	program->looks = 0;
	program->step = STEP_LOOKING;
	read_moment(program, MOMENT_DUE);
	/* The first would come just as a frame has ended. */
	if (evidence->is_slow)
		program->next_ns = message->from_ns + evidence->usual_ns / MAX_LOOKS;
	else if (message->signal == BEAT_OVERDUE)
		look(program);
}

static void meet(struct program *program, const struct beat_message *message)
{
	char path[32], target[PATH_MAX] = "";

	program->processes[0].pid = (pid_t)message->pid;
	program->evidence.pid = message->pid;
	program->evidence.cpus = get_nprocs();
	program->quota_found_ns = -QUOTA_LIFE_NS;
	for (int i = 0; i < BEAT_SERVERS; i++) {
		if (message->servers[i] != message->pid &&
		    (!i || message->servers[i] != message->servers[0]))
			program->processes[1 + i].pid = (pid_t)message->servers[i];
	}
	snprintf(path, sizeof(path), "/proc/%u/exe", message->pid);
	if (readlink(path, target, sizeof(target) - 1) > 0)
		text_copy(program->evidence.exe, sizeof(program->evidence.exe), basename(target));
}

static bool is_looking_for(const struct program *program, const struct beat_message *message)
{
	return program->step == STEP_LOOKING && !program->evidence.is_slow &&
	       program->evidence.from_ns == message->from_ns;
}

/* Their base still holds. */
static void give_up_on_slow_frames(struct program *program)
{
	FOR_EACH_PROCESS (each, program)
		threads_rebase(each, MOMENT_BASE);
	program->step = STEP_BASED;
	program->next_ns = 0;
}

static void hear_of_late_frame(struct program *program, const struct evidence_sink *sink,
			       const struct beat_message *message, bool may_work)
{
	bool came = message->signal == BEAT_CAME;

	if (!is_looking_for(program, message)) {
		program->frames = message->frames - came;
		if (program->step == STEP_LOOKING && program->evidence.is_slow)
			give_up_on_slow_frames(program);
		finish(program, sink, false);
		program->skipped += came && !may_work;
		if (program->step != STEP_BASED || !may_work)
			return;
		begin(program, message);
	}
	program->frames = message->frames;
	if (came)
		end_looking(program, message->time_ns);
}

void program_hear(struct program *program, const struct evidence_sink *sink,
		  const struct beat_message *message, bool may_work)
{
	/* If we were kept waiting, the next frame may be late already. */
	bool is_fresh = presentstat_now_ns() - message->time_ns < message->usual_ns;
	bool was_based = program->step == STEP_BASED;

	if (message->signal == BEAT_CLOSED || message->pid != program->evidence.pid)
		program_end(program, sink);
	if (message->signal == BEAT_CLOSED)
		return;
	if (!program->evidence.pid)
		meet(program, message);
	if (message->signal == BEAT_OVERDUE || message->signal == BEAT_CAME)
		return hear_of_late_frame(program, sink, message, may_work);
	program->frames = message->frames;
	finish(program, sink, is_fresh);
	if (!may_work || (!is_fresh && program->step == STEP_BASED))
		return;
	if (was_based || program->step == STEP_NO_BASE || message->signal == BEAT_SLOW)
		take_base(program);
	if (message->signal == BEAT_SLOW)
		begin(program, message);
}

void program_go_on(struct program *program, const struct evidence_sink *sink)
{
	if (!program->next_ns || presentstat_now_ns() < program->next_ns)
		return;
	if (program->step == STEP_LOOKING)
		look(program);
	else
		finish(program, sink, false);
}

void program_end(struct program *program, const struct evidence_sink *sink)
{
	finish(program, sink, false);
	FOR_EACH_PROCESS (each, program)
		threads_free(each);
	quota_free(&program->quota);
	for (enum moment moment = 0; moment < MOMENT_COUNT; moment++)
		scan_free(&program->scans[moment]);
	*program = (struct program){};
}
