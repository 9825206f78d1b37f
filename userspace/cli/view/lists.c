// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "cli/analysis/blame.h"
#include "cli/util/duration.h"
#include "cli/view/cause.h"
#include "cli/view/lists.h"
#include "cli/view/sentence.h"

#define CAUSES_LISTED 10

const char *const gap_names[GAP_BINS] = { "0", "1", "2", "3", "4", "5", "6", "7", "8", "9+" };

bool is_dated(const struct timeline *timeline)
{
	return is_known(timeline->origin_ns) &&
	       is_known(timeline_unix_ns(timeline, timeline->origin_ns));
}

double seconds_into(const struct timeline *timeline, int64_t time_ns)
{
	return is_known(timeline->origin_ns) ? (double)(time_ns - timeline->origin_ns) / NS_PER_S :
					       NAN;
}

static void list_gaps(const struct summary *summary, struct table *table)
{
	const int64_t *gaps = summary->subject->gaps;
	int64_t most = 0;

	table_set_title(table, "Gaps between frames");
	table_add_column(table, "refreshes", COLUMN_NUMBERS);
	table_add_column(table, "frames", COLUMN_NUMBERS);
	table_add_column(table, "", COLUMN_BARS);
	for (int bin = 0; bin < GAP_BINS; bin++)
		most = MAX(most, gaps[bin]);
	for (int bin = 0; bin < GAP_BINS; bin++) {
		if (!gaps[bin])
			continue;
		table_add(table, "%s", gap_names[bin]);
		table_add(table, "%" PRId64, gaps[bin]);
		table_add_bar(table, (double)gaps[bin] / most, false);
	}
}

static void add_charges(struct table *table, const struct frame *frame)
{
	enum link waited_for = link_of_pause(frame);
	struct sentence charges = {};

	for (enum link link = 0; link < LINK_COUNT; link++) {
		if (frame->missed[link])
			say(&charges, "%s%s %" PRId64, charges.text[0] ? ", " : "",
			    links[link].word, frame->missed[link]);
	}
	if (!charges.text[0] && frame->time.kind == TIME_PAUSED &&
	    frame->submitter == LINK_COMPOSITOR && waited_for != LINK_COUNT)
		say(&charges, "- (waited for the %s)", links[waited_for].key);
	table_add(table, "%s", charges.text[0] ? charges.text : "-");
}

static void list_worst(const struct summary *summary, const struct worst *worst, const char *title,
		       bool charged, struct table *table)
{
	const struct timeline *timeline = summary->subject->timeline;
	const struct motion *motion = &summary->subject->motion;
	bool has_causes = false;

	for (int i = 0; charged && i < worst->kept; i++)
		has_causes |= motion_cause_of(motion, &worst->frames[i]).cause;
	table_set_title(table, worst->count > worst->kept ? "%s, the %d longest of %" PRId64 : "%s",
			title, worst->kept, worst->count);
	table_add_column(table, "ended at", COLUMN_NUMBERS);
	if (is_dated(timeline))
		table_add_column(table, "by the clock", COLUMN_NUMBERS);
	table_add_column(table, "took", COLUMN_NUMBERS);
	if (charged)
		table_add_column(table, "missed refreshes", COLUMN_WORDS);
	if (!subject_is_window(summary->subject))
		table_add_column(table, "process", COLUMN_WORDS);
	if (has_causes)
		table_add_column(table, "cause", COLUMN_WORDS);
	for (const struct frame *frame = worst->frames;
	     frame && frame < worst->frames + worst->kept; frame++) {
		int64_t time_ns = frame->present.display_ns;

		table_add(table, is_known(timeline->origin_ns) ? "%.3f s" : "-",
			  seconds_into(timeline, time_ns));
		if (is_dated(timeline))
			table_add(table, "%s",
				  clock_format(timeline_unix_ns(timeline, time_ns), 3).text);
		table_add(table, "%.2f ms", (double)frame->interval_ns / NS_PER_MS);
		if (charged)
			add_charges(table, frame);
		if (!subject_is_window(summary->subject))
			table_add(table, "%s", process_title(&frame->present.process).text);
		if (has_causes)
			table_add(table, "%s", cause_in_brief(motion_cause_of(motion, frame)).text);
	}
}

static void list_causes(const struct summary *summary, struct table *table)
{
	const struct causes *causes = &summary->subject->motion.causes;
	bool any = false;

	table_set_title(table, "Causes, the costliest first");
	table_add_column(table, "lost", COLUMN_NUMBERS);
	table_add_column(table, "hitches", COLUMN_NUMBERS);
	table_add_column(table, "link", COLUMN_WORDS);
	table_add_column(table, "cause", COLUMN_WORDS);
	for (size_t i = 0; i < causes->count; i++)
		any |= is_news(&causes->at[i].finding);
	for (size_t i = 0; any && i < MIN(causes->count, CAUSES_LISTED); i++) {
		const struct cause_row *row = &causes->at[i];

		table_add(table, "%.0f ms", row->lost_ns / NS_PER_MS);
		table_add(table, "%.0f", row->hitches);
		table_add(table, "%s", row->link == LINK_COUNT ? "-" : links[row->link].word);
		table_add(table, "%s", cause_in_brief(row->finding).text);
	}
}

