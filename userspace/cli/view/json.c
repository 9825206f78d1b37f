// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "cli/analysis/blame.h"
#include "cli/event/names.h"
#include "cli/util/buffer.h"
#include "cli/view/cause.h"
#include "cli/view/compare.h"
#include "cli/view/json.h"
#include "cli/view/lack.h"
#include "cli/view/lists.h"

static double to_ms(int64_t ns)
{
	return (double)ns / NS_PER_MS;
}

static void put_process(json_object *object, const struct process *process)
{
	put_int_if(object, "pid", process->pid, process->pid);
	put_string(object, "comm", process->comm);
}

static void put_time(json_object *object, const struct timeline *timeline, int64_t time_ns)
{
	int64_t unix_ns = timeline_unix_ns(timeline, time_ns);

	put_real(object, "time_s", seconds_into(timeline, time_ns));
	put_int_if(object, "unix_ms", is_known(unix_ns), unix_ns / NS_PER_MS);
}

static void put_spread(json_object *parent, const char *key, const struct spread *spread)
{
	json_object *object = spread->count ? new_object() : NULL;

	put(parent, key, object);
	if (!object)
		return;
	put_int(object, "frames", (int64_t)spread->count);
	put_real(object, "mean", spread->mean);
	put_real(object, "p50", spread->p50);
	put_real(object, "p95", spread->p95);
	put_real(object, "p99", spread->p99);
	put_real(object, "max", spread->max);
}

/* A figure whose parent is null or absent does not apply. */
static void put_figure(json_object *object, const struct figure *figure, double value)
{
	const char *dot = strchr(figure->key, '.'), *key = dot ? dot + 1 : figure->key;

	if (dot)
		object = json_object_object_get(object, strndupa(figure->key, dot - figure->key));
	if (!object)
		return;
	if (figure->unit->decimals || value != floor(value) || fabs(value) > 0x1p62)
		put_real(object, key, value);
	else
		put_int(object, key, (int64_t)value);
}

static void put_figures(json_object *object, const struct summary *summary)
{
	put_object(object, "missed");
	put_object(object, "frame_time_ms");
	put_object(object, "latency_ms");
	if (!subject_is_window(summary->subject))
		put(object, "damage_pixels", isnan(summary->damage_frames) ? NULL : new_object());
	if (!isnan(summary->grabbed))
		put_object(object, "grabs");
	if (!isnan(summary->sent.reports))
		put_object(object, "sent");
	for (const struct figure *figure = figures; figure->unit; figure++) {
		if (figure->key && figure_applies(figure, summary))
			put_figure(object, figure, figure_value(figure, summary));
	}
}

/* It has the keys that the subject's own has. */
static void put_missed(json_object *item, const struct frame *frame, const struct summary *summary,
		       json_object *of_subject)
{
	json_object *missed = put_object(item, "missed");

	for (enum link link = 0; link < LINK_COUNT; link++) {
		if (json_object_object_get_ex(of_subject, links[link].key, NULL))
			put_int_if(missed, links[link].key, !isnan(summary->missed[link]),
				   frame->missed[link]);
	}
	if (frame->submitter == LINK_COMPOSITOR && frame->time.kind == TIME_PAUSED)
		put_string(item, "waited_for", links[link_of_pause(frame)].key);
}

static void put_cause(json_object *object, const struct finding *finding)
{
	put_string(object, "cause", cause_words[finding->cause].key);
	put_string(object, "who", who_of(finding).text);
}

static void put_causes(json_object *object, const struct causes *causes)
{
	json_object *array = new_array(), *item;

	for (const struct cause_row *row = causes->at; row < causes->at + causes->count; row++) {
		append(array, item = new_object());
		put_cause(item, &row->finding);
		put_string(item, "link", links[row->link].key);
		put_int(item, "hitches", (int64_t)row->hitches);
		put_real(item, "lost_ms", row->lost_ns / NS_PER_MS);
	}
	put(object, "causes", array);
}

static void put_worst(json_object *object, const char *key, const struct worst *worst,
		      const struct summary *summary)
{
	json_object *array = new_array();

	for (const struct frame *frame = worst->frames;
	     frame && frame < worst->frames + worst->kept; frame++) {
		bool is_stall = worst == &summary->subject->stalls;
		struct finding finding = is_stall ?
						 (struct finding){} :
						 motion_cause_of(&summary->subject->motion, frame);
		json_object *item = new_object();

		append(array, item);
		put_int_if(item, "id", frame->present.id, frame->present.id);
		put_time(item, summary->subject->timeline, frame->present.display_ns);
		put_real(item, is_stall ? "open_ms" : "frame_time_ms", to_ms(frame->interval_ns));
		put_process(item, &frame->present.process);
		if (is_stall)
			continue;
		put_int(item, "display_ns", frame->present.display_ns);
		put_int_if(item, "gap", is_known(frame->gap), frame->gap);
		put_real(item, "lost_ms", to_ms(frame->time.lost_ns));
		put_missed(item, frame, summary, json_object_object_get(object, "missed"));
		put_cause(item, &finding);
		if (frame->grab_wait_ns)
			put_real(item, "grabber_ms", to_ms(frame->grab_wait_ns));
	}
	put(object, key, array);
}

