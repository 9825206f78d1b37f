// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "cli/sampler/proc.h"
#include "cli/sampler/threads.h"
#include "cli/util/buffer.h"
#include "cli/util/text.h"
#include "common/units.h"

/* Between moments, threads that had been idle must run this long to be sought out. */
#define NOTICED_NS (300 * NS_PER_US)
#define FIELD_STATE 3
#define FIELD_MAJOR_FAULTS 12

static int open_own(const struct threads *threads, pid_t tid, const char *name)
{
	return proc_open("/proc/%d/task/%d/%s", threads->pid, tid, name);
}

static bool has_run(const struct thread *thread, const struct thread_counters *until)
{
	return until->ran_ns != thread->at[MOMENT_BASE].ran_ns ||
	       until->slices != thread->at[MOMENT_BASE].slices;
}

static bool is_active(const struct threads *threads, const struct thread *thread)
{
	return thread->was_active || thread->tid == threads->pid ||
	       has_run(thread, &thread->latest);
}

static void read_counters(struct thread *thread)
{
	char *text = thread->is_gone ? "" : (char *)proc_read(thread->schedstat);

	thread->is_gone = !text[0];
	if (thread->is_gone)
		return;
	thread->latest.ran_ns = strtoll(text, &text, 10);
	thread->latest.waited_ns = strtoll(text, &text, 10);
	thread->latest.slices = strtoll(text, &text, 10);
}

static void add_thread(struct threads *threads, pid_t tid)
{
	int schedstat = threads->count < MAX_THREADS ? open_own(threads, tid, "schedstat") : -1;
	struct thread *thread;

	threads->lacks_some |= threads->count == MAX_THREADS || (schedstat < 0 && errno != ENOENT);
	if (schedstat < 0)
		return;
	threads->at = array_grow(threads->at, threads->count, &threads->capacity, sizeof(*thread));
	thread = &threads->at[threads->count++];
	*thread = (struct thread){ .tid = tid, .schedstat = schedstat, .stat = -1, .wchan = -1 };
	read_counters(thread);
}

/* The directory has them in the order in which they were made, and so does our list. */
static void find_new_threads(struct threads *threads)
{
	int fd = proc_open("/proc/%d/task", threads->pid);
	DIR *directory = fd < 0 ? NULL : fdopendir(fd);
	const struct dirent *entry;
	size_t next = 0;

	threads->lacks_some = fd < 0 && errno != ENOENT;
	while (directory && !threads->lacks_some && (entry = readdir(directory))) {
		pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);
		size_t left = threads->count;

		proc_work++;
		for (; tid && left; left--, next++) {
			const struct thread *known = &threads->at[next % threads->count];

			if (known->tid == tid && !known->is_gone)
				break;
		}
		if (tid && !left)
			add_thread(threads, tid);
	}
	if (directory)
		closedir(directory);
}

static int64_t unexplained_ns(const struct threads *threads, int64_t ran_ns)
{
	for (size_t i = 0; i < threads->count; i++)
		ran_ns -= threads->at[i].latest.ran_ns;
	return ran_ns - threads->others_ran_ns;
}

/* Most threads are idle. The process's clock tells whether they still are, with none of them read.
 */
static void refresh(struct threads *threads, int64_t ignored_ns)
{
	int64_t ran_ns = threads->pid ? process_ran_ns(threads->pid) : 0;

	for (struct thread *each = threads->at; each < threads->at + threads->count; each++) {
		if (is_active(threads, each))
			read_counters(each);
	}
	if (ran_ns >= 0 && unexplained_ns(threads, ran_ns) <= ignored_ns)
		return;
	for (struct thread *each = threads->at; each < threads->at + threads->count; each++) {
		if (!is_active(threads, each))
			read_counters(each);
	}
	if (ran_ns < 0 || unexplained_ns(threads, ran_ns) <= 0)
		return;
	find_new_threads(threads);
	threads->others_ran_ns += MAX(unexplained_ns(threads, ran_ns), 0);
}

void threads_read(struct threads *threads, enum moment moment)
{
	refresh(threads, 0);
	for (struct thread *each = threads->at; each < threads->at + threads->count; each++)
		each->at[moment] = each->latest;
}

