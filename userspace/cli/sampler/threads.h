/* SPDX-License-Identifier: MIT */
/*
 * Reads what the scheduler says of one process's threads. None of those files takes the process's
 * memory lock or stops a thread, so the process cannot tell.
 */
#ifndef CLI_SAMPLER_THREADS_H
#define CLI_SAMPLER_THREADS_H

#include <sys/types.h>

#include "cli/event/event.h"

#define MAX_THREADS 1024

struct thread_counters {
	int64_t ran_ns, waited_ns, slices;
};

struct thread {
	pid_t tid;
	/* The last two are opened when they are first needed. */
	int schedstat, stat, wchan;
	bool is_gone;
	/* It ran in the time before the base, so it is likely to again. */
	bool was_active;
	struct thread_counters latest, at[MOMENT_COUNT];

	/* From the looks since the base. */
	char name[16], state;
	int64_t looked_ran_ns, first_faults, faults;
	int look_count;
	struct look looks[MAX_LOOKS];
};

/* The caller sets @pid, and zeroes the rest. With no pid, it stays empty. */
struct threads {
	pid_t pid;
	struct thread *at;
	size_t count, capacity;
	/* It has more than MAX_THREADS, or than we have files for. */
	bool lacks_some;
	/* What threads ran that are not in the list, as far as is known. */
	int64_t others_ran_ns;
};

void threads_read(struct threads *threads, enum moment moment);
/* At those that have run since the base. */
void threads_look(struct threads *threads, int64_t now_ns);
/* After threads_read() of MOMENT_CAME: gets the names, faults and states that looks left open. */
void threads_look_last(struct threads *threads);
/* Makes @moment the base. */
void threads_rebase(struct threads *threads, enum moment moment);
void threads_free(struct threads *threads);

void thread_describe(const struct thread *thread, struct thread_evidence *out);

#endif
