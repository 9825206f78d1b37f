/* SPDX-License-Identifier: MIT */
/* What the sampler saw of threads and processes while a frame was late. It is part of event.h. */
#ifndef CLI_EVENT_EVIDENCE_H
#define CLI_EVENT_EVIDENCE_H

#include <stdint.h>

/* Room for a process name in which every byte became U+FFFD. */
#define NAME_SIZE 64
#define MAX_LOOKS 8
#define MAX_THREADS_GIVEN 32
#define MAX_RIVALS 8

/* When counters are read. Those of each moment count from the base, so that its own are 0. */
enum moment {
	/* While all was well, up to a few seconds before. */
	MOMENT_BASE,
	MOMENT_DUE,
	MOMENT_CAME,
	/* Five frames later, or when the next was overdue. */
	MOMENT_AFTER,
	MOMENT_COUNT
};

/* It holds for the later looks too, until the thread's next. */
struct look {
	int64_t time_ns, slices;
	/* The kernel's letter, and the function that it sleeps in. */
	char state[8], wchan[48];
};

struct thread_evidence {
	int64_t pid, tid;
	char name[NAME_SIZE];
	int64_t ran_ns[MOMENT_COUNT], waited_ns[MOMENT_COUNT], slices[MOMENT_COUNT];
	/* From its first look until the frame came, and its state then. */
	int64_t major_faults;
	char last_state[8];
	int64_t look_count;
	struct look looks[MAX_LOOKS];
};

/* What all the processes of one name ran until the frame came, and from then on. */
struct process_evidence {
	char comm[NAME_SIZE];
	int64_t ran_ns, after_ns;
};

/* It follows its threads and processes, and has the same time as they. */
struct evidence {
	/* The event's time, which is that of the frame before. */
	int64_t from_ns;
	int64_t pid;
	char exe[NAME_SIZE];
	/* No frame was late: it is of some slow ones, from MOMENT_DUE to MOMENT_CAME. */
	int64_t is_slow;
	/* @to_ns is unknown if the frame never came. */
	int64_t usual_ns, overdue_ns, to_ns;
	int64_t times_ns[MOMENT_COUNT], frames[MOMENT_COUNT], throttled_ns[MOMENT_COUNT];
	/* Those that were not taken are 0. */
	int64_t looks_ns[MAX_LOOKS];
	int64_t cpus, threads, rivals, lacks_threads, skipped;
};

static inline double gain(const int64_t values[MOMENT_COUNT], enum moment from, enum moment to)
{
	return (double)(values[to] - values[from]);
}

static inline int64_t evidence_end_ns(const struct evidence *evidence)
{
	return evidence->to_ns >= 0 ? evidence->to_ns : evidence->times_ns[MOMENT_CAME];
}

static inline double evidence_lost_ns(const struct evidence *evidence)
{
	return (double)(evidence_end_ns(evidence) - evidence->from_ns -
			(evidence->is_slow ? 0 : evidence->usual_ns));
}

/* The part of @until_came_ns that the rate of @after_ns does not explain, outside the lost time. */
static inline double beyond_usual_ns(const struct evidence *evidence, double until_came_ns,
				     double after_ns)
{
	double after_span_ns = gain(evidence->times_ns, MOMENT_CAME, MOMENT_AFTER);
	double healthy_ns =
		gain(evidence->times_ns, MOMENT_BASE, MOMENT_CAME) - evidence_lost_ns(evidence);

	return until_came_ns -
	       (after_span_ns > 0 && healthy_ns > 0 ? after_ns / after_span_ns * healthy_ns : 0);
}

#endif
