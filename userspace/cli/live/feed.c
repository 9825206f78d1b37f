// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <sys/param.h>
#include <time.h>

#include "cli/event/keys.h"
#include "cli/live/activity.h"
#include "cli/live/feed.h"
#include "cli/live/probes.h"
#include "cli/live/track.h"
#include "cli/util/machine.h"
#include "cli/util/message.h"
#include "cli/util/text.h"
#include "common/units.h"

#define COPY(to, from) text_copy(to, sizeof(to), from)

struct fed_crtc {
	struct track track;
	bool sampled;
	struct presentstat_stats first;
	struct presentstat_stats given;
};

struct fed_card {
	struct feed *feed;
	int64_t from_ns;
	struct given_probes probes;
	/* In the order of the card's. */
	struct fed_crtc crtcs[];
};

static void init_for(struct event *event, enum event_kind kind, const struct card *card,
		     uint32_t crtc_id)
{
	event_init(event, kind);
	event->subject.card = card->info->card;
	event->subject.number = crtc_id;
}

static int64_t unix_time_ns(int64_t monotonic_ns)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec - (presentstat_now_ns() - monotonic_ns);
}

void feed_header(struct feed *feed, const struct card *cards, int64_t start_ns, int64_t since_ns,
		 const char *command)
{
	const char *drivers[CARDS_MAX + 1] = {}, **driver = drivers;
	struct utsname system = {};
	struct event event;

	event_init(&event, EVENT_HEADER);
	uname(&system);
	for (const struct card *card = cards; card; card = card->next)
		*driver++ = card->info->driver;
	COPY(event.header.kernel, system.release);
	COPY(event.header.machine, system.machine);
	COPY(event.header.cpu, machine_cpu().text);
	COPY(event.header.clock_source, machine_clock_source().text);
	event.header.cpus = MAX(sysconf(_SC_NPROCESSORS_ONLN), 0);
	COPY(event.header.module_version, cards ? cards->info->version : "");
	COPY(event.header.tool_version, PRESENTSTAT_VERSION);
	COPY(event.header.command, command);
	event.header.format = RECORDING_FORMAT;
	event.header.drivers = drivers;
	event.header.start_ns = start_ns;
	event.header.start_unix_ns = unix_time_ns(start_ns);
	event.header.since_ns = since_ns ?: UNKNOWN;
	feed->sink(feed->data, &event);
}

static const char *give(void *data, const struct event *event)
{
	struct feed *feed = data;

	flips_add(&feed->flips, event);
	return feed->windows_only ? NULL : feed->sink(feed->data, event);
}

static void sample_crtc(struct card *card, struct fed_crtc *crtc, bool last)
{
	struct feed *feed = card->fed->feed;
	struct presentstat_sample sample;
	const struct presentstat_stats *stats = &sample.stats;
	struct event event;

	/* This fails only on a card that is gone or denied, which the watch reports. */
	if (!card_is_supported(card) ||
	    presentstat_get_sample(card->handle, crtc->track.queried.crtc_id, &sample))
		return;
	if (!crtc->sampled)
		crtc->first = crtc->given = *stats;
	crtc->sampled = true;
	if (!last && stats->cursor_moves == crtc->given.cursor_moves &&
	    activity_of(true, stats) != ACTIVITY_STALLED)
		return;
	crtc->given = *stats;

	init_for(&event, EVENT_COUNTERS, card, stats->crtc_id);
	event.time_ns = stats->now_ns;
	event.counters.open_commits = stats->open_commits;
	if (stats->valid & PRESENTSTAT_STATS_OLDEST_OPEN)
		event.counters.oldest_open_ns = stats->oldest_open_ns;
	if (!feed->history_only) {
		event.counters.from_ns = crtc->first.now_ns;
		event.counters.cursor_moves = stats->cursor_moves - crtc->first.cursor_moves;
	}
	give(feed, &event);
}

void feed_sample(struct card *cards)
{
	for (struct card *card = cards; card; card = card->next) {
		for (unsigned int i = 0; card->fed && i < card->crtc_count; i++)
			sample_crtc(card, &card->fed->crtcs[i], false);
	}
}

