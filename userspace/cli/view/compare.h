/* SPDX-License-Identifier: MIT */
/* Sets two recordings side by side. */
#ifndef CLI_VIEW_COMPARE_H
#define CLI_VIEW_COMPARE_H

#include "cli/analysis/better.h"
#include "cli/view/figures.h"
#include "cli/view/table.h"
#include "cli/view/verdict.h"

struct pair {
	/* The subject of one is NULL if only the other recording has it. */
	struct summary sides[2];
	struct contest contest;
	struct sentence verdict;
};

/* Whole pairs come first. The caller frees the result. */
struct pair *compare(struct analysis analyses[2], size_t *count);
bool pair_is_whole(const struct pair *pair);
/* These two are for a whole pair. */
bool pair_has_figure(const struct pair *pair, const struct figure *figure);
void pair_list(const struct pair *pair, struct table *table);

#endif
