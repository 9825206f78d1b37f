// SPDX-License-Identifier: MIT
#include <stdint.h>
#include <string.h>

#include "cli/util/duration.h"
#include "cli/view/glance.h"
#include "cli/view/graph.h"
#include "cli/view/lists.h"
#include "cli/view/panel.h"
#include "cli/view/text.h"

#define ALL_ROWS SIZE_MAX
#define ELLIPSIS " …"
#define ELLIPSIS_WIDTH 2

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

static void draw_verdict(struct panel_part *parts, const struct summary *summary)
{
	struct verdict verdict, alone = {};

	verdict_of(summary, &verdict);
	alone.seen = verdict.seen;
	text_verdict(&parts[PART_SEEN].whole, summary, &alone);
	alone.seen.text[0] = '\0';
	alone.cause = verdict.cause;
	text_verdict(&parts[PART_CAUSE].whole, summary, &alone);
	/* There is no room for the advice, and report gives it. */
	verdict.seen.text[0] = verdict.cause.text[0] = verdict.advice.text[0] = '\0';
	text_verdict(&parts[PART_NOTES].whole, summary, &verdict);
}

static void draw_earlier(struct page *page, const struct subject *subject, struct earlier *earlier)
{
	const struct motion *motion = &subject->motion;

	if (motion->paused_beside_motion || earlier->pause.interval_ns)
		recall(page, subject->timeline,
		       motion->paused_beside_motion ? &motion->pauses : &(struct worst){},
		       &earlier->pause, "the picture stood still for");
	if (!subject->timeline->scope.target_fps || !motion->pauses.count)
		recall(page, subject->timeline, &motion->hitches, &earlier->hitch, "a frame took");
}

static void draw_figures(struct panel_part *part, const struct summary *summary)
{
	const struct subject *subject = summary->subject;
	struct sentence brief = glance_figures(summary);

	text_figures(&part->whole, summary, FIGURE_LIVE);
	/* The name comes last, where it cannot pass for more of our own line. */
	if (subject_has_frames(subject) && !subject_is_window(subject))
		page_add(&part->whole, TONE_PLAIN, "  Last frame from   %s",
			 process_title(&subject->last_submitter).text);
	if (brief.text[0]) {
		page_add(&part->brief, TONE_PLAIN, "  %s", brief.text);
		page_fold(&part->brief, 2);
	}
}

static void draw_stages(struct page *page, const struct summary *summary)
{
	struct table stages = {};

	list_stages(summary, &stages);
	if (stages.count)
		text_table(page, &stages);
	table_free(&stages);
}

static void draw_graph(struct panel_part *part, const struct subject *subject)
{
	int64_t period_ns = subject->display.period_ns ?: subject->main_display.period_ns;

	if (!subject->user_data) {
		page_add(&part->whole, TONE_PLAIN, " ");
		return;
	}
	graph_draw(&part->whole, &part->brief, subject->user_data, period_ns);
}

void panel_draw(struct panel *panel, const struct summary *summary, int width)
{
	const struct subject *subject = summary->subject;
	struct panel_part *parts = panel->parts;

	panel->width = width;
	for (struct panel_part *part = parts; part < parts + PART_COUNT; part++) {
		part->whole.count = part->brief.count = 0;
		part->whole.width = part->brief.width = width;
	}
	if (!panel_is_active(subject)) {
		page_add(&parts[PART_TITLE].whole, TONE_PLAIN, "%s: %s",
			 subject_title(subject).text, why_inactive(subject));
		return;
	}
	page_add(&parts[PART_TITLE].whole, TONE_HEADING, "%s", subject_title(subject).text);
	draw_verdict(parts, summary);
	draw_earlier(&parts[PART_EARLIER].whole, subject, &panel->earlier);
	draw_figures(&parts[PART_FIGURES], summary);
	draw_stages(&parts[PART_STAGES].whole, summary);
	draw_graph(&parts[PART_GRAPH], subject);
}

void panel_free(struct panel *panel)
{
	for (enum part part = 0; part < PART_COUNT; part++) {
		page_free(&panel->parts[part].whole);
		page_free(&panel->parts[part].brief);
	}
}

/* What matters most comes first. With no rows, it is the part's brief form. */
static const struct need {
	enum part part;
	size_t rows;
} needs[] = {
	{ PART_FIGURES, 0 },	    { PART_SEEN, 2 },		{ PART_CAUSE, 1 },
	{ PART_GRAPH, 0 },	    { PART_SEEN, 3 },		{ PART_CAUSE, ALL_ROWS },
	{ PART_SEEN, ALL_ROWS },    { PART_EARLIER, ALL_ROWS }, { PART_GRAPH, ALL_ROWS },
	{ PART_FIGURES, ALL_ROWS }, { PART_STAGES, ALL_ROWS },	{ PART_NOTES, ALL_ROWS },
};

void panels_fit(struct panel *const *panels, size_t count, size_t rows)
{
	size_t used = 0;

	for (size_t i = 0; i < count; i++) {
		for (enum part name = 0; name < PART_COUNT; name++) {
			struct panel_part *part = &panels[i]->parts[name];

			part->rows = name <= PART_SEEN && part->whole.count;
			used += part->rows;
		}
	}
	for (const struct need *need = needs; need < needs + COUNT_OF(needs); need++) {
		for (size_t i = 0; i < count; i++) {
			struct panel_part *part = &panels[i]->parts[need->part];
			size_t wanted = MIN(need->rows ?: part->brief.count, part->whole.count);

			if (used - part->rows + wanted > rows)
				continue;
			used += wanted - part->rows;
			part->rows = wanted;
		}
	}
}

/* The last line gives up words, if it must, to show that its sentence goes on. */
static void trail_off(struct page *page)
{
	char *text = page->lines[page->count - 1].text, *space;

	while ((int)strlen(text) + ELLIPSIS_WIDTH > page->width && (space = strrchr(text, ' ')))
		*space = '\0';
	page_append(page, ELLIPSIS);
}

bool panel_show(const struct panel *panel, struct page *page)
{
	bool all = true;

	for (const struct panel_part *part = panel->parts; part < panel->parts + PART_COUNT;
	     part++) {
		bool fits = part->rows == part->whole.count;
		const struct page *form = fits || !part->brief.count ? &part->whole : &part->brief;

		/* These are printable already, and to check every bar again would be dear. */
		for (size_t i = 0; i < part->rows; i++) {
			page_add(page, form->lines[i].tone, " ");
			stpcpy(page->lines[page->count - 1].text, form->lines[i].text);
		}
		if (part->rows && part->rows < form->count)
			trail_off(page);
		all &= fits;
	}
	return all;
}
