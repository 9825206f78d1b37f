// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "cli/export/export.h"

void *export_state(struct subject *subject, size_t size)
{
	if (!subject->user_data)
		subject->user_data = must(calloc(1, size));
	return subject->user_data;
}

void export_count_entry(struct export_job *job)
{
	job->entries++;
	output_spill(&job->output);
}
