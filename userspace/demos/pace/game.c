// SPDX-License-Identifier: MIT
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "../common/program.h"
#include "game.h"

#define LENGTHS_LISTED 8

struct tally {
	/* Tokens up to this one are counted. */
	uint64_t token_id;
	uint64_t shown, missed;
	int64_t total_ns, least_ns, most_ns;
};

static bool set_interval(struct presentstat_pacer *pacer, const struct options *options)
{
	uint32_t lengths_us[LENGTHS_LISTED] = { 0 };
	int count = presentstat_pacer_list_lengths(pacer, lengths_us, LENGTHS_LISTED);
	uint32_t length_us = options->length_us ? options->length_us : lengths_us[0];

	if (count < 0)
		return !explain(count);
	if (presentstat_pacer_set_interval(pacer, length_us, options->period, options->flags) >= 0)
		return true;

	warnx("the display does not support a length of %u us", length_us);
	fputs("supported:", stderr);
	for (int i = 0; i < MIN(count, LENGTHS_LISTED); i++)
		fprintf(stderr, " %u", lengths_us[i]);
	fputs(count > LENGTHS_LISTED ? " and further whole refreshes\n" : "\n", stderr);
	return false;
}

static bool schedule(struct presentstat_pacer *pacer, const struct options *options)
{
	if (options->automatic)
		return !explain(presentstat_pacer_schedule_auto(
			pacer, PRESENTSTAT_DEFAULT_MISS_RATE, options->period));
	if (!presentstat_pacer_schedule_origin(pacer, options->offset_us))
		return true;
	warnx("an offset of %u us is not below the interval's length", options->offset_us);
	return false;
}

static void count_shown(struct tally *tally, struct presentstat_pacer *pacer)
{
	struct presentstat_token token;

	while (!presentstat_pacer_get_token(pacer, tally->token_id + 1, &token) &&
	       (token.flags & (PRESENTSTAT_TOKEN_SHOWN | PRESENTSTAT_TOKEN_DISCARDED))) {
		int64_t latency_ns = token.display_ns - token.begin_ns;

		tally->token_id++;
		if (!(token.flags & PRESENTSTAT_TOKEN_SHOWN))
			continue;
		tally->least_ns = tally->shown ? MIN(tally->least_ns, latency_ns) : latency_ns;
		tally->most_ns = MAX(tally->most_ns, latency_ns);
		tally->total_ns += latency_ns;
		tally->missed += !!(token.flags & PRESENTSTAT_TOKEN_MISSED);
		tally->shown++;
	}
}

static void print_summary(const struct tally *tally, struct presentstat_pacer *pacer)
{
	struct presentstat_pacing pacing;

	if (!presentstat_pacer_get_pacing(pacer, &pacing))
		printf("interval: %.3f ms, period %u, offset %.3f ms%s\n", pacing.interval_ns / 1e6,
		       pacing.period, pacing.offset_ns / 1e6,
		       pacing.grid == PRESENTSTAT_GRID_TIMER ? ", on a timer (no vblanks)" : "");
	printf("frames: %" PRIu64 " shown, %" PRIu64 " missed\n", tally->shown, tally->missed);
	if (tally->shown)
		printf("input-to-display latency: mean %.3f ms, min %.3f ms, max %.3f ms\n",
		       tally->total_ns / 1e6 / tally->shown, tally->least_ns / 1e6,
		       tally->most_ns / 1e6);
}

int game_wait_origin(struct presentstat_pacer *pacer, struct presentstat_token *token)
{
	int result;

	do
		result = presentstat_pacer_wait_origin(pacer, WAIT_SLICE_NS, token);
	while (keep_waiting(result));
	return result;
}

int game_run(const struct game *game, const struct options *options)
{
	uint64_t frames = options->frames ? options->frames : UINT64_MAX;
	struct tally tally;
	int result = 0;

	if (!set_interval(game->pacer, options) || !schedule(game->pacer, options))
		return EXIT_FAILURE;
	memset(&tally, 0, sizeof(tally));
	for (uint64_t i = 0; i < frames && !result && !interrupted(); i++) {
		bool knew_display = tally.shown;

		result = game->run_frame(game->data, game->pacer,
					 options->render_us * INT64_C(1000));
		count_shown(&tally, game->pacer);
		/* Until a window's first frame is shown, the length of a refresh is a guess. */
		if (options->in_window && !options->length_us && tally.shown && !knew_display &&
		    !set_interval(game->pacer, options))
			return EXIT_FAILURE;
	}
	if (!result)
		result = game->drain(game->data);
	count_shown(&tally, game->pacer);
	print_summary(&tally, game->pacer);
	/* That is the user closing the window. */
	return result == -ECANCELED ? EXIT_SUCCESS : explain(result);
}
