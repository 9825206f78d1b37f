// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "cli/cmd/top/board.h"
#include "cli/event/keys.h"
#include "cli/util/buffer.h"
#include "cli/util/duration.h"
#include "cli/view/glance.h"
#include "cli/view/json.h"
#include "cli/view/lack.h"

/* Well over the 10 s at which DRM polls, so that a probe that recurs stays on the screen. */
#define PROBE_SHOWN_NS (60 * NS_PER_S)

static struct monitor *find_monitor(struct board *board, const struct subject_id *id)
{
	for (size_t i = 0; i < board->count; i++) {
		if (same_subject(&board->monitors[i].id, id))
			return &board->monitors[i];
	}
	board->monitors =
		array_grow(board->monitors, board->count, &board->capacity, sizeof(struct monitor));
	monitor_init(&board->monitors[board->count], id, &board->card);
	board->monitors[board->count].probes = &board->probes;
	return &board->monitors[board->count++];
}

/* @gone is a window, or a card. */
static void remove_monitors(struct board *board, const struct subject_id *gone)
{
	size_t kept = 0;

	for (size_t i = 0; i < board->count; i++) {
		const struct subject_id *id = &board->monitors[i].id;

		if (gone->kind == SUBJECT_CARD ?
			    id->kind == SUBJECT_DISPLAY && id->card == gone->card :
			    same_subject(id, gone))
			monitor_free(&board->monitors[i]);
		else
			board->monitors[kept++] = board->monitors[i];
	}
	board->count = kept;
}

static void add_unmeasured(struct board *board, const struct unmeasured *unmeasured,
			   int64_t until_ns)
{
	lacks_add(&board->lacks, unmeasured, until_ns);
	board->lack_shown_ns[unmeasured->reason] = 0;
}

/* A loss can come together with the close, and would then never be shown. */
static void close_window(struct board *board, const struct event *event)
{
	int64_t lost = monitor_lost_frames(find_monitor(board, &event->subject));

	if (lost)
		add_unmeasured(board, &(struct unmeasured){ UNMEASURED_OVERRUN, lost, 1, UNKNOWN },
			       event->time_ns);
	remove_monitors(board, &event->subject);
}

const char *board_add(void *data, const struct event *event)
{
	struct board *board = data;

	if (event->kind == EVENT_HEADER)
		board->header = event->header;
	else if (event->kind == EVENT_UNMEASURED)
		add_unmeasured(board, &event->unmeasured, event->time_ns);
	else if (event->kind == EVENT_CARD)
		memcpy(&board->card, event, event_types[EVENT_CARD].size);
	else if (event->kind == EVENT_PROBE)
		recent_probes_add(&board->probes, event);
	else if (event->kind == EVENT_CARD_REMOVED)
		remove_monitors(board, &event->subject);
	else if (event->kind == EVENT_WINDOW_STATE && event->state.state == WINDOW_CLOSED)
		close_window(board, event);
	else if (event->kind != EVENT_END)
		monitor_add(find_monitor(board, &event->subject), event);
	return NULL;
}

void board_reset(struct board *board)
{
	board->lacks = (struct lacks){};
	recent_probes_clear(&board->probes);
	for (size_t i = 0; i < board->count; i++)
		monitor_reset(&board->monitors[i]);
}

bool board_is_settled(const struct board *board)
{
	for (size_t i = 0; i < board->count; i++) {
		if (!board->monitors[i].settled)
			return false;
	}
	return true;
}

static bool is_minor(const struct board *board, const struct monitor *monitor)
{
	for (size_t i = 0; i < board->count && !monitor->has_lost; i++) {
		if (gives_way(monitor->rank, board->monitors[i].rank))
			return true;
	}
	return false;
}

/* A loss may be noticed long after it happened, so its time on the screen counts from then. */
static void forget_old_lacks(struct board *board, int64_t now_ns)
{
	for (int reason = 0; reason < UNMEASURED_REASON_COUNT; reason++) {
		int64_t *shown_ns = &board->lack_shown_ns[reason];

		*shown_ns = *shown_ns ?: now_ns;
		if (now_ns - *shown_ns > MONITOR_RECENT_NS)
			board->lacks.of[reason] = (struct lack){};
	}
}

