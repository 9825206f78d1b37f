// SPDX-License-Identifier: MIT
/*
 * A video player on the present queue. A frame's id is its place in the clip,
 * so the statistics tell whether the picture has fallen behind.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/program.h"
#include "detector.h"
#include "options.h"

struct player {
	struct options options;
	struct screen screen;
	struct detector detector;
	struct presentstat_recovery recovery;
	struct presentstat_sample sample;
	/* A frame that was on time, by definition, and its refresh. The id is 0 until one is. */
	uint64_t anchor_id, anchor_refresh;
	uint32_t frames_to_catch_up;
	uint64_t skipped;
};

/* The refresh at which the frame now on screen was due. */
static uint64_t expected_refresh(const struct player *player)
{
	const struct presentstat_stats *stats = &player->sample.stats;

	if (!player->anchor_id)
		return stats->present_refresh;
	return player->anchor_refresh +
	       (stats->present_id - player->anchor_id) * player->options.sync_interval;
}

static int64_t lateness(const struct player *player)
{
	return (int64_t)(player->sample.stats.present_refresh - expected_refresh(player));
}

static int take_sample(struct player *player)
{
	int result = presentstat_queue_get_sample(player->screen.queue, &player->sample);

	if (!result)
		detector_add_sample(&player->detector, &player->sample);
	return result;
}

static void recover(struct player *player)
{
	const struct presentstat_stats *stats = &player->sample.stats;
	enum presentstat_advice advice = presentstat_recovery_check(
		&player->recovery, &player->sample, expected_refresh(player));

	if (advice != PRESENTSTAT_ADVICE_NONE && player->anchor_id)
		printf("frame %" PRIu64 " is %" PRId64 " refreshes late: %s\n",
		       (uint64_t)stats->present_id, lateness(player),
		       advice == PRESENTSTAT_ADVICE_RESTART ? "starting afresh" : "catching up");

	if (advice == PRESENTSTAT_ADVICE_CATCH_UP) {
		player->frames_to_catch_up = player->recovery.frames;
	} else if (advice == PRESENTSTAT_ADVICE_RESTART) {
		player->frames_to_catch_up = 0;
		player->anchor_id = 0;
	}
}

static void anchor(struct player *player)
{
	const struct presentstat_stats *stats = &player->sample.stats;

	if (!player->anchor_id && (stats->valid & PRESENTSTAT_STATS_PRESENT_REFRESH)) {
		player->anchor_id = stats->present_id;
		player->anchor_refresh = stats->present_refresh;
	}
}

static int present(struct player *player, uint64_t id, uint32_t flags)
{
	uint32_t sync_interval = player->options.sync_interval;
	struct presentstat_frame frame;
	int result = screen_acquire(&player->screen, &frame);

	if (result)
		return result;
	canvas_draw((struct canvas *)frame.data,
		    (int64_t)(id * sync_interval * player->sample.stats.period_ns));

	frame.id = id;
	frame.sync_interval = sync_interval;
	frame.flags = flags;
	do
		result = presentstat_queue_present(player->screen.queue, &frame, WAIT_SLICE_NS);
	while (keep_waiting(result));
	if (!result)
		detector_add_id(&player->detector, id);
	return result;
}

static int play_frame(struct player *player, uint64_t id)
{
	bool behind = player->frames_to_catch_up;
	int result;

	if (id == player->options.glitch_at)
		sleep_until(presentstat_now_ns() + player->options.glitch_ms * INT64_C(1000000));

	player->frames_to_catch_up -= behind;
	if (behind && player->options.remedy == REMEDY_SKIP) {
		player->skipped++;
		return 0;
	}

	result = present(player, id, behind ? PRESENTSTAT_FRAME_IMMEDIATE : 0);
	if (!result)
		result = take_sample(player);
	if (result)
		return result;
	if (player->options.remedy != REMEDY_NONE)
		recover(player);
	anchor(player);
	return 0;
}

static void print_summary(const struct player *player)
{
	printf("frames: %" PRIu64 " shown, %" PRIu64 " dropped, %" PRIu64 " skipped\n",
	       (uint64_t)player->sample.stats.frames_shown, player->detector.dropped,
	       player->skipped);
	if (player->anchor_id)
		printf("refreshes: %" PRIu64 " repeated, %" PRId64 " behind at the end\n",
		       player->detector.repeated, lateness(player));
}

static int play(struct player *player)
{
	uint64_t frames = player->options.frames ? player->options.frames : UINT64_MAX;
	int result = take_sample(player);

	if (!result && player->sample.stats.clock != PRESENTSTAT_CLOCK_VBLANK) {
		warnx("the display has no vblanks, so there are no refreshes to count");
		return EXIT_FAILURE;
	}
	for (uint64_t id = 1; id <= frames && !result && !interrupted(); id++)
		result = play_frame(player, id);
	if (!result)
		result = screen_drain(&player->screen);
	if (!result)
		result = take_sample(player);
	print_summary(player);
	return explain(result);
}

int main(int argc, char **argv)
{
	struct player player;
	int status = EXIT_FAILURE;

	memset(&player, 0, sizeof(player));
	parse_options(argc, argv, &player.options);
	player.detector.sync_interval = player.options.sync_interval;
	player.recovery.sync_interval = player.options.sync_interval;
	player.recovery.queue_length = player.options.screen.queue_length;
	catch_signals();

	if (screen_open(&player.screen, &player.options.screen))
		status = play(&player);
	screen_close(&player.screen);
	return status;
}
