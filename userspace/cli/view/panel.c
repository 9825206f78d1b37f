// SPDX-License-Identifier: MIT
#include "cli/util/duration.h"
#include "cli/view/graph.h"
#include "cli/view/lists.h"
#include "cli/view/panel.h"
#include "cli/view/text.h"

static const char *why_inactive(const struct subject *subject)
{
	if (subject_is_window(subject))
		return subject->hidden ? "hidden" : NULL;
	if (subject->unsupported)
		return "unsupported: its commits cannot be observed";
	if (!is_known(subject->epoch))
		return "not looked at yet";
	/* The commit that is stalled may be the one that switches the display on. */
	return !subject->display.active && !subject->stalled_ns ? "off" : NULL;
}

bool panel_is_active(const struct subject *subject)
{
	return !why_inactive(subject);
}

/* A freeze stays on the screen after it has left the recent past. */
static void recall(struct page *page, const struct timeline *timeline, const struct worst *recent,
		   struct frame *worst, const char *what)
{
	for (int i = 0; i < recent->kept; i++) {
		if (!recent->frames[i].time.unfinished &&
		    recent->frames[i].interval_ns > worst->interval_ns)
			*worst = recent->frames[i];
	}
	if (!worst->interval_ns || timeline_covers(timeline, worst->present.display_ns))
		return;
	page_add(page, TONE_WARNING, "  Earlier, %s %s, until %s.", what,
		 duration_format(worst->interval_ns).text,
		 clock_format(timeline_unix_ns(timeline, worst->present.display_ns), 0).text);
}

void panel_draw(struct page *page, struct subject *subject, struct earlier *earlier)
{
	const struct motion *motion = &subject->motion;
	struct table stages = {};
	struct summary summary;
	struct verdict verdict;

	if (!panel_is_active(subject)) {
		page_add(page, TONE_PLAIN, "%s: %s", subject_title(subject).text,
			 why_inactive(subject));
		return;
	}
	summarise(subject, &summary);
	verdict_of(&summary, &verdict);
	/* There is no room for it, and report gives it. */
	verdict.advice.text[0] = '\0';
	page_add(page, TONE_HEADING, "%s", subject_title(subject).text);
	text_verdict(page, &summary, &verdict);
	if (motion->paused_beside_motion || earlier->pause.interval_ns)
		recall(page, subject->timeline,
		       motion->paused_beside_motion ? &motion->pauses : &(struct worst){},
		       &earlier->pause, "the picture stood still for");
	if (!subject->timeline->scope.target_fps || !motion->pauses.count)
		recall(page, subject->timeline, &motion->hitches, &earlier->hitch, "a frame took");
	text_figures(page, &summary, FIGURE_LIVE);
	/* The name comes last, where it cannot pass for more of our own line. */
	if (subject_has_frames(subject) && !subject_is_window(subject))
		page_add(page, TONE_PLAIN, "  Last frame from   %s",
			 process_title(&subject->last_submitter).text);
	list_stages(&summary, &stages);
	if (stages.count)
		text_table(page, &stages);
	table_free(&stages);
	if (subject->user_data)
		graph_draw(page, subject->user_data,
			   subject->display.period_ns ?: subject->main_display.period_ns);
	else
		page_add(page, TONE_PLAIN, " ");
}