static void draw_lacks(struct board *board, struct page *page, int64_t now_ns)
{
	forget_old_lacks(board, now_ns);
	for (int reason = 0; reason < UNMEASURED_REASON_COUNT; reason++) {
		if (!board->lacks.of[reason].any)
			continue;
		page_add(page, TONE_WARNING, "%s", about_lack(&board->lacks, reason, UNKNOWN).text);
		page_fold(page, 0);
	}
}

static void draw_last_probe(const struct board *board, struct page *page, int64_t now_ns)
{
	const struct event *event = recent_probes_last(&board->probes);
	const struct timeline timeline = { .header = board->header };
	const struct probe *probe;

	if (!event || now_ns - event->time_ns > PROBE_SHOWN_NS)
		return;
	probe = &event->probe;
	/* Of a stranger's probe, the module gives only the part that was waited for. */
	page_add(page, TONE_PLAIN, "At %s, %s probed %s for %s%s, %s.",
		 clock_format(timeline_unix_ns(&timeline, event->time_ns), 0).text,
		 probe->process.pid ? process_title(&probe->process).text : "the kernel",
		 probe->connector, probe->process.pid ? "" : "at least ",
		 duration_format(event->time_ns - probe->from_ns).text,
		 probe->held_up > 0 ? "and held up a commit" : "before its own commit");
	page_fold(page, 0);
}

/* Returns how many it added. */
static size_t list_panels(const struct board *board, struct panel **panels, enum subject_kind kind,
			  bool active)
{
	size_t count = 0;

	for (struct monitor *monitor = board->monitors; monitor < board->monitors + board->count;
	     monitor++) {
		if (monitor->id.kind == kind && monitor->active == active &&
		    !is_minor(board, monitor))
			panels[count++] = &monitor->panel;
	}
	return count;
}

static bool show_panels(const struct board *board, struct page *page)
{
	struct panel **panels = must(calloc(board->count, sizeof(void *)));
	size_t count = 0, off;
	bool all = true;

	count += list_panels(board, panels + count, SUBJECT_WINDOW, true);
	count += list_panels(board, panels + count, SUBJECT_DISPLAY, true);
	count += list_panels(board, panels + count, SUBJECT_WINDOW, false);
	panels_fit(panels, count,
		   board->rows ? board->rows - MIN(page->count, board->rows) : SIZE_MAX);
	/* A card has several CRTCs that are off, and nothing makes way for those. */
	off = list_panels(board, panels + count, SUBJECT_DISPLAY, false);
	panels_fit(panels + count, off, 0);
	for (size_t i = 0; i < count + off; i++)
		all &= panel_show(panels[i], page);
	free(panels);
	return all;
}

bool board_draw(struct board *board, struct page *page, int64_t now_ns)
{
	struct judgement judgement;

	draw_lacks(board, page, now_ns);
	draw_last_probe(board, page, now_ns);
	if (!board->count) {
		page_add(
			page, TONE_WARNING,
			"No CRTC to show. Waiting for a card, for the module to be loaded, or for a window.");
		page_fold(page, 0);
		return true;
	}
	for (struct monitor *monitor = board->monitors; monitor < board->monitors + board->count;
	     monitor++) {
		if (!monitor_is_due(monitor, now_ns) && monitor->panel.width == page->width)
			continue;
		monitor_judge(monitor, &board->header, board->target_fps, now_ns, &judgement);
		panel_draw(&monitor->panel, &judgement.summary, page->width);
		analysis_free(&judgement.analysis);
	}
	return show_panels(board, page);
}

/* To be the subject of the line. The later is the stronger. */
enum claim {
	CLAIM_NONE,
	CLAIM_HIDDEN_WINDOW,
	CLAIM_IDLE_DISPLAY,
	CLAIM_DISPLAY,
	CLAIM_WINDOW,
	CLAIM_MOVING_DISPLAY,
	CLAIM_STUTTERING_DISPLAY,
	CLAIM_MOVING_WINDOW,
	CLAIM_STUTTERING_WINDOW
};

/* A game that freezes keeps its claim for a while, so that the line tells of the freeze. */
static enum claim claim_of(const struct monitor *monitor, int64_t now_ns)
{
	bool is_window = monitor->id.kind == SUBJECT_WINDOW;
	bool is_recent = now_ns - monitor->latest_ns < MONITOR_RECENT_NS || monitor->is_stalled;