static void put_when(json_object *object, const struct summary *summary)
{
	const struct subject *subject = summary->subject;
	const struct tally *slowdown = &subject->motion.paces.slowdown;
	const struct spell *spell = &summary->worst_spell;
	json_object *item = spell->count ? new_object() : NULL;

	put_real(object, "period_s",
		 summary->period_ns ? (double)summary->period_ns / NS_PER_S : NAN);
	put(object, "worst_spell", item);
	if (item) {
		put_time(item, subject->timeline, spell->from_ns);
		put_real(item, "duration_s", spell->ns / NS_PER_S);
		put_real(item, "share", spell->ns / subject->motion.faults.motion_ns);
		put_int(item, "breaks", (int64_t)spell->count);
		put_real(item, "lost_ms_per_s", 1000 * spell->lost_ns / spell->ns);
	}
	item = slowdown->ns ? new_object() : NULL;
	put(object, "slowdown", item);
	if (item) {
		put_time(item, subject->timeline, slowdown->from_ns);
		put_real(item, "fps", slowdown->frames * NS_PER_S / slowdown->ns);
	}
}

static void put_grabs(json_object *object, const struct summary *summary)
{
	const struct grabs *grabs = &summary->subject->grabs;
	bool by_grabber = 2 * grabs->longest_frame_wait_ns >= grabs->longest_frame_ns;

	put_spread(object, "submit_to_grab_ms", &summary->latency);
	put_string(object, "longest_frame_held_by",
		   !grabs->longest_frame_ns ? NULL :
		   by_grabber		    ? "grabber" :
					      "compositor");
}

static json_object *new_worst_sent(const struct subject *subject)
{
	const struct sent *sent = &subject->sent;
	json_object *object = new_object(), *stages;

	put_int(object, "id", sent->worst.id);
	put_time(object, subject->timeline, sent_frame_start_ns(&sent->worst));
	put_real(object, "total_ms", to_ms(sent_frame_length_ns(&sent->worst)));
	put_string(object, "slowest_stage",
		   stage_name(&sent->drivers, sent_frame_slowest(&sent->worst)).key);
	stages = put_object(object, "stages_ms");
	for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
		if (sent_frame_has(&sent->worst, stage))
			put_real(stages, stage_name(&sent->drivers, stage).key,
				 to_ms(sent->worst.stage_ns[stage]));
	}
	return object;
}

static void put_sent(json_object *object, const struct summary *summary,
		     const struct verdict *verdict)
{
	const struct sent *sent = &summary->subject->sent;
	const struct spread *spreads = summary->sent.stages;
	json_object *stages = put_object(object, "stages_ms");
	enum stage slowest = summary->sent.slowest;

	for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
		if (spreads[stage].count)
			put_spread(stages, stage_name(&sent->drivers, stage).key, &spreads[stage]);
	}
	put_spread(object, "commit_to_send_stop_ms", &spreads[WHOLE_TO_SEND_STOP]);
	put_spread(object, "commit_to_send_complete_ms", &spreads[WHOLE_TO_SEND_COMPLETE]);
	put_process(object, &sent->reporter);
	put_string(object, "verdict", verdict->stages.text);
	put_string(object, "slowest_stage",
		   slowest == STAGE_COUNT ? NULL : stage_name(&sent->drivers, slowest).key);
	put(object, "worst_frame", sent->worst.id ? new_worst_sent(summary->subject) : NULL);
}

static void put_verdict(json_object *object, const struct summary *summary,
			const struct verdict *verdict)
{
	json_object *notes = new_array();

	put_string(object, "health", name_of(health_names, summary->health));
	put_string(object, "verdict", verdict_in_one(verdict).text);
	for (int i = 0; i < verdict->note_count; i++)
		append(notes, new_string(verdict->notes[i].text));
	put(object, "notes", notes);
}

static json_object *new_id(const struct subject *subject)
{
	json_object *object = new_object();

	if (!subject_is_window(subject))
		put_int(object, "card", subject->id.card);
	put_int(object, subject_is_window(subject) ? "window" : "crtc", subject->id.number);
	return object;
}

static const char *kind_of_times(const struct subject *subject)
{
	if (subject->exact_frames == subject->frames)
		return "exact";
	if (subject->inferred_frames == subject->frames)
		return "inferred";
	return subject->exact_frames || subject->inferred_frames ? "mixed" : "reported";
}