/* Returns false if it is gone. */
static bool read_stat(const struct threads *threads, struct thread *thread)
{
	const char *text, *name, *field;

	if (thread->stat < 0)
		thread->stat = open_own(threads, thread->tid, "stat");
	text = proc_read(thread->stat);
	name = strchr(text, '(');
	field = strrchr(text, ')');
	if (!name || !field || !field[1])
		return false;
	snprintf(thread->name, sizeof(thread->name), "%.*s", (int)(field - name - 1), name + 1);
	thread->state = field[2];
	for (int number = FIELD_STATE; field && number <= FIELD_MAJOR_FAULTS; number++)
		field = strchr(field + 1, ' ');
	thread->faults = field ? strtoll(field, NULL, 10) : 0;
	if (!thread->look_count)
		thread->first_faults = thread->faults;
	thread->looked_ran_ns = thread->latest.ran_ns;
	return true;
}

static void look_at(const struct threads *threads, struct thread *thread, int64_t now_ns)
{
	struct look look = { .time_ns = now_ns,
			     .slices = thread->latest.slices - thread->at[MOMENT_BASE].slices };
	const struct look *last =
		thread->look_count ? &thread->looks[thread->look_count - 1] : NULL;

	/* One that sleeps on has nothing new to tell. But the main thread may be kept from a CPU.
	 */
	if (last && thread->state == 'S' && thread->looked_ran_ns == thread->latest.ran_ns &&
	    thread->tid != threads->pid && !thread->is_gone)
		return;
	look.state[0] = (char)(read_stat(threads, thread) ? thread->state : 'X');
	if (look.state[0] == 'S' || look.state[0] == 'D') {
		if (thread->wchan < 0)
			thread->wchan = open_own(threads, thread->tid, "wchan");
		text_copy(look.wchan, sizeof(look.wchan), proc_read(thread->wchan));
		/* It has woken since, or is not ours to know. */
		if (!strcmp(look.wchan, "0"))
			look.wchan[0] = '\0';
		proc_work += 2;
	}
	if (!last || last->state[0] != look.state[0] || strcmp(last->wchan, look.wchan) != 0 ||
	    (look.state[0] != 'R' && last->slices != look.slices))
		thread->looks[thread->look_count++] = look;
}

void threads_look(struct threads *threads, int64_t now_ns)
{
	refresh(threads, NOTICED_NS);
	for (struct thread *each = threads->at; each < threads->at + threads->count; each++) {
		if (each->look_count < MAX_LOOKS &&
		    (each->tid == threads->pid || has_run(each, &each->latest)))
			look_at(threads, each, now_ns);
	}
}

void threads_look_last(struct threads *threads)
{
	for (struct thread *each = threads->at; each < threads->at + threads->count; each++) {
		bool was_at_work = false;

		for (int i = 0; i < each->look_count; i++)
			was_at_work |= each->looks[i].state[0] != 'S';
		if ((was_at_work || (!each->look_count && (each->tid == threads->pid ||
							   has_run(each, &each->latest)))) &&
		    !read_stat(threads, each))
			each->state = 'X';
	}
}

static void close_files(struct thread *thread)
{
	proc_close(&thread->schedstat);
	proc_close(&thread->stat);
	proc_close(&thread->wchan);
}

void threads_rebase(struct threads *threads, enum moment moment)
{
	struct thread *kept = threads->at;

	for (struct thread *each = threads->at; each < threads->at + threads->count; each++) {
		if (each->is_gone) {
			threads->others_ran_ns += each->latest.ran_ns;
			close_files(each);
			continue;
		}
		/* One that has only just been found ran at some time, but need not have lately. */
		each->was_active = each->at[MOMENT_BASE].slices && has_run(each, &each->latest);
		each->at[MOMENT_BASE] = each->at[moment];
		each->look_count = 0;
		each->state = '\0';
		if (kept != each)
			*kept = *each;
		kept++;
	}
	threads->count = kept - threads->at;
}

void threads_free(struct threads *threads)
{
	for (size_t i = 0; i < threads->count; i++)
		close_files(&threads->at[i]);
	free(threads->at);
	*threads = (struct threads){};
}

void thread_describe(const struct thread *thread, struct thread_evidence *out)
{
	const struct thread_counters *base = &thread->at[MOMENT_BASE];

	out->tid = thread->tid;
	text_copy(out->name, sizeof(out->name), thread->name);
	for (enum moment moment = MOMENT_DUE; moment < MOMENT_COUNT; moment++) {
		out->ran_ns[moment] = MAX(thread->at[moment].ran_ns - base->ran_ns, 0);
		out->waited_ns[moment] = MAX(thread->at[moment].waited_ns - base->waited_ns, 0);
		out->slices[moment] = MAX(thread->at[moment].slices - base->slices, 0);
	}
	out->major_faults = MAX(thread->faults - thread->first_faults, 0);
	out->last_state[0] = thread->state;
	out->look_count = thread->look_count;
	memcpy(out->looks, thread->looks, thread->look_count * sizeof(*out->looks));
}
