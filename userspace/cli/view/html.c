// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "cli/util/duration.h"
#include "cli/util/escape.h"
#include "cli/view/compare.h"
#include "cli/view/detail.h"
#include "cli/view/html.h"
#include "cli/view/lack.h"
#include "cli/view/lists.h"
#include "cli/view/plot.h"
#include "cli/view/script.h"
#include "cli/view/setting.h"
#include "cli/view/style.h"
#include "cli/view/zoom.h"

/* The plots of a page share its runs of frames and its HITCHES_KEPT, but each has these. */
#define PAGE_RUNS 120000
#define LEAST_RUNS 2000
#define LEAST_HITCHES WORST_KEPT

static void add_text(struct buffer *out, const char *before, const char *text, const char *after)
{
	buffer_add(out, before);
	add_html_text(out, text);
	buffer_add(out, after);
}

/* Without its directory, which is nobody's business once the page is shared. */
static const char *name_of_file(const struct analysis *analysis)
{
	return strcmp(analysis->name, "-") ? basename(analysis->name) : "standard input";
}

static void add_source(struct buffer *out, const char *letter, const struct analysis *analysis)
{
	const struct timeline *timeline = &analysis->timeline;
	const struct scope *scope = &timeline->scope;

	buffer_printf(out, "<small>%s", letter);
	add_text(out, "<bdi>", name_of_file(analysis), "</bdi>");
	if (timeline->header.command[0])
		add_text(out, " · a run of <bdi>", analysis_program(analysis), "</bdi>");
	if (is_dated(timeline))
		buffer_printf(
			out, " · 0 s is %s",
			clock_format(timeline_unix_ns(timeline, timeline->origin_ns), 0).text);
	if (scope->from_ns)
		buffer_printf(out, " · from %s", duration_format(scope->from_ns).text);
	if (scope->to_ns)
		buffer_printf(out, " · to %s", duration_format(scope->to_ns).text);
	if (scope->target_fps)
		buffer_printf(out, " · target %g fps", scope->target_fps);
	if (timeline->header.kernel[0])
		add_text(out, " · Linux ", timeline->header.kernel, "");
	buffer_add(out, "</small>");
}

static void add_head(struct buffer *out, const struct analysis *analyses, int count)
{
	buffer_printf(
		out,
		"<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'/>\n"
		"<meta name='viewport' content='width=device-width,initial-scale=1'/>\n"
		"<meta http-equiv='Content-Security-Policy' "
		"content=\"default-src 'none'; style-src 'unsafe-inline'; script-src '%s'\"/>\n<title>",
		html_script_hash);
	for (int i = 0; i < count; i++)
		add_text(out, "", name_of_file(&analyses[i]), " · ");
	buffer_printf(out,
		      "presentstat</title>\n<style>\n%s</style>\n</head>\n<body>\n"
		      "<header><h1>presentstat</h1>",
		      html_style);
	for (int i = 0; i < count; i++)
		add_source(out, count == 1 ? "" : i ? "B is " : "A is ", &analyses[i]);
	buffer_add(out, "</header>\n");
}

static void add_verdict(struct buffer *out, const char *letter, const struct summary *summary)
{
	const char *health = name_of(health_names, summary->health);
	struct verdict verdict;

	verdict_of(summary, &verdict);
	buffer_printf(out, "<header><h2>%s", letter);
	add_html_text(out, subject_title(summary->subject).text);
	buffer_printf(out, "</h2><span class='health %s'>%s</span></header>\n", health, health);
	add_text(out, "<p class='verdict'>", verdict.seen.text, "</p>\n");
	add_text(out, "<p>", verdict.cause.text, " ");
	add_text(out, "", verdict.advice.text, "</p>\n");
	add_text(out, "<p>", verdict.stages.text, " ");
	add_text(out, "", verdict.skips.text, "</p>\n<ul class='notes'>\n");
	for (int i = 0; i < verdict.note_count; i++)
		add_text(out, "<li>", verdict.notes[i].text, "</li>\n");
	buffer_add(out, "</ul>\n");
}

static void add_figures(struct buffer *out, const struct summary *summary)
{
	struct sentence window = about_window(&summary->subject->facts);

	buffer_add(out, "<dl>\n");
	if (window.text[0])
		add_text(out, "<div><dt>Window</dt><dd><bdi>", window.text, "</bdi></dd></div>\n");
	for (const struct figure *figure = figures; figure->unit; figure++) {
		double value = figure_value(figure, summary);

		if (figure_is_shown(figure, summary))
			buffer_printf(out, "<div><dt>%s</dt><dd%s>%s</dd></div>\n", figure->label,
				      isnan(value) ? " class='unknown'" : "",
				      figure_format(figure, value).text);
	}
	buffer_add(out, "</dl>\n");
}

static void add_cell(struct buffer *out, enum column_kind kind, const struct cell *cell)
{
	/* <bdi> keeps a name's direction marks from reordering its neighbours. */
	if (kind == COLUMN_WORDS)
		add_text(out, "<td class='text'><bdi>", cell->text, "</bdi></td>");
	else if (kind == COLUMN_NUMBERS)
		add_text(out, "<td>", cell->text, "</td>");
	else if (!cell->share)
		buffer_add(out, "<td class='bar'></td>");
	else
		buffer_printf(out, "<td class='bar'><div%s style='width:%.1f%%'></div></td>",
			      cell->marked ? " class='slowest'" : "", 100 * fmin(cell->share, 1));
}

