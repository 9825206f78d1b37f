/* SPDX-License-Identifier: MIT */
/*
 * Judges a wait that only a later call of the program can end. The waiting thread cannot make that
 * call, so the question is whether another thread will.
 */
#ifndef KMS_DEADLOCK_H
#define KMS_DEADLOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* What such a wait needs. These are positive, to tell them from a wait's results. */
enum ps_need {
	/* A frame must be presented, or a token discarded. */
	PS_NEED_PRESENT = 1,
	/* The same, for a token whose present was refused. */
	PS_NEED_RETRY
};

/* The threads that present frames and discard tokens. */
struct ps_presenters {
	/* The latest of them. Before the first, the queue's maker stands in. */
	pthread_t thread;
	bool several;
	/* When one last tried, or 0. */
	int64_t called_ns;
};

/* The calling thread is one of them. */
void ps_presenters_add(struct ps_presenters *presenters, int64_t now_ns);

/* Whether to end the calling thread's wait. @threaded says that the queue has a thread. */
bool ps_is_deadlock(enum ps_need need, const struct ps_presenters *presenters, bool threaded,
		    int64_t since_ns, int64_t now_ns);

#endif
