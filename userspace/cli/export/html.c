// SPDX-License-Identifier: MIT
/* The page of a report, or of a comparison. */
#include "cli/export/export.h"
#include "cli/view/html.h"
#include "cli/view/series.h"

static void finish(struct export_job *job)
{
	html_page(job->out, job->analyses, job->count);
}

const struct export_format html_format = {
	.name = "html",
	.can_compare = true,
	.listener = &series_listener,
	.finish = finish,
};
