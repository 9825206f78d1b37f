/* SPDX-License-Identifier: MIT */
/* Reports for a program. */
#ifndef CLI_VIEW_JSON_H
#define CLI_VIEW_JSON_H

#include "cli/analysis/analysis.h"
#include "cli/util/put.h"

/* One of a report's "crtcs" or "windows". */
json_object *json_subject(struct subject *subject);
json_object *json_report(struct analysis *analysis);
json_object *json_comparison(struct analysis analyses[2]);

#endif
