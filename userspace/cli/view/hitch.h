/* SPDX-License-Identifier: MIT */
/* What the page and the trace keep of a hitch, until the analysis has finished and can name it. */
#ifndef CLI_VIEW_HITCH_H
#define CLI_VIEW_HITCH_H

#include "cli/view/sentence.h"

struct hitch {
	/* Its frame time, and the id of the frame that ended that. */
	int64_t from_ns, to_ns, lost_ns, id;
	/* Its place among the subject's faults. */
	size_t fault;
	/* Never shown as it is: its name may be chance. */
	struct cause_row unconfirmed;
};

struct kept_hitch {
	struct hitch hitch;
	struct frame frame;
	/* A copy, or NULL. */
	struct evidence_set *evidence;
};

#define HITCHES_KEPT 100

/* A subject's longest, longest first. */
struct hitches {
	int count;
	struct kept_hitch *at[HITCHES_KEPT];
	/* Tells it from the others of a page, which are in a list. */
	int number;
	struct hitches *next;
};

/* For a frame that has lost time, when a listener hears of it. */
struct hitch hitch_of(const struct subject *subject, const struct frame *frame);

/* These three need a finished analysis. The finding in the row is safe to show. */
bool hitch_is_judder(const struct subject *subject, const struct hitch *hitch);
struct cause_row hitch_cause(const struct subject *subject, const struct hitch *hitch);
/* "thread dxvk-shader of game was busy for 58 ms"; empty if its link tells all that is known. */
struct sentence hitch_in_words(const struct summary *summary, const struct hitch *hitch);

/* What that look found it at, or NULL if it did not reach the thread. */
const struct look *look_of(const struct thread_evidence *thread, int64_t look_ns);
bool looks_are_alike(const struct look *a, const struct look *b);
/* "asleep in futex_wait_queue" */
struct sentence look_in_words(const struct look *look);

void hitches_add(struct hitches *hitches, const struct subject *subject, const struct frame *frame);
/* Once finished: drops those that turned out to be judder, and all beyond @most. */
void hitches_settle(struct hitches *hitches, const struct subject *subject, int most);
/* Returns the place of the one that ended then, or -1. @hitches may be NULL. */
int hitches_find(const struct hitches *hitches, int64_t to_ns);
/* Frees the whole list. */
void hitches_free(struct hitches *hitches);

#endif
