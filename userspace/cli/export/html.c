// SPDX-License-Identifier: MIT
/* The page of a report, or of a comparison. */
#include <stdlib.h>

#include "cli/export/export.h"
#include "cli/view/hitch.h"
#include "cli/view/html.h"
#include "cli/view/series.h"

/* Those of every subject. A subject frees its series, but nothing that the series points to. */
static struct hitches *all_hitches;

static void keep_hitch(struct subject *subject, const struct frame *frame)
{
	struct series *series = subject->user_data;

	if (!frame->time.lost_ns)
		return;
	if (!series->hitches) {
		series->hitches = must(calloc(1, sizeof(*series->hitches)));
		series->hitches->number = all_hitches ? all_hitches->number + 1 : 0;
		series->hitches->next = all_hitches;
		all_hitches = series->hitches;
	}
	hitches_add(series->hitches, subject, frame);
}

static void add_judged(void *job, struct subject *subject, const struct frame *frame)
{
	series_listener.judged(job, subject, frame);
	keep_hitch(subject, frame);
}

static void add_freeze(void *job, struct subject *subject, const struct frame *frame)
{
	series_listener.froze(job, subject, frame);
	keep_hitch(subject, frame);
}

static void finish(struct export_job *job)
{
	html_page(job->out, job->analyses, job->count);
	hitches_free(all_hitches);
	all_hitches = NULL;
}

const struct export_format html_format = {
	.name = "html",
	.can_compare = true,
	.listener = &(const struct listener){ .judged = add_judged, .froze = add_freeze },
	.finish = finish,
};