static void give_card(struct feed *feed, const struct card *card)
{
	struct event event;

	init_for(&event, EVENT_CARD, card, 0);
	event.time_ns = presentstat_now_ns();
	COPY(event.card.driver, card->info->driver);
	COPY(event.card.module_version, card->info->version);
	event.card.supported = card_is_supported(card);
	event.card.privileged = !!(card->info->flags & PRESENTSTAT_CARD_PRIVILEGED);
	event.card.ring_records = card->info->ring_records;
	give(feed, &event);
}

static void give_history(struct feed *feed, const struct card *card, uint32_t crtc_id,
			 const struct history *history)
{
	struct event event;

	init_for(&event, EVENT_HISTORY, card, crtc_id);
	event.history.from_ns = history_reach_ns(history, card->fed->from_ns);
	event.history.overwritten = history->oldest.sequence;
	if (history->oldest_report.type)
		event.history.reports_from_ns =
			history_report_reach_ns(history, card->fed->from_ns);
	give(feed, &event);
}

void feed_add_card(struct feed *feed, struct card *card)
{
	struct history histories[CARD_MAX_CRTCS] = {};
	/* Its history would repeat the frames that we have given already. */
	int64_t from_ns =
		feed->interrupted[card->info->card % CARDS_MAX] ? card->opened_ns : feed->from_ns;
	int error = history_survey(card, from_ns, histories);

	card->fed =
		must(calloc(1, sizeof(*card->fed) + card->crtc_count * sizeof(struct fed_crtc)));
	card->fed->feed = feed;
	card->fed->from_ns = from_ns;
	give_card(feed, card);
	if (error && error != -ENODEV) {
		message("cannot read the history of card %u: %s", card->info->card,
			presentstat_strerror(error));
		feed->failed = true;
	}
	for (unsigned int i = 0; i < card->crtc_count; i++) {
		struct fed_crtc *crtc = &card->fed->crtcs[i];

		crtc->track = (struct track){ give, feed, card->info, card->crtcs[i], 0 };
		track_begin(&crtc->track, &histories[i]);
		give_history(feed, card, card->crtcs[i].crtc_id, &histories[i]);
		sample_crtc(card, crtc, false);
	}
}

static bool is_within(const struct card *card, const struct presentstat_record *record)
{
	const struct presentstat_lost *lost = (const void *)record;
	const struct feed *feed = card->fed->feed;

	if (record->type != PRESENTSTAT_RECORD_LOST)
		return record->time_ns <= feed->end_ns;
	/* A seek by time backs up over withheld records, however old they are. */
	return lost->reason != PRESENTSTAT_LOST_WITHHELD || card->opened_ns > card->fed->from_ns;
}

static void take_record(const struct presentstat_record *record, void *data)
{
	struct card *card = data;
	struct feed *feed = card->fed->feed;
	int position = card_find_crtc(card, record->crtc_id);
	struct track *track;

	schedule_note(&card->schedule, record);
	if (position < 0 || !is_within(card, record))
		return;
	track = &card->fed->crtcs[position].track;
	/* If the query fails, the epoch's mode is stated as unknown. */
	if (track_needs_query(track, record))
		presentstat_get_crtc_info(card->handle, track->queried.index, &track->queried);
	/* Also where only windows are fed: a probe that delays a compositor delays them. */
	probes_give(&card->fed->probes, card->info->card, record, feed->sink, feed->data);
	track_add(track, record);
}

int feed_read_card(struct card *card)
{
	int error = card_read(card, take_record, card);

	schedule_end_read(&card->schedule, presentstat_now_ns());
	return error;
}

void feed_remove_card(struct card *card, int error)
{
	struct feed *feed = card->fed->feed;
	struct event event;

	for (unsigned int i = 0; i < card->crtc_count; i++)
		sample_crtc(card, &card->fed->crtcs[i], true);
	free(card->fed);
	card->fed = NULL;
	if (!error)
		return;
	init_for(&event, EVENT_CARD_REMOVED, card, 0);
	event.time_ns = presentstat_now_ns();
	event.end.reason = error == -ENODEV ? END_UNPLUGGED : END_ERROR;
	give(feed, &event);
	feed->interrupted[card->info->card % CARDS_MAX] = error != -ENODEV;
	feed->failed |= error != -ENODEV && error != -EACCES;
}
