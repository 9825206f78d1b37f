// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/util/duration.h"
#include "cli/view/lack.h"
#include "cli/view/lists.h"
#include "cli/view/setting.h"
#include "cli/view/text.h"

#define LABEL_WIDTH 18
#define BAR "########################################"

static void add_sentence(struct page *page, enum tone tone, const char *before,
			 const struct sentence *sentence)
{
	if (!sentence->text[0])
		return;
	page_add(page, tone, "  %s%s", before, sentence->text);
	page_fold(page, 2);
}

void text_verdict(struct page *page, const struct summary *summary, const struct verdict *verdict)
{
	static const enum tone tones[] = {
		[HEALTH_SMOOTH] = TONE_GOOD,
		[HEALTH_UNEVEN] = TONE_WARNING,
		[HEALTH_STUTTERING] = TONE_BAD,
	};

	add_sentence(page, tones[summary->health], "", &verdict->seen);
	add_sentence(page, TONE_PLAIN, "", &verdict->cause);
	add_sentence(page, TONE_PLAIN, "", &verdict->advice);
	add_sentence(page, TONE_PLAIN, "", &verdict->stages);
	add_sentence(page, TONE_PLAIN, "", &verdict->skips);
	for (int i = 0; i < verdict->note_count; i++)
		add_sentence(page, TONE_PLAIN, "Note: ", &verdict->notes[i]);
}

void text_figures(struct page *page, const struct summary *summary, unsigned int flags)
{
	const char *row = "";

	for (const struct figure *figure = figures; figure->unit; figure++) {
		if ((figure->flags & flags) != flags || !figure_is_shown(figure, summary))
			continue;
		if (strcmp(row, figure->row) != 0)
			page_add(page, TONE_PLAIN, "  %-*s", LABEL_WIDTH, figure->row);
		else if (figure->phrase[0] != ' ')
			page_append(page, ", ");
		row = figure->row;
		page_append(page, figure->phrase,
			    figure_format(figure, figure_value(figure, summary)).text);
		page_fold(page, 2 + LABEL_WIDTH);
	}
}

static void add_cell(struct page *page, enum column_kind kind, int width, const char *text)
{
	if (kind != COLUMN_SMALL_BARS)
		page_append(page, "  %*s", kind == COLUMN_NUMBERS ? width : -width, text);
}

void text_table(struct page *page, const struct table *table)
{
	int widths[TABLE_MAX_COLUMNS] = {};

	for (size_t i = 0; i < table->count; i++) {
		int column = i % table->width;
		size_t width = MAX(strlen(table->cells[i].text), strlen(table->headings[column]));

		widths[column] = MAX(widths[column], (int)width);
	}
	if (table->title.text[0])
		page_add(page, TONE_PLAIN, "  %s", table->title.text);
	page_add(page, TONE_PLAIN, "  ");
	for (int column = 0; column < table->width; column++)
		add_cell(page, table->kinds[column], widths[column], table->headings[column]);
	for (size_t i = 0; i < table->count; i++) {
		const struct cell *cell = &table->cells[i];
		int column = i % table->width;

		if (!column)
			page_add(page, TONE_PLAIN, "  ");
		if (table->kinds[column] == COLUMN_BARS)
			page_append(page, "  %.*s", (int)ceil(cell->share * strlen(BAR)), BAR);
		else
			add_cell(page, table->kinds[column], widths[column], cell->text);
	}
}

/* Also frees it. */
static void add_table(struct page *page, struct table *table)
{
	if (table->count) {
		page_add(page, TONE_PLAIN, " ");
		text_table(page, table);
	}
	table_free(table);
}

static void add_heading(struct page *page, const char *before, const struct summary *summary)
{
	struct verdict verdict;

	verdict_of(summary, &verdict);
	page_add(page, TONE_HEADING, "%s%s", before, subject_title(summary->subject).text);
	text_verdict(page, summary, &verdict);
}

static void add_subject(struct page *page, const struct summary *summary)
{
	struct sentence window = about_window(&summary->subject->facts);
	struct table table = {};

	add_heading(page, "", summary);
	if (subject_has_frames(summary->subject))
		page_add(page, TONE_PLAIN, " ");
	if (window.text[0])
		page_add(page, TONE_PLAIN, "  %-*s%s", LABEL_WIDTH, "Window", window.text);
	text_figures(page, summary, 0);
	for (list_fn *const *list = lists; *list; list++) {
		(*list)(summary, &table);
		add_table(page, &table);
	}
}

static void begin_paragraph(struct page *page)
{
	if (page->count)
		page_add(page, TONE_PLAIN, " ");
}

static void add_paragraph(struct page *page, struct sentence sentence)
{
	if (!sentence.text[0])
		return;
	begin_paragraph(page);
	page_add(page, TONE_PLAIN, "%s", sentence.text);
}

static void add_lacks(struct page *page, const struct analysis *analysis)
{
	for (int reason = 0; reason < UNMEASURED_REASON_COUNT; reason++)
		add_paragraph(page,
			      about_lack(&analysis->lacks, reason, analysis->timeline.origin_ns));
}

void text_report(struct page *page, struct analysis *analysis)
{
	struct table windows = {};

	list_windows(analysis, &windows);
	if (windows.count)
		text_table(page, &windows);
	table_free(&windows);
	add_paragraph(page, about_unseen(analysis));
	add_lacks(page, analysis);
	for (size_t i = 0; i < analysis->count; i++) {
		struct subject *subject = analysis->subjects[i];
		struct summary summary;

		if (!subject->listed)
			continue;
		summarise(subject, &summary);
		begin_paragraph(page);
		add_subject(page, &summary);
	}
	add_paragraph(page, about_minor_windows(analysis));
	if (analysis->count)
		add_paragraph(page, about_machine(&analysis->timeline));
}

void text_comparison(struct page *page, struct analysis analyses[2])
{
	size_t count;
	struct pair *pairs = compare(analyses, &count);

	page_add(page, TONE_PLAIN, "A is %s", analyses[0].name);
	add_lacks(page, &analyses[0]);
	page_add(page, TONE_PLAIN, "B is %s", analyses[1].name);
	add_lacks(page, &analyses[1]);
	for (const struct pair *pair = pairs; pair < pairs + count; pair++) {
		struct table table = {};

		page_add(page, TONE_PLAIN, " ");
		page_add(page, TONE_HEADING, "%s", pair->verdict.text);
		for (int side = 0; side < 2; side++) {
			if (pair->sides[side].subject)
				add_heading(page, side ? "B: " : "A: ", &pair->sides[side]);
		}
		if (pair_is_whole(pair))
			pair_list(pair, &table);
		add_table(page, &table);
	}
	free(pairs);
}
