/* SPDX-License-Identifier: MIT */
/* The words for a cause. */
#ifndef CLI_VIEW_CAUSE_H
#define CLI_VIEW_CAUSE_H

#include "cli/view/sentence.h"

struct cause_words {
	/* In JSON, in a list, and in a sentence after its thread or its process. */
	const char *key, *word, *did;
	const char *advice;
};

extern const struct cause_words cause_words[CAUSE_COUNT];

/* Whether it tells more than its link does. */
static inline bool is_news(const struct finding *finding)
{
	return finding->cause && !(finding->flags & FINDING_OF_LINK);
}

/* Its thread, process or connector; "worker-*" for a pool. It is empty if there is none. */
struct sentence who_of(const struct finding *finding);
/* "busy: dxvk-shader" */
struct sentence cause_in_brief(struct finding finding);
/* "thread dxvk-shader of game was busy for 58 ms" */
struct sentence finding_in_words(const struct finding *finding, const char *process);
/* The same for a row, with its worst. */
struct sentence cause_in_words(const struct summary *summary, const struct cause_row *row);
struct sentence advice_for(const struct finding *finding);

/* The costliest cause of a subject that is not smooth, if it is news; or NULL. */
const struct cause_row *leading_cause(const struct summary *summary);
/* With the rows that differ from it only in their link added in. */
struct cause_row cause_of_all_links(const struct summary *summary, const struct cause_row *row);
/* The costliest other one that is news. @lead may be NULL. */
bool next_cause(const struct summary *summary, const struct cause_row *lead,
		struct cause_row *next);

#endif
