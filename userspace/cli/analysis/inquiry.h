/* SPDX-License-Identifier: MIT */
/* Reads one set of evidence for the time in which one link had a frame: what did each thread do? */
#ifndef CLI_ANALYSIS_INQUIRY_H
#define CLI_ANALYSIS_INQUIRY_H

#include "cli/analysis/store.h"

/* What a look can find a thread at, as bits. */
enum doing {
	DOING_RUN = 1 << 0,
	DOING_STOP = 1 << 1,
	DOING_DISK = 1 << 2,
	/* Any other sleep that no signal ends. */
	DOING_BLOCK = 1 << 3,
	DOING_TIMER = 1 << 4,
	DOING_GPU = 1 << 5,
	/* In an event loop. */
	DOING_POLL = 1 << 6,
	DOING_OTHER = 1 << 7
};

struct inquiry {
	const struct evidence_set *set;
	const struct evidence *head;
	/* When the link's frame before was done, and this one. */
	int64_t from_ns, until_ns;
	/* The time that it lost, and the part of its time from MOMENT_DUE on. */
	double lost_ns, seen_ns;
	/* The looks in that part, and the share of it that each stands for. */
	int looks;
	double weights[MAX_LOOKS];
	/* The sampler was not itself kept waiting; and its base lies before the delay. */
	bool was_punctual, has_base;
};

void inquiry_start(struct inquiry *inquiry, const struct evidence_set *set, int64_t from_ns,
		   int64_t until_ns);

/* NOLINTBEGIN(bugprone-macro-parentheses): a declarator takes none. */
#define FOR_EACH_THREAD(each, inquiry)                                     \
	for (const struct thread_evidence *each = (inquiry)->set->threads; \
	     (each) < (inquiry)->set->threads + (inquiry)->head->threads; (each)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The time that it ran or waited for a CPU. */
static inline double wanted_ns(const struct thread_evidence *thread, enum moment from,
			       enum moment to)
{
	return gain(thread->ran_ns, from, to) + gain(thread->waited_ns, from, to);
}

static inline bool is_main(const struct thread_evidence *thread)
{
	return thread->tid == thread->pid;
}

/* Returns 0 if that look did not reach it. */
enum doing doing_at(const struct thread_evidence *thread, int64_t look_ns);
/* The share of the time seen in which it was @doing one of those. */
double share_of(const struct inquiry *inquiry, const struct thread_evidence *thread,
		unsigned int doing);
/* For how long it was seen in one and the same sleep of that kind, from the first look on. */
double one_sleep_ns(const struct inquiry *inquiry, const struct thread_evidence *thread,
		    enum doing doing);
/* What it runs for in a frame that is not late. */
double usual_work_ns(const struct inquiry *inquiry, const struct thread_evidence *thread);
/* It runs in nearly every frame. */
bool is_paced(const struct inquiry *inquiry, const struct thread_evidence *thread);
bool never_rests(const struct inquiry *inquiry, const struct thread_evidence *thread);
/* The thread that makes that process's frames, as far as can be told; or NULL. */
const struct thread_evidence *leader_of(const struct inquiry *inquiry, int64_t pid);
const struct thread_evidence *main_thread_of(const struct inquiry *inquiry, int64_t pid);

#endif
