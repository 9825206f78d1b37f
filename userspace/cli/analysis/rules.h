/* SPDX-License-Identifier: MIT */
/* The rules that name a cause from evidence. docs/reference/verdict.md gives them in words. */
#ifndef CLI_ANALYSIS_RULES_H
#define CLI_ANALYSIS_RULES_H

#include "cli/analysis/finding.h"
#include "cli/analysis/inquiry.h"
#include "cli/analysis/judge.h"

/* Of the program's threads, or else of its compositor's. @store keeps the names. */
struct finding rules_find(const struct inquiry *inquiry, bool of_program, struct store *store);
/* The same for evidence of slow frames, on a display of that period. */
struct finding rules_find_steady(const struct inquiry *inquiry, bool of_program, int64_t period_ns,
				 struct store *store);
/* For a program of which nothing was found. */
enum idleness rules_find_rest(const struct inquiry *inquiry, int64_t period_ns);

#endif