static void put_window(json_object *object, const struct subject *subject)
{
	const struct window_facts *facts = &subject->facts;

	put_process(object, &facts->process);
	put_string(object, "title", facts->title);
	put_string(object, "protocol", name_of(protocol_names, facts->protocol));
	put_string(object, "compositor", facts->compositor);
	put_int_if(object, "width", facts->width, facts->width);
	put_int_if(object, "height", facts->height, facts->height);
	put_bool(object, "subsurface", facts->subsurface);
	put_string(object, "times", subject->frames ? kind_of_times(subject) : NULL);
}

static void put_display(json_object *object, const struct subject *subject)
{
	put_string(object, "driver", subject->driver);
	put_string(object, "connector", subject->main_display.connector);
	put_string(object, "clock", name_of(clock_names, subject->main_display.clock));
}

json_object *json_subject(struct subject *subject)
{
	json_object *object = new_id(subject), *gaps;
	struct summary summary;
	struct verdict verdict;

	summarise(subject, &summary);
	verdict_of(&summary, &verdict);
	(subject_is_window(subject) ? put_window : put_display)(object, subject);
	put_verdict(object, &summary, &verdict);
	put_figures(object, &summary);
	put_when(object, &summary);
	put_causes(object, &subject->motion.causes);
	gaps = put_object(object, "gaps");
	for (int bin = 0; bin < GAP_BINS; bin++)
		put_int(gaps, gap_names[bin], subject->gaps[bin]);
	if (!isnan(summary.grabbed))
		put_grabs(json_object_object_get(object, "grabs"), &summary);
	if (!isnan(summary.sent.reports))
		put_sent(json_object_object_get(object, "sent"), &summary, &verdict);
	put_worst(object, "worst_frames", &subject->motion.longest, &summary);
	put_worst(object, "worst_cadence_breaks", &subject->motion.hitches, &summary);
	put_worst(object, "worst_pauses", &subject->motion.pauses, &summary);
	put_worst(object, "worst_stalls", &subject->stalls, &summary);
	return object;
}

static void put_lacks(json_object *object, const struct analysis *analysis)
{
	json_object *array = new_array(), *item;

	for (int reason = 0; reason < UNMEASURED_REASON_COUNT; reason++) {
		const struct lack *lack = &analysis->lacks.of[reason];

		if (!lack->any)
			continue;
		append(array, item = new_object());
		put_string(item, "reason", name_of(unmeasured_names, reason));
		put_int_if(item, "frames", lack->frames || !lack->uncounted, lack->frames);
		put_int_if(item, "windows", lack->windows || !lack->uncounted, lack->windows);
		put_bool(item, "at_least", lack->uncounted);
		put_string(item, "note",
			   about_lack(&analysis->lacks, reason, analysis->timeline.origin_ns).text);
	}
	put(object, "unmeasured", array);
	item = put_object(object, "forgotten");
	put_int(item, "windows", analysis->forgotten_windows);
	put_int(item, "frames", analysis->forgotten_frames);
}

json_object *json_report(struct analysis *analysis)
{
	json_object *object = new_object(), *crtcs = new_array(), *windows = new_array();

	for (size_t i = 0; i < analysis->count; i++)
		append(subject_is_window(analysis->subjects[i]) ? windows : crtcs,
		       json_subject(analysis->subjects[i]));
	put(object, "crtcs", crtcs);
	put(object, "windows", windows);
	if (analysis->unseen)
		put_string(object, "unseen", about_unseen(analysis).text);
	if (analysis->left_running[0])
		put_string(object, "left_running", analysis->left_running);
	put_lacks(object, analysis);
	put_real(object, "target_fps", analysis->timeline.scope.target_fps ?: NAN);
	put_bool(object, "truncated", analysis->timeline.truncated);
	return object;
}

static json_object *new_pair(const struct pair *pair)
{
	static const char *const better[] = {
		[BETTER_A] = "a", [BETTER_B] = "b", [BETTER_NEITHER] = "neither"
	};
	json_object *object = new_object(), *change;

	put(object, "a", new_id(pair->sides[0].subject));
	put(object, "b", new_id(pair->sides[1].subject));
	put_string(object, "better", better[pair->contest.better]);
	put_bool(object, "b_is_worse", pair->contest.b_is_worse);
	put_string(object, "verdict", pair->verdict.text);
	change = put_object(object, "change");
	for (const struct figure *figure = figures; figure->unit; figure++) {
		if (pair_has_figure(pair, figure))
			put_real(change, figure->change_key,
				 figure_compared(figure, &pair->sides[1]) -
					 figure_compared(figure, &pair->sides[0]));
	}
	return object;
}

json_object *json_comparison(struct analysis analyses[2])
{
	json_object *object = new_object(), *array = new_array();
	size_t count;
	struct pair *pairs = compare(analyses, &count);

	for (size_t i = 0; i < count && pair_is_whole(&pairs[i]); i++)
		append(array, new_pair(&pairs[i]));
	put(object, "a", json_report(&analyses[0]));
	put(object, "b", json_report(&analyses[1]));
	put(object, "pairs", array);
	free(pairs);
	return object;
}