static void list_hitches(const struct summary *summary, struct table *table)
{
	list_worst(summary, &summary->subject->motion.hitches, "Frames that were hitches", true,
		   table);
}

static void list_pauses(const struct summary *summary, struct table *table)
{
	list_worst(summary, &summary->subject->motion.pauses, "Pauses", true, table);
}

static void list_stalls(const struct summary *summary, struct table *table)
{
	list_worst(summary, &summary->subject->stalls, "Stalls", false, table);
}

void list_stages(const struct summary *summary, struct table *table)
{
	static const char *const headings[] = { "frames", "median", "",		"95%",
						"99%",	  "max",    "in worst", "" };
	const struct spread *stages = summary->sent.stages;
	const struct sent *sent = &summary->subject->sent;
	enum stage of_worst = sent_frame_slowest(&sent->worst);
	double most_median = 0;

	table_set_title(table,
			sent->reporter.comm[0] || sent->reporter.pid ?
				"Stages of sending, as reported by %s" :
				"Stages of sending",
			process_title(&sent->reporter).text);
	table_add_column(table, "in ms", COLUMN_WORDS);
	for (size_t i = 0; i < COUNT_OF(headings); i++)
		table_add_column(table, headings[i],
				 headings[i][0] ? COLUMN_NUMBERS : COLUMN_SMALL_BARS);
	for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
		most_median = fmax(most_median, stages[stage].p50);
	for (enum stage stage = 0; stage < TIMED_COUNT; stage++) {
		double worst_ns =
			sent_frame_has(&sent->worst, stage) ? sent->worst.stage_ns[stage] : NAN;
		bool whole = stage >= STAGE_COUNT;

		/* Send stop stands in only for frames whose completion was not measured. */
		if (stages[stage].count <=
		    (stage == WHOLE_TO_SEND_STOP ? stages[WHOLE_TO_SEND_COMPLETE].count : 0))
			continue;
		table_add(table, "%s", stage_name(&sent->drivers, stage).label);
		table_add(table, "%.0f", stages[stage].count);
		table_add_real(table, stages[stage].p50);
		table_add_bar(table, whole ? 0 : stages[stage].p50 / most_median,
			      stage == summary->sent.slowest);
		table_add_real(table, stages[stage].p95);
		table_add_real(table, stages[stage].p99);
		table_add_real(table, stages[stage].max);
		table_add_real(table, worst_ns / NS_PER_MS);
		table_add_bar(table, whole ? 0 : worst_ns / sent->worst.stage_ns[of_worst],
			      stage == of_worst);
	}
}

list_fn *const lists[] = { list_causes, list_stalls, list_hitches, list_pauses,
			   list_gaps,	list_stages, NULL };

struct standing {
	const struct subject *subject;
	enum health health;
	double off_pace, fps;
	size_t place;
};

/* What was not judged may be anything, so it comes before what was smooth. */
static int worst_first(const void *one, const void *other)
{
	static const int gravity[] = {
		[HEALTH_UNKNOWN] = 1, [HEALTH_UNEVEN] = 2, [HEALTH_STUTTERING] = 3
	};
	const struct standing *a = one, *b = other;

	return gravity[b->health] - gravity[a->health]				 ?:
		       (a->off_pace < b->off_pace) - (a->off_pace > b->off_pace) ?:
		       (a->place > b->place) - (a->place < b->place);
}

void list_windows(const struct analysis *analysis, struct table *table)
{
	struct standing *standings = must(calloc(analysis->count + 1, sizeof(*standings)));
	size_t count = 0;

	for (size_t i = 0; i < analysis->count; i++) {
		struct subject *subject = analysis->subjects[i];
		struct summary summary;

		if (!subject->listed || !subject_is_window(subject))
			continue;
		summarise(subject, &summary);
		standings[count++] =
			(struct standing){ subject, summary.health,
					   summary.health ? summary.off_pace_ms_per_s : NAN,
					   summary.fps, i };
	}
	qsort(standings, count, sizeof(*standings), worst_first);
	table_add_column(table, "health", COLUMN_WORDS);
	table_add_column(table, "fps", COLUMN_NUMBERS);
	table_add_column(table, "ms/s off its pace", COLUMN_NUMBERS);
	table_add_column(table, "window, the worst first", COLUMN_WORDS);
	for (const struct standing *each = standings; count > 1 && each < standings + count;
	     each++) {
		table_add(table, "%s",
			  each->health ? name_of(health_names, each->health) : "not judged");
		table_add_real(table, each->fps);
		table_add_real(table, each->off_pace);
		table_add(table, "%s", subject_title(each->subject).text);
	}
	free(standings);
}