/* Also frees it. */
static void add_table(struct buffer *out, struct table *table)
{
	if (table->count) {
		add_text(out, "<div class='scroll'><h3>", table->title.text,
			 "</h3>\n<table>\n<tr>");
		for (int column = 0; column < table->width; column++)
			add_text(out,
				 table->kinds[column] == COLUMN_WORDS ? "<th class='text'>" :
									"<th>",
				 table->headings[column], "</th>");
		for (size_t i = 0; i < table->count; i++) {
			buffer_add(out, i % table->width ? "" : "</tr>\n<tr>");
			add_cell(out, table->kinds[i % table->width], &table->cells[i]);
		}
		buffer_add(out, "</tr>\n</table></div>\n");
	}
	table_free(table);
}

/* The plot, one of @plots, and its hitches. Returns whether there are any. */
static bool add_frames(struct buffer *out, const struct summary *summary, size_t plots)
{
	const struct subject *subject = summary->subject;
	const struct series *series = subject->user_data;
	bool has_hitches;

	if (!series)
		return false;
	plots = MAX(plots, 1);
	if (series->hitches)
		hitches_settle(series->hitches, subject, MAX(HITCHES_KEPT / plots, LEAST_HITCHES));
	has_hitches = series->hitches && series->hitches->count;
	buffer_add(out, "<div class='frames'>\n");
	plot_write(out, subject);
	zoom_write(out, subject, MAX(PAGE_RUNS / plots, LEAST_RUNS));
	if (has_hitches)
		detail_write(out, summary, series->hitches);
	buffer_add(out, "</div>\n");
	return has_hitches;
}

static size_t count_plots(const struct analysis *analysis)
{
	size_t count = 0;

	for (size_t i = 0; i < analysis->count; i++)
		count += analysis->subjects[i]->listed && analysis->subjects[i]->user_data;
	return count;
}

static void add_subject(struct buffer *out, struct subject *subject, size_t plots)
{
	struct table table = {};
	struct summary summary;
	bool has_hitches;

	summarise(subject, &summary);
	buffer_add(out, "<section>\n");
	add_verdict(out, "", &summary);
	has_hitches = add_frames(out, &summary, plots);
	add_figures(out, &summary);
	buffer_add(out, "<div class='tables'>\n");
	for (list_fn *const *list = lists; *list; list++) {
		(*list)(&summary, &table);
		/* Those that open take the place of the report's few. */
		if (has_hitches && strstr(table.title.text, "were hitches"))
			table_free(&table);
		add_table(out, &table);
	}
	buffer_add(out, "</div></section>\n");
}

static void add_comparison(struct buffer *out, struct analysis analyses[2])
{
	size_t count;
	struct pair *pairs = compare(analyses, &count);

	for (const struct pair *pair = pairs; pair < pairs + count; pair++) {
		struct table table = {};

		add_text(out, "<section>\n<p class='better'>", pair->verdict.text, "</p>\n");
		for (int side = 0; side < 2; side++) {
			if (!pair->sides[side].subject)
				continue;
			add_verdict(out, side ? "B: " : "A: ", &pair->sides[side]);
			add_frames(out, &pair->sides[side], 2 * count);
		}
		if (pair_is_whole(pair))
			pair_list(pair, &table);
		add_table(out, &table);
		buffer_add(out, "</section>\n");
	}
	free(pairs);
}

static void add_remark(struct buffer *out, const char *class, struct sentence sentence)
{
	if (!sentence.text[0])
		return;
	buffer_printf(out, "<section><p class='%s'>", class);
	add_text(out, "", sentence.text, "</p></section>\n");
}

static void add_lacks(struct buffer *out, const char *side, const struct analysis *analysis)
{
	for (int reason = 0; reason < UNMEASURED_REASON_COUNT; reason++) {
		struct sentence lack =
			about_lack(&analysis->lacks, reason, analysis->timeline.origin_ns);

		if (!lack.text[0])
			continue;
		buffer_printf(out, "<section><p class='verdict'>%s", side);
		add_text(out, "", lack.text, "</p></section>\n");
	}
}

static void add_report(struct buffer *out, struct analysis *analysis)
{
	size_t plots = count_plots(analysis);
	struct table windows = {};

	list_windows(analysis, &windows);
	if (windows.count) {
		table_set_title(&windows, "Windows");
		buffer_add(out, "<section>");
		add_table(out, &windows);
		buffer_add(out, "</section>\n");
	}
	add_remark(out, "verdict", about_unseen(analysis));
	for (size_t i = 0; i < analysis->count; i++) {
		if (analysis->subjects[i]->listed)
			add_subject(out, analysis->subjects[i], plots);
	}
	add_remark(out, "notes", about_minor_windows(analysis));
	add_remark(out, "notes", about_machine(&analysis->timeline));
}

void html_page(struct buffer *out, struct analysis *analyses, int count)
{
	add_head(out, analyses, count);
	for (int i = 0; i < count; i++)
		add_lacks(out, count == 1 ? "" : i ? "B: " : "A: ", &analyses[i]);
	if (count == 2)
		add_comparison(out, analyses);
	else
		add_report(out, analyses);
	buffer_add(
		out,
		"<footer>A hitch is a frame that stayed much longer than those around it, and a pause is "
		"a quarter of a second with no frame; amid motion that is a hitch too. In a rest, the program had nothing to draw. The lows are the rates of the slowest 1% and 0.1% of "
		"frames. Latency is from when a frame was handed over to when it was shown. "
		"Made by presentstat " PRESENTSTAT_VERSION ".</footer>\n");
	buffer_printf(out, "<script>%s</script>\n</body>\n</html>\n", html_script);
}