	if (!monitor->active)
		return is_window ? CLAIM_HIDDEN_WINDOW : CLAIM_NONE;
	if (is_recent && monitor->health == HEALTH_STUTTERING)
		return is_window ? CLAIM_STUTTERING_WINDOW : CLAIM_STUTTERING_DISPLAY;
	if (is_recent && monitor->health)
		return is_window ? CLAIM_MOVING_WINDOW : CLAIM_MOVING_DISPLAY;
	if (is_window)
		return CLAIM_WINDOW;
	return monitor->has_frames ? CLAIM_DISPLAY : CLAIM_IDLE_DISPLAY;
}

/* Of equals it takes the newest, as a game is beside its launcher. Rates would swap the two about.
 */
static struct sentence choose_line(const struct board *board, int64_t now_ns)
{
	struct sentence line = { "nothing to measure" };
	enum claim strongest = CLAIM_NONE;

	for (size_t i = board->count; i--;) {
		const struct monitor *monitor = &board->monitors[i];

		if (claim_of(monitor, now_ns) > strongest && !is_minor(board, monitor)) {
			strongest = claim_of(monitor, now_ns);
			line = monitor->line;
		}
	}
	for (int reason = 0; reason < UNMEASURED_REASON_COUNT; reason++) {
		if (board->lacks.of[reason].any) {
			say(&line, "; frames unmeasured");
			break;
		}
	}
	return line;
}

static void judge_for_line(const struct board *board, struct monitor *monitor, int64_t now_ns,
			   struct judgement *judgement)
{
	monitor_judge(monitor, &board->header, board->target_fps, now_ns, judgement);
	monitor->line = glance_line(
		&judgement->summary,
		now_ns - monitor->latest_ns >= FINAL_PAUSE_NS ? monitor->latest_ns : UNKNOWN);
}

struct sentence board_line(struct board *board, int64_t now_ns)
{
	struct judgement judgement;

	forget_old_lacks(board, now_ns);
	for (size_t i = 0; i < board->count; i++) {
		if (!monitor_is_due(&board->monitors[i], now_ns))
			continue;
		judge_for_line(board, &board->monitors[i], now_ns, &judgement);
		analysis_free(&judgement.analysis);
	}
	return choose_line(board, now_ns);
}

/* Each subject has an analysis of its own, so they are added to the report of one that has none. */
static json_object *new_empty_report(const struct board *board, int64_t now_ns)
{
	struct analysis analysis;
	json_object *report;

	analysis_init(&analysis, &(struct scope){ .target_fps = board->target_fps }, NULL);
	analysis.timeline.header = board->header;
	analysis.timeline.truncated = false;
	analysis.lacks = board->lacks;
	report = json_report(&analysis);
	put_int(report, "unix_ms", timeline_unix_ns(&analysis.timeline, now_ns) / NS_PER_MS);
	analysis_free(&analysis);
	return report;
}

json_object *board_json(struct board *board, int64_t now_ns)
{
	struct judgement judgement;
	json_object *report, *item;

	forget_old_lacks(board, now_ns);
	report = new_empty_report(board, now_ns);
	/* Also those that have settled: their words stay, but their times go on. */
	for (struct monitor *monitor = board->monitors; monitor < board->monitors + board->count;
	     monitor++) {
		judge_for_line(board, monitor, now_ns, &judgement);
		item = json_subject(judgement.analysis.subjects[0]);
		put_real(item, "since_frame_s",
			 is_known(monitor->latest_ns) ?
				 (double)MAX(now_ns - monitor->latest_ns, 0) / NS_PER_S :
				 NAN);
		append(json_object_object_get(
			       report, monitor->id.kind == SUBJECT_WINDOW ? "windows" : "crtcs"),
		       item);
		analysis_free(&judgement.analysis);
	}
	put_string(report, "line", choose_line(board, now_ns).text);
	return report;
}

void board_free(struct board *board)
{
	for (size_t i = 0; i < board->count; i++)
		monitor_free(&board->monitors[i]);
	free(board->monitors);
	recent_probes_clear(&board->probes);
}
