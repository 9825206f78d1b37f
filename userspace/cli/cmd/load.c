// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "cli/cmd/load.h"
#include "cli/recording/reader.h"
#include "cli/util/duration.h"
#include "cli/view/verdict.h"

void offer(const struct subject *subject)
{
	if (subject_is_window(subject))
		remedy("--window %" PRId64 " is %s", subject->id.number,
		       subject_title(subject).text);
	else
		remedy("--card %" PRId64 " --crtc %" PRId64 " is %s", subject->id.card,
		       subject->id.number, subject_title(subject).text);
}

bool load(struct analysis *analysis, const char *path, const struct scope *scope,
	  const struct listener *listener)
{
	analysis_init(analysis, scope, listener);
	analysis->name = path;
	if (!recording_read(path, analysis_add, analysis))
		return false;
	analysis_finish(analysis);
	if (!analysis->count && (selection_names_displays(&scope->selection) ||
				 selection_names_windows(&scope->selection))) {
		message("%s has no such %s", path,
			selection_names_windows(&scope->selection) ? "window" : "CRTC");
		for (size_t i = 0; i < analysis->total; i++)
			offer(analysis->subjects[i]);
		return false;
	}
	if (scope->from_ns && is_known(analysis->timeline.origin_ns) &&
	    analysis->timeline.from_ns >= analysis->end_ns) {
		message("%s ends after %s, which is before --from", path,
			duration_format(analysis->end_ns - analysis->timeline.origin_ns).text);
		return false;
	}
	return true;
}
